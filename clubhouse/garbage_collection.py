"""When Python searches for cycles of objects that nothing uses.

A search walks the objects that are alive. Work that keeps very many, such as a replay, can spend half of its time so.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# New objects between one search and the next. The second is Python 3.11's own figure.
_SELDOM, _OFTEN = 100_000, 700


def collect_garbage_seldom() -> None:
    """For a command. Starting, migrating and replaying all keep many objects alive."""
    gc.set_threshold(_SELDOM)


def collect_garbage_often() -> None:
    """For the site's workers, where a command's few long pauses would hold up a live board."""
    gc.set_threshold(_OFTEN)


def skip_last_garbage_collection() -> None:
    """For a command that has closed its files and its database, so that a search would only delay its exit."""
    gc.freeze()


@contextmanager
def without_collecting_garbage() -> Iterator[None]:
    """For a transaction that reads thousands of rows, and may run in one of the site's workers."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
