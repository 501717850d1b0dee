"""A member is merged, anonymised or deleted while somebody else is writing about them, and admins remove each other."""

from copy import deepcopy
from datetime import date

import pytest
from django.core.exceptions import PermissionDenied
from django.test import Client

from clubhouse.data_folder import member_lock
from clubhouse.errors import Refusal
from clubhouse.member_data.changes import anonymise_member, merge_members
from clubhouse.models import Member
from clubhouse.services import upkeep
from handicaps.models import Round, Standing
from handicaps.services.rounds import post_round
from matches.models import Entry
from ratings.models import Game
from ratings.services import forecasts
from tests import build
from tests.matches import days, games
from tests.pages import fields, submit, text
from tests.races import Runner, after, before_writing, race
from tests.ratings import club

pytestmark = pytest.mark.django_db(transaction=True)

ADMIN = "/admin/clubhouse/member/"
TAKEN_AWAY = after(r'^(DELETE FROM|UPDATE) "clubhouse_member"')


@pytest.fixture
def scene(cast, signed_in):
    """Anne is the one who is taken away. She has no history yet, so that she can be deleted too."""
    cast.anne = build.member("Anne Leigh", born=date(2012, 9, 9))
    cast.standard = club.rating_list("fide", starts={cast.anne: 1500, cast.bob: 1600})
    cast.client_of = signed_in
    return cast


def posting(client, address, data):
    return lambda: client.post(address, data)


def a_round(scene):
    client = scene.client_of(scene.carol)
    form = fields(submit(client, "/rounds/new/", member=scene.anne.pk, method="total", update=""))
    return posting(client, "/rounds/new/", form | {"score": "90"}), "handicaps_round", Round.objects.all()


def a_finish(scene):
    card = games.start(scene.white, [scene.anne, scene.bob])
    games.score(card, {"1": [5] * 18, "2": [5] * 18})
    finish = posting(scene.client_of(scene.carol), f"/cards/{card.pk}/finish/", {"store": [1, 2]})
    return finish, "handicaps_round", Round.objects.exclude(member=scene.bob)


def an_entry(scene):
    cup = days.create(scene.carol, scene.white)
    enter = posting(scene.client_of(scene.anne), f"{cup.get_absolute_url()}enter/", {})
    return enter, "matches_entry", Entry.objects.all()


def a_game(scene):
    client, address = scene.client_of(scene.bob), "/chess/games/new/"
    form = fields(client.get(address)) | {"opponent": scene.anne.pk, "colour": "white", "outcome": "won"}
    return posting(client, address, form), "ratings_game", Game.objects.all()


def a_file_of_rounds(scene):
    file = "member,date,course,tee,score\nAnne Leigh,2025-05-01,Heath,White,90\n"
    return lambda: build.load("rounds", file), "handicaps_standing", Round.objects.all()


def a_file_of_games(scene):
    file = "date,white,black,result\n2025-05-01,Anne Leigh,Bob Young,1-0\n"
    return lambda: club.load(file, create=False), "ratings_player", Game.objects.all()


def a_file_of_members(scene):
    """It locks the member and then her rating list, which a merge takes the other way round."""
    file = "name,starting_handicap\nAnne Leigh,12.0\n"
    return lambda: build.load("members", file), "clubhouse_member", Member.objects.filter(starting_handicap=12)


def merging(client, member, into):
    return posting(client, f"/members/{into.pk}/merge/", {"other": member.pk})


def anonymising(client, member, into):
    return posting(client, f"/members/{member.pk}/anonymise/", {"name": member.name})


def deleting(client, member, into):
    return posting(client, f"{ADMIN}{member.pk}/delete/", {"post": "yes"})


def deleting_ticked(client, member, into):
    return posting(client, ADMIN, {"action": "delete_selected", "_selected_action": member.pk, "post": "yes"})


def editing(**changes):
    def edit(client, member, into):
        address = f"{ADMIN}{member.pk}/change/"
        form = fields(client.get(address), "#member_form") | changes
        return posting(client, address, {name: value for name, value in form.items() if value is not None})

    return edit


