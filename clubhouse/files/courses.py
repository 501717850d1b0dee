"""The `courses` kind: a row per hole, with the tee's figures on each.

`scorecard/__init__.py` says what a tee, a rating, a slope and a stroke index are.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext_lazy

from clubhouse.files.course_names import CourseNames
from clubhouse.files.scorecard.tees import SCORECARD
from clubhouse.models import Course, Tee
from clubhouse.rules.golf import MOST_HOLES, HoleFigures
from clubhouse.rules.names import fold
from clubhouse.services.courses import figures_of, save_tee
from clubhouse.tables import cells
from clubhouse.tables.blocks import fill_down
from clubhouse.tables.cell_types import cell_at
from clubhouse.tables.headings import heading_key
from clubhouse.tables.kinds import ExportOptions, FileOption, ImportOptions, ImportWords, Kind, Plan, Rows
from clubhouse.tables.messages import placed
from clubhouse.tables.questions import ImportQuestion
from clubhouse.tables.table import Column, Table, TableRow, agreed
from clubhouse.tables.unknown_names import TakenFor
from clubhouse.wording.lists import one_of
from clubhouse.working.tees import tee_problems

COURSE_HEADINGS = "course name|golf course"
TEE_HEADINGS = "tees|tee name|tee colour|tee color"
RATING_HEADINGS = "course rating|cr|sss|rated par"
SLOPE_HEADINGS = "slope rating|sr"
LENGTH_HEADINGS = {
    "yards": "yardage|yards|yds|length (yards)|length (yds)",
    "metres": "metres|meters|length (m)|length (metres)|length (meters)",
}
# What the rating column holds for a tee that has none. A blank there is more likely to be an oversight.
_NO_RATING = "none"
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


def _read_rating(text: str) -> Decimal | None:
    return None if fold(text) == _NO_RATING else cells.tenths(text)


TEE_CELLS: dict[str, Callable[[str], Any]] = {
    "rating": _read_rating,
    "slope": cells.integer,
    "unit": cells.one_of({"yards": "yards|yard|yds|yd|y", "metres": "metres|meters|metre|meter|m"}),
    "front_rating": cells.tenths,
    "front_slope": cells.integer,
    "back_rating": cells.tenths,
    "back_slope": cells.integer,
    "retired": cells.yes_or_no,
}


class _TeeKey(NamedTuple):
    """A row that was left out is remembered by a hash of this, so the class and its fields must keep their names."""

    course: str
    tee: str
    gender: str


@dataclass(frozen=True)
class _TeeToSave:
    """`before` is what a stored tee had, and None for a new one."""

    tee: Tee
    holes: list[HoleFigures]
    rows: list[TableRow]
    before: dict[str, Any] | None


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
                "rating": tee.rating or _NO_RATING,
                "hole": hole.number,
                "par": hole.par,
                "stroke_index": hole.stroke_index,
                "length": hole.length,
            }


def plan(table: Table, options: ImportOptions) -> Plan:
    groups = _rows_by_tee(table, options)
    courses = {course.name_key: course for course in Course.objects.all()}
    stored = {_key_of(tee): tee for tee in Tee.objects.with_card()}
    not_in_the_file = [tee for key, tee in stored.items() if key not in groups]
    to_save: list[_TeeToSave] = []
    rows_there: set[int] = set()
    there = 0
    for key, rows in groups.items():
        course = courses.setdefault(
            key.course, Course(name=rows[0].text("course"), retired=True, imported_in=options.record)
        )
        tee = stored.get(key) or _tee_meant_by(key, rows, not_in_the_file, options)
        if tee is None:
            continue
        if tee in not_in_the_file:
            not_in_the_file.remove(tee)
        if not tee.pk:
            tee.course, tee.imported_in = course, options.record
        before = figures_of(tee, tee.card) if tee.pk else None
        holes = _read_tee(tee, rows)
        if not course.pk:
            # A new course is retired only if all of its tees are.
            course.retired = course.retired and tee.retired
        if holes and before != figures_of(tee, holes):
            to_save.append(_TeeToSave(tee, holes, rows, before))
            if before:
                note = _("%(tee)s differs from the stored tee, and replaces it. Old rounds keep their figures.")
                rows[0].note(note % {"tee": tee})
        elif holes:
            there += 1
            rows_there.update(row.number for row in rows)
    replaced = [each for each in to_save if each.before]
    return Plan(
        store=lambda: _store(to_save, options),
        added=len(to_save) - len(replaced),
        already_there=there,
        updated=len(replaced),
        rows_there=rows_there,
        rows_updated={row.number for each in replaced for row in each.rows},
    )


def _store(to_save: Sequence[_TeeToSave], options: ImportOptions) -> None:
    for each in to_save:
        if each.tee.course.retired:
            each.tee.retired = False
        save_tee(tee=each.tee, holes=each.holes)
        if each.before and options.record:
            after = figures_of(each.tee, each.holes)
            options.record.changes.create(model="clubhouse.tee", record_id=each.tee.pk, before=each.before, after=after)


def _key_of(tee: Tee) -> _TeeKey:
    return _TeeKey(tee.course.name_key, tee.name_key, tee.gender)


def _rows_by_tee(table: Table, options: ImportOptions) -> dict[_TeeKey, list[TableRow]]:
    table.leave_out(lambda row: _("This sum of holes is left out.") if fold(row.text("hole")) in SUMS else None)
    fill_down(table, "course", blanks="course" not in options.flags)
    fill_down(table, "tee", along=["gender"], blanks="tee" not in options.flags)
    groups: dict[_TeeKey, list[TableRow]] = defaultdict(list)
    course_names = CourseNames(options)
    for row in table.rows():
        for column in ("course", "tee"):
            if column in options.flags and not row.text(column):
                row.put(column, options.flags[column])
        course_name, tee_name = row.need("course", cells.words(100)), row.need("tee", cells.words(40))
        gender = row.get("gender", cells.gender) or ""
        if course_name and tee_name and row.sound:
            known = course_names.find(course_name, TakenFor.NEW_COURSE)
            groups[_TeeKey(known.name_key if known else fold(course_name), fold(tee_name), gender)].append(row)
    return groups


def _tee_meant_by(key: _TeeKey, rows: list[TableRow], others: list[Tee], options: ImportOptions) -> Tee | None:
    """For rows that are no stored tee exactly: a new one, the one of that name, or None if they are held back."""
    table, new = rows[0].table, Tee(name=rows[0].text("tee"), gender=key.gender)
    namesakes = [
        tee for tee in others if _key_of(tee)._replace(gender=key.gender) == key and "" in (tee.gender, key.gender)
    ]
    if not namesakes:
        return new
    # Under a heading of genders, a blank cell says that the tee is for everyone. A scorecard has no headings.
    gender_is_unsaid = not key.gender and ("gender" not in table or not table.header)
    rated_alike = [tee for tee in namesakes if _is_rated_as(tee, rows)]
    if gender_is_unsaid and len(rated_alike) == 1:
        return rated_alike[0]
    if options.questions.in_browser:
        likely = namesakes if gender_is_unsaid and not rated_alike else rated_alike
        return _ask_which_tee(new, namesakes, likely, rows[0], options)
    why = _("%(tee)s is on file with other figures. To replace them, give this tee's gender.") % {"tee": namesakes[0]}
    held = options.questions.holds_back(table, rows[0].number, facts=key, why=why, on_command_line=gender_is_unsaid)
    if not held and not gender_is_unsaid:
        rows[0].note(_("%(tee)s is added beside %(other)s.") % {"tee": new.label, "other": namesakes[0]})
    return None if held else new


def _is_rated_as(tee: Tee, rows: list[TableRow]) -> bool:
    """Men and women never have the same rating from one tee, so that tells whose it is."""
    try:
        ratings = {_read_rating(row.text("rating")) for row in rows if row.text("rating")}
        slopes = {cells.integer(row.text("slope")) for row in rows if row.text("slope")}
    except ValueError:
        return False
    return ratings == {tee.rating} and slopes <= {tee.slope}


def _ask_which_tee(new: Tee, namesakes: list[Tee], likely: list[Tee], row: TableRow, options: ImportOptions) -> Tee:
    by_answer = {f"tee-{tee.pk}": tee for tee in namesakes}
    choices = {answer: _answer_that_it_is(tee) for answer, tee in by_answer.items()}
    question = ImportQuestion(
        key=f"tee-{row.number}-{new.gender}",
        topic=_("Tees of the same name"),
        text=_("Is %(tee)s a tee that %(course)s already has?") % {"tee": new.label, "course": namesakes[0].course},
        choices=choices | {"new": _("It is another tee")},
        likely=f"tee-{likely[0].pk}" if len(likely) == 1 else "new",
        row=row.number,
    )
    return by_answer.get(options.questions.ask(question), new)


def _answer_that_it_is(tee: Tee) -> str:
    if tee.rating is None:
        return _("It is %(tee)s, which has no rating, and replaces its figures") % {"tee": tee.label}
    return _("It is %(tee)s, rated %(rating)s, and replaces its figures") % {"tee": tee.label, "rating": tee.rating}


def _read_tee(tee: Tee, rows: list[TableRow]) -> list[HoleFigures] | None:
    """Put the rows' figures on the tee, and return its card if all is well."""
    _read_figures(tee, rows)
    by_number = _number_rows(tee, rows)
    known = {hole.number: hole for hole in tee.card} if tee.pk else {}
    holes = [_read_hole(row, known.get(number) or HoleFigures(number, None, None)) for number, row in by_number.items()]
    if not all(row.sound for row in rows):
        return None
    if all(hole.stroke_index is None for hole in holes):
        # Translators: a hole's stroke index is its rank in the order in which handicap strokes are given.
        note = _("%(tee)s has no stroke indexes, so they follow the hole numbers. Correct them in admin.")
        rows[0].note(note % {"tee": tee})
        holes = [replace(hole, stroke_index=hole.number) for hole in holes]
    for problem in tee_problems(tee.figures, holes):
        message = placed(str(tee), problem.message)
        # The field of a problem with one hole ends in that hole's number, as "par_7" does.
        if on_hole := re.fullmatch(r"(?P<column>.+)_(?P<hole>\d+)", problem.field or ""):
            by_number[int(on_hole["hole"])].refuse(on_hole["column"], message)
        else:
            rows[0].refuse(problem.field, message)
    return holes


