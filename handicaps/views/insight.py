"""Pages that help a golfer with the next round, and with making sense of the past ones."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from clubhouse.pages.parameters import member_or_404
from clubhouse.pages.requests import Request
from handicaps.forms.choices import PeriodChoice, TeeChoice
from handicaps.models import Round
from handicaps.models.regions import sex_of
from handicaps.rules.analysis import GolfOuting, analyse_outings, best_ever
from handicaps.rules.card import mark
from handicaps.rules.forecast import day_of_next_round, forecast
from handicaps.rules.layout import CoursePart, strokes_received
from handicaps.rules.regional_strokes import in_region, playing_handicap
from handicaps.rules.scoring import Hold, ScoredRound
from handicaps.services.competition_cards import name_competitions
from handicaps.services.playing_off import official_history, official_to_play_off, with_own_figure
from handicaps.services.records import EVER, record_of
from handicaps.services.regions import options_on
from handicaps.views.cards import sides
from handicaps.views.charts import progress
from handicaps.views.lines import entry_lines
from handicaps.views.record import headline
from handicaps.working.card import RESULT_NAMES
from handicaps.working.regions import usual_allowances_in_words
from handicaps.working.rounds import playing_handicap_steps, reason_not_counted
from handicaps.working.shortfall import shortfall_in_words, shortfall_to_play_off


def what_do_i_need(request: Request, member_id: int) -> HttpResponse:
    replayed = record_of(member_or_404(member_id))
    form = TeeChoice(request.GET, replayed.member, replayed.record.system)
    context: dict[str, Any] = {"member": replayed.member, "record": replayed.record, "form": form}
    context["official"] = official_to_play_off(replayed.member, request.club.today())
    if form.layout:
        today = request.club.today()
        day = day_of_next_round(replayed.record, today)
        assert replayed.decisions
        pcc = replayed.decisions.pcc(day, member_id, form.course_id) or 0
        ahead = forecast(replayed.record, form.layout, today, pcc)
        context |= {
            "from_tomorrow": day > today,
            "pcc": pcc if replayed.record.system.has_pcc else 0,
            "shortfall": shortfall_in_words(replayed.record) if replayed.record.handicap is None else "",
            "forecast": ahead,
            "drops": entry_lines(replayed)[-1] if ahead.drops else None,
            "reason": reason_not_counted(ahead.prospects[0].scored, replayed.record.system),
        }
    return render(request, "handicaps/need.html", context)


def course_handicap(request: Request, member_id: int) -> HttpResponse:
    replayed = record_of(member_or_404(member_id))
    options = options_on(request.club.today())
    form = TeeChoice(request.GET, replayed.member, replayed.record.system, with_allowance=True, options=options)
    context = {**headline(request, replayed), "form": form}
    system, today = replayed.record.system, request.club.today()
    playing_off = with_own_figure(official_to_play_off(replayed.member, today), replayed.record, today)
    context["playing_off"] = playing_off
    if replayed.record.handicap is None:
        context["shortfall"] = shortfall_to_play_off(replayed.record)
    if form.layout and form.is_valid() and playing_off.handicap is not None:
        strokes, percent = playing_off.course_handicap(system, form.layout.rating), form.cleaned_data["allowance"]
        assert strokes
        strokes = in_region(
            strokes, playing_off.formula(system), options, sex_of(replayed.member.gender, form.chosen_tee)
        )
        playing = playing_handicap(strokes, percent, options)
        received = strokes_received(playing, form.layout.stroke_indexes)
        context |= {
            "course_handicap": strokes,
            "playing": playing,
            "usual_allowances": usual_allowances_in_words(options),
            "steps": playing_handicap_steps(strokes, percent, playing_off.formula(system), options),
            "sides": sides(form.layout, form.part.first_hole, strokes=received),
        }
    return render(request, "handicaps/course_handicap.html", context)


def analysis(request: Request, member_id: int) -> HttpResponse:
    replayed = record_of(member_or_404(member_id), since=EVER)
    rounds = [each for each in replayed.rounds.values() if each.hold != Hold.DISMISSED]
    form = PeriodChoice(request.GET, rounds, request.club.today())
    outings = {each.pk: _outing(each, replayed.record.scored[each.pk]) for each in rounds}
    chosen = [outings[each.pk] for each in rounds if form.includes(each)]
    found = analyse_outings(chosen)
    course = form.place or _most_played_course(list(outings.values()))
    bests = best_ever([outing for outing in outings.values() if course and outing.course == course])
    best_rounds = [replayed.rounds[outing.scored.played.id] for outing in found.best_rounds]
    name_competitions(best_rounds)
    context = {
        "member": replayed.member,
        "form": form,
        "rounds": len(chosen),
        "dismissed": len(replayed.rounds) - len(rounds),
        "chart": progress(replayed.record, form.first, form.last, official_history(replayed.member)),
        "analysis": found,
        "shares": [(RESULT_NAMES[share.result], share) for share in found.shares],
        "best_rounds": best_rounds,
        "best_course": course,
        "bests": [
            [(hole, mark(hole.strokes, hole.par)) for hole in bests[start : start + 9]]
            for start in range(0, len(bests), 9)
        ],
        "best_total": sum(hole.strokes for hole in bests),
        "best_holes": len(bests),
    }
    return render(request, "handicaps/analysis.html", context)


def _most_played_course(outings: Sequence[GolfOuting]) -> str:
    """Of those on file that have rounds hole by hole. Blank if there is none."""
    visits = Counter(outing.course for outing in outings if outing.course and outing.scored.played.scores)
    return max(visits, key=lambda course: visits[course], default="")


def _outing(played: Round, scored: ScoredRound) -> GolfOuting:
    if played.part == CoursePart.TWICE:
        numbers = [*range(1, 10), *range(1, 10)]
    else:
        numbers = list(range(played.first_hole, played.first_hole + played.holes))
    course = played.place if played.tee_id else ""
    return GolfOuting(scored, course, numbers, played.putts, played.hole_putts, bool(played.four_ball))
