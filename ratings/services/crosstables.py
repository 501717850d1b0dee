"""An event's standings, with each player's rating, performance and change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ratings.models import Event, Game
from ratings.models.games import EARLIEST_ROUND_FIRST
from ratings.rules.crosstable import Board, Placing, columns, placings
from ratings.rules.results import RATED
from ratings.rules.system import System
from ratings.services.effects import RatingEffect, effects
from ratings.services.events import player_ids


class EventResult(NamedTuple):
    """A player's event. `rating` is the one that they came with, and `first_rating` one that they earned in it."""

    placing: Placing
    rating: int | None
    performance: int | None
    change: float | None
    first_rating: int | None


class Crosstable(NamedTuple):
    """`games` and `columns` go by the game's number, and `showings` has each player's result, the winner's first.

    A result that nobody has confirmed counts as not yet played.
    """

    players: list[int]
    games: dict[int, Game]
    columns: dict[int, int]
    showings: list[EventResult]


def games_in_order(event: Event) -> list[Game]:
    return list(event.games.standing().order_by("played_on", EARLIEST_ROUND_FIRST, "number"))


def boards_of(games: Sequence[Game]) -> list[Board]:
    return [game.board for game in games]


def crosstable(event: Event) -> Crosstable:
    """While the list is being worked out, it has the results and no ratings."""
    rating_list, players, games = event.rating_list, player_ids(event), games_in_order(event)
    rules, boards = rating_list.rules, boards_of(games)
    table = placings(players, boards)
    by_number = {game.number: game for game in games}
    if rating_list.marks:
        results = [EventResult(placing, None, None, None, None) for placing in table]
        return Crosstable(players, by_number, columns(boards), results)
    all_effects = effects(rating_list, games, players)
    effects_on = {placing.player: _effects_on(placing, all_effects) for placing in table}

    rating_now = dict(rating_list.players.filter(member__in=players).values_list("member", "rating"))
    came_with: dict[int, int | None] = {}
    left_with: dict[int, int | None] = {}
    for player, own in effects_on.items():
        if own:
            came_with[player], left_with[player] = own[0].change.before, own[-1].change.after
        else:
            came_with[player], left_with[player] = rating_now.get(player) or None, None
    # An opponent who came unrated counts at the rating that they earned.
    strengths = {player: came_with[player] or left_with[player] for player in effects_on}

    def result_of(placing: Placing) -> EventResult:
        rating, own = came_with[placing.player], effects_on[placing.player]
        return EventResult(
            placing=placing,
            rating=rating or None,
            performance=_performance(rules, placing, strengths),
            change=_rating_change(own) if rating and own else None,
            first_rating=None if rating else left_with[placing.player],
        )

    return Crosstable(players, by_number, columns(boards), [result_of(placing) for placing in table])


def _effects_on(placing: Placing, all_effects: Mapping[tuple[int, int], RatingEffect]) -> list[RatingEffect]:
    keys = [(placing.player, game.board.number) for game in placing.outings]
    return [all_effects[key] for key in keys if key in all_effects]


def _performance(rules: System, placing: Placing, strengths: Mapping[int, int | None]) -> int | None:
    """From the rated games against opponents who have a rating."""
    opponents, score = [], 0.0
    for game in placing.outings:
        strength = strengths[game.opponent] if game.opponent else None
        if strength and game.board.result in RATED:
            opponents.append(strength)
            score += game.points
    return rules.performance(opponents, score) if opponents else None


def _rating_change(own: Sequence[RatingEffect]) -> float:
    """The whole change for a period that the event has to itself, and otherwise what its own games were worth."""
    by_period: dict[int, list[RatingEffect]] = defaultdict(list)
    for effect in own:
        by_period[effect.change.pk].append(effect)
    total = 0.0
    for in_period in by_period.values():
        change, games_in_period = in_period[0].change, len(in_period[0].update.lines)
        if change.before and change.after and len(in_period) == games_in_period:
            total += change.after - change.before
        else:
            total += sum(effect.line.worth or 0.0 for effect in in_period)
    return total
