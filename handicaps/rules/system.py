"""What a handicap system must provide for `replay` to run it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import ClassVar, Self

from handicaps.rules.layout import Rating
from handicaps.rules.record import Action, Entry, Revision, Ruling, State, with_entries
from handicaps.rules.scoring import CourseHandicap, Played, Scored


class System(ABC):
    key: ClassVar[str]
    name: ClassVar[str]
    term: ClassVar[str] = "Handicap index"
    # How many entries the first handicap needs.
    fewest: ClassVar[int]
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
        return self.key

    def for_player(self, *, woman: bool) -> Self:
        return self

    @abstractmethod
    def course_handicap(self, handicap: Decimal, rating: Rating) -> CourseHandicap | None:
        """None where the system needs a par and the round has none."""

    @abstractmethod
    def score(self, played: Played, handicap: Decimal | None) -> Scored:
        """Judge one round against that morning's handicap."""

    @abstractmethod
    def enter(
        self, state: State, rounds: Sequence[Scored], rulings: Sequence[Ruling]
    ) -> tuple[State, Sequence[Scored]]:
        """Put a day's rounds on the record. Also returns every round, old or new, whose working changed."""

    def settle(self, state: State) -> tuple[State, Sequence[Scored]]:
        """At the end of a day, enter whatever has waited long enough."""
        return state, ()

    @abstractmethod
    def calculate(self, entries: tuple[Entry, ...], *, highest: bool = False) -> Revision | None:
        """The handicap of these entries alone, or with `highest` the anti-handicap. None if too few."""

    def revise(self, state: State, day: date) -> tuple[State, Revision | None]:
        revision = self.calculate(state.entries)
        return (replace(state, handicap=revision.handicap) if revision else state), revision

    def apply(self, state: State, ruling: Ruling) -> State:
        if ruling.action is Action.ADJUST and ruling.amount is not None:
            return replace(state, entries=tuple(entry.adjusted(ruling.amount) for entry in state.entries))
        if ruling.action is Action.PENALTY and ruling.amount is not None:
            penalty = Entry(ruling.id, ruling.day, Fraction(ruling.amount), penalty=True)
            return with_entries(state, [penalty], self.window)
        return state
