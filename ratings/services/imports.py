"""Storing a file's games and starting figures. What they reach is found before the write lock is taken."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from django.db import IntegrityError
from django.db.models import Max
from django.utils.translation import gettext as _

from clubhouse.database.bulk import room_for_indexes
from clubhouse.errors import Refusal
from clubhouse.former_names.arguments import former_argument
from clubhouse.models import Import, Member
from clubhouse.services.distinct_pairs import remember_as_distinct
from clubhouse.services.members import require_present, save_members
from ratings.models import Event, Game, Player, RatingList
from ratings.rules.replay import EDITION, Reach, reach_of_change
from ratings.rules.results import POINTS, RATED
from ratings.rules.system import RatedGame, StartingFigures
from ratings.services.forfeits import date_forfeits
from ratings.services.game_writes import next_number
from ratings.services.import_changes import import_starts, rewrite_games
from ratings.services.missing import still_there
from ratings.services.replays import follow_change, lock, reach_of_members
from ratings.services.storing import insert

GAME_COLUMNS = ("rating_list", "number", "played_on", "white", "black", "result", "event", "round", "status")


class NewGame(NamedTuple):
    """Ids below zero are those of a `ListImport`'s new members and events. `event` is 0 for none.

    `into` is the stored game that takes these facts, if there is one.
    """

    day: date
    white: int
    black: int | None
    result: str
    round: int | None
    event: int = 0
    into: int = 0


@former_argument("_replayed", now="_reach")
@dataclass
class ListImport:
    """What one file adds to a list, which may itself be new.

    `filled` are the stored games that give way to the file's: pairings, and members' reports of an event's games. One
    that no game goes `into` is a copy, and is deleted. `distinct` has, by place in `games`, the stored game that each
    was said not to be.
    """

    rating_list: RatingList
    members: Sequence[Member]
    starts: dict[int, StartingFigures] = field(default_factory=dict)
    games: list[NewGame] = field(default_factory=list)
    events: dict[int, Event] = field(default_factory=dict)
    filled: list[int] = field(default_factory=list)
    _ids: dict[int, int] = field(default_factory=dict)
    _reach: Reach | None = None
    # Asked under the lock if the list has changed since the file was read: would reading it now give the same?
    still_fits: Callable[[], bool] | None = None
    record: Import | None = None
    distinct: dict[int, int] = field(default_factory=dict)

    def id_of(self, member: Member) -> int:
        """A member who is not saved yet gets a temporary id, below zero."""
        if member.pk:
            return member.pk
        return self._ids.setdefault(id(member), -1 - len(self._ids))

    def add_event(self, event: Event) -> int:
        key = event.pk or -1 - len(self.events)
        self.events[key] = event
        return key

    def prepare(self) -> None:
        """Find what the file's games reach. This only reads, so it needs no lock."""
        rating_list = self.rating_list
        unsaved = [
            RatedGame(
                day=game.day,
                round=game.round or 0,
                number=number,
                white=game.white,
                black=game.black,
                score=POINTS[game.result][0],
                event=game.event,
                weight=self._weight(game.event),
            )
            for number, game in enumerate(self.games, next_number(rating_list))
            if game.black and game.result in RATED
        ]
        stored = Game.objects.filter(event__in=[key for key in self.events if key > 0]).played()
        replaced = Game.objects.filter(pk__in=self.filled).played()
        gone = set(replaced)
        before, after = {*stored, *replaced}, [*(game for game in stored if game not in gone), *unsaved]
        self._reach = reach_of_change(rating_list.rules, before, after) or Reach(date.max)

    def store(self) -> None:
        """The caller holds a transaction."""
        rating_list = self._lock_and_catch_up()
        assert self._reach

        ids = self._add_members()
        starts = {ids.get(member, member): start for member, start in self.starts.items()}
        reach = replace(self._reach, players=frozenset(ids.get(each, each) for each in self._reach.players))
        reach |= reach_of_members(rating_list, starts)
        self._add_games(ids, self._add_events())
        for key, event in self.events.items():
            if key > 0:
                date_forfeits(event)
        last_player = Player.objects.aggregate(last=Max("pk"))["last"] or 0
        import_starts(self.record, rating_list, starts)
        if reach.players:
            follow_change(rating_list, reach)
        rating_list.players.filter(pk__gt=last_player).update(imported_in=self.record)

    def _add_members(self) -> dict[int, int]:
        """Gives the real id for each temporary one, as `_add_events` does."""
        temporary = [self.id_of(member) for member in self.members]
        for member in self.members:
            member.imported_in = self.record
        save_members(self.members)
        return {key: member.pk for key, member in zip(temporary, self.members, strict=True)}

    def _add_events(self) -> dict[int, int]:
        new_events = [event for key, event in self.events.items() if key < 0]
        for event in new_events:
            event.rating_list, event.imported_in = self.rating_list, self.record
        Event.objects.bulk_create(new_events)
        return {key: event.pk for key, event in self.events.items()}

    def _add_games(self, ids: dict[int, int], events: dict[int, int]) -> None:
        list_id, record_id = self.rating_list.pk, self.record.pk if self.record else None
        confirmed = Game.Status.CONFIRMED.value

        def row(number: int, game: NewGame) -> tuple[object, ...]:
            """In the order of `GAME_COLUMNS`, and then the import. Making a model of each game would be far slower."""
            white = ids.get(game.white, game.white)
            black = ids.get(game.black, game.black) if game.black else None
            facts = game.day.isoformat(), white, black, str(game.result), events.get(game.event), game.round
            return list_id, number, *facts, confirmed, record_id

        def draft(number: int, game: NewGame) -> Game:
            facts = {"played_on": game.day, "white_id": game.white, "black_id": game.black, "result": game.result}
            return Game(number=number, event_id=events.get(game.event), round=game.round, **facts)

        first = next_number(self.rating_list)
        rows = (row(number, game) for number, game in enumerate(self.games, first) if not game.into)
        with room_for_indexes():
            insert(Game, (*GAME_COLUMNS, "imported_in"), rows)
        drafts = {game.into: draft(number, game) for number, game in enumerate(self.games, first) if game.into}
        rewrite_games(self.record, self.filled, drafts)
        if self.distinct:
            added = dict(self.rating_list.games.filter(number__gte=first).values_list("number", "pk"))
            remember_as_distinct(Game, ((added[first + place], other) for place, other in self.distinct.items()))

    def _lock_and_catch_up(self) -> RatingList:
        """The file's reach is found again if anything that it rests on may have changed since `prepare`."""
        if not self.rating_list.pk:
            self._add_the_list()
        seen, rules = self.rating_list.version, self.rating_list.rules
        self.rating_list = lock(self.rating_list.pk)
        players = {*self.starts, *(player for game in self.games for player in (game.white, game.black))}
        require_present(player for player in players if player and player > 0)
        # Taking the lock has itself raised the version by one.
        list_changed = self.rating_list.version != seen + 1
        if list_changed:
            if self.still_fits and not self.still_fits():
                raise Refusal(
                    _(
                        "Someone changed the same games or players on the %(list)s list while this file was being "
                        "read, so nothing was stored. Import it again."
                    )
                    % {"list": self.rating_list}
                )
            self.events |= {key: still_there(Event.objects.all(), key) for key in self.events if key > 0}
        joins_stored_games = self.filled or any(key > 0 for key in self.events)
        if not self._reach or (list_changed and (joins_stored_games or self.rating_list.rules != rules)):
            self.prepare()
        return self.rating_list

    def _add_the_list(self) -> None:
        self.rating_list.edition, self.rating_list.imported_in = EDITION, self.record
        try:
            self.rating_list.save()
        except IntegrityError:
            message = _("Someone has just started a list called %(list)s, so nothing was stored. Import it again.")
            raise Refusal(message % {"list": self.rating_list}) from None

    def _weight(self, event: int) -> str:
        return self.events[event].weight if event else ""
