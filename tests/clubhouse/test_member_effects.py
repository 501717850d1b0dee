"""What a merge will do is shown first, and the message after any change to a member is made from its effect."""

from datetime import date
from decimal import Decimal
from random import Random

import pytest
from django.db import connection

from clubhouse.member_data.changes import anonymise_member, merge_members
from clubhouse.member_data.effects import moves_between, stored_figures
from clubhouse.member_data.merge_preview import preview_merge
from clubhouse.models import Member
from clubhouse.services import upkeep
from handicaps.models import Round
from ratings.services import replays, working_out
from tests import build
from tests.pages import fields, submit, text, texts
from tests.ratings import club

ADMIN = "/admin/clubhouse/member/"


@pytest.fixture
def twice(cast):
    """Ann is in the club as Anne too, and Bob's win over Anne was a win over a stronger player than it seemed."""
    cast.anne = build.member("Anne Lee")
    cast.standard = club.rating_list("fide", starts={cast.ann: 2000, cast.anne: 1600, cast.bob: 1600})
    club.play(cast.standard, cast.bob, cast.anne, when=date(2025, 3, 1))
    build.post_daily(cast.ann, cast.white, [92, 94, 96])
    build.post(cast.anne, cast.white, 82, ago=9)
    cast.address = f"/members/{cast.ann.pk}/merge/?other={cast.anne.pk}"
    return cast


def test_the_page_shows_who_moves_and_which_sign_in_ends_and_the_message_agrees(twice, signed_in):
    admin, anne, before = signed_in(twice.admin), signed_in(twice.anne), club.stored()
    page = admin.get(twice.address)
    # Bob's expected score falls from 0.50 to 0.08, with K = 20. Of four differentials the lowest counts, less 1.
    assert texts(page, ".moves tbody tr") == [
        "Ann Lee Standard rating 2000 1982 down 18",
        "Ann Lee Handicap 18.0 9.0 down 9.0",
        "Bob Young Standard rating 1610 1618 up 8",
    ]
    ends = "The sign-in anne.lee ends, on every device. Ann Lee signs in as ann.lee, with its password."
    assert text(page, "#sign-in") == ends
    assert "the starting rating of 2000 stands, and that of 1600 is dropped" in text(page, "#effect")
    assert club.stored() == before

    said = text(submit(admin, twice.address, "#merge"))
    assert "Ann Lee, Handicap: 18.0 to 9.0. Bob Young, Standard rating: 1610 to 1618." in said
    assert ends in said
    assert anne.get("/").status_code == 302


def test_a_merge_whose_effect_has_changed_is_shown_again(twice, signed_in):
    admin = signed_in(twice.admin)
    form = fields(admin.get(twice.address), "#merge")
    build.post(twice.anne, twice.white, 77, ago=8)
    page = admin.post(twice.address, form)
    assert "the effect has changed since you looked" in text(page, "main .notice.error")
    assert "Ann Lee Handicap 18.0 5.0 down 13.0" in texts(page, ".moves tbody tr")
    assert "Handicap: 18.0 to 5.0." in text(admin.post(twice.address, fields(page, "#merge"), follow=True))


def test_other_peoples_scores_do_not_spoil_a_preview(twice, signed_in):
    admin = signed_in(twice.admin)
    form = fields(admin.get(twice.address), "#merge")
    build.post(twice.bob, twice.white, 77)
    club.play(twice.standard, twice.carol, twice.admin)
    assert "is merged into" in text(admin.post(twice.address, form, follow=True))


@pytest.mark.parametrize(
    ("kept", "gone", "words"),
    [
        ({}, {"password": None}, "No sign-in ends."),
        ({"password": None}, {}, "The sign-in e.fox and its password pass to Erin Fox, who must sign in again"),
        ({}, {"is_active": False}, "No sign-in ends."),
        ({"is_active": False}, {"password": None}, "The sign-in erin.fox works again"),
        ({}, {"password": None, "links_made": 1}, "Any invitation link for e.fox stops working."),
        ({}, {"role": "admin"}, "Erin Fox takes the role Admin."),
    ],
)
def test_what_becomes_of_each_sign_in(cast, kept, gone, words):
    pair = {"kept": build.member("Erin Fox", **kept), "gone": build.member("E Fox", **gone), "by": cast.admin}
    assert words in " ".join(preview_merge(**pair).sign_in)
    said = " ".join(merge_members(**pair))
    assert words in said
    assert "No handicap or rating moved." in said


