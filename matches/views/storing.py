"""Finishing and reopening a card, and confirming a round from it."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubhouse.pages.parameters import number_in, numbers_in
from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request, posted
from matches.forms.finishing import PickUpsForm
from matches.models import Card
from matches.services.access import Scorer
from matches.services.cards import is_untouched
from matches.services.finishing import Reopening, answer_for_round, decline_reopening, finish_card, reopen_card
from matches.services.scoring import record_scores
from matches.views.access import card_view
from matches.views.player_rounds import forecast_after, round_lines
from matches.views.same_round import same_round_answers
from matches.working.missing_scores import missing_in_words
from matches.working.scorecard import Scorecard


@card_view(writes=True)
def finish(request: Request, card: Card, scorer: Scorer) -> HttpResponse:
    pick_ups = PickUpsForm(posted(request), card)
    store_for, answers = numbers_in(request.POST, "store"), same_round_answers(request.POST)
    is_sound = request.method == "POST" and not pick_ups.errors
    if is_sound:
        with refusals_said(request):
            if edits := pick_ups.is_bound and pick_ups.edits():
                for reason in set(record_scores(card_id=card.pk, edits=edits, scorer=scorer).refused.values()):
                    messages.error(request, reason)
            finish_card(card_id=card.pk, store_for=store_for, scorer=scorer, same_round=answers)
            _give_forecast(request, card, scorer)
    if is_sound or card.finished_at:
        return redirect(f"{card.get_absolute_url()}?show=current")
    scorecard = Scorecard(card)
    context = {
        "card": card,
        "scorecard": scorecard,
        "rounds": [] if card.stage_id else round_lines(card, scorer),
        "disputed": card.edits.unsettled().exists(),
        "missing": missing_in_words(scorecard.result),
        "form": pick_ups,
        "store_for": store_for if pick_ups.errors else _stored_unless_changed(card),
        "may_discard": not card.stage_id and scorer.manages(card) and is_untouched(card),
    }
    return render(request, "matches/finish.html", context)


def _give_forecast(request: Request, card: Card, scorer: Scorer) -> None:
    """To whoever finished the card, if they played on it off an official index."""
    if not any(player.member == scorer.member and player.official for player in card.group):
        return
    finished = Card.objects.with_players().select_related("stage__competition").get(pk=card.pk)
    if forecast := forecast_after(finished, scorer, request.club.today()):
        messages.info(request, forecast)


def _stored_unless_changed(card: Card) -> list[int]:
    """The positions of the players whose rounds are ticked: everyone, until the card has been finished once."""
    return [player.position for player in [each for each in card.group if each.round_wanted] or card.group]


@card_view(writes=True)
@require_POST
def reopen(request: Request, card: Card, scorer: Scorer) -> HttpResponse:
    """Reopen a card, ask the organiser to, or as the organiser decline to."""
    view = "current"
    if "decline" in request.POST:
        if decline_reopening(card_id=card.pk, scorer=scorer):
            messages.success(request, _("Card %(number)s stays as it was typed in.") % {"number": card.number})
        else:
            messages.info(request, _("Nothing changed, because that request had already been answered."))
    else:
        with refusals_said(request):
            reopening = reopen_card(card_id=card.pk, scorer=scorer)
            if reopening is Reopening.ASKED:
                messages.info(request, _("Your request has gone to the organiser. No score has changed."))
            elif "from_desk" in request.POST:
                messages.success(
                    request, _("Card %(number)s is open for its group to correct.") % {"number": card.number}
                )
            else:
                messages.success(request, _("The card is open. Tap a score to correct it, then finish the card again."))
                view = "card-0"
    if "from_desk" in request.POST and card.stage:
        return redirect("desk", card.stage.competition_id)
    return redirect(f"{card.get_absolute_url()}?show={view}")


@card_view(writes=True)
@require_POST
def confirm(request: Request, card: Card, scorer: Scorer, position: int) -> HttpResponse:
    if not scorer.member:
        raise PermissionDenied(_("Only the golfer or the committee can put a round on a record."))
    with refusals_said(request):
        answer_for_round(
            card_id=card.pk,
            position=position,
            version=number_in(request.POST.get("version")) or 0,
            store="decline" not in request.POST,
            by=scorer.member,
            same_round=same_round_answers(request.POST),
        )
    return redirect(card)
