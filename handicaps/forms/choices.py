"""The small forms that choose what a page shows. Each always has an answer, so the page is never blank."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from django.http import QueryDict
from django.utils.translation import gettext as _

from clubhouse.forms.base import AdaptiveForm
from clubhouse.forms.fields import percent_field
from clubhouse.models import Member
from handicaps.forms.fields import part_choices, tees_on_offer
from handicaps.forms.initial import usual_tee
from handicaps.models import Round
from handicaps.models.tees import layout_of, part_name
from handicaps.rules.layout import CoursePart, TeeLayout, part_of, parts_for
from handicaps.rules.regions import STANDARD_OPTIONS, RegionalOptions
from handicaps.rules.system import System


class TeeChoice(AdaptiveForm):
    """`layout` is None only in a club with no tees."""

    def __init__(
        self,
        query: QueryDict,
        member: Member,
        system: System,
        *,
        with_allowance: bool = False,
        options: RegionalOptions = STANDARD_OPTIONS,
    ) -> None:
        super().__init__(query)
        tees = {str(tee.pk): tee for tee in tees_on_offer()}
        self.layout: TeeLayout | None = None
        if not tees:
            return
        usual = usual_tee(member, list(tees.values()))
        choices = [(key, str(tee)) for key, tee in tees.items()]
        tee = tees[self.choose("tee", _("Course and tee"), choices, default=str(usual.pk) if usual else None)]
        self.chosen_tee = tee
        self.course_id = tee.course_id
        whole = layout_of(tee)
        parts = part_choices(whole.rating.holes)
        self.part = CoursePart(self.choose("part", _("Holes"), parts, default=_part_that_counts(whole, system)))
        self.layout = part_of(whole, self.part)
        self.holes_in_words = part_name(self.part, whole.rating.holes)
        if with_allowance:
            self.set_answer("allowance", query.get("allowance", str(options.usual_allowance("singles_allowance"))))
            # Translators: the percentage of a handicap that a competition gives.
            self.fields["allowance"] = percent_field(_("Allowance, %"), required=True)


def _part_that_counts(tee: TeeLayout, system: System) -> CoursePart | None:
    """So that a nine-hole league's pages start on a nine."""
    parts = parts_for(tee.rating.holes)
    return next((part for part in parts if part_of(tee, part).rating.holes == system.holes), None)


class _Period(NamedTuple):
    label: str
    first: date
    last: date


class PeriodChoice(AdaptiveForm):
    def __init__(self, query: QueryDict, rounds: Sequence[Round], today: date) -> None:
        super().__init__(query)
        years = sorted({each.played_on.year for each in rounds}, reverse=True)
        periods = {
            "all": _Period(_("All time"), date.min, today),
            "year": _Period(_("Last 12 months"), today - timedelta(365), today),
            "quarter": _Period(_("Last 3 months"), today - timedelta(91), today),
            **{str(year): _Period(str(year), date(year, 1, 1), date(year, 12, 31)) for year in years},
        }
        period = periods[self.choose("period", _("Period"), [(key, each.label) for key, each in periods.items()])]
        self.first, self.last = period.first, period.last
        places = [(place, place) for place, _times in Counter(each.place for each in rounds).most_common()]
        self.place = self.choose("course", _("Course"), [("", _("All courses")), *places])

    def includes(self, played: Round) -> bool:
        return self.first <= played.played_on <= self.last and self.place in ("", played.place)
