"""The rules of naming a marker and of signing, for any `Signature`.

These change it in memory. The caller holds its lock, has checked that it still wants signing, and saves it.
"""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Member
from clubhouse.rules.names import fold
from clubhouse.submissions.stale_edits import require_unchanged
from handicaps.models.signatures import Signature


@dataclass(frozen=True)
class Signer:
    """A signed-in member, or somebody with no account who gives a name. Either may have come by the link's `key`."""

    member: Member | None = None
    guest_name: str = ""
    key: str = ""

    def may_answer(self, signature: Signature) -> bool:
        """After "not right", only the member who said so can answer again, so that nobody shops for another marker."""
        if self.member and self.member.pk == signature.marker_id:
            return True
        return not signature.answer and signature.has_fresh_link and constant_time_compare(self.key, signature.key)


@dataclass(frozen=True)
class MarkersAnswer:
    """`seen` is the digest of the scores that were on the page."""

    is_right: bool
    seen: str
    comment: str = ""


def put_marker(signature: Signature, marker: Member, player: Member) -> bool:
    """Returns whether that is a change."""
    require_no_objection(signature)
    if marker == player:
        raise Refusal(Problem(_("Nobody can be their own marker."), "marker"))
    if not marker.is_active:
        raise Refusal(Problem(_("%(name)s has left the club.") % {"name": marker.name}, "marker"))
    is_change = signature.marker_id != marker.pk
    signature.marker = marker
    return is_change


def require_no_objection(signature: Signature) -> None:
    if signature.is_objected_to:
        words = _("%(name)s has said that these scores are not right. Correct them, or ask the committee.")
        raise Refusal(words % {"name": signature.marker_name})


def put_answer(signature: Signature, answer: MarkersAnswer, signer: Signer, player: Member, digest: str) -> None:
    """`digest` is that of the scores as they are now."""
    if signer.member == player:
        raise PermissionDenied(_("Nobody can be their own marker."))
    if not signer.may_answer(signature):
        raise Refusal(_("Nothing was saved, because you are no longer asked to sign for these scores."))
    changed = _("The scores have changed since you opened this page. Check them as they are now, and answer again.")
    require_unchanged(seen=answer.seen, now=digest, message=changed)
    if signer.member is None and not signer.guest_name:
        raise Refusal(Problem(_("Give your name."), "name"))
    if signer.member is None and fold(signer.guest_name) == fold(player.name):
        raise Refusal(Problem(_("That is the golfer's name. Give your own, as their marker."), "name"))
    signature.marker, signature.guest_name = signer.member, "" if signer.member else signer.guest_name
    signature.answer = Signature.Answer.SIGNED if answer.is_right else Signature.Answer.NOT_RIGHT
    signature.answered_at, signature.comment = timezone.now(), "" if answer.is_right else answer.comment
