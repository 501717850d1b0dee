"""The players whom a notice names. A member is known by their id, and a guest by the number of their entry."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Prefetch, QuerySet

from clubhouse.models import Notice
from matches.models import Competition, Entry


def competitions_with_guests() -> QuerySet[Competition]:
    guests: Any = Prefetch("entries", Entry.objects.filter(member=None), to_attr="guests")
    return Competition.objects.prefetch_related(guests)


def members_among(entries: Iterable[Entry]) -> list[int]:
    return sorted(entry.member_id for entry in entries if entry.member_id)


def guests_among(entries: Iterable[Entry]) -> list[int]:
    return sorted(entry.number for entry in entries if not entry.member_id)


def names_in(notice: Notice, members: Iterable[int], guests: Iterable[int]) -> list[str]:
    """The notice's record is from `competitions_with_guests`. Anyone who has since been deleted is left out."""
    competition: Any = notice.record
    numbers = set(guests)
    names = [notice.people[member].name for member in members if member in notice.people]
    return names + [guest.guest_name for guest in competition.guests if guest.number in numbers]
