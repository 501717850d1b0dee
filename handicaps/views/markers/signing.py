"""A golfer names their marker or shows them a code, and the marker answers."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from clubhouse.pages.qr_codes import link_with_code
from clubhouse.pages.refusals import refusals_on, refusals_said
from clubhouse.pages.requests import Request, posted
from handicaps.forms.markers import AnswerForm, MarkerForm
from handicaps.models import Attestation, Round
from handicaps.models.signatures import LINK_LIFE
from handicaps.services.markers import signing
from handicaps.services.markers.following import digest_of
from handicaps.services.markers.signatures import Signer
from handicaps.services.rounds import check_rights
from handicaps.views.cards import card_of
from handicaps.working.markers import signature_in_words


def name_marker(request: Request, round_id: int) -> HttpResponse:
    played = get_object_or_404(Round.with_deleted.select_related("member"), pk=round_id)
    check_rights(request.user, played.member)
    attestation = Attestation.objects.for_listing().filter(round=played).first()
    if attestation is None or not attestation.can_be_signed:
        messages.info(request, signing.why_it_cannot_be_signed(attestation))
        return redirect(played)
    if attestation.is_objected_to:
        messages.info(request, _("Its marker has said that this round is not right. Correct it, or ask the committee."))
        return redirect(played)
    if "renew" in request.POST:
        with refusals_said(request):
            signing.renew_link(round_id=round_id, by=request.user)
            messages.success(request, _("This is a new link. Any earlier one has stopped working."))
        return redirect("name-marker", round_id)
    form = MarkerForm(posted(request), player=played.member)
    if form.is_valid():
        with refusals_on(form):
            marker = form.cleaned_data["marker"]
            if signing.name_marker(round_id=round_id, marker=marker, by=request.user):
                messages.success(request, _("%(name)s is asked to sign.") % {"name": marker.name})
            else:
                messages.info(request, _("Nothing changed, because %(name)s is asked already.") % {"name": marker.name})
            return redirect(played)
    context = {
        "form": form,
        "round": played,
        "asked": signature_in_words(attestation) if attestation.marker_id else "",
        "days": LINK_LIFE.days,
    }
    if attestation.has_fresh_link:
        context |= link_with_code(request, reverse("marker-link", args=[attestation.key]))
    return render(request, "handicaps/markers/name_marker.html", context)


def sign(request: Request, round_id: int) -> HttpResponse:
    played = get_object_or_404(Round.with_deleted, pk=round_id)
    attestation = Attestation.objects.for_listing().filter(round=played).first()
    if attestation is None or not attestation.can_be_signed:
        messages.info(request, signing.why_it_cannot_be_signed(attestation))
        return redirect("home" if played.deleted_at else played)
    if attestation.marker_id != request.user.pk:
        raise PermissionDenied(_("You are not this round's marker. The golfer may have named somebody else."))
    return _ask(request, attestation, Signer(request.user), afterwards=played.get_absolute_url())


@login_not_required
@never_cache
def follow_link(request: Request, key: str) -> HttpResponse:
    # A key is typed into an address, so it may hold characters that the database would refuse.
    attestation = (
        Attestation.objects.for_listing().filter(key=key).first() if key.isascii() and key.isprintable() else None
    )
    if attestation is None or not attestation.has_fresh_link:
        return render(request, "handicaps/markers/link_off.html", status=404)
    if attestation.answer or not attestation.can_be_signed:
        why_not = _("This round's marker has answered.") if attestation.answer else ""
        context = {"why_not": why_not or signing.why_it_cannot_be_signed(attestation)}
        return render(request, "handicaps/markers/link_used.html", context)
    member = request.user if request.user.is_authenticated else None
    if member == attestation.round.member:
        raise PermissionDenied(
            _("Nobody can be their own marker. This link is for your marker to open, on their phone.")
        )
    return _ask(request, attestation, Signer(member, key=key), afterwards=request.path)


def _ask(request: Request, attestation: Attestation, signer: Signer, afterwards: str) -> HttpResponse:
    played = attestation.round
    form = AnswerForm(posted(request), digest=digest_of(played), is_signed_in=signer.member is not None)
    if form.is_valid():
        with refusals_on(form):
            signer = Signer(signer.member, form.cleaned_data.get("name", ""), signer.key)
            answered = signing.answer_as_marker(round_id=played.pk, answer=form.answer, signer=signer)
            messages.success(request, _thanks(answered))
            return redirect(afterwards)
        # The refusal gave the form the digest of the scores as they are now, so those are the ones to show.
        played = Round.objects.filter(pk=played.pk, member=played.member_id).first() or played
    context = {"form": form, "round": played, "rating": played.layout.rating, "attestation": attestation}
    return render(request, "handicaps/markers/sign.html", context | card_of(played))


def _thanks(attestation: Attestation) -> str:
    name = {"name": attestation.round.member.name}
    if attestation.is_signed:
        return _("Thank you. You have signed for %(name)s's round.") % name
    return _("Thank you. %(name)s is told that it is not right, and the committee will see it.") % name
