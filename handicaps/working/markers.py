"""Where a round stands with its marker and the committee, in words."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from handicaps.models import Attestation
from handicaps.rules.attestation import Verdict
from handicaps.rules.scoring import Hold

HOLD_STATUSES = {
    Hold.UNSIGNED: pgettext_lazy("a round that its marker has not signed for", "Not signed"),
    Hold.UNREGISTERED: pgettext_lazy("a round that was not registered before play", "Not registered"),
    Hold.DISMISSED: pgettext_lazy("a round that the committee will not count", "Dismissed"),
}
HOLD_REASONS = {
    # Translators: a marker is somebody who played with the golfer, and vouches for their scores.
    Hold.UNSIGNED: gettext_lazy("The round does not count until a marker signs for it, or the committee accepts it."),
    Hold.UNREGISTERED: gettext_lazy(
        "The round was not registered before play, so it does not count unless the committee accepts it."
    ),
    Hold.DISMISSED: gettext_lazy("The committee dismissed the round, so it does not count."),
}


def signature_in_words(attestation: Attestation) -> str:
    """Blank if none was asked for."""
    name = {"name": attestation.marker_name}
    if attestation.is_signed and attestation.marker_id:
        return _("Signed by %(name)s.") % name
    if attestation.is_signed:
        return _("Signed by %(name)s, with no account.") % name if attestation.guest_name else _("Signed.")
    if attestation.is_objected_to:
        return _("%(name)s said that it is not right.") % name if name["name"] else _("Its marker would not sign.")
    if not attestation.marker_rule or attestation.verdict:
        return ""
    return _("Waiting for %(name)s to sign.") % name if attestation.marker_id else _("No marker has signed yet.")


def verdict_in_words(verdict: str, reason: str) -> str:
    if not verdict:
        return ""
    if verdict == Verdict.DISMISSED:
        words = _("Dismissed by the committee: %(reason)s") if reason else _("Dismissed by the committee.")
    else:
        words = _("Accepted by the committee: %(reason)s") if reason else _("Accepted by the committee.")
    return words % {"reason": reason}


def standing_in_words(attestation: Attestation) -> list[str]:
    """Whole sentences, of which there may be none."""
    sentences = [
        signature_in_words(attestation),
        _("It was not registered before play.") if attestation.is_unregistered else "",
        verdict_in_words(attestation.verdict, attestation.reason),
    ]
    return [each for each in sentences if each]


def consequence_in_words(attestation: Attestation) -> str:
    """What that means for the handicap. Blank once nothing is lacking."""
    if hold := attestation.hold:
        return str(HOLD_REASONS[hold])
    if attestation.is_outstanding:
        # It may have too few holes to count, so this does not say that it does.
        return _("It is on the committee's list. Meanwhile it is treated like any other round.")
    return ""
