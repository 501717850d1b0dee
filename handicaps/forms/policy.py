"""Choosing a handicap system. The choices and their options are whatever `handicaps/systems/` has registered."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.forms.boundfield import BoundField, BoundWidget
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.forms.base import SeenForm
from clubhouse.forms.fields import whole_number
from handicaps.rules.policy import NumberOption, SwitchOption, SystemOption
from handicaps.rules.system import System
from handicaps.rules.whs import Whs
from handicaps.services.policies import choose_system
from handicaps.systems import DEFINITIONS, definition_of
from handicaps.systems.definition import SystemDefinition

_DEFAULT_SYSTEM = Whs()


@dataclass(frozen=True)
class _OptionField:
    """The name of the form's field for one option of one system."""

    name: str
    definition: SystemDefinition
    option: SystemOption


@dataclass(frozen=True)
class _SystemOnOffer:
    """A radio button, with the options that go under it."""

    radio: BoundWidget
    options_heading: str
    options: list[BoundField]


class SystemFields(forms.Form):
    """For a form that has a choice called `system`. It adds the fields for the systems' options, and reads them."""

    # What the names of those fields begin with, in a form that has many other fields.
    always_names_the_system = False

    def offer_systems(self, current: System | None, definitions: Iterable[SystemDefinition]) -> None:
        """Add the options of these systems. They start as `current` has them, or else as they usually are."""
        self._option_fields: list[_OptionField] = []
        for definition in definitions:
            self._add_options(definition, current if current and current.key == definition.key else definition.rules())

    def _add_options(self, definition: SystemDefinition, shown: System) -> None:
        for option in definition.rules.options:
            # Two systems may each have an option of one name.
            is_taken = self.always_names_the_system or option.field in self.fields
            name = f"{definition.key}_{option.field}" if is_taken else option.field
            self.fields[name] = _field_for(definition, option)
            self.initial[name] = getattr(shown, option.field)
            self._option_fields.append(_OptionField(name, definition, option))

    def systems_on_offer(self) -> list[_SystemOnOffer]:
        offers = []
        for radio in self["system"].subwidgets:
            key = radio.data["value"]
            options = [self[each.name] for each in self._option_fields if each.definition.key == key]
            heading = str(DEFINITIONS[key].options_heading) if options else ""
            offers.append(_SystemOnOffer(radio, heading, options))
        return offers

    def check_system(self) -> System | None:
        """Call it from `clean`. None where no system is chosen, or where its options are wrong."""
        key = self.cleaned_data.get("system")
        options = self._options_of(key)
        if key not in DEFINITIONS:
            return preset_for(key)
        if any(each.name in self.errors for each in self._option_fields):
            return None
        system = DEFINITIONS[key].rules(**options)
        if conflict := DEFINITIONS[key].conflict_in(system):
            field, why = conflict
            names = {each.option.field: each.name for each in self._option_fields if each.definition.key == key}
            self.add_error(names[field], why)
            return None
        return system

    def _options_of(self, key: str | None) -> dict[str, Any]:
        """Check the chosen system's options. The others are hidden on the page, so whatever they hold is no error."""
        values = {}
        for each in self._option_fields:
            if each.definition.key != key:
                self.errors.pop(each.name, None)
            elif each.name in self.cleaned_data:
                value = values[each.option.field] = self.cleaned_data[each.name]
                if isinstance(each.option, NumberOption) and not each.option.allows(value):
                    self.add_error(each.name, each.definition.range_message(each.option))
        return values


class PolicyForm(SystemFields, SeenForm):
    """When valid, `chosen` is the system."""

    template_name = "handicaps/partials/policy_fields.html"

    system = forms.ChoiceField(label=gettext_lazy("Handicap system"), widget=forms.RadioSelect)

    chosen: System

    def __init__(self, data: Any = None, *, current: System = _DEFAULT_SYSTEM) -> None:
        super().__init__(data, initial={"system": choice_for(current)})
        self.fields["system"].choices = system_choices()  # type: ignore[attr-defined]
        self.offer_systems(current, DEFINITIONS.values())

    def clean(self) -> None:
        if system := self.check_system():
            self.chosen = system

    def save(self) -> None:
        choose_system(system=self.chosen)


def system_choices() -> list[tuple[str, str]]:
    choices = []
    for definition in DEFINITIONS.values():
        choices += [(preset.key, str(preset.description)) for preset in definition.presets]
        choices.append((definition.key, str(definition.description)))
    return choices


def own_system_choices() -> list[tuple[str, str]]:
    """For a game, which need not have a system of its own."""
    return [("", _("The players' usual handicaps")), *system_choices()]


def preset_for(choice: str | None) -> System | None:
    presets = (preset for definition in DEFINITIONS.values() for preset in definition.presets)
    return next((preset.system for preset in presets if preset.key == choice), None)


def choice_for(system: System | None) -> str:
    if system is None:
        return ""
    presets = definition_of(system).presets
    return next((preset.key for preset in presets if preset.system == system), system.key)


def _field_for(definition: SystemDefinition, option: SystemOption) -> forms.Field:
    words = definition.option_labels[option.field]
    label, help_text = str(words.label), str(words.help_text)
    if isinstance(option, SwitchOption):
        return forms.BooleanField(label=label, help_text=help_text, required=False)
    if not words.choices:
        return whole_number(label, help_text=help_text)
    return forms.TypedChoiceField(
        label=label,
        help_text=help_text,
        choices=words.choices,
        coerce=int,
        required=False,
        empty_value=None,
        error_messages={"invalid_choice": definition.range_message(option)},
    )
