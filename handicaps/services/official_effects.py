"""What adding, correcting or removing official indexes would do, however they arrive. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q

from clubhouse.database.bulk import among
from clubhouse.models import Member
from handicaps.models import OfficialIndex
from handicaps.rules.official import DatedIndex, IndexHistory, index_in_force


class FixedHandicap(NamedTuple):
    """A member's place on a card whose handicaps no longer follow anything. `day` is the day that they are from."""

    card_id: int
    member_id: int
    day: date
    official_index: Decimal | None


# A higher app keeps the cards. Each function gives these members' places from a day on.
fixed_handicap_finders: list[Callable[[Collection[int], date], Iterable[FixedHandicap]]] = []


def stored_indexes(member_ids: Collection[int], since: date) -> list[OfficialIndex]:
    """Those from that day on, and the one that each member had the day before."""
    members = Member.objects.filter(pk__in=among(member_ids))
    carried_in = OfficialIndex.objects.in_force(since - timedelta(days=1), members).values("pk")
    later = OfficialIndex.objects.filter(member__in=among(member_ids), day__gte=since).values("pk")
    return list(OfficialIndex.objects.filter(Q(pk__in=carried_in) | Q(pk__in=later)).order_by())


@dataclass(frozen=True)
class IndexChanges:
    """Members' official indexes from `since` on, by member id, as they are and as they would be."""

    since: date
    before: Mapping[int, IndexHistory]
    after: Mapping[int, IndexHistory]

    @classmethod
    def of(
        cls,
        given: Collection[OfficialIndex] = (),
        removed: Collection[OfficialIndex] = (),
        stored: Iterable[OfficialIndex] | None = None,
    ) -> "IndexChanges":
        """Each of `given` takes the place of any on its day. `stored` is `stored_indexes`, if it has been read."""
        touched = [*given, *removed]
        since = min((each.day for each in touched), default=date.max)
        member_ids = {each.member_id for each in touched}
        before: dict[int, dict[date, Decimal | None]] = defaultdict(dict)
        for each in stored_indexes(member_ids, since) if stored is None else stored:
            before[each.member_id][each.day] = each.index
        after = {member_id: dict(before[member_id]) for member_id in member_ids}
        for each in removed:
            after[each.member_id].pop(each.day, None)
        for each in given:
            after[each.member_id][each.day] = each.index
        return cls(since, before, after)

    def on(self, day: date, member_id: int) -> tuple[DatedIndex | None, DatedIndex | None]:
        """The member's index in force that day, before and after."""
        return index_in_force(self.before[member_id], day), index_in_force(self.after[member_id], day)

    def cards_left_as_they_are(self) -> int:
        """How many started or finished cards would have had another figure, had this come sooner."""
        cards = set()
        for find in fixed_handicap_finders:
            for place in find(self.after.keys(), self.since):
                before, after = (each.value if each else None for each in self.on(place.day, place.member_id))
                if after not in (before, place.official_index):
                    cards.add(place.card_id)
        return len(cards)
