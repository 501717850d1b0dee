"""Replaying what a change reaches, and finding which stored rows that makes wrong. Nothing here writes.

A player is *reached* once their figures may differ from what is stored. Until then their stored rows stand, and give
the states from which their opponents are rated.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from typing import NamedTuple

from django.db.models import OuterRef, Subquery
from django.utils.translation import gettext as _

from clubhouse.models import Member
from clubhouse.services import progress
from ratings.models import Change, Game, Player, RatingList
from ratings.models.lists import START_FIELDS, state_from, update_from
from ratings.rules.replay import Reach, replay
from ratings.rules.system import Period, PlayerState, RatedGame, StartingFigures, States

# Replaying since this day replays the whole list.
EVER = date.min
# Beyond this many players, reading all of a list's is quicker than naming them.
MOST_NAMED = 500


class ChangeRow(NamedTuple):
    """A `Change` without its list, ready to insert. Its days are ISO text. A model for each would be far slower."""

    member: int
    day: str
    place: int
    first_day: str
    before: int | None
    after: int | None
    inputs: str


class OutdatedRow(NamedTuple):
    """A stored `Change` that is wrong. Its day is ISO text. A `replacement` is for the same player and period."""

    id: int
    day: str
    replacement: ChangeRow | None = None


@dataclass(frozen=True)
class ReplayedRatings:
    """From `since` on, the `changes` that are not stored, and the `outdated` rows. `states` are of everyone reached."""

    since: date
    changes: list[ChangeRow]
    states: dict[int, PlayerState]
    # The dates of birth that it was worked out from, by member.
    born: dict[int, date | None] = field(default_factory=dict)
    outdated: list[OutdatedRow] = field(default_factory=list)

    @property
    def additions(self) -> list[ChangeRow]:
        """The changes that take no stored row's place."""
        replacements = {row.replacement for row in self.outdated}
        return [row for row in self.changes if row not in replacements]


@dataclass(frozen=True)
class Supposed:
    """Facts to replay as if they were stored. `without` has the numbers of games to leave out."""

    unsaved: Sequence[RatedGame] = ()
    without: Collection[int] = ()
    starts: Mapping[int, StartingFigures] = field(default_factory=dict)
    born: Mapping[int, date | None] = field(default_factory=dict)


class _Stored(NamedTuple):
    id: int
    row: ChangeRow


class _Difference(NamedTuple):
    """A row as it should be, the state that it leaves, and the row that is stored in its place."""

    row: ChangeRow
    after: PlayerState
    stored: ChangeRow | None


def replay_reach(rating_list: RatingList, reach: Reach, supposed: Supposed | None = None) -> ReplayedRatings:
    """Whatever is stored outside the `reach` must be right."""
    run = _PartialReplay(rating_list, reach, supposed or Supposed())
    changes = [difference.row for difference in run.differences()]
    return ReplayedRatings(reach.since, changes, run.reached, run.born, run.outdated)


def moves_any_rating(rating_list: RatingList, reach: Reach, supposed: Supposed) -> bool:
    """At any time, and by however little. It stops at the first that it finds."""
    run = _PartialReplay(rating_list, reach, supposed)
    with closing(run.differences()) as differences:
        return any(
            not stored or stored.before != row.before or run.state_after(stored).rating != after.rating
            for row, after, stored in differences
        )


def dates_of_birth(players: Collection[int]) -> dict[int, date | None]:
    members = Member.objects.filter(pk__in=list(players)) if len(players) <= MOST_NAMED else Member.objects.all()
    known = dict(members.order_by().values_list("pk", "born"))
    return {player: known.get(player) for player in players}


