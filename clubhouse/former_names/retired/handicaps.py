"""The handicap rules' own words, from before `handicaps/systems/` and `handicaps/working/` held them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from handicaps.models import Adjustment
from handicaps.models.tees import part_name
from handicaps.rules.analysis import Analysis, GolfOuting, analyse_outings
from handicaps.rules.classic import Classic
from handicaps.rules.layout import CoursePart, TeeRating
from handicaps.rules.policy import NumberOption
from handicaps.systems import DEFINITIONS
from handicaps.working.card import RESULT_NAMES
from handicaps.working.names import handicap_label, system_name
from handicaps.working.steps import estimated_rating_note


class Option(NamedTuple):
    field: str
    meaning: str
    lowest: int
    highest: int

    @property
    def range_message(self) -> str:
        return f"{self.meaning} must be from {self.lowest} to {self.highest}."


class Share(NamedTuple):
    result: str
    times: int
    percent: int


_CLASSIC = DEFINITIONS[Classic.key]
OPTIONS = {
    each.letter: Option(each.field, str(_CLASSIC.option_labels[each.field].label), each.lowest, each.highest)
    for each in Classic.options
    if isinstance(each, NumberOption)
}
SYSTEMS = {key: definition.rules() for key, definition in DEFINITIONS.items()}
PRESETS = {preset.key: preset.system for preset in _CLASSIC.presets}
WORDINGS = {key: definition.working for key, definition in DEFINITIONS.items()}
CHOICES = {
    **{key: str(definition.description) for key, definition in DEFINITIONS.items() if definition is not _CLASSIC},
    **{preset.key: str(preset.description) for preset in _CLASSIC.presets},
    Classic.key: str(_CLASSIC.description),
}
RULES = [(value, str(label)) for value, label in _CLASSIC.option_labels["rule"].choices]
RESULTS = tuple(str(name) for name in RESULT_NAMES.values())
ONLY_WHS = (Adjustment.Action.PCC, Adjustment.Action.RESET_LOW, Adjustment.Action.CANCEL_REDUCTION)
BY_HOLE = {"scores": "", "hole_putts": " putts", "pars": " par", "stroke_indexes": " stroke index"}
RULE_NAMES = ("no hole limits", "the hole limits of 1973", "the hole limits of 1993", "hole limits by the round's date")
FORESEEN = "_foreseen_standing"


class _ClassWords:
    """Stands in for a class attribute, so `Whs.name` gives the same as `Whs().name`."""

    def __init__(self, words_for: Callable[[Any], str]) -> None:
        self.words_for = words_for

    def __get__(self, instance: object, owner: type) -> str:
        return self.words_for(owner)


def _name_of(system: Any) -> str:
    """`System` itself has no key, and so no name."""
    return system_name(system) if hasattr(system, "key") else ""


name = _ClassWords(_name_of)
term = _ClassWords(handicap_label)


def foresee(members: Sequence[Any], system: Any = None) -> None:
    """It spared the `rebuild` that followed a long lock. That now takes none, so there is nothing to do beforehand."""


def in_words(self: CoursePart, holes: int) -> str:
    return part_name(self, holes)


def estimate_note(rating: TeeRating) -> str:
    return f" {estimated_rating_note(rating)}" if rating.estimated else ""


def analyse(outings: Sequence[GolfOuting]) -> Analysis:
    found = analyse_outings(outings)
    shares: list[Any] = [Share(str(RESULT_NAMES[each.result]), each.times, each.percent) for each in found.shares]
    return replace(found, shares=shares)
