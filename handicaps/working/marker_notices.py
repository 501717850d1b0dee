"""The words of the notices about markers and registrations. Home uses them too."""

from django.urls import reverse
from django.utils.translation import gettext as _

from clubhouse.models import Notice
from clubhouse.registry.notices import Wording
from clubhouse.wording.dates import day_name
from handicaps.models import Attestation, Registration
from handicaps.rules.attestation import Verdict
from handicaps.working.sameness import round_in_words


def request_to_sign(attestation: Attestation) -> Wording:
    played = attestation.round
    title = _("Sign for %(name)s's round") % {"name": played.member.name}
    return Wording(title, reverse("sign-round", args=[played.pk]), round_in_words(played))


def objection(attestation: Attestation) -> Wording:
    title = _("%(name)s says that your round is not right") % {"name": attestation.marker_name or _("Your marker")}
    lines = [round_in_words(attestation.round), attestation.comment]
    return Wording(title, attestation.round.get_absolute_url(), "\n".join(filter(None, lines)))


def next_step(attestation: Attestation) -> Wording:
    """For a round that can be signed. It is the marker's step if one is asked, and otherwise the golfer's."""
    if attestation.is_objected_to:
        return objection(attestation)
    if attestation.marker_id:
        return request_to_sign(attestation)
    played = attestation.round
    return Wording(_("Get your round signed"), reverse("name-marker", args=[played.pk]), round_in_words(played))


def request_to_return(registration: Registration) -> Wording:
    detail = f"{day_name(registration.day, 'short-weekday')} · {registration.place}"
    return Wording(_("Return the round that you registered"), reverse("register-round"), detail)


def to_sign(notice: Notice) -> Wording | None:
    attestation: Attestation = notice.record
    is_asked = attestation.can_be_signed and not attestation.answer and attestation.marker_id == notice.member_id
    return request_to_sign(attestation) if is_asked else None


def not_right(notice: Notice) -> Wording | None:
    attestation: Attestation = notice.record
    return objection(attestation) if attestation.can_be_signed and attestation.is_objected_to else None


def round_decided(notice: Notice) -> Wording | None:
    attestation: Attestation = notice.record
    played = attestation.round
    if not attestation.verdict or played.deleted_at:
        return None
    if attestation.verdict == Verdict.ACCEPTED:
        title = _("The committee accepted your round")
    else:
        title = _("The committee dismissed your round, so it does not count")
    return Wording(title, played.get_absolute_url(), f"{round_in_words(played)}\n{attestation.reason}")


def registration_decided(notice: Notice) -> Wording | None:
    registration: Registration = notice.record
    if not registration.verdict:
        return None
    if registration.verdict == Verdict.ACCEPTED:
        title = _("The committee accepted that you have no score for %(day)s")
    else:
        title = _("The committee recorded that you returned no score for %(day)s")
    return Wording(title % {"day": day_name(registration.day)}, reverse("register-round"), registration.reason)
