"""The admin's pages for the club's region and its options."""

from datetime import date

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request, posted
from clubhouse.services.members import require_admin
from clubhouse.wording.dates import day_name
from handicaps.rules.regions import REGION_PRESETS, CourseFormula, Region
from handicaps.rules.whs import Whs
from handicaps.services.records import club_system
from handicaps.services.regions import OptionsTimeline
from handicaps.views.forecasts import wants_form_again, wants_preview
from handicaps.views.settings import SettingsRow
from handicaps.working.regions import (
    REGION_NAMES,
    REGION_NOTES,
    differences_in_words,
    options_in_words,
    region_in_words,
)
from handicaps.working.steps import joined
from matches.forms.options import OptionsForm, RegionForm
from matches.services.option_effects import effects_of_options
from matches.services.options import GamesReached, change_options, take_back_options
from matches.working.options import changes_in_words, games_in_words


def region_row(request: Request) -> SettingsRow:
    timeline, today = OptionsTimeline.read(), request.club.today()
    summary = region_in_words(timeline.on(today))
    if coming := timeline.next_change(today):
        summary = _("%(region)s. The options change on %(day)s.") % {"region": summary, "day": day_name(coming)}
    return SettingsRow(_("Region and allowances"), summary, "region")


def region(request: Request) -> HttpResponse:
    require_admin(request.user)
    timeline, today = OptionsTimeline.read(), request.club.today()
    options, changes = timeline.on(today), changes_in_words(timeline.changes)
    context = {
        "region": region_in_words(options),
        "note": REGION_NOTES.get(options.region),
        "options": options_in_words(options),
        "formula_is_idle": options.formula is not CourseFormula.STANDARD and not isinstance(club_system(), Whs),
        "form": RegionForm(initial={"region": options.region.value}),
        "to_come": [change for change in changes if change.starts_on > today],
        "earlier": [change for change in reversed(changes) if change.starts_on <= today],
    }
    return render(request, "matches/options/region.html", context)


@may_take_long(gettext_lazy("Region and allowances"))
def change(request: Request) -> HttpResponse:
    require_admin(request.user)
    timeline, today = OptionsTimeline.read(), request.club.today()
    altered = _day_to_come(request, timeline)
    starts_on = altered or today
    shown = timeline.on(starts_on)
    if request.method == "GET" and request.GET.get("region") in REGION_PRESETS:
        shown = REGION_PRESETS[Region(request.GET["region"])]
    form = OptionsForm(posted(request), shown=shown, starts_on=starts_on, today=today, timeline=timeline)
    if form.is_valid() and not wants_form_again(request):
        starts_on = form.cleaned_data["starts_on"]
        after = timeline.without(altered).with_change(starts_on, form.chosen)
        if wants_preview(request) and after != timeline:
            return _preview(request, form, timeline, after, altered)
        games = change_options(options=form.chosen, starts_on=starts_on, by=request.user, instead_of=altered)
        _say_changed(request, starts_on, games)
        return redirect("region")
    context = {"form": form, "region": REGION_NAMES[form.chosen_region], "note": REGION_NOTES.get(form.chosen_region)}
    return render(request, "matches/options/change.html", context)


def _day_to_come(request: Request, timeline: OptionsTimeline) -> date | None:
    """The start of the change that the address names, if it is still to come."""
    to_come = (start for start in timeline.changes if start > request.club.today())
    return next((start for start in to_come if start.isoformat() == request.GET.get("from")), None)


def _preview(
    request: Request, form: OptionsForm, before: OptionsTimeline, after: OptionsTimeline, altered: date | None
) -> HttpResponse:
    starts_on = form.cleaned_data["starts_on"]
    # A change that is only put off makes its difference on the day that it was to have started.
    day_shown = altered if altered and before.on(starts_on) == after.on(starts_on) else starts_on
    context = _effects(before, after, day_shown) | {
        "starts_on": starts_on,
        "next_change": after.next_change(starts_on),
        "moved_from": None if altered == starts_on else altered,
        "answers": [(name, request.POST[name]) for name in form.fields if name in request.POST],
        "replaces": starts_on in before.changes,
    }
    return render(request, "matches/options/confirm.html", context)


def _effects(before: OptionsTimeline, after: OptionsTimeline, starts_on: date) -> dict[str, object]:
    return {
        "starts_on": starts_on,
        "differences": differences_in_words(before.on(starts_on), after.on(starts_on)),
        "effects": effects_of_options(before, after, starts_on),
    }


def _games_reached(games: GamesReached) -> str:
    return joined(*games_in_words(planned=len(games.planned), in_play=games.in_play))


def _say_changed(request: Request, starts_on: date, games: GamesReached | None) -> None:
    day = {"day": day_name(starts_on)}
    if games is None:
        messages.info(request, _("Nothing changed, because those are already the options for %(day)s.") % day)
    else:
        messages.success(request, joined(_("The options from %(day)s are saved.") % day, _games_reached(games)))


@may_take_long(gettext_lazy("Region and allowances"))
def take_back(request: Request) -> HttpResponse:
    require_admin(request.user)
    timeline = OptionsTimeline.read()
    starts_on = _day_to_come(request, timeline)
    if starts_on is None:
        messages.info(request, _("Nothing changed, because that change has started or was already taken back."))
        return redirect("region")
    if request.method != "POST":
        context = _effects(timeline, timeline.without(starts_on), starts_on)
        return render(request, "matches/options/take_back.html", context)
    with refusals_said(request):
        games = take_back_options(starts_on=starts_on, by=request.user)
        taken_back = _("The change of %(day)s is taken back.") % {"day": day_name(starts_on)}
        messages.success(request, joined(taken_back, _games_reached(games) if games else ""))
    return redirect("region")
