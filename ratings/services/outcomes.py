"""What an action did to a list, found by looking before and after it. Messages are made from this."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

from django.db import transaction
from django.db.models import QuerySet

from ratings.models import Event, Game
from ratings.models.lists import is_being_worked_out
from ratings.rules.replay import reach_of_change
from ratings.rules.results import FORFEITS, GameResult
from ratings.services.forecasts import Forecaster, ratings_on
from ratings.services.replays import lock
from ratings.services.working_out import Supposed


class GameEffect(Enum):
    """How an action changed one game."""

    ENTERED = auto()
    FORFEITED = auto()
    DOUBLE_FORFEIT = auto()
    CORRECTED = auto()
    CONFIRMED = auto()
    DISPUTED = auto()
    REOPENED = auto()
    REDATED = auto()
    PAIRED = auto()
    PAIRING_CHANGED = auto()
    TAKEN_OFF = auto()
    DELETED = auto()
    RESTORED = auto()


@dataclass(frozen=True)
class RatingMove:
    """None is unrated."""

    member_id: int
    before: int | None
    after: int | None


@dataclass
class ListChanges:
    """`games` counts the games that changed, by how.

    No move is known while ratings are `being_worked_out`. Nor is one if they were before the action, which was then
    `rated_with_another_change`.
    """

    moves: list[RatingMove] = field(default_factory=list)
    games: Counter[GameEffect] = field(default_factory=Counter)
    being_worked_out: bool = False
    rated_with_another_change: bool = False


@contextmanager
def tracking_changes(list_id: int, games: QuerySet[Game] | None = None) -> Iterator[ListChanges]:
    """Run a block under a list's lock, and find what it did to the ratings and to these games.

    What this yields is filled in when the block ends.
    """
    changes = ListChanges()
    tracked = Game.objects.none() if games is None else games
    with transaction.atomic():
        changes.rated_with_another_change = bool(lock(list_id).marks)
        ratings_before, before = ratings_on(list_id), tracked.all().in_bulk()
        yield changes
        _note_ratings(changes, list_id, ratings_before)
        after = tracked.all().in_bulk()
    if changes.being_worked_out:
        # A large change is worked out as its transaction ends.
        _note_ratings(changes, list_id, ratings_before)
    effects = (_effect(before.get(pk), after.get(pk)) for pk in before.keys() | after.keys())
    changes.games.update(effect for effect in effects if effect)


def _note_ratings(changes: ListChanges, list_id: int, before: Mapping[int, int]) -> None:
    changes.being_worked_out = is_being_worked_out(list_id)
    if not changes.being_worked_out and not changes.rated_with_another_change:
        changes.moves = moves_between(before, ratings_on(list_id))


def moves_between(before: Mapping[int, int], after: Mapping[int, int]) -> list[RatingMove]:
    """The largest first."""
    moves = [
        RatingMove(member, before.get(member), after.get(member))
        for member in sorted(before.keys() | after.keys())
        if before.get(member) != after.get(member)
    ]
    return sorted(moves, key=lambda move: -abs((move.after or 0) - (move.before or 0)))


def moves_without(event: Event) -> list[RatingMove]:
    """What deleting an event would do to its list. Nothing is written."""
    games = event.games.played()
    reach = reach_of_change(event.rating_list.rules, games, [])
    if not reach:
        return []
    without = {game.number for game in games}
    return moves_between(*Forecaster({}).ratings(event.rating_list, reach, Supposed(without=without)))


def _effect(before: Game | None, after: Game | None) -> GameEffect | None:
    if after is None:
        return GameEffect.TAKEN_OFF
    if before is None:
        return _new_result(after) if after.result else GameEffect.PAIRED
    if before.result != after.result:
        if after.result == GameResult.NOT_YET:
            return GameEffect.REOPENED
        return GameEffect.CORRECTED if before.result and after.result not in FORFEITS else _new_result(after)
    if (before.white_id, before.black_id, before.round) != (after.white_id, after.black_id, after.round):
        return GameEffect.CORRECTED if after.result else GameEffect.PAIRING_CHANGED
    effect = _new_status(before, after) if before.status != after.status else None
    if effect:
        return effect
    return GameEffect.REDATED if before.played_on != after.played_on else None


def _new_result(game: Game) -> GameEffect:
    if game.result == GameResult.DOUBLE_FORFEIT:
        return GameEffect.DOUBLE_FORFEIT
    return GameEffect.FORFEITED if game.result in FORFEITS else GameEffect.ENTERED


def _new_status(before: Game, after: Game) -> GameEffect | None:
    if before.status == Game.Status.DELETED:
        return GameEffect.RESTORED
    effects: dict[str, GameEffect] = {
        Game.Status.CONFIRMED: GameEffect.CONFIRMED,
        Game.Status.DISPUTED: GameEffect.DISPUTED,
        Game.Status.DELETED: GameEffect.DELETED,
    }
    return effects.get(after.status)
