"""What the chess pages share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.http import Http404
from django.urls import reverse

from clubhouse.http import Request, number_in
from ratings.forms.fields import names_of
from ratings.models import Game, RatingList


def list_context(list_id: int | None, tab: str = "") -> dict[str, Any]:
    """With no id, the club's first list, if it has one."""
    lists = list(RatingList.objects.all())
    chosen = next((each for each in lists if list_id in (None, each.pk)), None)
    if list_id is not None and not chosen:
        raise Http404
    return {"lists": lists, "rating_list": chosen, "tab": tab}


def list_asked(request: Request, lists: Sequence[RatingList]) -> RatingList | None:
    return next((each for each in lists if each.pk == number_in(request.GET.get("list"))), None)


def address_pattern(route: str) -> str:
    """To `format` with an id. Reversing a route for each cell of a long table is slow."""
    return reverse(route, args=[0]).replace("/0/", "/{}/")


class GameRow(NamedTuple):
    game: Game
    white: str
    black: str


def game_rows(games: Sequence[Game]) -> list[GameRow]:
    names = names_of(each for game in games for each in (game.white_id, game.black_id))
    return [GameRow(game, names[game.white_id], names.get(game.black_id or 0, "")) for game in games]
