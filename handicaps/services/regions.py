"""Which regional options are in force on a day. A card or a competition has its own copy, as `options`."""

from dataclasses import dataclass
from datetime import date

from handicaps.models import DatedOptions
from handicaps.rules.regions import STANDARD_OPTIONS, RegionalOptions


@dataclass(frozen=True)
class OptionsTimeline:
    """Every change, oldest first, for whoever asks about many days."""

    changes: tuple[DatedOptions, ...]

    @classmethod
    def read(cls) -> "OptionsTimeline":
        return cls(tuple(DatedOptions.objects.all()))

    def on(self, day: date) -> RegionalOptions:
        return next((each.options for each in reversed(self.changes) if each.starts_on <= day), STANDARD_OPTIONS)


def options_on(day: date) -> RegionalOptions:
    return OptionsTimeline.read().on(day)
