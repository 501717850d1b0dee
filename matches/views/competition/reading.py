"""The list of competitions, and the pages of one that only show it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, Min, OuterRef
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import pgettext

from clubhouse.pages.parameters import page_of
from clubhouse.pages.requests import Request
from matches.models import Competition, Entry
from matches.models.field_scores import FieldScores
from matches.rules.field import prize_winners
from matches.services.competition.boards import read_field
from matches.views.competition.access import members_view
from matches.views.competition.board import BoardVariant, has_gross
from matches.working.board import BoardRow, competition_in_words, division_headings, rows_for_pages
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
    # It ends the address of a winner's card, so that the card explains the tie for this prize.
    card_query: str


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
    }
    return render(request, "matches/competition/prizes.html", context)


def _prize_list(title: str, field: FieldScores, places: int, board: BoardVariant) -> _PrizeList:
    standings = field.standings(gross=board.gross, division=board.division)
    rows = rows_for_pages(field, standings, gross=board.gross)
    return _PrizeList(title, rows[: len(prize_winners(standings, places))], board.address(""))
