"""Chess on the home page: a member's next pairings, ratings and latest game, and the games that wait for them."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from django.db.models import F, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from clubhouse.models import Member
from clubhouse.pages.requests import Request
from clubhouse.registry.home import HomeItem, Urgency, when_played
from clubhouse.wording.dates import nearby_day
from ratings.models import Game, RatingList
from ratings.models.games import EARLIEST_ROUND_FIRST, LATEST_ROUND_FIRST, GameQuerySet
from ratings.rules.results import GameResult, points_for
from ratings.services.standings import standings
from ratings.views.common import GameRow
from ratings.working.outcomes import outcome_in_words

GAMES_SHOWN = 5


def waiting_for(member: Member) -> GameQuerySet:
    """The games for this member to confirm, as a player or an organiser, and their reports that are disputed."""
    games = Game.objects.unsettled()
    if member.is_committee:
        return games
    own = games.of(member).exclude(reported_by=member, status=Game.Status.WAITING)
    return own | games.filter(event__organiser=member)


def ratings_panel(request: Request) -> dict[str, Any]:
    players = request.user.chess_players.select_related("rating_list").order_by("rating_list")
    # In a club that plays only chess, starting a list is the committee's first job.
    first_step = request.user.is_committee and not request.club.plays_golf
    return {
        "standings": standings(list(players), request.club.today()),
        "needs_list": first_step and not RatingList.objects.exists(),
    }


def home_items(request: Request) -> Iterator[HomeItem]:
    member, today = request.user, request.club.today()
    yield from (_pairing(row, member, today) for row in _next_pairings(member))
    yield from (_result(row, member, today) for row in _latest_game(member))
    waiting = _rows(waiting_for(member).newest_first()[: GAMES_SHOWN + 1])
    yield from (_waiting(row, today) for row in waiting[:GAMES_SHOWN])
    if len(waiting) > GAMES_SHOWN:
        yield HomeItem(Urgency.WAITING, None, _("All the chess games to confirm"), reverse("chess-waiting"))
    ratings = ratings_panel(request)
    if ratings["standings"] or not request.club.plays_golf:
        template = "ratings/partials/home.html"
        yield HomeItem(Urgency.STANDING, today, _("Your chess"), reverse("chess"), template=template, context=ratings)


def _rows(games: QuerySet[Game]) -> list[GameRow]:
    """In one query. Unlike `game_rows` it does not tell namesakes apart, which the game's own page does."""
    named = games.select_related("event").annotate(white_name=F("white__name"), black_name=F("black__name"))
    return [GameRow(game, game.white_name, game.black_name or "") for game in named]


def _next_pairings(member: Member) -> list[GameRow]:
    """The first that is still to be played in each event."""
    to_play = Game.objects.of(member).to_play().filter(black__isnull=False, event__finished=False)
    by_event: dict[int | None, GameRow] = {}
    for row in _rows(to_play.order_by(EARLIEST_ROUND_FIRST, "number")):
        by_event.setdefault(row.game.event_id, row)
    return list(by_event.values())


def _latest_game(member: Member) -> list[GameRow]:
    """One game or none. A result that the member has yet to agree to is not theirs yet."""
    agreed = Q(status=Game.Status.CONFIRMED) | Q(status=Game.Status.WAITING, reported_by=member)
    games = Game.objects.of(member).decided().filter(agreed, black__isnull=False)
    return _rows(games.order_by("-played_on", LATEST_ROUND_FIRST, "-pk")[:1])


def _pairing(row: GameRow, member: Member, today: date) -> HomeItem:
    game = row.game
    if game.white_id == member.pk:
        title = _("White against %(name)s") % {"name": row.black}
    else:
        title = _("Black against %(name)s") % {"name": row.white}
    # A pairing that was made ahead bears the event's first day, which says nothing once that has gone.
    day = game.played_on if game.played_on >= today else None
    if day:
        title = _("%(day)s, %(pairing)s") % {"day": nearby_day(day, today), "pairing": title}
    return HomeItem(Urgency.NEXT, day, title, game.get_absolute_url(), row.event_and_round)


def _result(row: GameRow, member: Member, today: date) -> HomeItem:
    game, had_white = row.game, row.game.white_id == member.pk
    title = _("%(outcome)s against %(name)s") % {
        "outcome": outcome_in_words(game, points_for(game.result, white=had_white)),
        "name": row.black if had_white else row.white,
    }
    details = [nearby_day(game.played_on, today), row.event_and_round or _("Chess")]
    if game.is_unsettled:
        details.append(_("Not confirmed yet"))
    reported_at = game.revisions.exclude(result=GameResult.NOT_YET).values_list("at", flat=True).first()
    when = when_played(game.played_on, reported_at)
    return HomeItem(Urgency.RESULT, when, title, game.get_absolute_url(), " · ".join(details))


def _waiting(row: GameRow, today: date) -> HomeItem:
    game = row.game
    title = _("A chess result is disputed") if game.status == Game.Status.DISPUTED else _("Confirm a chess result")
    detail = " · ".join([nearby_day(game.played_on, today), row.players, game.get_result_display()])
    return HomeItem(Urgency.WAITING, game.played_on, title, game.get_absolute_url(), detail)
