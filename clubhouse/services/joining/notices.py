"""Telling admins that requests to join wait, and a person that theirs was approved."""

from django.urls import reverse
from django.utils.translation import gettext as _
from django_tasks import task

from clubhouse.models import Club, JoinRequest, Member, Notice
from clubhouse.registry.notices import MESSAGES, WAITING, NoticeKind, Wording
from clubhouse.services.notices.telling import tell, withdraw


def _requests_wait_words(notice: Notice) -> Wording:
    """It repeats nothing that was typed, since anybody who has the link can ask."""
    return Wording(
        _("Somebody is waiting to join"), reverse("join-requests"), _("They cannot sign in until an admin approves.")
    )


def _approved_words(notice: Notice) -> Wording:
    detail = _("Sign in with your name and the password that you chose.")
    return Wording(_("Your request to join is approved"), reverse("home"), detail)


REQUESTS_WAIT = NoticeKind("joining.requests-wait", WAITING, _requests_wait_words)
APPROVED = NoticeKind("joining.approved", MESSAGES, _approved_words)


def tell_admins_of_request() -> None:
    """The facts are the day, so however many ask, admins are told once a day unless they have answered them all."""
    tell(REQUESTS_WAIT, Member.objects.admins().values_list("pk", flat=True), facts={"day": Club.current().today()})


def withdraw_if_none_waits() -> None:
    if not JoinRequest.objects.waiting().exists():
        withdraw(REQUESTS_WAIT)


@task(queue_name="upkeep")
def forget_lapsed_requests() -> None:
    """A request also stops waiting when it lapses, which no transaction marks."""
    withdraw_if_none_waits()