@pytest.mark.parametrize("system", ["uscf1996", "uschess", "fide", "glicko2"])
@pytest.mark.parametrize("seed", range(3))
def test_the_preview_equals_the_merge_and_the_merge_a_replay(cast, system, seed):
    chance = Random(f"{system} {seed}")
    kept = build.member("Erin Fox")
    gone = build.member("E Fox", born=date(2012, 9, 9), gender="F", starting_handicap=Decimal("11.0"))
    others = [cast.ann, cast.bob, cast.carol]
    starts = {each: chance.randrange(1450, 2000) for each in [*others, *[kept, gone][seed:]]}
    standard = club.rating_list(system, starts=starts)
    club.play(standard, cast.ann, cast.bob, when=300)
    for _ in range(14):
        white = chance.choice([kept, gone, gone, cast.ann])
        result = chance.choice(["1-0", "0-1"])
        club.play(standard, white, chance.choice(others[1:]), result, when=chance.randrange(1, 200, 20))
    club.enter(club.event(standard, [gone, cast.bob]), 1, (gone, cast.bob, "1-0"), when=20)
    for each in (kept, gone):
        club.play(standard, each, cast.bob, when=50)
        build.post(each, cast.white, 80, ago=3)
        build.post_daily(each, cast.white, [chance.randrange(84, 99) for _ in range(3)], last=chance.randrange(4, 30))
    for amount, subject in chance.sample(
        [(3, {"member": gone}), (-1, {"member": kept}), (1, {"course": cast.white.course})], 3
    ):
        build.decision(cast.carol, "pcc", amount, ago=3, **subject)
    build.decision(cast.carol, "penalty", 30, member=gone)

    everyone, gone_id = [kept, gone, *others], gone.pk
    preview, before = preview_merge(kept=kept, gone=gone, by=cast.admin), stored_figures(everyone)
    merge_members(kept=kept, gone=gone, by=cast.admin, seen=preview.digest)
    after = stored_figures([kept, *others])
    assert preview.moves == moves_between(before, after, kept, without=gone_id)
    assert preview.moves
    club.assert_equals_a_replay()
    upkeep.recalculate()
    assert stored_figures([kept, *others]) == after


@pytest.mark.parametrize("anonymise", [False, True])
def test_no_long_list_is_replayed_under_the_lock(twice, monkeypatch, anonymise):
    Member.objects.filter(pk=twice.anne.pk).update(born=date(2012, 9, 9))
    upkeep.recalculate()
    depths, outside = [], len(connection.atomic_blocks)

    def spy_on(module, name):
        real = getattr(module, name)

        def spy(*args, **kwargs):
            depths.append(len(connection.atomic_blocks))
            return real(*args, **kwargs)

        monkeypatch.setattr(module, name, spy)

    spy_on(working_out, "replay")
    monkeypatch.setattr(replays, "FEW_GAMES", 0)
    if anonymise:
        anonymise_member(member=twice.anne, by=twice.admin)
    else:
        merge_members(kept=twice.ann, gone=twice.anne, by=twice.admin)
    assert set(depths) == {outside}


def test_a_preview_writes_nothing(twice, django_assert_max_num_queries):
    with django_assert_max_num_queries(50) as asked:
        preview_merge(kept=twice.ann, gone=twice.anne, by=twice.admin)
    assert {query["sql"].lstrip("(").split()[0] for query in asked.captured_queries} <= {"SELECT", "DECLARE"}


def test_a_copy_of_a_round_that_a_merge_set_aside_can_be_restored(twice, signed_in):
    copy = build.post(twice.anne, twice.white, 96, ago=1)
    assert "1 round is on both records" in text(signed_in(twice.admin).get(twice.address), "#effect")
    merge_members(kept=twice.ann, gone=twice.anne, by=twice.admin)
    copy = Round.with_deleted.get(pk=copy.pk)
    assert (bool(copy.deleted_at), copy.changes.get().by) == (True, twice.admin)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, "None of the details of Bob Young changed."),
        ({"starting_handicap": "+2.1"}, "Changed for Bob Young: starting handicap. Bob Young, Handicap: none to +2.1."),
        ({"is_active": None}, "Changed for Bob Young: active. Bob Young is a former member, and cannot sign in."),
        ({"role": "committee"}, "Changed for Bob Young: role. The role of Bob Young is now Committee."),
        ({"username": "bob"}, "Changed for Bob Young: sign-in name. Bob Young now signs in as bob."),
    ],
)
def test_saving_a_member_says_what_changed(cast, signed_in, changes, words):
    page = submit(signed_in(cast.admin), f"{ADMIN}{cast.bob.pk}/change/", "#member_form", **changes)
    assert text(page, ".messagelist") == words


def test_a_date_of_birth_says_whose_rating_it_moved(twice, signed_in):
    page = submit(signed_in(twice.admin), f"{ADMIN}{twice.bob.pk}/change/", "#member_form", born="2012-09-09")
    assert "Bob Young, Standard rating: 1610 to 1620." in text(page, ".messagelist")


def test_adding_a_namesake_says_so(cast, signed_in):
    page = submit(signed_in(cast.admin), f"{ADMIN}add/", "#member_form", name="Ann Lee", somebody_else=cast.ann.pk)
    assert "with the sign-in name ann.lee2. Another member has that name." in text(page, ".messagelist")
