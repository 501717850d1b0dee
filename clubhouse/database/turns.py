"""Taking short turns at writing. SQLite has one writer at a time, so a long transaction stops every scorer."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from django.db import connection, transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal

Prepared = TypeVar("Prepared")
Result = TypeVar("Result")

MOST_PREPARATIONS = 5
# A writer that SQLite has kept waiting asks again every tenth of a second, and has no place in any queue.
SECONDS_TO_GIVE_WAY = 0.12


class WentStale(Exception):
    """Something that the prepared work rests on has changed since it was read."""


def prepare_then_write(
    prepare: Callable[[], Prepared],
    write: Callable[[Prepared], Result],
    holding: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> Result:
    """`prepare` reads and checks with no lock held. `write` runs in a transaction, and may raise `WentStale`.

    `holding` is a lock to take before that transaction begins.
    """
    for _attempt in range(MOST_PREPARATIONS):
        prepared = prepare()
        try:
            with holding(), transaction.atomic():
                return write(prepared)
        except WentStale:
            continue
    raise Refusal(_("Others kept changing this while it was being worked out, so nothing changed. Try again shortly."))


def give_way() -> None:
    """Call this between one transaction and the next, to let in whoever is waiting."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(SECONDS_TO_GIVE_WAY)
