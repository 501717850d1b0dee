"""Finding what a chess service changed, by looking before and after, and telling those whom it concerns.

A service that a person calls is decorated `@tells_players`, inside its transaction. `open_event` and `rerating`, which
every change to a game passes through, say what to `watch`. Anywhere else, as in an import or a merge, nothing is told.
"""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from django.db import transaction
from django.db.models import Q

from clubhouse.models import Club, Member, Notice
from clubhouse.services.notices.telling import withdraw_all_about
from ratings.models import Event, Game, Player
from ratings.models.lists import is_being_worked_out
from ratings.services.notices.changes import GameChanges
from ratings.services.notices.events import tell_about_events
from ratings.services.notices.games import tell_results, tell_what_waits
from ratings.services.notices.pairings import tell_pairings

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


@dataclass
class _Watched:
    """How things were. `unsaved` are games that have no id until the service has saved them."""

    list_id: int | None = None
    ratings: dict[int, int] | None = None
    events: dict[int, Event] = field(default_factory=dict)
    games: dict[int, Game] = field(default_factory=dict)
    unsaved: list[Game] = field(default_factory=list)


_watched: ContextVar[_Watched | None] = ContextVar("watched", default=None)


def tells_players(service: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """The service takes `by`. One that another calls leaves the telling to its caller."""

    @wraps(service)
    def telling(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        if _watched.get():
            return service(*args, **kwargs)
        watched, by = _Watched(), kwargs["by"]
        assert isinstance(by, Member)
        before = _watched.set(watched)
        try:
            answer = service(*args, **kwargs)
        finally:
            _watched.reset(before)
        if watched.list_id:
            _tell(_changes_since(watched, by), watched.list_id)
        return answer

    return telling


def watch(list_id: int, games: Iterable[Game] = (), event_ids: Iterable[int] = ()) -> None:
    """Note how these stand, before they are changed. The caller holds the list's lock."""
    watched = _watched.get()
    if watched is None:
        return
    if watched.list_id is None:
        watched.list_id, watched.ratings = list_id, _ratings_on(list_id)
    games = list(games)
    watched.unsaved += [game for game in games if game.pk is None]
    new_events = set(event_ids) - watched.events.keys()
    new_games = {game.pk for game in games if game.pk} - watched.games.keys()
    watched.events |= Event.objects.in_bulk(new_events)
    watched.games = _games(new_games, new_events) | watched.games


def _games(ids: Iterable[int], event_ids: Iterable[int]) -> dict[int, Game]:
    return Game.objects.filter(Q(pk__in=list(ids)) | Q(event__in=list(event_ids))).order_by().in_bulk()


def _ratings_on(list_id: int) -> dict[int, int] | None:
    if is_being_worked_out(list_id):
        return None
    return dict(Player.objects.filter(rating_list=list_id).values_list("member", "rating"))


def _changes_since(watched: _Watched, by: Member) -> GameChanges:
    assert watched.list_id
    outside_events = [game.pk for game in watched.games.values() if game.event_id not in watched.events]
    return GameChanges(
        by=by,
        today=Club.current().today(),
        games_before=watched.games,
        games=_games([*outside_events, *(game.pk for game in watched.unsaved if game.pk)], watched.events),
        events_before=watched.events,
        events=Event.objects.in_bulk(list(watched.events)),
        ratings_before=watched.ratings,
        ratings=_ratings_on(watched.list_id),
    )


def _tell(changes: GameChanges, list_id: int) -> None:
    withdraw_all_about(was for was, now in changes.changed_games() if was and not now)
    tell_what_waits(changes)
    with_ratings = tell_results(changes)
    tell_pairings(changes)
    with_ratings += tell_about_events(changes)
    if with_ratings and changes.ratings is None and changes.ratings_before is not None:
        # A large change is worked out as its transaction ends, just before this is called.
        transaction.on_commit(partial(_add_new_ratings, [notice.pk for notice in with_ratings], list_id), robust=True)


@transaction.atomic
def _add_new_ratings(notice_ids: list[int], list_id: int) -> None:
    """If they are still not ready, the notices say nothing of them, and the game's page has them once they are."""
    if (ratings := _ratings_on(list_id)) is not None:
        notices = list(Notice.objects.filter(pk__in=notice_ids))
        for notice in notices:
            notice.facts["rating"] = ratings.get(notice.member_id, 0)
        Notice.objects.bulk_update(notices, ["facts"])
