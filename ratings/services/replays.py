"""Keeping a list's stored ratings equal to a replay of its games.

`work_out` only reads, so an import can call it before it takes the write lock. `store` only writes.

A replay has two kinds of input. The list's settings, games, events and starting figures change only under its lock,
which raises its version. Dates of birth belong to members and change without it, so a replay keeps those that it used.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, Model, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from clubhouse.database.bulk import insert_rows
from clubhouse.models import Member
from clubhouse.services import progress
from ratings.models import Change, Entrant, Game, Player, RatingList
from ratings.models.lists import dump
from ratings.rules.replay import EDITION, first_difference, replay
from ratings.rules.system import Period, PlayerState, RatedGame, StartingFigures, System
from ratings.services.missing import Deleted, still_there
from ratings.services.notices.watching import watch

# Replaying since this day replays the whole list.
EVER = date.min
# Beyond this many players, reading all of a list's is quicker than naming them.
MOST_NAMED = 500
CHANGE_COLUMNS = ("rating_list", "member", "day", "place", "first_day", "before", "after", "inputs")


class ChangeRow(NamedTuple):
    """A `Change` without its list, ready to insert. Its days are ISO text. A model for each would be far slower."""

    member: int
    day: str
    place: int
    first_day: str
    before: int | None
    after: int | None
    inputs: str


@dataclass(frozen=True)
class ReplayedRatings:
    """Every change from `since` on, and the state in which that leaves each player."""

    since: date
    changes: list[ChangeRow]
    states: dict[int, PlayerState]
    # The dates of birth that it was worked out from, by member.
    born: dict[int, date | None] = field(default_factory=dict)


def lock(list_id: int) -> RatingList:
    """Every writer begins here, inside its transaction."""
    RatingList.objects.filter(pk=list_id).update(version=F("version") + 1)
    return still_there(RatingList.objects.all(), list_id)


def births_are_unchanged(replayed: ReplayedRatings, ids: Mapping[int, int] | None = None) -> bool:
    """`ids` is as for `store`."""
    used = {(ids or {}).get(member, member): born for member, born in replayed.born.items()}
    now = _dates_of_birth(used)
    return all(now.get(member) == born for member, born in used.items())


@contextmanager
def rerating(rating_list: RatingList, games: Iterable[Game], events: Iterable[int] = ()) -> Iterator[None]:
    """Replay whatever the block changes. It may change only these numbered games, and these events."""
    games = list(games)
    event_ids = {*events, *(game.event_id for game in games if game.event_id)}
    numbers = [game.number for game in games if not game.event_id]

    def touched() -> list[RatedGame]:
        return [
            *rating_list.games.filter(number__in=numbers).played(),
            *Game.objects.filter(event__in=event_ids).played(),
        ]

    watch(rating_list.pk, games, event_ids)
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
    """The last day of the earliest period that any of them is in, or the end of time if there is none."""
    changes = Change.objects.filter(rating_list=rating_list.pk, member__in=members)
    return changes.values_list("day", flat=True).first() or date.max


def work_out(
    rating_list: RatingList,
    since: date,
    *,
    members: Collection[int] = (),
    unsaved: Sequence[RatedGame] = (),
    starts: Mapping[int, StartingFigures] | None = None,
    without: Collection[int] = (),
) -> ReplayedRatings:
    """Replay from a day, with `unsaved` games and `starts` as if stored, and `without` the games of those numbers.

    `members` get a standing even with no game.
    """
    system, starts = rating_list.rules, starts or {}
    stored = _games_from(rating_list, system.opening(since), {game.event for game in unsaved if game.event > 0})
    stored = [game for game in stored if game.number not in without]
    periods = [period for period in system.periods([*stored, *unsaved]) if period.day >= since]
    players = {*members, *starts, *(each for period in periods for game in period.games for each in game.players)}
    if since == EVER:
        players.update(Player.objects.filter(rating_list=rating_list.pk).values_list("member", flat=True))
    else:
        players.update(
            Change.objects.filter(rating_list=rating_list.pk, day__gte=since).values_list("member", flat=True)
        )

    born = _dates_of_birth(players)
    return _replayed(system, periods, since, born, lambda day: _states_on(rating_list, day, born, starts))


def work_out_afresh(
    rating_list: RatingList, games: Sequence[RatedGame], starts: Mapping[int, StartingFigures]
) -> ReplayedRatings:
    """Replay games that need not be stored, from nothing. `starts` has every player, with their date of birth."""
    system = rating_list.rules

    def states_on(day: date) -> dict[int, PlayerState]:
        return {member: system.start(start) for member, start in starts.items()}

    born = {member: start.born for member, start in starts.items()}
    return _replayed(system, system.periods(games), EVER, born, states_on)


def _replayed(
    system: System,
    periods: Sequence[Period],
    since: date,
    born: dict[int, date | None],
    states_on: Callable[[date], dict[int, PlayerState]],
) -> ReplayedRatings:
    states, changes = states_on(since), []
    days = {game.number: game.day.isoformat() for period in periods for game in period.games}
    steps = replay(system, periods, states, lambda day: states_on(min(day, since)))
    for player, period, place, update in progress.track(steps, _("Rating the games"), 0, _("ratings")):
        before, after = system.published(update.before), system.published(update.after)
        first_day, inputs = days[update.lines[0].meeting.game], Change.inputs_of(update, period.weight)
        changes.append(ChangeRow(player, period.day.isoformat(), place, first_day, before, after, inputs))
        states[player] = update.after
    return ReplayedRatings(since, changes, states, born)


def store(rating_list: RatingList, replayed: ReplayedRatings, ids: Mapping[int, int] | None = None) -> None:
    """`ids` gives the real ids of members who had none when the replay was worked out."""
    system, ids = rating_list.rules, ids or {}
    rating_list.changes.filter(day__gte=replayed.since).delete()
    rows = ((rating_list.pk, ids.get(row.member, row.member), *row[1:]) for row in replayed.changes)
    insert(Change, CHANGE_COLUMNS, rows)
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
    # Someone with no rated game stays on the list only if they have starting figures.
    if idle := [ids.get(member, member) for member, state in replayed.states.items() if not state.day]:
        rating_list.players.filter(member__in=idle, start_rating=None, start_floor=None, start_peak=None).delete()
    if replayed.since == EVER:
        RatingList.objects.filter(pk=rating_list.pk).update(edition=EDITION)

    def look_again() -> None:
        if not births_are_unchanged(replayed, ids):
            _follow_births([ids.get(member, member) for member in replayed.born])

    # A date of birth may be changing at this moment. `members_changed` says why both writers look again.
    transaction.on_commit(look_again, robust=True)


def save_players(players: Sequence[Player], fields: list[str]) -> None:
    Player.objects.bulk_create(
        players, update_conflicts=True, unique_fields=["rating_list", "member"], update_fields=fields
    )


def insert(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    by_name = {each.name: each for each in model._meta.concrete_fields}
    insert_rows(model, [by_name[name] for name in fields], rows)


@contextmanager
def rebuilding(seen: RatingList) -> Iterator[None]:
    """Replay a whole list under the settings that `seen` holds. The block runs under its lock, and may save them."""
    replayed = work_out(seen, EVER)
    with transaction.atomic():
        unchanged = lock(seen.pk).version == seen.version + 1 and births_are_unchanged(replayed)
        yield
        current = RatingList.objects.get(pk=seen.pk)
        store(current, replayed if unchanged else work_out(current, EVER))


def recalculate(*, stale_only: bool) -> int:
    """Rebuild lists from their games, and say how many players that was."""
    lists = list(RatingList.objects.exclude(edition=EDITION) if stale_only else RatingList.objects.all())
    for each in lists:
        with suppress(Deleted), rebuilding(each):
            pass
    return Player.objects.filter(rating_list__in=lists).count()


def members_changed(members: Sequence[Member]) -> None:
    """Redraw the crosstables that name these members, and replay where a new date of birth matters."""
    ids = [member.pk for member in members]
    if not ids:
        return
    games = Game.objects.filter(Q(white__in=ids) | Q(black__in=ids)).order_by()
    list_ids = {
        *Player.objects.filter(member__in=ids).values_list("rating_list", flat=True),
        *Entrant.objects.filter(member__in=ids).values_list("event__rating_list", flat=True),
        *games.values_list("rating_list", flat=True).distinct(),
    }
    for list_id in sorted(list_ids):
        with suppress(Deleted):
            lock(list_id)
    _follow_births(ids)
    # On PostgreSQL a date of birth and that member's first game can be saved at once, neither seeing the other.
    # Both look again when they have committed, and whichever is later sees both. Locking every list here instead
    # would make each change to a member wait for any chess import, and could deadlock with one.
    transaction.on_commit(lambda: _follow_births(ids), robust=True)


def _follow_births(member_ids: Collection[int]) -> None:
    """Rate again any of these members who was rated from a date of birth that they no longer have."""
    for list_id in sorted({player.rating_list_id for player in _rated_from_another_birth(member_ids)}):
        with suppress(Deleted), transaction.atomic():
            rating_list = lock(list_id)
            players = _rated_from_another_birth(member_ids)
            rerate_members(rating_list, [each.member_id for each in players if each.rating_list_id == list_id])


def _rated_from_another_birth(member_ids: Collection[int]) -> list[Player]:
    players = Player.objects.filter(member__in=member_ids).select_related("rating_list")
    return [
        player
        for player in players.annotate(born=F("member__born"))
        if player.rating_list.rules.start(player.start._replace(born=player.born)).born != player.state.born
    ]


def _games_from(rating_list: RatingList, day: date, events: set[int]) -> list[RatedGame]:
    """From a day on, with the earlier part of these events and of any that reach that day."""
    games = Game.objects.filter(rating_list=rating_list.pk, played_on__gte=day).played()
    if day == EVER:
        return games
    reaching = events | {game.event for game in games if game.event}
    return [*games, *Game.objects.filter(event__in=reaching, played_on__lt=day).played()]


def _dates_of_birth(players: Collection[int]) -> dict[int, date | None]:
    members = Member.objects.filter(pk__in=list(players)) if len(players) <= MOST_NAMED else Member.objects.all()
    known = dict(members.order_by().values_list("pk", "born"))
    return {player: known.get(player) for player in players}


def _states_on(
    rating_list: RatingList, day: date, born: Mapping[int, date | None], starts: Mapping[int, StartingFigures]
) -> dict[int, PlayerState]:
    """The state of each player in `born`, before the periods that end on or after a day.

    A player's next change keeps the state that it began from. One who has no later change is still in that state.
    """
    players = list(born)
    rows: QuerySet[Any] = Player.objects.filter(rating_list=rating_list.pk)
    if len(players) <= MOST_NAMED:
        rows = rows.filter(member__in=players)
    if day != EVER:
        later = Change.objects.filter(member=OuterRef("member"), rating_list=rating_list.pk, day__gte=day)
        rows = rows.annotate(next_inputs=Subquery(later.values("inputs")[:1]))
    stored = {row.member_id: row for row in rows}
    system = rating_list.rules

    def state_of(player: int) -> PlayerState:
        row = stored.get(player)
        if row and day != EVER:
            state: PlayerState = Change.state_before(row.next_inputs) if row.next_inputs else row.state
            if state.day:
                return state
        start = starts.get(player) or (row.start if row else StartingFigures())
        return system.start(start._replace(born=born.get(player)))

    return {player: state_of(player) for player in players}
