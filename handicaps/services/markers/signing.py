"""Naming a round's marker, and their answer."""

from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.services.members import require_present
from handicaps.models import Attestation, Round
from handicaps.models.causes import Cause, CauseKind
from handicaps.services.markers import signatures
from handicaps.services.markers.following import digest_of
from handicaps.services.markers.holds import Ledger
from handicaps.services.markers.signatures import MarkersAnswer, Signer
from handicaps.services.rounds import check_rights
from handicaps.services.standings import lock, records_changed


@transaction.atomic
def name_marker(*, round_id: int, marker: Member, by: Member) -> bool:
    """They are told, and anyone who was named before is no longer asked. Returns whether that is a change."""
    ledger, attestation = _open_to_sign(round_id)
    check_rights(by, attestation.round.member)
    require_present([marker.pk])
    is_change = signatures.put_marker(attestation, marker, attestation.round.member)
    ledger.save()
    return is_change


@transaction.atomic
def renew_link(*, round_id: int, by: Member) -> None:
    """The old link stops working."""
    ledger, attestation = _open_to_sign(round_id)
    check_rights(by, attestation.round.member)
    signatures.require_no_objection(attestation)
    attestation.renew_link()
    ledger.save()


@transaction.atomic
def answer_as_marker(*, round_id: int, answer: MarkersAnswer, signer: Signer) -> Attestation:
    ledger, attestation = _open_to_sign(round_id)
    played = attestation.round
    signatures.put_answer(attestation, answer, signer, played.member, digest_of(played))
    ledger.log(
        attestation, attestation.answer, signer.member, guest_name=attestation.guest_name, note=attestation.comment
    )
    records_changed(ledger.save(), Cause(CauseKind.SIGNED, played.course_name, played.played_on))
    return attestation


def why_it_cannot_be_signed(attestation: Attestation | None) -> str:
    """Blank if it can."""
    if attestation and attestation.can_be_signed:
        return ""
    if attestation and attestation.round.deleted_at:
        return _("This round is no longer on the record, so it needs no signature.")
    if attestation and attestation.is_signed:
        return _("This round has been signed already.")
    if attestation and attestation.verdict:
        return _("The committee has decided about this round, so it needs no signature.")
    return _("This round needs no signature.")


def _open_to_sign(round_id: int) -> tuple[Ledger, Attestation]:
    owner = Round.with_deleted.filter(pk=round_id).values_list("member_id", flat=True).first()
    lock([owner or 0])
    played = Round.with_deleted.filter(pk=round_id, member=owner).first()
    if played is None:
        raise Refusal(_("Someone has just moved this round to another golfer. Open it again."))
    ledger = Ledger.around([played])
    if why_not := why_it_cannot_be_signed(ledger.attestations.get(round_id)):
        raise Refusal(why_not)
    return ledger, ledger.attestations[round_id]
