"""Whether a column of numbers beside names holds the club's member numbers, or something else."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from clubhouse.identity.register import MemberRegister
from clubhouse.identity.sameness import Person
from clubhouse.rules.sameness import Sameness
from clubhouse.tables import cells
from clubhouse.tables.headings import heading_key
from clubhouse.tables.table import Table, TableRow

NUMBER_HEADINGS = (
    "member number|member no|membership number|membership no|mem no|mem number|memb no|member num|member id"
    "|membership id"
)
# A governing body's number, which some clubs use as their own.
NATIONAL_NUMBER_HEADINGS = (
    "ghin number|ghin no|ghin|ghin id|cdh id|cdh number|cdh no|cdh|golflink number|golflink no|golf id|whs id"
    "|cdh lifetime id|lifetime id|whs number|whs no|golf australia number|ga id|golf canada id|golf ireland number"
)
# The same, under headings that name no body. The first is the export's.
NATIONAL_ID_HEADINGS = "national id|national id number|national number|national no"
_NAMED_BODY_KEYS = {heading_key(heading) for heading in NATIONAL_NUMBER_HEADINGS.split("|")}
_NATIONAL_ID_KEYS = _NAMED_BODY_KEYS | {heading_key(heading) for heading in NATIONAL_ID_HEADINGS.split("|")}
_MEMBER_NUMBER_KEYS = {heading_key(heading) for heading in NUMBER_HEADINGS.split("|")}
# A number that is shorter than an ID by more digits than this is of the club's own making.
_MOST_IDS_DIFFER_IN_LENGTH = 2

# A row's name, and its number as the file has it.
NameAndNumber = tuple[str, str]


def heading_of(table: Table, column: str) -> str:
    """Blank where the file has no headings."""
    position = table.positions[column]
    return table.header[position] if position < len(table.header) else ""


def says_member_number(table: Table) -> bool:
    """As opposed to "Number" or "GHIN", which may be a number of some other sort."""
    heading = heading_of(table, "member_number")
    return not heading or heading_key(heading) in _MEMBER_NUMBER_KEYS


def says_national_id(table: Table, column: str) -> bool:
    return column in table and heading_key(heading_of(table, column)) in _NATIONAL_ID_KEYS


def says_named_body(table: Table, column: str) -> bool:
    """Such as "GHIN Number" or "CDH ID", as opposed to "National ID"."""
    return column in table and heading_key(heading_of(table, column)) in _NAMED_BODY_KEYS


def pairs_in(table: Table, column: str, name_of: Callable[[TableRow], str]) -> list[NameAndNumber]:
    rows = (TableRow(table, number, line) for number, line in table.lines)
    return [(name_of(row), row.text(column)) for row in rows if row.text(column)]


def counts_rows(pairs: Sequence[NameAndNumber], register: MemberRegister) -> bool:
    """They run 1, 2, 3, perhaps afresh in each section, and the members' own numbers do not bear them out."""
    if _ascend_and_mostly_contradict(pairs, register):
        return True
    texts = [cells.plain_number(number.rstrip(".)")) for _name, number in pairs]
    if not texts or texts[0] != "1" or not all(text.isascii() and text.isdigit() and text[0] != "0" for text in texts):
        return False
    if not all(after in ("1", str(int(before[:9]) + 1)) for before, after in pairwise(texts)):
        return False
    owned = [(Person(name, number), owner) for name, number in pairs if (owner := register.numbered(number))]
    borne_out = [register.verdict(person, owner).sameness is not Sameness.DIFFERENT for person, owner in owned]
    return not borne_out or not all(borne_out) or any(_has_another_number(*pair, register) for pair in pairs)


def are_of_another_scheme(pairs: Sequence[NameAndNumber], register: MemberRegister) -> bool:
    """None of them is any member's, though members whom the file names have numbers."""
    if any(register.numbered(number) for _name, number in pairs):
        return False
    return any(_has_another_number(*pair, register) for pair in pairs)


def ids_are_member_numbers(pairs: Sequence[NameAndNumber], register: MemberRegister) -> bool:
    """Whether the club numbers its members by these national IDs.

    One member who is so numbered proves little, since in any club a newcomer's ID may stand in for their number.
    """
    with_both = [member for member in register.members if member.number and member.national_id]
    if any(register.with_national_id(member.number) is not member for member in with_both):
        return False
    unknown = [pair for pair in pairs if not register.with_national_id(pair[1]) and not register.numbered(pair[1])]
    contradicted = [pair for pair in unknown if _has_another_number(*pair, register)]
    for name, national_id in contradicted:
        if any(len(national_id) - len(each.number) > _MOST_IDS_DIFFER_IN_LENGTH for each in register.called(name)):
            return False
    return not contradicted or any(register.numbered(national_id) for _name, national_id in pairs)


def _ascend_and_mostly_contradict(pairs: Sequence[NameAndNumber], register: MemberRegister) -> bool:
    """A counter that was typed has gaps where rows were deleted, so only the club's own list can show it up."""
    if not all(re.fullmatch(r"\d{1,6}", number) for _name, number in pairs):
        return False
    if any(int(after) <= int(before) for (_one, before), (_other, after) in pairwise(pairs)):
        return False
    contradicting = sum(_has_another_number(*pair, register) for pair in pairs)
    return contradicting > max(1, len(pairs) / 2)


def _has_another_number(name: str, number: str, register: MemberRegister) -> bool:
    verdicts = [register.verdict(Person(name, number), member) for member in register.called(name)]
    return bool(verdicts) and all(verdict.sameness is Sameness.DIFFERENT for verdict in verdicts)
