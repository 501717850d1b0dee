"""Regional options as one line of text, which the database and the cards file hold.

It names whatever differs from the standard options, as in "region=europe match_play_counts=no fourballs_count=no", so
blank is the standard. It never leans on a preset, which means that correcting a preset changes no card.
"""

from collections.abc import Mapping
from dataclasses import fields
from enum import StrEnum
from functools import lru_cache
from typing import Any

from handicaps.rules.regions import STANDARD_OPTIONS, RegionalOptions

OPTION_NAMES = tuple(field.name for field in fields(RegionalOptions))
_PERCENTAGES = {str(percent): percent for percent in range(101)}


class UnknownOptionError(ValueError):
    """Its one argument is the word that names no option, or gives one a value that it cannot have."""


def options_as_text(options: RegionalOptions) -> str:
    differing = [name for name in OPTION_NAMES if getattr(options, name) != getattr(STANDARD_OPTIONS, name)]
    return " ".join(f"{name}={spelled(getattr(options, name))}" for name in differing)


# Every card on a board asks, and a club has only ever had a few sets.
@lru_cache(maxsize=64)
def options_from_text(text: str) -> RegionalOptions:
    chosen: dict[str, Any] = {}
    for word in text.lower().split():
        name, _equals, value = word.partition("=")
        if name not in OPTION_NAMES or name in chosen or value not in _values_of(name):
            raise UnknownOptionError(word)
        chosen[name] = _values_of(name)[value]
    return RegionalOptions(**chosen)


def spelled(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def _values_of(name: str) -> Mapping[str, object]:
    """What an option can be, by its spelling."""
    standard = getattr(STANDARD_OPTIONS, name)
    if isinstance(standard, bool):
        return {"yes": True, "no": False}
    if isinstance(standard, StrEnum):
        return {each.value: each for each in type(standard)}
    return _PERCENTAGES
