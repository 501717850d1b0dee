"""What the chess pages share."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from django.contrib import messages
from django.db.models import Model, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.pages.parameters import number_in
from clubhouse.pages.requests import Request
from ratings.models import Event, Game, RatingList
from ratings.models.games import players_in_words
from ratings.rules.system import RatingUpdate
from ratings.services.missing import Deleted, still_there
from ratings.services.names import names_of
from ratings.working.periods import Working, working

# The title of the progress page, for a change that reaches many games.
RATING_AGAIN = gettext_lazy("Working out the chess ratings")

_Row = TypeVar("_Row", bound=Model)


def says_if_deleted(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view that uses `fetch`. A form sent for something that has been deleted is told so, on the chess page."""

    @wraps(view)
    def guarded(request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except Deleted as deleted:
            messages.error(request, str(deleted))
            return redirect("chess")

    return guarded


def fetch(request: Request, rows: QuerySet[_Row], pk: int) -> _Row:
    """A missing row is a 404 for a page. For a form that is sent, it must have been deleted since it was drawn."""
    return still_there(rows, pk) if request.method == "POST" else get_object_or_404(rows, pk=pk)


def fetch_event(request: Request, event_id: int) -> Event:
    return fetch(request, Event.objects.select_related("rating_list", "organiser"), event_id)


def list_context(list_id: int | None, tab: str = "") -> dict[str, Any]:
    """With no id, the club's first list, if it has one."""
    lists = list(RatingList.objects.all())
    chosen = next((each for each in lists if list_id in (None, each.pk)), None)
    if list_id is not None and not chosen:
        raise Http404
    return {"lists": lists, "rating_list": chosen, "tab": tab}


def list_asked(request: Request, lists: Sequence[RatingList]) -> RatingList | None:
    """The list that the address names with `?list=`, if any."""
    return next((each for each in lists if each.pk == number_in(request.GET.get("list"))), None)


def address_pattern(route: str) -> str:
    """To `format` with an id. Reversing a route for each cell of a long table is slow."""
    return reverse(route, args=[0]).replace("/0/", "/{}/")


class GameRow(NamedTuple):
    """A game with its players' names. Black's is blank for a bye."""

    game: Game
    white: str
    black: str

    @property
    def players(self) -> str:
        return players_in_words(self.white, self.black)

    @property
    def event_and_round(self) -> str:
        if not self.game.round:
            return str(self.game.event or "")
        return _("%(event)s, round %(round)s") % {"event": self.game.event, "round": self.game.round}


def game_rows(games: Sequence[Game]) -> list[GameRow]:
    names = names_of(each for game in games for each in (game.white_id, game.black_id))
    return [GameRow(game, names[game.white_id], names.get(game.black_id or 0, "")) for game in games]


def event_or_404(event_id: int) -> Event:
    return get_object_or_404(Event.objects.select_related("rating_list", "organiser"), pk=event_id)


def named_working(rating_list: RatingList, member_id: int, update: RatingUpdate) -> Working:
    """A player's period, with each opponent's name."""
    games = rating_list.games.filter(number__in=[line.meeting.game for line in update.lines])
    pairs = games.values_list("number", "white", "black")
    opponents = {number: black if white == member_id else white for number, white, black in pairs}
    names = names_of(opponents.values())
    return working(rating_list.rules, update, {number: names[each] for number, each in opponents.items()})
