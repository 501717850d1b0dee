"""A rating list's settings, and a player's starting figures on it."""

from copy import copy
from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from clubhouse.forms.base import SeenForm
from clubhouse.forms.fields import NameField
from ratings.forms.fields import FigureField, PlayerIdField
from ratings.forms.system_choice import StyledField, SystemRadios, classes_for_systems
from ratings.models import RatingList
from ratings.models.lists import PACES, START_FIELDS
from ratings.rules.fide import MINIMUM
from ratings.rules.glicko2 import MOST_DEVIATION, START_RATING, START_VOLATILITY
from ratings.rules.system import ASSUMED_GAMES, StartingFigures
from ratings.rules.uscf1996 import UNRATED_COUNTS_AS
from ratings.systems.registry import SYSTEMS

# A system's definition says which of these it uses.
_SETTINGS = ("bands", "pace", "minimum", "newcomer_rating")
_OPTIONAL_FIGURES = ("peak", "deviation", "volatility")


def _described_systems() -> list[tuple[str, str]]:
    return [
        (key, _("%(system)s: %(description)s") % {"system": definition.name, "description": definition.description})
        for key, definition in SYSTEMS.items()
    ]


def _classes_for_systems_using(setting: str) -> str:
    return classes_for_systems(lambda definition: setting in definition.list_settings)


class ListForm(SeenForm):
    name = NameField(
        label=gettext_lazy("Name"), max_length=60, help_text=gettext_lazy("Such as Standard, Rapid or Juniors.")
    )
    system = forms.ChoiceField(label=gettext_lazy("System"), choices=_described_systems, widget=SystemRadios)
    bands = forms.BooleanField(label=gettext_lazy("Use the earlier K bands of 32, 24 and 16"), required=False)
    pace = forms.ChoiceField(label=gettext_lazy("Time control"), choices=list(PACES.items()), required=False)
    minimum = FigureField(
        "floor",
        gettext_lazy("Lowest rating"),
        help_text=format_lazy(gettext_lazy("A player below it is unrated. Blank is {minimum}."), minimum=MINIMUM),
    )
    newcomer_rating = FigureField(
        "floor",
        gettext_lazy("Newcomers' rating"),
        help_text=format_lazy(
            gettext_lazy(
                "For a player with no starting rating of their own. If blank, FIDE waits for five games against "
                "rated players, Glicko-2 starts at {glicko}, and USCF 1996 takes two newcomers for {uscf}."
            ),
            glicko=START_RATING,
            uscf=UNRATED_COUNTS_AS,
        ),
    )

    def __init__(self, data: Any, stored: RatingList) -> None:
        self.stored = stored
        super().__init__(data, initial={name: getattr(stored, name) for name in self.base_fields})
        self.remember_what_is_seen()

    def settings(self) -> list[StyledField]:
        return [StyledField(self[name], _classes_for_systems_using(name)) for name in _SETTINGS]

    def clean(self) -> None:
        """The settings that the chosen system does not use are hidden, so they are cleared without complaint."""
        definition = SYSTEMS.get(self.cleaned_data.get("system", ""))
        for name in _SETTINGS:
            if not definition or name not in definition.list_settings:
                self.errors.pop(name, None)
                self.cleaned_data[name] = None

    def draft(self) -> RatingList:
        draft, blank = copy(self.stored), RatingList()
        for name, value in self.cleaned_data.items():
            setattr(draft, name, value or getattr(blank, name))
        return draft


class StartForm(SeenForm):
    rating = FigureField(
        "rating",
        gettext_lazy("Starting rating"),
        help_text=gettext_lazy("Before their first game here. Blank is unrated."),
    )
    games = FigureField(
        "games",
        gettext_lazy("Games that it rests on"),
        help_text=format_lazy(gettext_lazy("Blank is {games}, which is established."), games=ASSUMED_GAMES),
    )
    floor = FigureField(
        "floor",
        pgettext_lazy("of a chess rating", "Floor"),
        help_text=gettext_lazy("Optional. The rating never falls below it."),
    )
    peak = FigureField("peak", gettext_lazy("Highest rating so far"), help_text=gettext_lazy("Optional."))
    deviation = FigureField(
        "deviation",
        gettext_lazy("Deviation"),
        help_text=format_lazy(gettext_lazy("Blank is {deviation}, which is very unsure."), deviation=MOST_DEVIATION),
    )
    volatility = FigureField(
        "volatility",
        gettext_lazy("Volatility"),
        help_text=format_lazy(gettext_lazy("Blank is {volatility}."), volatility=START_VOLATILITY),
    )

    def __init__(self, data: Any, system: str, stored: StartingFigures, *, ask_who: bool) -> None:
        self.stored = stored
        super().__init__(data, initial=stored._asdict())
        definition = SYSTEMS[system]
        for name in _OPTIONAL_FIGURES:
            if name not in definition.starting_figures:
                del self.fields[name]
        if not definition.established_by_games:
            self.fields["games"].help_text = _("Optional.")
        if ask_who:
            self.fields = {"member": PlayerIdField(None, label=_("Player")), **self.fields}
        else:
            self.remember_what_is_seen()

    def start(self) -> StartingFigures:
        """Figures that this system does not use are kept, in case the list changes back."""
        return self.stored._replace(**{name: self.cleaned_data[name] for name in START_FIELDS if name in self.fields})

    def figures(self) -> list[str]:
        """Those to be saved. A form that asks who is meant has not shown their figures, so its blanks clear none."""
        asked = [name for name in START_FIELDS if name in self.fields]
        if "member" in self.fields:
            return [name for name in asked if self.cleaned_data[name] is not None]
        return asked