def assert_every_figure_equals_a_replay():
    standings = Standing.objects.order_by("member").values_list("member", "handicap", "rounds")
    kept = list(standings.all()), club.stored()
    upkeep.recalculate()
    assert (list(standings.all()), club.stored()) == kept


WRITERS = [a_round, a_finish, an_entry, a_game, a_file_of_rounds, a_file_of_games, a_file_of_members]
REMOVALS = [merging, anonymising, deleting]


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(
    ("removal", "has_written"), [(merging, False), (merging, True), (anonymising, False), (deleting, False)]
)
def test_work_that_began_first_is_kept(scene, writer, removal, has_written):
    write, table, written = writer(scene)
    moment = after(rf'^(INSERT INTO|UPDATE) "{table}"') if has_written else before_writing
    for outcome in race(write, moment, removal(scene.client_of(scene.admin), scene.anne, scene.ann)):
        outcome.result()

    # History stops a deletion. A handicap from a file does not, and goes with the member.
    deleted = removal is deleting and writer is a_file_of_members
    assert written.count() == (0 if deleted else 1)
    assert Member.objects.filter(name="Anne Leigh").exists() == (removal is deleting and not deleted)
    assert_every_figure_equals_a_replay()


@pytest.mark.parametrize(
    ("writer", "removal"),
    # Whoever is on a card cannot be deleted.
    [(writer, removal) for writer in WRITERS for removal in REMOVALS if (writer, removal) != (a_finish, deleting)],
)
def test_work_that_comes_second_sees_the_member_gone(scene, writer, removal):
    write, _, written = writer(scene)
    removed, wrote = race(removal(scene.client_of(scene.admin), scene.anne, scene.ann), TAKEN_AWAY, write)
    assert removed.result().status_code == 302
    assert not Member.objects.filter(pk=scene.anne.pk, name="Anne Leigh").exists()

    is_a_file = writer in (a_file_of_rounds, a_file_of_games, a_file_of_members)
    if is_a_file and removal is anonymising:
        assert "1 held back" in wrote.result()
    elif writer in (a_file_of_rounds, a_file_of_games) and removal is deleting:
        with pytest.raises(Refusal, match="No member is called"):
            wrote.result()
    else:
        wrote.result()
    if (writer, removal) == (a_round, anonymising):
        # The committee can post for a member who has left.
        assert written.get().member == scene.anne
    elif is_a_file and removal is not deleting:
        # Her name is now another name of the record that was kept, or one that is not to come back.
        assert written.count() == (1 if removal is merging else 0)
        assert not Member.objects.filter(name="Anne Leigh").exists()
    else:
        # A card finishes for whoever is on it by then, and a file of members adds a name that the club lacks.
        assert written.count() == (1 if writer in (a_finish, a_file_of_members) else 0)
    assert_every_figure_equals_a_replay()


ADMIN_ACTIONS = {
    "merging": merging,
    "anonymising": anonymising,
    "deleting": deleting,
    "deleting the ticked": deleting_ticked,
    "demoting": editing(role="member"),
    "deactivating": editing(is_active=None),
}


@pytest.mark.parametrize(
    ("first", "second"),
    [*((name, name) for name in ADMIN_ACTIONS), ("demoting", "anonymising"), ("deleting", "demoting")],
)
@pytest.mark.parametrize("moment", [before_writing, TAKEN_AWAY], ids=["having read", "having written"])
def test_two_admins_who_remove_each_other_leave_one(cast, signed_in, first, second, moment):
    dave, erin = cast.admin, build.member("Erin Fox", role="admin")
    outcomes = race(
        ADMIN_ACTIONS[first](signed_in(dave), erin, dave), moment, ADMIN_ACTIONS[second](signed_in(erin), dave, erin)
    )
    assert {outcome.result().status_code for outcome in outcomes} <= {302, 403}
    assert Member.objects.admins().count() == 1


def test_two_admins_who_each_step_down_leave_one(cast, signed_in):
    dave, erin = cast.admin, build.member("Erin Fox", role="admin")
    step_down = editing(role="member")
    _, second = race(step_down(signed_in(dave), dave, None), TAKEN_AWAY, step_down(signed_in(erin), erin, None))
    assert "only admin" in text(second.result())
    assert list(Member.objects.admins()) == [erin]


