"""A member's own notices, and which of them they have read."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from clubhouse import registry
from clubhouse.models import Club, Member, Notice


def notices_of(member: Member, club: Club) -> QuerySet[Notice]:
    """The newest first. Those of a sport that is now off, or of a role that they no longer hold, are left out."""
    kinds = [name for name, kind in registry.notice_kinds.items() if kind.is_for(member, club)]
    return Notice.objects.filter(member=member, kind__in=kinds).order_by("-told_at", "-pk")


def notices_to_list(member: Member, club: Club) -> QuerySet[Notice]:
    """Without those that were read and then overtaken by later news of the same record, such as an old tee time."""
    same_subject = {name: OuterRef(name) for name in ("kind", "model", "record_id", "part")}
    later = Notice.objects.filter(member=member, pk__gt=OuterRef("pk"), **same_subject)
    return notices_of(member, club).filter(Q(read_at=None) | ~Exists(later))


def unread_count(member: Member, club: Club) -> int:
    return notices_of(member, club).filter(read_at=None).count()


def mark_as_read(notices: Iterable[Notice]) -> None:
    """The objects keep their `read_at`, so that the page which shows them can still say that they are new."""
    if unread := [notice.pk for notice in notices if notice.read_at is None]:
        Notice.objects.filter(pk__in=unread, read_at=None).update(read_at=timezone.now())
