from dataclasses import fields
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.forms.fields import NameField, TenthsField, whole_number
from clubhouse.models import Course, Tee
from clubhouse.rules.golf import MOST_HOLES, HoleFigures, TeeFigures
from clubhouse.rules.names import fold
from clubhouse.working.tees import tee_problems

HOLE_NUMBERS = range(1, MOST_HOLES + 1)
_HOLE_LABELS = {
    "par": gettext_lazy("Hole %(number)s par"),
    "stroke_index": gettext_lazy("Hole %(number)s stroke index"),
    "length": gettext_lazy("Hole %(number)s length"),
}
HOLE_FIELDS = tuple(_HOLE_LABELS)


class HoleInputs(NamedTuple):
    number: int
    boxes: list[forms.BoundField]


class CourseForm(forms.ModelForm):
    class Meta:
        model = Course
        fields = ["name", "retired"]
        field_classes = {"name": NameField}

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if other := Course.objects.exclude(pk=self.instance.pk).filter(name_key=fold(name)).first():
            raise forms.ValidationError(_("There is already a course called %(name)s.") % {"name": other})
        return name


class TeeForm(forms.ModelForm):
    """A tee with all of its holes. An initial `card` fills them in, to start from another tee."""

    hole_count = forms.TypedChoiceField(
        label=gettext_lazy("Number of holes"),
        coerce=int,
        initial=MOST_HOLES,
        choices=[(n, n) for n in reversed(HOLE_NUMBERS)],
    )
    rating = TenthsField(
        label=gettext_lazy("Rating or SSS"),
        required=False,
        help_text=gettext_lazy(
            "For all of this tee's holes, so about 35 for a nine-hole course. "
            "With no rating, games can be scored but do not count for handicaps."
        ),
    )
    slope = whole_number(
        gettext_lazy("Slope"), help_text=gettext_lazy("55 to 155. Leave blank if the course has none.")
    )
    front_rating = TenthsField(label=gettext_lazy("Front nine rating"), required=False)
    front_slope = whole_number(gettext_lazy("Front nine slope"))
    back_rating = TenthsField(label=gettext_lazy("Back nine rating"), required=False)
    back_slope = whole_number(gettext_lazy("Back nine slope"))

    class Meta:
        model = Tee
        fields = [
            "course",
            "name",
            "gender",
            "unit",
            "retired",
            *(field.name for field in fields(TeeFigures)),
        ]
        field_classes = {"name": NameField}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.rating is not None:
            # Rounds may rest on it, so it can be changed but not taken away.
            self.fields["rating"].required = True
        for number in HOLE_NUMBERS:
            for name in HOLE_FIELDS:
                label = _HOLE_LABELS[name] % {"number": number}
                field = whole_number(label, initial=4 if name == "par" else None)
                field.widget.attrs["aria-label"] = label
                self.fields[f"{name}_{number}"] = field
        card = self.instance.card if self.instance.pk else self.initial.get("card")
        if card:
            self.initial["hole_count"] = len(card)
            self.initial.update({f"{name}_{hole.number}": getattr(hole, name) for hole in card for name in HOLE_FIELDS})

    def hole_rows(self) -> list[HoleInputs]:
        return [HoleInputs(number, [self[f"{name}_{number}"] for name in HOLE_FIELDS]) for number in HOLE_NUMBERS]

    def hole_errors(self) -> list[Any]:
        return [error for row in self.hole_rows() for box in row.boxes for error in box.errors]

    def card(self) -> list[HoleFigures]:
        return [
            HoleFigures(number, *(self.cleaned_data.get(f"{name}_{number}") for name in HOLE_FIELDS))
            for number in HOLE_NUMBERS[: self.cleaned_data["hole_count"]]
        ]

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if "hole_count" not in data:
            return
        for number in HOLE_NUMBERS[data["hole_count"] :]:
            for name in HOLE_FIELDS:
                self.errors.pop(f"{name}_{number}", None)
        unreadable = set(self.errors)
        figures = TeeFigures(*(data.get(field.name) for field in fields(TeeFigures)))
        for problem in tee_problems(figures, self.card()):
            if problem.field not in unreadable:
                self.add_error(problem.field, problem.message)
        self._require_new_name(data)

    def _require_new_name(self, data: dict[str, Any]) -> None:
        course = self.instance.course if self.instance.pk else data.get("course")
        if course and "name" in data:
            twins = course.tees.exclude(pk=self.instance.pk).filter(
                name_key=fold(data["name"]), gender=data.get("gender")
            )
            if twin := twins.first():
                words = _("%(course)s already has a tee called %(tee)s.")
                self.add_error("name", words % {"course": course, "tee": twin.label})
