from datetime import date, timedelta
from decimal import Decimal
from random import Random

import pytest

from handicaps.rules.layout import TeeLayout, TeeRating
from handicaps.rules.record import Ruling, RulingKind
from handicaps.rules.replay import replay
from handicaps.rules.review import Flag, Period, Yardstick, review_of, yardstick_for
from handicaps.rules.scoring import PlayedRound
from handicaps.rules.timeline import Score, Timeline, timeline_of
from handicaps.systems.policies import parse_policy

FIRST_DAY = date(2025, 1, 1)
YEAR = Period(FIRST_DAY, date(2025, 12, 31))


def day(number):
    return FIRST_DAY + timedelta(number)


def reviewed(differentials, index=None, in_competitions=()):
    handicap = None if index is None else Decimal(index)
    scores = [Score(day(n), (n,), Decimal(str(each)), handicap) for n, each in enumerate(differentials)]
    return review_of(Timeline(handicap, [], scores, []), YEAR, set(in_competitions), Yardstick())


def replayed(totals, policy="whs", starting=None, holes=18, period=YEAR, rulings=(), in_competitions=()):
    """A round a day on a course where a differential is the total less par."""
    system, layout = parse_policy(policy), TeeLayout(TeeRating(holes, Decimal(4 * holes), 113, 4 * holes))
    rounds = [PlayedRound(n, day(n), layout, holes, total=total) for n, total in enumerate(totals)]
    record = replay(system, system.starting_state(None if starting is None else Decimal(starting)), rounds, rulings)
    return review_of(timeline_of(record), period, set(in_competitions), yardstick_for(system))


@pytest.mark.parametrize(
    ("differentials", "flags"),
    [
        ([14, 15, 16, 15, 17, 14, 16, 15, 16], [Flag.BETTER_THAN_EXPECTED]),
        ([14, 19, 16, 21, 17, 14, 18, 15, 19], []),
        ([10] * 7, []),
        ([10] * 8, [Flag.BETTER_THAN_EXPECTED]),
        # The limit for 25 scores is exactly 1.4, from an expected 18.0.
        ([19.4] * 25, [Flag.WORSE_THAN_EXPECTED]),
        ([19.4] * 24 + [19.3], []),
        ([16.6] * 25, [Flag.BETTER_THAN_EXPECTED]),
    ],
)
def test_scores_against_the_expected_one(differentials, flags):
    assert reviewed(differentials, index=15).flags == flags


@pytest.mark.parametrize(
    ("competition", "casual", "flags"),
    [
        ([15] * 5, [18] * 5, [Flag.BETTER_IN_COMPETITIONS]),
        ([21] * 5, [18] * 5, [Flag.WORSE_IN_COMPETITIONS]),
        ([15] * 4 + [15.1], [18] * 5, []),
        ([10] * 4, [18] * 5, []),
        ([10] * 5, [18] * 4, []),
        ([], [18] * 9, []),
    ],
)
def test_competition_against_casual(competition, casual, flags):
    assert reviewed(competition + casual, in_competitions=range(len(competition))).flags == flags


def test_two_exceptional_scores_are_flagged_and_one_is_not():
    assert replayed([85], starting=20).flags == []
    assert replayed([85, 82], starting=20).flags == [Flag.EXCEPTIONAL_SCORES]


def test_a_cap_is_flagged_only_while_it_is_in_force():
    totals = [82] * 20 + [102] * 20
    capped = replayed(totals, period=Period(day(100), day(200)))
    assert (capped.flags, capped.rounds, capped.times_capped) == ([Flag.CAP_IN_FORCE], 0, 0)
    assert [str(each) for each in capped.end[1:]] == ["15.0", "10.0", "hard", "30.0"]
    lifted = replayed(totals, rulings=[Ruling(1, day(50), RulingKind.RESET_LOW, Decimal(30))])
    assert (Flag.CAP_IN_FORCE in lifted.flags, lifted.times_capped) == (False, 7)


def test_a_period_has_both_its_days_and_begins_on_the_morning_of_the_first():
    review = replayed([92, 92, 92, 88, 86, 70], period=Period(day(3), day(4)))
    assert (review.start.handicap, review.end.handicap, review.change, review.rounds) == (18, 14, -4, 2)
    assert review.scores_a_year == 365


def test_a_newcomer_changes_from_their_first_handicap_and_a_penalty_score_is_no_round():
    review = replayed([92, 92, 92, 90], rulings=[Ruling(1, day(9), RulingKind.PENALTY, Decimal(12))])
    assert (review.start.handicap, review.first_held.day, review.change) == (None, day(2), -6)
    assert (len(review.scores), review.against_expected.count, review.against_expected.percent_to_handicap) == (
        4,
        1,
        100,
    )
    none = replayed([92, 92])
    assert (none.change, none.lowest, none.against_expected, none.flags) == (None, None, None, [])


def test_a_nine_is_played_to_handicap_on_its_own_holes():
    assert [score.is_to_handicap for score in replayed([46, 47], starting=20, holes=9).scores] == [True, False]


def test_two_nines_that_make_one_score_are_of_a_sort_only_if_both_are():
    review = replayed([40, 42, 44, 46, 48, 50, 52], "usga", holes=9, in_competitions=[0, 1, 3])
    assert (review.rounds, len(review.scores)) == (7, 3)
    assert (review.by_sort.competition.rounded, review.by_sort.casual.rounded) == (10, 26)


@pytest.mark.parametrize(
    ("policy", "figures"),
    [
        ("whs", "1.04 2.4 7 3.0"),
        ("usga", "1.04 2.4 7 3.0"),
        ("classic", "1.04 2.4 7.0 3.0"),
        ("classic h9 %100", "1.00 1.7 4.9 2.1"),
        ("league", "1.11 1.7 7.0 3.0"),
        ("league %80 d1 l1", "1.25 0.0 7.0 3.0"),
    ],
)
def test_each_systems_yardstick(policy, figures):
    yardstick = yardstick_for(parse_policy(policy))
    assert f"{yardstick.per_stroke} {yardstick.at_scratch} {yardstick.luck} {yardstick.gap}" == figures


@pytest.mark.parametrize(("policy", "holes"), [("whs", 18), ("usga", 18), ("classic %80", 18), ("league h9 %80", 9)])
def test_a_steady_golfer_scores_as_expected_and_an_improving_one_does_not(policy, holes):
    chance, spread = Random(1), 3.1 * (holes / 18) ** 0.5
    steady = [round(chance.gauss(5 * holes, spread)) for _ in range(120)]
    period = Period(day(20), day(120))
    assert abs(replayed(steady, policy, holes=holes, period=period).against_expected.difference) < 0.5
    improving = [total - n * holes // 25 for n, total in enumerate(steady[:36])]
    assert replayed(improving, policy, holes=holes).against_expected.flag is Flag.BETTER_THAN_EXPECTED


@pytest.mark.parametrize(
    ("last", "first"), [("2025-12-31", "2025-01-01"), ("2024-02-29", "2023-03-01"), ("2025-02-28", "2024-02-29")]
)
def test_twelve_months(last, first):
    assert Period.year_to(date.fromisoformat(last)).first == date.fromisoformat(first)
