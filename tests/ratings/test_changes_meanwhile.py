"""Ratings are worked out before the list is locked. Whatever changes in between, they equal a replay."""

from concurrent.futures import ThreadPoolExecutor
from copy import copy
from datetime import timedelta

import pytest
from django.db import connection, transaction

from clubhouse import registry
from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.services.members import save_members
from clubhouse.tables.kinds import ImportOptions, open_file
from ratings.models import Game, Player, RatingList
from ratings.rules.system import StartingFigures
from ratings.services import catching_up, events, lists, replays
from tests import build
from tests.pages import text
from tests.ratings import club


def prepared(content, kind="games", **flags):
    """An import that has been read and rated. Calling the result stores it."""
    options, kind = ImportOptions(create=True, flags=flags), registry.kinds[kind]
    plan = kind.plan(open_file(kind, content.encode(), "file.csv", options), options)
    plan.prepare()
    return transaction.atomic(plan.store)


def one_game(event="", white="Ann Lee"):
    return f"date,white,black,result,event,round\n{club.day(2)},{white},Bob Young,1/2-1/2,{event},{event and 1}\n"


def make_ten_years_old(member):
    member.born = club.day(0) - timedelta(days=3655)
    save_members([member])


@pytest.mark.parametrize("system", ["uschess", "fide"])
@pytest.mark.parametrize("is_new_list", [False, True])
def test_a_birth_date_saved_while_an_import_is_rating(cast, system, is_new_list):
    if not is_new_list:
        club.rating_list(system)
    store = prepared(one_game(), system=system)
    make_ten_years_old(cast.ann)
    store()
    assert Player.objects.get(member=cast.ann).state.born == cast.ann.born.toordinal()
    club.assert_equals_a_replay()


def test_a_birth_date_cleared_while_starting_figures_are_imported(cast):
    club.rating_list("fide")
    make_ten_years_old(cast.ann)
    store = prepared("member,rating\nAnn Lee,1600\n", "chess-players")
    cast.ann.born = None
    save_members([cast.ann])
    store()
    assert Player.objects.get().state.born == 0


def test_a_birth_date_saved_while_a_list_is_rebuilt(cast, monkeypatch):
    club.play(club.rating_list(), cast.ann, cast.bob)
    replay_reach = catching_up.replay_reach

    def replay_then_change(*args):
        replayed = replay_reach(*args)
        Member.objects.filter(pk=cast.ann.pk).update(born=club.day(3655))
        return replayed

    monkeypatch.setattr(replays, "FEW_GAMES", 0)
    monkeypatch.setattr(catching_up, "replay_reach", replay_then_change)
    catching_up.recalculate(stale_only=False)
    assert Player.objects.get(member=cast.ann).state.born == club.day(3655).toordinal()


@pytest.mark.parametrize("commits_last", ["the game", "the birth date"])
def test_a_birth_date_and_a_first_game_saved_at_once(transactional_db, cast, commits_last):
    """On PostgreSQL one commits inside the other, unseen. SQLite has one writer, so there it waits its turn."""
    standard = club.rating_list()
    steps = {
        "the game": lambda: club.play(standard, cast.ann, cast.bob),
        "the birth date": lambda: make_ten_years_old(cast.ann),
    }
    slow, [quick] = steps.pop(commits_last), steps.values()

    def on_another_connection():
        try:
            quick()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        with transaction.atomic():
            slow()
            other = pool.submit(on_another_connection)
            if connection.vendor == "postgresql":
                other.result(timeout=60)
        other.result(timeout=60)
    assert Player.objects.get(member=cast.ann).state.born == cast.ann.born.toordinal()
    club.assert_equals_a_replay()


def test_an_events_weight_changed_during_an_import(cast, standard):
    cup = club.event(standard, [cast.ann, cast.bob])
    store = prepared(one_game("Cup").replace("1/2-1/2", "1-0"))
    cup.weight = "half"
    events.save_event(draft=cup, players=[cast.ann.pk, cast.bob.pk], by=cast.admin)
    store()
    assert club.rating(cast.ann) == 1607
    club.assert_equals_a_replay()


def test_a_lists_system_or_a_start_changed_during_an_import(cast, standard):
    store = prepared(one_game())
    standard.system = "glicko2"
    lists.save_list(draft=standard, by=cast.admin)
    lists.set_start(list_id=standard.pk, member=cast.bob, start=StartingFigures(2000), by=cast.admin)
    store()
    assert club.rating(cast.ann) > 1700
    club.assert_equals_a_replay()


