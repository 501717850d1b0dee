"""Invitations and password resets, which are the same link: it lets one member choose a password, once."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.db.models import F
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.mail.models import QueuedMail
from clubhouse.mail.queue import has_mail_server, queue_mail
from clubhouse.mail.sender import wake_sender
from clubhouse.models import Club, Member
from clubhouse.registry.mail import Letter, MailKind
from clubhouse.services.notices.choices import EVERYTHING, answers_about
from clubhouse.services.notices.unsubscribing import unsubscribe_path

log = logging.getLogger(__name__)

# Anyone can ask for a reset, so nobody's inbox gets more than one in this time.
BETWEEN_RESETS = timedelta(minutes=10)
# An email has the very link that the admin was shown. One that is held up for longer gets a new link, to last as long.
_SAME_LINK_WITHIN = timedelta(minutes=15)


class _Tokens(PasswordResetTokenGenerator):
    """Django's tokens, which also stop working when an admin makes the member another link."""

    def __init__(self, made_at: datetime | None = None) -> None:
        super().__init__()
        self._made_at = made_at

    def _now(self) -> datetime:
        # Django counts in the server's own time, with no zone.
        return (self._made_at or timezone.now()).astimezone().replace(tzinfo=None)

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        usual_value = super()._make_hash_value(user, timestamp)
        # For a member who has had no link made, it is exactly Django's, so that an upgrade cancels no invitation.
        return f"{usual_value} link {user.links_made}" if user.links_made else usual_value


tokens = _Tokens()


@dataclass
class PasswordLink:
    """`mail` is its email in the queue, if it has one. It is not `emailed` until the mail server has taken that."""

    member: Member
    url: str
    emailed: bool = False
    failure: str = ""
    mail: QueuedMail | None = None

    @property
    def works(self) -> bool:
        """It has not been used, replaced or left too long."""
        token = self.url.rstrip("/").rpartition("/")[2]
        return self.member.is_active and tokens.check_token(self.member, token)


def can_email() -> bool:
    return has_mail_server()


def valid_days() -> int:
    return timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT).days


def who_stopped_all_email(members: Iterable[Member]) -> set[int]:
    """Their ids. They are emailed only the links that they ask for themselves."""
    return {member_id for member_id, wanted in answers_about(EVERYTHING, list(members)).items() if wanted is False}


@transaction.atomic
def send_links(*, members: Iterable[Member], site: str) -> list[PasswordLink]:
    """Make each member a link that cancels their earlier ones, and queue an email of it for those who can have one."""
    members = list(members)
    rows = Member.objects.filter(pk__in=[member.pk for member in members])
    made = dict(rows.select_for_update(no_key=True).order_by("pk").values_list("pk", "links_made"))
    rows.update(links_made=F("links_made") + 1)
    members = [member for member in members if member.pk in made]
    stopped = who_stopped_all_email(members)
    queued = queue_mail(LINK_FROM_ADMIN, [_addressed(each) for each in members if each.pk not in stopped], site=site)
    mail_of = {mail.member_id: mail for mail in queued}
    made_at = queued[0].queued_at if queued else None
    for member in members:
        member.links_made = made[member.pk] + 1
    return [PasswordLink(member, site + path_for(member, made_at), mail=mail_of.get(member.pk)) for member in members]


@transaction.atomic
def request_reset(*, typed: str, site: str) -> None:
    """Anyone can ask for this in a member's name, so it cancels none of the links that the member has."""
    members = [member for member in Member.objects.known_as(typed) if not _had_reset_lately(member)]
    queue_mail(LINK_ASKED_FOR, [_addressed(member) for member in members], site=site)
    if can_email():
        # The server is tried whatever the name, so that news of its being down does not say who is a member.
        wake_sender(even_in_outage=True)


def path_for(member: Member, made_at: datetime | None = None) -> str:
    who = urlsafe_base64_encode(str(member.pk).encode())
    return reverse("choose-password", args=[who, _Tokens(made_at).make_token(member)])


def _addressed(member: Member) -> tuple[int, str]:
    """A link is for one record. If a merge moves its mail to another, the two ids differ."""
    return member.pk, str(member.pk)


def _had_reset_lately(member: Member) -> bool:
    return member.reset_asked_at is not None and member.reset_asked_at >= timezone.now() - BETWEEN_RESETS


def _write_link_from_admin(mail: QueuedMail) -> Letter | None:
    return None if who_stopped_all_email([mail.member]) else _write_link(mail)


def _write_link_asked_for(mail: QueuedMail) -> Letter | None:
    return None if _had_reset_lately(mail.member) else _write_link(mail)


def _start_wait_for_next_reset(mail: QueuedMail) -> None:
    """Only now, so that an email which was not sent does not use it up."""
    Member.objects.filter(pk=mail.member_id).update(reset_asked_at=timezone.now())


def _write_link(mail: QueuedMail) -> Letter | None:
    member, club = mail.member, Club.current()
    has_signed_in_since = member.last_login is not None and member.last_login > mail.queued_at
    if has_signed_in_since or mail.about != str(member.pk):
        return None
    if member.has_usable_password():
        subject = _("Choose a new password: %(club)s") % {"club": club}
    else:
        subject = _("Your invitation: %(club)s") % {"club": club}
    is_prompt = timezone.now() - mail.queued_at < _SAME_LINK_WITHIN
    link = PasswordLink(member, mail.site + path_for(member, mail.queued_at if is_prompt else None))
    body = render_to_string("clubhouse/accounts/link_email.txt", {"link": link, "club": club, "days": valid_days()})
    return Letter(subject, body, unsubscribe_path(member))


LINK_FROM_ADMIN = MailKind(
    "link-from-admin",
    gettext_lazy("An invitation or password link"),
    _write_link_from_admin,
    keeps_for=timedelta(days=30),
    is_urgent=True,
)
LINK_ASKED_FOR = MailKind(
    "link-asked-for",
    gettext_lazy("A password link that they asked for"),
    _write_link_asked_for,
    keeps_for=timedelta(days=2),
    is_urgent=True,
    after_sending=_start_wait_for_next_reset,
)
