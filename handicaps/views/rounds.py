"""Browsing rounds, and deleting and restoring one."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubhouse.errors import Refusal
from clubhouse.pages.parameters import member_or_404, page_of
from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request
from clubhouse.wording.steps import Step
from handicaps.forms import questions
from handicaps.models import Round
from handicaps.rules.system import System
from handicaps.services.arrivals import AlreadyHere, put_back
from handicaps.services.competition_cards import name_competitions
from handicaps.services.effects import Snapshot
from handicaps.services.playing_off import official_to_play_off
from handicaps.services.records import LATEST, record_of
from handicaps.services.rounds import check_rights, delete_round
from handicaps.systems.policies import parse_policy
from handicaps.views.cards import card_of
from handicaps.views.effects import effect_of_round
from handicaps.views.history import arrival_of, history_of
from handicaps.views.lines import round_lines
from handicaps.views.markers.panel import marker_panel
from handicaps.working.four_ball import four_ball_steps
from handicaps.working.names import system_in_words
from handicaps.working.records import day_steps
from handicaps.working.rounds import round_steps
from handicaps.working.sameness import round_in_words
from handicaps.working.steps import joined

ROUNDS_A_PAGE = 50


def round_list(request: Request, member_id: int) -> HttpResponse:
    member = member_or_404(member_id)
    newest_first = Round.with_deleted.filter(member=member).select_related("tee__course").order_by("-played_on", "-id")
    page = page_of(request, newest_first.filter(deleted_at=None), ROUNDS_A_PAGE)
    rounds = list(page)
    replayed = record_of(member, since=rounds[-1].played_on if rounds else LATEST)
    may_post = request.user.may_act_for(member)
    deleted = list(newest_first.exclude(deleted_at=None)) if may_post else []
    name_competitions([*rounds, *deleted])
    context = {
        "member": member,
        "page": page,
        "lines": round_lines(replayed, rounds),
        "may_post": may_post,
        "deleted": deleted,
        "official": official_to_play_off(member, request.club.today()),
    }
    return render(request, "handicaps/rounds.html", context)


def round_page(request: Request, round_id: int) -> HttpResponse:
    shown = _round(round_id)
    may_post = request.user.may_act_for(shown.member)
    if shown.deleted_at and not may_post:
        if shown.copy_of and not shown.copy_of.deleted_at:
            return redirect(shown.copy_of)
        raise Http404
    context: dict[str, Any] = {
        "round": shown,
        "rating": shown.layout.rating,
        "may_post": may_post,
        "marker": marker_panel(shown, request.user),
        "arrival": arrival_of(shown),
        "changes": history_of(shown),
        "counts_as": shown.copy_of if shown.copy_of and not shown.copy_of.deleted_at else None,
    }
    other = _other_system(request)
    context["other_system"] = system_in_words(other) if other else ""
    record = record_of(shown.member, since=shown.played_on, system=other).record
    scored = record.scored.get(shown.pk)
    if scored:
        day = record.on(shown.played_on)
        context |= {
            "scored": scored,
            "system": record.system,
            "day": day,
            "from_tomorrow": day.day == request.club.today(),
            "official": official_to_play_off(shown.member, shown.played_on),
            "steps": [*_four_ball_steps(shown), *round_steps(scored, record.system, shown.first_hole)],
            "day_steps": day_steps(day, record.system),
        }
    return render(request, "handicaps/round.html", context | card_of(shown, scored))


def _four_ball_steps(shown: Round) -> list[Step]:
    score = shown.four_ball_score
    return list(four_ball_steps(score)) if score else []


def delete(request: Request, round_id: int) -> HttpResponse:
    shown = _round(round_id)
    check_rights(request.user, shown.member)
    if shown.deleted_at:
        messages.info(request, _("Nothing changed, because the round was already deleted."))
        return redirect(shown)
    if request.method != "POST":
        return render(request, "handicaps/delete_round.html", {"round": shown})
    with refusals_said(request):
        before = Snapshot([shown.member_id])
        deleted = delete_round(round_id=round_id, by=request.user)
        messages.success(request, _("The round is deleted. %(effect)s") % {"effect": effect_of_round(before, deleted)})
    return redirect(shown)


@require_POST
def restore(request: Request, round_id: int) -> HttpResponse:
    shown = _round(round_id)
    check_rights(request.user, shown.member)
    if not shown.deleted_at:
        messages.info(request, _("Nothing changed, because the round was already on the record."))
        return redirect(shown)
    with refusals_said(request):
        before = Snapshot([shown.member_id])
        try:
            answer = questions.read_answer(request.POST.get(questions.SAME_ROUND, ""))
            restored = put_back(round_id=round_id, by=request.user, answer=answer)
        except AlreadyHere as asked:
            question = questions.same_round(asked, labels=questions.labels_for_deleted_round())
            context = {"round": shown, "summary": round_in_words(shown), "question": question}
            return render(request, "handicaps/restore_round.html", context)
        if restored.deleted_at:
            messages.info(request, _("Nothing changed. The round stays deleted, and the other one counts."))
        else:
            effect = effect_of_round(before, restored)
            messages.success(request, _("The round is back on the record. %(effect)s") % {"effect": effect})
    return redirect(shown)


def _other_system(request: Request) -> System | None:
    """A round opened from a comparison shows its working under the system compared."""
    try:
        return parse_policy(request.GET["policy"]) if "policy" in request.GET else None
    except Refusal as refusal:
        messages.error(request, joined(str(refusal), _("This is the round under the club's system.")))
        return None


def _round(round_id: int) -> Round:
    found = get_object_or_404(
        Round.with_deleted.select_related("member", "posted_by", "tee__course", "attestation__marker"), pk=round_id
    )
    name_competitions([found])
    return found
