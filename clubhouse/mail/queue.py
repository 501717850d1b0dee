"""Putting mail in the queue, and taking it out unsent. Call these in the transaction of whatever causes them."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import TypeVar

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from clubhouse.mail.models import Outage, QueuedMail
from clubhouse.mail.sender import wake_sender
from clubhouse.models import Member
from clubhouse.registry.mail import MailKind

_AT_ONCE = 900
# Invitations to the whole club are a batch like any other, which one member's password link goes ahead of.
_MOST_URGENT_AT_ONCE = 20

_Item = TypeVar("_Item")


def has_mail_server() -> bool:
    return bool(settings.EMAIL_HOST)


def queue_mail(
    kind: MailKind,
    mails: Iterable[tuple[int, str]],
    *,
    not_before: datetime | None = None,
    stale_at: datetime | None = None,
    site: str = "",
) -> list[QueuedMail]:
    """Each of `mails` is a member's id, and what their mail is about. It replaces an unsent one that is the same.

    Nothing is queued for a member who has left or has no address, or at a club with no mail server. `stale_at` is when
    the news is of no more use, such as the tee time itself. `site` begins its links, if CLUBHOUSE_URL is not set.
    """
    wanted = dict.fromkeys(mails)
    if not wanted or not has_mail_server():
        return []
    now = timezone.now()
    due_at = max(not_before or now, now)
    stale_at = stale_at or due_at + kind.keeps_for
    if stale_at <= due_at:
        return []
    times = {"queued_at": now, "due_at": due_at, "next_try_at": due_at, "stale_at": stale_at}
    reachable = _reachable([member_id for member_id, _about in wanted])
    is_urgent = kind.is_urgent and len(wanted) <= _MOST_URGENT_AT_ONCE
    drafts = [
        QueuedMail(member_id=member_id, kind=kind.name, about=about, site=site, is_urgent=is_urgent, **times)
        for member_id, about in wanted
        if member_id in reachable
    ]
    if drafts:
        with transaction.atomic():
            _drop_twins(kind, drafts)
            QueuedMail.objects.bulk_create(drafts, batch_size=_AT_ONCE)
            wake_sender(at=due_at, even_in_outage=kind.is_urgent)
    return drafts


def drop_mail(kind: MailKind, abouts: Iterable[str]) -> None:
    """Take out every unsent mail of this kind that is about one of these, whoever it is for."""
    for some in _in_batches(list(abouts)):
        QueuedMail.objects.unsent().filter(kind=kind.name, about__in=some).delete()


def resume_sending() -> None:
    """Try at once all that has been held up, since whatever held it up may have been mended."""
    Outage.objects.all().delete()
    now = timezone.now()
    due = QueuedMail.objects.waiting().filter(due_at__lte=now)
    if due.exists():
        due.filter(next_try_at__gt=now).update(next_try_at=now)
        wake_sender()


def _reachable(member_ids: Sequence[int]) -> set[int]:
    members = Member.objects.active().exclude(email="").values_list("pk", flat=True)
    return {pk for some in _in_batches(member_ids) for pk in members.filter(pk__in=some)}


def _drop_twins(kind: MailKind, drafts: Sequence[QueuedMail]) -> None:
    for some in _in_batches(drafts):
        new = {(draft.member_id, draft.about) for draft in some}
        unsent = QueuedMail.objects.unsent().filter(kind=kind.name, about__in={about for _member_id, about in new})
        rows = unsent.values_list("pk", "member_id", "about")
        if twins := [pk for pk, member_id, about in rows if (member_id, about) in new]:
            QueuedMail.objects.filter(pk__in=twins).delete()


def _in_batches(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    for start in range(0, len(items), _AT_ONCE):
        yield items[start : start + _AT_ONCE]
