"""A member's handicap, with the differentials and the working behind it."""

from datetime import date
from fractions import Fraction
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from clubhouse.pages.parameters import member_or_404
from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request, posted
from handicaps.forms.policy import PolicyForm
from handicaps.models import Adjustment, Comparison
from handicaps.rules.classic import Classic
from handicaps.rules.official import IndexHistory, index_in_force
from handicaps.rules.scoring import RoundOutcome
from handicaps.rules.whs import Whs
from handicaps.services.competition_cards import name_competitions
from handicaps.services.playing_off import official_history, official_to_play_off
from handicaps.services.policies import remember_comparison
from handicaps.services.records import ReplayedRecord, record_of
from handicaps.systems.policies import parse_policy
from handicaps.views.charts import recent_progress
from handicaps.views.lines import EntryLine, entry_lines, round_lines
from handicaps.views.playing_off import official_headline
from handicaps.working.names import system_in_words
from handicaps.working.records import anti_step, record_steps
from handicaps.working.shortfall import shortfall_under_headline


def record(request: Request, member_id: int) -> HttpResponse:
    replayed = record_of(member_or_404(member_id))
    lines = round_lines(replayed, reversed(replayed.rounds.values()))
    history = official_history(replayed.member)
    context = {
        **_explained(request, replayed),
        **_official(replayed, history, request.club.today()),
        "chart": recent_progress(replayed.record, history),
        "left_out": [line for line in lines[:20] if line.scored.outcome is not RoundOutcome.COUNTS][:5],
        "adjustments": Adjustment.objects.touching(replayed.member).for_listing(),
    }
    return render(request, "handicaps/record.html", context)


def _official(replayed: ReplayedRecord, history: IndexHistory, today: date) -> dict[str, Any]:
    in_force = index_in_force(history, today)
    played_off = official_to_play_off(replayed.member, today) if in_force else None
    return {
        **official_headline(replayed.record, played_off, today),
        "unused_official": None if played_off else in_force,
        "has_official_indexes": bool(history),
    }


def table(request: Request, member_id: int) -> HttpResponse:
    replayed = record_of(member_or_404(member_id))
    return render(request, "handicaps/partials/differentials.html", _table(request, replayed))


def compare(request: Request, member_id: int) -> HttpResponse:
    member = member_or_404(member_id)
    ours = record_of(member)
    remembered = Comparison.objects.filter(member=request.user).first()
    fallback = Classic() if ours.record.system.key == Whs.key else Whs()
    other = parse_policy(remembered.policy) if remembered else fallback
    if request.method == "GET" and "policy" in request.GET:
        # A competition that has a system of its own links here.
        with refusals_said(request):
            other = parse_policy(request.GET["policy"])
    form = PolicyForm(posted(request), current=other)
    if form.is_valid():
        remember_comparison(member=request.user, system=form.chosen)
        return redirect("compare", member_id)
    sides = [_explained(request, ours), _explained(request, record_of(member, system=other)) | {"policy": other.policy}]
    context = {"member": member, "form": form, "sides": sides, "policy_compared": other.policy}
    return render(request, "handicaps/compare.html", context)


def headline(request: Request, replayed: ReplayedRecord) -> dict[str, Any]:
    """The context for `partials/headline.html`, which shows the handicap itself."""
    record = replayed.record
    this_morning = record.on(request.club.today()).morning.handicap
    own_record = replayed.member == request.user
    return {
        "member": replayed.member,
        "record": record,
        "this_morning": this_morning,
        "changes_tomorrow": this_morning != record.handicap,
        "still_needed": shortfall_under_headline(record, own_record=own_record) if record.handicap is None else "",
        "may_post": request.user.may_act_for(replayed.member),
    }


def _explained(request: Request, replayed: ReplayedRecord) -> dict[str, Any]:
    record = replayed.record
    return {
        **headline(request, replayed),
        **_table(request, replayed),
        "system_in_words": system_in_words(record.system),
        "anti": record.anti,
        "gap": record.gap,
        "steps": record_steps(record, replayed.member.starting_handicap),
        "anti_step": anti_step(record),
    }


def _table(request: Request, replayed: ReplayedRecord) -> dict[str, Any]:
    name_competitions(replayed.rounds.values())
    lines = entry_lines(replayed)
    best_first = request.GET.get("order") == "best"
    if best_first:
        lines.sort(key=_best_first)
    return {"member": replayed.member, "record": replayed.record, "lines": lines, "best_first": best_first}


def _best_first(line: EntryLine) -> tuple[Fraction, int]:
    """Among equal differentials, the two midpoint ones meet where the counting ones end."""
    if line.midpoint:
        return line.entry.value, 1 if line.counting else 2
    return line.entry.value, 0 if line.counting else 3
