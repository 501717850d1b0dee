"""What stored games did to their players. Nothing here replays more than one player's period."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ratings.models import Change, Game, RatingList
from ratings.rules.system import GameWorth, RatingUpdate


class RatingEffect(NamedTuple):
    """What one game did to one player: their period, and the game's line in it."""

    change: Change
    update: RatingUpdate
    line: GameWorth


def effects(
    rating_list: RatingList, games: Sequence[Game], members: Collection[int]
) -> dict[tuple[int, int], RatingEffect]:
    """By member and game number. There may be more than was asked for, but none that is being worked out."""
    days = [game.played_on for game in games if game.is_rated]
    if not days:
        return {}
    system, found = rating_list.rules, {}
    changes = rating_list.settled_changes.filter(member__in=members, day__gte=min(days), first_day__lte=max(days))
    for change in changes.order_by():
        update = change.worked(system)
        for line in update.lines:
            found[change.member_id, line.meeting.game] = RatingEffect(change, update, line)
    return found
