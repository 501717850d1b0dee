"""How the queue is doing, for an admin."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Min, Q
from django.utils import timezone

from clubhouse.mail.models import MailStatus, Outage, QueuedMail
from clubhouse.mail.troubles import advice_in_words, cause_in_words


@dataclass(frozen=True)
class QueueState:
    """`waiting` counts the mail that is due, and `oldest` is when the first of it fell due.

    While the queue `is_stopped`, `last_failure` says why no mail can go. While some mail `is_held_up`, it is about
    the first of that. Otherwise it is about the latest that was given up, if any. It and `advice` are whole sentences.
    """

    waiting: int
    oldest: datetime | None
    failed: int
    last_sent_at: datetime | None
    is_stopped: bool = False
    is_held_up: bool = False
    last_failure: str = ""
    advice: str = ""


def queue_state() -> QueueState:
    due = Q(status=MailStatus.WAITING, due_at__lte=timezone.now())
    figures = QueuedMail.objects.aggregate(
        waiting=Count("pk", filter=due),
        oldest=Min("due_at", filter=due),
        failed=Count("pk", filter=Q(status=MailStatus.FAILED)),
        last_sent_at=Max("finished_at", filter=Q(status=MailStatus.SENT)),
    )
    # With nothing to send the server is not tried, so an outage may be long over.
    outage = Outage.objects.first() if figures["waiting"] else None
    troubled = QueuedMail.objects.exclude(trouble="")
    holding_up = outage or troubled.waiting().order_by("due_at", "pk").first()
    latest = holding_up or troubled.failed().order_by("finished_at", "pk").last()
    if latest is None:
        return QueueState(**figures)
    return QueueState(
        **figures,
        is_stopped=outage is not None,
        is_held_up=holding_up is not None,
        last_failure=cause_in_words(latest.trouble, latest.reply),
        advice=advice_in_words(latest.trouble),
    )


def server_is_down() -> bool:
    """As it was when last tried. Anyone may be told this, since it does not depend on who has mail waiting."""
    return Outage.objects.filter(while_connecting=True).exists()
