"""The figures that a competition's field have from their records on one morning. Nothing here writes to the database.

A stored standing answers for any day from the member's last round onwards. An earlier day needs their record replayed,
as for a competition that is typed in a week late, and so does a standing that is marked as being worked out. So may any
figure under a competition's own system. For a whole field that takes seconds, so it is done before locking.
"""

from collections.abc import Collection
from datetime import date
from decimal import Decimal

from django.db.models import Q

from clubhouse.models import Club, Member
from handicaps.rules.system import System
from handicaps.services.other_systems import handicaps_under
from handicaps.services.playing_off import handicaps_on, standings_that_answer
from handicaps.services.records import club_system
from handicaps.services.standings import fingerprints
from handicaps.systems.policies import parse_policy
from matches.models import Entry, Stage

_Handicaps = dict[int, Decimal | None]
# If more records than this change between the replays and the lock, they are replayed again with no lock held.
_MOST_REPLAYED_UNDER_LOCK = 20


class HandicapsAhead:
    """Those that a change to a competition will want and that need a replay, worked out with no lock held.

    `joining` are the ids of members who are about to be entered, and `first_day` is given if it is about to change.
    So is `policy`, which is the competition's own handicap system.
    """

    def __init__(
        self,
        competition_id: int,
        joining: Collection[int] = (),
        first_day: date | None = None,
        policy: str | None = None,
    ) -> None:
        self._handicaps: _Handicaps = {}
        self._seen: dict[int, object] = {}
        self._day: date | None = None
        self._own_system: System | None = None
        first = Stage.objects.filter(competition=competition_id, number=1).select_related("competition").first()
        if first is None:
            return
        # Putting off a competition that has started lets its handicaps follow the records again.
        are_fixed = first.competition.started_at and not (first_day and first_day > Club.current().today())
        if policy is None:
            policy = first.competition.policy
        elif policy != first.competition.policy:
            are_fixed = False
        if are_fixed and not joining:
            return
        self._day = first_day or first.played_on
        self._wanted = Q(pk__in=joining)
        if not are_fixed:
            entries = Entry.objects.filter(competition=competition_id, handicap_typed=False)
            self._wanted |= Q(pk__in=entries.values("member"))
        self._own_system = parse_policy(policy) if policy else None
        if member_ids := self._needing_a_replay(self._day):
            self._seen = fingerprints(member_ids)
            members = list(Member.objects.filter(pk__in=member_ids))
            if self._own_system:
                self._handicaps = handicaps_under(self._own_system, members, self._day)
            else:
                self._handicaps = handicaps_on(members, self._day)

    def _needing_a_replay(self, day: date) -> set[int]:
        members = Member.objects.filter(self._wanted)
        if self._own_system is None:
            members = members.exclude(pk__in=standings_that_answer(day, club_system()).values("member"))
        return set(members.values_list("pk", flat=True))

    def forget_what_changed(self) -> None:
        """Call this under the lock, before either of the methods below."""
        if self._handicaps:
            now = fingerprints(self._handicaps)
            self._handicaps = {pk: each for pk, each in self._handicaps.items() if now.get(pk) == self._seen[pk]}

    def leaves_many_to_replay(self) -> bool:
        left = self._needing_a_replay(self._day) - self._handicaps.keys() if self._day else ()
        return len(left) > _MOST_REPLAYED_UNDER_LOCK

    def still_right(self, day: date, own_system: System | None = None) -> _Handicaps:
        return dict(self._handicaps) if (day, own_system) == (self._day, self._own_system) else {}
