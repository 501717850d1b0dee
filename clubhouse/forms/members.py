from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.forms.fields import DayField, HandicapField, NameField
from clubhouse.forms.member_details import FIELD_CLASSES
from clubhouse.forms.picker import PersonField
from clubhouse.identity.register import MemberRegister
from clubhouse.identity.sameness import Person
from clubhouse.models import Club, Member, Role
from clubhouse.rules.names import fold
from clubhouse.services.contacts import national_id_problems
from clubhouse.services.members import birth_problems

# Characters, which is room for about ten thousand members.
_LONGEST_PASTE = 250_000


class MemberForm(forms.ModelForm):
    born = DayField(label=gettext_lazy("Date of birth"), required=False)
    starting_handicap = HandicapField(
        label=gettext_lazy("Starting handicap"),
        required=False,
        help_text=gettext_lazy(
            "An 18-hole handicap brought from elsewhere, such as 18.4 or +1.2. "
            "It stands until they have enough scores here."
        ),
    )

    class Meta:
        model = Member
        fields = [
            "name",
            "number",
            "email",
            "starting_handicap",
            "gender",
            "born",
            "role",
            "username",
            "is_active",
            "phone",
            "contact_shown_to",
            "category",
            "national_id",
        ]
        field_classes = {"name": NameField, "number": NameField, **FIELD_CLASSES}
        help_texts = {
            "role": gettext_lazy("The committee can post and correct anyone's results. Admins also manage the club.")
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].required = False
        self.fields["username"].help_text = _("Leave blank to have one made from their name.")
        # A script that posts the form as it used to be leaves this as it is.
        self.fields["contact_shown_to"].required = False
        self.others = Member.objects.exclude(pk=self.instance.pk)
        # The members whom a new one may already be. The page lists them, with a tick for "somebody else".
        self.look_alikes: list[Member] = []

    def clean_number(self) -> str:
        number: str = self.cleaned_data["number"]
        if number and (owner := self.others.filter(number__iexact=number).first()):
            raise forms.ValidationError(
                _("Number %(number)s already belongs to %(name)s.") % {"number": number, "name": owner}
            )
        return number

    def clean_national_id(self) -> str:
        national_id: str = self.cleaned_data["national_id"]
        if problem := next(national_id_problems(national_id, self.instance), None):
            raise forms.ValidationError(problem.message)
        return national_id

    def clean_contact_shown_to(self) -> str:
        return str(self.cleaned_data["contact_shown_to"] or self.instance.contact_shown_to)

    def clean_username(self) -> str:
        username = fold(self.cleaned_data["username"])
        if owner := self.others.filter(username__iexact=username).first():
            raise forms.ValidationError(
                _("%(name)s already signs in as %(username)s.") % {"name": owner, "username": username}
            )
        return username

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        for problem in birth_problems(data.get("born"), Club.current().today()):
            self.add_error(problem.field, problem.message)
        stays_admin = data.get("is_active") and data.get("role") == Role.ADMIN
        if self.instance.is_admin and not stays_admin and not self.others.admins().exists():
            words = _("%(name)s is the club's only admin. Make someone else an admin first.")
            self.add_error(None, words % {"name": self.instance})
        if not self.instance.pk and data.get("name"):
            self._ask_if_already_here(data)

    @property
    def look_alike_ids(self) -> str:
        """The tick sends these back, so that it answers only for the members who were shown."""
        return " ".join(str(member.pk) for member in self.look_alikes)

    @property
    def is_somebody_else(self) -> bool:
        return bool(self.data.get("somebody_else") == self.look_alike_ids)

    def _ask_if_already_here(self, data: dict[str, Any]) -> None:
        name = data["name"]
        arriving = Person(
            name,
            data.get("number", ""),
            data.get("email", ""),
            data.get("born"),
            data.get("gender", ""),
            national_id=data.get("national_id", ""),
        )
        self.look_alikes = [member for member, _verdict in MemberRegister().already_here(arriving)]
        if self.look_alikes and not self.is_somebody_else:
            problem = _("%(name)s may be here already. If it is somebody else, tick the box and save again.")
            self.add_error(None, problem % {"name": name})


class PastedNamesForm(forms.Form):
    pasted = forms.CharField(
        strip=False,
        max_length=_LONGEST_PASTE,
        help_text=gettext_lazy("Copy them from a chat or a sheet. Anyone who is already here is not added again."),
        widget=forms.Textarea({"rows": 7, "spellcheck": "false", "autocapitalize": "words"}),
    )

    def __init__(self, data: Any, *, plays_golf: bool, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        field = self.fields["pasted"]
        # A browser would cut a longer paste short without a word.
        del field.widget.attrs["maxlength"]
        if plays_golf:
            field.label = _("A name and a handicap on each line")
            field.widget.attrs["placeholder"] = _("Ann Ashdown 18.4\nBen Okafor +1.2\nCara Voss")
        else:
            field.label = _("A name on each line")
            field.widget.attrs["placeholder"] = _("Ann Ashdown\nBen Okafor")

    def clean_pasted(self) -> str:
        pasted: str = self.cleaned_data["pasted"]
        if not pasted.strip():
            raise forms.ValidationError(_("Paste or type at least one name."))
        return pasted


class AnonymiseForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Type their name to confirm"), widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, data: Any, *, member: Member) -> None:
        super().__init__(data)
        self.member = member

    def clean_name(self) -> None:
        if fold(self.cleaned_data["name"]) != fold(self.member.name):
            raise forms.ValidationError(_("That is not %(name)s.") % {"name": self.member.name})


class OtherRecordForm(forms.Form):
    """Which record is to be merged into the one that is `kept`."""

    def __init__(self, data: QueryDict, *, kept: Member) -> None:
        super().__init__(data if data.get("other") or data.get("other_name") else None)
        self.fields["other"] = PersonField(label=_("The other record"), former=True, without=[kept.pk])

    def other(self) -> Member | None:
        return self.cleaned_data["other"] if self.is_valid() else None
