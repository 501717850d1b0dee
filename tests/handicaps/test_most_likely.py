"""Most likely scores on a handicap record: the rule, the round form, files and second records."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from clubhouse.errors import Refusal
from clubhouse.member_data.changes import merge_members
from handicaps.models import Round
from handicaps.rules.layout import TeeLayout, TeeRating
from handicaps.rules.most_likely import on_pick_ups
from handicaps.rules.sameness import RoundLikeness
from handicaps.rules.scoring import PlayedRound
from handicaps.services.copies import in_order_of_precedence
from handicaps.services.sameness import compare
from handicaps.systems.policies import parse_policy
from tests import build, pages
from tests.build import PARS
from tests.matches.days import give_handicap
from tests.regions import play_in

LAYOUT = TeeLayout(TeeRating(18, Decimal("72.0"), 113, 72), PARS, tuple(range(1, 19)))
FIRST_PICKED_UP = (0, *PARS[1:])
HOLES = {f"h{number}": str(score or "x") for number, score in enumerate(FIRST_PICKED_UP, 1)}


def on_the_first(likely):
    return [likely, *[None] * 17]


@pytest.mark.parametrize(
    ("policy", "handicap", "likely", "counted"),
    [
        # Six strokes taken and two to add, on a par 4 with one handicap stroke.
        ("whs", 18, 8, 7),
        ("whs", 18, 5, 5),
        ("whs", 18, 3, 3),
        ("whs", 18, None, 7),
        ("whs", None, 12, 9),
        ("whs", None, 5, 5),
        ("usga", 18, 5, 5),
        ("usga", 18, 9, 7),
        ("classic", 18, 5, 5),
        ("classic", 18, 9, 7),
        ("classic a1", 18, 9, 6),
        ("classic a0", 18, 5, 5),
        ("classic a0", 18, 12, 9),
        ("league h18", 18, 5, 5),
    ],
)
def test_a_most_likely_score_counts_up_to_the_holes_limit(policy, handicap, likely, counted):
    played = PlayedRound(1, date(2025, 5, 31), LAYOUT, 18, FIRST_PICKED_UP, likely_scores=tuple(on_the_first(likely)))
    adjusted = parse_policy(policy).score(played, handicap and Decimal(handicap)).adjusted
    assert (adjusted.counted[0], adjusted.total) == (counted, 68 + counted)


def test_only_a_pick_up_has_one():
    assert on_pick_ups([0, 5, None, 0], [4, 4, 4]) == (4, None, None, None)
    assert on_pick_ups([5, 0], [4]) == ()
    holed_out = PlayedRound(1, date(2025, 5, 31), LAYOUT, 18, PARS)
    assert replace(holed_out, likely_scores=tuple(on_the_first(2))).scores_for_record == PARS


@pytest.fixture
def ann(cast, signed_in):
    play_in("usa", since=build.days_ago(5))
    give_handicap(cast.ann, "18.0")
    return signed_in(cast.ann)


def test_it_is_logged_shown_corrected_and_dropped(ann):
    page = pages.submit(ann, "/rounds/new/", "#round-form", **HOLES, m1="5")
    assert "Hole 1 (par 4): picked up, and its most likely score of 5 counts." in pages.texts(page, ".steps li li")
    assert "Adjusted score: 73" in pages.texts(page, ".sum")
    assert pages.texts(page, ".scorecard tbody tr")[0] == "1 4 1• Picked up (5) 5"

    form = f"{Round.objects.get().get_absolute_url()}edit/"
    page = pages.submit(ann, form, "#round-form", h2="5")
    assert Round.objects.get().likely_scores == on_the_first(5)
    page = pages.submit(ann, form, "#round-form", m1="8")
    assert "Hole 1 (par 4): picked up, and its most likely score of 8 is cut to 7." in pages.texts(page, ".steps li li")
    page = pages.submit(ann, form, "#round-form", h1="6")
    assert Round.objects.get().likely_scores is None
    assert pages.texts(page, ".history li li") == [
        "Hole 2: 4 → 5",
        "Hole 1 most likely score: 5 → 8",
        "Hole 1: picked up → 6",
        "Hole 1 most likely score: 8 → none",
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"m1": "1"}, "Hole 1 most likely score must be from 2 to 30."),
        ({"m1": "ab"}, "Hole 1 most likely score must be a whole number."),
        ({"m2": "5"}, "Hole 2 most likely score is only for a hole that was picked up. Clear it, or make the score x."),
        (
            {"m1": "5", "date": "2020-06-01"},
            "The club took no most likely scores on that day, so clear the one for hole 1.",
        ),
    ],
)
def test_a_slip_is_named_and_nothing_is_saved(ann, changes, message):
    page = pages.submit(ann, "/rounds/new/", "#round-form", **HOLES, **changes)
    assert pages.texts(page, "#problems li") == [message]
    assert changes.items() <= pages.fields(page, "#round-form").items()
    assert not Round.objects.exists()


def test_a_club_that_takes_none_is_not_asked(cast, signed_in):
    client = signed_in(cast.ann)
    assert "m1" not in pages.fields(client.get("/rounds/new/"), "#round-form")
    pages.submit(client, "/rounds/new/", "#round-form", **HOLES, m1="5")
    assert Round.objects.get().likely_scores is None


def test_it_survives_an_export_and_an_import(cast):
    build.post(cast.ann, cast.white, FIRST_PICKED_UP, likely_scores=on_the_first(5))
    build.post(cast.ann, cast.white, FIRST_PICKED_UP, ago=2)
    rows, text = build.export("rounds"), build.export_text("rounds")
    assert [(row["h1"], row["likely_scores"], row["adjusted"]) for row in rows] == [
        ("x", "", "77"),
        ("x", "5" + " ." * 17, "73"),
    ]
    assert "2 already there" in build.load("rounds", text)
    assert "already there without these most likely scores" in build.load("rounds", text.replace("5 . .", "6 . ."))
    build.load("rounds", text.replace("Ann Lee", "Bob Young"))
    assert build.export("rounds", "--member", "Bob Young") == [row | {"member": "Bob Young"} for row in rows]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("5", "This needs hole scores, and a number or a dot for each hole."),
        (". 5" + " ." * 16, "Hole 2 has a most likely score, but was not picked up."),
        ("31" + " ." * 17, "The most likely score for hole 1 must be from 2 to 30, not 31."),
        ("0" + " ." * 17, "The most likely score for hole 1 must be from 2 to 30, not 0."),
    ],
)
def test_a_file_with_a_bad_one_is_refused(cast, cell, message):
    heading = ",".join(["member,date,course,tee", *HOLES, "likely_scores"])
    row = ",".join(["Ann Lee,2025-05-31,Heath,White", *HOLES.values(), cell])
    with pytest.raises(Refusal) as refused:
        build.load("rounds", f"{heading}\n{row}\n")
    assert message in str(refused.value)
    assert "likely_scores" in str(refused.value)
    assert not Round.objects.exists()


def test_two_records_of_a_round_are_one_and_the_one_that_has_it_counts(cast):
    plain = build.draft(cast.ann, cast.white, FIRST_PICKED_UP)
    with_birdie = build.draft(cast.ann, cast.white, FIRST_PICKED_UP, likely_scores=on_the_first(3))
    its_total = build.draft(cast.ann, cast.white, 71)
    assert compare([(plain, with_birdie), (with_birdie, its_total)]) == [
        RoundLikeness.EQUAL,
        RoundLikeness.TOTAL_OF_THE_HOLES,
    ]
    assert in_order_of_precedence([plain, with_birdie])[0] is with_birdie


def test_a_merge_keeps_the_record_that_has_it(cast):
    twin = build.member("Anne Lee")
    build.post(cast.ann, cast.white, FIRST_PICKED_UP)
    build.post(twin, cast.white, FIRST_PICKED_UP, likely_scores=on_the_first(5))
    merge_members(kept=cast.ann, gone=twin, by=cast.admin)
    assert [(each.member, each.likely_scores) for each in Round.objects.all()] == [(cast.ann, on_the_first(5))]
