"""The `courses` kind: a row per hole, with the tee's figures on each."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from clubhouse.models import Course, Tee
from clubhouse.rules.golf import MOST_HOLES, HoleFigures, tee_problems
from clubhouse.rules.names import fold, in_words
from clubhouse.services.courses import save_tee
from clubhouse.tables import cells
from clubhouse.tables.headings import heading_key
from clubhouse.tables.kinds import ExportOptions, ImportOptions, Kind, Plan, Rows
from clubhouse.tables.table import Column, Row, Table, agreed

COURSE_HEADINGS = "course name|golf course"
TEE_HEADINGS = "tees|tee name|tee colour|tee color"
RATING_HEADINGS = "course rating|cr|sss|rated par"
SLOPE_HEADINGS = "slope rating|sr"
LENGTH_HEADINGS = {
    "yards": "yardage|yards|yds|length (yards)|length (yds)",
    "metres": "metres|meters|length (m)|length (metres)|length (meters)",
}
SUMS = {"out", "in", "total", "tot"}

COLUMNS = (
    Column("course", COURSE_HEADINGS, required=True),
    Column("tee", TEE_HEADINGS, required=True),
    Column("rating", RATING_HEADINGS, required=True),
    Column("slope", SLOPE_HEADINGS),
    Column("hole", "hole number|hole no", required=True),
    Column("par", required=True),
    Column("stroke_index", "si|index|handicap|hcp"),
    Column("length", "|".join(["distance", *LENGTH_HEADINGS.values()])),
    Column("unit", "units"),
    Column("gender", "sex"),
    Column("front_rating"),
    Column("front_slope"),
    Column("back_rating"),
    Column("back_slope"),
    Column("retired"),
)
TEE_CELLS: dict[str, Callable[[str], Any]] = {
    "rating": cells.tenths,
    "slope": cells.integer,
    "unit": cells.one_of({"yards": "yards|yard|yds|yd|y", "metres": "metres|meters|metre|meter|m"}),
    "front_rating": cells.tenths,
    "front_slope": cells.integer,
    "back_rating": cells.tenths,
    "back_slope": cells.integer,
    "retired": cells.yes_or_no,
}


def export(options: ExportOptions) -> Rows:
    for tee in Tee.objects.with_card().order_by("course_id", "id"):
        for hole in tee.card:
            yield {
                "course": tee.course.name,
                "tee": tee.name,
                "gender": tee.gender,
                "unit": tee.unit,
                "retired": tee.retired or tee.course.retired,
                **asdict(tee.figures),
                "hole": hole.number,
                "par": hole.par,
                "stroke_index": hole.stroke_index,
                "length": hole.length,
            }


def plan(table: Table, options: ImportOptions) -> Plan:
    table.leave_out(lambda row: "This sum of holes is left out." if fold(row.text("hole")) in SUMS else None)
    groups: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
    for row in table.rows():
        course_name, tee_name = row.need("course", cells.words(100)), row.need("tee", cells.words(40))
        gender = row.get("gender", cells.gender) or ""
        if course_name and tee_name and row.sound:
            groups[fold(course_name), fold(tee_name), gender].append(row)

    courses = {course.name_key: course for course in Course.objects.all()}
    stored = {(tee.course.name_key, tee.name_key, tee.gender): tee for tee in Tee.objects.with_card()}
    to_save, updated = [], 0
    rows_there: set[int] = set()
    rows_updated: set[int] = set()
    for key, rows in groups.items():
        course = courses.setdefault(key[0], Course(name=rows[0].text("course"), retired=True))
        tee = stored.get(key) or Tee(course=course, name=rows[0].text("tee"), gender=key[2])
        before = (tee.figures, tee.unit, tee.card) if tee.pk else None
        holes = _read_tee(tee, rows)
        if not course.pk:
            course.retired &= tee.retired
        if holes and before != (tee.figures, tee.unit, holes):
            to_save.append((tee, holes))
            if before:
                updated += 1
                rows[0].note(f"{tee} differs from the stored tee, and replaces it. Old rounds keep their figures.")
                rows_updated.update(row.number for row in rows)
        elif holes:
            rows_there.update(row.number for row in rows)

    def store() -> None:
        for tee, holes in to_save:
            tee.retired &= not tee.course.retired
            save_tee(tee=tee, holes=holes)

    return Plan(
        store,
        len(to_save) - updated,
        len(groups) - len(to_save),
        updated,
        rows_there=rows_there,
        rows_updated=rows_updated,
    )


def _read_tee(tee: Tee, rows: list[Row]) -> list[HoleFigures] | None:
    """Put the rows' figures on the tee, and return its card if all is well."""
    _read_figures(tee, rows)
    by_number = _number_rows(tee, rows)
    known = {hole.number: hole for hole in tee.card} if tee.pk else {}
    holes = [_read_hole(row, known.get(number) or HoleFigures(number, None, None)) for number, row in by_number.items()]
    if not all(row.sound for row in rows):
        return None
    if all(hole.stroke_index is None for hole in holes):
        rows[0].note(f"{tee} has no stroke indexes, so they follow the hole numbers. Correct them in admin.")
        holes = [replace(hole, stroke_index=hole.number) for hole in holes]
    for problem in tee_problems(tee.figures, holes):
        on_hole = re.fullmatch(r"(.+)_(\d+)", problem.field or "")
        row, column = (by_number[int(on_hole[2])], on_hole[1]) if on_hole else (rows[0], problem.field)
        row.refuse(column, f"{tee}: {problem.message}")
    return holes


