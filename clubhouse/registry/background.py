"""Work that is done in the background, and when the timed sort falls due. Times are by the club's clock."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from django.utils.functional import Promise
    from django_tasks.base import Task


class Schedule(Protocol):
    def next_after(self, moment: datetime) -> datetime:
        """`moment` is in the club's time zone. The answer is in UTC."""


@dataclass(frozen=True)
class Hourly:
    def next_after(self, moment: datetime) -> datetime:
        return moment.astimezone(UTC).replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)


@dataclass(frozen=True)
class Nightly:
    at: time

    def next_after(self, moment: datetime) -> datetime:
        return _first_after(moment, self.at, days_ahead=(0, 1))


@dataclass(frozen=True)
class Weekly:
    """Monday is 0."""

    weekday: int
    at: time

    def next_after(self, moment: datetime) -> datetime:
        days = (self.weekday - moment.weekday()) % 7
        return _first_after(moment, self.at, days_ahead=(days, days + 7))


def _first_after(moment: datetime, at: time, days_ahead: tuple[int, int]) -> datetime:
    """Compared in UTC, so that a time which the clocks skip or repeat still comes once."""
    sooner, later = (
        datetime.combine(moment.date() + timedelta(days), at, moment.tzinfo).astimezone(UTC) for days in days_ahead
    )
    return sooner if sooner > moment.astimezone(UTC) else later


@dataclass(frozen=True)
class Job:
    """`label` names it to an admin, as in "The nightly backup". A job with a schedule takes no arguments."""

    task: Task[..., Any]
    label: str | Promise
    schedule: Schedule | None = None
