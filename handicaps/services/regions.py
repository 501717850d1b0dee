"""Which regional options are in force on a day. A card or a competition has its own copy, as `options`.

`matches/services/options.py` changes them, since a change reaches games.
"""

from dataclasses import dataclass
from datetime import date

from clubhouse.models import Gender, Tee
from handicaps.models import DatedOptions
from handicaps.rules.regional_strokes import depends_on_sex
from handicaps.rules.regions import STANDARD_OPTIONS, RegionalOptions
from handicaps.rules.system import System


@dataclass(frozen=True)
class OptionsTimeline:
    """`changes` has each set of options by the day that it starts, oldest first. The first may start on `date.min`."""

    changes: dict[date, RegionalOptions]

    @classmethod
    def read(cls) -> "OptionsTimeline":
        return cls({each.starts_on: each.options for each in DatedOptions.objects.all()})

    def on(self, day: date) -> RegionalOptions:
        return next((options for start, options in reversed(self.changes.items()) if start <= day), STANDARD_OPTIONS)

    def next_change(self, after: date) -> date | None:
        return next((start for start in self.changes if start > after), None)

    def without(self, starts_on: date | None) -> "OptionsTimeline":
        return OptionsTimeline({start: options for start, options in self.changes.items() if start != starts_on})

    def with_change(self, starts_on: date, options: RegionalOptions) -> "OptionsTimeline":
        """It takes the place of any change of that day. Going back to the day before's options is no change at all."""
        if self.on(starts_on) == options:
            return self
        others = self.without(starts_on)
        if others.on(starts_on) == options:
            return others
        return OptionsTimeline(dict(sorted((others.changes | {starts_on: options}).items())))


def options_on(day: date) -> RegionalOptions:
    return OptionsTimeline.read().on(day)


def genders_of_tables(tee: Tee, system: System, options: RegionalOptions) -> list[str]:
    """A tee that is rated for everyone needs two tables where men and women get different strokes."""
    if not tee.gender and depends_on_sex(system, options):
        return [Gender.MALE.value, Gender.FEMALE.value]
    return [tee.gender]
