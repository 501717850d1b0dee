"""Replaying a rating list whole and storing all of it at once, from before a replay wrote only what differs."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date

from django.db import transaction

from ratings.models import Change, RatingList
from ratings.rules.replay import Reach, reach_of_change
from ratings.rules.system import RatedGame, StartingFigures, System
from ratings.services.replays import lock, rerate
from ratings.services.storing import store_changes, store_standings
from ratings.services.working_out import ChangeRow, ReplayedRatings, Supposed, replay_reach


def first_difference(system: System, old: Iterable[RatedGame], new: Iterable[RatedGame]) -> date | None:
    reach = reach_of_change(system, old, new)
    return reach.since if reach else None


def work_out(
    rating_list: RatingList,
    since: date,
    *,
    members: Collection[int] = (),
    unsaved: Sequence[RatedGame] = (),
    starts: Mapping[int, StartingFigures] | None = None,
) -> ReplayedRatings:
    """It has every change from `since` on, and not only those that differ."""
    reach = Reach(since, frozenset([*members, *(starts or ())]), everyone=True)
    if waiting := rating_list.unrated_changes:
        reach |= waiting
    replayed = replay_reach(rating_list, reach, Supposed(unsaved=unsaved, starts=starts or {}))
    outdated = {row.id for row in replayed.outdated}
    stored = Change.objects.filter(rating_list=rating_list.pk, day__gte=reach.since)
    standing = [
        ChangeRow(member, day.isoformat(), place, first_day.isoformat(), *figures)
        for pk, member, day, place, first_day, *figures in stored.values_list("pk", *ChangeRow._fields)
        if pk not in outdated
    ]
    changes = sorted([*standing, *replayed.changes], key=lambda row: (row.day, row.place))
    return ReplayedRatings(reach.since, changes, replayed.states)


def store(rating_list: RatingList, replayed: ReplayedRatings, ids: Mapping[int, int] | None = None) -> None:
    """`ids` gives the real ids of members who had none when the replay was worked out."""
    ids, changes = ids or {}, map(ChangeRow._make, replayed.changes)
    rating_list.changes.filter(day__gte=replayed.since).delete()
    store_changes(rating_list, [], [row._replace(member=ids.get(row.member, row.member)) for row in changes])
    store_standings(rating_list, {ids.get(member, member): state for member, state in replayed.states.items()})


@contextmanager
def rebuilding(seen: RatingList) -> Iterator[None]:
    with transaction.atomic():
        lock(seen.pk)
        yield
        rerate(seen)
