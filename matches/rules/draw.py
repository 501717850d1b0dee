"""The draw: putting the players into groups, and the groups on to the course.

A *group* is up to four players who go round together. With *tee times*, groups leave the first hole some minutes
apart, or the first and the tenth at once. In a *shotgun* start every group begins at the same moment, each on a
different hole. A hole's *par* is the score expected of an expert, so a higher par means a longer hole.

No rule book says how to make a draw, so everything here is ours (choice). The caller decides the order of play.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import time
from itertools import islice, pairwise
from math import ceil
from typing import NamedTuple, TypeVar

T = TypeVar("T")
MINUTES_A_DAY = 24 * 60
_USUAL_MINUTES_APART = 10


class TeeStart(NamedTuple):
    """When a group begins, and on which hole."""

    at: time
    hole: int


def spread(items: Sequence[T], most: int) -> list[list[T]]:
    """In order, into as few groups as will do. Any short groups go first, since they play faster.

    Ten players in groups of at most four make groups of three, three and four.
    """
    groups = ceil(len(items) / most)
    sizes = [(len(items) + group) // groups for group in range(groups)]
    remaining = iter(items)
    return [list(islice(remaining, size)) for size in sizes]


def balanced(ranked: Sequence[T], teams: int) -> list[list[T]]:
    """Deal to the teams from first to last and back again, so that the best player is put with the worst."""
    dealt: list[list[T]] = [[] for _team in range(teams)]
    for rank, item in enumerate(ranked):
        lap, step = divmod(rank, teams)
        going_back = lap % 2 == 1
        dealt[teams - 1 - step if going_back else step].append(item)
    return dealt


def tee_times(groups: int, first: time, minutes_apart: int, tees: Sequence[int]) -> list[TeeStart] | None:
    """`tees` are the holes to start from, and a group leaves each at every time.

    None where the last group would start after midnight.
    """
    starts = []
    for group in range(groups):
        wave, tee = divmod(group, len(tees))
        minute_of_day = first.hour * 60 + first.minute + wave * minutes_apart
        if minute_of_day >= MINUTES_A_DAY:
            return None
        starts.append(TeeStart(time(*divmod(minute_of_day, 60)), tees[tee]))
    return starts


def shotgun(groups: int, at: time, pars: Sequence[int], first_hole: int) -> list[TeeStart]:
    """Every hole gets a group before any gets a second. The longest holes are doubled first, as they clear soonest."""
    every_slot = list(range(len(pars)))
    groups_on_every_hole, left_over = divmod(groups, len(pars))
    longest_first = sorted(every_slot, key=lambda slot: -pars[slot])
    for_the_rest = longest_first if groups_on_every_hole else every_slot
    slots = every_slot * groups_on_every_hole + for_the_rest[:left_over]
    return [TeeStart(at, first_hole + slot) for slot in sorted(slots)]


def next_start(starts: Sequence[TeeStart], holes: Sequence[int]) -> TeeStart | None:
    """For a group that is added to a draw: after the last, or in a shotgun on the first hole with fewest groups.

    None where no group has a time, or where it would be after midnight.
    """
    if not starts:
        return None
    minutes = sorted({start.at.hour * 60 + start.at.minute for start in starts})
    groups_on = Counter(start.hole for start in starts)
    if len(minutes) == 1 and len(groups_on) > 1:
        return TeeStart(starts[0].at, min(holes, key=lambda hole: groups_on[hole]))
    gaps = Counter(later - earlier for earlier, later in pairwise(minutes))
    usual_gap = max(gaps, key=lambda gap: (gaps[gap], -gap), default=_USUAL_MINUTES_APART)
    if minutes[-1] + usual_gap >= MINUTES_A_DAY:
        return None
    return TeeStart(time(*divmod(minutes[-1] + usual_gap, 60)), min(starts).hole)
