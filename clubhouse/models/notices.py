"""What members have been told, and what each has chosen to get by email. `registry/notices.py` explains both."""

from collections.abc import Mapping
from typing import Any

from django.db import models
from django.utils import timezone

from clubhouse.models.members import Member


class Notice(models.Model):
    """One piece of news for one member. It holds values and ids, and is put into words each time that it is shown."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=50)
    # Its subject: a record, if it is about one, and which part of it.
    model = models.CharField(max_length=100, blank=True)
    record_id = models.BigIntegerField(null=True, blank=True)
    part = models.CharField(max_length=100, blank=True)
    facts = models.JSONField(default=dict, blank=True)
    # The facts that the member last read or was sent about this subject, if any.
    earlier = models.JSONField(null=True, blank=True)
    told_at = models.DateTimeField(default=timezone.now, db_index=True)
    read_at = models.DateTimeField(null=True, blank=True)
    # Whether it has been sent by email.
    by_email = models.BooleanField(default=False)

    # These two are filled in before it is put into words: its subject, and the members whom its facts name, by id.
    record: Any
    people: Mapping[int, Member]

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["member", "read_at"], name="notice_member_unread"),
            models.Index(fields=["model", "record_id"], name="notice_subject"),
        ]

    def __str__(self) -> str:
        return self.kind

    @property
    def has_reached_member(self) -> bool:
        return self.read_at is not None or self.by_email


class EmailChoice(models.Model):
    """A member's own answer about one topic. Most members have none, and get what is usual."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    topic = models.CharField(max_length=30)
    by_email = models.BooleanField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["member", "topic"], name="one_email_choice_for_a_topic")]

    def __str__(self) -> str:
        return self.topic
