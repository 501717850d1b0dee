"""Which nightly backups are kept: the last few, and the first of each recent day, week and month.

Only days, weeks and months that have a backup are counted, and the calendar is never asked. So a site that was off for
a year, or whose clock jumps ahead, loses no more to its next backup than it would on any other night.
"""

from collections.abc import Callable, Collection, Hashable
from datetime import datetime

# Whatever their day, so that one made before a risky change outlasts one made after it.
LATEST = 3
DAYS = 7
WEEKS = 5
MONTHS = 12


def backups_to_keep(times: Collection[datetime], newest: datetime) -> set[datetime]:
    """`newest` is the one that was made last.

    Any that claim to be later show that the clock was wrong, then or now. There is no telling which, so the two lots
    are thinned apart, and neither can crowd out the other.
    """
    up_to_newest = sorted(time for time in times if time <= newest)
    later = sorted(time for time in times if time > newest)
    return _thinned(up_to_newest) | _thinned(later)


def _thinned(in_order: list[datetime]) -> set[datetime]:
    return {
        *in_order[-LATEST:],
        *_first_of_each(in_order, lambda time: time.date())[-DAYS:],
        *_first_of_each(in_order, lambda time: time.isocalendar()[:2])[-WEEKS:],
        *_first_of_each(in_order, lambda time: (time.year, time.month))[-MONTHS:],
    }


def _first_of_each(in_order: list[datetime], period_of: Callable[[datetime], Hashable]) -> list[datetime]:
    firsts: dict[Hashable, datetime] = {}
    for time in in_order:
        firsts.setdefault(period_of(time), time)
    return list(firsts.values())
