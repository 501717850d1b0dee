"""From the bytes of a file, however it was saved, to a table with known columns."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from clubhouse.errors import Refusal
from clubhouse.rules.names import fold, in_words, tidy
from clubhouse.tables.cells import shown
from clubhouse.tables.table import Column, Table
from clubhouse.tables.writer import unguard

MOST_BYTES = 20 * 1024 * 1024
MOST_ROWS = 200_000
MOST_COLUMNS = 500
# How far down the header may be, below titles and blank lines.
HEADER_SEARCH = 50
# With one column there is nothing to split, and the first of these leaves "Lee, Ann" whole.
DELIMITERS = "\t,;|"
BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_bytes(path: Path) -> bytes:
    """One byte past the limit is enough for `read_table` to refuse."""
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error


def read_table(data: bytes, source: str, columns: Sequence[Column]) -> Table:
    """Rows are numbered as a spreadsheet shows them."""
    if len(data) > MOST_BYTES:
        raise Refusal(f"{source} is larger than the limit of {MOST_BYTES // 2**20} MB. Split it into smaller files.")
    text = _decode(data, source)
    delimiter, header_row, header = _find_header(text, source, columns)
    table = Table(source, {}, [])
    _place_columns(table, header_row, header, columns)

    for number, cells in islice(_split(text, delimiter, source), header_row, None):
        if not any(cells) or cells == header:
            continue
        if len(table.lines) == MOST_ROWS:
            raise Refusal(f"{source} has more than the limit of {MOST_ROWS:,} rows. Split it into smaller files.")
        if extra := next(filter(None, cells[len(header) :]), None):
            cause = f"{shown(extra)} is past the last heading. Text with a {delimiter!r} in it needs quotes."
            table.refuse(number, None, cause)
        else:
            table.lines.append((number, cells))
    return table


def _decode(data: bytes, source: str) -> str:
    """By the BOM, else UTF-8, else Windows-1252. Detectors garble a short list of names."""
    if data.startswith(WORKBOOKS):
        raise Refusal(f"{source} is a workbook or an archive. Save the sheet as CSV, and import that.")
    encodings = [encoding for bom, encoding in BOMS if data.startswith(bom)][:1]
    if not encodings and b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding).rstrip("\0\x1a")
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise Refusal(f"{source} is not text in an encoding that can be read. Save it as CSV UTF-8.")


def _split(text: str, delimiter: str, source: str) -> Iterator[tuple[int, list[str]]]:
    # The csv module lets an unclosed quote swallow the rest of the file. It then swallows this line too.
    end = "\0"
    reader = csv.reader(io.StringIO(f"{text}\n{end}", newline=None), delimiter=delimiter, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [end]:
                return
            if cells and cells[-1].endswith(end):
                raise Refusal(f"{source}, row {number}: a quotation mark is opened and never closed.")
            if any(cells[MOST_COLUMNS:]):
                raise Refusal(f"{source}, row {number}: more than the limit of {MOST_COLUMNS} columns.")
            yield number, [unguard(tidy(cell)) if cell else "" for cell in cells[:MOST_COLUMNS]]
    except csv.Error as error:
        raise Refusal(f"{source}, row {number + 1}: a cell is too long, or a quotation mark is not closed.") from error


def _heading(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text[:100]).replace("#", "no"))


def _headings(columns: Sequence[Column]) -> dict[str, tuple[int, str]]:
    """Each known heading with its column, and its rank: 0 for the column's own name, then the aliases."""
    return {
        _heading(spelling): (rank, column.name)
        for column in columns
        for rank, spelling in enumerate([column.name, *column.aliases.split("|")])
        if spelling
    }


def _find_header(text: str, source: str, columns: Sequence[Column]) -> tuple[str, int, list[str]]:
    """The delimiter and row that name the most columns."""
    known = _headings(columns)
    best: tuple[tuple[int, int], str, int, list[str]] = (0, 0), "", 0, []
    for delimiter in DELIMITERS:
        # A wrong delimiter can misread quotes, which says nothing against the file.
        with suppress(Refusal):
            for number, cells in islice(_split(text[:1_000_000], delimiter, source), HEADER_SEARCH):
                named = len({known[heading][1] for heading in map(_heading, cells) if heading in known})
                # A title such as "Member" names a column too, but has no neighbours.
                merit = named, sum(map(bool, cells))
                if named and merit > best[0]:
                    best = merit, delimiter, number, cells
    if not best[1]:
        cause = "has no header row" if text.strip() else "is empty"
        names = in_words([column.name for column in columns if column.required])
        raise Refusal(f"{source} {cause}. It needs a row of headings that includes {names}.")
    return best[1:]


def _place_columns(table: Table, row: int, header: list[str], columns: Sequence[Column]) -> None:
    known = _headings(columns)
    ranks: dict[str, int] = {}
    found = sorted((known[key], position) for position, key in enumerate(map(_heading, header)) if key in known)
    for (rank, name), position in found:
        if name not in table:
            table.positions[name], ranks[name] = position, rank
        elif ranks[name] == rank:
            table.refuse(row, name, "Two columns have this heading. Remove or rename one.")
    for column in columns:
        if column.required and column.name not in table and column.unless not in table:
            table.refuse(
                row,
                column.name,
                f"This column is missing. The headings are: {', '.join(filter(None, header))}.",
            )
    table.check()
    used = set(table.positions.values())
    if ignored := [shown(text) for position, text in enumerate(header) if text and position not in used]:
        table.notes.append(f"Columns not used: {', '.join(ignored)}.")
