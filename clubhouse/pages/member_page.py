"""What a member's pages share. The first of the apps' sections is their main page, and the others are its tools."""

from typing import Any

from clubhouse import registry
from clubhouse.models import Member
from clubhouse.pages.requests import Request


def member_page_context(request: Request, member: Member) -> dict[str, Any]:
    sections = registry.in_use(registry.member_sections, request.club)
    route = request.resolver_match.url_name if request.resolver_match else ""
    main = sections[0] if sections else None
    return {
        "member": member,
        "user": request.user,
        "main": main,
        "is_main": main is None or main.route == route,
        "section": next((each for each in sections if each.route == route), None),
        "tools": [each for each in sections if each.route != route and each.offered_to(request.user)],
    }