def _read_figures(tee: Tee, rows: list[TableRow]) -> None:
    values = {column: agreed(rows, column, read, tee) for column, read in TEE_CELLS.items()}
    stated = {column: value for column, value in values.items() if value is not None}
    if any(row.text("length") for row in rows) and (unit := _unit_in_heading(rows[0].table)):
        stated.setdefault("unit", unit)
    if tee.pk:
        stated.pop("retired", None)
        re_rated = any(stated.get(name, getattr(tee, name)) != getattr(tee, name) for name in ("rating", "slope"))
        if re_rated and (tee.front_rating or tee.back_rating) and not {"front_rating", "back_rating"} & stated.keys():
            rows[0].note(_("%(tee)s has a new rating, so its old nine-hole ratings are cleared.") % {"tee": tee})
            tee.front_rating = tee.front_slope = tee.back_rating = tee.back_slope = None
    if tee.pk and tee.rating is None and "rating" in stated:
        note = _("%(tee)s gets its first rating. For games already played there to count, use “Correct past rounds”.")
        rows[0].note(note % {"tee": tee})
    for column, value in stated.items():
        setattr(tee, column, value)
    if not any(row.text("rating") for row in rows):
        problem = _("%(tee)s has no rating. Give it, or write “%(none)s” in a column headed “rating”.")
        rows[0].refuse("rating", problem % {"tee": tee, "none": _NO_RATING})
    elif tee.rating is not None and "rating" not in stated and all(row.sound for row in rows):
        rows[0].note(_("%(tee)s has no rating in the file, and keeps the one that it has here.") % {"tee": tee})


