"""How a service says that it is about to take long, so that a page can do the work in the background instead."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from django.db import connection, transaction


class WouldTakeLong(BaseException):
    """Not an `Exception`, so that nothing between the service and `watching_for_long_work` takes it for a fault."""


@dataclass
class _Attempt:
    has_saved: bool = False

    def note_writes(self, execute: Callable[..., Any], sql: str, *details: Any) -> Any:
        if not self.has_saved and sql.lstrip()[:6].upper() in ("INSERT", "UPDATE", "DELETE"):
            transaction.on_commit(self._note_saved)
        return execute(sql, *details)

    def _note_saved(self) -> None:
        self.has_saved = True


_attempt: ContextVar[_Attempt | None] = ContextVar("attempt", default=None)


def expect_long_work() -> None:
    """Call this before work that will take more than a few seconds. It may be inside a transaction.

    In a view that `may_take_long`, the request is abandoned here and begun again in the background. That would repeat
    whatever it had saved, so once it has committed anything it just carries on, as it does everywhere else.
    """
    attempt = _attempt.get()
    if attempt and not attempt.has_saved:
        raise WouldTakeLong


@contextmanager
def watching_for_long_work() -> Iterator[None]:
    attempt = _Attempt()
    before = _attempt.set(attempt)
    try:
        with connection.execute_wrapper(attempt.note_writes):
            yield
    finally:
        _attempt.reset(before)
