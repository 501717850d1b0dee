"""The public calculator. It stores nothing unless a member asks it to."""

from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.timezone import localdate
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import replace_url

from clubhouse.errors import Refusal
from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request
from clubhouse.rules.names import tidy
from clubhouse.wording.figures import points
from ratings.forms.calculator import CalculatorForm, starting_from
from ratings.models import Calculation
from ratings.rules.calculator import MOST_GAMES, CalculatedRating, calculate
from ratings.services.calculations import keep_calculation
from ratings.systems.registry import SYSTEMS, SystemDefinition
from ratings.working.calculations import calculation_summary
from ratings.working.periods import Working, working


class ShownCalculation(NamedTuple):
    """One system's answer. `query` is its address alone, and `comparison_query` its address beside the others."""

    answer: CalculatedRating
    working: Working
    query: str
    comparison_query: str = ""

    @property
    def definition(self) -> SystemDefinition:
        return SYSTEMS[self.answer.system.key]

    @property
    def score(self) -> str:
        scores = [line.meeting.score for line in self.answer.update.lines]
        # Translators: The points that a chess player scored, out of the games that they played.
        return _("%(points)s of %(games)s") % {"points": points(sum(scores)), "games": len(scores)}


@dataclass(frozen=True)
class _KeptCalculation:
    calculation: Calculation
    summary: str


@login_not_required
@vary_on_headers("HX-Request")
def calculator(request: Request) -> HttpResponse:
    today, signed_in = request.club.today(), request.user.is_authenticated
    if signed_in and not request.GET:
        given, source = _last_rating(request, today)
    else:
        given, source = request.GET, ""
    form = CalculatorForm(given, today)
    asked = "more" not in request.GET and (form.has_games or "calculate" in request.GET)
    comparing = "compare" in request.GET
    context: dict[str, Any] = {"form": form, "asked": asked, "source": source, "most_games": MOST_GAMES}
    if asked and form.is_valid():
        context |= _answer_context(form, today, comparing=comparing)
    if request.htmx:
        response = render(request, "ratings/partials/answer.html", context)
        return replace_url(response, f"{request.path}?{_address_of(form, comparing=comparing)}")
    context["options_in_use"] = _options_in_use(form)
    if signed_in:
        context["kept"] = [_KeptCalculation(kept, _summary_of(kept)) for kept in request.user.chess_calculations.all()]
    return render(request, "ratings/calculator.html", context)


def _answer_context(form: CalculatorForm, today: date, *, comparing: bool) -> dict[str, Any]:
    shown = _calculation(form, form.data["system"])
    return {
        "shown": shown,
        "outgrown": form.asks("games") and _has_outgrown_provisional(shown),
        "next_query": _next_query(form, shown.answer, today),
        "compared": [_calculation(form, key) for key in SYSTEMS] if comparing else None,
        "system_count": len(SYSTEMS),
    }


def _options_in_use(form: CalculatorForm) -> str:
    """Names the options that are folded away and have been set, since they change the answer unseen."""
    options = [
        f"{field.label} ({field.value()})" if field.widget_type == "text" else str(field.label)
        for field in form.options_set()
    ]
    return _("In use: %(options)s") % {"options": " · ".join(options)} if options else ""


def _summary_of(kept: Calculation) -> str:
    if kept.figures and kept.figures["system"] in SYSTEMS:
        return calculation_summary(**kept.figures)
    return kept.summary


@require_POST
def keep(request: Request) -> HttpResponse:
    today = request.club.today()
    form = CalculatorForm(QueryDict(request.POST.get("query", "")), today)
    with refusals_said(request):
        if not form.is_valid():
            raise Refusal(_("That calculation is not complete, so it was not kept."))
        shown = _calculation(form, form.data["system"])
        name = tidy(request.POST.get("name", ""))[:100]
        earlier = request.user.chess_calculations.filter(query=shown.query).first()
        _keep(request, name, shown, _next_query(form, shown.answer, today))
        if not earlier:
            messages.success(request, _("Kept. It is listed at the foot of this page."))
        elif earlier.name != name:
            messages.success(request, _("You had kept this already, so it is renamed at the foot of this page."))
        else:
            messages.info(request, _("You had kept this already. It is listed at the foot of this page."))
    return redirect(f"{reverse('chess-calculator')}?{form.query()}")


def _keep(request: Request, name: str, shown: ShownCalculation, next_query: str) -> None:
    figures: dict[str, Any] = {
        "before": shown.working.before,
        "after": shown.working.after,
        "games": len(shown.working.lines),
        "system": shown.definition.key,
    }
    with translation.override(None):
        summary = calculation_summary(**figures)
    keep_calculation(
        member=request.user, name=name, summary=summary, query=shown.query, next_query=next_query, figures=figures
    )


@require_POST
def forget(request: Request, calculation_id: int) -> HttpResponse:
    removed, _by_model = request.user.chess_calculations.filter(pk=calculation_id).delete()
    if removed:
        messages.success(request, _("The calculation is removed."))
    else:
        messages.info(request, _("Nothing changed, because that calculation is not among those that you have kept."))
    return redirect("chess-calculator")


@login_not_required
def help_page(request: Request) -> HttpResponse:
    return render(request, "ratings/help.html", {"systems": SYSTEMS.values()})


def _calculation(form: CalculatorForm, key: str) -> ShownCalculation:
    given = form.question(key)
    found = calculate(SYSTEMS[key].rules_for_calculator(given), given)
    return ShownCalculation(
        found, working(found.system, found.update), form.query(system=key), form.comparison_query(key)
    )


def _address_of(form: CalculatorForm, *, comparing: bool) -> str:
    if not comparing:
        return form.query()
    return form.comparison_query(form.data["system"]) if form.is_valid() else form.query(compare="1")


def _has_outgrown_provisional(shown: ShownCalculation) -> bool:
    """Whether a player who said that they were provisional has given enough games to be established."""
    return shown.definition.established_by_games and not shown.answer.system.is_new(shown.answer.update.before)


def _next_query(form: CalculatorForm, found: CalculatedRating, today: date) -> str:
    """Games towards a first FIDE rating stay in the form, since they still count."""
    after = found.update.after
    return form.query() if after.pool else urlencode(starting_from(found.system, after, today))


def _last_rating(request: Request, today: date) -> tuple[Any, str]:
    """The later of the member's last kept calculation and their rating on a list, and a sentence that says which."""
    kept = request.user.chess_calculations.first()
    players = request.user.chess_players.filter(rating__gt=0).select_related("rating_list")
    player = max(players, key=lambda each: (each.state.day, -each.rating_list_id), default=None)
    # A month that is still being rated ends in the future, so it counts as today.
    rated_on = min(player.rated_on, today) if player and player.rated_on else date.min
    if kept and localdate(kept.kept_at) >= rated_on:
        return QueryDict(kept.next_query), _("Starting from the calculation that you last kept.")
    if player and player.rating_list.marks:
        return {}, _("Your rating on the %(list)s list is being worked out, so it is not filled in.") % {
            "list": player.rating_list
        }
    if player:
        answers = starting_from(player.rating_list.rules, player.state, today)
        return answers, _("Starting from your rating on the %(list)s list.") % {"list": player.rating_list}
    return {}, ""
