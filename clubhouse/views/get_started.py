"""What a new club's admin has still to do, for the home page."""

from typing import Any

from clubhouse.models import Member, Tee
from clubhouse.pages.requests import Request


def first_steps(request: Request) -> dict[str, Any]:
    if not request.user.is_admin:
        return {}
    return {
        "needs_course": request.club.plays_golf and not Tee.objects.exists(),
        "needs_members": not Member.objects.exclude(pk=request.user.pk).exists(),
    }
