"""The `members` kind."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError

from clubhouse.files.directory import NAME_PARTS, NEW_MEMBER, Directory, number_key, whole_name
from clubhouse.models import Club, Member, Role
from clubhouse.persons.parts import parts
from clubhouse.rules.names import fold
from clubhouse.services.members import birth_problems, catch_up, save_members
from clubhouse.tables import cells
from clubhouse.tables.kinds import ExportOptions, ImportOptions, Kind, Plan, Rows
from clubhouse.tables.margins import margin
from clubhouse.tables.table import Column, Row, Table

COLUMNS = (
    Column("name", "full name|member name|member|player name|player|golfer", required=True, unless="first_name"),
    Column("number", "member number|member no|membership number|membership no|no|member id|id"),
    Column("email", "email address|mail"),
    Column("gender", "sex|m/f"),
    Column("born", "date of birth|birth date|dob|birthday"),
    Column("starting_handicap", "handicap index|exact handicap|exact|whs index|handicap|hcp|hcap|hdcp|index|hi"),
    Column("username", "sign-in name"),
    Column("active"),
)
# Importable since the first release. `tables.margins` is what recognises a footer.
FOOTERS = {"total", "totals", "grand total", "count", "average"}
# Where two people of one name differ in one of these, they are two people.
IDENTIFYING = ("number", "username", "email", "born", "gender")

Details = dict[str, Any]


def export(options: ExportOptions) -> Rows:
    for member in Member.objects.all():
        yield {
            column.name: getattr(member, "is_active" if column.name == "active" else column.name) for column in COLUMNS
        }


def plan(table: Table, options: ImportOptions) -> Plan:
    today = Club.current().today()
    table.leave_out(lambda row: margin(row, "name", "first_name", "surname", "number"))
    read_date = table.dates("born", options.date_order, today.year)
    rows = [(row, _details(row, read_date, today)) for row in table.rows()]
    rows = [(row, details) for row, details in rows if row.sound]
    directory = Directory(replace(options, create=False))
    for row, details in rows:
        _take_chosen_name(row, details, directory)
    matches = _match(rows, directory)
    _check_unique(rows, matches, directory)

    new, changed, updated = [], {}, set()
    first_rows: dict[str, int] = {}
    for row, details in rows:
        member = matches.get(row.number)
        if member is None:
            new.append(Member(**details))
            if directory.by_name.get(key := fold(details["name"])):
                row.note(
                    f"{details['name']} differs from the member of that name, so is a second person. "
                    "To update that member instead, give both the same member number."
                )
            elif first_rows.setdefault(key, row.number) != row.number:
                row.note(f"{details['name']} is also on row {first_rows[key]}. They are taken for two people.")
        elif differences := _differences(member, details):
            if "email" in differences and member.role != Role.MEMBER and options.by and not options.by.is_admin:
                # Whoever sets the address can have the password link sent to it.
                row.refuse("email", f"{member.name} helps to run the site, so only an admin can change their email.")
            row.note(f"{member.name} has a new {', '.join(differences).replace('_', ' ')}.")
            for name in differences:
                setattr(member, name, details[name])
            changed[member] = differences
            updated.add(row.number)

    def prepare() -> None:
        for part in parts():
            part.foresee(list(changed))

    return Plan(
        lambda: save_members([*catch_up(changed), *new]),
        len(new),
        len(matches) - len(changed),
        len(changed),
        prepare=prepare,
        rows_there=matches.keys() - updated,
        rows_updated=updated,
    )


def _take_chosen_name(row: Row, details: Details, directory: Directory) -> None:
    """A near miss becomes a member's own name only if the person importing says so."""
    try:
        if not directory.by_name.get(fold(details["name"])) and (
            member := directory.meant_by(details["name"], NEW_MEMBER)
        ):
            details["name"] = member.name
            details.setdefault("username", member.username)
    except ValueError as error:
        row.refuse("name", str(error))


def _details(row: Row, read_date: Callable[[str], date], today: date) -> Details:
    """Only what the row states: a blank cell never wipes what the club knows."""
    row.put("name", whole_name(row, "name"))
    details = {
        "name": row.need("name", cells.person),
        "number": row.get("number", cells.member_number),
        "email": row.get("email", cells.email),
        "gender": row.get("gender", cells.gender),
        "born": (born := row.get("born", read_date)),
        "starting_handicap": row.get("starting_handicap", cells.handicap),
        "username": row.get("username", _username),
        "is_active": row.get("active", cells.yes_or_no),
    }
    row.refuse_all(birth_problems(born, today))
    return {name: value for name, value in details.items() if value not in (None, "")}


def _username(text: str) -> str:
    try:
        return str(Member._meta.get_field("username").clean(fold(text), None))
    except ValidationError as error:
        raise ValueError(error.messages[0]) from None


def _differences(member: Member, details: Details) -> list[str]:
    def plain(value: object) -> object:
        return number_key(value) if isinstance(value, str) else value

    differences = [name for name, value in details.items() if plain(getattr(member, name)) != plain(value)]
    # A file can add a member with a sign-in name, or one who has left, but cannot lock anybody out.
    return [name for name in differences if name not in ("username", "is_active")]


def _match(rows: list[tuple[Row, Details]], directory: Directory) -> dict[int, Member]:
    """Pair rows with stored members, one for one, the surest pairs first."""

    def same_number(member: Member, details: Details) -> bool:
        return number_key(member.number) == fold(details.get("number", "none given"))

    def same_username(member: Member, details: Details) -> bool:
        return member.username == details.get("username") and compatible(member, details)

    def equal(member: Member, details: Details) -> bool:
        return not _differences(member, details)

    def compatible(member: Member, details: Details) -> bool:
        return not any(getattr(member, name) for name in _differences(member, details) if name in IDENTIFYING)

    matches: dict[int, Member] = {}
    claimed = set()
    for agrees in (same_number, same_username, equal, compatible):
        for row, details in rows:
            for member in directory.by_name.get(fold(details["name"]), []):
                if row.number not in matches and member.pk not in claimed and agrees(member, details):
                    matches[row.number] = member
                    claimed.add(member.pk)
    return matches


def _check_unique(rows: list[tuple[Row, Details]], matches: dict[int, Member], directory: Directory) -> None:
    for column in ("number", "username"):
        owners = {number_key(getattr(member, column)): member for member in directory.members}
        seen: dict[str, int] = {}
        for row, details in rows:
            if column not in details or (column == "username" and row.number in matches):
                continue
            key = number_key(details[column])
            if seen.setdefault(key, row.number) != row.number:
                row.refuse(column, f"{details[column]} is also on row {seen[key]}.")
            elif key in owners and owners[key] != matches.get(row.number):
                row.refuse(column, f"{details[column]} already belongs to {owners[key].name}.")


KIND = Kind(
    "members",
    [column.name for column in COLUMNS],
    export,
    columns=(*COLUMNS, *NAME_PARTS),
    plan=plan,
    about="A row for each person. A name is enough.",
    examples=[
        {
            "name": "Ann Sample",
            "number": "101",
            "email": "ann@example.org",
            "gender": "F",
            "born": "1956-03-09",
            "starting_handicap": "18.4",
        },
        {"name": "Bob Sample"},
    ],
    private_columns=("email", "gender", "born", "username"),
)
