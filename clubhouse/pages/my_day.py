"""Puts every app's items for the home page in order."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, time

from django.utils import timezone

from clubhouse.registry.home import HomeItem, Urgency


@dataclass(frozen=True)
class MyDay:
    now: list[HomeItem]
    next: list[HomeItem]
    standings: list[HomeItem]
    last_result: HomeItem | None
    waiting: list[HomeItem]
    news: list[HomeItem]


def arrange(items: Iterable[HomeItem]) -> MyDay:
    by_urgency: dict[Urgency, list[HomeItem]] = {urgency: [] for urgency in Urgency}
    for item in items:
        by_urgency[item.urgency].append(item)
    return MyDay(
        now=sorted(by_urgency[Urgency.NOW], key=_moment, reverse=True),
        next=sorted(by_urgency[Urgency.NEXT], key=_moment),
        standings=by_urgency[Urgency.STANDING],
        last_result=max(by_urgency[Urgency.RESULT], key=_moment, default=None),
        waiting=sorted(by_urgency[Urgency.WAITING], key=_moment),
        news=sorted(by_urgency[Urgency.NEWS], key=_moment),
    )


def _moment(item: HomeItem) -> datetime:
    """Of one day's items, those with a time are shown before those with none."""
    if isinstance(item.when, datetime):
        return item.when
    latest_first = item.urgency in (Urgency.NOW, Urgency.RESULT)
    return timezone.make_aware(datetime.combine(item.when, time.min if latest_first else time.max))
