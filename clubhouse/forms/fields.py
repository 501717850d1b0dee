from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django import forms
from django.db.models import Q
from django.utils.functional import lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.models import Member
from clubhouse.rules.golf import MOST_PERCENT, show_handicap
from clubhouse.rules.names import tidy
from clubhouse.tables import cells

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class NameField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class MemberField(forms.ModelChoiceField):
    """A drop-down list of the active members, and `also`. It grows with the club, so a new form uses `picker.py`."""

    def __init__(self, *, also: Member | None = None, **kwargs: Any) -> None:
        members = Member.objects.filter(Q(is_active=True) | Q(pk=also.pk if also else None))
        super().__init__(members.listed(), **{"empty_label": None, **kwargs})

    def label_from_instance(self, obj: Any) -> str:
        return str(obj.label)


class DayField(forms.DateField):
    """The browser's own date picker, which always sends ISO, so that 03/04 is never guessed at."""

    widget = forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"})
    input_formats = ["%Y-%m-%d"]
    default_error_messages = {"invalid": gettext_lazy("Enter a date, like 2025-05-31.")}


class TenthsField(forms.Field):
    """A number read as a file's cell is, so that a phone's decimal comma works."""

    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off", "class": "short"})

    def __init__(self, *, places: int = 1, **kwargs: Any) -> None:
        self.places = places
        super().__init__(**kwargs)

    def read(self, text: str) -> Decimal | None:
        return cells.decimal(self.places)(text)

    def to_python(self, value: Any) -> Decimal | None:
        if value is None or isinstance(value, Decimal):
            return value
        text = tidy(str(value))
        try:
            return self.read(text) if text else None
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class HandicapField(TenthsField):
    """Shows and reads a plus handicap as golfers write it."""

    # A phone's number pad has no plus sign.
    widget = forms.TextInput(attrs={"autocomplete": "off", "class": "short", "size": 6})

    def read(self, text: str) -> Decimal | None:
        return cells.handicap(text)

    def prepare_value(self, value: Any) -> Any:
        return show_handicap(value) if isinstance(value, Decimal) else value


def whole_number(label: "StrOrPromise", **kwargs: Any) -> forms.IntegerField:
    """Optional, in a short box without the spinner that a scroll wheel turns by accident."""
    widget = forms.TextInput(attrs={"inputmode": "numeric", "autocomplete": "off", "class": "short"})
    # It is lazy because a field is often made when its module is imported, before any language is chosen.
    messages = {"invalid": lazy(_not_a_whole_number, str)(label)}
    return forms.IntegerField(label=label, widget=widget, error_messages=messages, **{"required": False, **kwargs})


def percent_field(label: "StrOrPromise", **kwargs: Any) -> forms.IntegerField:
    field = whole_number(label, min_value=0, max_value=MOST_PERCENT, **kwargs)
    message = lazy(_allowance_out_of_range, str)()
    field.error_messages.update(min_value=message, max_value=message, invalid=message, required=message)
    return field


def _not_a_whole_number(label: "StrOrPromise") -> str:
    return _("%(label)s must be a whole number.") % {"label": label}


def _allowance_out_of_range() -> str:
    # Translators: an allowance is the percentage of a golfer's handicap that a format of play gives them.
    return _("An allowance is from 0 to %(most)s per cent.") % {"most": MOST_PERCENT}