class _PartialReplay:
    def __init__(self, rating_list: RatingList, reach: Reach, supposed: Supposed) -> None:
        self.list_id, self.system = rating_list.pk, rating_list.rules
        self.since, self.supposed = reach.since, supposed
        self.periods = self._periods()
        self.periods_on = {day: list(periods) for day, periods in groupby(self.periods, lambda period: period.day)}
        self.born: dict[int, date | None] = {}
        self.outdated: list[OutdatedRow] = []
        # Each player who has been reached, as they now stand.
        self.reached = self._states_on(self.since, {*reach.players, *(self._everyone() if reach.everyone else ())})
        # For each of the others, the latest of their rows that the replay has passed.
        self._passed: dict[int, ChangeRow] = {}
        # The day's stored rows, and the states that they began from, by player and place.
        self._todays_rows: dict[tuple[int, int], _Stored] = {}
        self._todays_states: dict[tuple[int, int], PlayerState] = {}
        self._unread = _stored_rows(self.list_id, self.since)
        self._next: _Stored | None = None
        self._days = progress.track(self.periods_on, _("Rating the games"), len(self.periods_on), _("days"))

    def differences(self) -> Generator[_Difference]:
        """In order of day. `reached` and `outdated` are complete when it ends."""
        system = self.system
        days = {game.number: game.day.isoformat() for period in self.periods for game in period.games}
        with closing(self._unread):
            self._next = next(self._unread, None)
            for player, period, place, update in replay(system, self.periods, {}, self._earlier, self._narrow):
                row = ChangeRow(
                    member=player,
                    day=period.day.isoformat(),
                    place=place,
                    first_day=days[update.lines[0].meeting.game],
                    before=system.published(update.before),
                    after=system.published(update.after),
                    inputs=Change.inputs_of(update, period.weight),
                )
                stored = self._todays_rows.get((player, place))
                differs = not stored or stored.row != row
                if differs or player in self.reached:
                    self.reached[player] = update.after
                if differs:
                    if stored:
                        self.outdated.append(OutdatedRow(stored.id, row.day, row))
                    yield _Difference(row, update.after, stored.row if stored else None)
            self._discard(list(self._read_up_to(date.max.isoformat())))

    def state_after(self, row: ChangeRow) -> PlayerState:
        return update_from(self.system, date.fromisoformat(row.day), row.inputs).after

    def _narrow(self, period: Period, place: int) -> tuple[States, set[int]]:
        if place == 0:
            self._begin_day(next(self._days))
        present, changed = {}, set()
        for game in period.games:
            for player in game.players:
                if player in self.reached:
                    present[player] = self.reached[player]
                    changed.add(player)
                else:
                    present[player] = self._todays_states[player, place]
                    self._passed[player] = self._todays_rows[player, place].row
        return present, changed

    def _begin_day(self, day: date) -> None:
        """A period that comes, goes or moves also reaches all whose rows are no longer where their games are."""
        games: dict[tuple[int, int], list[int]] = defaultdict(list)
        for place, period in enumerate(self.periods_on[day]):
            for game in period.games:
                games[game.white, place].append(game.number)
                games[game.black, place].append(game.number)
        today, strays = day.isoformat(), []
        self._todays_rows, self._todays_states = {}, {}
        for stored in self._read_up_to(today):
            key = stored.row.member, stored.row.place
            if stored.row.day == today and key in games and key not in self._todays_rows:
                self._todays_rows[key] = stored
            else:
                strays.append(stored)
        self._discard(strays)
        unchecked = [key for key in games if key[0] not in self.reached]
        self._reach({player for player, place in unchecked if not self._stands(player, place, games[player, place])})

    def _stands(self, player: int, place: int, games: list[int]) -> bool:
        """Whether the player's stored row is for these games. If so, the state that it began from is kept."""
        stored = self._todays_rows.get((player, place))
        if not stored:
            return False
        before, meetings, _weight = json.loads(stored.row.inputs)
        self._todays_states[player, place] = state_from(before)
        return [number for number, *_rest in meetings] == games

    def _discard(self, rows: Sequence[_Stored]) -> None:
        self.outdated += [OutdatedRow(stored.id, stored.row.day) for stored in rows]
        self._reach({stored.row.member for stored in rows if stored.row.member not in self.reached})

    def _reach(self, players: set[int]) -> None:
        self.reached |= {player: self.state_after(self._passed[player]) for player in players if player in self._passed}
        self.reached |= self._states_on(self.since, [player for player in players if player not in self._passed])

    def _read_up_to(self, day: str) -> Iterator[_Stored]:
        while self._next and self._next.row.day <= day:
            yield self._next
            self._next = next(self._unread, None)

    def _periods(self) -> list[Period]:
        """An event is read whole, even if it began earlier."""
        first_day, supposed = self.system.opening(self.since), self.supposed
        games = Game.objects.filter(rating_list=self.list_id, played_on__gte=first_day).played()
        events = {game.event for game in (*games, *supposed.unsaved) if game.event}
        if first_day != EVER:
            games += Game.objects.filter(event__in=events, played_on__lt=first_day).played()
        games = [*(game for game in games if game.number not in supposed.without), *supposed.unsaved]
        return [period for period in self.system.periods(games) if period.day >= self.since]

    def _everyone(self) -> set[int]:
        players = {player for period in self.periods for game in period.games for player in game.players}
        if self.since == EVER:
            players.update(Player.objects.filter(rating_list=self.list_id).values_list("member", flat=True))
        return players

    def _earlier(self, day: date) -> States:
        """For the players of the events that began on a day before the first period."""
        games = (game for period in self.periods for game in period.games if game.began == day)
        return self._states_on(min(day, self.since), {player for game in games for player in game.players})

    def _states_on(self, day: date, players: Collection[int]) -> dict[int, PlayerState]:
        """Before the periods that end on or after a day. It reads nothing later, which may be half worked out."""
        if not players:
            return {}
        states = {}
        if day != EVER:
            earlier = Change.objects.filter(member=OuterRef("pk"), rating_list=self.list_id, day__lt=day)
            latest = Subquery(earlier.order_by("-day", "-place").values("pk")[:1])
            members = Member.objects.filter(pk__in=list(players)).order_by()
            rows = Change.objects.filter(pk__in=members.annotate(latest=latest).values("latest")).order_by()
            for member, rated_on, inputs in rows.values_list("member", "day", "inputs"):
                states[member] = update_from(self.system, rated_on, inputs).after
        return states | self._starting_states([player for player in players if player not in states])

    def _starting_states(self, players: Sequence[int]) -> dict[int, PlayerState]:
        if not players:
            return {}
        rows = Player.objects.filter(rating_list=self.list_id, member__in=players)
        figures = rows.values_list("member", *(f"start_{name}" for name in START_FIELDS))
        starts = {**{member: StartingFigures(*start) for member, *start in figures}, **self.supposed.starts}
        born = {player: self.supposed.born.get(player, day) for player, day in dates_of_birth(players).items()}
        self.born = born | self.born
        return {
            player: self.system.start(starts.get(player, StartingFigures())._replace(born=born[player]))
            for player in players
        }


def _stored_rows(list_id: int, since: date) -> Generator[_Stored]:
    """In order of day. Close it, because an open cursor keeps SQLite's connection from writing."""
    rows = Change.objects.filter(rating_list=list_id, day__gte=since).order_by("day")
    for pk, member, day, place, first_day, *figures in rows.values_list("pk", *ChangeRow._fields).iterator():
        yield _Stored(pk, ChangeRow(member, day.isoformat(), place, first_day.isoformat(), *figures))
