"""A side is a player alone, or partners who share one result."""

from collections import defaultdict
from collections.abc import Iterable

from clubhouse.models import Member
from matches.models.competitions import Entry
from matches.models.players import Player


def sides_of(entries: Iterable[Entry]) -> dict[int, list[Entry]]:
    sides = defaultdict(list)
    for entry in entries:
        sides[entry.side].append(entry)
    return sides


def names_of(people: Iterable[Entry | Player | Member]) -> str:
    return " & ".join(each.name for each in people)
