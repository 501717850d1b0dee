"""The chart of a handicap over time."""

from collections.abc import Sequence
from datetime import date

from django.utils.translation import gettext as _

from clubhouse.pages.charts import Chart, Point, Series, chart
from clubhouse.rules.golf import show_handicap
from handicaps.rules.replay import ScoringRecord
from handicaps.rules.review import Review
from handicaps.rules.system import System
from handicaps.working.names import handicap_label


def progress(record: ScoringRecord, first: date, last: date = date.max) -> Chart | None:
    """The handicap, the low index and each round's differential between two dates."""
    days = [day for day in record.days if first <= day.day <= last]
    handicaps = [Point(day.day, day.evening.handicap) for day in days if day.evening.handicap is not None]
    lows = [Point(day.day, day.evening.low.value) for day in days if day.evening.low]
    rounds = [
        Point(each.played.day, each.differential)
        for each in record.scored.values()
        if each.differential is not None and first <= each.played.day <= last
    ]
    series = [
        Series(_("Differential"), "rings", rounds),
        Series(_("Low index"), "dashed", lows),
        Series(handicap_label(record.system), "line", handicaps),
    ]
    return chart(_description(record.system, handicaps), series, show_handicap)


def review_chart(review: Review, system: System) -> Chart | None:
    """The same three over a review's period."""
    positions = [*review.positions, review.end._replace(day=review.period.last)]
    handicaps = [Point(each.day, each.handicap) for each in positions if each.handicap is not None]
    series = [
        Series(_("Differential"), "rings", [Point(score.day, score.differential) for score in review.scores]),
        Series(
            _("Low index"),
            "dashed",
            [Point(each.day, each.low_index) for each in positions if each.low_index is not None],
        ),
        Series(handicap_label(system), "line", handicaps),
    ]
    return chart(_description(system, handicaps), series, show_handicap) if review.scores else None


def _description(system: System, handicaps: Sequence[Point]) -> str:
    """What a screen reader says in place of the chart."""
    if not handicaps:
        return _("Each round's differential")
    if system.is_index:
        words = _("Each round's differential, and the handicap index going from %(first)s to %(last)s")
    else:
        words = _("Each round's differential, and the handicap going from %(first)s to %(last)s")
    return words % {"first": show_handicap(handicaps[0].value), "last": show_handicap(handicaps[-1].value)}


def recent_progress(record: ScoringRecord) -> Chart | None:
    return progress(record, record.state.entries[0].day) if record.state.entries else None
