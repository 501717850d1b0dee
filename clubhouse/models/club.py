from datetime import date
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy

from clubhouse.wording.conventions import Clock, Conventions, DateStyle
from clubhouse.wording.languages import ENGLISH


class Club(models.Model):
    """The one club that this site serves."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(gettext_lazy("club's name"), max_length=100, default="Clubhouse")
    time_zone = models.CharField(gettext_lazy("time zone"), max_length=64, default="UTC")
    # The form lists the languages, so that a new catalogue needs no migration.
    language = models.CharField(gettext_lazy("language"), max_length=16, default=ENGLISH)
    date_style = models.CharField(gettext_lazy("dates"), max_length=16, choices=DateStyle, default=DateStyle.DAY_FIRST)
    clock = models.CharField(gettext_lazy("clock"), max_length=2, choices=Clock, default=Clock.HOURS_24)
    plays_golf = models.BooleanField(gettext_lazy("golf"), default=True)
    plays_chess = models.BooleanField(gettext_lazy("chess"), default=True)
    # What golf asks of a casual round, as a `Requirement`, and since when. They are here because every request reads
    # this row, so a club that asks for nothing makes no query for it.
    marker_rule = models.PositiveSmallIntegerField(default=0, editable=False)
    markers_since = models.DateField(null=True, editable=False)
    registration_rule = models.PositiveSmallIntegerField(default=0, editable=False)
    registrations_since = models.DateField(null=True, editable=False)
    is_sample = models.BooleanField(default=False, editable=False)
    setup_key = models.CharField(max_length=64, blank=True, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = gettext_lazy("club settings")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_club")]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "Club":
        # There is at most one, and every request reads it. Django takes longer to write the ordering of `first()`.
        return next(iter(cls.objects.all()), None) or cls()

    @property
    def conventions(self) -> Conventions:
        """A backup may come from a site that had a language which this one lacks."""
        language = self.language if self.language in dict(settings.LANGUAGES) else ENGLISH
        return Conventions(language, self.date_style, self.clock, self.time_zone)

    @property
    def uses_markers(self) -> bool:
        """Whether it asks for signatures, or registrations, or both."""
        return bool(self.marker_rule or self.registration_rule)

    def plays(self, sport: str) -> bool:
        """Whatever belongs to no sport is always on."""
        return {"golf": self.plays_golf, "chess": self.plays_chess}.get(sport, True)

    def today(self) -> date:
        return timezone.localdate(timezone=ZoneInfo(self.time_zone))
