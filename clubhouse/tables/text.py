"""The rows of a text file, whatever its encoding, line ends and delimiter."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from clubhouse.errors import Refusal
from clubhouse.rules.names import tidy
from clubhouse.tables.limits import HEADER_SEARCH, MOST_COLUMNS, MOST_ROWS, too_long, too_wide
from clubhouse.tables.writer import unguard

# With one column there is nothing to split, and the first of these leaves "Lee, Ann" whole.
DELIMITERS = "\t,;|"
BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# A Mac's é, á, ä or ü inside a word, which Windows-1252 would read as Ž, ‡, Š or Ÿ.
MAC_LETTER = re.compile(rb"[A-Za-z][\x87-\x90\x9f][a-z]|[a-z]\x8e")

Line = tuple[int, list[str]]


def decode(data: bytes, source: str) -> str:
    """By the BOM, else UTF-8, else Windows-1252 or Mac Roman. Detectors garble a short list of names."""
    encodings = [encoding for bom, encoding in BOMS if data.startswith(bom)][:1]
    if not encodings and b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8", "mac_roman" if MAC_LETTER.search(data) else "cp1252"]:
        try:
            text = data.decode(encoding).rstrip("\0\x1a")
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise Refusal(f"{source} is not text in an encoding that can be read. Save it as CSV UTF-8.")


# Most cells repeat, so this also keeps one copy of each in memory.
@lru_cache(maxsize=8192)
def _short_cell(text: str) -> str:
    return unguard(tidy(text))


def clean_cell(text: str) -> str:
    return _short_cell(text) if len(text) < 100 else unguard(tidy(text))


def split(text: str, delimiter: str, source: str) -> Iterator[Line]:
    """Rows are numbered as a spreadsheet shows them. Empty ones are left out."""
    for number, cells in _raw_rows(text, delimiter, source):
        if any(cells[MOST_COLUMNS:]):
            raise too_wide(source, number)
        if any(cleaned := list(map(clean_cell, cells[:MOST_COLUMNS]))):
            yield number, cleaned


def check_length(text: str, delimiter: str, source: str) -> None:
    """Count the rows of a long file before any is kept."""
    most = MOST_ROWS + HEADER_SEARCH
    if max(text.count("\n"), text.count("\r")) > most:
        filled = (row for row in _raw_rows(text, delimiter, source) if "".join(row[1]).strip())
        if next(islice(filled, most, None), None):
            raise too_long(source)


def _raw_rows(text: str, delimiter: str, source: str) -> Iterator[Line]:
    # The csv module lets an unclosed quote swallow the rest of the file. It then swallows this line too.
    end = "\0"
    lines = io.TextIOWrapper(io.BytesIO(f"{text}\n{end}".encode()), "utf-8", newline=None)
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1):
            # A table that is copied from a message may come between lines of backticks.
            if not any(cells) or (len(cells) == 1 and cells[0].startswith("```") and end not in cells[0]):
                continue
            if cells == [end]:
                return
            if cells[-1].endswith(end):
                raise Refusal(f"{source}, row {number}: a quotation mark is opened and never closed.")
            yield number, cells
    except csv.Error as error:
        raise Refusal(f"{source}, row {number + 1}: a cell is too long, or a quotation mark is not closed.") from error
