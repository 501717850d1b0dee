"""What a handicap system must provide for `replay` to run it. `handicaps/systems/` says how to add one.

System: one rule book's way from rounds to a handicap.
Policy: a system and its options as text, such as "whs" or "classic h9 %100 g12 a2 s+".
Window: how many of the latest entries a system considers.
Starting handicap: one that a member brought with them. It stands until the record gives one of its own (choice).

Every system takes two of the committee's rulings in WHS Rule 7: an adjustment and a penalty score.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import ClassVar, Self

from handicaps.rules.arithmetic import scaled, tenth
from handicaps.rules.layout import TeeRating
from handicaps.rules.policy import SystemOption
from handicaps.rules.record import HandicapRevision, RecordEntry, RecordState, Ruling, RulingKind, with_entries
from handicaps.rules.scoring import CourseHandicap, PlayedRound, ScoredRound


@dataclass(frozen=True, slots=True)
class Shortfall:
    """The least golf that gives a first handicap: so many whole rounds, and perhaps one nine."""

    rounds: int
    nine: bool


class System(ABC):
    """A subclass is a frozen dataclass, with a field and a default for each of its `options`."""

    # The first word of its policy. Databases and files hold it, so it never changes.
    key: ClassVar[str]
    options: ClassVar[tuple[SystemOption, ...]] = ()
    # Whether its figure is called a handicap index, or just a handicap.
    is_index: ClassVar[bool] = True
    # What it has beyond differentials. Pages and the committee's choices follow these.
    has_pcc: ClassVar[bool] = False
    has_low_index: ClassVar[bool] = False
    has_reductions: ClassVar[bool] = False
    # Whether a player with no handicap takes one from the round that they are playing, in place of scratch.
    rates_newcomers: ClassVar[bool] = False
    # How many entries the first handicap needs.
    fewest: ClassVar[int]
    # The least by which two of its handicaps can differ.
    smallest_step: ClassVar[Decimal] = Decimal("0.1")
    # Where a printed table stops.
    highest_listed: ClassVar[Decimal] = Decimal(54)

    # The length of round that the handicap is for.
    holes: int = 18

    @property
    def window(self) -> int:
        """How many of the latest entries are considered."""
        return 20

    @property
    def policy(self) -> str:
        """The system and its options as `parse_policy` reads them."""
        return " ".join([self.key, *(option.write(getattr(self, option.field)) for option in self.options)])

    def for_player(self, *, woman: bool) -> Self:
        return self

    def starting_state(self, starting_handicap: Decimal | None) -> RecordState:
        """A starting handicap is for eighteen holes, so a system for another length takes it pro rata."""
        if starting_handicap is None:
            return RecordState()
        return RecordState(tenth(scaled(starting_handicap, self.holes, 18)))

    def at_most_maximum(self, handicap: Decimal) -> Decimal:
        return handicap

    def takes_rounds_of(self, holes: int) -> bool:
        """Whether one finished round of this length can be a score by itself."""
        return holes == self.holes

    def shortfall(self, state: RecordState) -> Shortfall:
        """For a player with no handicap. Two waiting nines are worth a round."""
        halves_needed = max(2 * (self.fewest - len(state.entries)) - len(state.waiting), 0)
        return Shortfall(rounds=halves_needed // 2, nine=halves_needed % 2 == 1)

    @abstractmethod
    def course_handicap(self, handicap: Decimal, rating: TeeRating) -> CourseHandicap | None:
        """None where the system needs a par and the round has none."""

    @abstractmethod
    def score(self, played: PlayedRound, handicap: Decimal | None) -> ScoredRound:
        """Judge one round against that morning's handicap."""

    @abstractmethod
    def enter(
        self, state: RecordState, rounds: Sequence[ScoredRound], rulings: Sequence[Ruling]
    ) -> tuple[RecordState, Sequence[ScoredRound]]:
        """Put a day's rounds on the record. Also returns every round, old or new, whose working changed."""

    def settle(self, state: RecordState) -> tuple[RecordState, Sequence[ScoredRound]]:
        """At the end of a day, enter whatever has waited long enough."""
        return state, ()

    @abstractmethod
    def calculate(self, entries: tuple[RecordEntry, ...], *, highest: bool = False) -> HandicapRevision | None:
        """The handicap of these entries alone, or with `highest` the anti-handicap. None if too few."""

    def revise(self, state: RecordState, day: date) -> tuple[RecordState, HandicapRevision | None]:
        revision = self.calculate(state.entries)
        return (replace(state, handicap=revision.handicap) if revision else state), revision

    def apply_rulings(self, morning: RecordState, state: RecordState, rulings: Sequence[Ruling]) -> RecordState:
        """A day's rulings. `state` already has that day's rounds."""
        for ruling in rulings:
            state = self.apply(state, ruling)
        return state

    def apply(self, state: RecordState, ruling: Ruling) -> RecordState:
        if ruling.action is RulingKind.ADJUST and ruling.amount is not None:
            # A starting handicap does not come from the entries, so it has to be moved as well.
            if state.handicap is not None and len(state.entries) < self.fewest:
                state = replace(state, handicap=self._moved(state.handicap, ruling.amount))
            return replace(state, entries=tuple(entry.adjusted(ruling.amount) for entry in state.entries))
        if ruling.action is RulingKind.PENALTY and ruling.amount is not None:
            penalty = RecordEntry(ruling.id, ruling.day, Fraction(ruling.amount), penalty=True)
            return with_entries(state, [penalty], self.window)
        return state

    def _moved(self, handicap: Decimal, amount: Decimal) -> Decimal:
        """A rise stops at the maximum, and never lowers a starting handicap that was already above it."""
        if amount < 0:
            return handicap + amount
        return max(handicap, self.at_most_maximum(handicap + amount))
