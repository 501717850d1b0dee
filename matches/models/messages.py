"""What a competition's entrants have been told that no other record holds."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy

from clubhouse.models import Member
from matches.models.competitions import Competition

LONGEST_MESSAGE = 2000


class Message(models.Model):
    """What the committee wrote to a competition's entrants. It is plain text."""

    competition = models.ForeignKey(Competition, on_delete=models.CASCADE, related_name="messages")
    text = models.TextField()
    by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    sent_at = models.DateTimeField(default=timezone.now)
    submission = models.UUIDField(null=True, unique=True)

    class Meta:
        verbose_name = gettext_lazy("message to a competition's entrants")
        verbose_name_plural = gettext_lazy("messages to competitions' entrants")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Cancellation(models.Model):
    """All that is left of a competition that was deleted. It is kept for as long as a notice names it."""

    name = models.CharField(max_length=100)
    day = models.DateField()
    # What the committee wrote to the entrants shortly before, if anything.
    last_message = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
