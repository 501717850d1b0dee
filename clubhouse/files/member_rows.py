"""The columns of a list of members, and what one of its rows states."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from clubhouse.files.directory import NAME_PARTS, NATIONAL_ID_COLUMN, whole_name
from clubhouse.files.member_number_columns import IdsAsNumbers, settle_number_columns
from clubhouse.files.member_numbers import NUMBER_HEADINGS
from clubhouse.identity.register import MemberRegister
from clubhouse.identity.sameness import Person
from clubhouse.models import Club, Member
from clubhouse.models.members import LONGEST_CATEGORY, LONGEST_PHONE
from clubhouse.rules.names import fold
from clubhouse.rules.phones import first_number_in
from clubhouse.services.members import birth_problems
from clubhouse.tables import cells
from clubhouse.tables.margins import margin
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.table import Column, Table, TableRow

COLUMNS = (
    Column(
        "name",
        "full name|member name|member|player name|player|golfer|golfer name",
        required=True,
        unless="first_name",
    ),
    Column("number", f"{NUMBER_HEADINGS}|no|id"),
    Column("email", "email address|mail"),
    Column("gender", "sex|m/f"),
    Column("born", "date of birth|birth date|dob|birthday"),
    Column("starting_handicap", "handicap index|exact handicap|exact|whs index|handicap|hcp|hcap|hdcp|index|hi"),
    Column("username", "sign-in name"),
    Column("active"),
    Column(
        "phone",
        "phone number|phone no|telephone|telephone number|telephone no|tel|tel no|tel number|contact number|contact no"
        "|contact phone|primary phone|phone 1|home phone|phone home|home telephone|home tel|tel home"
        "|home number|landline",
    ),
    Column(
        "category",
        "membership category|member category|membership type|member type|membership class|member class"
        "|membership level|type of membership|subscription type|subscription",
    ),
    NATIONAL_ID_COLUMN,
)
# Where a list has both, this is the one that reaches somebody on the course.
_MOBILE = Column(
    "mobile",
    "mobile phone|mobile number|mobile no|mobile tel|tel mobile|phone mobile|mob|cell|cell phone|cell number|cell no",
)
IMPORTED = (*COLUMNS, *NAME_PARTS, Column("status", "membership status|member status"), _MOBILE)
# A status may go on, as in "Resigned March 2024". In many clubs the Retired and the Suspended are still members,
# and so is a "Former Captain".
_HAS_LEFT = re.compile(
    r"(resigned|left(?![ -]?hand)|leaver|lapsed|deceased|died|dead|inactive|not active|expired|cancell?ed"
    r"|terminated|archived|former(?! [a-z])|(ex|past|former)[ -]?member)\b"
)

Details = dict[str, Any]


@dataclass(eq=False)
class MemberRow:
    """`details` has only what the row states: a blank cell never wipes what the club knows.

    `spare_number` is the row's national ID, where that is to be the number of a member who has none.
    """

    row: TableRow
    details: Details
    spare_number: str = ""

    @property
    def name(self) -> str:
        return str(self.details["name"])

    def column_of(self, detail: str) -> str:
        """Where the file has it."""
        return "national_id" if detail == "number" and self.spare_number else detail

    @cached_property
    def person(self) -> Person:
        get = self.details.get
        return Person(
            self.name,
            get("number", ""),
            get("email", ""),
            get("born"),
            get("gender", ""),
            national_id=get("national_id", ""),
        )


def read_rows(table: Table, options: ImportOptions, register: MemberRegister) -> list[MemberRow]:
    """Those that have no problem."""
    today = Club.current().today()
    table.leave_out(
        lambda row: margin(row, "name", "first_name", "surname", "number" if "number" in table else "national_id")
    )
    ids = settle_number_columns(table, options, register)
    read_date = table.dates("born", options.date_order, today.year)
    rows = [_member_row(row, _details(row, read_date, today), ids, register) for row in table.rows()]
    return [each for each in rows if each.row.sound]


def _member_row(row: TableRow, details: Details, ids: IdsAsNumbers, register: MemberRegister) -> MemberRow:
    national_id = details.get("national_id", "")
    if ids is IdsAsNumbers.NEVER or "number" in details or not national_id:
        return MemberRow(row, details)
    holder = register.with_national_id(national_id)
    if ids is IdsAsNumbers.ALWAYS and not (holder and holder.number):
        details["number"] = national_id
    return MemberRow(row, details, spare_number=national_id)


def _details(row: TableRow, read_date: Callable[[str], date], today: date) -> Details:
    row.put("name", whole_name(row, "name"))
    details: Details = {
        "name": row.need("name", cells.person),
        "number": row.get("number", cells.member_number),
        "email": row.get("email", cells.email),
        "gender": row.get("gender", cells.gender),
        "born": row.get("born", read_date),
        "starting_handicap": row.get("starting_handicap", cells.handicap),
        "username": row.get("username", _username),
        "is_active": row.get("active", _active),
        "phone": _phone(row, "mobile") or _phone(row, "phone"),
        "category": row.get("category", cells.words(LONGEST_CATEGORY)),
        "national_id": row.get("national_id", cells.national_id),
    }
    if details["is_active"] is None and _HAS_LEFT.match(fold(row.text("status"))):
        details["is_active"] = False
    row.refuse_all(birth_problems(details["born"], today))
    return {name: value for name, value in details.items() if value not in (None, "")}


def _phone(row: TableRow, column: str) -> str | None:
    """Lists have "ex-directory" and the like in this column, which is no reason to keep a person out."""
    text = cells.without_point_zero(row.text(column))
    if not text:
        return None
    if cells.is_shortened(text):
        note = _(
            "A spreadsheet has shortened the phone number to %(text)s, so it is left out. Format its column as text."
        )
    elif not (number := first_number_in(text)):
        note = _("%(text)s is not a phone number, and is left out.")
    elif len(text) > LONGEST_PHONE:
        row.note(_("%(text)s is too long, so only its first phone number is kept.") % {"text": cells.shown(text)})
        return row.get(column, lambda _text: cells.words(LONGEST_PHONE)(number))
    else:
        return text
    row.note(note % {"text": cells.shown(text)})
    return None


def _active(text: str) -> bool:
    if _HAS_LEFT.match(fold(text)):
        return False
    return fold(text) in ("active", "current") or cells.yes_or_no(text)


def _username(text: str) -> str:
    try:
        return str(Member._meta.get_field("username").clean(fold(text), None))
    except ValidationError as error:
        raise ValueError(error.messages[0]) from None
