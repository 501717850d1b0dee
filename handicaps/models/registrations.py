"""A golfer's word, before play, that a casual round is to count. `rules/attestation.py` says which round returns it."""

from datetime import date
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.models import Course, Member
from handicaps.models.attestations import VERDICTS
from handicaps.models.rounds import Round
from handicaps.models.signatures import LONGEST_COMMENT


class RegistrationQuerySet(models.QuerySet["Registration"]):
    def open(self) -> Self:
        return self.filter(round=None, cancelled_at=None, verdict="")

    def unreturned(self, today: date) -> Self:
        return self.open().filter(day__lt=today)

    def for_listing(self) -> Self:
        return self.select_related("member", "course", "decided_by")


class Registration(models.Model):
    """It has no `course` if that is not on file. `round` is a cache, of the round that returns it."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    course = models.ForeignKey(Course, on_delete=models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    # Starting a card made it, and so discarding that card cancels it.
    is_from_card = models.BooleanField(default=False)
    cancelled_at = models.DateTimeField(null=True)
    round = models.ForeignKey(Round, on_delete=models.SET_NULL, null=True, related_name="+")

    verdict = models.CharField(max_length=10, blank=True, choices=VERDICTS)
    reason = models.CharField(max_length=LONGEST_COMMENT, blank=True)
    decided_by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)

    objects = RegistrationQuerySet.as_manager()

    # What `__str__` reads, for whoever names many.
    NAMED_THROUGH = ("course",)

    class Meta:
        ordering = ["day", "id"]
        indexes = [
            models.Index(fields=["member", "day"], name="registration_member_day"),
            models.Index(
                fields=["day"], condition=Q(round=None, cancelled_at=None, verdict=""), name="registrations_open"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.day}, {self.place}"

    @property
    def place(self) -> str:
        return self.course.name if self.course else _("Away course")

    @property
    def is_open(self) -> bool:
        return not (self.round_id or self.cancelled_at or self.verdict)
