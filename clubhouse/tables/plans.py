"""What a kind's `plan` function returns."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class PlannedMove(NamedTuple):
    """Somebody's figure that an import moves, in words. `doubt` is a question, where the move looks like a slip.

    A figure has a source where it is not of the sort that the file holds.
    """

    name: str
    before: str
    after: str
    change: str = ""
    doubt: str = ""
    before_source: str = ""
    after_source: str = ""


@dataclass(frozen=True)
class Plan:
    """What an import would do. Nothing is written until `store` is called.

    `prepare` runs just before that, outside the transaction, and not at all in a dry run. `rows_there` and
    `rows_updated` are row numbers, which the preview marks. `also` says, in sentences, what else it changes.
    `moves` go from the largest.
    """

    store: Callable[[], object]
    added: int
    already_there: int
    updated: int = 0
    new_members: int = 0
    prepare: Callable[[], object] | None = None
    rows_there: Collection[int] = ()
    rows_updated: Collection[int] = ()
    also: Sequence[str] = ()
    moves: Sequence[PlannedMove] = ()

    @property
    def changes_something(self) -> bool:
        return bool(self.added or self.updated or self.new_members or self.also)
