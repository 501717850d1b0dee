"""Deleting a list's cached `Change` rows ahead of an undo, so that its one transaction need not.

The list is marked as being worked out from the first day that has lost a row. So if the undo is then refused or
killed, every fact is as it was, and catching up makes the rows again.
"""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from clubhouse.background.catching_up import catch_up
from clubhouse.data_folder.member_lock import PATIENCE
from clubhouse.database.bulk import delete_rows, room_for_indexes
from clubhouse.database.turns import give_way
from ratings.models import Change
from ratings.rules.replay import Reach
from ratings.services.missing import Deleted
from ratings.services.replays import lock, save_marks

# So many are deleted in about a fifth of a second.
ROWS_A_TURN = 25_000
# Time for the undo to get its lock. A job that began sooner would make it wait, and make the rows again for nothing.
_BEFORE_CATCHING_UP = timedelta(seconds=PATIENCE + 10)


def clear_in_turns(list_id: int, changes: QuerySet[Change]) -> None:
    """Delete those of the `changes` that are on this list, from the latest. Few are left to the undo itself."""
    rows = changes.filter(rating_list=list_id).order_by("-day")
    count = rows.count()
    if count <= ROWS_A_TURN:
        return
    with suppress(Deleted), room_for_indexes():
        for _start in range(0, count, ROWS_A_TURN):
            _clear_some(list_id, rows)
            give_way()


@transaction.atomic
def _clear_some(list_id: int, rows: QuerySet[Change]) -> None:
    """Each turn adds a mark of its own, which stops a replay that has read these rows from counting on them."""
    locked = lock(list_id)
    if days := dict(rows.values_list("pk", "day")[:ROWS_A_TURN]):
        save_marks(locked, [*locked.marks, locked.mark_for(Reach(min(days.values()), everyone=True))])
        delete_rows(Change, days.keys())
        catch_up.using(run_after=timezone.now() + _BEFORE_CATCHING_UP).enqueue()
