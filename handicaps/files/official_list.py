"""Official indexes as they are pasted from a message or a printed list: a person on each line, and no columns."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.files.name_list import entry_on
from clubhouse.tables.cells import shown
from clubhouse.tables.dates import dates_written_in, is_written_date
from clubhouse.tables.footers import is_footer_text
from clubhouse.tables.headings import heading_key
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.shapes import Shape
from clubhouse.tables.table import Column, Table
from clubhouse.tables.text import Line

_LONGEST_LINE = 200
# A word of five digits or more is taken for a national ID. A shorter one before a name may only count the lines.
_NATIONAL_ID = re.compile(r"(?<![^\s,;(])\(?(\d{5,20})\)?(?![^\s,;])")
_DATE_AT_THE_END = re.compile(r"[\s,;]+(\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\d\d? \w{3,9} \d{4})$")
_GENDERS = {"M", "F", "Male", "Female"}
_STATUS = re.compile(r"(?<=\d) ?WD$", re.IGNORECASE)
_NUMBER_AND_INDEX = re.compile(
    r"(\w*\d\w*)(?:[,;]? |;|,(?=\S+\.|\D))([+-]?\d\d?(?:[.,]\d)?[mrlnc*]?|nh)", re.IGNORECASE
)


def shape_for(columns: Sequence[Column]) -> Shape:
    headings = {heading_key(each) for column in columns for each in (column.name, *column.aliases.split("|")) if each}

    def fits(lines: Sequence[Line]) -> bool:
        """Whether most lines are a person and an index, and no line has headings in cells of their own."""
        if any(_is_row_of_headings(cells, headings) for _number, cells in lines):
            return False
        records = [_record_on(cells) for _number, cells in lines]
        return 2 * sum(map(bool, records)) >= len(records)

    # Translators: it ends the sentence "This looks like ...".
    return Shape(fits, _read, gettext_lazy("a list of names and indexes"))


def _is_row_of_headings(cells: list[str], headings: set[str]) -> bool:
    # The reader offers the lines split by each delimiter in turn, and the first may not be the file's own.
    parts = [part for cell in cells for part in re.split("[,;|]", cell) if part.strip()]
    return len(parts) > 1 and any(heading_key(part) in headings for part in parts)


def _read(lines: Sequence[Line], table: Table, options: ImportOptions) -> None:
    titles: set[str] = set()
    for number, cells in lines:
        text = _text_of(cells)
        if record := _record_on(cells):
            table.add(number, record)
        elif _is_title_or_footer(text, is_at_top=not table.lines) or text in titles:
            titles.add(text)
            if not table.lines:
                table.titles.append((number, text))
            table.note(number, _("%(text)s is taken for a title or a footer, and left out.") % {"text": shown(text)})
        elif not re.search(r"\d", _NATIONAL_ID.sub("", text)):
            # The title of a section, or somebody whose index is blank or still to come.
            table.note(number, _("%(text)s has no index, and is left out.") % {"text": shown(text)})
        else:
            problem = _("%(text)s is not a name and an index, such as “Ann Lee 12.4”.")
            table.refuse(number, None, problem % {"text": shown(text)})


def _is_title_or_footer(text: str, *, is_at_top: bool) -> bool:
    """A first line with figures that are no date or year is likelier to be somebody's, mistyped."""
    has_figures = bool(re.search(r"\d", text)) and not re.search(r"\b20\d\d\b", text) and not dates_written_in(text)
    return is_footer_text(text) or (is_at_top and not has_figures)


def _text_of(cells: list[str]) -> str:
    return " ".join(filter(None, cells))


def _record_on(cells: list[str]) -> dict[str, str] | None:
    # A row that is copied from a web page may have the player's gender in a cell of its own.
    text, record = _text_of([cell for cell in cells if cell not in _GENDERS]).replace("−", "-"), {}
    if len(text) > _LONGEST_LINE:
        return None
    if (dated := _DATE_AT_THE_END.search(text)) and is_written_date(dated[1]):
        text, record["date"] = text[: dated.start()], dated[1]
    text, withdrawn = _STATUS.subn("", text)
    if alone := _NUMBER_AND_INDEX.fullmatch(text):
        member, index = alone.groups()
    else:
        if national_id := _NATIONAL_ID.search(text):
            record["national_id"] = national_id[1]
            text = f"{text[: national_id.start()].strip(' ,;')} {text[national_id.end() :].strip(' ,;')}".strip()
        entry = entry_on([re.sub(r"(?<=[^\W\d])[,;](?=[+\d-]|NH$)", " ", text)])
        if not (entry and entry.handicap) or is_footer_text(entry.name):
            return None
        member, index = entry.name, entry.handicap
    return record | {"member": member, "index": f"{index}WD" if withdrawn else index}
