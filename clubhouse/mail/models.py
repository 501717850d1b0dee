from typing import ClassVar, Self
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from clubhouse.mail.troubles import LONGEST_REPLY, advice_in_words, cause_in_words


class MailStatus(models.TextChoices):
    WAITING = "waiting"
    SENT = "sent"
    FAILED = "failed"


class QueuedMailQuerySet(models.QuerySet["QueuedMail"]):
    def waiting(self) -> Self:
        return self.filter(status=MailStatus.WAITING)

    def failed(self) -> Self:
        return self.filter(status=MailStatus.FAILED)

    def sent(self) -> Self:
        return self.filter(status=MailStatus.SENT)

    def unsent(self) -> Self:
        return self.exclude(status=MailStatus.SENT)


class QueuedMail(models.Model):
    """One email to one member. `kind` names a `MailKind`, and `about` means something only to that."""

    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=40)
    about = models.CharField(max_length=200, blank=True)
    # What its links begin with, unless CLUBHOUSE_URL is set by the time that it is sent.
    site = models.CharField(max_length=300, blank=True)
    is_urgent = models.BooleanField(default=False)
    # Its Message-ID is made from this, so that a mail program can tell a second copy.
    token = models.UUIDField(default=uuid4)
    status = models.CharField(max_length=10, choices=MailStatus, default=MailStatus.WAITING)

    queued_at = models.DateTimeField()
    due_at = models.DateTimeField()
    next_try_at = models.DateTimeField()
    stale_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)

    tries = models.PositiveIntegerField(default=0)
    # These three are of the last try. `trouble` is a `Trouble`, and `reply` is what the mail server said.
    address = models.CharField(max_length=254, blank=True)
    trouble = models.CharField(max_length=20, blank=True)
    reply = models.CharField(max_length=LONGEST_REPLY, blank=True)

    objects: ClassVar = QueuedMailQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["status", "-is_urgent", "next_try_at", "id"], name="mail_in_sending_order"),
            models.Index(fields=["kind", "about"], name="mail_by_subject"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.about}"

    @property
    def is_stale(self) -> bool:
        return self.stale_at <= timezone.now()

    @property
    def cause(self) -> str:
        return cause_in_words(self.trouble, self.reply) if self.trouble else ""

    @property
    def advice(self) -> str:
        return advice_in_words(self.trouble) if self.trouble else ""


class Outage(models.Model):
    """There is one row for as long as no mail at all can be sent, so that the server is tried once and not for each."""

    began_at = models.DateTimeField()
    next_try_at = models.DateTimeField()
    tries = models.PositiveIntegerField(default=0)
    trouble = models.CharField(max_length=20)
    reply = models.CharField(max_length=LONGEST_REPLY, blank=True)
    # It showed before any mail was offered, so it says nothing about who has mail.
    while_connecting = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.trouble
