"""A replayed record, cut down to what the handicap review reads. It is small enough to keep for every member.

Score: a round that gave a differential. A penalty score has no round behind it, and is not one.
Playing to handicap: a differential no higher than that morning's handicap (choice).
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from operator import attrgetter
from typing import NamedTuple

from handicaps.rules.arithmetic import tenth
from handicaps.rules.record import Cap
from handicaps.rules.replay import ScoringRecord
from handicaps.rules.scoring import ScoredRound

_day_of = attrgetter("day")


class Score(NamedTuple):
    """`handicap` is that morning's. `round_ids` has two where the system joined two nines into one score."""

    day: date
    round_ids: tuple[int, ...]
    differential: Decimal
    handicap: Decimal | None
    is_to_handicap: bool = False
    reduction: int = 0
    reduction_cancelled: bool = False


class Position(NamedTuple):
    """Where the handicap stood from the end of a day. Under a `cap`, the scores alone would have given `uncapped`."""

    day: date
    handicap: Decimal | None
    low_index: Decimal | None = None
    cap: Cap | None = None
    uncapped: Decimal | None = None


@dataclass(frozen=True)
class Timeline:
    """Each list is in order of date. `days_played` has a day for each round, whether or not it gave a score."""

    starting_handicap: Decimal | None
    days_played: list[date]
    scores: list[Score]
    positions: list[Position]

    def rounds_between(self, first: date, last: date) -> int:
        return bisect_right(self.days_played, last) - bisect_left(self.days_played, first)

    def scores_between(self, first: date, last: date) -> list[Score]:
        return self.scores[bisect_left(self.scores, first, key=_day_of) : bisect_right(self.scores, last, key=_day_of)]

    def scores_before(self, day: date) -> int:
        return bisect_left(self.scores, day, key=_day_of)

    def positions_between(self, first: date, last: date) -> list[Position]:
        """The first is the one carried into the morning of `first`."""
        start, end = bisect_left(self.positions, first, key=_day_of), bisect_right(self.positions, last, key=_day_of)
        carried_in = self.positions[start - 1]._replace(day=first) if start else Position(first, self.starting_handicap)
        return [carried_in, *self.positions[start:end]]


def timeline_of(record: ScoringRecord) -> Timeline:
    """The record must have been replayed from its beginning."""
    rounds = sorted(record.scored.values(), key=lambda scored: (scored.played.day, scored.played.id))
    positions = []
    cap = uncapped = None
    for day in record.days:
        if day.revision:
            cap = day.revision.cap
            uncapped = day.revision.calculated if cap else None
        if day.revision or day.evening.handicap != day.morning.handicap:
            low = day.evening.low
            positions.append(Position(day.day, day.evening.handicap, low.value if low else None, cap, uncapped))
    return Timeline(
        starting_handicap=record.start.handicap,
        days_played=[scored.played.day for scored in rounds],
        scores=[_score_of(scored, scored.differential) for scored in rounds if scored.differential is not None],
        positions=positions,
    )


def _score_of(scored: ScoredRound, differential: Decimal) -> Score:
    other_nine = (scored.paired_with.played.id,) if scored.paired_with else ()
    return Score(
        day=scored.played.day,
        round_ids=(*other_nine, scored.played.id),
        differential=differential,
        handicap=scored.handicap,
        is_to_handicap=scored.handicap is not None and _as_played(scored, differential) <= scored.handicap,
        reduction=scored.reduction,
        reduction_cancelled=scored.reduction_cancelled,
    )


def _as_played(scored: ScoredRound, differential: Decimal) -> Decimal:
    """A nine that was made up to eighteen holes with an ordinary nine is judged on the holes that were played."""
    if scored.nine and scored.played.holes_played == 9:
        return tenth(2 * scored.nine.differential)
    return differential
