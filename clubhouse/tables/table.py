"""A table that has been read, and the problems found in it so far."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple, TypeVar

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext_lazy

from clubhouse.errors import Problem, Refusal
from clubhouse.services import progress
from clubhouse.tables.cells import shown
from clubhouse.tables.dates import UnknownOrder, date_reader
from clubhouse.tables.limits import MOST_ROWS, too_long
from clubhouse.tables.messages import MessageWording, code_of, placed
from clubhouse.tables.places import place_in_file, row_label
from clubhouse.tables.text import clean_cell
from clubhouse.wording.lists import with_commas

T = TypeVar("T")

MOST_PROBLEMS = 50
MOST_PROBLEMS_PREVIEWED = 5000
# How people write "nothing here".
BLANKS = {"", "-", "–", "—", "--", "n/a", "N/A", "NA", "#N/A", "null", "NULL", "NaN", "nan"}
BROKEN_FORMULAS = {"#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}
NOTHING_IMPORTED = MessageWording(
    "nothing-imported", gettext_lazy("Nothing was imported."), gettext_lazy("Nothing was imported.")
)
_TOO_MANY_PROBLEMS = MessageWording(
    "too-many-problems",
    command_line=ngettext_lazy(
        "Stopped after %(count)s problem. Nothing was imported.",
        "Stopped after %(count)s problems. Nothing was imported.",
        "number",
    ),
    browser=ngettext_lazy(
        "Stopped after %(count)s problem. Mend it, and any others will be listed.",
        "Stopped after %(count)s problems. Mend these, and any others will be listed.",
        "number",
    ),
)


@dataclass(frozen=True)
class Column:
    """A column that an import reads. Its name and headings are the same in every language.

    `aliases` are its other usual headings, split by `|`. A required column may be missing if a column that is named in
    `unless` is there. A heading in `surer` wins even over the column's own name, which beside it means something else.
    """

    name: str
    aliases: str = ""
    required: bool = False
    unless: str = ""
    surer: str = ""


def column_label(name: str) -> str:
    """A column's name as a sentence or a form shows it."""
    return name.replace("_", " ")


class Fault(NamedTuple):
    """A problem in a file, with its place."""

    row: int | None
    column: str | None
    message: str

    @property
    def code(self) -> str:
        """A plain sentence is known only by what it is about."""
        if code := code_of(self.message):
            return code
        if self.column:
            return "bad-cell"
        return "bad-row" if self.row else "bad-file"


class WhichDateOrder(Refusal):
    """`text` is a date that can be read both ways. `labels` word the answers "dmy" and "mdy", if not as usual."""

    def __init__(self, text: str, *problems: str, labels: Mapping[str, str] | None = None) -> None:
        super().__init__(*problems)
        self.text, self.labels = text, dict(labels or {})


