"""Puts every app's items for the home page in order."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time
from math import inf

from django.utils import timezone

from clubhouse.registry.home import HomeItem, Urgency

_WAITING_SHOWN = 5


@dataclass(frozen=True)
class MyDay:
    """`later` is wherever else they are due, after `next`. `more_waiting` is folded away."""

    now: list[HomeItem]
    next: HomeItem | None
    standings: list[HomeItem]
    last_result: HomeItem | None
    waiting: list[HomeItem]
    more_waiting: list[HomeItem]
    later: list[HomeItem]
    news: list[HomeItem]


def arrange(items: Iterable[HomeItem]) -> MyDay:
    by_urgency: dict[Urgency, list[HomeItem]] = {urgency: [] for urgency in Urgency}
    for item in items:
        by_urgency[item.urgency].append(item)
    due = sorted(by_urgency[Urgency.NEXT], key=_soonest_first)
    waiting = sorted(by_urgency[Urgency.WAITING], key=_latest_first)
    # A card and the round that it posted can tie. The card says more, and its app comes later.
    results = reversed(by_urgency[Urgency.RESULT])
    return MyDay(
        now=sorted(by_urgency[Urgency.NOW], key=_latest_first),
        next=due[0] if due else None,
        standings=by_urgency[Urgency.STANDING],
        last_result=min(results, key=_latest_first, default=None),
        waiting=waiting[:_WAITING_SHOWN],
        more_waiting=waiting[_WAITING_SHOWN:],
        later=due[1:],
        news=sorted(by_urgency[Urgency.NEWS], key=_soonest_first),
    )


# In either order, an item with only a day follows that day's timed ones, and one with no date comes last.


def _soonest_first(item: HomeItem) -> float:
    return inf if item.when is None else _seconds(item.when, time.max)


def _latest_first(item: HomeItem) -> float:
    return inf if item.when is None else -_seconds(item.when, time.min)


def _seconds(when: datetime | date, time_if_none: time) -> float:
    if not isinstance(when, datetime):
        when = timezone.make_aware(datetime.combine(when, time_if_none))
    return when.timestamp()
