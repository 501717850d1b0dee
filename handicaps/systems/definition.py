"""What the site needs to know of a handicap system."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from django.utils.functional import Promise
from django.utils.translation import gettext as _

from clubhouse.wording.steps import Step
from handicaps.rules.policy import NumberOption
from handicaps.rules.record import HandicapRevision
from handicaps.rules.scoring import CourseHandicap, ScoredRound
from handicaps.rules.system import System


class SystemWorking(Protocol):
    """A module in `working/` with one system's steps in words. `system` is always of that system's own class."""

    def course_handicap_step(self, handicap: CourseHandicap, system: Any) -> Step:
        """From a handicap to the strokes that it is worth from one tee."""

    def round_steps(self, scored: ScoredRound, system: Any, first_hole: int) -> Iterator[Step]:
        """From a round to its differential."""

    def reason_not_counted(self, scored: ScoredRound, system: Any) -> str:
        """A sentence for a round that has no differential."""

    def revision_steps(self, revision: HandicapRevision, system: Any) -> Iterator[Step]:
        """From the differentials to the handicap."""


@dataclass(frozen=True)
class OptionLabel:
    """How a form asks for an option. A number that has `choices` is picked from them."""

    label: str | Promise
    help_text: str | Promise = ""
    choices: Sequence[tuple[int, str | Promise]] = ()


@dataclass(frozen=True)
class SystemPreset:
    """A well-known set of options, offered as a choice of its own. `key` is the value that the form sends."""

    key: str
    description: str | Promise
    system: System


@dataclass(frozen=True)
class SystemDefinition:
    """`name` heads a page, and `description` is what a form offers.

    The rest is for a system whose rules have options. `option_labels` has one for each, by its field, and
    `options_heading` stands over them. `options_in_words` says what a club has set them to.
    `conflict_in` finds options that cannot go together, and gives the field to blame and a sentence.
    """

    rules: type[System]
    name: str | Promise
    description: str | Promise
    working: SystemWorking
    option_labels: Mapping[str, OptionLabel] = field(default_factory=dict)
    options_heading: str | Promise = ""
    options_in_words: Callable[[Any], str] | None = None
    presets: Sequence[SystemPreset] = ()
    conflict_in: Callable[[Any], tuple[str, str] | None] = lambda system: None

    def __post_init__(self) -> None:
        fields = {option.field for option in self.rules.options}
        if fields != set(self.option_labels):
            raise ValueError(f"{self.rules.__name__} needs a label for each of {sorted(fields)}, and for no others")

    @property
    def key(self) -> str:
        return self.rules.key

    def range_message(self, option: NumberOption) -> str:
        values = {"option": self.option_labels[option.field].label, "lowest": option.lowest, "highest": option.highest}
        # Translators: %(option)s is the label of a field, such as "Latest games considered".
        return _("%(option)s must be from %(lowest)s to %(highest)s.") % values
