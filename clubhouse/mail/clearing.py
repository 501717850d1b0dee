"""Clearing away the record of mail that is done with."""

from datetime import timedelta

from django.utils import timezone
from django_tasks import task

from clubhouse.mail.models import QueuedMail
from clubhouse.mail.sender import wake_sender

SENT_KEPT_FOR = timedelta(days=7)
FAILED_KEPT_FOR = timedelta(days=30)


@task(queue_name="upkeep")
def clear_old_mail() -> None:
    now = timezone.now()
    QueuedMail.objects.sent().filter(finished_at__lt=now - SENT_KEPT_FOR).delete()
    QueuedMail.objects.failed().filter(finished_at__lt=now - FAILED_KEPT_FOR).delete()
    # The sender queues its own next run, unless it failed.
    if QueuedMail.objects.waiting().exists():
        wake_sender()
