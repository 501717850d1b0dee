"""What a new club's admin has still to do, for the home page."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Exists
from django.urls import reverse
from django.utils.translation import gettext as _

from clubhouse.models import JoinLink, Member, Tee
from clubhouse.pages.requests import Request


@dataclass(frozen=True)
class _FirstStep:
    title: str
    detail: str
    address: str
    is_done: bool


def first_steps(request: Request) -> dict[str, Any]:
    """Nothing once every step is done."""
    if not request.user.is_admin:
        return {}
    others = Member.objects.exclude(pk=request.user.pk)
    has = (
        Member.objects.filter(pk=request.user.pk)
        .values(
            course=Exists(Tee.objects.all()),
            members=Exists(others),
            # An admin who has switched the link off, or who invites members one by one, has also seen to sign-ins.
            link=Exists(JoinLink.objects.all()),
            sign_ins=Exists(others.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)),
        )
        .get()
    )
    steps = [
        _FirstStep(
            _("Add the members"),
            _("Paste a list of their names."),
            reverse("paste-members"),
            has["members"],
        ),
        _FirstStep(
            _("Share the join link"),
            _("Everyone signs up through it."),
            reverse("join-link"),
            has["link"] or has["sign_ins"],
        ),
    ]
    if request.club.plays_golf:
        address = reverse("admin:clubhouse_course_add")
        steps.insert(0, _FirstStep(_("Add your course"), _("Have a scorecard to hand."), address, has["course"]))
    return {} if all(step.is_done for step in steps) else {"steps": steps}