def test_a_program_acting_for_an_admin_who_has_since_gone_is_turned_down(cast):
    erin = build.member("Erin Fox", role="admin")
    anonymise_member(member=erin, by=cast.admin)
    with pytest.raises(PermissionDenied):
        anonymise_member(member=cast.admin, by=erin)


def test_choosing_a_password_does_not_undo_an_admins_change(cast, signed_in):
    ann, address = signed_in(cast.ann), "/account/password/"
    passwords = {"old_password": build.PASSWORD, "new_password1": "a-fresh-one", "new_password2": "a-fresh-one"}
    promote = editing(role="admin")(signed_in(cast.admin), cast.ann, None)
    for outcome in race(posting(ann, address, passwords), before_writing, promote):
        assert outcome.result().status_code == 302
    cast.ann.refresh_from_db()
    assert (cast.ann.role, cast.ann.check_password("a-fresh-one")) == ("admin", True)


def test_a_merge_that_cannot_get_its_turn_says_so_and_changes_nothing(scene, monkeypatch):
    monkeypatch.setattr(member_lock, "PATIENCE", 0)
    merge = merging(scene.client_of(scene.admin), scene.anne, scene.ann)
    with member_lock.keeping_members():
        page = Runner(merge).to_the_end()
    assert "busy with a long job" in text(page, "main .notice.error")
    assert Member.objects.filter(pk=scene.anne.pk).exists()


@pytest.mark.parametrize("anonymise", [False, True])
def test_a_game_can_be_recorded_during_the_long_replay_and_counts(scene, monkeypatch, anonymise):
    club.play(scene.standard, scene.anne, scene.bob, when=5)
    record, replay = a_game(scene)[0], forecasts.warn_if_long

    def replay_while_a_game_is_recorded(*args):
        monkeypatch.setattr(forecasts, "warn_if_long", replay)
        assert Runner(record).to_the_end().status_code == 302
        Runner(lambda: club.play(scene.standard, scene.bob, scene.anne, when=3)).to_the_end()
        return replay(*args)

    monkeypatch.setattr(forecasts, "warn_if_long", replay_while_a_game_is_recorded)
    if anonymise:
        anonymise_member(member=scene.anne, by=scene.admin)
    else:
        merge_members(kept=scene.ann, gone=scene.anne, by=scene.admin)
    assert (Game.objects.count(), scene.standard.players.get(member=scene.bob).games) == (3, 52)
    assert_every_figure_equals_a_replay()


def test_a_second_tap_on_merge_does_not_hold_up_the_first(scene):
    address = f"/members/{scene.ann.pk}/merge/?other={scene.anne.pk}"
    first, second = scene.client_of(scene.admin), Client()
    form, second.cookies = fields(first.get(address), "#merge"), deepcopy(first.cookies)
    still_reading = after('FROM "ratings_game"')
    taps = race(posting(first, address, form), still_reading, posting(second, address, form))
    assert [tap.result().status_code for tap in taps] == [302, 302]
    assert not Member.objects.filter(pk=scene.anne.pk).exists()


def posting_by_a_program(scene):
    draft = build.draft(scene.anne, scene.white, 90)
    return lambda: post_round(draft=draft, by=scene.carol)


def entering_by_a_program(scene):
    cup = days.create(scene.carol, scene.white)
    return lambda: days.add(cup, scene.carol, scene.anne)


def playing_by_a_program(scene):
    return lambda: club.play(scene.standard, scene.anne, scene.bob)


@pytest.mark.parametrize("writer", [posting_by_a_program, entering_by_a_program, playing_by_a_program])
def test_a_program_that_waited_behind_a_merge_is_told_so(scene, writer):
    """It calls a service with members that it read earlier, and holds no `keeping_members`."""
    merged, wrote = race(
        lambda: merge_members(kept=scene.ann, gone=scene.anne, by=scene.admin), TAKEN_AWAY, writer(scene)
    )
    merged.result()
    with pytest.raises(Refusal, match="just been merged or deleted"):
        wrote.result()
