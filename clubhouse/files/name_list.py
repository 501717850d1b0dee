"""A list of members as somebody types it: a name on each line, perhaps with a handicap, and no headings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.files.member_rows import IMPORTED
from clubhouse.rules.likeness import name_words
from clubhouse.tables.cells import shown
from clubhouse.tables.footers import is_footer_text
from clubhouse.tables.headings import heading_key
from clubhouse.tables.margins import FOOTER, SECTION
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.shapes import Shape
from clubhouse.tables.table import Table
from clubhouse.tables.text import Line

_NUMBERING = re.compile(r"(\d{1,4} ?[.):-] ?|\d{1,4} |[-*•·] )")
_HANDICAP = r"(?:[+-]|plus )?\d{1,2}(?:[.,]\d)?[mrlnc*]?|nh|scr|scratch|n/a|none|no handicap"
# The handicap is in brackets, or follows a dash, a colon, a comma or a space. "Ann Lee -2.1" keeps its sign.
_ENDING = re.compile(
    rf"(?: ?[(\[](?:hcp:? ?)?({_HANDICAP})[)\]]"
    rf"|(?: ?[-–—] |(?<=\w)-| ?[–—:=] ?|,? )(?:hcp:? ?)?({_HANDICAP})| [-–—?])[.,;]?$",
    re.IGNORECASE,
)
_WORDS = r"[^\W\d_](?:[^\W\d_]|[ .'’-])*"
_NAME = re.compile(rf"{_WORDS}(, {_WORDS}){{0,2}}")
_MOST_WORDS, _LONGEST_LINE = 7, 130
_TITLE_WORDS = {
    *("name", "names", "surname", "member", "members", "membership", "player", "players", "golfer", "golfers"),
    *("list", "roster", "club", "society", "golf", "chess", "handicap", "handicaps", "hcp"),
    *("swindle", "medal", "stableford", "cup", "trophy", "league", "competition", "sweep", "outing", "gc"),
    *("section", "seniors", "juniors", "ladies", "mens", "gents", "veterans", "group", "team"),
}
# Friday is also a surname, so these count only as the first word.
_FIRST_WORDS_OF_TITLES = {"the", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
# Its number is no handicap.
_NUMBERED_TITLE = re.compile(r"(.* )?(week|round|division|flight|group|team) \d+", re.IGNORECASE)
_HEADINGS = {heading_key(each) for column in IMPORTED for each in (column.name, *column.aliases.split("|")) if each}


class NameEntry(NamedTuple):
    name: str
    handicap: str
    # The digits before the name, on a numbered line.
    place: str


def _fits(lines: Sequence[Line]) -> bool:
    """Whether nearly every line is a name, and nothing suggests a table with columns."""
    body = lines[1:] if _begins_with_title(lines) else lines
    entries = [entry_on(cells) for _number, cells in body if not _is_heading_or_footer(cells)]
    people = [entry for entry in entries if entry]
    if not people or len(people) < 0.8 * len(entries):
        return False
    if may_have_member_numbers(people):
        return False
    with_decimal = any(re.search(r"\d[.,]\d", each.handicap) for each in people)
    in_cells = any(len(_filled(cells)) > 1 for _number, cells in lines)
    if any(is_column_heading(cell) for _number, cells in lines for cell in cells):
        # It is a table, unless its one column has names and handicaps together.
        return with_decimal and not in_cells
    if in_cells:
        # Whole numbers in a column of their own could be member numbers. A heading that is not known has no handicap.
        return with_decimal and entries[0] is not None and len(people) == len(entries)
    return entries[0] is not None and (bool(entries[0].handicap) or _is_whole_name(entries[0].name))


def may_have_member_numbers(people: Sequence[NameEntry]) -> bool:
    """Numbers that do not begin at 1 may be member numbers, which must not be dropped."""
    return people[0].place not in ("", "1", "01")


def is_column_heading(text: str) -> bool:
    return heading_key(text) in _HEADINGS


def _begins_with_title(lines: Sequence[Line]) -> bool:
    """Such as "Saturday swindle" or "Swindle 2025", above a name with a handicap."""
    if len(lines) < 2 or any(len(_filled(cells)) > 1 for _number, cells in lines[:2]):
        return False
    text, below = _filled(lines[0][1])[0], entry_on(lines[1][1])
    top = entry_on([text])
    if top:
        is_phrase = " " in top.name and top.name[0].isupper() and not _is_whole_name(top.name)
        # A line that has nothing on it is not among the lines.
        stands_apart = lines[1][0] > lines[0][0] + 1 and len(lines) > 2 and lines[2][0] == lines[1][0] + 1
        is_title = not top.handicap and (is_phrase or stands_apart)
    else:
        is_title = bool(re.search(r"\b20\d\d\b", text))
    return is_title and bool(below and below.handicap)


def _is_whole_name(text: str) -> bool:
    """At the top, "Nom" or "Nom complet" is likelier to be a heading that is not known."""
    words = text.split()
    return len(words) > 1 and not words[-1].islower()


def _read(lines: Sequence[Line], table: Table, options: ImportOptions) -> None:
    title_row = lines[0][0] if _begins_with_title(lines) else None
    for number, cells in lines:
        text = shown(" ".join(_filled(cells)))
        if number == title_row or _is_heading_or_footer(cells):
            table.note(number, _("%(text)s is taken for a title or a footer, and left out.") % {"text": text})
        elif entry := entry_on(cells):
            table.add(number, {"name": entry.name, "starting_handicap": entry.handicap})
        else:
            problem = _("%(text)s is not a name, or a name and a handicap such as “Ann Lee 12.4”.")
            table.refuse(number, None, problem % {"text": text})
    if title_row is None and _may_begin_with_title(lines):
        note = _("%(text)s has no handicap, and is taken for a member. If it is the list's title, remove that line.")
        table.note(lines[0][0], note % {"text": shown(" ".join(_filled(lines[0][1])))})


def _may_begin_with_title(lines: Sequence[Line]) -> bool:
    """Nothing tells "Kestrel Hackers" from somebody who has no handicap yet."""
    if len(lines) < 2 or _is_heading_or_footer(lines[0][1]):
        return False
    top, below = entry_on(lines[0][1]), entry_on(lines[1][1])
    return bool(top and not top.handicap and below and below.handicap)


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]


def entry_on(cells: list[str]) -> NameEntry | None:
    filled = _filled(cells)
    text = " ".join(filled)
    if len(text) > _LONGEST_LINE:
        return None
    place = ""
    if numbering := _NUMBERING.match(text):
        place, text = re.sub(r"\D", "", numbering[0]), text[numbering.end() :]
    ending = _ENDING.search(text)
    name = (text[: ending.start()] if ending else text).strip(" ,;")
    handicap = ""
    if ending:
        handicap = (ending[1] or ending[2] or "").lower().replace("plus ", "+")
    # Split into cells, the name has one to itself. Otherwise they are columns, and a person must say which is which.
    if len(filled) > 1 and name not in filled:
        return None
    if not _NAME.fullmatch(name) or len(name.split()) > _MOST_WORDS:
        return None
    return NameEntry(name, "" if handicap == "no handicap" else handicap, place)


def _is_heading_or_footer(cells: list[str]) -> bool:
    text = " ".join(_filled(cells))
    if FOOTER.fullmatch(text) or SECTION.fullmatch(text) or text.endswith(":"):
        return True
    entry = entry_on(cells)
    if entry and entry.handicap:
        return _names_a_part(text)
    words = name_words(text)
    if _FIRST_WORDS_OF_TITLES.intersection(words[:1]):
        return True
    # Player is a surname too.
    if entry and len(words) > 1 and words[-1] == "player" and text.istitle():
        words = words[:-1]
    if _TITLE_WORDS.intersection(words):
        return True
    return (not entry or _is_sentence(text)) and is_footer_text(text)


def _is_sentence(text: str) -> bool:
    return len(text.split()) > 3 and not text.islower()


def _names_a_part(text: str) -> bool:
    """Such as "Week 12" or "Winter League Round 3", but not "Tom Round 12", who is a golfer."""
    found = _NUMBERED_TITLE.fullmatch(text)
    return bool(found and (not found[1] or _is_heading_or_footer([found[1].strip()])))


# Translators: it ends the sentence "This looks like ...".
SHAPE = Shape(_fits, _read, gettext_lazy("a list of names"))
