"""Where players stand now: their trend, their marks, and their record against each opponent."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce

from clubhouse.models import Member
from ratings.models import Change, Event, Game, Player, RatingList
from ratings.rules.results import RATED, points_for
from ratings.rules.system import RatingUnit

TREND_DAYS = 90
# A player is inactive after a year without a rated game, as in FIDE's Rating Regulations, 7.2.2.
INACTIVE_DAYS = 365


class ListStanding(NamedTuple):
    """`trend` is the recent change in the rating. It is `live` while it includes an unfinished event or month.

    While it is `being_worked_out`, the player's figures are those from before the change, and a page must say so.
    """

    player: Player
    trend: int | None
    live: bool
    inactive: bool
    being_worked_out: bool = False


def standings(players: Sequence[Player], today: date) -> list[ListStanding]:
    """In at most two queries. The players come with their lists."""
    if not players:
        return []
    earlier_ratings = _ratings_on(players, today - timedelta(TREND_DAYS))
    in_unfinished_events = _in_unfinished_events({player.rating_list_id for player in players})

    def is_live(player: Player) -> bool:
        unit = player.rating_list.definition.rules.unit
        if unit == RatingUnit.EVENT:
            return (player.rating_list_id, player.member_id) in in_unfinished_events
        return unit == RatingUnit.MONTH and player.rated_on is not None and player.rated_on >= today

    def standing(player: Player) -> ListStanding:
        if player.rating_list.marks:
            return ListStanding(player, trend=None, live=False, inactive=False, being_worked_out=True)
        earlier, rated_on = earlier_ratings.get(player.pk), player.rated_on
        return ListStanding(
            player=player,
            trend=player.rating - earlier if player.rating and earlier else None,
            live=is_live(player),
            inactive=rated_on is not None and (today - rated_on).days > INACTIVE_DAYS,
        )

    return [standing(player) for player in players]


def _ratings_on(players: Sequence[Player], day: date) -> dict[int, int | None]:
    """By the player's id: their rating on that day or else their first, or None if they have not played since."""
    since = Change.objects.filter(member=OuterRef("member"), rating_list=OuterRef("rating_list"), day__gte=day)
    rating_then = Subquery(since.values(then=Coalesce("before", "after"))[:1])
    return dict(Player.objects.filter(pk__in=[player.pk for player in players]).values_list("pk", rating_then))


def _in_unfinished_events(list_ids: set[int]) -> set[tuple[int, int]]:
    """The list and the member, for everyone who has a rated game in an unfinished event."""
    under_way = Event.objects.filter(rating_list__in=list_ids, finished=False)
    games = Game.objects.filter(event__in=under_way).order_by()
    found = set()
    for list_id, result, status, white, black in games.values_list("rating_list", "result", "status", "white", "black"):
        if result in RATED and status == Game.Status.CONFIRMED:
            found |= {(list_id, white), (list_id, black)}
    return found


@dataclass
class HeadToHead:
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    def add(self, score: float, times: int) -> None:
        if score == 1:
            self.wins += times
        elif score == 0:
            self.losses += times
        else:
            self.draws += times


def head_to_head(rating_list: RatingList, member: Member) -> dict[int, HeadToHead]:
    """By opponent, from the most often met."""
    records: dict[int, HeadToHead] = defaultdict(HeadToHead)
    games = Game.objects.of(member, rating_list=rating_list).order_by()
    tally = games.values_list("white", "black", "result", "status").annotate(Count("id"))
    for white, black, result, status, times in tally:
        if result in RATED and status == Game.Status.CONFIRMED:
            had_white = white == member.pk
            opponent = black if had_white else white
            records[opponent].add(points_for(result, white=had_white), times)
    return dict(sorted(records.items(), key=lambda item: (-item[1].games, item[0])))
