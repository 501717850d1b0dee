"""The handicap review (WHS Rule 7.1 and Appendix D): how a golfer scored over a period, against their handicap.

Expected score: the differential that a golfer of a given handicap makes on average. It is above the handicap, which
    comes from the better scores only.
Casual: any score that is not from one of the club's competitions. The rule book calls it general play.
New record: one with fewer than 20 scores. Its index comes from only the best few, and so runs low.
Flag: a reason for the committee to look at a handicap.

The official review's thresholds are not published. Every one here is the club's own, and only advises (choice).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from statistics import NormalDist

from handicaps.rules.arithmetic import scaled, tenth, whole
from handicaps.rules.record import RecordEntry
from handicaps.rules.system import System
from handicaps.rules.timeline import Position, Score, Timeline

FEWEST_SCORES = 8
FEWEST_OF_EACH_SORT = 5
FEWEST_EXCEPTIONAL = 2
# Rule 7.1a: the least that the committee should move an index, and the most that it should go above the low index.
LEAST_CHANGE = 1
MOST_ABOVE_LOW_INDEX = 5

_DAYS_IN_A_YEAR = 365
_FULL_RECORD = 20
# An ordinary golfer's eighteen-hole scores: their mean, and the standard deviation at which the better half of twenty
# average 2.4 below it, as they do for an index.
_ORDINARY_MEAN, _ORDINARY_SPREAD = 20, Decimal("3.1")


class Flag(StrEnum):
    """The `review` export holds these values."""

    BETTER_THAN_EXPECTED = "better_than_expected"
    WORSE_THAN_EXPECTED = "worse_than_expected"
    BETTER_IN_COMPETITIONS = "better_in_competitions"
    WORSE_IN_COMPETITIONS = "worse_in_competitions"
    EXCEPTIONAL_SCORES = "exceptional_scores"
    CAP_IN_FORCE = "cap_in_force"


@dataclass(frozen=True, slots=True)
class Period:
    """Both days are in it."""

    first: date
    last: date

    @classmethod
    def year_to(cls, last: date) -> "Period":
        is_leap_day = (last.month, last.day) == (2, 29)
        a_year_before = last.replace(year=last.year - 1, day=28 if is_leap_day else last.day)
        return cls(a_year_before + timedelta(days=1), last)

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


@dataclass(frozen=True, slots=True)
class Yardstick:
    """What scores are measured against. The defaults are for an index.

    The expected score is `per_stroke` times the handicap, plus `at_scratch`. A mean of n scores is flagged from
    `luck` over the root of n away from that. Competition and casual means are flagged from `gap` apart. A record
    is new for its first `scores_while_new`.
    """

    per_stroke: Decimal = Decimal("1.04")
    at_scratch: Decimal = Decimal("2.4")
    luck: Decimal = Decimal(7)
    gap: Decimal = Decimal("3.0")
    scores_while_new: int = _FULL_RECORD


def yardstick_for(system: System) -> Yardstick:
    """A club's own system may take any share of any of the scores, so an index's figures would flag everybody.

    Its expected score is found by giving it an ordinary golfer's scores. Chance moves a shorter round less, by the
    root of its share of eighteen holes.
    """
    index = Yardstick()
    if system.is_index:
        return index
    length = (Decimal(system.holes) / 18).sqrt()
    revision = system.calculate(_ordinary_entries(system.window, float(_ORDINARY_SPREAD * length)))
    assert revision
    return Yardstick(
        per_stroke=Decimal(whole(100 * revision.mean / revision.unrounded)).scaleb(-2),
        at_scratch=tenth(_ORDINARY_MEAN - revision.mean),
        luck=tenth(index.luck * length),
        gap=tenth(index.gap * length),
        scores_while_new=0,
    )


def _ordinary_entries(count: int, spread: float) -> tuple[RecordEntry, ...]:
    """The usual lowest of so many scores, the usual next, and so on, by Blom's approximation."""
    scores = NormalDist(_ORDINARY_MEAN, spread)
    values = (scores.inv_cdf((place - 0.375) / (count + 0.25)) for place in range(1, count + 1))
    return tuple(RecordEntry(0, date.min, Fraction(value)) for value in values)


@dataclass(frozen=True, slots=True)
class Mean:
    total: Decimal
    count: int

    @classmethod
    def of(cls, values: Sequence[Decimal]) -> "Mean | None":
        return cls(sum(values, Decimal(0)), len(values)) if values else None

    @property
    def exact(self) -> Fraction:
        return scaled(self.total, 1, self.count)

    @property
    def rounded(self) -> Decimal:
        return tenth(self.exact)


