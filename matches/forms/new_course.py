"""The part of the game form that adds a course which is not on file."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from clubhouse.errors import Refusal
from clubhouse.files.scorecard.typed import PARS, STROKE_INDEXES, TypedTee, read_typed_tee
from clubhouse.forms.base import AdaptiveForm
from clubhouse.forms.fields import NameField, TenthsField, whole_number
from clubhouse.models import Member, Tee
from clubhouse.rules.golf import HoleFigures
from clubhouse.working.tees import tee_problems

# Room for a whole scorecard with several tees.
_MOST_CHARACTERS = 5000


def _row_of_figures(**kwargs: Any) -> forms.CharField:
    # A phone's number pad has no space bar, but this one has a full stop or a comma.
    widget = forms.Textarea(attrs={"rows": 2, "inputmode": "decimal", "spellcheck": "false"})
    return forms.CharField(widget=widget, max_length=_MOST_CHARACTERS, required=False, **kwargs)


class NewCourseForm(AdaptiveForm):
    """When valid, `draft` is its tee, with no course yet, and `holes` are that tee's."""

    prefix = "new"
    use_required_attribute = False

    name = NameField(
        label=gettext_lazy("Course name"),
        max_length=100,
        error_messages={"required": gettext_lazy("Type the course's name.")},
    )
    pars = _row_of_figures(
        label=gettext_lazy("Par of each hole"),
        help_text=gettext_lazy("For 9 or 18 holes, like 443545344. Or paste the row, or the whole scorecard."),
    )
    stroke_indexes = _row_of_figures(
        label=gettext_lazy("Stroke index of each hole"),
        help_text=gettext_lazy("With a space, comma or full stop between, like 7.1.17.9"),
    )
    tee = NameField(label=gettext_lazy("Tee colour"), max_length=40, required=False)
    rating = TenthsField(label=gettext_lazy("Rating or SSS"), required=False)
    slope = whole_number(gettext_lazy("Slope"))

    draft: Tee
    holes: list[HoleFigures]

    def __init__(self, data: QueryDict | None, *, by: Member) -> None:
        super().__init__(data, label_suffix="")
        self.by = by

    @property
    def is_begun(self) -> bool:
        return any(self.answer(self.add_prefix(name)).strip() for name in self.fields)

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors.keys() - {"name"}:
            return
        try:
            typed = read_typed_tee(data[PARS], data[STROKE_INDEXES], name=data["tee"], gender=self.by.gender)
        except Refusal as refusal:
            for problem in refusal.problems:
                self.add_error(problem.field or PARS, problem.message)
            return
        self.holes = typed.holes
        self.draft = Tee(
            name=self._typed_or_pasted("tee", typed.name) or pgettext("the name of a course's only tee", "Main"),
            gender=typed.gender,
            unit=typed.unit or Tee.Unit.YARDS,
            rating=self._typed_or_pasted("rating", typed.rating),
            slope=self._typed_or_pasted("slope", typed.slope),
        )
        self._check_tee(typed)

    def _typed_or_pasted(self, name: str, on_the_scorecard: str) -> Any:
        if self.cleaned_data[name] not in (None, ""):
            return self.cleaned_data[name]
        try:
            return self.fields[name].clean(on_the_scorecard)
        except forms.ValidationError as error:
            self.add_error(name, error)
            return None

    def _check_tee(self, typed: TypedTee) -> None:
        if len(typed.holes) not in (9, 18):
            self.add_error(PARS, _("Only a course of 9 or 18 holes can be added here. An admin can add any other."))
            return
        for problem in tee_problems(self.draft.figures, typed.holes):
            field = problem.field or ""
            if field not in self.fields:
                # It is about one hole, as "par_7" and "stroke_index_7" are.
                field = STROKE_INDEXES if field.startswith("stroke_index") else PARS
            self.add_error(field, problem.message)
