"""One member's chess: their rating and its working, a chart, their games, and how they do against each opponent."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from clubhouse.models import Member
from clubhouse.pages.charts import Chart, Point, Series, chart
from clubhouse.pages.parameters import chosen, member_or_404, page_of
from clubhouse.pages.requests import Request
from clubhouse.wording.dates import day_name
from ratings.forms.games import COLOURS
from ratings.models import Game, Player, RatingList
from ratings.models.games import LATEST_ROUND_FIRST
from ratings.rules.results import points_for
from ratings.services.effects import RatingEffect, effects
from ratings.services.names import names_of
from ratings.services.standings import TREND_DAYS, HeadToHead, head_to_head, standings
from ratings.views.common import GameRow, game_rows, list_asked, named_working
from ratings.working.outcomes import outcome_in_words
from ratings.working.periods import Working, worth_of

# How many of each the page shows at first.
GAMES, OPPONENTS = 20, 10


class PlayerGameRow(NamedTuple):
    """One game from the player's side. `after` is their new rating, on the last game of a period."""

    game: Game
    opponent: str
    colour: str
    outcome: str
    worth: str
    after: int | None


@dataclass(frozen=True)
class _OpponentRecord:
    member_id: int
    name: str
    record: HeadToHead


class _RatingPeriod(NamedTuple):
    first_day: date
    day: date
    before: int | None
    after: int | None


def player(request: Request, member_id: int) -> HttpResponse:
    member, lists = member_or_404(member_id), list(RatingList.objects.all())
    own = {each.rating_list_id: each for each in member.chess_players.select_related("rating_list")}
    their_lists = [each for each in lists if each.pk in own]
    rating_list = list_asked(request, lists) or next(iter(their_lists or lists), None)
    context: dict[str, Any] = {"member": member, "lists": lists, "rating_list": rating_list}
    if rating_list:
        context |= _games(request, member, rating_list) | _opponents(request, member, rating_list)
        if rating_list.pk in own:
            context |= _rating(own[rating_list.pk], request.club.today())
    return render(request, "ratings/player.html", context)


def _rating(player: Player, today: date) -> dict[str, Any]:
    changes, system = player.rating_list.settled_changes.filter(member=player.member_id), player.rating_list.rules
    context: dict[str, Any] = {"standing": standings([player], today)[0], "trend_days": TREND_DAYS}
    if player.rating_list.marks:
        return context
    history = [_RatingPeriod(*row) for row in changes.values_list(*_RatingPeriod._fields)]
    context["highest"] = max((max(period.before or 0, period.after or 0) for period in history), default=0)
    context["chart"] = _chart(history, today)
    if latest := changes.last():
        working = named_working(player.rating_list, player.member_id, latest.worked(system))
        context |= {"working": working, "latest_change": _about_latest_change(working, latest.first_day)}
    return context


def _about_latest_change(working: Working, first_day: date) -> str:
    games, unrated = len(working.lines), pgettext("in place of a chess rating, inside a sentence", "unrated")
    if games == 1:
        sentence = _("From %(before)s to %(after)s, in 1 game on %(day)s.")
    else:
        sentence = ngettext(
            "From %(before)s to %(after)s, in %(games)s game from %(day)s.",
            "From %(before)s to %(after)s, in %(games)s games from %(day)s.",
            games,
        )
    return sentence % {
        "before": working.before or unrated,
        "after": working.after or unrated,
        "games": games,
        "day": day_name(first_day),
    }


def _chart(history: Sequence[_RatingPeriod], today: date) -> Chart | None:
    # A month that is still being rated ends in the future, so it is drawn at today.
    by_day = {min(period.day, today): period.after for period in history if period.after}
    points = [Point(day, Decimal(rating)) for day, rating in by_day.items()]
    if history and history[0].before:
        points.insert(0, Point(history[0].first_day, Decimal(history[0].before)))
    if not points:
        return None
    description = _("The rating going from %(first)s to %(last)s") % {
        "first": points[0].value,
        "last": points[-1].value,
    }
    return chart(description, [Series(pgettext("of a chess player", "Rating"), "line", points)])


def _games(request: Request, member: Member, rating_list: RatingList) -> dict[str, Any]:
    games = Game.objects.of(member, rating_list=rating_list).decided()
    if against := chosen(Member.objects.exclude(pk=member.pk).with_namesakes(), request.GET.get("against")):
        games = games.filter(Q(white=against) | Q(black=against))
    page = page_of(
        request, games.order_by("-played_on", LATEST_ROUND_FIRST, "-number").prefetch_related("event"), GAMES
    )
    found = effects(rating_list, list(page), [member.pk])
    rows = [_game_row(row, member, found.get((member.pk, row.game.number))) for row in game_rows(list(page))]
    return {"page": page, "game_rows": rows, "against": against}


def _game_row(row: GameRow, member: Member, effect: RatingEffect | None) -> PlayerGameRow:
    had_white = row.game.white_id == member.pk
    ends_its_period = effect is not None and effect.line is effect.update.lines[-1]
    return PlayerGameRow(
        game=row.game,
        opponent=row.black if had_white else row.white,
        colour=str(COLOURS["white" if had_white else "black"]),
        outcome=outcome_in_words(row.game, points_for(row.game.result, white=had_white)),
        worth=worth_of(effect.line) if effect else "",
        after=effect.change.after if effect and ends_its_period else None,
    )


def _opponents(request: Request, member: Member, rating_list: RatingList) -> dict[str, Any]:
    records = head_to_head(rating_list, member)
    shown = list(records) if "opponents" in request.GET else list(records)[:OPPONENTS]
    names = names_of(shown)
    total = HeadToHead(
        wins=sum(record.wins for record in records.values()),
        draws=sum(record.draws for record in records.values()),
        losses=sum(record.losses for record in records.values()),
    )
    return {
        "opponents": [_OpponentRecord(opponent, names[opponent], records[opponent]) for opponent in shown],
        "more_opponents": len(records) - len(shown),
        "total": total,
    }
