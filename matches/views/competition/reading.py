"""The list of competitions, and the pages of one that only show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, Min, OuterRef
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import pgettext

from clubhouse.pages.parameters import page_of
from clubhouse.pages.requests import Request
from matches.models import Card, Competition, Entry
from matches.models.field_scores import FieldScores
from matches.rules.field import prize_winners
from matches.services.competition.boards import read_field
from matches.views.competition.access import members_view, public_view
from matches.views.competition.board import has_gross
from matches.working.board import BoardRow, competition_in_words, division_headings, rows_of
from matches.working.scorecard import Scorecard
from matches.working.terms import gross_prize_in_words

COMPETITIONS_A_PAGE = 25


@dataclass(frozen=True)
class _ListedCompetition:
    competition: Competition
    terms: str


@dataclass(frozen=True)
class _PrizeList:
    title: str
    winners: list[BoardRow]


def _with_list_details(request: Request) -> Any:
    """Adds `first_day`, and `is_mine` where the member has entered."""
    is_mine = Exists(Entry.objects.filter(competition=OuterRef("pk"), member=request.user))
    return Competition.objects.annotate(first_day=Min("stages__played_on"), is_mine=is_mine)


def _listed(competitions: Iterable[Competition]) -> list[_ListedCompetition]:
    return [_ListedCompetition(competition, competition_in_words(competition)) for competition in competitions]


def competition_list(request: Request) -> HttpResponse:
    finished = request.GET.get("finished") == "1"
    competitions = (
        _with_list_details(request)
        .annotate(player_count=Count("entries", distinct=True))
        .filter(closed_at__isnull=not finished)
        .order_by("-first_day" if finished else "first_day", "-id")
    )
    page = page_of(request, competitions, COMPETITIONS_A_PAGE)
    context = {"page": page, "listed": _listed(page), "finished": finished}
    return render(request, "matches/competition/list.html", context)


@public_view
def player_card(request: Request, competition: Competition, number: int) -> HttpResponse:
    """A side's scores hole by hole. In a match, both sides'."""
    entry = competition.entries.filter(number=number).select_related("member").first()
    if entry is None:
        raise Http404
    cards = Card.objects.with_players().filter(stage__competition=competition, players__position=number)
    rounds = [
        _round_played(competition, entry, card) for card in cards.select_related("stage").order_by("stage__number")
    ]
    context = {
        "competition": competition,
        "entry": entry,
        "heading": competition.kind.player_heading(entry, len(rounds)),
        "rounds": rounds,
        "now": timezone.now(),
    }
    return render(request, "matches/competition/player.html", context)


def _round_played(competition: Competition, entry: Entry, card: Card) -> dict[str, Any]:
    scorecard = Scorecard(card)
    players = scorecard.players()
    if not competition.kind.shows_opponents:
        players = [player for player in players if player["line"].ball.side == entry.side]
    return {"card": card, "scorecard": scorecard, "players": players}


@members_view
def prizes(request: Request, competition: Competition) -> HttpResponse:
    if not competition.kind.has_prizes:
        raise Http404
    field = read_field(competition)
    prize_lists = [
        _PrizeList(pgettext("the prizes for the whole field", "Overall"), _winners(field, competition.prizes))
    ]
    for division, heading in enumerate(division_headings(competition.tops), 1):
        prize_lists.append(_PrizeList(heading, _winners(field, competition.prizes, division=division)))
    if has_gross(competition):
        prize_lists.append(_PrizeList(gross_prize_in_words(competition.terms.format), _winners(field, 1, gross=True)))
    context = {
        "competition": competition,
        "competition_url": competition.get_absolute_url(),
        "terms": competition_in_words(competition),
        "prize_lists": prize_lists,
    }
    return render(request, "matches/competition/prizes.html", context)


def _winners(field: FieldScores, places: int, *, gross: bool = False, division: int = 0) -> list[BoardRow]:
    winners = prize_winners(field.standings(gross=gross, division=division), places)
    return rows_of(field, gross=gross, division=division)[: len(winners)]
