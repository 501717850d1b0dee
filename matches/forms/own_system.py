"""The fields with which a game is played off a handicap system of its own."""

from typing import Any

from django.forms.boundfield import BoundField
from django.utils.translation import gettext as _

from clubhouse.forms.base import AdaptiveForm
from handicaps.forms.policy import SystemFields, choice_for, own_system_choices, preset_for
from handicaps.rules.policy import NumberOption
from handicaps.rules.system import System
from handicaps.systems import DEFINITIONS


class OwnSystemFields(SystemFields, AdaptiveForm):
    """The form is laid out again after each choice, so it has only the options of the system that is chosen."""

    always_names_the_system = True

    def add_own_system(self) -> None:
        choice = self.choose("system", _("Handicap system"), own_system_choices())
        given = dict(self.initial)
        self.offer_systems(None, [DEFINITIONS[choice]] if choice in DEFINITIONS else [])
        names = [field.name for field in self.system_options()]
        self.initial = {**self.initial, **{name: given[name] for name in names if name in given}}
        if self.is_bound and not any(name in self.data for name in names):
            # The system has only just been chosen.
            for name in names:
                self.set_answer(name, str(self.initial[name]))

    def system_options(self) -> list[BoundField]:
        return [self[each.name] for each in self._option_fields]

    def own_system_so_far(self) -> System | None:
        """None for the players' usual handicaps. While its options are wrong, a system has its usual ones."""
        choice = self.answer("system")
        if choice not in DEFINITIONS:
            return preset_for(choice)
        definition, options = DEFINITIONS[choice], {}
        for each in self._option_fields:
            value = self.typed(each.name)
            if isinstance(each.option, NumberOption):
                value = each.option.read(f"{each.option.letter}{value}")
            if value is None:
                return definition.rules()
            options[each.option.field] = value
        system = definition.rules(**options)
        return definition.rules() if definition.conflict_in(system) else system


def own_system_answers(system: System | None) -> dict[str, Any]:
    """What makes `OwnSystemFields` start with this system."""
    if system is None:
        return {}
    options = {f"{system.key}_{option.field}": getattr(system, option.field) for option in system.options}
    return {"system": choice_for(system), **options}