@dataclass(frozen=True, slots=True)
class AgainstExpected:
    """The scores that were played off a handicap. `difference` is below zero where they were better than expected."""

    differentials: Mean
    handicaps: Mean
    times_to_handicap: int
    yardstick: Yardstick

    @property
    def count(self) -> int:
        return self.differentials.count

    @property
    def percent_to_handicap(self) -> int:
        return whole(Fraction(100 * self.times_to_handicap, self.count))

    @property
    def expected(self) -> Fraction:
        total = self.yardstick.per_stroke * self.handicaps.total + self.yardstick.at_scratch * self.count
        return scaled(total, 1, self.count)

    @property
    def difference(self) -> Fraction:
        return self.differentials.exact - self.expected

    @property
    def limit(self) -> Decimal:
        """For showing. The flag compares squares, which are exact."""
        return self.yardstick.luck / Decimal(self.count).sqrt()

    @property
    def flag(self) -> Flag | None:
        difference = self.difference
        if self.count < FEWEST_SCORES or difference**2 * self.count < self.yardstick.luck**2:
            return None
        return Flag.BETTER_THAN_EXPECTED if difference < 0 else Flag.WORSE_THAN_EXPECTED


@dataclass(frozen=True, slots=True)
class CompetitionAgainstCasual:
    """Mean differentials. `difference` is below zero where competition scores were the better."""

    competition: Mean | None
    casual: Mean | None
    yardstick: Yardstick

    @property
    def difference(self) -> Fraction | None:
        return self.competition.exact - self.casual.exact if self.competition and self.casual else None

    @property
    def has_enough(self) -> bool:
        return all(mean and mean.count >= FEWEST_OF_EACH_SORT for mean in (self.competition, self.casual))

    @property
    def flag(self) -> Flag | None:
        difference = self.difference
        if difference is None or not self.has_enough or abs(difference) < self.yardstick.gap:
            return None
        return Flag.BETTER_IN_COMPETITIONS if difference < 0 else Flag.WORSE_IN_COMPETITIONS


@dataclass(frozen=True, slots=True)
class Review:
    """One golfer's period. `positions` begin with the one that was carried into it.

    `on_full_record` is `against_expected` without the scores that were played while the record was new.
    """

    period: Period
    rounds: int
    scores: list[Score]
    positions: list[Position]
    against_expected: AgainstExpected | None
    on_full_record: AgainstExpected | None
    by_sort: CompetitionAgainstCasual
    exceptional: list[Score]

    @property
    def start(self) -> Position:
        return self.positions[0]

    @property
    def end(self) -> Position:
        return self.positions[-1]

    @property
    def first_held(self) -> Position | None:
        """The start, or for somebody who had no handicap then, their first."""
        return next((position for position in self.positions if position.handicap is not None), None)

    @property
    def change(self) -> Decimal | None:
        first = self.first_held
        if first is None or first.handicap is None or self.end.handicap is None:
            return None
        return self.end.handicap - first.handicap

    @property
    def lowest(self) -> Decimal | None:
        return min((position.handicap for position in self.positions if position.handicap is not None), default=None)

    @property
    def times_capped(self) -> int:
        return sum(1 for position in self.positions[1:] if position.cap)

    @property
    def scores_a_year(self) -> int:
        is_a_year = self.period == Period.year_to(self.period.last)
        return len(self.scores) if is_a_year else whole(Fraction(len(self.scores) * _DAYS_IN_A_YEAR, self.period.days))

    @property
    def is_worse_only_with_new_record(self) -> bool:
        """Whether it is flagged as worse than expected, and the later scores alone would not be."""
        every, later = (each.flag if each else None for each in (self.against_expected, self.on_full_record))
        return every is Flag.WORSE_THAN_EXPECTED and later is not Flag.WORSE_THAN_EXPECTED

    @property
    def flags(self) -> list[Flag]:
        found = (
            self.against_expected.flag if self.against_expected else None,
            self.by_sort.flag,
            Flag.EXCEPTIONAL_SCORES if len(self.exceptional) >= FEWEST_EXCEPTIONAL else None,
            Flag.CAP_IN_FORCE if self.end.cap else None,
        )
        return [flag for flag in found if flag]


def review_of(timeline: Timeline, period: Period, competition_rounds: set[int], yardstick: Yardstick) -> Review:
    """`competition_rounds` are ids. A score made of a competition's nine and a casual one is of neither sort."""
    scores = timeline.scores_between(period.first, period.last)
    competition = [score.differential for score in scores if competition_rounds.issuperset(score.round_ids)]
    casual = [score.differential for score in scores if competition_rounds.isdisjoint(score.round_ids)]
    against_expected = _against_expected(scores, yardstick)
    while_new = max(yardstick.scores_while_new - timeline.scores_before(period.first), 0)
    return Review(
        period=period,
        rounds=timeline.rounds_between(period.first, period.last),
        scores=scores,
        positions=timeline.positions_between(period.first, period.last),
        against_expected=against_expected,
        on_full_record=_against_expected(scores[while_new:], yardstick) if while_new else against_expected,
        by_sort=CompetitionAgainstCasual(Mean.of(competition), Mean.of(casual), yardstick),
        exceptional=[score for score in scores if score.reduction],
    )


def _against_expected(scores: Sequence[Score], yardstick: Yardstick) -> AgainstExpected | None:
    differentials = Mean.of([score.differential for score in scores if score.handicap is not None])
    handicaps = Mean.of([score.handicap for score in scores if score.handicap is not None])
    if differentials is None or handicaps is None:
        return None
    return AgainstExpected(differentials, handicaps, sum(score.is_to_handicap for score in scores), yardstick)
