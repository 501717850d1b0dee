"""A member's phone, category and national ID, as the member, the committee and Django admin type them."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from clubhouse.forms.base import SeenForm
from clubhouse.forms.fields import NameField
from clubhouse.models import Member
from clubhouse.rules.phones import number_to_dial
from clubhouse.services.contacts import details_open_to
from clubhouse.tables import cells


class _PhoneField(NameField):
    widget = forms.TelInput(attrs={"autocomplete": "off"})

    def validate(self, value: str) -> None:
        super().validate(value)
        if value and not number_to_dial(value):
            raise forms.ValidationError(_("%(text)s is not a phone number.") % {"text": cells.shown(value)})


class _NationalIdField(NameField):
    def to_python(self, value: Any) -> str:
        text = super().to_python(value)
        try:
            national_id = cells.national_id(text)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
        if text and not national_id:
            problem = _("%(text)s is not a national ID. Leave it blank if they have none.")
            raise forms.ValidationError(problem % {"text": cells.shown(text)})
        return national_id


FIELD_CLASSES = {"phone": _PhoneField, "category": NameField, "national_id": _NationalIdField}


class DetailsForm(SeenForm):
    """It has only the fields that `by` may change."""

    def __init__(self, data: Any, *, member: Member, by: Member) -> None:
        names = details_open_to(by, member)
        super().__init__(data, initial={name: getattr(member, name) for name in names})
        labels = {"contact_shown_to": _("Who sees your phone and email")} if by.pk == member.pk else {}
        widgets: dict[str, Any] = {"contact_shown_to": forms.RadioSelect}
        self.fields = forms.fields_for_model(Member, names, widgets=widgets, labels=labels, field_classes=FIELD_CLASSES)
        self.remember_what_is_seen()
