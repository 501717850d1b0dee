"""Reading stored ratings for pages and files. Nothing here writes, or replays more than one player's period."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce

from clubhouse.models import Member
from ratings.models import Change, Event, Game, Player, RatingList
from ratings.rules.crosstable import Board, Placing, columns, placings
from ratings.rules.replay import SYSTEMS
from ratings.rules.results import POINTS, RATED, Result
from ratings.rules.system import Line, Update
from ratings.services.events import player_ids

TREND_DAYS = 90
INACTIVE_DAYS = 365


class Effect(NamedTuple):
    """What one game did to one player: their period, and the game's line in it."""

    change: Change
    update: Update
    line: Line


def effects(rating_list: RatingList, games: Sequence[Game], members: Collection[int]) -> dict[tuple[int, int], Effect]:
    """By member and game number. There may be more than was asked for."""
    days = [game.played_on for game in games if game.is_rated]
    if not days:
        return {}
    system, found = rating_list.rules, {}
    for change in rating_list.changes.filter(
        member__in=members, day__gte=min(days), first_day__lte=max(days)
    ).order_by():
        update = change.worked(system)
        found.update({(change.member_id, line.meeting.game): Effect(change, update, line) for line in update.lines})
    return found


class Standing(NamedTuple):
    player: Player
    trend: int | None
    live: bool
    inactive: bool


def standings(players: Sequence[Player], today: date) -> list[Standing]:
    """In at most two queries. The players come with their lists."""
    if not players:
        return []
    recent = Change.objects.filter(
        member=OuterRef("member"), rating_list=OuterRef("rating_list"), day__gte=today - timedelta(TREND_DAYS)
    )
    earlier = Subquery(recent.values(then=Coalesce("before", "after"))[:1])
    then = dict(Player.objects.filter(pk__in=[each.pk for each in players]).values_list("pk", earlier))
    under_way = Event.objects.filter(rating_list__in={each.rating_list_id for each in players}, finished=False)
    in_play = {
        (list_id, member)
        for list_id, result, status, *pair in Game.objects.filter(event__in=under_way)
        .order_by()
        .values_list("rating_list", "result", "status", "white", "black")
        if result in RATED and status == Game.Status.CONFIRMED
        for member in pair
    }

    def standing(player: Player) -> Standing:
        unit, rated_on = SYSTEMS[player.rating_list.system].unit, player.rated_on
        live = {
            "event": (player.rating_list_id, player.member_id) in in_play,
            "month": bool(rated_on and rated_on >= today),
        }.get(unit, False)
        trend = player.rating - then[player.pk] if player.rating and then.get(player.pk) else None
        return Standing(player, trend, live, bool(rated_on and (today - rated_on).days > INACTIVE_DAYS))

    return [standing(player) for player in players]


@dataclass
class Record:
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


def head_to_head(rating_list: RatingList, member: Member) -> dict[int, Record]:
    """By opponent, from the most often met."""
    records: dict[int, Record] = defaultdict(Record)
    games = Game.objects.of(member, rating_list=rating_list).order_by()
    tally = games.values_list("white", "black", "result", "status").annotate(Count("id"))
    for white, black, result, status, times in tally:
        if result in RATED and status == Game.Status.CONFIRMED:
            record, score = records[black if white == member.pk else white], POINTS[result][white != member.pk]
            record.wins += times * (score == 1)
            record.draws += times * (score == 0.5)
            record.losses += times * (score == 0)
    return dict(sorted(records.items(), key=lambda item: (-item[1].games, item[0])))


class Showing(NamedTuple):
    """A player's event. `rating` is the one that they came with, and `first_rating` one that they earned in it."""

    placing: Placing
    rating: int | None
    performance: int | None
    change: float | None
    first_rating: int | None


class Crosstable(NamedTuple):
    """`games` and `columns` go by the game's number. A result that nobody has confirmed counts as not yet played."""

    players: list[int]
    games: dict[int, Game]
    columns: dict[int, int]
    showings: list[Showing]


def crosstable(event: Event) -> Crosstable:
    rating_list, players = event.rating_list, player_ids(event)
    games = list(event.games.standing().order_by("played_on", "round", "number"))
    boards = [
        Board(
            each.number, each.round, each.white_id, each.black_id, Result.NOT_YET if each.is_unsettled else each.result
        )
        for each in games
    ]
    table, found = placings(players, boards), effects(rating_list, games, players)
    its = {
        each.player: [found[key] for outing in each.outings if (key := (each.player, outing.board.number)) in found]
        for each in table
    }
    now = dict(rating_list.players.filter(member__in=players).values_list("member", "rating"))
    came_with = {player: own[0].change.before if own else now.get(player) or None for player, own in its.items()}
    left_with = {player: own[-1].change.after for player, own in its.items() if own}

    def showing(placing: Placing) -> Showing:
        player, own = placing.player, its[placing.player]
        met = [
            (rating, each.points)
            for each in placing.outings
            if each.opponent and each.board.result in RATED
            if (rating := came_with[each.opponent] or left_with.get(each.opponent))
        ]
        ratings, score = [rating for rating, _ in met], sum(taken for _, taken in met)
        performance = rating_list.rules.performance(ratings, score) if met else None
        if not came_with[player]:
            return Showing(placing, None, performance, None, left_with.get(player))
        return Showing(placing, came_with[player], performance, _moved(own) if own else None, None)

    return Crosstable(
        players, {each.number: each for each in games}, columns(boards), [showing(each) for each in table]
    )


def _moved(own: Sequence[Effect]) -> float:
    """The whole change for a period that the event has to itself, and otherwise what its own games were worth."""
    by_period: dict[int, list[Effect]] = defaultdict(list)
    for each in own:
        by_period[each.change.pk].append(each)
    total = 0.0
    for its in by_period.values():
        before, after = its[0].change.before, its[0].change.after
        if before and after and len(its) == len(its[0].update.lines):
            total += after - before
        else:
            total += sum(each.line.worth or 0.0 for each in its)
    return total
