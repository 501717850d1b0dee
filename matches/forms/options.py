"""Choosing the club's region, and changing the options that it fills in."""

from dataclasses import replace
from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.forms.base import SeenForm
from clubhouse.forms.fields import DayField, whole_number
from clubhouse.submissions.stale_edits import fingerprint
from handicaps.rules.checks import EARLIEST_ROUND
from handicaps.rules.option_text import OPTION_NAMES, options_as_text, spelled
from handicaps.rules.regions import APPENDIX_C_ALLOWANCES, CourseFormula, Region, RegionalOptions
from handicaps.services.regions import OptionsTimeline
from handicaps.working.regions import OPTION_WORDS, REGION_NAMES, choice_in_words
from matches.services.competition.planning import YEARS_AHEAD
from matches.services.options import choose_first_region, choose_match_rules

_REGIONS = [(region.value, name) for region, name in REGION_NAMES.items()]


class RegionForm(forms.Form):
    """Set-up's question."""

    template_name = "clubhouse/partials/fields.html"

    region = forms.ChoiceField(
        label=gettext_lazy("Where the club is"),
        choices=_REGIONS,
        required=False,
        help_text=gettext_lazy("It fills in how handicaps become strokes, and which rounds count."),
    )

    def save(self) -> None:
        choose_first_region(region=Region(self.cleaned_data["region"] or Region.STANDARD))
        if "region" not in self.data:
            # A script, or a page from an earlier version, has a box for match play instead.
            ticked = forms.CheckboxInput().value_from_datadict(self.data, self.files, "match_play_counts")
            choose_match_rules(match_play_counts=ticked)


class OptionsForm(SeenForm):
    """It starts from `shown`. When valid, `chosen` has the options."""

    region = forms.TypedChoiceField(choices=_REGIONS, coerce=Region, widget=forms.HiddenInput)
    starts_on = DayField(
        label=gettext_lazy("Starting on"),
        help_text=gettext_lazy("They are for games played on that day and after it. No finished card changes."),
    )

    def __init__(
        self, data: Any, *, shown: RegionalOptions, starts_on: date, today: date, timeline: OptionsTimeline
    ) -> None:
        initial = {name: getattr(shown, name) for name in OPTION_NAMES} | {"starts_on": starts_on}
        super().__init__(data, initial=initial, label_suffix="")
        self.today = today
        sent = self["region"].value()
        self.chosen_region = Region(sent) if sent in REGION_NAMES else shown.region
        for name in OPTION_WORDS:
            if name in APPENDIX_C_ALLOWANCES:
                self.fields[name] = _allowance_field(name)
            else:
                self.fields[name] = self._choice_field(name)
                self.initial[name] = spelled(initial[name])
        stored = [(start, options_as_text(options)) for start, options in timeline.changes.items()]
        self.fields["seen"] = forms.CharField(widget=forms.HiddenInput, required=False, initial=fingerprint(stored))

    def _choice_field(self, name: str) -> forms.Field:
        values = {spelled(value): value for value in OPTION_WORDS[name].choices}
        return forms.TypedChoiceField(
            label=OPTION_WORDS[name].label,
            choices=[(key, choice_in_words(self.chosen_region, name, value)) for key, value in values.items()],
            coerce=values.get,
            widget=forms.RadioSelect,
        )

    def clean_starts_on(self) -> date:
        starts_on: date = self.cleaned_data["starts_on"]
        last_year = self.today.year + YEARS_AHEAD
        if not EARLIEST_ROUND.year <= starts_on.year <= last_year:
            years = {"first": EARLIEST_ROUND.year, "last": last_year}
            raise forms.ValidationError(_("The year must be from %(first)s to %(last)s.") % years)
        return starts_on

    @property
    def chosen(self) -> RegionalOptions:
        options = RegionalOptions(**{name: self.cleaned_data[name] for name in OPTION_NAMES})
        if options.formula is not CourseFormula.STANDARD and options.singles_allowance is None:
            # A Daily Handicap has its allowance built in, and the recommended 95% must not come on top.
            return replace(options, singles_allowance=100)
        return options


def _allowance_field(name: str) -> forms.Field:
    field = whole_number(OPTION_WORDS[name].label, min_value=1, max_value=100, required=False)
    field.widget.attrs["placeholder"] = APPENDIX_C_ALLOWANCES[name]
    out_of_range = _("The club's allowance is from 1 to 100 per cent, or blank for the recommended one.")
    field.error_messages.update(min_value=out_of_range, max_value=out_of_range)
    return field
