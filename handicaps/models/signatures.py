"""A marker's signature, for any model whose scores can be signed for. `services/markers/signatures.py` writes it."""

import secrets
from datetime import timedelta

from django.db import models
from django.utils import timezone

from clubhouse.models import Member

LINK_LIFE = timedelta(days=7)
LONGEST_COMMENT = 300


def new_link_key() -> str:
    """The secret in a link, of 128 bits."""
    return secrets.token_urlsafe(16)


class Signature(models.Model):
    """`marker` is the member who is asked, or who has answered. Somebody with no account leaves a `guest_name`."""

    class Answer(models.TextChoices):
        SIGNED = "signed"
        NOT_RIGHT = "not_right"

    marker = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    guest_name = models.CharField(max_length=100, blank=True)
    # Whoever has the key can answer. It is blank where there is no link.
    key = models.CharField(max_length=22, blank=True, db_index=True)
    key_made_at = models.DateTimeField(default=timezone.now)
    answer = models.CharField(max_length=10, blank=True, choices=Answer)
    answered_at = models.DateTimeField(null=True)
    comment = models.CharField(max_length=LONGEST_COMMENT, blank=True)

    SIGNATURE_FIELDS = ("marker_id", "guest_name", "key", "key_made_at", "answer", "answered_at", "comment")

    class Meta:
        abstract = True

    @property
    def is_signed(self) -> bool:
        return self.answer == self.Answer.SIGNED

    @property
    def is_objected_to(self) -> bool:
        return self.answer == self.Answer.NOT_RIGHT

    @property
    def marker_name(self) -> str:
        return self.marker.name if self.marker else self.guest_name

    @property
    def has_fresh_link(self) -> bool:
        return bool(self.key) and timezone.now() < self.key_made_at + LINK_LIFE

    def renew_link(self) -> None:
        self.key, self.key_made_at = new_link_key(), timezone.now()

    def clear_answer(self) -> None:
        """A member who answered is asked again. The old link stops, since it may be on a stranger's phone."""
        self.answer, self.answered_at, self.comment, self.guest_name = "", None, "", ""
        self.renew_link()
