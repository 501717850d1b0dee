"""A row that gives a member's national ID: the number by which a governing body knows them, such as a GHIN number."""

from functools import cache
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from clubhouse.files.member_numbers import says_national_id
from clubhouse.identity.sameness import Person
from clubhouse.models import Member
from clubhouse.rules.sameness import Sameness
from clubhouse.tables import cells
from clubhouse.tables.table import TableRow

if TYPE_CHECKING:
    from clubhouse.files.directory import Directory


class NationalIds:
    """The ID tells namesakes apart, finds a member under another name, and is given to a new member.

    It is in the column `national_id`. In a kind that has no such column, `member_number` may be headed as one.
    """

    def __init__(self, directory: "Directory") -> None:
        self.directory, self.register, self.options = directory, directory.register, directory.options
        self._member_for = cache(self._checked_member)
        self._number_column_has_ids: bool | None = None

    def member_of(self, row: TableRow) -> Member | None:
        """None where the name or the number must say whose row it is, and where the row is refused."""
        column = self._column_of(row)
        if not column or not row.text(column):
            return None
        name, number = row.text("member"), row.text("member_number") if column == "national_id" else ""
        stands_alone = column == "national_id" and not name and not number
        by = self.options.by
        if by and not by.is_committee:
            # Nobody else's ID is theirs to find out.
            return row.get(column, self.directory.find) if stands_alone else None
        if stands_alone:
            return row.get(column, self._holder)
        return row.get(column, lambda text: self._member_for(name, number, text))

    def give_to_new_member(self, row: TableRow, member: Member) -> None:
        column = self._column_of(row)
        national_id = row.get(column, cells.national_id) if column else ""
        if national_id and not member.national_id and not self.register.with_national_id(national_id):
            self.register.give_national_id(member, national_id)

    def _column_of(self, row: TableRow) -> str:
        if "national_id" in row.table:
            return "national_id"
        if self._number_column_has_ids is None:
            self._number_column_has_ids = says_national_id(row.table, "member_number")
        return "member_number" if self._number_column_has_ids else ""

    def _holder(self, text: str) -> Member:
        national_id = cells.national_id(text)
        if member := self.register.with_national_id(national_id) or self._numbered_with(national_id):
            return member
        raise ValueError(_("No member has the national ID %(id)s.") % {"id": cells.shown(text)})

    def _numbered_with(self, national_id: str) -> Member | None:
        """A club may have used the ID as the member number, before there was a place for it."""
        member = self.register.numbered(national_id) if national_id else None
        return member if member and not member.national_id else None

    def _checked_member(self, name: str, number: str, text: str) -> Member | None:
        holder = self.register.with_national_id(text)
        if not holder:
            return self._without_the_id(name, text) if name and not number else None
        for numbered in (self.register.numbered(each) for each in (number, name) if each):
            if numbered and numbered is not holder:
                raise ValueError(_not_theirs(holder, numbered.name))
        if not name or self.register.numbered(name) or holder in self.register.ever_called(name):
            return holder
        if name in (holder.label, holder.tag) or self.register.with_national_id(name) is holder:
            return holder
        return self._under_another_name(name, holder)

    def _under_another_name(self, name: str, holder: Member) -> Member:
        arriving = Person(cells.person(name), national_id=holder.national_id)
        if not self.directory.has_own_name(name):
            is_alike = self.register.verdict(arriving, holder).sameness is not Sameness.DIFFERENT
            if is_alike and not self.directory.is_answered(name):
                note = _("%(name)s is taken for %(owner)s, by their national ID.")
                self.options.names.note(note % {"name": arriving.name, "owner": holder.name})
                return holder
            if self.directory.meant_by(name, arriving=arriving) is holder:
                return holder
        raise ValueError(_not_theirs(holder, arriving.name))

    def _without_the_id(self, name: str, text: str) -> Member | None:
        """Nobody has this ID, so the row is not that of a member who has another."""
        called = [] if self.directory.is_answered(name) else self.register.called(name)
        if (numbered := self._numbered_with(text)) and numbered in called:
            return numbered
        with_another = [member for member in called if member.pk and member.national_id]
        if not with_another or not cells.national_id(text):
            return None
        others = [member for member in called if member not in with_another]
        if not others:
            problem = _(
                "%(name)s has another national ID than %(id)s. "
                "Correct the ID or, if this is a second person, add them as a member first."
            )
            raise ValueError(problem % {"name": called[0].name, "id": text})
        return others[0] if len(others) == 1 else None


def _not_theirs(holder: Member, name: str) -> str:
    problem = _("%(id)s is the national ID of %(owner)s, not of %(name)s. Correct the name or the ID.")
    return problem % {"id": holder.national_id, "owner": holder.name, "name": name}
