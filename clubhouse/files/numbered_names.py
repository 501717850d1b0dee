"""A row that names a member and has a member number beside the name."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.files import member_numbers
from clubhouse.files.member_numbers import says_member_number
from clubhouse.identity.sameness import Person, Resemblance, detail_key, number_key
from clubhouse.models import Member
from clubhouse.tables import cells
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.table import Table, TableRow

if TYPE_CHECKING:
    from clubhouse.files.directory import Directory

NUMBER_TAKEN = MessageWording(
    "number-taken",
    command_line=gettext_lazy(
        "%(number)s already belongs to %(owner)s, not %(name)s. "
        'If they are one person, use --same "%(name)s=%(number)s".'
    ),
    browser=gettext_lazy(
        "%(number)s already belongs to %(owner)s, not %(name)s. Correct the file, or say that they are one person."
    ),
)


class NumberedNames:
    """The number tells namesakes apart, finds a member under another name, and is given to a new member."""

    def __init__(self, directory: "Directory", name_in: Callable[[TableRow], str]) -> None:
        self.directory, self.register, self.options = directory, directory.register, directory.options
        self.member_for = cache(self._member_for)
        self._name_in = name_in
        self._uses_numbers: bool | None = None
        # The number that this file gives to each member who has none, by `id()`.
        self._numbers_given: dict[int, str] = {}

    def number_in(self, row: TableRow) -> str:
        text = row.text("member_number")
        if not text or not row.text("member"):
            return text
        if self._uses_numbers is None:
            self._uses_numbers = self._are_member_numbers(row.table)
        # A sheet may put 0 or "Guest" beside each person who has no number.
        is_a_number = any(digit in text for digit in "123456789") or self.register.numbered(text)
        return text if self._uses_numbers and is_a_number else ""

    def _are_member_numbers(self, table: Table) -> bool:
        if says_member_number(table) or "member_number" in self.options.arrangement.columns.values():
            return True
        pairs = member_numbers.pairs_in(table, "member_number", self._name_in)
        distinct = list(dict.fromkeys(pairs))
        if member_numbers.says_national_id(table, "member_number"):
            return self._ids_are_member_numbers(table, distinct)
        is_a_row_counter = member_numbers.counts_rows(pairs, self.register)
        if is_a_row_counter or member_numbers.are_of_another_scheme(distinct, self.register):
            _note_not_used(table)
            return False
        return True

    def _ids_are_member_numbers(self, table: Table, pairs: list[member_numbers.NameAndNumber]) -> bool:
        if member_numbers.ids_are_member_numbers(pairs, self.register):
            return member_numbers.says_named_body(table, "member_number")
        if not any(self.register.with_national_id(national_id) for _name, national_id in pairs):
            _note_not_used(table)
        return False

    def _member_for(self, text: str, written_number: str) -> Member:
        """The member that a name and a number mean together."""
        by = self.options.by
        if (by and not by.is_committee) or self.register.numbered(text) or number_key(text) in self.directory.by_label:
            return self.directory.find(text)
        arriving = Person(cells.person(text), cells.member_number(written_number))
        for member in self.register.ever_called(text):
            if self.register.verdict(arriving, member).why is Resemblance.NAME_AND_NUMBER:
                self.directory.note_other_name(text, member)
                return member
        may_be_new = self.directory.may_add(arriving.name)
        if former := self.directory.anonymised.meant_by(arriving.name, arriving.number, may_be_new=may_be_new):
            return former
        if owner := self.register.numbered(arriving.number):
            return self._under_another_name(arriving, owner)
        return self._with_new_number(arriving)

    def _under_another_name(self, arriving: Person, owner: Member) -> Member:
        facts = {"name": arriving.name, "number": arriving.number, "owner": owner.name}
        if self.directory.has_own_name(arriving.name):
            problem = _("%(number)s is the number of %(owner)s, not of %(name)s. Correct the name or the number.")
            raise ValueError(problem % facts)
        is_the_owner = self.register.verdict(arriving, owner).why in (
            Resemblance.NEW_SURNAME,
            Resemblance.NUMBER_AND_LIKE_NAME,
        )
        if is_the_owner and not self.directory.is_answered(arriving.name):
            self.options.names.note(_("%(name)s is taken for %(owner)s, whose number is %(number)s.") % facts)
            return owner
        if self.directory.meant_by(arriving.name, arriving=arriving) is not owner:
            raise ValueError(NUMBER_TAKEN.of(**facts))
        return owner

    def _with_new_number(self, arriving: Person) -> Member:
        """The number is nobody's, so the name decides, among those who have no other."""
        key = detail_key("number", arriving.number)
        called = [] if self.directory.is_answered(arriving.name) else self.register.called(arriving.name)
        free = [each for each in called if not each.number and self._numbers_given.get(id(each), key) == key]
        if len(free) > 1:
            raise ValueError(self.directory.ambiguity(arriving.name, free))
        if free:
            member = free[0]
            self.directory.note_other_name(arriving.name, member)
        elif not called:
            member = self.directory.find(arriving.name)
        elif stored := [each for each in called if each.pk]:
            problem = _(
                "%(name)s has the number %(theirs)s, not %(number)s. "
                "Correct the number or, if this is a second person, add them as a member first."
            )
            theirs = stored[0].number or self._numbers_given[id(stored[0])]
            raise ValueError(problem % {"name": stored[0].name, "theirs": theirs, "number": arriving.number})
        else:
            member = self.directory.add(arriving.name)
            # From here on, the name alone could be either of them.
            self.directory.find.cache_clear()
        self._numbers_given.setdefault(id(member), key)
        if not member.pk and not member.number:
            member.number = arriving.number
            self.register.by_number[number_key(member.number)] = member
        return member


def _note_not_used(table: Table) -> None:
    note = _("The column %(heading)s does not hold this club's member numbers, so it is not used.")
    table.notes.append(note % {"heading": cells.shown(member_numbers.heading_of(table, "member_number"))})
