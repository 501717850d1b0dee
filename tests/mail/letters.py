"""A kind of mail whose subject is what it is about, and people to send it to."""

from datetime import timedelta

import time_machine
from django.utils import timezone

from clubhouse.mail.models import QueuedMail
from clubhouse.mail.queue import queue_mail
from clubhouse.models import Member
from clubhouse.registry.mail import Letter, MailKind
from clubhouse.services.links import LINK_FROM_ADMIN


def _write(mail):
    if mail.about == "fault":
        raise KeyError(mail.about)
    if mail.about == "unwritable":
        return Letter("News", "News", "/stop/\nBcc: eve@example.org")
    if mail.about == "unwanted":
        return None
    return Letter(mail.about, f"Hello {mail.member.name}, see {mail.site}/news/", "/stop/")


NEWS = MailKind("news", "Some news", _write)


def queue_news(*members, about="News", **options):
    return queue_mail(NEWS, [(member.pk, about) for member in members], **options)


def people(count):
    """Their addresses are m0@example.org and so on."""
    return Member.objects.bulk_create(
        Member(name=f"Member {number}", username=f"m{number}", email=f"m{number}@example.org", password="!")
        for number in range(count)
    )


def later(*, tick=True, **length):
    return time_machine.travel(timezone.now() + timedelta(**length), tick=tick)


def some_mail(member):
    """One row for each of the admin's lists."""
    now = timezone.now()
    for status, trouble in (("failed", "address_refused"), ("waiting", "put_off"), ("sent", "")):
        QueuedMail.objects.create(
            member=member,
            kind=LINK_FROM_ADMIN.name,
            status=status,
            trouble=trouble,
            queued_at=now,
            due_at=now,
            next_try_at=now + timedelta(hours=1),
            stale_at=now + timedelta(days=1),
            finished_at=None if status == "waiting" else now,
        )
