"""What becomes of signatures and registrations when two records are merged, or a member is anonymised."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils import timezone

from clubhouse.member_data.declarations import MemberMerge
from clubhouse.models import Member
from handicaps.models import Attestation, AttestationEvent, Registration, Round
from handicaps.services.markers.copies import carry_over
from handicaps.services.markers.holds import Ledger
from handicaps.services.markers.notices import tell_what_waits


def ledger_as_merged(merge: MemberMerge, copies: Sequence[tuple[Round, Round]]) -> Ledger:
    """Before the merge or after it. Only a ledger that is made after it may be saved."""
    both = (merge.kept.pk, merge.gone.pk)
    ledger = Ledger(both)
    for played in ledger.rounds.values():
        played.member_id = merge.kept.pk
    for registration in ledger.registrations:
        registration.member_id = merge.kept.pk
    for attestation in ledger.attestations.values():
        if attestation.marker_id in both:
            if attestation.answer:
                ledger.log(attestation, AttestationEvent.Kind.OWN_MARKER)
                attestation.clear_answer()
            attestation.marker = None
    for copy, _kept in copies:
        if copy.pk in ledger.rounds:
            ledger.rounds[copy.pk].deleted_at = timezone.now()
    carry_over(ledger, copies)
    return ledger


def forget(member: Member) -> None:
    """What they signed stays signed, and no hold changes. A comment or a reason may speak of conduct or illness."""
    asked = Attestation.objects.filter(marker=member, answer="")
    no_longer_asked = list(asked.values_list("pk", flat=True))
    asked.update(marker=None)
    tell_what_waits(list(Attestation.objects.filter(pk__in=no_longer_asked).select_related("round")))

    Attestation.objects.filter(Q(round__member=member) | Q(marker=member)).update(comment="", key="")
    Attestation.objects.filter(round__member=member).update(reason="")
    own_comments = Q(by=member, kind=AttestationEvent.Kind.NOT_RIGHT)
    AttestationEvent.objects.filter(Q(round__member=member) | own_comments).update(note="")
    Registration.objects.filter(member=member).update(reason="")
    Registration.objects.open().filter(member=member).update(cancelled_at=timezone.now())
