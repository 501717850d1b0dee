"""Work that brings in or rebuilds the past is no news to anyone."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_telling: ContextVar[bool] = ContextVar("is_telling", default=True)
_is_restoring: ContextVar[bool] = ContextVar("is_restoring", default=False)


@contextmanager
def telling_nobody() -> Iterator[None]:
    """No notice is made in this block, though one that no longer holds is still withdrawn."""
    before = _is_telling.set(False)
    try:
        yield
    finally:
        _is_telling.reset(before)


@contextmanager
def telling_nothing_again() -> Iterator[None]:
    """For a restore. What the backup had yet to tell may well have been told since, so not even that is."""
    before = _is_restoring.set(True)
    try:
        with telling_nobody():
            yield
    finally:
        _is_restoring.reset(before)


@contextmanager
def telling_what_is_owed() -> Iterator[None]:
    """For news that was left with a mark. It is told by whatever works out the figure, even an import."""
    before = _is_telling.set(not _is_restoring.get())
    try:
        yield
    finally:
        _is_telling.reset(before)


def is_telling() -> bool:
    return _is_telling.get()
