"""The columns of a national body's list, and what its rows say of the club's members."""

import re
from dataclasses import replace
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.files.directory import (
    MEMBER_COLUMN,
    NAME_PARTS,
    NATIONAL_ID_COLUMN,
    NUMBER_COLUMN,
    Directory,
    whole_name,
)
from clubhouse.models import Club, Member
from clubhouse.tables import cells
from clubhouse.tables.dates import YEARS_AHEAD
from clubhouse.tables.kinds import FileOption, ImportOptions
from clubhouse.tables.table import Column, Table, TableRow
from clubhouse.tables.unknown_names import TakenFor
from handicaps.files.official_dates import day_of_list
from handicaps.models import OfficialIndex
from handicaps.services.official_indexes import date_problems

_OTHER_WORDS_FOR_NO_INDEX = {"n/h", "wd", "withdrawn", "no handicap", "no index"}
_NOT_ISSUED_YET = {"pending", "tbc", "?"}
_SKIP, _ADD = "skip", "add"

COLUMNS = (
    replace(MEMBER_COLUMN, unless=f"{MEMBER_COLUMN.unless}|surname"),
    Column(
        "index",
        "handicap|hcp|hcap|hdcp",
        required=True,
        # Beside one of these, "Index" only counts the rows.
        surer="official index|official|official handicap|handicap index|whs index|whs handicap|whs|current index|hi"
        "|new index|new handicap index|hcp index|hcpi|ga handicap|exact handicap|exact",
    ),
    # A heading such as "Last updated" is not here. It would leave an index that has not moved stale on every new list.
    Column(
        "date",
        "effective date|effective|effective from|revision date|rev date|revised|index date|handicap date|as of|as at",
    ),
    NUMBER_COLUMN,
    NATIONAL_ID_COLUMN,
    *NAME_PARTS,
)
OPTIONS = (
    FileOption(
        "date",
        gettext_lazy("Date of the list"),
        gettext_lazy("For rows that give no date of their own. Unless you say, it is the date in the title, or today."),
        is_date=True,
    ),
    FileOption(
        "non-members",
        gettext_lazy("People on the list who are not members here"),
        gettext_lazy("The site leaves them out of a list of official indexes, unless you say."),
        choices={_SKIP: gettext_lazy("Leave them out"), _ADD: gettext_lazy("Add them as members")},
    ),
)


class _NotAMemberError(Exception):
    pass


class _MembersOnly(Directory):
    def add(self, name: str) -> Member:
        raise _NotAMemberError


class OfficialRows:
    """`drafts` has each row that gives an index, or says that there is none, with its unsaved record.

    A national list often has people whom this site does not, so the browser leaves them out. The command line refuses
    them, as it does in any file, unless it is told otherwise.
    """

    def __init__(self, table: Table, options: ImportOptions) -> None:
        _refuse_a_row_counter(table)
        self.today = Club.current().today()
        choice = options.flags.get("non-members", _SKIP if options.questions.in_browser else "")
        self._skips_strangers = choice == _SKIP
        reader = _MembersOnly if self._skips_strangers else Directory
        self.directory = reader(replace(options, create=options.create or choice == _ADD))
        self._usual_day = day_of_list(table, options, self.today)
        self._read_date = table.dates("date", options.date_order, self.today.year + YEARS_AHEAD)
        self.drafts = [(row, draft) for row in table.rows() if (draft := self._read(row))]
        if self._skips_strangers:
            for key, unknown in options.unknown_names.items():
                options.unknown_names[key] = replace(unknown, otherwise=TakenFor.NOT_A_MEMBER)

    def _read(self, row: TableRow) -> OfficialIndex | None:
        text = row.text("index")
        if not text or text.lower() in _NOT_ISSUED_YET:
            row.note(_("%(name)s has no index on this list, so nothing changes.") % {"name": _who(row)})
            return None
        index = row.get("index", _read_index)
        day = row.get("date", self._read_date) or self._usual_day
        row.refuse_all(date_problems(day, self.today))
        try:
            member = self._member_of(row)
        except _NotAMemberError:
            row.note(_("%(name)s is not a member here, and is left out.") % {"name": _who(row)})
            return None
        if not (member and row.sound) or self.directory.holds_back(row.table, row.number, member):
            return None
        if index is not None and text.upper().endswith("WD"):
            note = _("The index of %(name)s is marked as withdrawn, but is taken as it stands. To end it, write NH.")
            row.note(note % {"name": member.name})
        options = self.directory.options
        return OfficialIndex(member=member, day=day, index=index, by=options.by, imported_in=options.record)

    def _member_of(self, row: TableRow) -> Member | None:
        register, name, national_id = self.directory.register, whole_name(row, "member"), row.text("national_id")
        if self._skips_strangers and not re.search(r"[^\W\d]", name):
            numbers = list(filter(None, [name, row.text("member_number"), national_id]))
            if numbers and not any(register.numbered(each) or register.with_national_id(each) for each in numbers):
                raise _NotAMemberError
        return self.directory.member_of(row)


def _refuse_a_row_counter(table: Table) -> None:
    """A column that is headed "Index" may only number the rows, and 1, 2 and 3 would all pass for handicaps."""
    texts = [TableRow(table, number, line).text("index") for number, line in table.lines]
    if len(texts) > 2 and texts == [str(count) for count in range(1, len(texts) + 1)]:
        problem = _("This column only counts the rows. Say which column holds the handicap indexes.")
        table.refuse_heading(table.header_row or 1, "index", problem)
        table.check_headings()


def _read_index(text: str) -> Decimal | None:
    return None if text.lower() in _OTHER_WORDS_FOR_NO_INDEX else cells.handicap(text)


def _who(row: TableRow) -> str:
    return cells.shown(whole_name(row, "member") or row.text("member_number") or row.text("national_id"))
