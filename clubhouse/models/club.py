from datetime import date
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone


class Club(models.Model):
    """The one club that this site serves."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField("club's name", max_length=100, default="Clubhouse")
    time_zone = models.CharField(max_length=64, default="UTC")
    plays_golf = models.BooleanField("golf", default=True)
    plays_chess = models.BooleanField("chess", default=True)
    is_sample = models.BooleanField(default=False, editable=False)
    setup_key = models.CharField(max_length=64, blank=True, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = "club settings"
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_club")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Club":
        return cls.objects.first() or cls()

    def plays(self, sport: str) -> bool:
        """Whatever belongs to no sport is always on."""
        return {"golf": self.plays_golf, "chess": self.plays_chess}.get(sport, True)

    def today(self) -> date:
        return timezone.localdate(timezone=ZoneInfo(self.time_zone))