def _read_figures(tee: Tee, rows: list[Row]) -> None:
    stated = {
        column: value for column, read in TEE_CELLS.items() if (value := agreed(rows, column, read, tee)) is not None
    }
    if any(row.text("length") for row in rows) and (unit := _unit_in_heading(rows[0].table)):
        stated.setdefault("unit", unit)
    if tee.pk:
        stated.pop("retired", None)
        re_rated = any(stated.get(name, getattr(tee, name)) != getattr(tee, name) for name in ("rating", "slope"))
        if re_rated and (tee.front_rating or tee.back_rating) and not {"front_rating", "back_rating"} & stated.keys():
            rows[0].note(f"{tee} has a new rating, so its old nine-hole ratings are cleared.")
            tee.front_rating = tee.front_slope = tee.back_rating = tee.back_slope = None
    for column, value in stated.items():
        setattr(tee, column, value)
    if not any(row.text("rating") for row in rows):
        rows[0].refuse("rating", f"{tee} has no rating.")


def _unit_in_heading(table: Table) -> str | None:
    heading = heading_key("".join(table.header[table.positions["length"] :][:1]))
    return next(
        (unit for unit, known in LENGTH_HEADINGS.items() if heading in map(heading_key, known.split("|"))), None
    )


def _number_rows(tee: Tee, rows: list[Row]) -> dict[int, Row]:
    by_number: dict[int, Row] = {}
    for row in rows:
        number = row.need("hole", cells.integer)
        if number is not None and not 1 <= number <= MOST_HOLES:
            row.refuse("hole", f"Holes are numbered from 1 to {MOST_HOLES}, not {number}.")
        elif number and by_number.setdefault(number, row) is not row:
            row.refuse("hole", f"Hole {number} of {tee} is also on row {by_number[number].number}.")
    missing = [number for number in range(1, max(by_number, default=0)) if number not in by_number]
    if missing and all(row.sound for row in rows):
        rows[-1].refuse("hole", f"{tee} has no row for hole {in_words(missing, 'or')}.")
    return dict(sorted(by_number.items()))


def _read_hole(row: Row, known: HoleFigures) -> HoleFigures:
    """A blank stroke index or length keeps the stored one."""
    index, length = row.get("stroke_index", cells.integer), row.get("length", cells.integer)
    return HoleFigures(
        known.number,
        row.need("par", cells.integer),
        known.stroke_index if index is None else index,
        length or known.length,
    )


EXAMPLE_TEE = {"course": "Sample Heath", "tee": "Yellow", "rating": "35.1", "slope": 120, "unit": "yards"}
KIND = Kind(
    "courses",
    [column.name for column in COLUMNS],
    export,
    columns=COLUMNS,
    plan=plan,
    things="Tees",
    about="A row for each hole of each tee, copied from the scorecard.",
    examples=[
        EXAMPLE_TEE | {"hole": number, "par": par, "stroke_index": index, "length": 100 * par - 60}
        for number, (par, index) in enumerate(
            zip((4, 4, 3, 5, 4, 4, 3, 4, 5), (5, 1, 9, 3, 7, 2, 8, 4, 6), strict=True), 1
        )
    ],
    sport="golf",
)