def _unit_in_heading(table: Table) -> str | None:
    heading = heading_key(cell_at(table.header, table.positions["length"]))
    return next(
        (unit for unit, known in LENGTH_HEADINGS.items() if heading in map(heading_key, known.split("|"))), None
    )


def _number_rows(tee: Tee, rows: list[TableRow]) -> dict[int, TableRow]:
    by_number: dict[int, TableRow] = {}
    for row in rows:
        number = row.need("hole", cells.integer)
        if number is not None and not 1 <= number <= MOST_HOLES:
            problem = _("Holes are numbered from 1 to %(most)s, not %(hole)s.")
            row.refuse("hole", problem % {"most": MOST_HOLES, "hole": number})
        elif number in by_number:
            problem = _("Hole %(hole)s of %(tee)s is also on row %(row)s.")
            row.refuse("hole", problem % {"hole": number, "tee": tee, "row": by_number[number].number})
        elif number is not None:
            by_number[number] = row
    missing = [number for number in range(1, max(by_number, default=0)) if number not in by_number]
    if missing and all(row.sound for row in rows):
        rows[-1].refuse("hole", _("%(tee)s has no row for hole %(holes)s.") % {"tee": tee, "holes": one_of(missing)})
    return dict(sorted(by_number.items()))


def _read_hole(row: TableRow, known: HoleFigures) -> HoleFigures:
    """A blank stroke index or length keeps the stored one."""
    index, length = row.get("stroke_index", cells.integer), row.get("length", cells.integer)
    return HoleFigures(
        known.number,
        row.need("par", cells.integer),
        known.stroke_index if index is None else index,
        length or known.length,
    )


