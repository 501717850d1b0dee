"""A table that has been read, and the problems found in it so far."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TypeVar

from tqdm import tqdm

from clubhouse.errors import Problem, Refusal
from clubhouse.tables.dates import UnknownOrder, date_reader

T = TypeVar("T")

MOST_PROBLEMS = 50
# How people write "nothing here".
BLANKS = {"", "-", "–", "—", "--", "n/a", "N/A", "NA", "#N/A", "null", "NULL", "NaN", "nan"}


@dataclass(frozen=True)
class Column:
    """`aliases` are the column's other usual headings, split by `|`. It is not required if `unless` is there."""

    name: str
    aliases: str = ""
    required: bool = False
    unless: str = ""


@dataclass
class Table:
    source: str
    positions: dict[str, int]
    lines: list[tuple[int, list[str]]]
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __contains__(self, column: str) -> bool:
        return column in self.positions

    def rows(self) -> Iterator["Row"]:
        # The bar appears only on a terminal, and only when the file takes a while.
        for number, cells in tqdm(self.lines, unit=" rows", delay=1, leave=False, disable=None):
            yield Row(self, number, cells)

    def where(self, number: int, column: str | None) -> str:
        return f"{self.source}, row {number}" + (f", column {column}" if column else "")

    def refuse(self, number: int, column: str | None, message: str) -> None:
        self.problems.append(f"{self.where(number, column)}: {message}")
        if len(self.problems) >= MOST_PROBLEMS:
            raise Refusal(*self.problems, f"Stopped after {MOST_PROBLEMS} problems. Nothing was imported.")

    def check(self) -> None:
        if self.problems:
            raise Refusal(*self.problems, "Nothing was imported.")

    def dates(self, column: str, order: str | None, latest_year: int) -> Callable[[str], date]:
        """The reader for this column's cells, with the order of day and month taken from all of them."""
        texts = [(number, Row(self, number, cells).text(column)) for number, cells in self.lines]
        try:
            return date_reader((text for _, text in texts), order, latest_year)
        except UnknownOrder as error:
            number = next(number for number, text in texts if text == error.text)
            raise Refusal(f"{self.where(number, column)}: {error}", "Nothing was imported.") from None


@dataclass
class Row:
    table: Table
    number: int
    cells: list[str]
    sound: bool = True

    def text(self, column: str) -> str:
        position = self.table.positions.get(column)
        text = self.cells[position] if position is not None and position < len(self.cells) else ""
        return "" if text in BLANKS else text

    def get(self, column: str, read: Callable[[str], T]) -> T | None:
        """None for a blank cell, and for one that `read` refuses, which also makes the row unsound."""
        text = self.text(column)
        try:
            return read(text) if text else None
        except ValueError as error:
            self.refuse(column, str(error))
            return None

    def need(self, column: str, read: Callable[[str], T]) -> T | None:
        if not self.text(column):
            self.refuse(column, f"The {column.replace('_', ' ')} is blank.")
        return self.get(column, read)

    def refuse(self, column: str | None, message: str) -> None:
        self.sound = False
        self.table.refuse(self.number, column, message)

    def refuse_all(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.refuse(problem.field, problem.message)

    def note(self, message: str) -> None:
        self.table.notes.append(f"Row {self.number}: {message}")


def agreed(rows: Sequence[Row], column: str, read: Callable[[str], T], subject: object) -> T | None:
    """A value that may be on every row of a group or on just one, but on which its rows must agree."""
    stated = [(row, value) for row in rows if (value := row.get(column, read)) is not None]
    if not stated:
        return None
    first, value = stated[0]
    if other := next((row for row, each in stated if each != value), None):
        other.refuse(
            column, f"{subject} has {other.text(column)} here, but {first.text(column)} on row {first.number}."
        )
    return value
