"""The committee's lists of rounds that are unsigned or unregistered, and of registrations that were not returned."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.core.paginator import Page
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, npgettext

from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.parameters import page_of
from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted
from clubhouse.services.members import require_committee
from clubhouse.wording.lists import all_of
from handicaps.forms.markers import VerdictForm
from handicaps.models import Attestation, Registration, Round
from handicaps.models.attestations import AttestationQuerySet
from handicaps.models.registrations import RegistrationQuerySet
from handicaps.rules.attestation import Verdict
from handicaps.services.effects import Snapshot
from handicaps.services.markers.verdicts import Ticked, as_listed, effects_of_verdict, give_verdict
from handicaps.views.effects import effect_on_club
from handicaps.views.forecasts import confirmation, wants_form_again, wants_preview
from handicaps.working.markers import standing_in_words, verdict_in_words
from handicaps.working.sameness import round_in_words
from handicaps.working.steps import joined

_ON_A_PAGE = 100


@dataclass(frozen=True)
class _RoundRow:
    attestation: Attestation
    tick: str
    is_ticked: bool
    summary: str
    sentences: list[str]


@dataclass(frozen=True)
class _RegistrationRow:
    registration: Registration
    is_ticked: bool
    verdict: str


@may_take_long(gettext_lazy("Rounds to check"))
def rounds_to_check(request: Request) -> HttpResponse:
    require_committee(request.user)
    # Those whose marker said "not right" come first, and then the longest waiting.
    rounds = Attestation.objects.outstanding().alias(is_quiet=~Q(answer=Attestation.Answer.NOT_RIGHT))
    registrations = Registration.objects.unreturned(request.club.today())
    return _page(request, rounds.order_by("is_quiet", "round__played_on", "pk"), registrations, of_decided=False)


@may_take_long(gettext_lazy("Rounds to check"))
def rounds_decided(request: Request) -> HttpResponse:
    require_committee(request.user)
    # A round that the committee typed in has no reason, and was no decision.
    rounds = Attestation.objects.exclude(verdict="").exclude(verdict=Verdict.ACCEPTED, reason="")
    registrations = Registration.objects.exclude(verdict="").filter(round=None).order_by("-decided_at", "pk")
    return _page(
        request, rounds.filter(round__deleted_at=None).order_by("-decided_at", "pk"), registrations, of_decided=True
    )


def _page(
    request: Request, rounds: AttestationQuerySet, registrations: RegistrationQuerySet, *, of_decided: bool
) -> HttpResponse:
    form = VerdictForm(posted(request), of_decided=of_decided)
    if form.is_valid() and not wants_form_again(request):
        with refusals_on(form):
            return _preview(request, form) if wants_preview(request) else _decide(request, form)
    round_page = page_of(request, rounds.for_listing(), _ON_A_PAGE)
    registration_page = page_of(request, registrations.for_listing(), _ON_A_PAGE)
    longer: Page[Any] = round_page
    if registration_page.paginator.num_pages > round_page.paginator.num_pages:
        longer = registration_page
    context = {
        "form": form,
        "of_decided": of_decided,
        "page": longer,
        "rounds": _round_rows(round_page.object_list, form) if round_page.number == longer.number else [],
        "registrations": (
            _registration_rows(registration_page.object_list, form) if registration_page.number == longer.number else []
        ),
    }
    return render(request, "handicaps/markers/to_check.html", context)


def _round_rows(attestations: Iterable[Attestation], form: VerdictForm) -> list[_RoundRow]:
    ticked = form.ids_ticked("rounds")
    return [
        _RoundRow(
            each,
            tick=f"{each.round_id}:{as_listed(each)}",
            is_ticked=each.round_id in ticked,
            summary=round_in_words(each.round),
            sentences=standing_in_words(each),
        )
        for each in attestations
    ]


def _registration_rows(registrations: Iterable[Registration], form: VerdictForm) -> list[_RegistrationRow]:
    ticked = form.ids_ticked("registrations")
    return [
        _RegistrationRow(each, each.pk in ticked, verdict_in_words(each.verdict, each.reason)) for each in registrations
    ]


def _preview(request: Request, form: VerdictForm) -> HttpResponse:
    movements = effects_of_verdict(form.ticked, form.chosen, request.user)
    heading, button = {
        Verdict.ACCEPTED.value: (_("Accept these?"), _("Accept them")),
        Verdict.DISMISSED.value: (_("Dismiss these?"), _("Dismiss them")),
        "": (_("Take these decisions back?"), _("Take them back")),
    }[form.chosen]
    proposal = joined(_how_many(form.ticked), _("The reason: “%(reason)s”.") % {"reason": form.cleaned_data["reason"]})
    return confirmation(request, form, movements, heading=heading, proposal=proposal, button=button)


def _decide(request: Request, form: VerdictForm) -> HttpResponse:
    before = Snapshot(list(Round.objects.filter(pk__in=form.ticked.rounds).values_list("member", flat=True)))
    give_verdict(ticked=form.ticked, verdict=form.chosen, reason=form.cleaned_data["reason"], by=request.user)
    done = {Verdict.ACCEPTED.value: _("Accepted."), Verdict.DISMISSED.value: _("Dismissed."), "": _("Taken back.")}
    messages.success(
        request, joined(done[form.chosen], _how_many(form.ticked), effect_on_club(before.handicaps_moved()))
    )
    return redirect(request.path)


def _how_many(ticked: Ticked) -> str:
    parts = []
    if count := len(ticked.rounds):
        parts.append(npgettext("of golf", "%(count)s round", "%(count)s rounds", count) % {"count": count})
    if count := len(ticked.registrations):
        parts.append(ngettext("%(count)s registration", "%(count)s registrations", count) % {"count": count})
    # Translators: as in "That is 2 rounds and 1 registration."
    return _("That is %(things)s.") % {"things": all_of(parts)}
