"""Many members' handicaps on the morning of one day. Nothing here writes.

A stored standing answers for any day from the member's last round onwards. An earlier day needs their record replayed,
as for a competition that is typed in a week late. For a whole field that takes seconds, so it is done before locking.
"""

from collections.abc import Collection, Sequence
from datetime import date
from decimal import Decimal

from django.db.models import Q

from clubhouse.models import Member
from handicaps.models import Standing
from handicaps.services.records import club_system, standings_of
from handicaps.services.replays import plan_replays, records_from
from handicaps.services.standings import fingerprints
from matches.models import Entry, Stage

_Handicaps = dict[int, Decimal | None]


def handicaps_on(members: Sequence[Member], day: date) -> _Handicaps:
    """By member id."""
    if not members:
        return {}
    system = club_system()
    standings = standings_of(members, system)
    handicaps, played_since = {}, []
    for member in members:
        standing = standings[member.pk]
        if standing.last_day is None or standing.last_day < day:
            handicaps[member.pk] = standing.handicap
        elif standing.last_day == day:
            handicaps[member.pk] = standing.handicap_that_morning
        else:
            played_since.append(member)
    if played_since:
        replays = plan_replays(played_since, {member.pk: day for member in played_since}, system)
        handicaps |= {each.member.pk: each.record.on(day).morning.handicap for each in records_from(replays, system)}
    return handicaps


class HandicapsAhead:
    """Those that a change to a competition will want and that need a replay, worked out with no lock held.

    `joining` are the ids of members who are about to be entered, and `first_day` is given if it is about to change.
    """

    def __init__(self, competition_id: int, joining: Collection[int] = (), first_day: date | None = None) -> None:
        self._handicaps: _Handicaps = {}
        first = Stage.objects.filter(competition=competition_id, number=1).select_related("competition").first()
        if first is None or (first.competition.started_at and not joining):
            return
        self._day = first_day or first.played_on
        wanted = Q(pk__in=joining)
        if not first.competition.started_at:
            wanted |= Q(pk__in=Entry.objects.filter(competition=competition_id, handicap_typed=False).values("member"))
        stored = Standing.objects.up_to_date(club_system()).filter(Q(last_day=None) | Q(last_day__lte=self._day))
        members = Member.objects.filter(wanted).exclude(pk__in=stored.values("member"))
        if member_ids := list(members.values_list("pk", flat=True)):
            self._seen = fingerprints(member_ids)
            self._handicaps = handicaps_on(list(Member.objects.filter(pk__in=member_ids)), self._day)

    def still_right(self, day: date) -> _Handicaps:
        if not self._handicaps or day != self._day:
            return {}
        now = fingerprints(self._handicaps)
        return {pk: handicap for pk, handicap in self._handicaps.items() if now.get(pk) == self._seen[pk]}
