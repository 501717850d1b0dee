"""Running a system over a list's games, from nothing or from a day.

A *replay* rates the periods in order, each from the states that the one before left. `system.py` defines the terms.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from datetime import date
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from ratings.rules.system import Period, PlayerState, RatedGame, RatingUpdate, States, System

# Raise this when a rule or `PlayerState` changes, and every list is rebuilt at the next start.
EDITION = 1


class ReplayStep(NamedTuple):
    """One player in one period. `place` orders the periods that end on one day."""

    player: int
    period: Period
    place: int
    update: RatingUpdate


@dataclass(frozen=True)
class Reach:
    """What a change can alter: the periods that end on or after `since`.

    In those it alters only these `players` and whoever it spreads to through their games, unless it is for `everyone`.
    """

    since: date
    players: frozenset[int] = frozenset()
    everyone: bool = False

    def __or__(self, other: "Reach") -> "Reach":
        return Reach(min(self.since, other.since), self.players | other.players, self.everyone or other.everyone)


# Gets a period and its place. Gives the state before it of each of its players, and those who are not as they were
# when it was last rated.
Narrowing = Callable[[Period, int], tuple[States, AbstractSet[int]]]


def replay(
    system: System,
    periods: Sequence[Period],
    opening: States,
    states_on: Callable[[date], States] = lambda day: {},
    narrow: Narrowing | None = None,
) -> Iterator[ReplayStep]:
    """`opening` has every player as they were before these periods. `states_on` reaches back before those.

    With `narrow`, which takes the place of `opening`, a player has a step only where it could come out differently.
    """
    states, states_on = dict(opening), cache(states_on)
    # An event that runs over several periods may be rated from the states when it began, so those are kept.
    has_long_events = any(game.began for period in periods for game in period.games)
    before_each_period: dict[int, list[tuple[date, PlayerState]]] = defaultdict(list)

    def earlier(player: int, day: date) -> PlayerState:
        if day < system.opening(periods[0].day) and player in states_on(day):
            return states_on(day)[player]
        history = before_each_period[player]
        return history[bisect_left(history, day, key=itemgetter(0))][1]

    day, place = None, 0
    for period in periods:
        place = place + 1 if period.day == day else 0
        day = period.day
        if narrow:
            present, changed = narrow(period, place)
        else:
            present = {player: states[player] for game in period.games for player in game.players}
            changed = present.keys()
        if has_long_events:
            for player, state in present.items():
                before_each_period[player].append((day, state))
        if not changed:
            continue
        part, to_rate = (period, changed) if len(changed) == len(present) else _part_reached(system, period, changed)
        for player, meetings in system.sheets(part, present, earlier).items():
            if player in to_rate:
                update = system.update(present[player], meetings, period.day, period.weight)
                states[player] = update.after
                yield ReplayStep(player, period, place, update)


def _part_reached(system: System, period: Period, changed: AbstractSet[int]) -> tuple[Period, AbstractSet[int]]:
    """The players whose sheets the changed ones can alter, after the games that are needed to work those out."""
    if system.steps_of_influence is None:
        return period, {player for game in period.games for player in game.players}

    def games_of(players: AbstractSet[int]) -> list[RatedGame]:
        return [game for game in period.games if game.white in players or game.black in players]

    def with_opponents(players: AbstractSet[int], steps: int) -> AbstractSet[int]:
        for _step in range(steps):
            players = {player for game in games_of(players) for player in game.players}
        return players

    to_rate = with_opponents(changed, system.steps_of_influence)
    needed = with_opponents(to_rate, system.steps_of_influence - 1)
    return period._replace(games=tuple(games_of(needed))), to_rate


def reach_of_change(system: System, old: Iterable[RatedGame], new: Iterable[RatedGame]) -> Reach | None:
    """None if no rating can move. Both must hold the whole of any event that they touch."""
    before, after = set(system.periods(old)), set(system.periods(new))
    if before == after:
        return None
    gone = {game for period in before - after for game in period.games}
    come = {game for period in after - before for game in period.games}
    players = frozenset(player for game in gone ^ come for player in game.players)
    return Reach(min(period.day for period in before ^ after), players)
