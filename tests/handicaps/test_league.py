"""The league handicap: its rules, and a club that uses it."""

from decimal import Decimal
from fractions import Fraction
from itertools import product

import pytest

from clubhouse.errors import Refusal
from clubhouse.models import Notice
from handicaps.rules.layout import CoursePart, TeeLayout, TeeRating
from handicaps.rules.league import League
from handicaps.rules.record import Ruling, RulingKind
from handicaps.rules.scoring import PICKED_UP
from handicaps.rules.tables import course_handicap_table
from handicaps.services.records import club_system
from handicaps.systems.policies import parse_policy
from handicaps.working.names import system_in_words
from tests import build
from tests.build import export
from tests.handicaps.cards import daily, day, layout, played, record
from tests.pages import fields, soup, submit, text, texts

SYSTEM = "/handicaps/system/"
NINE = layout(9)


def league(options=""):
    return parse_policy(f"league {options}")


def test_the_boynton_leagues_published_handicap():
    nines = [(48, 35, 123), (42, 35, 123), (43, 37, 128), (42, 35, 128), (43, 37, 128)]
    nines += [(43, 35, 128), (46, 37, 128), (42, 35, 128), (52, 37, 128), (42, 35, 128)]
    rounds = [played(score, layout(9, rating, slope), when) for when, (score, rating, slope) in enumerate(nines)]
    assert str(record(league("h9 g10 d4 s+"), rounds).handicap) == "5.34"


def test_a_published_handicap_and_its_worth_on_the_course():
    system, tee = league("s+"), layout(18, "66.8", 121)
    handicap = record(system, daily([85, 81, 80, 77, 88], tee)).handicap
    strokes = system.course_handicap(handicap, tee.rating)
    assert (str(handicap), strokes.exact, strokes.strokes) == ("10.53", Fraction("11.27"), 11)


@pytest.mark.parametrize(
    ("options", "highest", "lowest"),
    [
        ("", [0, 1, 1, 2, 2], [0, 0, 0, 0, 0]),
        ("d1", [0, 0, 1, 1, 1], [0, 0, 0, 0, 0]),
        ("d1 l1", [0, 0, 1, 1, 1], [0, 0, 1, 1, 1]),
        ("d2 l2", [0, 1, 1, 2, 2], [0, 0, 1, 1, 2]),
        ("d2 l1 f1", [0, 0, 1, 2, 2], [0, 0, 0, 0, 1]),
        ("d2 l1 f2", [0, 0, 0, 0, 2], [0, 0, 0, 0, 1]),
    ],
)
def test_what_is_dropped_from_one_to_five_scores(options, highest, lowest):
    assert [league(options).dropped(scores) for scores in range(1, 6)] == list(zip(highest, lowest, strict=True))


def test_every_record_keeps_a_score_and_every_policy_fits_its_column():
    for games, highest, lowest, short in product(range(1, 21), range(20), range(20), range(3)):
        system = League(18, 100, games, drop_highest=highest, drop_lowest=lowest, short_record=short, maximum=54)
        if system.kept > 0:
            assert all(sum(system.dropped(scores)) < scores for scores in range(1, games + 1))
            assert len(system.policy) <= 50


@pytest.mark.parametrize(
    ("options", "handicap", "anti"),
    [
        ("%100 d1", "6.75", "9.25"),
        ("", "5.1", "9.6"),
        ("%100 d1 l1", "7.66", "10.66"),
        ("%100 g2 d0", "9.0", "9.0"),
        ("%100 d1 m6", "6.0", "9.25"),
    ],
)
def test_the_latest_scores_over_par(options, handicap, anti):
    found = record(league(f"h9 {options}"), daily([37, 40, 50, 41, 46, 44], layout(9, "34.5", 130)))
    assert (str(found.handicap), str(found.anti.handicap)) == (handicap, anti)


def test_with_slope_the_maximum_is_on_the_course():
    system = league("h9 %100 m18 s+")
    handicap = record(system, daily([56], NINE)).handicap
    tees = [layout(9, slope=113), layout(9, slope=90), layout(18)]
    strokes = [system.course_handicap(handicap, tee.rating).strokes for tee in tees]
    assert (handicap, strokes) == (20, [18, 16, 36])


@pytest.mark.parametrize(
    ("options", "round", "differential"),
    [
        ("h9", played(91), None),
        ("h9 o+", played(91), "9.5"),
        ("h18", played(45, NINE), None),
        ("h18 o+", played(45, NINE), "18.0"),
        ("h18 o+", played(60, layout(12)), None),
        ("h9", played([5] * 8 + [None]), None),
        ("h9", played(45, TeeLayout(TeeRating(9, Decimal("34.5")))), "10.5"),
    ],
)
def test_which_rounds_count(options, round, differential):
    assert league(options).score(round, None).differential == (differential and Decimal(differential))


