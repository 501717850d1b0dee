"""The fields that the chess forms share."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from html import escape
from typing import TYPE_CHECKING, Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.forms.fields import TenthsField
from clubhouse.forms.picker import TYPE_A_NAME, PersonField, id_in
from clubhouse.wording.figures import figure
from ratings.services.lists import out_of_range

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

CHOOSE = gettext_lazy("Choose…")
# How many decimals each of a player's figures may have.
PLACES = {"rating": 6, "games": 0, "floor": 0, "peak": 6, "deviation": 6, "volatility": 9}
# Nothing is rated 1.620, so after a single digit any of these marks can only be for thousands.
THOUSANDS = re.compile(r"^([1-9])[,. '’](\d{3})(?=$|[.,])", re.ASCII)
# A count of games can be longer. A full stop is left out, since 50.000 may be a spreadsheet's 50.
_THOUSANDS_OF_GAMES = re.compile(r"^([1-9]\d{1,2})[, '’](\d{3})$", re.ASCII)


def without_thousands_mark(kind: str, text: str) -> str:
    """1,500 is 1500, in a form's box and in a file's cell alike."""
    if kind == "volatility":
        return text
    if kind == "games":
        text = _THOUSANDS_OF_GAMES.sub(r"\1\2", text)
    return THOUSANDS.sub(r"\1\2", text)


class FigureField(TenthsField):
    """One of a player's figures, such as a rating, within that figure's limits."""

    def __init__(self, kind: str, label: "StrOrPromise", **kwargs: Any) -> None:
        self.kind = kind
        super().__init__(places=PLACES[kind], label=label, **{"required": False, **kwargs})

    def read(self, text: str) -> Decimal | None:
        return super().read(without_thousands_mark(self.kind, text))

    def clean(self, value: Any) -> float | None:
        number = super().clean(value)
        if number is None:
            return None
        if message := out_of_range(self.kind, float(number)):
            raise forms.ValidationError(message)
        return float(number) if self.places else int(number)

    def prepare_value(self, value: Any) -> Any:
        return figure(value, self.places) if isinstance(value, float) else value


class QuickSelect(forms.Widget):
    """A drop-down list. Django's own draws a template for each option, which takes seconds for a round of 70 boards."""

    choices: Sequence[tuple[Any, "StrOrPromise"]] = ()

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        picked = "" if value is None else str(value)
        options = "".join(_option(str(key), str(label), picked) for key, label in self.choices)
        flat = flatatt({**self.build_attrs(self.attrs, attrs), "class": "form-select"})
        return format_html('<select name="{}"{}>{}</select>', name, flat, mark_safe(options))


def _option(value: str, label: str, picked: str) -> str:
    selected = " selected" if value == picked else ""
    return f'<option value="{escape(value)}"{selected}>{escape(label)}</option>'


class PlayerIdField(PersonField):
    """Gives the id of one of `names`, or None. With no `names`, any member can be chosen, as in a `PersonField`."""

    def __init__(self, names: Mapping[int, str] | None, blank: "StrOrPromise" = TYPE_A_NAME, **kwargs: Any) -> None:
        messages = {"invalid_choice": _("Choose one of the players offered."), "required": _("Choose a player.")}
        super().__init__(sport="chess", among=names, blank=blank, error_messages=messages, **kwargs)
        self.widget.labels = names or {}

    def to_python(self, value: Any) -> int | None:
        if (member_id := id_in(str(value))) in self.widget.labels:
            return member_id
        member = super().to_python(value)
        return member.pk if member else None


def buttons(label: "StrOrPromise", choices: Any, missing: "StrOrPromise") -> forms.ChoiceField:
    """A choice that `partials/buttons.html` draws side by side. `missing` is the error if none is chosen."""
    return forms.ChoiceField(
        label=label, choices=choices, widget=forms.RadioSelect, error_messages={"required": missing}
    )
