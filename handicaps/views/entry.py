"""Logging and correcting a round: the page, and the two fragments that HTMX keeps up to date."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from clubhouse.errors import Refusal
from clubhouse.http import Request, chosen, posted, show_refusal
from clubhouse.models import Member
from handicaps.forms import initial
from handicaps.forms.entry import SOME, RoundForm
from handicaps.models import Round
from handicaps.rules.card import gross
from handicaps.rules.checks import round_problems
from handicaps.services.preview import preview
from handicaps.services.rounds import check_rights, correct_round, post_round
from handicaps.views.cards import sides
from handicaps.working import reason_not_counted


def enter(request: Request, round_id: int | None = None) -> HttpResponse:
    form = _form(request, round_id)
    submitted = form.is_bound and "update" not in request.POST
    if submitted and form.card_was_stale:
        messages.info(request, "The card now matches your choices. Check it, then post the round.")
        submitted = False
    if submitted and form.is_valid():
        try:
            saved = _save(request, form)
        except Refusal as refusal:
            show_refusal(form, refusal)
            if form.stored:
                form.set_answer("changes_seen", str(form.stored.changes.count()))
        else:
            return redirect(saved)
    return render(request, "handicaps/entry.html", _context(form, show_errors=submitted))


@require_POST
def card(request: Request, round_id: int | None = None) -> HttpResponse:
    return render(request, "handicaps/partials/entry_card.html", _context(_form(request, round_id)))


@require_POST
def totals(request: Request, round_id: int | None = None) -> HttpResponse:
    return render(request, "handicaps/partials/entry_update.html", _context(_form(request, round_id)))


def _form(request: Request, round_id: int | None) -> RoundForm:
    by, today = request.user, request.club.today()
    data = posted(request)
    if round_id is not None:
        stored = get_object_or_404(Round.objects.select_related("member", "tee__course"), pk=round_id)
        check_rights(by, stored.member)
        return RoundForm(data, by=by, today=today, initial=initial.for_correction(stored), stored=stored)
    golfer = chosen(Member.objects.all(), (data or request.GET).get("member"))
    if golfer:
        check_rights(by, golfer)
    if data and golfer and data.get("follow"):
        data = data.copy()
        data["tee"] = initial.for_new_round(by, today, golfer)["tee"]
    start = initial.for_new_round(by, today, golfer) if data is None else {"member": golfer or by}
    return RoundForm(data, by=by, today=today, initial=start)


def _save(request: Request, form: RoundForm) -> Round:
    if form.stored:
        saved = correct_round(
            round_id=form.stored.pk, draft=form.draft, by=request.user, changes_seen=form.cleaned_data["changes_seen"]
        )
    else:
        saved = post_round(draft=form.draft, by=request.user, submission=form.cleaned_data["submission"])
    # The tag tells the page to forget its copy of what was typed.
    messages.success(request, "The round is saved." if form.stored else "The round is posted.", "round-saved")
    return saved


def _context(form: RoundForm, *, show_errors: bool = False) -> dict[str, Any]:
    if not show_errors:
        form.hide_errors()
    draft, figures = form.as_far_as_typed(), None
    if draft and not any(round_problems(draft.played(), draft.first_hole)):
        figures = preview(draft, unfinished=form.by_hole and draft.holes_played < draft.holes and form.extent != SOME)
    args = [form.stored.pk] if form.stored else []
    context: dict[str, Any] = {
        "form": form,
        "draft": draft,
        "preview": figures,
        "reason": reason_not_counted(figures.finished, figures.system) if figures else "",
        "card_url": reverse("entry-card", args=args),
        "totals_url": reverse("entry-totals", args=args),
    }
    if form.layout and form.by_hole:
        scores = tuple(form.typed(f"h{number}") for number in form.numbers)
        card = sides(form.layout, form.numbers[0], scores, counted=figures.so_far.adjusted.counted if figures else ())
        context["sides"] = [
            (side, [(cell, form[f"h{cell.number}"], form[f"p{cell.number}"]) for cell in side.cells]) for side in card
        ]
        context["gross"] = gross(scores)
        context["picked_up"] = any(side.picked_up for side in card)
        context["to_par"] = sum(score - par for score, par in zip(scores, form.layout.pars, strict=True) if score)
    return context
