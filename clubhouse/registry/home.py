"""How an app puts something on a member's home page.

It appends a `HomeSource` to `registry.home_sources`, whose function returns the `HomeItem`s that apply to the member:

    def locker_items(request: Request) -> list[HomeItem]:
        due = Locker.objects.filter(member=request.user, renewed=False)
        return [HomeItem(Urgency.WAITING, locker.due_on, _("Renew your locker"), reverse("lockers")) for locker in due]

The page sorts every app's items together, by urgency and then by time, and chooses how many to show
(`clubhouse/pages/my_day.py`). A source runs on every visit, so its number of queries must not grow with the club.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from django.utils import timezone

if TYPE_CHECKING:
    from clubhouse.pages.requests import Request


class Urgency(IntEnum):
    """What an item is to the member, in the order of the page."""

    # Something that they are in the middle of, such as a card in play.
    NOW = 1
    # Somewhere that they are due, such as a tee time or a pairing.
    NEXT = 2
    # A figure of theirs, such as a handicap or a rating.
    STANDING = 3
    # How something of theirs ended. Only the latest is shown.
    RESULT = 4
    # Something that is held up until they answer.
    WAITING = 5
    # Something that they may like to know, such as a competition that is open for entries.
    NEWS = 6


@dataclass(frozen=True)
class HomeItem:
    """One line of the page, which links to `address`.

    `when` is the time at which it begins, happened or began to wait: an aware `datetime`, or a `date` if only the day
    is known, or None if it has no date yet. An item that is more than a line names a `template`, which is drawn with
    `context`.
    """

    urgency: Urgency
    when: datetime | date | None
    title: str
    address: str
    detail: str = ""
    template: str = ""
    context: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class HomeSource:
    items: Callable[[Request], Iterable[HomeItem]]
    sport: str = ""


def when_played(day: date, recorded_at: datetime | None) -> datetime | date:
    """For a result that has only a day. If it was recorded on that day, the time places it among the day's others."""
    return recorded_at if recorded_at and timezone.localdate(recorded_at) == day else day
