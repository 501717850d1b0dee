"""The regional options' arithmetic, with no database."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest

from handicaps.rules.layout import TeeLayout, TeeRating
from handicaps.rules.option_text import UnknownOptionError, options_as_text, options_from_text
from handicaps.rules.regional_strokes import in_region, playing_handicap
from handicaps.rules.regions import REGION_PRESETS, STANDARD_OPTIONS, Region
from handicaps.rules.scoring import PlayerSex
from handicaps.rules.usga import Usga
from handicaps.rules.whs import Whs
from matches.rules.allowances import allowances, percent_of
from matches.rules.formats import Format
from matches.rules.game import Ball, Pairing, Terms
from matches.working.terms import allowance_steps
from tests.build import PARS


def balls(*handicaps, pars=PARS):
    layout = TeeLayout(TeeRating(18, Decimal(72)), pars, tuple(range(1, 19)))
    return [Ball("1", ("A",), tuple(map(Fraction, each.split())), layout, 0) for each in handicaps]


def terms(format, pairing, options="", allowance=None):
    return Terms(Format(format), Pairing(pairing), allowance, options=options_from_text(options))


def strokes(terms, group):
    return [each.strokes for each in allowances(terms, group)]


# Britain had no "rating less par" before 2024, which a rating equal to par reproduces.
@pytest.mark.parametrize(
    ("rating", "options", "playing"), [("71", "rounding=before", 12), ("71", "", 13), ("75.1", "", 17)]
)
def test_rounding_before_or_after_the_allowance(rating, options, playing):
    handicap = Whs().course_handicap(Decimal("11.4"), TeeRating(18, Decimal(rating), 132, 71))
    assert playing_handicap(handicap, 95, options_from_text(options)) == playing
    assert strokes(terms("stroke", "singles", options), balls(str(handicap.exact))) == [playing]


@pytest.mark.parametrize(
    ("system", "formula", "index", "woman", "holes", "expected"),
    [
        (Whs(), "daily", "14.2", False, 18, 14),
        (Whs(), "daily", "14.4", True, 18, 15),
        (Whs(), "daily", "36.0", False, 18, 36),
        (Whs(), "daily", "36.0", True, 18, 38),
        (Whs(), "daily-no-factor", "36.0", True, 18, 36),
        (Whs(), "daily", "36.0", True, 9, 18),
        (Whs(), "daily", "-4.0", False, 18, -5),
        (Whs(), "standard", "36.0", True, 18, 39),
        (Usga(), "daily", "36.0", True, 18, 40),
    ],
)
def test_the_daily_handicap(system, formula, index, woman, holes, expected):
    standard = system.course_handicap(Decimal(index), TeeRating(holes, Decimal(4 * holes - 1), 125, 4 * holes))
    assert in_region(standard, system, options_from_text(f"formula={formula}"), PlayerSex(woman)).strokes == expected


@pytest.mark.parametrize(
    ("reading", "handicaps", "given", "working"),
    [
        ("difference", ("9.5", "20.4"), 9, "(20 − 10) × 90% = 9.0"),
        ("each", ("9.5", "20.4"), 9, "18 − 9 = 9"),
        ("unrounded", ("9.5", "20.4"), 10, "(20.4 − 9.5) × 90% = 9.81"),
        ("difference", ("5", "16"), 10, "(16 − 5) × 90% = 9.9"),
        ("each", ("5", "16"), 9, "14 − 5 = 9"),
        ("unrounded", ("5", "16"), 10, "(16 − 5) × 90% = 9.9"),
        ("each", ("-3", "10"), 12, "9 + 3 = 12"),
    ],
)
def test_the_three_readings_of_a_fourball_match(reading, handicaps, given, working):
    game = terms("match", "betterball", f"fourball_strokes={reading}")
    low, high = allowances(game, balls(*handicaps))
    assert (low.strokes, high.strokes) == (0, given)
    *_earlier, named, last = allowance_steps(high, [], Whs(), game.options)
    assert (named.title, last.sum) == ("Four-ball match", working)


def test_a_reading_is_only_for_four_balls():
    assert strokes(terms("match", "singles", "fourball_strokes=unrounded"), balls("9.5", "20.4")) == [0, 10]


@pytest.mark.parametrize(("reading", "given"), [("difference", 11), ("each", 10), ("unrounded", 11)])
def test_a_higher_par_is_added_before_the_lowest_is_found(reading, given):
    group = [*balls("5"), *balls("15", pars=(5, 5, *PARS[2:]))]
    assert strokes(terms("match", "betterball", f"fourball_strokes={reading}"), group) == [0, given]


def test_partners_on_one_ball_are_rounded_first_but_their_teams_figure_is_not():
    assert strokes(terms("stroke", "foursomes"), balls("9.5 10.5")) == [10]
    assert strokes(terms("stroke", "foursomes", "rounding=before"), balls("9.5 10.5")) == [11]
    assert strokes(terms("stroke", "foursomes", "rounding=before", 50), balls("10.5")) == [5]


@pytest.mark.parametrize(
    ("format", "pairing", "own"),
    [
        ("stableford", "singles", "singles_allowance"),
        ("stroke", "betterball", "fourball_allowance"),
        ("match", "singles", "singles_match_allowance"),
        ("holes", "betterball", "fourball_match_allowance"),
    ],
)
def test_the_clubs_allowance_is_only_a_default(format, pairing, own):
    assert percent_of(terms(format, pairing)) == STANDARD_OPTIONS.usual_allowance(own)
    assert percent_of(terms(format, pairing, f"{own}=80")) == 80
    assert percent_of(terms(format, pairing, f"{own}=80", allowance=0)) == 0
    assert percent_of(terms(format, "foursomes", f"{own}=80")) == 100


def test_options_come_back_from_their_text():
    assert options_as_text(REGION_PRESETS[Region.STANDARD]) == ""
    for region in Region:
        options = replace(REGION_PRESETS[region], fourball_allowance=75)
        assert options_from_text(options_as_text(options)) == options


@pytest.mark.parametrize("text", ["gbi", "rounding=", "singles_allowance=101", "rounding=before rounding=after"])
def test_text_that_is_no_option_is_refused(text):
    with pytest.raises(UnknownOptionError):
        options_from_text(text)
