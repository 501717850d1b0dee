"""Which handicap a member plays off.

Official index: a handicap index that a national body has issued, under the World Handicap System (WHS). It is in force
from its date until the member's next one, however old it gets (choice).
The club's own: the figure that this site works out from the rounds that it holds.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple, Self

from handicaps.rules.arithmetic import scaled, tenth
from handicaps.rules.layout import TeeRating
from handicaps.rules.scoring import CourseHandicap
from handicaps.rules.system import System
from handicaps.rules.whs import Whs

# An official index is always for this many holes.
_HOLES = 18


class DatedIndex(NamedTuple):
    """An official index, and the day that it came into force."""

    value: Decimal
    day: date

    def days_old(self, on: date) -> int:
        return (on - self.day).days


# One member's official indexes by date. None says that they have had none since that day.
IndexHistory = Mapping[date, Decimal | None]


def index_in_force(history: IndexHistory, day: date) -> DatedIndex | None:
    latest = max((dated for dated in history if dated <= day), default=None)
    index = history[latest] if latest else None
    return None if latest is None or index is None else DatedIndex(index, latest)


@dataclass(frozen=True)
class HandicapToPlayOff:
    """`official` is where the handicap comes from, unless it is the club's own.

    `handicap` is for as many holes as the club's own handicaps are, so that limits, divisions and draws can compare
    any two players. It differs from the official index only under a system for another length, such as nine holes.
    """

    handicap: Decimal | None
    official: DatedIndex | None = None

    @classmethod
    def from_official(cls, official: DatedIndex, system: System) -> Self:
        return cls(_for_length_of(system, official.value), official)

    @property
    def as_published(self) -> Decimal | None:
        """The figure that the member knows as theirs."""
        return self.official.value if self.official else self.handicap

    def is_limited(self, system: System) -> bool:
        """Whether a competition's limit has lowered an official index."""
        return self.official is not None and self.handicap != _for_length_of(system, self.official.value)

    def formula(self, system: System) -> System:
        """The system whose formula turns it into strokes."""
        return system_for_official_indexes(system) if self.official else system

    def course_handicap(self, system: System, rating: TeeRating) -> CourseHandicap | None:
        if self.handicap is None:
            return None
        if self.official is None:
            return system.course_handicap(self.handicap, rating)
        index = self.official.value
        if self.is_limited(system):
            index = tenth(scaled(self.handicap, _HOLES, system.holes))
        return self.formula(system).course_handicap(index, rating)


def system_for_official_indexes(system: System) -> System:
    """An official index means nothing under another system's formula, so it keeps the WHS's (Rule 6.1)."""
    return system if isinstance(system, Whs) else Whs()


def _for_length_of(system: System, index: Decimal) -> Decimal:
    return tenth(scaled(index, system.holes, _HOLES))
