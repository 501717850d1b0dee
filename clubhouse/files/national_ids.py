"""A row that gives a member's national ID: the number by which a governing body knows them, such as a GHIN number."""

from functools import cache
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from clubhouse.identity.sameness import Person
from clubhouse.models import Member
from clubhouse.rules.sameness import Sameness
from clubhouse.tables import cells
from clubhouse.tables.table import TableRow

if TYPE_CHECKING:
    from clubhouse.files.directory import Directory


class NationalIds:
    """The ID tells namesakes apart, and finds a member whom the governing body knows by another name."""

    def __init__(self, directory: "Directory") -> None:
        self.directory, self.register, self.options = directory, directory.register, directory.options
        self._checked_owner = cache(self._check_owner)

    def settles(self, row: TableRow) -> bool:
        """Whether the row's ID says whose row it is. Otherwise its name and number must."""
        text = row.text("national_id")
        if not text:
            return False
        if not row.text("member") and not row.text("member_number"):
            return True
        by = self.options.by
        return (not by or by.is_committee) and self.register.with_national_id(text) is not None

    def member_of(self, row: TableRow) -> Member | None:
        return row.get("national_id", lambda text: self._checked_owner(row.text("member"), text))

    def _check_owner(self, name: str, text: str) -> Member:
        national_id = cells.national_id(text) or text
        owner = self.register.with_national_id(national_id) or self.register.numbered(national_id)
        if not owner:
            raise ValueError(_("No member has the national ID %(id)s.") % {"id": cells.shown(national_id)})
        if not name or self.register.numbered(name) is owner:
            return owner
        arriving = Person(cells.person(name), national_id=national_id)
        if owner in self.register.ever_called(name):
            return owner
        facts = {"name": arriving.name, "id": national_id, "owner": owner.name}
        if not self.directory.has_own_name(name):
            if self.register.verdict(arriving, owner).sameness is not Sameness.DIFFERENT:
                self.options.names.note(_("%(name)s is taken for %(owner)s, by their national ID.") % facts)
                return owner
            if self.directory.meant_by(name, arriving=arriving) is owner:
                return owner
        raise ValueError(
            _("%(id)s is the national ID of %(owner)s, not of %(name)s. Correct the name or the ID.") % facts
        )
