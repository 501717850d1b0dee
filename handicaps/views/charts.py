"""The chart of a handicap over time."""

from collections.abc import Sequence
from datetime import date

from django.utils.translation import gettext as _

from clubhouse.pages.charts import Chart, Point, Series, chart
from clubhouse.rules.golf import show_handicap
from handicaps.rules.official import IndexHistory, index_in_force
from handicaps.rules.replay import ScoringRecord
from handicaps.rules.review import Review
from handicaps.rules.system import System
from handicaps.working.names import handicap_label

_RECENT_OFFICIAL_INDEXES = 20


def progress(
    record: ScoringRecord, first: date, last: date = date.max, official: IndexHistory | None = None
) -> Chart | None:
    """The handicap, the low index, each round's differential and any official index between two dates."""
    days = [day for day in record.days if first <= day.day <= last]
    handicaps = [Point(day.day, day.evening.handicap) for day in days if day.evening.handicap is not None]
    lows = [Point(day.day, day.evening.low.value) for day in days if day.evening.low]
    rounds = [
        Point(each.played.day, each.differential)
        for each in record.scored.values()
        if each.differential is not None and first <= each.played.day <= last
    ]
    description = _description(record.system, handicaps)
    official_line = _official_line(official or {}, first, last)
    if not official_line.points:
        return chart(description, _own_series(rounds, lows, handicaps, handicap_label(record.system)), show_handicap)
    series = [*_own_series(rounds, lows, handicaps, _("Club's own")), official_line]
    values = {
        "first": show_handicap(official_line.points[0].value),
        "last": show_handicap(official_line.points[-1].value),
    }
    words = _("%(own)s. The official index goes from %(first)s to %(last)s")
    return chart(words % (values | {"own": description}), series, show_handicap)


def _own_series(rounds: list[Point], lows: list[Point], handicaps: list[Point], name_of_handicap: str) -> list[Series]:
    return [
        Series(_("Differential"), "rings", rounds),
        Series(_("Low index"), "dashed", lows),
        Series(name_of_handicap, "line", handicaps),
    ]


def _official_line(history: IndexHistory, first: date, last: date) -> Series:
    """It begins with whichever was in force on the first day, and stops while there is none."""
    within = {day: history[day] for day in sorted(history) if first <= day <= last}
    if carried_in := index_in_force(history, first):
        within = {first: carried_in.value, **within}
    points = [Point(day, index) for day, index in within.items() if index is not None]
    return Series(_("Official index"), "official", points, [day for day, index in within.items() if index is None])


def review_chart(review: Review, system: System) -> Chart | None:
    """The handicap, the low index and each round's differential over a review's period."""
    positions = [*review.positions, review.end._replace(day=review.period.last)]
    handicaps = [Point(each.day, each.handicap) for each in positions if each.handicap is not None]
    lows = [Point(each.day, each.low_index) for each in positions if each.low_index is not None]
    rounds = [Point(score.day, score.differential) for score in review.scores]
    series = _own_series(rounds, lows, handicaps, handicap_label(system))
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


def recent_progress(record: ScoringRecord, official: IndexHistory | None = None) -> Chart | None:
    """From the oldest score on the record. With few scores, from as far back as the latest official indexes go."""
    entries = record.state.entries
    days = [entry.day for entry in entries[:1]]
    if official and len(entries) < record.system.window:
        days += sorted(official)[-_RECENT_OFFICIAL_INDEXES:]
    return progress(record, min(days), official=official) if days else None
