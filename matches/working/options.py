"""A change of the regional options, and the games that it reaches, in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from django.utils.translation import ngettext

from handicaps.rules.regions import STANDARD_OPTIONS, RegionalOptions
from handicaps.working.regions import OptionDifference, differences_in_words


@dataclass(frozen=True)
class OptionsChange:
    starts_on: date
    differences: list[OptionDifference]

    @property
    def is_from_the_start(self) -> bool:
        return self.starts_on == date.min


def changes_in_words(changes: dict[date, RegionalOptions]) -> list[OptionsChange]:
    """Each is set beside the one before it."""
    earlier = [STANDARD_OPTIONS, *changes.values()]
    return [
        OptionsChange(start, differences_in_words(before, options))
        for before, (start, options) in zip(earlier, changes.items(), strict=False)
    ]


def games_in_words(*, planned: int, in_play: int) -> Iterator[str]:
    if planned:
        yield ngettext(
            "%(count)s planned competition follows the change.",
            "%(count)s planned competitions follow the change.",
            planned,
        ) % {"count": planned}
    if in_play:
        yield ngettext(
            "%(count)s game in play keeps its strokes.", "%(count)s games in play keep their strokes.", in_play
        ) % {"count": in_play}
