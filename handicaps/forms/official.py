"""Typing one official index, and the club's choices about them all."""

import datetime
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.forms.base import SeenForm
from clubhouse.forms.fields import DayField, HandicapField, whole_number
from handicaps.models import OfficialIndex, Rulebook
from handicaps.models.official import NO_INDEX

_MOST_DAYS_BEFORE_STALE = 365


class _IndexField(HandicapField):
    """NH is an answer, and gives None. Only a blank is missing."""

    def clean(self, value: Any) -> Decimal | None:
        if not str(value or "").strip():
            raise forms.ValidationError(_("Type the index, or NH if there is none."))
        return self.to_python(value)

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(None if initial == NO_INDEX else initial, data)


class OfficialIndexForm(SeenForm):
    index = _IndexField(
        label=gettext_lazy("Official index"),
        # Translators: NH is typed as it is. It stands for "no handicap".
        help_text=gettext_lazy("Such as 18.4, or +1.2 for a plus handicap. NH says that there is no longer one."),
    )
    date = DayField(label=gettext_lazy("In force from"))

    def __init__(self, data: Any, *, today: datetime.date, stored: OfficialIndex | None = None) -> None:
        initial: dict[str, object] = {"date": today}
        if stored:
            initial = {"index": NO_INDEX if stored.index is None else stored.index, "date": stored.day}
        super().__init__(data, initial=initial, label_suffix="")
        if stored:
            self.remember_what_is_seen()
        else:
            self.fields["index"].label = _("New official index")


class OfficialRulesForm(SeenForm):
    plays_off = forms.ChoiceField(
        label=gettext_lazy("Cards and competitions play off"),
        widget=forms.RadioSelect,
        choices=[
            ("official", gettext_lazy("The official index where there is one, and otherwise the club's own figure")),
            ("own", gettext_lazy("Always the club's own figure")),
        ],
    )
    members_type = forms.BooleanField(label=gettext_lazy("Members may type their own official index"), required=False)
    stale_after = whole_number(
        gettext_lazy("Days before an index is stale"),
        required=True,
        min_value=1,
        max_value=_MOST_DAYS_BEFORE_STALE,
        help_text=gettext_lazy("Organisers are warned of an older one. It is still played off."),
    )

    def __init__(self, data: Any, *, rules: Rulebook) -> None:
        initial = {
            "plays_off": "official" if rules.plays_off_official else "own",
            "members_type": rules.members_type_official,
            "stale_after": rules.official_stale_after,
        }
        super().__init__(data, initial=initial, label_suffix="")
        self.remember_what_is_seen()

    @property
    def choices(self) -> dict[str, Any]:
        """The arguments of `choose_official_rules`."""
        return self.cleaned_data | {"plays_off": self.cleaned_data["plays_off"] == "official"}
