"""The attestations of rounds that a file adds."""

from collections.abc import Collection, Iterable, Sequence, Set
from copy import copy

from django.utils import timezone

from clubhouse.database.bulk import Batch, among
from clubhouse.models import Club, Import
from handicaps.models import Attestation, Registration, Round
from handicaps.services.markers.following import asked_of
from handicaps.services.markers.holds import GolferDay, Ledger


def asked_of_own_file(drafts: Sequence[Round], club: Club) -> list[Attestation]:
    """For a golfer who imports their own rounds. What was played before the club began to ask is history."""
    asked = []
    for draft in drafts if club.uses_markers else ():
        attestation = asked_of(draft, club)
        if attestation and club.markers_since and draft.played_on < club.markers_since:
            attestation.marker_rule, attestation.key = 0, ""
        if attestation and (attestation.marker_rule or attestation.registration_rule):
            asked.append(attestation)
    return asked


class ImportedAttestations:
    """Make it before the drafts are replayed, since it gives them their holds."""

    def __init__(self, attestations: Sequence[Attestation]) -> None:
        self._attestations = attestations
        for each in attestations:
            each.round.hold = each.hold

    @property
    def days_to_register(self) -> list[GolferDay]:
        """Ask once the rounds are stored, since a new member has no id until then."""
        return [(each.round.member.pk, each.round.played_on) for each in self._attestations if each.registration_rule]

    def prepare(self) -> None:
        self._batch = Batch(Attestation, self._attestations)

    def insert(self) -> None:
        if self._attestations:
            self._batch.insert()


def return_registrations(member_ids: Collection[int], also: Iterable[GolferDay] = ()) -> set[int]:
    """Once a file's rounds are stored. Returns the ids of the members for whom a hold changed.

    `also` are the days of rounds that need a registration, which they take from a round that needs none.
    """
    waiting = Registration.objects.filter(member__in=among(member_ids), round=None, cancelled_at=None)
    golfer_days = [*waiting.values_list("member", "day"), *also]
    return set(Ledger.of_days(golfer_days).save()) if golfer_days else set()


def holds_after_undo(record: Import, going: Set[int], returning: Collection[Round]) -> dict[int, str | None]:
    """As `Ledger.supposed`, were the rounds with the ids in `going` to go, and the `returning` ones to come back."""
    freed = Registration.objects.filter(round__imported_in=record).values_list("member", "day")
    ledger = Ledger.of_days([*freed, *((each.member_id, each.played_on) for each in returning)])
    ledger.rounds |= {each.pk: ledger.rounds.get(each.pk) or copy(each) for each in returning}
    for each in returning:
        ledger.rounds[each.pk].deleted_at = None
    for pk in going & ledger.rounds.keys():
        ledger.rounds[pk].deleted_at = timezone.now()
    return ledger.supposed()
