"""Ticking off a competition's scores as somebody keys them into the national body's system."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy

from clubhouse.models import Member
from matches.models.players import Player


class NationalPosting(models.Model):
    """Somebody's word that they keyed in a player's score. Of a player's rows, the latest stands.

    `score` is what they were shown, so a later correction is found by comparing. It is null where they took the score
    out of the national system again.
    """

    player = models.ForeignKey(Player, on_delete=models.CASCADE, related_name="+")
    score = models.JSONField(null=True)
    by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = gettext_lazy("score posted to the national system")
        verbose_name_plural = gettext_lazy("scores posted to the national system")
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.player)
