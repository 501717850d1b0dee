"""The card's page, and the ways that scores come in."""

from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.forms import BoundField
from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from clubhouse.errors import Refusal
from clubhouse.pages.parameters import number_in
from clubhouse.pages.requests import Request, posted
from clubhouse.views.courses import picture_response
from matches.forms.scores import HoleForm, read_outbox
from matches.models import Card, Entry, Player
from matches.rules.game import Ball
from matches.services.access import Scorer, entry_moved_out
from matches.services.competition.printing import changes_since_printing
from matches.services.opponents import opponents_on
from matches.services.scoring import record_scores
from matches.views.access import GUEST, card_view, scorer_of
from matches.views.live import TEMPLATE as LIVE_TEMPLATE
from matches.views.live import live_context
from matches.working.printing import warning_for_group


@dataclass(frozen=True)
class _BallBoxes:
    """One ball's part of the form for a hole. `facts` is its part of that hole's screen."""

    ball: Ball
    facts: dict[str, Any]
    score: BoundField
    putts: BoundField
    likely: BoundField | None


@card_view()
@ensure_csrf_cookie
@cache_control(private=True, no_cache=True)
def card_page(request: Request, card: Card, scorer: Scorer) -> HttpResponse:
    """The whole card is on this one page. `?show=` picks a view of it: "hole-3", "current", "card-0" or "player-2"."""
    context = live_context(card, scorer)
    result = context["scorecard"].result
    usual_view = "hole" if context["scoring"] and not result.complete else "current"
    view, _dash, which = (request.GET.get("show") or usual_view).partition("-")
    asked_slot = number_in(which) if view == "hole" else None
    slot = asked_slot if asked_slot is not None and asked_slot in result.slots else result.next_slot
    screens = context["state"]["holes"]
    step = result.slots.index(slot)
    next_screen = screens[step + 1] if step + 1 < len(screens) else None

    form = HoleForm(posted(request), result, slot, card)
    if form.is_valid():
        receipt = record_scores(card_id=card.pk, edits=form.edits(), scorer=scorer)
        for reason in receipt.refused.values():
            messages.error(request, reason)
        next_view = f"hole-{next_screen['slot']}" if next_screen else "current"
        return redirect(f"{request.path}?show={next_view}")
    reprinted = _changed_since_printing(card)
    context |= {
        "show": _view_to_show(view, which, context, slot),
        "reprinted": reprinted,
        "out_of_date": warning_for_group(changes_since_printing(card), handicaps_said=bool(reprinted)),
        "entry_moved_out": entry_moved_out(card, scorer.member),
        "opponents": [each for each in opponents_on(card, scorer.member) if each.shows_opponents],
        "form": form,
        "screen": screens[step],
        "previous_screen": screens[step - 1] if step else None,
        "next_screen": next_screen,
        "boxes": [_boxes_for(line.ball, screens[step], form) for line in result.lines],
    }
    # Included from the page, the tables' cells are drawn so deep in the call stack that Python 3.11 takes and frees a
    # block of memory for each one, and the page takes 70% longer.
    context["live"] = render_to_string(LIVE_TEMPLATE, context, request)
    return render(request, "matches/card.html", context)


def _boxes_for(ball: Ball, screen: dict[str, Any], form: HoleForm) -> _BallBoxes:
    key = ball.key
    return _BallBoxes(
        ball, screen["balls"][key], form[f"scores_{key}"], form[f"putts_{key}"], form.likely_boxes.get(key)
    )


def _changed_since_printing(card: Card) -> list[tuple[Player, Decimal | None]]:
    """Each player whose handicap has changed, with the one on their printed card."""
    if not card.stage_id or card.finished_at:
        return []
    printed = dict(Entry.objects.filter(players__card=card, printed=True).values_list("number", "printed_handicap"))
    return [
        (each, printed[each.position])
        for each in card.group
        if printed.get(each.position, each.handicap) != each.handicap
    ]


def _view_to_show(view: str, which: str, context: dict[str, Any], slot: int) -> str:
    scorecard = context["scorecard"]
    if view == "card":
        tables = scorecard.stretches
        if number_in(which) in range(len(tables)):
            return f"card-{which}"
        table_with_slot = next(number for number, table in enumerate(tables) if slot in table.slots)
        return f"card-{table_with_slot}"
    if view == "player":
        ball = which if which in scorecard.cells else scorecard.game.balls[0].key
        return f"player-{ball}"
    return "hole" if view == "hole" and context["may_write"] else "current"


@login_not_required
@require_POST
def take_outbox(request: Request, card_id: int) -> JsonResponse:
    """A phone's outbox is the edits that it has yet to send. Each stays there until its token comes back as stored."""
    scorer = scorer_of(request)
    try:
        # A multipart form is no outbox, and Django has used up its body by now.
        owner, edits = read_outbox(b"" if request.content_type == "multipart/form-data" else request.body)
        # An outbox is sent only under the sign-in that filled it.
        if owner == GUEST:
            scorer = Scorer(None, scorer.key)
        elif not scorer.member or owner != str(scorer.member.pk):
            raise PermissionDenied(_("Sign in again to send them."))
        receipt = record_scores(card_id=card_id, edits=edits, scorer=scorer)
    except Refusal as refusal:
        return JsonResponse({"reason": str(refusal)}, status=400)
    except PermissionDenied as denial:
        return JsonResponse({"reason": str(denial)}, status=403)
    except Card.DoesNotExist:
        reason = _("This card has been discarded.") if scorer.member else scorer.why_not()
        return JsonResponse({"reason": reason}, status=403)
    return JsonResponse(asdict(receipt))


@card_view()
def picture(request: Request, card: Card, scorer: Scorer, number: int) -> HttpResponseBase:
    return picture_response(card.course_id, number)
