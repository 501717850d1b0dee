"""From the bytes of a file, however it was saved, to a table with known columns."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.errors import Refusal
from clubhouse.services import progress
from clubhouse.tables import limits
from clubhouse.tables.blocks import date_lines
from clubhouse.tables.cells import shown
from clubhouse.tables.footers import leave_out_footers
from clubhouse.tables.headings import Header, Headings
from clubhouse.tables.limits import HEADER_SEARCH, MOST_BYTES, MOST_ROWS
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.options import Arrangement, ImportOptions
from clubhouse.tables.shapes import Shape, shape_of
from clubhouse.tables.sheet_choice import likeliest_sheet, sheet_called
from clubhouse.tables.table import Column, Table
from clubhouse.tables.table_start import find_start
from clubhouse.tables.text import DELIMITERS, Line, check_length, decode, split
from clubhouse.tables.top_rows import usual_width
from clubhouse.tables.workbook import Workbook, is_workbook
from clubhouse.wording.lists import one_of

RULED = re.compile(r"[-=_:+]{3,}")
# Enough of a text file to hold its first rows, which are split by each delimiter in turn.
_TOP_OF_THE_TEXT = 1_000_000
_NOT_A_WORKBOOK = MessageWording(
    "not-a-workbook",
    command_line=gettext_lazy("--sheet: %(source)s is not a workbook."),
    browser=gettext_lazy("%(source)s is not a workbook, so it has no sheets."),
)


def read_bytes(path: Path) -> bytes:
    """One byte past the limit is enough for `check_size` to refuse."""
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Refusal(_("Cannot read %(path)s: %(why)s.") % {"path": path, "why": error.strerror}) from error


def check_size(data: bytes, source: str) -> None:
    if len(data) > MOST_BYTES:
        raise limits.too_large(source)


def read_table(data: bytes, source: str, columns: Sequence[Column]) -> Table:
    """Rows are numbered as a spreadsheet shows them."""
    check_size(data, source)
    table = open_table(data, source, columns, Arrangement())
    table.check_headings()
    return table


def open_table(data: bytes, source: str, columns: Sequence[Column], arrangement: Arrangement, kind: str = "") -> Table:
    """The table even where its headings are wrong, so that a preview can show it and ask."""
    return open_table_or_shape(data, source, columns, (), ImportOptions(arrangement=arrangement), kind)


def open_table_or_shape(
    data: bytes, source: str, columns: Sequence[Column], shapes: Sequence[Shape], options: ImportOptions, kind: str
) -> Table:
    """As `open_table`, unless the file has one of these shapes and nobody has said what its columns are."""
    arrangement = options.arrangement
    if arrangement.columns or arrangement.no_headings or arrangement.as_table:
        shapes = ()
    elif arrangement.expects_shape:
        shapes = [shape.when_expected or shape for shape in shapes]
    headings = Headings(columns, arrangement.columns)
    if is_workbook(data):
        return _from_workbook(Workbook(data, source), headings, shapes, options, kind)
    if arrangement.sheet:
        raise Refusal(_NOT_A_WORKBOOK.of(source=source))
    return _from_text(decode(data, source), source, headings, shapes, options)


def _from_text(text: str, source: str, headings: Headings, shapes: Sequence[Shape], options: ImportOptions) -> Table:
    table = Table.of(source, unit="row")
    tops = {delimiter: _top(split(text[:_TOP_OF_THE_TEXT], delimiter, source)) for delimiter in DELIMITERS}
    # Split any other way, a row of tabbed cells would look like one line of words.
    is_tabbed = 2 * sum(len(cells) > 1 for _number, cells in tops["\t"]) > len(tops["\t"])
    likely_delimiters = "\t" if is_tabbed else DELIMITERS
    for delimiter in likely_delimiters:
        if shape := shape_of(tops[delimiter], shapes):
            check_length(text, delimiter, source)
            _read_shape(table, shape, split(text, delimiter, source), options)
            return table
    delimiter = max(tops, key=lambda each: _how_well_split(tops[each], headings))
    check_length(text, delimiter, source)
    _read_list(table, split(text, delimiter, source), tops[delimiter], headings, options.arrangement)
    if not table.unusable:
        leave_out_footers(table, headings.columns)
    # A stray tab is rare, but a comma in a name or a number shifts every cell after it.
    _check_past_the_headings(table, delimiter if delimiter != "\t" else None)
    return table


def _top(lines: Iterable[Line]) -> list[Line]:
    """The first rows, among which the headings are sought."""
    top: list[Line] = []
    # A wrong delimiter can misread quotes, and a sheet that is not meant may be too wide. Neither is the file's fault.
    with suppress(Refusal):
        top.extend(islice(lines, HEADER_SEARCH))
    return top


def _how_well_split(top: list[Line], headings: Headings) -> tuple[int, int, int]:
    """With no heading to go by, most rows count for more than one title or footer that is full of commas."""
    header = headings.best_row(top)
    return header.named, header.filled if header.named else usual_width(top), header.filled


def _from_workbook(
    book: Workbook, headings: Headings, shapes: Sequence[Shape], options: ImportOptions, kind: str
) -> Table:
    asked = options.arrangement.sheet
    if asked:
        name = sheet_called(book, asked)
        tops = {name: _top(book.rows(name))}
    else:
        tops = {sheet: _top(book.rows(sheet)) for sheet in book.visible}
        name = likeliest_sheet(book, tops, headings, shapes, kind)
    table = Table(book.source, {}, [], sheet=name, sheets=book.visible)
    others = [shown(other) for other in book.visible if other != name]
    if others and not asked:
        message = _("Only the sheet %(sheet)s is read, not %(others)s.")
        table.notes.append(message % {"sheet": shown(name), "others": one_of(others)})
    survey = book.survey(name)
    lines = progress.track(book.rows(name), _("Reading the workbook"), survey.filled)
    if shape := shape_of(tops[name], shapes):
        _read_shape(table, shape, lines, options)
        # Only the shape knows which cells it reads, and a card's own sums are of no use to it.
        if survey.unworked:
            table.note(survey.unworked[0][0], _("Formulas with no saved result, as here, are read as blank."))
        return table
    _read_list(table, lines, tops[name], headings, options.arrangement)
    footers = set() if table.unusable else leave_out_footers(table, headings.columns)
    _check_formulas(table, [(number, position) for number, position in survey.unworked if number not in footers])
    _check_past_the_headings(table, None)
    return table


def _check_formulas(table: Table, unworked: list[tuple[int, int]]) -> None:
    used = {position: column for column, position in table.positions.items()}
    for number, position in unworked:
        if position in used and number > table.header_row:
            cause = _("This formula has no saved result. Open the workbook in a spreadsheet, and save it again.")
            table.refuse_heading(number, used[position], cause)
            return


def _read_shape(table: Table, shape: Shape, lines: Iterable[Line], options: ImportOptions) -> None:
    table.shape = str(shape.name)
    shape.read(list(lines), table, options)


def _read_list(
    table: Table, lines: Iterable[Line], top: list[Line], headings: Headings, arrangement: Arrangement
) -> None:
    start = find_start(top, headings, no_headings=arrangement.no_headings)
    header = start.header
    table.header, table.header_row, table.headed = list(header.cells), header.number, bool(header.named)
    dated = date_lines(top, header.number) if any(column.name == "date" for column in headings.columns) else []
    if dated and header.named:
        headings.supply("date", header)
    headings.place(table, header)
    for number, note in start.notes.items():
        table.note(number, note)
    used = [(at, header.cells[at].casefold()) for at in table.positions.values() if at < len(header.cells)]
    kept = {*start.rows_above, *dated}
    above = [(number, cells) for number, cells in top if number <= start.after and number != header.number]
    table.titles = [(number, " ".join(filter(None, cells))) for number, cells in above if number not in kept]
    for line in lines:
        number, cells = line
        if number in kept or (number > start.after and not _is_decoration(cells, header, used)):
            if len(table.lines) == MOST_ROWS:
                raise limits.too_long(table.source)
            table.lines.append(line)
    if not table.lines and not header.filled:
        raise Refusal(_("%(source)s is empty.") % {"source": table.source})


def _is_decoration(cells: list[str], header: Header, used: list[tuple[int, str]]) -> bool:
    """A ruled line, or the headings again at the top of another page or section."""
    if cells == header.cells or RULED.fullmatch("".join(cells)):
        return True
    return bool(header.named and used) and all(at < len(cells) and cells[at].casefold() == text for at, text in used)


def _check_past_the_headings(table: Table, delimiter: str | None) -> None:
    width = max([len(table.header), *(position + 1 for position in table.positions.values())])
    # Each row that has text past the last heading, with the first such text.
    extras = [(number, next(filter(None, cells[width:]))) for number, cells in table.lines if any(cells[width:])]
    if not extras or not table.header or table.unusable:
        return
    if delimiter is None:
        number, extra = extras[0]
        message = _("Cells past the last heading are not used, such as %(text)s on row %(row)s.")
        table.notes.append(message % {"text": shown(extra), "row": number})
        return
    for number, extra in extras[: table.most_problems - 1]:
        problem = _("%(text)s is past the last heading. Text with a %(delimiter)s in it needs quotes.")
        table.refuse(number, None, problem % {"text": shown(extra), "delimiter": shown(delimiter)})
    shifted = {number for number, _extra in extras}
    table.lines = [line for line in table.lines if line[0] not in shifted]
