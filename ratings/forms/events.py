"""Starting or changing an event, and withdrawing a player from it."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.forms.base import SeenForm
from clubhouse.forms.fields import DayField, NameField
from clubhouse.forms.many_picker import PeopleField
from clubhouse.models import Member
from ratings.forms.fields import PlayerIdField, buttons
from ratings.models import Event
from ratings.models.events import WEIGHTS
from ratings.rules.system import Weight


class EventForm(SeenForm):
    name = NameField(
        label=gettext_lazy("Name"),
        max_length=120,
        help_text=gettext_lazy("With the year or month, if it comes round again."),
    )
    starts_on = DayField(label=gettext_lazy("Starts on"))

    def __init__(self, data: Any, event: Event, players: Sequence[int], by: Member) -> None:
        initial = {name: getattr(event, name) for name in ("name", "starts_on", "weight")}
        super().__init__(data, initial={**initial, "organiser": event.organiser_id, "players": players})
        self.event = event
        involved = [*players, event.organiser_id] if event.organiser_id else players
        if by.is_committee:
            about = _("Optional. They can enter its results, as the committee can.")
            self.fields["organiser"] = PlayerIdField(
                None, _("The committee"), label=_("Organiser"), also=involved, required=False, help_text=about
            )
        if weights := event.rating_list.rules.weights:
            choices = [(key, label) for key, label in WEIGHTS.items() if key == Weight.FULL or key in weights]
            self.fields["weight"] = forms.ChoiceField(label=_("Rated at"), choices=choices, required=False)
        self.fields["players"] = self.picker = PeopleField(label=_("Players"), sport="chess", also=involved)
        if event.pk:
            self.remember_what_is_seen()

    def ticks(self) -> list[tuple[int, str, bool]]:
        """Each member's id and name, and whether they are ticked as a player."""
        return self.picker.widget.ticks(self["players"].value(), everyone=True)

    def clean_players(self) -> list[int]:
        return [member.pk for member in self.cleaned_data["players"]]

    def draft(self) -> Event:
        data, draft = self.cleaned_data, copy(self.event)
        draft.name, draft.starts_on = data["name"], data["starts_on"]
        draft.organiser_id = data.get("organiser", draft.organiser_id)
        draft.weight = data.get("weight", draft.weight)
        return draft


class WithdrawalForm(forms.Form):
    pairings = buttons(
        gettext_lazy("Their pairings with no result"),
        [("forfeit", gettext_lazy("Opponents win")), ("remove", gettext_lazy("Take them off"))],
        gettext_lazy("Say what happens to their pairings."),
    )

    def __init__(self, data: Any, names: Mapping[int, str], *, has_pairings: bool) -> None:
        super().__init__(data, initial={"pairings": "forfeit"})
        self.fields["player"] = PlayerIdField(names, label=_("Player"))
        self.order_fields(["player"])
        if not has_pairings:
            del self.fields["pairings"]
