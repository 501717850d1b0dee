"""The committee's decisions, and the admin's choice of system."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.parameters import member_or_404, page_of
from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted
from clubhouse.services.members import require_admin, require_committee
from clubhouse.wording.dates import day_name
from handicaps.forms.committee import DecisionForm, PccForm, ReversalForm
from handicaps.forms.policy import PolicyForm
from handicaps.models import Adjustment, Round
from handicaps.services import adjustments
from handicaps.services.effects import Snapshot
from handicaps.services.policies import effects_of_choosing
from handicaps.services.records import club_system
from handicaps.views.effects import effect_on_club, effect_on_member
from handicaps.views.forecasts import ShownForecast, confirmation, wants_form_again, wants_preview
from handicaps.views.settings import settings_rows
from handicaps.working.names import system_in_words


def decisions(request: Request) -> HttpResponse:
    require_committee(request.user)
    context = {"page": page_of(request, Adjustment.objects.for_listing(), 50), "system": club_system()}
    return render(request, "handicaps/committee/decisions.html", context)


@may_take_long(gettext_lazy("A day's PCC"))
def pcc(request: Request) -> HttpResponse:
    require_committee(request.user)
    form = PccForm(posted(request), initial={"date": request.club.today()})
    if wants_preview(request):
        if form.is_valid():
            with refusals_on(form):
                return _pcc_preview(request, form)
    elif not wants_form_again(request) and _record_decision(request, form):
        return redirect("decisions")
    return render(request, "handicaps/committee/pcc.html", {"form": form})


def _pcc_preview(request: Request, form: PccForm) -> HttpResponse:
    draft = form.draft()
    movements = adjustments.effects_of_deciding(draft)
    proposal = ngettext(
        "%(decision)s on %(day)s, where %(count)s member has a round.",
        "%(decision)s on %(day)s, where %(count)s members have a round.",
        len(movements),
    ) % {"decision": draft, "day": day_name(draft.day, "short"), "count": len(movements)}
    return confirmation(
        request, form, movements, heading=_("Record this PCC?"), proposal=proposal, button=_("Record it")
    )


def decide(request: Request, member_id: int) -> HttpResponse:
    require_committee(request.user)
    member, system = member_or_404(member_id), club_system()
    initial = {"date": request.club.today()} | {
        name: request.GET[name] for name in ("action", "date") if name in request.GET
    }
    form = DecisionForm(posted(request), initial=initial, member=member, system=system)
    if _record_decision(request, form):
        return redirect("record", member_id)
    return render(request, "handicaps/committee/decide.html", {"form": form, "member": member, "system": system})


def _record_decision(request: Request, form: PccForm | DecisionForm) -> bool:
    """Record the form's decision and say what it did. False leaves the form to be shown, with any errors."""
    if form.is_valid():
        with refusals_on(form):
            draft = form.draft()
            before = _snapshot_for(draft)
            made = adjustments.decide(draft=draft, by=request.user, submission=form.cleaned_data["submission"])
            effect = _effect_of(made, before) if made is draft else _("It arrived twice, and is on the record once.")
            messages.success(request, _("Recorded: %(decision)s. %(effect)s") % {"decision": made, "effect": effect})
            return True
    return False


def _snapshot_for(decision: Adjustment) -> Snapshot:
    return Snapshot([decision.member_id] if decision.member_id else None)


def _effect_of(decision: Adjustment, before: Snapshot) -> str:
    if not adjustments.applies_under(club_system(), decision.action):
        return _("Nobody's handicap moved, because the club does not use the World Handicap System.")
    if decision.member:
        return effect_on_member(before, decision.member, decision.day)
    rounds = Round.objects.filter(played_on=decision.day, tee__course=decision.course).count()
    if not rounds:
        return _("Nobody's handicap moved, because no round has been posted for that course and day so far.")
    reach = ngettext(
        "%(count)s round was played there that day.", "%(count)s rounds were played there that day.", rounds
    )
    return f"{reach % {'count': rounds}} {effect_on_club(before.handicaps_moved())}"


@may_take_long(gettext_lazy("Reverse a decision"))
def reverse(request: Request, adjustment_id: int) -> HttpResponse:
    require_committee(request.user)
    adjustment = get_object_or_404(Adjustment.objects.for_listing(), pk=adjustment_id)
    form = ReversalForm(posted(request))
    if form.is_valid():
        if adjustment.reversed_at:
            messages.info(request, _("Nothing changed, because the decision was already reversed."))
        else:
            before = _snapshot_for(adjustment)
            adjustments.reverse(adjustment_id=adjustment_id, by=request.user, reason=form.cleaned_data["reason"])
            effect = _effect_of(adjustment, before)
            messages.success(request, _("The decision is reversed. %(effect)s") % {"effect": effect})
        return redirect("record", adjustment.member_id) if adjustment.member_id else redirect("decisions")
    forecast = None if adjustment.reversed_at else ShownForecast.of(adjustments.effects_of_reversing(adjustment))
    context = {"form": form, "adjustment": adjustment, "forecast": forecast}
    return render(request, "handicaps/committee/reverse.html", context)


@may_take_long(gettext_lazy("Handicap system"))
def choose_system(request: Request) -> HttpResponse:
    require_admin(request.user)
    current = club_system()
    form = PolicyForm(posted(request), current=current)
    form.remember_what_is_seen()
    if form.is_valid() and not wants_form_again(request):
        values = {"system": system_in_words(form.chosen)}
        if form.chosen == current:
            messages.info(request, _("Nothing changed, because the club already uses: %(system)s.") % values)
        elif wants_preview(request):
            proposal = _("The club would use: %(system)s.") % values
            movements = effects_of_choosing(form.chosen)
            heading, button = _("Change the system?"), _("Save and recalculate")
            return confirmation(request, form, movements, heading=heading, proposal=proposal, button=button)
        else:
            before = Snapshot()
            form.save()
            values["effect"] = effect_on_club(before.handicaps_moved())
            messages.success(request, _("The club now uses: %(system)s. %(effect)s") % values)
        return redirect("handicap-list")
    context = {"form": form, "system": system_in_words(current), "rows": [row(request) for row in settings_rows]}
    return render(request, "handicaps/committee/system.html", context)
