"""Lists of cards, and the pages that only show one."""

from collections.abc import Iterable

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from clubhouse.pages.parameters import page_of
from clubhouse.pages.requests import Request
from matches.models import Card, Player
from matches.services.access import Scorer
from matches.services.posting import already_on_record
from matches.views.access import card_view
from matches.views.links import link_of
from matches.working.history import history_lines
from matches.working.scorecard import Scorecard

CARDS_A_PAGE = 25


def card_list(request: Request) -> HttpResponse:
    cards = Card.objects.casual().with_players().marking(request.user)
    finished = request.GET.get("finished") == "1"
    if finished:
        listed = cards.exclude(finished_at=None).order_by("-played_on", "-mine", "-id")
    else:
        listed = cards.in_play().order_by("-mine", "-played_on", "-id")
    page = page_of(request, listed, CARDS_A_PAGE)
    context = {
        "page": page,
        "scorecards": [Scorecard(card) for card in page],
        "finished": finished,
        "to_confirm": rounds_to_confirm(request, everyone=request.user.is_committee),
    }
    return render(request, "matches/cards.html", context)


def rounds_to_confirm(request: Request, *, everyone: bool) -> Iterable[Player]:
    """Nobody is asked to confirm a round that their record has already."""
    waiting = Player.objects.filter(awaiting_confirmation=True).order_by("card_id")
    if not everyone:
        waiting = waiting.filter(member=request.user)
        # The home page asks on every visit. Usually none waits, and this is much the quicker query to make.
        if not waiting.exists():
            return []
    players = list(waiting.select_related("member", "card__course", "card__stage", "tee__course"))
    on_record = already_on_record([(player.card, player) for player in players])
    return [each for each in players if each not in on_record or not on_record[each].leaves_nothing_to_store]


@card_view()
def strokes(request: Request, card: Card, scorer: Scorer) -> HttpResponse:
    return render(
        request,
        "matches/strokes.html",
        {"card": card, "scorecard": Scorecard(card), "may_write": scorer.may_write(card)},
    )


@card_view()
@never_cache
def printable(request: Request, card: Card, scorer: Scorer) -> HttpResponse:
    blank = request.GET.get("blank") == "1"
    link = link_of(request, card) if blank and scorer.may_write(card) else {}
    return render(request, "matches/print.html", {"card": card, "scorecard": Scorecard(card), "blank": blank, **link})


@card_view()
def history(request: Request, card: Card, scorer: Scorer) -> HttpResponse:
    return render(request, "matches/history.html", {"card": card, "lines": history_lines(card)})


@login_not_required
def scoring_help(request: Request) -> HttpResponse:
    """Public, since a guest with a link has no account."""
    return render(request, "matches/help.html")
