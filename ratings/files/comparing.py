"""Comparing a file's games with those that a list has, and with those that it had until somebody changed them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from django.db.models import F, Q

from ratings.files.game_rows import ImportedGameRow
from ratings.files.placeholders import is_surely_nobody
from ratings.files.row_results import BYE_WORTH
from ratings.files.trf_rounds import games_as_exported
from ratings.models import ErasedGame, Event, Game, Player, Revision
from ratings.models.events import name_digest
from ratings.rules.results import POINTS, GameResult
from ratings.rules.sameness import (
    LEAST_SHARE_TO_HOLD_BACK,
    AlikeGames,
    Difference,
    EventKey,
    GameFacts,
    KeyedGame,
    events_of,
    pair_equals,
    pair_off,
    shares_in_common,
    without_coincidences,
    without_return_games,
)
from ratings.services.lookalikes import days_around, facts_in, facts_of
from ratings.services.working_out import MOST_NAMED


class LaterChange(Enum):
    """What has been done here, since it was first stored, to a game that a file has."""

    DELETED = auto()
    CORRECTED = auto()


class _EarlierVersion(NamedTuple):
    later_change: LaterChange
    was_imported: bool


class GameComparison:
    """A row is known by its place in `game_rows`, and a stored game by its id. Each game stands for at most one row.

    - `equal` has the rows that the list has exactly.
    - `alike` has, by row, those that it probably has or once had.
    - `renamed` has, by the digest of the file's name for it, an event that is here under another name.
    - `now` has, by id, each stored game that has not been deleted.

    `name_heirs` is for members who have been renamed. It gives, for each, the file's players who now have the old name.
    """

    def __init__(
        self,
        list_id: int,
        events: Mapping[int, Event],
        game_rows: Sequence[ImportedGameRow],
        name_heirs: Mapping[int, list[int]],
    ) -> None:
        self.equal: list[AlikeGames] = []
        self.alike: dict[int, AlikeGames] = {}
        self.renamed: dict[EventKey, Event] = {}
        self.now: dict[int, GameFacts] = {}
        self._events, self._name_heirs = events, name_heirs
        self._event_ids: dict[int, int] = {}
        self._earlier: dict[KeyedGame, _EarlierVersion] = {}
        self._digest = cache(name_digest)
        if list_id and game_rows:
            self._compare(
                list_id, [KeyedGame(index, self._facts(game_row)) for index, game_row in enumerate(game_rows)]
            )

    def later_change(self, match: AlikeGames) -> LaterChange | None:
        earlier = self._earlier.get(match.stored)
        return earlier.later_change if earlier else None

    def event_of(self, match: AlikeGames) -> Event | None:
        return self._events.get(self._event_ids.get(match.stored.key, 0))

    def _facts(self, game_row: ImportedGameRow) -> GameFacts:
        game = game_row.game
        return GameFacts(game.day, game.white, game.black, game.result, game.round, self._key(game_row.event))

    def _key(self, event: str) -> EventKey:
        return self._digest(event) if event else 0

    def _compare(self, list_id: int, rows: list[KeyedGame]) -> None:
        scope = self._scope(rows)
        self._load_games(list_id, scope)
        standing = [KeyedGame(pk, facts) for pk, facts in self.now.items()]
        self.equal, left = pair_equals(rows, standing)
        if not left or self._match_our_own_trf(rows):
            return
        self._load_history(list_id, scope)
        self._load_erased(list_id, scope)
        self._find_alike(list_id, rows, left, standing)

    def _find_alike(
        self, list_id: int, rows: list[KeyedGame], left: list[KeyedGame], standing: list[KeyedGame]
    ) -> None:
        """Match the rows that are `left` with the games, and earlier versions of games, that no row has taken."""
        taken = {match.stored.key for match in self.equal}
        stored = [*self._earlier, *standing]
        if any(row.facts.black is None for row in left):
            stored += _byes_stored_as_games(list_id, standing)
        free = [each for known in stored if known.key not in taken for each in self._under_each_name(known)]
        unmatched = (known for known in standing if known.key not in taken)
        matches = without_return_games(pair_off(left, free, self._is_allowed), left, unmatched)
        shares = shares_in_common(matches, rows, stored)
        for match in without_coincidences(matches, shares, LEAST_SHARE_TO_HOLD_BACK):
            if not match.differences and not self.later_change(match):
                self.equal.append(match)
                continue
            self.alike[match.arriving.key] = match
            event = self.event_of(match)
            if event and events_of(match) in shares:
                self.renamed.setdefault(match.arriving.facts.event, event)

    def _match_our_own_trf(self, rows: Sequence[KeyedGame]) -> bool:
        """Whether the rows are an event's export, which can give its games other rounds and days than they have."""
        first = rows[0].facts
        if first.round != 1 or not all(row.facts.round and row.facts.event == first.event for row in rows):
            return False
        # Only an event with games on the file's days can have given it.
        for event_id in sorted(set(self._event_ids.values())):
            event = self._events[event_id]
            if self._key(event.name) != first.event:
                continue
            if matches := self._pair_with_export(rows, event):
                self.now.update(match.stored for match in matches)
                self.equal = [match for match in matches if not match.differences]
                self.alike = {match.arriving.key: match for match in matches if match.differences}
                return True
        return False

    def _pair_with_export(self, rows: Sequence[KeyedGame], event: Event) -> list[AlikeGames]:
        """Each row with its stored game, if the event's TRF would have every row. Otherwise there are no matches."""
        stored, exported = {}, []
        for game, number, day in games_as_exported(event):
            stored[game.pk] = facts = self._with_event(game.pk, facts_of(game))
            exported.append(KeyedGame(game.pk, facts._replace(round=number, day=day)))
        matches, left = pair_equals(rows, exported)
        return [] if left else [AlikeGames(row, KeyedGame(game.key, stored[game.key])) for row, game in matches]

    def _is_allowed(self, match: AlikeGames) -> bool:
        """A game that is gone holds back the row that it came from, and not one that puts it right."""
        earlier = self._earlier.get(match.stored)
        if not earlier:
            return True
        if earlier.was_imported:
            return not match.differences & (Difference.COLOURS | Difference.DAY | Difference.OUTCOME)
        return not match.differences

    def _under_each_name(self, known: KeyedGame) -> Iterator[KeyedGame]:
        """The game as it is stored, and then as a file that uses its players' former names would be read."""
        yield known
        facts = known.facts
        if facts.white not in self._name_heirs and facts.black not in self._name_heirs:
            return
        whites = [facts.white, *self._name_heirs.get(facts.white, ())]
        blacks = [facts.black, *self._name_heirs.get(facts.black or 0, ())]
        for white, black in product(whites, blacks):
            other = KeyedGame(known.key, facts._replace(white=white, black=black))
            if other != known:
                if known in self._earlier:
                    self._earlier[other] = self._earlier[known]
                yield other

    def _scope(self, rows: Collection[KeyedGame]) -> Q:
        """The stored games worth comparing: those near the file's days and, in a small file, of its players."""
        days = [row.facts.day for row in rows]
        scope = Q(played_on__range=days_around(min(days), max(days))) & ~Q(result=GameResult.NOT_YET)
        players = {player for row in rows for player in (row.facts.white, row.facts.black) if player}
        players.update(self._name_heirs)
        if len(players) > MOST_NAMED:
            return scope
        return scope & (Q(white__in=players) | Q(black__in=players))

    def _load_games(self, list_id: int, scope: Q) -> None:
        games = Game.objects.filter(scope, rating_list=list_id).order_by("number")
        for facts, (pk, status) in facts_in(games, "pk", "status"):
            named = self._with_event(pk, facts)
            if status == Game.Status.DELETED:
                self._remember(pk, named, LaterChange.DELETED, was_imported=not facts.reporter)
            else:
                self.now[pk] = named

    def _load_history(self, list_id: int, scope: Q) -> None:
        unchanged = {name: F(f"game__{name}") for name in ("played_on", "white", "black", "result")}
        revisions = Revision.objects.filter(scope, game__rating_list=list_id)
        revisions = revisions.filter(Q(action=Revision.Action.IMPORTED) | ~Q(**unchanged))
        columns = ("played_on", "white", "black", "result", "round", "game__event")
        rows: Iterator[Any] = revisions.values_list("game", "game__status", "action", *columns).iterator()
        for pk, status, action, *facts in rows:
            version = self._with_event(pk, GameFacts(*facts))
            if pk in self.now and self.now[pk].essentials == version.essentials:
                continue
            later_change = LaterChange.DELETED if status == Game.Status.DELETED else LaterChange.CORRECTED
            self._remember(pk, version, later_change, was_imported=action == Revision.Action.IMPORTED)

    def _load_erased(self, list_id: int, scope: Q) -> None:
        columns = ("played_on", "white", "black", "result", "round", "event_digest")
        rows: Iterator[Any] = (
            ErasedGame.objects.filter(scope, rating_list=list_id).values_list("pk", *columns).iterator()
        )
        for pk, *facts in rows:
            # The key is below zero, so that it is no game's id.
            self._remember(-pk, GameFacts(*facts), LaterChange.DELETED, was_imported=True)

    def _with_event(self, pk: int, facts: GameFacts) -> GameFacts:
        """A file knows an event by its name, not its id."""
        event = self._events.get(int(facts.event or 0))
        if not event:
            return facts._replace(event=0)
        self._event_ids[pk] = event.pk
        return facts._replace(event=self._key(event.name))

    def _remember(self, key: int, facts: GameFacts, later_change: LaterChange, *, was_imported: bool) -> None:
        version = KeyedGame(key, facts._replace(reporter=None, unconfirmed=False))
        if was_imported or version not in self._earlier:
            self._earlier[version] = _EarlierVersion(later_change, was_imported)


def _byes_stored_as_games(list_id: int, stored: Iterable[KeyedGame]) -> Iterator[KeyedGame]:
    """Earlier versions made a member of "BYE". Each game against one is given as the bye that its row now is."""
    names = Player.objects.filter(rating_list=list_id).values_list("member", "member__name")
    nobodies = {member for member, name in names if is_surely_nobody(name)}
    if not nobodies:
        return
    for key, game in stored:
        for_white, for_black = POINTS[game.result]
        for player, opponent, points in ((game.white, game.black, for_white), (game.black, game.white, for_black)):
            if player and points and opponent in nobodies:
                yield KeyedGame(key, game._replace(white=player, black=None, result=BYE_WORTH[points]))
