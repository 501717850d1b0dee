"""Saving what an admin has typed about one member, and saying what that did."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.identity.earlier_names import earlier_name
from clubhouse.member_data.declarations import MemberFigures
from clubhouse.member_data.effects import access_in_words, moves_between, moves_in_words, stored_figures
from clubhouse.models import Member
from clubhouse.services.members import lock_and_refresh, save_members
from clubhouse.wording.lists import all_of


@dataclass(frozen=True)
class SavedDetails:
    """`figures` are the handicaps and ratings from before the save, if it changed anything."""

    member: Member
    about_details: Sequence[str] = ()
    figures: MemberFigures | None = None

    def notes(self) -> list[str]:
        """For the admin, and none if nothing changed. Ask after the commit, when a long replay has been made."""
        if self.figures is None:
            return list(self.about_details)
        moves = moves_between(self.figures, stored_figures([self.member]), self.member)
        return [*self.about_details, *moves_in_words(moves)]


@transaction.atomic
def save_details(*, member: Member, fields: Collection[str]) -> SavedDetails:
    """Only these `fields` are written, so a password that was chosen meanwhile stays."""
    if not member.pk:
        save_members([member])
        return SavedDetails(member, list(_added(member)))
    lock_and_refresh({member: fields})
    was, figures = Member.objects.get(pk=member.pk), stored_figures([member])
    save_members([member])
    if earlier := earlier_name(member, name=was.name, number=was.number):
        earlier.save()
    changed = [
        field.verbose_name
        for field in Member._meta.concrete_fields
        if field.name in fields and getattr(was, field.name) != getattr(member, field.name)
    ]
    if not changed:
        return SavedDetails(member)
    notes = [_("Changed for %(name)s: %(details)s.") % {"name": member.name, "details": all_of(changed)}]
    if earlier:
        notes.append(_("Imports will still know them as “%(name)s”.") % {"name": earlier})
    notes += access_in_words(was, member)
    return SavedDetails(member, notes, figures)


def _added(member: Member) -> Iterator[str]:
    facts = {"name": member.name, "username": member.username}
    yield _("“%(name)s” was added, with the sign-in name %(username)s.") % facts
    if Member.objects.filter(name_key=member.name_key).exclude(pk=member.pk).exists():
        yield _("Another member has that name. If they are one person, merge the two records.")
