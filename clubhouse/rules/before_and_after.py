"""The facts of a notice about a change, which hold how things were beside how they are.

So a notice can say what changed to a member who was never told how things were, and several changes make one.
"""

from collections.abc import Mapping
from typing import Any

_Facts = Mapping[str, Any]
_WAS = "was_"


def change_from(before: _Facts, after: _Facts) -> dict[str, Any]:
    return {_WAS + name: value for name, value in before.items()} | dict(after)


def before_in(change: _Facts) -> dict[str, Any]:
    return {name.removeprefix(_WAS): value for name, value in change.items() if name.startswith(_WAS)}


def after_in(change: _Facts) -> dict[str, Any]:
    return {name: value for name, value in change.items() if not name.startswith(_WAS)}


def as_one_change(first: _Facts, second: _Facts) -> dict[str, Any] | None:
    """None where the second undoes the first."""
    before, after = before_in(first), after_in(second)
    return None if before == after else change_from(before, after)


def before_and_after(*names: str) -> list[str]:
    """The names under which a change holds these facts."""
    return [*names, *(_WAS + name for name in names)]
