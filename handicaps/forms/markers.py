"""Naming a marker, their answer, registering a round, the committee's verdict, and the club's rules for all these."""

import datetime
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.forms.base import SeenForm
from clubhouse.forms.fields import DayField, NameField
from clubhouse.forms.picker import PersonField
from clubhouse.models import Course, Member
from clubhouse.pages.parameters import number_in
from handicaps.forms.fields import tees_on_offer
from handicaps.forms.initial import usual_tee
from handicaps.models.signatures import LONGEST_COMMENT
from handicaps.rules.attestation import Requirement, Verdict
from handicaps.services.markers.club_rules import MarkerRules
from handicaps.services.markers.registering import FURTHEST_AHEAD
from handicaps.services.markers.signatures import MarkersAnswer
from handicaps.services.markers.verdicts import Ticked

# Twice what one page of the committee's lists can have.
MOST_TICKED = 400


class MarkerForm(forms.Form):
    def __init__(self, data: QueryDict | None, *, player: Member) -> None:
        super().__init__(data, label_suffix="")
        self.fields["marker"] = PersonField(label=_("A member who played too"), sport="golf", without=[player.pk])


class AnswerForm(forms.Form):
    """The button "It is not right" sends `not_right`. `digest` is that of the scores on the page."""

    seen = forms.CharField(widget=forms.HiddenInput)
    name = NameField(
        label=gettext_lazy("Your name"), max_length=100, error_messages={"required": gettext_lazy("Give your name.")}
    )
    comment = NameField(label=gettext_lazy("What is wrong?"), max_length=LONGEST_COMMENT, required=False)

    def __init__(self, data: QueryDict | None, *, digest: str, is_signed_in: bool) -> None:
        super().__init__(data, initial={"seen": digest}, label_suffix="")
        if is_signed_in:
            del self.fields["name"]
        else:
            self.fields["name"].widget.attrs["autocomplete"] = "name"

    def clean_comment(self) -> str:
        comment: str = self.cleaned_data["comment"]
        if "not_right" in self.data and not comment:
            raise forms.ValidationError(_("Say what is wrong, so that the golfer can put it right."))
        if "not_right" not in self.data and comment:
            # The Enter key presses the first button, which signs.
            raise forms.ValidationError(
                _("You wrote that something is wrong. Press “It is not right”, or clear it to sign.")
            )
        return comment

    @property
    def answer(self) -> MarkersAnswer:
        return MarkersAnswer("not_right" not in self.data, self.cleaned_data["seen"], self.cleaned_data["comment"])


class RegistrationForm(forms.Form):
    course = forms.ModelChoiceField(Course.objects.none(), label=gettext_lazy("Course"), required=False)
    date = DayField(label=gettext_lazy("Date"))

    def __init__(self, data: QueryDict | None, *, member: Member, today: datetime.date) -> None:
        tees = tees_on_offer()
        usual = usual_tee(member, tees)
        super().__init__(data, initial={"date": today, "course": usual and usual.course_id}, label_suffix="")
        course: Any = self.fields["course"]
        course.queryset = Course.objects.filter(pk__in={tee.course_id for tee in tees}).order_by("name_key")
        course.empty_label = _("Another course (away)")
        self.fields["date"].widget.attrs |= {"min": today.isoformat(), "max": (today + FURTHEST_AHEAD).isoformat()}


class _TicksField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> dict[int, str]:
        """Each tick is an id, perhaps with a colon and what was seen of it."""
        if len(value or ()) > MOST_TICKED:
            raise forms.ValidationError(_("Tick at most %(most)s at a time.") % {"most": MOST_TICKED})
        parts = (each.partition(":") for each in value or ())
        return {number: seen for text, _colon, seen in parts if (number := number_in(text))}


class VerdictForm(forms.Form):
    TAKE_BACK = "take_back"

    rounds = _TicksField(required=False)
    registrations = _TicksField(required=False)
    verdict = forms.ChoiceField(
        label=gettext_lazy("Decision"),
        widget=forms.RadioSelect,
        choices=[
            (Verdict.ACCEPTED.value, gettext_lazy("Accept: a round counts, and a missing score is excused")),
            (
                Verdict.DISMISSED.value,
                gettext_lazy("Dismiss: a round does not count, and a missing score is not excused"),
            ),
            (TAKE_BACK, gettext_lazy("Take the decision back")),
        ],
        error_messages={"required": gettext_lazy("Choose a decision.")},
    )
    reason = NameField(
        label=gettext_lazy("Reason"),
        max_length=LONGEST_COMMENT,
        help_text=gettext_lazy("Members see this."),
        error_messages={"required": gettext_lazy("Give a reason.")},
    )

    def __init__(self, data: QueryDict | None, *, of_decided: bool) -> None:
        super().__init__(data, initial={"verdict": self.TAKE_BACK} if of_decided else {}, label_suffix="")
        verdict: Any = self.fields["verdict"]
        verdict.choices = [each for each in verdict.choices if (each[0] == self.TAKE_BACK) == of_decided]

    def clean(self) -> None:
        if self.cleaned_data.get("rounds") == self.cleaned_data.get("registrations") == {}:
            raise forms.ValidationError(_("Tick at least one."))

    @property
    def ticked(self) -> Ticked:
        return Ticked(self.cleaned_data["rounds"], list(self.cleaned_data["registrations"]))

    @property
    def chosen(self) -> str:
        """As `give_verdict` takes it."""
        return "" if self.cleaned_data["verdict"] == self.TAKE_BACK else str(self.cleaned_data["verdict"])

    def ids_ticked(self, name: str) -> set[int]:
        return set(getattr(self, "cleaned_data", {}).get(name, ()))


MARKER_CHOICES = {
    Requirement.NOT_ASKED: gettext_lazy("No marker is needed"),
    Requirement.LISTED: gettext_lazy("A marker signs, and the round counts at once"),
    Requirement.NEEDED: gettext_lazy("A marker signs, and the round counts only when signed"),
}
REGISTRATION_CHOICES = {
    Requirement.NOT_ASKED: gettext_lazy("Rounds are not registered"),
    Requirement.LISTED: gettext_lazy("Register before play, but an unregistered round counts"),
    Requirement.NEEDED: gettext_lazy("Register before play, and only a registered round counts"),
}


def _requirement_field(label: Any, choices: dict[Requirement, Any]) -> forms.TypedChoiceField:
    offered = [(requirement.value, words) for requirement, words in choices.items()]
    return forms.TypedChoiceField(label=label, choices=offered, coerce=int, widget=forms.RadioSelect)


class MarkerRulesForm(SeenForm):
    marker = _requirement_field(gettext_lazy("Signing"), MARKER_CHOICES)
    registration = _requirement_field(gettext_lazy("Registering"), REGISTRATION_CHOICES)

    def __init__(self, data: QueryDict | None, *, current: MarkerRules) -> None:
        initial = {"marker": current.marker.value, "registration": current.registration.value}
        super().__init__(data, initial=initial, label_suffix="")
        self.remember_what_is_seen()

    @property
    def chosen(self) -> MarkerRules:
        return MarkerRules(Requirement(self.cleaned_data["marker"]), Requirement(self.cleaned_data["registration"]))
