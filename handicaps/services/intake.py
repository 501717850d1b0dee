"""Storing many checked rounds or decisions, with the write lock held only to write."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.database.bulk import Batch
from clubhouse.models import Member
from clubhouse.services import progress
from clubhouse.services.members import save_members
from handicaps.models import Adjustment, Attestation, OfficialIndex, Round, Standing
from handicaps.services.copies import give_way_to_import
from handicaps.services.markers.importing import ImportedAttestations, return_registrations
from handicaps.services.records import club_system, records_of
from handicaps.services.standings import ANYONE, fingerprints, lock, rebuild, store

# Drafts are replayed under ids above any that is stored, so that they come last in their day, as they will.
FIRST_DRAFT_ID = 2**62


def with_a_row(new_members: Sequence[Member], drafts: Sequence[Round | Adjustment | OfficialIndex]) -> list[Member]:
    """Nobody is added for rows that are all left out."""
    named = {id(draft.member) for draft in drafts}
    return [member for member in new_members if id(member) in named]


def _key_of(member: Member) -> int:
    """A new member has no id yet, so is known by the object itself. The minus keeps that apart from real ids."""
    return member.pk or -id(member)


class Intake:
    """`prepare` replays every record as it will be. `store` replays again only those that changed in between.

    `check` is called once the members are locked, and may refuse. Each pair in `replacing` is a stored round, and then
    the one of `rounds` that counts in its place. Any `attestations` are of `rounds`.
    """

    def __init__(
        self,
        *,
        new_members: Sequence[Member],
        rounds: Sequence[Round] = (),
        decisions: Sequence[Adjustment] = (),
        check: Callable[[], object] | None = None,
        replacing: Sequence[tuple[Round, Round]] = (),
        attestations: Sequence[Attestation] = (),
    ) -> None:
        self.attestations = ImportedAttestations(attestations)
        self.new_members, self.rounds, self.decisions = new_members, rounds, decisions
        self.drafts: list[Round | Adjustment] = [*rounds, *decisions]
        self.check, self.replacing, self.prepared = check, replacing, False

    def prepare(self) -> None:
        for number, draft in enumerate(self.drafts, FIRST_DRAFT_ID):
            draft.pk = number
        self.seen = fingerprints(self._members_touched())
        rounds = defaultdict(list)
        for each in self.rounds:
            rounds[_key_of(each.member)].append(each)
        members = list(Member.objects.filter(pk__in=self.seen))
        if self.rounds:
            members += self.new_members
        replayed = records_of(
            members,
            club_system(),
            more_rounds=lambda member: rounds[_key_of(member)],
            more_decisions=[each for each in self.decisions if each.member is None or each.member.pk],
            without_rounds={stored.pk for stored, _draft in self.replacing},
        )
        self.standings = [
            (each.member, Standing.of(each.member, each.record, len(each.rounds)))
            for each in progress.track(replayed, _("Working out handicaps"), len(members), _("members"))
        ]
        self.batches = [Batch(Round, self.rounds), Batch(Adjustment, self.decisions)]
        self.attestations.prepare()
        self.prepared = True

    @transaction.atomic
    def store(self) -> None:
        if not self.prepared:
            self.prepare()
        # Anyone may be posting a round at that course just now, so a course's PCC waits for everyone.
        everyone = any(each.member is None for each in self.decisions)
        lock(Member.objects.values_list("pk", flat=True) if everyone else self.seen)
        if self.check:
            self.check()
        now = fingerprints(self._members_touched())
        save_members(self.new_members)
        for batch in self.batches:
            batch.insert()
        self.attestations.insert()
        holds_changed = give_way_to_import(self.replacing)
        if self.rounds:
            holds_changed |= return_registrations(now.keys(), also=self.attestations.days_to_register)

        ids = {number: draft.pk for number, draft in enumerate(self.drafts, FIRST_DRAFT_ID)}
        stale = {pk for pk in now if now[pk] != self.seen.get(pk)} | holds_changed
        if self.decisions or ANYONE in stale:
            # New members were replayed without their own decisions, and under the rules of that moment.
            stale |= {member.pk for member in self.new_members}
        for member, standing in self.standings:
            standing.member_id = member.pk
            standing.renumber(ids)
        store([standing for member, standing in self.standings if member.pk in now or member.pk not in self.seen])
        rebuild(list(Member.objects.filter(pk__in=stale)))

    def _members_touched(self) -> set[int]:
        touched = {draft.member.pk for draft in self.drafts if draft.member and draft.member.pk}
        if days := {(each.day, each.course_id) for each in self.decisions if each.member is None}:
            there = Round.objects.filter(played_on__in={day for day, _course in days})
            played = there.values_list("member_id", "played_on", "tee__course")
            touched |= {member for member, day, course in played if (day, course) in days}
        return touched