@dataclass
class Table:
    """A file's rows, under the columns of the kind that is being imported.

    `positions` gives each column's place among a row's cells, and `lines` each row's number and cells. `problems` are
    the `faults` in words. `header` is the file's own headings, and `unit` is "row", or "line" for other text.

    A table is `headed` if any heading was recognised, and `unusable` if its rows cannot be read under them.
    `shape` names the `Shape` that read it, and is None where none did.
    `titles` are the numbers and words of the rows that stand above the table.
    """

    source: str
    positions: dict[str, int]
    lines: list[tuple[int, list[str]]]
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    header_row: int = 0
    headed: bool = True
    unusable: bool = False
    unit: str = "row"
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    most_problems: int = MOST_PROBLEMS
    shape: str | None = None
    titles: list[tuple[int, str]] = field(default_factory=list)
    _unused_columns: str = field(default="", init=False, repr=False, compare=False)
    _rows_of_notes: dict[str, int] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def of(cls, source: str, records: Iterable[tuple[int, Mapping[str, str]]] = (), unit: str = "line") -> "Table":
        """For a file that is not a table. Several records may come from one line."""
        table = cls(source, {}, [], unit=unit)
        for number, cells in records:
            table.add(number, cells)
        return table

    def add(self, number: int, cells: Mapping[str, str]) -> None:
        if len(self.lines) == MOST_ROWS:
            raise too_long(self.source)
        for column in cells:
            self.positions.setdefault(column, len(self.positions))
        self.lines.append((number, [clean_cell(cells.get(column, "")) for column in self.positions]))

    def __contains__(self, column: str) -> bool:
        return column in self.positions

    def rows(self) -> Iterator["TableRow"]:
        for number, cells in progress.track(self.lines, _("Checking the rows"), len(self.lines)):
            yield TableRow(self, number, cells)

    def leave_out(self, why: Callable[["TableRow"], str | None]) -> None:
        """Drop each row that `why` gives a reason for, and say so."""
        kept = []
        for number, cells in self.lines:
            if reason := why(TableRow(self, number, cells)):
                self.note(number, reason)
            else:
                kept.append((number, cells))
        self.lines = kept

    def where(self, number: int, column: str | None) -> str:
        return place_in_file(self.source, self.unit, number, column)

    def note(self, number: int, message: str) -> None:
        self.notes.append(placed(row_label(self.unit, number), message))
        self._rows_of_notes[self.notes[-1]] = number

    @property
    def notes_in_order(self) -> list[str]:
        """Those about the whole file, and then the rest by row, whichever step of the reading made them."""
        return sorted(self.notes, key=lambda note: self._rows_of_notes.get(note, 0))

    def note_unused_columns(self) -> None:
        """Call it again if the columns' meanings change, and it corrects itself."""
        self.notes[:] = [note for note in self.notes if note != self._unused_columns]
        used = set(self.positions.values())
        if ignored := [shown(text) for position, text in enumerate(self.header) if text and position not in used]:
            self._unused_columns = _("Columns not used: %(headings)s.") % {"headings": with_commas(ignored)}
            self.notes.append(self._unused_columns)

    def refuse(self, number: int, column: str | None, message: str) -> None:
        self._record(Fault(number, column, message))
        if len(self.problems) >= self.most_problems:
            stopped = _TOO_MANY_PROBLEMS.of(count=f"{self.most_problems:,}", number=self.most_problems)
            raise Refusal(*self.problems, stopped)

    def refuse_heading(self, number: int | None, column: str | None, message: str) -> None:
        """With no row, give a `Message` that names the file. Plain words are put after the file's name."""
        self.unusable = True
        if not number and not code_of(message):
            message = f"{self.source} {message}"
        self._record(Fault(number, column, message))

    def _record(self, fault: Fault) -> None:
        self.faults.append(fault)
        if fault.row:
            self.problems.append(placed(self.where(fault.row, fault.column), fault.message))
        else:
            self.problems.append(fault.message)

    def check_headings(self) -> None:
        if self.unusable:
            self.check()

    def check(self) -> None:
        if self.problems:
            raise Refusal(*self.problems, NOTHING_IMPORTED.of())

    def dates(self, column: str, order: str | None, latest_year: int) -> Callable[[str], date]:
        """The reader for this column's cells, with the order of day and month taken from all of them."""
        texts = [(number, TableRow(self, number, cells).text(column)) for number, cells in self.lines]
        try:
            return date_reader((text for _number, text in texts), order, latest_year)
        except UnknownOrder as error:
            number = next(number for number, text in texts if text == error.text)
            message = placed(self.where(number, column), str(error))
            if error.mixed:
                raise Refusal(message, NOTHING_IMPORTED.of()) from None
            raise WhichDateOrder(error.text, message, NOTHING_IMPORTED.of()) from None


@dataclass
class TableRow:
    """One row, to be read a cell at a time. It is `sound` until something in it is refused."""

    table: Table
    number: int
    cells: list[str]
    sound: bool = True

    def text(self, column: str) -> str:
        position = self.table.positions.get(column)
        text = self.cells[position] if position is not None and position < len(self.cells) else ""
        return "" if text in BLANKS else text

    @property
    def alone(self) -> str:
        """The row's text, if only one cell has any."""
        filled = list(filter(None, self.cells))
        return filled[0] if len(filled) == 1 else ""

    def put(self, column: str, text: str) -> None:
        """Give the row a cell that the file holds in some other shape."""
        table = self.table
        if column not in table:
            table.positions[column] = max(
                len(table.header),
                *(len(cells) for _number, cells in table.lines),
                *(at + 1 for at in table.positions.values()),
            )
        position = table.positions[column]
        self.cells += [""] * (position + 1 - len(self.cells))
        self.cells[position] = text

    def get(self, column: str, read: Callable[[str], T]) -> T | None:
        """None for a blank cell, and for one that `read` refuses, which also makes the row unsound."""
        text = self.text(column)
        if not text:
            return None
        try:
            if text in BROKEN_FORMULAS:
                raise ValueError(_("%(text)s is a spreadsheet's error, not a value.") % {"text": text})
            return read(text)
        except ValueError as error:
            self.refuse(column, str(error))
            return None

    def need(self, column: str, read: Callable[[str], T]) -> T | None:
        """As `get`, but a blank cell is refused too."""
        if not self.text(column):
            # Translators: the name of a file's column, which is always in English.
            self.refuse(column, _("The %(column)s is blank.") % {"column": column_label(column)})
        return self.get(column, read)

    def refuse(self, column: str | None, message: str) -> None:
        self.sound = False
        self.table.refuse(self.number, column, message)

    def refuse_all(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.refuse(problem.field, problem.message)

    def note(self, message: str) -> None:
        self.table.note(self.number, message)


def agreed(rows: Sequence[TableRow], column: str, read: Callable[[str], T], subject: object) -> T | None:
    """A value that may be on every row of a group or on just one, but on which its rows must agree."""
    stated = [(row, value) for row in rows if (value := row.get(column, read)) is not None]
    if not stated:
        return None
    first, value = stated[0]
    if other := next((row for row, each in stated if each != value), None):
        problem = _("%(subject)s has %(here)s here, but %(there)s on row %(row)s.")
        facts = {"subject": subject, "here": other.text(column), "there": first.text(column), "row": first.number}
        other.refuse(column, problem % facts)
    return value
