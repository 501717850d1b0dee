"""Working out a marked list: replaying it with no lock, and storing the result a batch at a time.

Rows before a list's earliest mark are right, and so are those of players whom no mark reaches. Each batch moves the
mark on past what it stored, so work that is cut short carries on from there. The players' standings change last, all
at once, in the transaction that takes the marks off.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from operator import attrgetter

from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.background.catching_up import catch_up
from clubhouse.database.turns import give_way
from clubhouse.services import progress
from ratings.models import Player, RatingList
from ratings.rules.replay import EDITION, Reach
from ratings.services.births import births_are_unchanged
from ratings.services.missing import Deleted, still_there
from ratings.services.replays import (
    is_quick,
    is_recent,
    lock,
    look_again_at_births,
    rate_now,
    save_marks,
    warn_if_long,
)
from ratings.services.storing import store_changes
from ratings.services.working_out import EVER, ChangeRow, OutdatedRow, ReplayedRatings, replay_reach

ROWS_AT_ONCE = 10_000
_WHOLE_LIST = Reach(EVER, everyone=True)


def recalculate(*, stale_only: bool) -> int:
    """Rebuild lists from their games, and say how many players that was."""
    lists = [each for each in RatingList.objects.all() if not stale_only or each.marks or each.edition != EDITION]
    for each in lists:
        with suppress(Deleted):
            if not stale_only or each.edition != EDITION:
                _rebuild(each.pk)
            _work_through_marks(each.pk)
    return Player.objects.filter(rating_list__in=lists).count()


def bring_up_to_date(rating_list: RatingList) -> None:
    """For whatever uses a list's figures. It waits until they are worked out, so hold no lock."""
    while waiting := rating_list.unrated_changes:
        warn_if_long(rating_list, waiting)
        catch_up.call()
        rating_list.refresh_from_db()


def _rebuild(list_id: int) -> None:
    """The list is marked only once it has been replayed, so nobody goes without figures that prove to be right."""
    seen = still_there(RatingList.objects.all(), list_id)
    replayed = None if is_quick(seen, _WHOLE_LIST) else replay_reach(seen, _WHOLE_LIST)
    with transaction.atomic():
        locked = lock(list_id)
        RatingList.objects.filter(pk=list_id).update(edition=EDITION)
        if is_quick(locked, _WHOLE_LIST):
            rate_now(locked, _WHOLE_LIST)
            return
        save_marks(locked, [locked.mark_for(_WHOLE_LIST)])
        catch_up.enqueue()
    # Taking the lock has itself raised the version by one.
    if replayed and locked.version == seen.version + 1:
        _store_in_batches(locked, replayed)


def _work_through_marks(list_id: int) -> None:
    has_tried_recent_games = False
    while True:
        seen = still_there(RatingList.objects.all(), list_id)
        waiting = seen.unrated_changes
        if not waiting:
            return
        if _may_rate_under_lock(seen, waiting, has_tried_recent_games):
            with transaction.atomic():
                locked = lock(list_id)
                waiting = locked.unrated_changes
                if waiting and _may_rate_under_lock(locked, waiting, has_tried_recent_games):
                    rate_now(locked, waiting)
        else:
            _store_in_batches(seen, replay_reach(seen, waiting))
            has_tried_recent_games = is_recent(waiting)


def _may_rate_under_lock(rating_list: RatingList, waiting: Reach, has_tried_recent_games: bool) -> bool:
    """While today's games keep arriving, a replay of their period with no lock might never be in time."""
    return is_quick(rating_list, waiting) or (has_tried_recent_games and is_recent(waiting))


def _store_in_batches(seen: RatingList, replayed: ReplayedRatings) -> None:
    """Store all that no later change has reached. `seen` is the list as it was read before the replay."""
    # The sort is stable, so each day's old rows go before its new ones come.
    writes: list[OutdatedRow | ChangeRow] = sorted([*replayed.outdated, *replayed.additions], key=attrgetter("day"))
    starts = range(0, len(writes) or 1, ROWS_AT_ONCE)
    for start in progress.track(starts, _("Storing the ratings"), len(starts), _("batches")):
        batch, rest = writes[start : start + ROWS_AT_ONCE], writes[start + ROWS_AT_ONCE : start + ROWS_AT_ONCE + 1]
        carries_on = _store_batch(seen, replayed, batch, date.fromisoformat(rest[0].day) if rest else date.max)
        give_way()
        if not carries_on:
            return


@transaction.atomic
def _store_batch(
    seen: RatingList, replayed: ReplayedRatings, batch: Sequence[OutdatedRow | ChangeRow], next_day: date
) -> bool:
    """Says whether the rest of the replay still holds. The marks of `seen` become the one that this leaves."""
    locked, waiting = lock(seen.pk), seen.unrated_changes
    own, newer = locked.marks[: len(seen.marks)], locked.marks[len(seen.marks) :]
    if not waiting or own != seen.marks or not births_are_unchanged(replayed.born):
        return False
    holds_until = min((RatingList.reach_of(mark).since for mark in newer), default=date.max)
    rows = [row for row in batch if row.day < holds_until.isoformat()]
    outdated = [row for row in rows if isinstance(row, OutdatedRow)]
    store_changes(locked, outdated, [row for row in rows if isinstance(row, ChangeRow)])
    left = Reach(min(next_day, holds_until), frozenset(replayed.states), waiting.everyone)
    seen.marks = [locked.mark_for(left)]
    save_marks(locked, [*seen.marks, *newer])
    look_again_at_births(replayed.born)
    return next_day < holds_until
