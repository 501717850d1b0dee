"""What a member's pages share. The first of the apps' sections is their main page, and the others are its tools."""

from typing import Any

from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext_lazy

from clubhouse import registry
from clubhouse.models import Member
from clubhouse.pages.requests import Request
from clubhouse.services.contacts import contacts_among

_CONTACT = registry.Link(gettext_lazy("Contact details"), "member-contact")


def member_page_context(request: Request, member: Member) -> dict[str, Any]:
    sections = registry.in_use(registry.member_sections, request.club)
    route = request.resolver_match.url_name if request.resolver_match else ""
    main = sections[0] if sections else None
    tools = [each for each in sections if each.route != route and each.offered_to(request.user)]
    return {
        "member": member,
        "user": request.user,
        "main": main,
        "is_main": main is None or main.route == route,
        "section": next((each for each in sections if each.route == route), None),
        # Whether the reader is an opponent takes queries, which a page's title does not need.
        "tools": SimpleLazyObject(lambda: [*_contact_link(request, member), *tools]),
    }


def _contact_link(request: Request, member: Member) -> list[registry.Link]:
    """A member's own details are on their account's page."""
    reader = request.user
    if reader.pk == member.pk:
        return []
    if reader.is_committee or contacts_among([member], reader=reader, today=request.club.today()):
        return [_CONTACT]
    return []
