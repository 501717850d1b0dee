"""What a club's own score sheet has besides rounds, and what it leaves unsaid."""

from collections.abc import Mapping

from clubhouse.models import Course, Tee
from clubhouse.rules.names import fold
from clubhouse.tables.cells import shown
from clubhouse.tables.margins import margin
from clubhouse.tables.options import Option
from clubhouse.tables.table import Row
from handicaps.files.round_rows import HOLE_COLUMNS

NO_SCORE = {"nr", "n/r", "no return", "dq", "wd", "dns", "dnf", "dnp", "ns", "rtd"}
CARD_LINES = {"par", "si", "s.i.", "stroke index", "yards", "metres"}

OPTIONS = (
    Option(
        "course",
        "Course",
        "Only for rows that give no course or rating.",
        suggest=lambda: Course.objects.filter(retired=False).values_list("name", flat=True),
        presumed=False,
    ),
    Option(
        "tee",
        "Tee",
        "Only for rows that give no tee or rating.",
        suggest=lambda: sorted(set(Tee.objects.filter(retired=False).values_list("name", flat=True))),
        presumed=False,
    ),
)


def not_a_round(row: Row) -> str | None:
    if _no_score(row) and not any(map(row.text, (*HOLE_COLUMNS, "adjusted"))):
        return f"{shown(row.text('score'))} is no score, so this row is left out."
    if not row.text("date")[-1:].isdigit() and {row.text("member").lower(), row.text("date").lower()} & CARD_LINES:
        return "This is taken for a line of the scorecard, and left out."
    return margin(row, "member", "date", "first_name", "surname")


def fill_in(row: Row, flags: Mapping[str, str]) -> None:
    if _no_score(row):
        row.note(f"This is marked {shown(row.text('score'))}, but it has scores, so is taken as a round.")
        row.put("score", "")
    if not flags or row.text("rating"):
        return
    course = row.text("course") or flags.get("course", "")
    row.put("course", course)
    if fold(course) == fold(flags.get("course", course)):
        row.put("tee", row.text("tee") or flags.get("tee", ""))


def _no_score(row: Row) -> bool:
    return row.text("score").lower() in NO_SCORE
