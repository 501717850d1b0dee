"""A list of names that somebody has said is one, as it comes out of a chat.

A file has to prove that it is a list of names. This need not, so a column of whole numbers is handicaps, a first name
is enough, and what a chat adds is taken off. `name_list` then reads the lines.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from clubhouse.files import name_list
from clubhouse.tables.cells import shown
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.table import Table
from clubhouse.tables.text import Line

_DAY, _TIME = r"\d{1,4}[./-]\d{1,2}(?:[./-]\d{2,4})?", r"\d{1,2}[:.]\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?"
# As in "[12/03/2025, 18:02] Tom Fox: " or "12/03/2025, 18:02 - Tom Fox: ". It is who sent the message, and when.
_SENT_BY = re.compile(rf"\[?(?:{_DAY},? {_TIME}|{_TIME},? {_DAY})(?:\] | - )([^:]{{1,60}}): ?", re.IGNORECASE)
# A comma or a semicolon that comes after a handicap and before a name.
_AFTER_A_HANDICAP = re.compile(r"(?<=[\d)])[,;] ?(?=[^\W\d_])")
# In a chat, each line may put a different mark between the name and the handicap.
_BEFORE_A_HANDICAP = re.compile(r"(?<=[^\W\d_]) ?[,;|] ?(?=[+-]?\d)")
# Emoji, with their joiners, skin tones and variation selectors.
_DECORATION = {"So", "Cf"}
_EMOJI_PARTS = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f]")
_FEWEST_NAMES_IN_A_RUN = 3


def _fits(lines: Sequence[Line]) -> bool:
    """Unless it has headings or other columns, which the ordinary reader can ask about."""
    lines = list(_a_line_each(lines))
    rows = [[part for cell in cells for part in re.split(r" ?[,;|] ?", cell) if part] for _number, cells in lines]
    if any(len(row) > 1 and any(map(name_list.is_column_heading, row)) for row in rows):
        return False
    entries = [name_list.entry_on(cells) for _number, cells in lines]
    people = [entry for entry in entries if entry]
    if people and name_list.may_have_member_numbers(people):
        return False
    with_other_columns = [row for row, entry in zip(rows, entries, strict=True) if not entry and len(row) > 1]
    return len(with_other_columns) <= len(people)


def _read(lines: Sequence[Line], table: Table, options: ImportOptions) -> None:
    people = []
    lines = list(_a_line_each(lines))
    entries = [name_list.entry_on(cells) for _number, cells in lines]
    has_capitals = any(entry and entry.name.istitle() for entry in entries)
    for (number, cells), entry in zip(lines, entries, strict=True):
        # Among names that are written with capitals, "Count me in" is talk. "van Dyke" and "tom fox" are still people.
        if has_capitals and entry and not entry.handicap and _reads_as_a_sentence(entry.name):
            note = _("%(text)s does not look like a name, and is left out. If it is one, give it capitals.")
            table.note(number, note % {"text": shown(entry.name)})
        else:
            people.append((number, cells))
    name_list.SHAPE.read(people, table, options)


def _reads_as_a_sentence(text: str) -> bool:
    words = text.split()
    return len(words) > 1 and words[-1].islower() and (len(words) > 2 or not words[0].islower())


def _a_line_each(lines: Sequence[Line]) -> Iterator[Line]:
    """Where a line has several people, those below it are numbered on, so that no two share a number."""
    added = 0
    for number, cells in lines:
        filled = [text for cell in cells if (text := _undecorated(cell))]
        people = [[each] for each in _people_in(filled[0])] if len(filled) == 1 else [filled]
        people = [each for each in people if any(each)]
        yield from enumerate(people, number + added)
        added += max(len(people) - 1, 0)


def _undecorated(text: str) -> str:
    kept = (each for each in _EMOJI_PARTS.sub("", text) if unicodedata.category(each) not in _DECORATION)
    # A chat marks bold and italic words with these.
    return re.sub(r"(\*\*?|_)([^\s*_][^*_]{0,130})\1", r"\2", " ".join("".join(kept).split()))


def _people_in(text: str) -> list[str]:
    text = _BEFORE_A_HANDICAP.sub(", ", text)
    if sent_by := _SENT_BY.match(text):
        text = text[sent_by.end() :]
        # Somebody who answers with their handicap alone is named only as the sender.
        with_sender = f"{sent_by[1]} {text}"
        if (entry := name_list.entry_on([with_sender])) and entry.handicap and entry.name == sent_by[1]:
            text = with_sender
    # "Lee, Ann" is one person, and so is "van der Berg, Mary Ann".
    parts = [part for part in re.split(r"[,;] ?(?=[^\W\d_]|$)", text) if part]
    is_run_of_names = len(parts) >= _FEWEST_NAMES_IN_A_RUN and all(" " in part for part in parts)
    people = parts if is_run_of_names else _AFTER_A_HANDICAP.split(text)
    return people if all(name_list.entry_on([each]) for each in people) else [text]


SHAPE = replace(name_list.SHAPE, when_expected=replace(name_list.SHAPE, fits=_fits, read=_read))