_OPTIONS = (
    FileOption(
        "course",
        gettext_lazy("Course"),
        gettext_lazy("For a scorecard, or rows, that do not name the course."),
        suggest=lambda: Course.objects.filter(retired=False).values_list("name", flat=True),
        presumed=False,
    ),
    FileOption("tee", gettext_lazy("Tee"), gettext_lazy("For a scorecard, or rows, that do not name the tee.")),
)
EXAMPLE_TEE = {"course": "Sample Heath", "tee": "Yellow", "rating": "35.1", "slope": 120, "unit": "yards"}
_EXAMPLE_PARS = (4, 4, 3, 5, 4, 4, 3, 4, 5)
_EXAMPLE_STROKE_INDEXES = (5, 1, 9, 3, 7, 2, 8, 4, 6)
KIND = Kind(
    "courses",
    [column.name for column in COLUMNS],
    export,
    columns=COLUMNS,
    plan=plan,
    things="Tees",
    label=gettext_lazy("Courses"),
    import_words=ImportWords(
        heading=gettext_lazy("Import courses"),
        preview=gettext_lazy("Preview of courses"),
        checking=gettext_lazy("Checking courses"),
        importing=gettext_lazy("Importing courses"),
        # Translators: a tee is one set of starting places on a golf course, named by a colour.
        to_add=gettext_lazy("Tees to add"),
        added=ngettext_lazy("Tees: %(count)s added", "Tees: %(count)s added", "count"),
    ),
    import_options=_OPTIONS,
    about=gettext_lazy(
        "A scorecard as it is printed, with the holes across the top, or a row for each hole of each tee."
    ),
    examples=[
        EXAMPLE_TEE | {"hole": number, "par": par, "stroke_index": index, "length": 100 * par - 60}
        for number, (par, index) in enumerate(zip(_EXAMPLE_PARS, _EXAMPLE_STROKE_INDEXES, strict=True), 1)
    ],
    sport="golf",
    shapes=[SCORECARD],
)
