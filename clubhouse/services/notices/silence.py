"""Work that brings in or rebuilds the past is no news to anyone."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_telling: ContextVar[bool] = ContextVar("is_telling", default=True)
_is_emailing: ContextVar[bool] = ContextVar("is_emailing", default=True)
_is_restoring: ContextVar[bool] = ContextVar("is_restoring", default=False)


@contextmanager
def _holding(variable: ContextVar[bool], value: bool) -> Iterator[None]:
    before = variable.set(value)
    try:
        yield
    finally:
        variable.reset(before)


@contextmanager
def telling_nobody() -> Iterator[None]:
    """No notice is made in this block, though one that no longer holds is still withdrawn."""
    with _holding(_is_telling, False):
        yield


@contextmanager
def telling_nothing_again() -> Iterator[None]:
    """For a restore. What the backup had yet to tell may well have been told since, so not even that is."""
    with _holding(_is_restoring, True), telling_nobody():
        yield


@contextmanager
def telling_what_is_owed() -> Iterator[None]:
    """For news that was left with a mark. It is told by whatever works out the figure, even an import."""
    with _holding(_is_telling, not _is_restoring.get()):
        yield


@contextmanager
def telling_in_the_site_only() -> Iterator[None]:
    """For the few notices that the sample club has, whose addresses are made up. It overrides `telling_nobody`."""
    with _holding(_is_telling, True), _holding(_is_emailing, False):
        yield


def is_telling() -> bool:
    return _is_telling.get()


def is_emailing() -> bool:
    return _is_emailing.get()
