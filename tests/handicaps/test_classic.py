"""Every expected value is worked by hand from the rule. The default card is eighteen par 4s, rated 72."""

from datetime import date
from decimal import Decimal as D

import pytest

from clubhouse.errors import Refusal
from handicaps.rules.layout import CoursePart, TeeRating, part_of
from handicaps.rules.scoring import PICKED_UP
from handicaps.systems.policies import parse_policy
from tests.handicaps.cards import daily, layout, played, record


def classic(options=""):
    return parse_policy(f"classic {options}")


def adjusted(options, handicap, card, when=0):
    return classic(options).score(played(card, when=when), None if handicap is None else D(handicap)).adjusted


@pytest.mark.parametrize(
    ("options", "totals", "handicap", "anti"),
    [
        ("", [92], "19.2", "19.2"),  # 96% of 20
        ("", [93, 87, 100, 90, 96], "15.8", "24.9"),  # 96% of 16.5 is 15.84, and of 26 is 24.96
        ("%100", [93, 87, 100, 90, 96], "16.5", "26.0"),
        ("%80", [93, 87, 100, 90, 96], "13.2", "20.8"),
        ("%100 g3", [73, 74, 100, 90, 96], "18.0", "28.0"),  # One of the last three
        ("%100 g1", [73, 99], "27.0", "27.0"),
        ("%100 g12", [72] * 3 + list(range(82, 94)), "12.5", "18.5"),  # 10 to 15, and 16 to 21
        ("", [70, 69], "-2.8", "-1.9"),  # -2.88 and -1.92 are cut toward zero
    ],
)
def test_percentage_and_games(options, totals, handicap, anti):
    result = record(classic(options), daily(totals))
    assert (str(result.handicap), str(result.anti.handicap)) == (handicap, anti)


def test_slope_and_unrounded_differentials():
    rounds = daily([90, 92, 99, 99], layout(18, "72", 131))
    assert record(classic("%100 s-"), rounds).handicap == 19
    # 19 x 113 / 131 is 16.389. Rounding 15.527 and 17.252 first would give 16.4.
    assert record(classic("%100 s+"), rounds).handicap == D("16.3")


@pytest.mark.parametrize(("holes", "handicap"), [(18, 18), (14, 14), (9, 6), (12, None)])
def test_only_complete_rounds_of_the_chosen_length_count(holes, handicap):
    rounds = [
        played(90),
        played(70, layout(14), 1),
        played(45, layout(9), 2),
        played(42, part_of(layout(), CoursePart.BACK), 3),
        played([4] * 14 + [None] * 4, when=4),
        played([4] * 12 + [None] * 6, when=5),
    ]
    assert record(classic(f"h{holes} %100"), rounds).handicap == handicap


def test_handicap_22_allows_four_triple_bogeys():
    assert [score - 4 for score in adjusted("a1", 22, [9] * 18).counted] == [3] * 4 + [2] * 14
    # Wherever they fall: here on the four easiest holes.
    assert adjusted("a1", 22, [4] * 14 + [7] * 4).total == 84
    assert adjusted("a1", 22, [4] * 13 + [7] * 5).total == 86


@pytest.mark.parametrize(
    ("options", "handicap", "card", "total"),
    [
        ("a0", 5, [12] + [4] * 17, 80),
        ("a0", 5, [PICKED_UP] + [4] * 17, 77),
        ("a1", "-3", [6] * 18, 90),  # A plus player may have bogeys only
        ("a1", 18, [9] * 18, 108),
        ("a1", "21.5", [9] * 18, 112),  # Rounds up to 22
        ("a1", 22, [PICKED_UP] + [4] * 17, 75),
        ("a1 h9", 11, [9] * 9, 56),  # Double bogeys, and two triples
        ("a2", "9.4", [12] + [4] * 17, 74),
        ("a2", "9.5", [12] + [4] * 17, 75),
        ("a2", 52, [PICKED_UP] + [4] * 17, 79),
        ("a2", None, [12, PICKED_UP] + [4] * 16, 85),  # A first round is not adjusted
    ],
)
def test_adjustment_rules(options, handicap, card, total):
    assert adjusted(options, handicap, card).total == total


@pytest.mark.parametrize(
    ("day", "counted"), [("1972-12-31", 12), ("1973-01-01", 7), ("1992-12-31", 7), ("1993-01-01", 8)]
)
def test_the_rule_goes_by_the_date(day, counted):
    assert adjusted("a3", 22, [12] + [4] * 17, date.fromisoformat(day)).counted[0] == counted


@pytest.mark.parametrize(
    ("options", "holes", "strokes"), [("", 18, 12), ("", 9, 6), ("s+", 18, 14), ("h9", 9, 12), ("h9", 18, 24)]
)
def test_course_handicaps(options, holes, strokes):
    assert classic(options).course_handicap(D(12), TeeRating(holes, D(3 * holes), 132, 4 * holes)).strokes == strokes


def test_the_midpoint_is_the_last_in_and_the_first_out():
    revision = record(classic(), daily([93, 87, 100, 90, 96])).revision
    assert (revision.counting, revision.midpoint) == ((1, 3), (3, 0))


def test_policies_as_text():
    assert classic().policy == "classic h18 %96 g20 a3 s-"
    assert parse_policy(" Classic S+ g12 h9 a2 %100").policy == "classic h9 %100 g12 a2 s+"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("classic h19", "from 1 to 18"),
        ("classic %0", "from 1 to 100"),
        ("classic g21", "from 1 to 20"),
        ("classic a4", "from 0 to 3"),
        ("classic g-1", "from 1 to 20"),
        ("classic s", "not an option"),
        ("classic h9 h18", "contradicts"),
        ("whs g12", "only the classic and league systems have options"),
        ("", "The systems are: whs, usga, classic"),
    ],
)
def test_refusals_give_the_range(text, message):
    with pytest.raises(Refusal, match=message):
        parse_policy(text)
