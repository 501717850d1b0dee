"""What a round's own page says of its marker."""

from dataclasses import dataclass

from clubhouse.models import Member
from handicaps.models import Attestation, AttestationEvent, Round
from handicaps.working.markers import consequence_in_words, standing_in_words


@dataclass(frozen=True)
class MarkerPanel:
    """A marker's comment is only for the golfer, the marker and the committee."""

    attestation: Attestation
    sentences: list[str]
    consequence: str
    comment: str
    may_name: bool
    may_sign: bool
    events: list[tuple[AttestationEvent, str]]


def marker_panel(shown: Round, viewer: Member) -> MarkerPanel | None:
    """It makes no query for a round that has no attestation, if that was selected with it."""
    attestation: Attestation | None = getattr(shown, "attestation", None)
    if attestation is None:
        return None
    is_theirs, is_marker = viewer.may_act_for(shown.member), attestation.marker_id == viewer.pk
    events = [
        (each, each.note if is_theirs or each.by == viewer or each.kind != each.Kind.NOT_RIGHT else "")
        for each in shown.attestation_events.select_related("by")
    ]
    return MarkerPanel(
        attestation,
        sentences=[] if shown.deleted_at else standing_in_words(attestation),
        consequence=consequence_in_words(attestation),
        comment=attestation.comment if is_theirs or is_marker else "",
        may_name=is_theirs and attestation.can_be_signed and not attestation.is_objected_to,
        may_sign=is_marker and attestation.can_be_signed,
        events=events,
    )
