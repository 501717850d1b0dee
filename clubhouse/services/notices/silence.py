"""Work that brings in or rebuilds the past is no news to anyone."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_telling: ContextVar[bool] = ContextVar("is_telling", default=True)


@contextmanager
def telling_nobody() -> Iterator[None]:
    """No notice is made in this block, though one that no longer holds is still withdrawn."""
    before = _is_telling.set(False)
    try:
        yield
    finally:
        _is_telling.reset(before)


def is_telling() -> bool:
    return _is_telling.get()