@pytest.mark.parametrize(
    ("options", "handicap", "counted"),
    [("", "1.0", (7, 6)), ("", None, (9, 12)), ("a0", "1.0", (9, 12)), ("a2", "1.0", (6, 6))],
)
def test_a_pick_up_and_a_bad_hole(options, handicap, counted):
    scored = league(f"h9 {options}").score(played([PICKED_UP, 12] + [4] * 7), handicap and Decimal(handicap))
    assert scored.adjusted.counted[:2] == counted


def test_a_starting_handicap_and_the_committee():
    system = league("h9 %80")
    assert system.starting_state(Decimal("24.0")).handicap == 12
    rulings = [Ruling(1, day(1), RulingKind.ADJUST, Decimal(-2)), Ruling(2, day(2), RulingKind.PENALTY, Decimal(3))]
    days = record(system, daily([46], NINE), "12.0", rulings).days
    assert [str(each.evening.handicap) for each in days] == ["8.0", "6.4", "2.4"]


def test_the_tee_table_leaves_no_hundredth_out():
    bands = course_handicap_table(league("h9 m18"), NINE.rating)
    assert [tuple(map(str, band)) for band in bands[-2:]] == [("16.50", "17.49", "17"), ("17.50", "54.00", "18")]


@pytest.mark.parametrize(
    ("options", "message"),
    [("g2", "highest 2 and the lowest 0 of the last 2 leaves no score"), ("a5", "from 0 to 4"), ("x1", "d2 l0")],
)
def test_options_that_are_refused(options, message):
    with pytest.raises(Refusal, match=message):
        league(options)


def test_the_options_in_words():
    assert system_in_words(league("h9 d1 l1 f2 m18 a0 s+ o+")) == (
        "League handicap (9 holes, 90% of the last 5 without the highest 1 and the lowest 1, a short record drops "
        "none, a maximum of 18, no hole limits, with slope, nines and eighteens both count)"
    )


@pytest.fixture
def nines(cast):
    scores = [40, 50, 41, 46, 44]
    return [build.post(cast.ann, cast.white, score, 9 - n, part=CoursePart.FRONT) for n, score in enumerate(scores)]


def test_a_club_takes_the_best_four_of_the_last_five(cast, signed_in, nines):
    page = submit(signed_in(cast.admin), SYSTEM, system="league-nine-4-of-5")
    assert "League handicap (9 holes, 100% of the best 4 of the last 5" in text(page)
    assert build.handicap_of(cast.ann) == "6.75"
    assert Notice.objects.filter(member=cast.ann).latest("pk").facts["after"] == "6.75"
    ann, member = signed_in(cast.ann), f"/members/{cast.ann.pk}"
    working = text(ann.get(f"{member}/handicap/"), "#working")
    assert "The highest is dropped: 14.0." in working
    assert "(4.0 + 5.0 + 8.0 + 10.0) ÷ 4 = 6.75" in working
    assert "44 − 36 = 8.0" in text(ann.get(nines[-1].get_absolute_url()))
    assert text(ann.get(f"{member}/what-do-i-need/"), "#verdict .index") == "39"
    assert "6.75 gives a course handicap of 7" in text(ann.get(f"{member}/course-handicap/"))


def test_the_form_refuses_to_drop_every_score(cast, signed_in):
    page = submit(signed_in(cast.admin), SYSTEM, system="league", drop_highest="3", drop_lowest="2")
    assert "leaves no score to count" in text(page, "#div_id_drop_highest")
    assert (fields(page)["drop_lowest"], club_system().policy) == ("2", "whs")


def test_compare_and_export_leave_the_clubs_system_alone(cast, signed_in, nines):
    url = f"/members/{cast.ann.pk}/compare/"
    page = submit(signed_in(cast.ann), url, system="league", league_holes="9", drop_highest="1", drop_lowest="1")
    assert texts(page, ".index")[1] == "6.9"
    assert "The lowest is dropped: 4.0." in text(page)
    links = soup(page).select("#downloads a")
    assert len(links) == 2
    for link in links:
        assert b",6.9" in signed_in(cast.ann).get(link["href"]).getvalue()
    assert export("handicaps", "--policy", "league h9 %100 d1")[0]["handicap"] == "6.75"
    after = [row["handicap_after"] for row in export("rounds", "--policy", "league h9 %100 d1")]
    assert (after, club_system().policy) == (["4.0", "9.0", "4.5", "6.33", "6.75"], "whs")
