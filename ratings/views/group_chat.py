"""What an event's organiser is offered to copy for a group chat, where the club has no mail server."""

from collections.abc import Iterable

from django.urls import reverse
from django.utils.translation import gettext as _

from clubhouse.mail.queue import has_mail_server
from clubhouse.models import Member
from clubhouse.pages.group_chat import ChatText, chat_text
from clubhouse.pages.requests import Request
from clubhouse.wording.figures import points
from ratings.models import Event, Game
from ratings.models.games import players_in_words
from ratings.rules.crosstable import placings
from ratings.services.crosstables import boards_of, games_in_order
from ratings.services.events import player_ids


def event_texts(request: Request, event: Event) -> list[ChatText]:
    """The next round's pairings and the latest round's results, or once it is finished, the standings."""
    if has_mail_server():
        return []
    games = games_in_order(event)
    if event.finished:
        return [_standings(request, event, games)] if any(game.result for game in games) else []
    rounds = {game.round for game in games if game.round}
    to_play = {game.round for game in games if game.round and not game.result}
    numbers = [min(to_play)] if to_play else []
    if complete := rounds - to_play:
        numbers.append(max(complete))
    return [_round(request, event, number, games) for number in numbers]


def round_texts(request: Request, event: Event, number: int, games: list[Game]) -> list[ChatText]:
    return [_round(request, event, number, games)] if games and not has_mail_server() else []


def _round(request: Request, event: Event, number: int, games: Iterable[Game]) -> ChatText:
    boards = sorted((game for game in games if game.round == number), key=lambda game: game.number)
    names = _plain_names(player for game in boards for player in (game.white_id, game.black_id))
    values = {"event": event, "number": number}
    if all(game.result for game in boards):
        label = _("Round %(number)s's results") % values
        heading = _("%(event)s, round %(number)s: results") % values
    else:
        label = _("Round %(number)s's pairings") % values
        heading = _("%(event)s, round %(number)s: pairings, with White first") % values
    lines = [heading, "", *(f"{board}. {_board(game, names)}" for board, game in enumerate(boards, 1))]
    path = reverse("chess-round", args=[event.pk, number])
    return chat_text(request, f"round-{number}", label, lines, path)


def _board(game: Game, names: dict[int, str]) -> str:
    players = players_in_words(names[game.white_id], names[game.black_id] if game.black_id else "")
    if not game.result or game.is_unsettled:
        return players
    return _("%(game)s: %(result)s") % {"game": players, "result": game.get_result_display()}


def _standings(request: Request, event: Event, games: list[Game]) -> ChatText:
    players = player_ids(event)
    names, lines = _plain_names(players), [_("%(event)s: result") % {"event": event}, ""]
    for each in placings(players, boards_of(games)):
        lines.append(f"{each.place}{'=' if each.tied else '.'} {names[each.player]}: {points(each.points)}")
    return chat_text(request, "result", _("The result"), lines, event.get_absolute_url())


def _plain_names(ids: Iterable[int | None]) -> dict[int, str]:
    """The site tells namesakes apart by member number or sign-in name, and neither belongs in a chat."""
    return dict(Member.objects.filter(pk__in=set(ids)).values_list("pk", "name"))
