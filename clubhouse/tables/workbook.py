"""The rows of an Excel workbook's sheets, as the text that a person sees in them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any, NamedTuple

from clubhouse.errors import Refusal
from clubhouse.tables.limits import HEADER_SEARCH, MEGABYTE, MOST_COLUMNS, MOST_ROWS, too_long, too_wide
from clubhouse.tables.text import Line, clean_cell

WORKBOOKS = ZIP, OLD_OR_LOCKED = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MOST_UNPACKED = 100 * MEGABYTE
# Sheets are read a row at a time. The shared text is held whole, and the other parts as far larger trees.
MOST_TEXT, MOST_IN_A_PART, MOST_IN_A_ROW = 20 * MEGABYTE, 5 * MEGABYTE, 2 * MEGABYTE
LAST_ROW = 2**20
NEVER_OPENED = re.compile("/media/|calcChain|pivotCache")
ROW_END = re.compile(rb"</(?:\w+:)?row>|(<(?:\w+:)?row\b[^<>]*/>)")
HAS_VALUE = re.compile(rb"<(?:\w+:)?(?:v|is)[ >]")
ROW_NUMBER = re.compile(rb"""<(?:\w+:)?row\b[^<>]*\sr=["'](\d{1,10})""")
# A program that writes formulas need not work them out. A worked formula with an empty result has t="str".
UNWORKED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


class Survey(NamedTuple):
    """How many of a sheet's rows hold something, the last that does, and where each formula is that has no result."""

    filled: int
    last: int
    unworked: list[tuple[int, int]]


def is_workbook(data: bytes) -> bool:
    return data.startswith(WORKBOOKS)


class Workbook:
    def __init__(self, data: bytes, source: str) -> None:
        # Slow to load, and the site's workers seldom need it.
        from openpyxl import load_workbook

        self.source = source
        self.surveys: dict[str, Survey] = {}
        if data.startswith(OLD_OR_LOCKED):
            raise Refusal(
                f"{source} is an old .xls workbook, or has a password. "
                "Save the sheet as CSV or as .xlsx with no password, and import that."
            )
        with self._reading():
            self.archive = zipfile.ZipFile(io.BytesIO(data))
            self._check_sizes()
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            self.sheets: dict[str, Any] = {sheet.title: sheet for sheet in book.worksheets}
        self.visible = [name for name, sheet in self.sheets.items() if sheet.sheet_state == "visible"]

    def rows(self, name: str) -> Iterator[Line]:
        """Empty rows are left out."""
        sheet = self.sheets[name]
        # The size that a sheet states is often wrong, and would cut rows off.
        sheet.reset_dimensions()
        with self._reading():
            # A sheet may be formatted for a million rows below its data.
            for number, cells in enumerate(sheet.iter_rows(max_row=self.survey(name).last or None), 1):
                if number > LAST_ROW:
                    raise too_long(self.source)
                if any(cell.value is not None for cell in cells[MOST_COLUMNS:]):
                    raise too_wide(self.source, number)
                texts = ["" if cell.value is None else _text(cell) for cell in cells[:MOST_COLUMNS]]
                while texts and not texts[-1]:
                    texts.pop()
                if texts:
                    yield number, texts

    def survey(self, name: str) -> Survey:
        with self._reading():
            return self._survey(self.sheets[name]._worksheet_path)

    def _survey(self, path: str) -> Survey:
        """A look at the XML itself, many times quicker than reading it."""
        from openpyxl.utils import column_index_from_string

        if path not in self.surveys:
            filled, number, last, unworked = 0, 0, 0, list[tuple[int, int]]()
            for row in self._raw_rows(path):
                number = int(stated[1]) if (stated := ROW_NUMBER.search(row)) else number + 1
                if HAS_VALUE.search(row):
                    filled, last = filled + 1, number
                if filled > MOST_ROWS + HEADER_SEARCH:
                    raise too_long(self.source)
                if b"</f>" in row and len(unworked) < MOST_ROWS:
                    found = UNWORKED.findall(row)
                    unworked += [(int(n), column_index_from_string(letters.decode()) - 1) for letters, n in found]
            self.surveys[path] = Survey(filled, last, unworked)
        return self.surveys[path]

    def _raw_rows(self, path: str) -> Iterator[bytes]:
        rest = b""
        with self.archive.open(path) as part:
            while chunk := part.read(MEGABYTE):
                *rows, rest = ROW_END.split(rest + chunk)
                if len(rest) > MOST_IN_A_ROW:
                    raise self._too_large("one row of a sheet", MOST_IN_A_ROW)
                # The split puts an empty row's own tag, or None, between the pieces.
                yield from (empty or row for row, empty in zip(rows[::2], rows[1::2], strict=True))

    def _check_sizes(self) -> None:
        """The zipfile module never unpacks more of a part than the archive declares."""
        parts = self.archive.infolist()
        if sum(part.file_size for part in parts) > MOST_UNPACKED:
            raise self._too_large("a workbook", MOST_UNPACKED)
        for part in parts:
            if part.filename.endswith("sharedStrings.xml"):
                if part.file_size > MOST_TEXT:
                    raise self._too_large("a workbook's text", MOST_TEXT)
            elif "worksheets/" in part.filename:
                # Opening a workbook can read through every sheet, so one that is too large must be found first.
                self._survey(part.filename)
            elif part.file_size > MOST_IN_A_PART and not NEVER_OPENED.search(part.filename):
                raise self._too_large("a workbook's formatting", MOST_IN_A_PART)

    def _too_large(self, what: str, limit: int) -> Refusal:
        return Refusal(
            f"{self.source} unpacks to more than the limit of {limit // MEGABYTE} MB for {what}. "
            "Save the sheet as CSV, and import that."
        )

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                yield
        except Refusal:
            raise
        # For a damaged file, openpyxl passes on whatever zipfile, zlib, the XML parser or its own classes raise.
        except Exception as error:
            raise Refusal(
                f"{self.source} is damaged, or is not an .xlsx workbook. Save the sheet as CSV, and import that."
            ) from error


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        shown_as = cell.number_format or ""
        if shown_as.endswith("%"):
            return f"{value * 100:.12g}%"
        # A plus handicap may be a positive number in a format that shows its sign.
        sign = "+" if value > 0 and shown_as.lstrip('\\"').startswith("+") else ""
        # A member number such as 007 is 7 in the format 000.
        width = len(shown_as) if set(shown_as) == {"0"} else 0
        return clean_cell(f"{sign}{value:.15g}".zfill(width))
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) else value).isoformat()
    return clean_cell(str(value))
