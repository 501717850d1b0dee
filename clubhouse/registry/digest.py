"""How an app adds to the weekly digest. Register a part in `ready()`, with `registry.add_digest_parts(LOCKERS_DUE)`:

    def _lockers_due(week: Week) -> Iterator[News]:
        for locker in Locker.objects.filter(due_on__range=week.ahead):
            yield News(locker.member_id, about=locker)

    LOCKERS_DUE = DigestPart("lockers.due", Section.COMING_UP, _lockers_due, _words)

`gather` runs once for the whole club with no lock held, so its queries must not grow with the number of members. It
gives a line for each thing, with the member's id. A line is stored and worded just as a notice is (`notices.py`), but
names other people only through its record. It may be read weeks later, so `words` gives None if it no longer holds, or
is no longer that member's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext_lazy

if TYPE_CHECKING:
    from django.db.models import QuerySet

    from clubhouse.models import Notice
    from clubhouse.registry.notices import Wording
    from clubhouse.services.notices.telling import News

_DAYS_AHEAD = 14
_DAYS_OF_REMINDING = 28


@dataclass(frozen=True)
class Week:
    """The last whole week, from Monday to Sunday, even when the digest is made late."""

    today: date

    @property
    def first_day(self) -> date:
        return self.today - timedelta(self.today.weekday() + 7)

    @property
    def last_day(self) -> date:
        return self.first_day + timedelta(6)

    @property
    def days(self) -> tuple[date, date]:
        return self.first_day, self.last_day

    @property
    def ahead(self) -> tuple[date, date]:
        """The first and last of the days that are coming up."""
        return self.today, self.today + timedelta(_DAYS_AHEAD - 1)

    @property
    def waiting_since(self) -> date:
        """Something older that a member has left unanswered is not put to them again."""
        return self.today - timedelta(_DAYS_OF_REMINDING)

    @property
    def key(self) -> str:
        """The Monday on which its digest is due."""
        return (self.last_day + timedelta(1)).isoformat()


class Section(Enum):
    WAITING = auto()
    COMING_UP = auto()
    RESULTS = auto()
    ROUNDS = auto()
    CHESS = auto()
    AT_THE_CLUB = auto()


# In the order that they are shown.
HEADINGS = {
    Section.WAITING: gettext_lazy("Waiting for you"),
    Section.COMING_UP: gettext_lazy("Coming up"),
    Section.RESULTS: gettext_lazy("Your results"),
    Section.ROUNDS: gettext_lazy("Your rounds and handicap"),
    Section.CHESS: gettext_lazy("Your chess"),
    Section.AT_THE_CLUB: gettext_lazy("At the club"),
}


@dataclass(frozen=True)
class DigestPart:
    """`name` is stored, so it never changes. A part that is not `is_enough_alone` never causes a digest by itself."""

    name: str
    section: Section
    gather: Callable[[Week], Iterable[News]]
    words: Callable[[Notice], Wording | None]
    records: Callable[[], QuerySet[Any]] | None = None
    sport: str = ""
    is_enough_alone: bool = True
