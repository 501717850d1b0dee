"""Figures over time, laid out for templates/clubhouse/partials/chart.html.

Positions are percentages of the plot, so that it stretches to any width while its text stays one size.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import groupby
from math import ceil, floor
from typing import NamedTuple

from django.utils.translation import gettext as _

from clubhouse.wording.dates import day_name

MOST_GRID_LINES = 6
GRID_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
_MOST_DAYS_WITHOUT_A_MIDDLE_DATE = 5
_MOST_DAYS_LABELLED_BY_DAY = 180
# These two keep a page small however long the record is. A phone could show no more detail than they allow.
_MOST_RINGS = 120
_LINE_COLUMNS = 200


class Point(NamedTuple):
    day: date
    value: Decimal


@dataclass(frozen=True)
class Series:
    """`style` is "rings" for single values. Any other, such as "line", is for a value that holds until its next point.

    On each day in `stops` a line breaks off, until its next point.
    """

    label: str
    style: str
    points: Sequence[Point]
    stops: Sequence[date] = ()


class ChartMark(NamedTuple):
    x: str
    y: str
    label: str


class GridLine(NamedTuple):
    y: str
    label: str


class DateLabel(NamedTuple):
    """`anchor` is SVG's `text-anchor`."""

    x: str
    anchor: str
    label: str


@dataclass(frozen=True)
class DrawnSeries:
    """A series has either an SVG `path` or `marks`."""

    label: str
    style: str
    path: str
    marks: list[ChartMark]


@dataclass(frozen=True)
class Chart:
    """`description` stands in for the picture, for someone who cannot see it."""

    description: str
    series: list[DrawnSeries]
    grid: list[GridLine]
    dates: list[DateLabel]


def chart(description: str, series: Sequence[Series], show: Callable[[Decimal | int], str] = str) -> Chart | None:
    """None until there are two days to draw between."""
    points = [point for each in series for point in each.points]
    if len({point.day for point in points}) < 2:
        return None
    first, last = min(point.day for point in points), max(point.day for point in points)
    values = [value for each in series for value in _values_drawn(each)]
    ticks = _ticks(min(values), max(values))

    def x(day: date) -> str:
        return f"{2 + 96 * ((day - first) / (last - first)):.2f}"

    def y(value: Decimal | int) -> str:
        return f"{100 * (ticks[-1] - value) / (ticks[-1] - ticks[0]):.2f}"

    def mark(point: Point) -> ChartMark:
        label = _("%(day)s: %(value)s") % {"day": day_name(point.day, "short"), "value": show(point.value)}
        return ChartMark(x(point.day), y(point.value), label)

    def mark_average(run: Sequence[Point]) -> ChartMark:
        average = _average(run)
        days = {"first": day_name(run[0].day, "short"), "last": day_name(run[-1].day, "short")}
        label = _("%(first)s to %(last)s: average %(value)s") % (days | {"value": show(average)})
        return ChartMark(x(run[len(run) // 2].day), y(average), label)

    def draw_rings(each: Series) -> DrawnSeries:
        size = _points_to_a_ring(each)
        if size == 1:
            return DrawnSeries(each.label, each.style, path="", marks=[mark(point) for point in each.points])
        # Translators: in a chart's key, as in "Differential, average of 5".
        label = _("%(label)s, average of %(size)s") % {"label": each.label, "size": size}
        return DrawnSeries(label, each.style, path="", marks=[mark_average(run) for run in _runs(each.points, size)])

    def draw(each: Series) -> DrawnSeries:
        if each.style == "rings":
            return draw_rings(each)
        path = "".join(draw_stretch(points, stop) for points, stop in _stretches(each))
        return DrawnSeries(each.label, each.style, path=path, marks=[])

    def draw_stretch(points: Sequence[Point], stop: date | None) -> str:
        start, *later = _outline(points, first, last)
        steps = "".join(f"H{x(point.day)}V{y(point.value)}" for point in later)
        return f"M{x(start.day)} {y(start.value)}{steps}H{x(min(stop, last)) if stop else 100}"

    days = (last - first).days
    labelled = {"start": first, "end": last}
    if days > _MOST_DAYS_WITHOUT_A_MIDDLE_DATE:
        labelled["middle"] = first + timedelta(days // 2)
    shape = "month" if days > _MOST_DAYS_LABELLED_BY_DAY else "no-year"
    return Chart(
        description,
        series=[draw(each) for each in series if each.points],
        grid=[GridLine(y(tick), show(tick)) for tick in ticks],
        dates=[DateLabel(x(day), anchor, day_name(day, shape)) for anchor, day in labelled.items()],
    )


def _stretches(series: Series) -> list[tuple[list[Point], date | None]]:
    """Each unbroken part of a line, with the day on which it stops, if it does."""

    def next_stop(point: Point) -> date | None:
        return min((day for day in series.stops if day > point.day), default=None)

    return [(list(points), stop) for stop, points in groupby(series.points, next_stop)]


def _points_to_a_ring(series: Series) -> int:
    return ceil(len(series.points) / _MOST_RINGS)


def _values_drawn(series: Series) -> list[Decimal]:
    if series.style == "rings" and _points_to_a_ring(series) > 1:
        return [_average(run) for run in _runs(series.points, _points_to_a_ring(series))]
    return [point.value for point in series.points]


def _average(run: Sequence[Point]) -> Decimal:
    """To as many places as the points have."""
    return (sum(point.value for point in run) / Decimal(len(run))).quantize(run[0].value, ROUND_HALF_UP)


def _runs(points: Sequence[Point], size: int) -> list[list[Point]]:
    """In order of date. Only the earliest may be short, since it is the latest that a person looks at."""
    in_order = sorted(points, key=lambda point: point.day)
    return [in_order[max(0, end - size) : end] for end in range(len(in_order), 0, -size)][::-1]


def _outline(points: Sequence[Point], first: date, last: date) -> Sequence[Point]:
    """Where a line starts, and its lowest, highest and last point in each thin column. So it loses no peak."""
    if len(points) <= _LINE_COLUMNS:
        return points
    kept = [points[0]]
    for _column, within in groupby(points, lambda point: _LINE_COLUMNS * (point.day - first) // (last - first)):
        column = list(within)
        by_value = sorted(column, key=lambda point: point.value)
        for point in column:
            if point in (by_value[0], by_value[-1], column[-1]) and point.value != kept[-1].value:
                kept.append(point)
    return kept


def _ticks(lowest: Decimal, highest: Decimal) -> range:
    for step in GRID_STEPS:
        bottom = floor(lowest / step) * step
        ticks = range(bottom, max(ceil(highest / step) * step, bottom + step) + 1, step)
        if len(ticks) <= MOST_GRID_LINES:
            break
    return ticks
