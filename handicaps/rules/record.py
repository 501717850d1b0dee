"""A scoring record: its entries, the committee's rulings on it, and each revision of the handicap.

Entry: one differential on a golfer's record. Only the latest, usually 20, are kept (WHS Rule 5.2).
Counting entries: the best few of those, whose mean gives the handicap.
Revision: one working out of the handicap, after a day that changed the entries.
Reduction: strokes taken off every entry after an exceptionally good score (WHS Rule 5.9).
Low index: the lowest index that the golfer has held in the past year (WHS Rule 5.7).
Cap: a brake on a rise above the low index. The soft cap slows it, and the hard cap stops it (WHS Rule 5.8).
Ruling: a decision of the club's handicap committee about one golfer (WHS Rule 7).
Penalty score: an entry that the committee posts, with no round behind it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from handicaps.rules.scoring import ScoredRound

ZERO = Decimal(0)


class RulingKind(StrEnum):
    ADJUST = "adjust"
    PENALTY = "penalty"
    RESET_LOW = "reset_low"
    CANCEL_REDUCTION = "cancel_reduction"


@dataclass(frozen=True, slots=True)
class Ruling:
    """A committee action (WHS Rule 7). It takes effect after that day's rounds."""

    id: int
    day: date
    action: RulingKind
    amount: Decimal | None = None


@dataclass(frozen=True, slots=True)
class RecordEntry:
    """A differential on the record. `value` includes its reductions and the committee's adjustments.

    `source` is the id of the round or, for a penalty score, of the ruling.
    """

    source: int
    day: date
    value: Fraction
    reduction: int = 0
    adjustment: Decimal = ZERO
    penalty: bool = False

    @property
    def differential(self) -> Fraction:
        return self.value - self.reduction - Fraction(self.adjustment)

    def reduced(self, by: int) -> "RecordEntry":
        return replace(self, value=self.value + by, reduction=self.reduction + by)

    def adjusted(self, by: Decimal) -> "RecordEntry":
        return replace(self, value=self.value + Fraction(by), adjustment=self.adjustment + by)


class HeldIndex(NamedTuple):
    """An index, and the day whose scores produced it."""

    day: date
    value: Decimal


@dataclass(frozen=True, slots=True)
class RecordState:
    """All that one day needs to know of the days before it.

    `entries` run from the oldest. `waiting` are nine-hole rounds that have no entry yet. `held` are the indexes of the
    past year, and `low` is the lowest of them.
    """

    handicap: Decimal | None = None
    entries: tuple[RecordEntry, ...] = ()
    waiting: tuple[ScoredRound, ...] = ()
    held: tuple[HeldIndex, ...] = ()
    low: HeldIndex | None = None


class Cap(StrEnum):
    SOFT = "soft"
    HARD = "hard"


@dataclass(frozen=True, slots=True)
class HandicapRevision:
    """How a handicap came from the entries. `counting` holds positions in `entries`, best first.

    The `mean` of those becomes `unrounded` by the system's percentage or `addition`, `calculated` by rounding, and
    `handicap` by any cap or maximum.
    """

    entries: tuple[RecordEntry, ...]
    counting: tuple[int, ...]
    mean: Fraction
    unrounded: Fraction
    calculated: Decimal
    handicap: Decimal
    addition: int = 0
    low: HeldIndex | None = None
    cap: Cap | None = None
    at_maximum: bool = False

    @property
    def midpoint(self) -> tuple[int, ...]:
        """The highest counting entry and the lowest of the rest, which a new score is likeliest to move.

        There is no such point where the best entry is dropped as well.
        """
        used, best_first = len(self.counting), ranked(self.entries)
        return best_first[used - 1 : used + 1] if best_first[0] in self.counting else ()


def entry_of(scored: ScoredRound) -> RecordEntry:
    assert scored.differential is not None
    return RecordEntry(scored.played.id, scored.played.day, Fraction(scored.differential))


def ranked(entries: Sequence[RecordEntry], *, highest: bool = False) -> tuple[int, ...]:
    """Positions in order of value. The sort is stable, so of two equal entries the older comes first."""
    # Floats sort many times faster than fractions. They lose nothing here, since no sum uses them.
    values = [float(entry.value) for entry in entries]
    return tuple(sorted(range(len(entries)), key=values.__getitem__, reverse=highest))


def mean_of(entries: Sequence[RecordEntry], positions: Sequence[int]) -> Fraction:
    return sum((entries[position].value for position in positions), Fraction(0)) / len(positions)


def with_entries(state: RecordState, entries: Iterable[RecordEntry], window: int) -> RecordState:
    return replace(state, entries=(*state.entries, *entries)[-window:])
