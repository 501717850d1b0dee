"""In a list of members, which column has the club's own numbers: the one so headed, the national IDs, or none."""

from enum import Enum, auto

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.files import member_numbers
from clubhouse.files.directory import whole_name
from clubhouse.identity.register import MemberRegister
from clubhouse.tables import cells
from clubhouse.tables.headings import heading_key
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.table import Table

_ROW_COUNTER = MessageWording(
    "row-counter",
    command_line=gettext_lazy(
        "The column %(heading)s only counts the rows, so it is not read as member numbers. "
        'If they are, use --column "#%(place)s=number".'
    ),
    browser=gettext_lazy(
        "The column %(heading)s only counts the rows, so it is not read as member numbers. "
        "If they are, choose “number” for that column."
    ),
)


class IdsAsNumbers(Enum):
    """What a file's national IDs have to do with member numbers."""

    # The heading is the export's own, so a member who has no number is meant to have none.
    NEVER = auto()
    # The club has numbers of its own, and an ID stands in only for somebody who has none.
    WHERE_THERE_IS_NONE = auto()
    # The club numbers its members by their IDs, so the ID finds them as their number would.
    ALWAYS = auto()


def settle_number_columns(table: Table, options: ImportOptions, register: MemberRegister) -> IdsAsNumbers:
    if "number" in table and "number" not in options.arrangement.columns.values():
        _drop_row_counter(table, register)
    if not member_numbers.says_named_body(table, "national_id"):
        return IdsAsNumbers.NEVER
    facts = {"heading": cells.shown(member_numbers.heading_of(table, "national_id"))}
    if "number" in table:
        return IdsAsNumbers.WHERE_THERE_IS_NONE
    if member_numbers.ids_are_member_numbers(_pairs_in(table, "national_id"), register):
        table.notes.append(_("The column %(heading)s is read as both the national ID and the member number.") % facts)
        return IdsAsNumbers.ALWAYS
    note = _(
        "The column %(heading)s does not hold this club's member numbers. "
        "It is read as the national ID, and as a number only for somebody who has none."
    )
    table.notes.append(note % facts)
    return IdsAsNumbers.WHERE_THERE_IS_NONE


def _drop_row_counter(table: Table, register: MemberRegister) -> None:
    """A column headed "Number" or "Member No" is always believed, so a club can number its members from 1."""
    heading = member_numbers.heading_of(table, "number")
    if heading_key(heading) == "no" and member_numbers.counts_rows(_pairs_in(table, "number"), register):
        table.notes.append(_ROW_COUNTER.of(heading=cells.shown(heading), place=table.positions.pop("number") + 1))
        table.note_unused_columns()


def _pairs_in(table: Table, column: str) -> list[member_numbers.NameAndNumber]:
    return member_numbers.pairs_in(table, column, lambda row: whole_name(row, "name"))
