"""A member's handicap, with the differentials and the working behind it."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from clubhouse.http import Request, member_or_404
from handicaps.rules.scoring import Outcome
from handicaps.services.records import Replayed, record_of
from handicaps.views.lines import entry_lines, round_lines
from handicaps.working import record_steps


def record(request: Request, member_id: int) -> HttpResponse:
    replayed = record_of(member_or_404(member_id))
    lines = round_lines(replayed, reversed(replayed.rounds.values()))
    context = {
        **headline(request, replayed),
        **_table(request, replayed),
        "steps": record_steps(replayed.record),
        "left_out": [line for line in lines if line.scored.outcome is not Outcome.COUNTS][:5],
    }
    return render(request, "handicaps/record.html", context)


def table(request: Request, member_id: int) -> HttpResponse:
    replayed = record_of(member_or_404(member_id))
    return render(request, "handicaps/partials/differentials.html", _table(request, replayed))


def headline(request: Request, replayed: Replayed) -> dict[str, Any]:
    record = replayed.record
    this_morning = record.on(request.club.today()).morning.handicap
    return {
        "member": replayed.member,
        "record": record,
        "this_morning": this_morning,
        "changes_tomorrow": this_morning != record.handicap,
        "scores_needed": record.system.fewest - len(record.state.entries),
        "may_post": request.user.may_act_for(replayed.member),
    }


def _table(request: Request, replayed: Replayed) -> dict[str, Any]:
    lines = entry_lines(replayed)
    best_first = request.GET.get("order") == "best"
    if best_first:
        lines.sort(key=lambda line: (line.entry.value, not line.counting))
    return {"member": replayed.member, "record": replayed.record, "lines": lines, "best_first": best_first}
