"""The contexts of the panels that the home page had before it was made of `HomeItem`s."""

from functools import partial
from typing import Any

from django.db.models import Exists, Min, OuterRef

from clubhouse.pages.requests import Request
from clubhouse.registry import Panel
from handicaps.services.records import record_of
from handicaps.views.charts import recent_progress
from handicaps.views.lines import round_lines
from handicaps.views.record import headline
from matches.models import Card, Competition, Entry
from matches.views.reading import rounds_to_confirm
from matches.working.board import competition_in_words
from matches.working.scorecard import Scorecard
from ratings.views.common import game_rows
from ratings.views.home import GAMES_SHOWN, waiting_for

GolfPanel = partial(Panel, sport="golf")
ROUNDS_SHOWN = 5


def handicap_panel(request: Request) -> dict[str, Any]:
    replayed = record_of(request.user)
    latest = list(replayed.rounds.values())[::-1][:ROUNDS_SHOWN]
    return {
        **headline(request, replayed),
        "lines": round_lines(replayed, latest),
        "trend": replayed.record.trend,
        "chart": recent_progress(replayed.record),
    }


def cards_panel(request: Request) -> dict[str, Any]:
    mine = Card.objects.with_players().in_play().filter(players__member=request.user).order_by("-played_on", "-id")
    return {
        "scorecards": [Scorecard(card) for card in mine.filter(played_on__lte=request.club.today())[:3]],
        "to_confirm": rounds_to_confirm(request, everyone=False),
    }


def competitions_panel(request: Request) -> dict[str, Any]:
    is_mine = Exists(Entry.objects.filter(competition=OuterRef("pk"), member=request.user))
    coming = Competition.objects.filter(closed_at=None).annotate(first_day=Min("stages__played_on"), is_mine=is_mine)
    first_three = coming.order_by("first_day", "id")[:3]
    return {"listed": [{"competition": each, "terms": competition_in_words(each)} for each in first_three]}


def chess_waiting_panel(request: Request) -> dict[str, Any]:
    waiting = list(waiting_for(request.user).newest_first().prefetch_related("event")[: GAMES_SHOWN + 1])
    return {"rows": game_rows(waiting[:GAMES_SHOWN]), "more_waiting": len(waiting) > GAMES_SHOWN}
