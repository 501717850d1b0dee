"""The list of competitions, and the pages of one that only show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Count, Exists, Max, Min, OuterRef
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from clubhouse.pages.parameters import page_of
from clubhouse.pages.requests import Request
from matches.models import Card, Competition, Entry
from matches.models.field_scores import FieldScores
from matches.rules.field import prize_winners
from matches.services.competition.boards import read_field
from matches.views.competition.access import members_view
from matches.views.competition.board import BoardVariant, has_gross
from matches.views.competition.group_chat import result_texts
from matches.working.board import BoardRow, competition_in_words, division_headings, rows_for_pages
from matches.working.terms import gross_prize_in_words

COMPETITIONS_A_PAGE = 25


@dataclass(frozen=True)
class _ListedCompetition:
    competition: Competition
    terms: str
    state: str


@dataclass(frozen=True)
class _PrizeList:
    title: str
    winners: list[BoardRow]
    # It ends the address of a winner's card, so that the card explains the tie for this prize.
    card_query: str
    is_gross: bool


def _with_list_details(request: Request) -> Any:
    """Adds the first and last days, `is_mine` where the member has entered, and `has_open_cards`."""
    return Competition.objects.annotate(
        first_day=Min("stages__played_on"),
        last_day=Max("stages__played_on"),
        player_count=Count("entries", distinct=True),
        is_mine=Exists(Entry.objects.filter(competition=OuterRef("pk"), member=request.user)),
        has_open_cards=Exists(
            Card.objects.in_play().filter(stage__competition=OuterRef("pk"), players__isnull=False),
        ),
    )


def _state_in_words(competition: Any, today: date) -> str:
    """Play is over once its last day is, or every card is handed in, though the organiser has yet to close it."""
    if not competition.started_at and competition.is_mine:
        return _("You are entered")
    if not competition.started_at:
        return _("Open for entries") if competition.entries_open else _("Entries are closed")
    if competition.last_day < today or (competition.last_day == today and not competition.has_open_cards):
        return _("Awaiting the result")
    return _("In play")


def _listed(competitions: Iterable[Competition], today: date) -> list[_ListedCompetition]:
    return [_ListedCompetition(each, competition_in_words(each), _state_in_words(each, today)) for each in competitions]


def competition_list(request: Request) -> HttpResponse:
    finished = request.GET.get("finished") == "1"
    order = ("-first_day", "-is_mine") if finished else ("-is_mine", "first_day")
    competitions = _with_list_details(request).filter(closed_at__isnull=not finished).order_by(*order, "-id")
    page = page_of(request, competitions, COMPETITIONS_A_PAGE)
    context = {"page": page, "listed": _listed(page, request.club.today()), "finished": finished}
    return render(request, "matches/competition/list.html", context)


@members_view
def prizes(request: Request, competition: Competition) -> HttpResponse:
    if not competition.kind.has_prizes:
        raise Http404
    field = read_field(competition)
    overall = pgettext("the prizes for the whole field", "Overall")
    prize_lists = [_prize_list(overall, field, competition.prizes, BoardVariant())]
    for division, heading in enumerate(division_headings(competition.tops), 1):
        prize_lists.append(_prize_list(heading, field, competition.prizes, BoardVariant(division=division)))
    if has_gross(competition):
        heading = gross_prize_in_words(competition.terms.format)
        prize_lists.append(_prize_list(heading, field, 1, BoardVariant(gross=True)))
    context = {
        "competition": competition,
        "competition_url": competition.get_absolute_url(),
        "terms": competition_in_words(competition),
        "prize_lists": prize_lists,
        "chat_texts": result_texts(request, competition),
    }
    return render(request, "matches/competition/prizes.html", context)


def _prize_list(title: str, field: FieldScores, places: int, board: BoardVariant) -> _PrizeList:
    standings = field.standings(gross=board.gross, division=board.division)
    rows = rows_for_pages(field, standings, gross=board.gross)
    winners = rows[: len(prize_winners(standings, places))]
    return _PrizeList(title, winners, board.address(""), is_gross=board.gross or field.competition.is_scratch)