@pytest.mark.parametrize("content", [{}, {"event": "Cup"}, {"white": "Erin Fox"}], ids=str)
def test_a_file_imported_twice_at_once_is_stored_once(cast, standard, content):
    first, second = prepared(one_game(**content)), prepared(one_game(**content))
    first()
    with pytest.raises(Refusal, match="Import it again"):
        second()
    assert Game.objects.count() == 1


@pytest.mark.parametrize("event", ["", "Cup"])
def test_a_long_file_is_compared_again_only_if_something_near_it_has_changed(cast, standard, monkeypatch, event):
    monkeypatch.setattr("ratings.files.games._FEW_ROWS", 0)
    first, second = prepared(one_game(event)), prepared(one_game(event))
    club.enter(club.event(standard, [cast.ann, cast.bob], name="Shield"), 1, (cast.ann, cast.bob, "1-0"), when=0)
    with monkeypatch.context() as patch:
        patch.setattr("ratings.files.games.EventPlacer", None)
        first()
    with pytest.raises(Refusal, match="Import it again"):
        second()
    assert Game.objects.count() == 2
    club.assert_equals_a_replay()


def test_two_imports_that_start_the_same_list(cast):
    first, second = prepared(one_game(), system="fide"), prepared(one_game(), system="fide")
    first()
    with pytest.raises(Refusal, match="just started a list called Standard"):
        second()


@pytest.mark.parametrize("meanwhile", ["the event is deleted", "the pairing gets a result"])
def test_a_pairing_that_changes_while_a_file_fills_it(cast, standard, meanwhile):
    cup = club.event(standard, [cast.ann, cast.bob])
    club.enter(cup, 1, (cast.ann, cast.bob, ""))
    store = prepared(one_game("Cup"))
    if meanwhile == "the event is deleted":
        events.delete_event(event_id=cup.pk, by=cast.admin)
    else:
        Game.objects.update(result="0-1")
        replays.lock(standard.pk)
    with pytest.raises(Refusal, match="Import it again"):
        store()
    assert not Game.objects.filter(result="1/2-1/2").exists()


@pytest.mark.parametrize("kind", ["games", "chess-players"])
def test_an_import_never_replaces_figures_that_were_saved_meanwhile(cast, kind):
    standard = club.rating_list()
    files = {
        "games": f"date,white,black,result,white_rating\n{club.day(2)},Ann Lee,Bob Young,1-0,1500\n",
        "chess-players": "member,rating\nAnn Lee,1500\n",
    }
    store = prepared(files[kind], kind)
    lists.set_start(list_id=standard.pk, member=cast.ann, start=StartingFigures(1800, floor=1700), by=cast.admin)
    with pytest.raises(Refusal, match="Import it again"):
        store()
    assert Player.objects.get().start == StartingFigures(1800, floor=1700)


def test_a_member_or_the_list_deleted_during_an_import(cast):
    standard, erin = club.rating_list(), build.member("Erin Fox")
    hers, other = prepared(one_game(white="Erin Fox")), prepared(one_game())
    erin.delete()
    with pytest.raises(Refusal, match="merged or deleted"):
        hers()
    lists.delete_list(list_id=standard.pk, by=cast.admin)
    with pytest.raises(Refusal, match="rating list has been deleted"):
        other()


def test_a_list_renamed_just_as_its_system_is_changed(cast, standard, monkeypatch):
    club.play(standard, cast.ann, cast.bob)
    renamed, changed = RatingList.objects.get(), copy(standard)
    renamed.name, changed.system = "Classical", "glicko2"

    def change_then_lock(list_id):
        monkeypatch.undo()
        lists.save_list(draft=changed, by=cast.admin)
        return replays.lock(list_id)

    monkeypatch.setattr(lists, "lock", change_then_lock)
    lists.save_list(draft=renamed, by=cast.admin)
    club.assert_equals_a_replay()


def test_a_crosstable_follows_the_name_of_an_entrant_with_no_rating(cast, signed_in):
    url, bob = club.event(club.rating_list(), [cast.ann]).get_absolute_url(), signed_in(cast.bob)
    assert "Ann Lee" in text(bob.get(url), "main")
    cast.ann.name = "Ann Moss"
    save_members([cast.ann])
    assert "Ann Moss" in text(bob.get(url), "main")
