"""Asking for a sign-in through the join link, and picking out whom a request means."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.forms.accounts import NewPasswordForm
from clubhouse.forms.fields import HandicapField, NameField
from clubhouse.forms.picker import PersonField
from clubhouse.rules.names import first_name_first


class JoinForm(NewPasswordForm):
    name = NameField(
        label=gettext_lazy("Your full name"),
        max_length=100,
        help_text=gettext_lazy("As the club has it, if you are already on its list."),
        widget=forms.TextInput(attrs={"autocomplete": "name", "autocapitalize": "words"}),
    )
    email = forms.EmailField(label=gettext_lazy("Your email"), required=False, max_length=254)
    starting_handicap = HandicapField(
        label=gettext_lazy("Your handicap"),
        required=False,
        help_text=gettext_lazy("Such as 18.4 or +1.2. It is used only if you are new to the club's list."),
    )
    note = NameField(
        label=gettext_lazy("A word for the admin"),
        required=False,
        max_length=100,
        help_text=gettext_lazy("Such as your member number, or who invited you."),
    )

    def __init__(self, data: Any, *, plays_golf: bool) -> None:
        super().__init__(data)
        if not plays_golf:
            del self.fields["starting_handicap"]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if not any(letter.isalpha() for letter in name):
            raise forms.ValidationError(_("Type your name, such as Ann Lee."))
        return first_name_first(name)

    @property
    def optional_fields(self) -> list[forms.BoundField]:
        return [field for field in self if not field.field.required]

    @property
    def has_optional_answers(self) -> bool:
        return any(field.value() for field in self.optional_fields)

    def answers(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "password_again"}


class OtherMemberForm(forms.Form):
    """For somebody whom the club knows by quite another name."""

    other = PersonField(label=gettext_lazy("Which member is it?"))
