"""Who may see a member's phone and email, and changing the details that are not for an admin alone."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from urllib.parse import quote

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.identity.forgotten import is_anonymised
from clubhouse.identity.sameness import detail_key
from clubhouse.models import Club, Member
from clubhouse.registry.opponents import opponent_finders
from clubhouse.rules.phones import number_to_dial


@dataclass(frozen=True)
class Contact:
    """A member whose phone and email the reader may see. Never put one in anything that is kept or shared."""

    member: Member

    @property
    def call_url(self) -> str:
        number = number_to_dial(self.member.phone)
        return f"tel:{number}" if number else ""

    @property
    def email_url(self) -> str:
        """An address may have a question mark in it, which would begin the mail's headers."""
        return f"mailto:{quote(self.member.email, safe='@')}" if self.member.email else ""


def contacts_among(members: Iterable[Member], *, reader: Member, today: date) -> list[Contact]:
    """Those who have a phone or an email that the reader may see. The apps are asked only if it rests on them."""
    reachable = [member for member in members if member.phone or member.email]
    rests_on_a_game = [each for each in reachable if each.shows_opponents and not reader.always_sees_contact_of(each)]
    opponents = {pk for find in opponent_finders for pk in find(reader, today)} if rests_on_a_game else set()
    return [
        Contact(member)
        for member in reachable
        if reader.always_sees_contact_of(member) or (member.shows_opponents and member.pk in opponents)
    ]


def details_open_to(by: Member, member: Member) -> list[str]:
    """The fields that one member may change in another, or in themselves.

    A member cannot set their own national ID, since it decides whose official index they are given.
    """
    if not by.may_act_for(member):
        raise PermissionDenied(_("Only the committee can change another member's details."))
    if is_anonymised(member):
        raise PermissionDenied(_("This member has been anonymised, so the club keeps no details of them."))
    is_open = {
        "phone": by.always_sees_contact_of(member),
        "contact_shown_to": by.pk == member.pk or by.is_admin,
        "category": by.is_committee,
        "national_id": by.is_committee and Club.current().plays_golf,
    }
    return [name for name in is_open if is_open[name]]


def national_id_problems(national_id: str, member: Member) -> Iterator[Problem]:
    if not national_id:
        return
    key = detail_key("national_id", national_id)
    others = Member.objects.exclude(pk=member.pk).exclude(national_id="")
    for name, theirs in others.values_list("name", "national_id"):
        if detail_key("national_id", theirs) == key:
            words = _("%(value)s already belongs to %(owner)s.")
            yield Problem(words % {"value": national_id, "owner": name}, "national_id")


@transaction.atomic
def change_details(*, member_id: int, details: Mapping[str, str], by: Member) -> list[str]:
    """Returns the names of the fields that changed. No handicap or rating rests on any of them."""
    if details.get("national_id"):
        # Two people who give out one ID then take turns, with each other and with an admin's form.
        Club.objects.select_for_update().get_or_create()
    member = Member.objects.select_for_update(no_key=True).filter(pk=member_id).first()
    if member is None:
        raise Refusal(_("That record has just been merged or deleted."))
    changed = [
        name for name in details_open_to(by, member) if name in details and details[name] != getattr(member, name)
    ]
    if "national_id" in changed and (problems := list(national_id_problems(details["national_id"], member))):
        raise Refusal(*problems)
    Member.objects.filter(pk=member_id).update(**{name: details[name] for name in changed})
    return changed
