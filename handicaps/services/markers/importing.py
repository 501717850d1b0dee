"""The attestations of rounds that a file adds."""

from collections.abc import Collection, Sequence

from clubhouse.database.bulk import Batch, among
from clubhouse.models import Club
from handicaps.models import Attestation, Registration, Round
from handicaps.services.markers.following import asked_of
from handicaps.services.markers.holds import Ledger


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

    def prepare(self) -> None:
        self._batch = Batch(Attestation, self._attestations)

    def insert(self) -> None:
        if self._attestations:
            self._batch.insert()


def return_registrations(member_ids: Collection[int]) -> set[int]:
    """Once a file's rounds are stored. Returns the ids of the members for whom a hold changed."""
    waiting = Registration.objects.filter(member__in=among(member_ids), round=None, cancelled_at=None)
    golfer_days = list(waiting.values_list("member", "day"))
    return set(Ledger.of_days(golfer_days).save()) if golfer_days else set()
