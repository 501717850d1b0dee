import json
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Self

from django.db import models
from django.utils.translation import gettext

from clubhouse.models import Gender, Member
from handicaps.models.causes import Cause
from handicaps.models.columns import HandicapColumn
from handicaps.rules.record import HeldIndex, RecordEntry, RecordState
from handicaps.rules.replay import EDITION, ScoringRecord
from handicaps.rules.system import System


def edition_of(system: System) -> str:
    """A standing is good only under the rules and options that it was worked out with."""
    return f"{EDITION} {system.policy}"


def details_of(member: Member, system: System) -> str:
    """All that a replay under this system reads of the member themselves."""
    starting = "none" if member.starting_handicap is None else f"{member.starting_handicap:.1f}"
    gender_matters = system.for_player(woman=True) != system.for_player(woman=False)
    return f"{starting} woman" if gender_matters and member.gender == Gender.FEMALE else starting


class StandingQuerySet(models.QuerySet["Standing"]):
    def up_to_date(self, system: System) -> Self:
        return self.filter(edition=edition_of(system), replay_from=None)


class Standing(models.Model):
    """A cache of where a member's record stands. `clubhouse recalculate` rebuilds it from the rounds.

    It also keeps the state on a morning about twenty scores ago. A replay can start there, so posting a
    round or opening a record costs the same however long the member has played.

    One that has a `replay_from` is marked as being worked out: the record has changed from that day on, and its figures
    are the old ones. Never show or use those. `records.standings_of` gives figures that are right.
    """

    member = models.OneToOneField(Member, on_delete=models.CASCADE, primary_key=True, related_name="standing")
    edition = models.CharField(max_length=60)
    handicap = HandicapColumn(max_digits=8, decimal_places=2, null=True)
    anti_handicap = HandicapColumn(max_digits=8, decimal_places=2, null=True)
    low_index = models.DecimalField(max_digits=7, decimal_places=1, null=True)
    rounds = models.PositiveIntegerField()
    last_day = models.DateField(null=True)
    handicap_that_morning = HandicapColumn(max_digits=8, decimal_places=2, null=True)
    resume_on = models.DateField(null=True)
    resume_from = models.TextField(blank=True)
    details = models.CharField(max_length=20, blank=True)
    replay_from = models.DateField(null=True)
    # Why it is marked: each `Cause` that the member has yet to be told.
    causes = models.JSONField(default=list)

    objects = StandingQuerySet.as_manager()

    def __str__(self) -> str:
        return gettext("The handicap of %(member)s") % {"member": self.member}

    @classmethod
    def of(cls, member: Member, record: ScoringRecord, rounds: int) -> "Standing":
        anti, low, checkpoint = record.anti, record.state.low, record.checkpoint
        last = record.days[-1] if record.days else None
        return cls(
            member_id=member.pk,
            edition=edition_of(record.system),
            handicap=record.handicap,
            anti_handicap=anti.handicap if anti else None,
            low_index=low.value if low else None,
            rounds=rounds,
            last_day=last.day if last else None,
            handicap_that_morning=last.morning.handicap if last else None,
            resume_on=checkpoint.day if checkpoint else None,
            resume_from=_write_state(checkpoint.morning) if checkpoint else "",
            details=details_of(member, record.system),
        )

    @property
    def is_being_worked_out(self) -> bool:
        return self.replay_from is not None

    def causes_with(self, latest: Cause | None) -> tuple[Cause, ...]:
        """Each once, from the earliest."""
        causes = [Cause.from_stored(each) for each in self.causes]
        return (*causes, latest) if latest and latest not in causes else tuple(causes)

    def can_resume(self, system: System, since: date) -> bool:
        """Whether a replay that has to cover every day from `since` may start from the state that this keeps."""
        if self.resume_on is None or self.edition != edition_of(system):
            return False
        return self.resume_on <= min(since, self.replay_from or since)

    @property
    def changed_that_day(self) -> bool:
        return bool(self.handicap != self.handicap_that_morning)

    def renumber(self, ids: Mapping[int, int]) -> None:
        """Give rounds and decisions that were replayed as drafts the ids that they were stored under."""
        if self.resume_from:
            handicap, entries, held, low = json.loads(self.resume_from)
            entries = [[ids.get(source, source), *rest] for source, *rest in entries]
            self.resume_from = _as_json([handicap, entries, held, low])

    def resume_state(self) -> RecordState:
        handicap, entries, held, low = json.loads(self.resume_from)
        return RecordState(
            handicap=None if handicap is None else Decimal(handicap),
            entries=tuple(
                RecordEntry(source, date.fromisoformat(day), Fraction(value), reduction, Decimal(adjustment), penalty)
                for source, day, value, reduction, adjustment, penalty in entries
            ),
            held=tuple(_read_held(*each) for each in held),
            low=_read_held(*low) if low else None,
        )


def _write_state(state: RecordState) -> str:
    """Values go by position, with no names and no words. Raise `EDITION` if their number or order changes."""
    entries = [
        (entry.source, entry.day, entry.value, entry.reduction, entry.adjustment, entry.penalty)
        for entry in state.entries
    ]
    return _as_json([state.handicap, entries, state.held, state.low])


def _as_json(values: list[object]) -> str:
    return json.dumps(values, default=str, separators=(",", ":"))


def _read_held(day: str, value: str) -> HeldIndex:
    return HeldIndex(date.fromisoformat(day), Decimal(value))
