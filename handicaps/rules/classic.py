"""The classic club handicap of the 1990s: a percentage of the mean of the better half of recent games.

Leagues like it because it gives a handicap from the first round, and fits a course of any size. It has no rule book
with numbered clauses, so its hole limits go by the year in which each came in.

Game: a finished round of exactly the system's number of holes. No other round counts.
Differential: the adjusted score less the course rating. It is scaled by the slope only if the club chooses.
The 1973 rule: a limit of so many over par on each hole, which grows with the handicap.
The 1993 rule: a limit of one number on every hole, which grows with the handicap.

Half is rounded down, differentials stay unrounded, and the handicap is cut to a tenth (choice).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import ClassVar

from handicaps.rules.arithmetic import cut, scaled, whole
from handicaps.rules.layout import STANDARD_SLOPE, TeeRating
from handicaps.rules.policy import NumberOption, SwitchOption, SystemOption
from handicaps.rules.record import HandicapRevision, RecordEntry, RecordState, Ruling, mean_of, ranked, with_entries
from handicaps.rules.scoring import (
    PICKED_UP,
    Adjusted,
    CourseHandicap,
    PlayedRound,
    RoundOutcome,
    ScoredRound,
    counting,
    differential,
    unadjusted,
    within_limits,
)
from handicaps.rules.system import System

# The values of the `rule` option, which chooses the hole limits.
NO_RULE, RULE_OF_1973, RULE_OF_1993, BY_DATE = range(4)
# What a hole picked up counts as where there is no limit (choice).
PICK_UP_OVER_PAR = 5


def allowance_1973(handicap: int, holes: int) -> tuple[int, int]:
    """The most over par on any hole, and on how many holes one more is allowed."""
    return 1 + handicap // holes, handicap % holes


def limit_1993(handicap: int) -> int:
    return 6 + handicap // 10


def whole_handicap(handicap: Decimal) -> int:
    return max(whole(handicap), 0)


@dataclass(frozen=True)
class Classic(System):
    key = "classic"
    options: ClassVar[tuple[SystemOption, ...]] = (
        NumberOption("h", "holes", lowest=1, highest=18),
        NumberOption("%", "percent", lowest=1, highest=100),
        NumberOption("g", "games", lowest=1, highest=20),
        NumberOption("a", "rule", lowest=NO_RULE, highest=BY_DATE),
        SwitchOption("s", "slope"),
    )
    is_index = False
    fewest = 1

    holes: int = 18
    percent: int = 96
    games: int = 20
    rule: int = BY_DATE
    slope: bool = False

    @property
    def window(self) -> int:
        return self.games

    def rule_on(self, day: date) -> int:
        if self.rule != BY_DATE:
            return self.rule
        if day.year < 1973:
            return NO_RULE
        return RULE_OF_1973 if day.year < 1993 else RULE_OF_1993

    def course_handicap(self, handicap: Decimal, rating: TeeRating) -> CourseHandicap:
        share = scaled(handicap, rating.holes, self.holes)
        exact = scaled(share, rating.slope, STANDARD_SLOPE) if self.slope else share
        return CourseHandicap(handicap, handicap if rating.holes == self.holes else share, rating, exact)

    def score(self, played: PlayedRound, handicap: Decimal | None) -> ScoredRound:
        rating = played.layout.rating
        strokes = None if handicap is None else self.course_handicap(handicap, rating)
        if rating.holes != self.holes:
            return ScoredRound(played, handicap, strokes, self._adjust(played, None), RoundOutcome.OTHER_LENGTH)
        adjusted = self._adjust(played, handicap)
        if not played.complete:
            return ScoredRound(played, handicap, strokes, adjusted, RoundOutcome.UNFINISHED)
        exact = differential(adjusted.total, rating) if self.slope else Fraction(adjusted.total - rating.rating)
        return counting(ScoredRound(played, handicap, strokes, adjusted, RoundOutcome.COUNTS), exact)

    def _adjust(self, played: PlayedRound, handicap: Decimal | None) -> Adjusted:
        if not played.limitable:
            return unadjusted(played)
        scores, pars, rule = played.scores_for_record, played.layout.pars, self.rule_on(played.day)
        if handicap is None or rule == NO_RULE:
            # A most likely score never counts for more than the plain pick-up would.
            limits = [score or par + PICK_UP_OVER_PAR for score, par in zip(played.scores, pars, strict=True)]
            return replace(within_limits(scores, limits), limits=())
        if rule == RULE_OF_1993:
            return within_limits(scores, [limit_1993(whole_handicap(handicap))] * len(scores))
        # The extra strokes go to a count of holes wherever they fall, so to the first that need one.
        over, extras = allowance_1973(whole_handicap(handicap), self.holes)
        limits = []
        for score, par in zip(scores, pars, strict=True):
            limit = par + over
            if extras > 0 and score is not None and (score == PICKED_UP or score > limit):
                extras -= 1
                limit += 1
            limits.append(limit)
        return within_limits(scores, limits)

    def enter(
        self, state: RecordState, rounds: Sequence[ScoredRound], rulings: Sequence[Ruling]
    ) -> tuple[RecordState, Sequence[ScoredRound]]:
        # Differentials stay unrounded.
        entries = [
            RecordEntry(each.played.id, each.played.day, each.exact) for each in rounds if each.exact is not None
        ]
        return with_entries(state, entries, self.window), ()

    def calculate(self, entries: tuple[RecordEntry, ...], *, highest: bool = False) -> HandicapRevision | None:
        if not entries:
            return None
        positions = ranked(entries, highest=highest)[: max(1, len(entries) // 2)]
        mean = mean_of(entries, positions)
        exact = mean * self.percent / 100
        return HandicapRevision(entries, positions, mean, exact, cut(exact), cut(exact))
