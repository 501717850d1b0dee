"""Keeping a list's stored ratings equal to a replay of its games.

`work_out` only reads, so an import can call it before it takes the write lock. `store` only writes.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import F, Model, OuterRef, Q, QuerySet, Subquery

from clubhouse import progress
from clubhouse.bulk import insert_rows
from clubhouse.models import Member
from ratings.models import Change, Game, Player, RatingList
from ratings.models.lists import dump
from ratings.rules.replay import EDITION, first_difference, replay
from ratings.rules.system import Played, Start, State

EVER = date.min
# Beyond this many players, reading all of a list's is quicker than naming them.
MOST_NAMED = 500
CHANGE_COLUMNS = ("rating_list", "member", "day", "place", "first_day", "before", "after", "inputs")


@dataclass(frozen=True)
class Replayed:
    """Everything from `since` on. Each change is its row of `CHANGE_COLUMNS`, without the list."""

    since: date
    changes: list[tuple[Any, ...]]
    states: dict[int, State]


def lock(list_id: int) -> RatingList:
    """Every writer begins here, inside its transaction."""
    RatingList.objects.filter(pk=list_id).update(version=F("version") + 1)
    return RatingList.objects.get(pk=list_id)


@contextmanager
def rerating(rating_list: RatingList, games: Iterable[Game], events: Iterable[int] = ()) -> Iterator[None]:
    """Replay whatever the block changes. It may change only these numbered games, and these events."""
    games = list(games)
    event_ids = {*events, *(game.event_id for game in games if game.event_id)}
    numbers = [game.number for game in games if not game.event_id]

    def touched() -> list[Played]:
        return [
            *rating_list.games.filter(number__in=numbers).played(),
            *Game.objects.filter(event__in=event_ids).played(),
        ]

    before = touched()
    yield
    if since := first_difference(rating_list.rules, before, touched()):
        rerate(rating_list, since)


def rerate(rating_list: RatingList, since: date = EVER, members: Collection[int] = ()) -> None:
    store(rating_list, work_out(rating_list, since, members=members))


def rerate_members(rating_list: RatingList, members: Collection[int]) -> None:
    """After their starting figures or dates of birth have changed."""
    rerate(rating_list, first_rated(rating_list, members), members)


def first_rated(rating_list: RatingList, members: Collection[int]) -> date:
    changes = Change.objects.filter(rating_list=rating_list.pk, member__in=members)
    return changes.values_list("day", flat=True).first() or date.max


def work_out(
    rating_list: RatingList,
    since: date,
    *,
    members: Collection[int] = (),
    unsaved: Sequence[Played] = (),
    starts: Mapping[int, Start] | None = None,
) -> Replayed:
    """Replay from a day, with `unsaved` games and `starts` as if stored. `members` get a standing even with no game."""
    system, starts = rating_list.rules, starts or {}
    stored = _games_from(rating_list, system.opening(since), {game.event for game in unsaved if game.event > 0})
    periods = [period for period in system.periods([*stored, *unsaved]) if period.day >= since]
    players = {*members, *starts, *(each for period in periods for game in period.games for each in game.players)}
    if since == EVER:
        players.update(Player.objects.filter(rating_list=rating_list.pk).values_list("member", flat=True))
    else:
        players.update(
            Change.objects.filter(rating_list=rating_list.pk, day__gte=since).values_list("member", flat=True)
        )

    def states_on(day: date) -> dict[int, State]:
        return _states_on(rating_list, day, players, starts)

    states, changes = states_on(since), []
    days = {game.number: game.day.isoformat() for period in periods for game in period.games}
    steps = replay(system, periods, states, lambda day: states_on(min(day, since)))
    for player, period, place, update in progress.track(steps, "Rating the games", 0, "ratings"):
        before, after = system.published(update.before), system.published(update.after)
        first_day, inputs = days[update.lines[0].meeting.game], Change.inputs_of(update, period.weight)
        changes.append((player, period.day.isoformat(), place, first_day, before, after, inputs))
        states[player] = update.after
    return Replayed(since, changes, states)


def store(rating_list: RatingList, replayed: Replayed, ids: Mapping[int, int] | None = None) -> None:
    """`ids` gives the real ids of members who had none when the replay was worked out."""
    system, ids = rating_list.rules, ids or {}
    rating_list.changes.filter(day__gte=replayed.since).delete()
    insert(Change, CHANGE_COLUMNS, ((rating_list.pk, ids.get(row[0], row[0]), *row[1:]) for row in replayed.changes))
    standings = [
        Player(
            rating_list=rating_list,
            member_id=ids.get(member, member),
            rating=system.published(state) or 0,
            games=state.games,
            provisional=system.provisional(state),
            stored_state=dump(state),
        )
        for member, state in replayed.states.items()
    ]
    save_players(standings, ["rating", "games", "provisional", "stored_state"])
    if idle := [ids.get(member, member) for member, state in replayed.states.items() if not state.day]:
        rating_list.players.filter(member__in=idle, start_rating=None, start_floor=None, start_peak=None).delete()
    if replayed.since == EVER:
        RatingList.objects.filter(pk=rating_list.pk).update(edition=EDITION)


def save_players(players: Sequence[Player], fields: list[str]) -> None:
    Player.objects.bulk_create(
        players, update_conflicts=True, unique_fields=["rating_list", "member"], update_fields=fields
    )


def insert(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    by_name = {field.name: field for field in model._meta.concrete_fields}
    insert_rows(model, [by_name[name] for name in fields], rows)


@contextmanager
def rebuilding(seen: RatingList) -> Iterator[None]:
    """Replay a whole list under the settings that `seen` holds. The block runs under its lock, and may save them."""
    replayed = work_out(seen, EVER)
    with transaction.atomic():
        unchanged = lock(seen.pk).version == seen.version + 1
        yield
        current = RatingList.objects.get(pk=seen.pk)
        store(current, replayed if unchanged else work_out(current, EVER))


def recalculate(*, stale_only: bool) -> int:
    """Rebuild lists from their games, and say how many players that was."""
    lists = list(RatingList.objects.exclude(edition=EDITION) if stale_only else RatingList.objects.all())
    for each in lists:
        with rebuilding(each):
            pass
    return Player.objects.filter(rating_list__in=lists).count()


def members_changed(members: Sequence[Member]) -> None:
    """Replay where a date of birth matters and is not the one that was used."""
    born = {member.pk: member.born for member in members}
    players = list(Player.objects.filter(member__in=born))
    for list_id in sorted({player.rating_list_id for player in players}):
        rating_list = lock(list_id)
        system = rating_list.rules
        if changed := [
            player.member_id
            for player in players
            if player.rating_list_id == list_id
            and system.start(player.start._replace(born=born[player.member_id])).born != player.state.born
        ]:
            rerate_members(rating_list, changed)


def _games_from(rating_list: RatingList, day: date, events: set[int]) -> list[Played]:
    """From a day on, with the earlier part of these events and of any that reach that day."""
    games = Game.objects.filter(rating_list=rating_list.pk, played_on__gte=day).played()
    if day == EVER:
        return games
    reaching = events | {game.event for game in games if game.event}
    return [*games, *Game.objects.filter(event__in=reaching, played_on__lt=day).played()]


def _states_on(rating_list: RatingList, day: date, players: set[int], starts: Mapping[int, Start]) -> dict[int, State]:
    """Each player before the periods that end on or after a day. Their next change began from exactly that."""
    few = len(players) <= MOST_NAMED
    rows: QuerySet[Any] = Player.objects.filter(Q(member__in=players) if few else Q(), rating_list=rating_list.pk)
    if day != EVER:
        later = Change.objects.filter(member=OuterRef("member"), rating_list=rating_list.pk, day__gte=day)
        rows = rows.annotate(next_inputs=Subquery(later.values("inputs")[:1]))
    stored = {row.member_id: row for row in rows}
    born = dict(Member.objects.filter(Q(pk__in=players) if few else Q()).values_list("pk", "born"))
    system = rating_list.rules

    def state_of(player: int) -> State:
        row = stored.get(player)
        if row and day != EVER:
            state: State = Change.state_before(row.next_inputs) if row.next_inputs else row.state
            if state.day:
                return state
        start = starts.get(player) or (row.start if row else Start())
        return system.start(start._replace(born=born.get(player)))

    return {player: state_of(player) for player in players}
