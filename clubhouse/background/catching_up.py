"""Working out figures after the transaction that made them wrong, so that no scorer waits for it.

A change that reaches many figures writes its facts, marks the cached figures as being worked out, and calls
`work_out_later`, all in one transaction. Each app's recalculator then replays what is marked with no lock held, and
takes the lock only to store a batch and clear its marks. So a kill leaves the old facts and figures, or the new facts
with figures that are right or marked.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial

from django.conf import settings
from django.db import transaction
from django_tasks import task

from clubhouse.data_folder import opening
from clubhouse.data_folder.member_lock import keeping_members
from clubhouse.services import upkeep


@dataclass
class _HeldBack:
    is_wanted: bool = False


_held_back: ContextVar[_HeldBack | None] = ContextVar("held_back", default=None)


@task
def catch_up() -> None:
    # Two at once would each replay everything. The second finds nothing left to do.
    with keeping_members(), opening.locked(settings.DATA_FOLDER, "catching-up"):
        upkeep.recalculate(stale_only=True)


def work_out_later(own_part: Callable[[], None] | None = None) -> None:
    """Catch up as soon as this transaction commits, before the caller goes on. A job does it if that is cut short.

    A small change gives its `own_part` to do instead, so that it does not wait for a large one that is under way.
    """
    catch_up.enqueue()
    transaction.on_commit(partial(_catch_up_unless_held_back, own_part))


def _catch_up_unless_held_back(own_part: Callable[[], None] | None = None) -> None:
    if held_back := _held_back.get():
        held_back.is_wanted = True
    elif own_part:
        with keeping_members():
            own_part()
    else:
        catch_up.call()


@contextmanager
def catching_up_afterwards() -> Iterator[None]:
    """Leave the catching up to the end of this block, for work that holds another lock or has several transactions."""
    held_back = _HeldBack()
    before = _held_back.set(held_back)
    try:
        yield
    finally:
        _held_back.reset(before)
    if held_back.is_wanted:
        _catch_up_unless_held_back()
