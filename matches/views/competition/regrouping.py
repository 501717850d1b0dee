"""What the organiser does by tapping names on the groups page."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubhouse.errors import Refusal
from clubhouse.pages.requests import Request
from matches.forms.competition.regrouping import RegroupForm, code_of
from matches.models import Competition, Stage
from matches.services.competition import regrouping
from matches.services.competition.roster import told_apart
from matches.views.competition.access import organisers_view
from matches.views.competition.effects import changes_said
from matches.working.entries import players_in_words


@organisers_view
@require_POST
def regroup(request: Request, competition: Competition, stage: Stage) -> HttpResponse:
    form, address = RegroupForm(request.POST), reverse("groups", args=[competition.pk, stage.number])
    if not form.is_valid():
        messages.error(request, form.problem())
        return redirect(address)
    try:
        with changes_said(request, competition, if_nothing=_("Nothing changed, because the groups are as they were.")):
            _make_change(request, form, stage)
    except regrouping.PlayUnderWay as warning:
        return _ask_to_confirm(request, form, stage, warning)
    except regrouping.NothingToDo as reason:
        messages.info(request, str(reason))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    else:
        shown = {"moved": [str(each.entry) for each in form.chosen], "back": []}
        if form.is_swap:
            shown["back"] = [code_of(each) for each in regrouping.once_swapped(*form.chosen)]
        address += "?" + urlencode(shown, doseq=True)
    return redirect(f"{address}#entry-{form.chosen[0].entry}")


def _make_change(request: Request, form: RegroupForm, stage: Stage) -> None:
    answers = form.cleaned_data
    shared = {
        "competition_id": stage.competition_id,
        "number": stage.number,
        "confirmed": answers["confirmed"],
        "by": request.user,
    }
    if form.is_swap:
        first, second = form.chosen
        regrouping.swap(first=first, second=second, **shared)
    elif answers["join"]:
        regrouping.join_team(chosen=form.chosen, host=answers["join"], **shared)
    else:
        regrouping.move(chosen=form.chosen, group=form.group, **shared)


def _ask_to_confirm(request: Request, form: RegroupForm, stage: Stage, warning: Refusal) -> HttpResponse:
    numbers = {each.entry for each in form.chosen}
    entries = told_apart(stage.competition)
    teams = {each.pair for each in form.chosen if each.pair and (each.with_partners or form.moves_partners)}
    context = {
        "competition": stage.competition,
        "stage": stage,
        "form": form,
        "names": players_in_words([entry for entry in entries if entry.number in numbers or entry.pair in teams]),
        "warnings": [problem.message for problem in warning.problems],
    }
    return render(request, "matches/competition/regroup.html", context)
