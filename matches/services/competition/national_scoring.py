"""Adjusting a competition's scores as the national system will. Nothing here writes.

That is under the World Handicap System, from the official index, whatever the club or the competition plays off.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from clubhouse.models import Member
from handicaps.models import Round
from handicaps.rules.official import DatedIndex, system_for_official_indexes
from handicaps.rules.scoring import ScoredRound
from handicaps.services.playing_off import handicaps_on, officials_in_force
from handicaps.services.records import club_system, records_of

# For more days than this, it is quicker to replay each record once than to find each day's figures.
_MOST_DAYS_LOOKED_UP = 10


@dataclass(frozen=True)
class NationalScore:
    """With no `official` index, the one in `scored` is the club's own for that morning."""

    scored: ScoredRound
    official: DatedIndex | None


class NationalScoring:
    """It looks up the indexes for all of these members and days at once."""

    def __init__(self, played: Iterable[tuple[Member, date]]) -> None:
        self._system = system_for_official_indexes(club_system())
        by_day: dict[date, set[Member]] = defaultdict(set)
        for member, day in played:
            by_day[day].add(member)
        self._official = {day: officials_in_force(day, [each.pk for each in by_day[day]]) for day in by_day}
        lacking = {day: [each for each in by_day[day] if each.pk not in self._official[day]] for day in by_day}
        if len(lacking) <= _MOST_DAYS_LOOKED_UP:
            self._own = {day: handicaps_on(members, day, self._system) for day, members in lacking.items()}
        else:
            self._own = self._from_whole_records(lacking)

    def score(self, draft: Round) -> NationalScore:
        official = self._official[draft.played_on].get(draft.member_id)
        index = official.value if official else self._own[draft.played_on][draft.member_id]
        return NationalScore(self._system.score(draft.played(), index), official)

    def _from_whole_records(self, lacking: dict[date, list[Member]]) -> dict[date, dict[int, Decimal | None]]:
        days_of = defaultdict(list)
        for day, members in lacking.items():
            for member in members:
                days_of[member].append(day)
        own: dict[date, dict[int, Decimal | None]] = defaultdict(dict)
        for replayed in records_of(list(days_of), self._system):
            for day in days_of[replayed.member]:
                own[day][replayed.member.pk] = replayed.record.on(day).morning.handicap
        return own
