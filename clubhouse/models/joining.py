"""The club's join link, and the requests for a sign-in that people make through it."""

import secrets
from datetime import timedelta
from typing import ClassVar, Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from clubhouse.models.fields import NameKey
from clubhouse.models.members import Member

# A request is forgotten this long after it was made, whether or not it was answered.
DAYS_KEPT = 30


def new_key() -> str:
    return secrets.token_urlsafe(16)


class JoinLink(models.Model):
    """The one link that is posted in the club's chat. Its key is blank while it is switched off."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    key = models.CharField(max_length=32, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_join_link")]

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    @classmethod
    def current_key(cls) -> str:
        return cls.objects.values_list("key", flat=True).first() or ""


class JoinRequestQuerySet(models.QuerySet["JoinRequest"]):
    def kept(self) -> Self:
        return self.filter(asked_at__gte=timezone.now() - timedelta(days=DAYS_KEPT))

    def lapsed(self) -> Self:
        return self.filter(asked_at__lt=timezone.now() - timedelta(days=DAYS_KEPT))

    def waiting(self) -> Self:
        return self.kept().filter(status=JoinRequest.Status.WAITING)


class JoinRequest(models.Model):
    """What somebody typed, which nobody has vouched for until it is approved.

    It points at no member until then. Whom it means is worked out each time that an admin looks, so it follows any
    merge, deletion or undo by itself.
    """

    class Status(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        DECLINED = "declined"

    name = models.CharField(max_length=100)
    name_key = NameKey(db_index=True)
    email = models.EmailField(blank=True)
    starting_handicap = models.DecimalField(max_digits=3, decimal_places=1, null=True, blank=True)
    note = models.CharField(max_length=100, blank=True)
    # Hashed, as a member's is.
    password = models.CharField(max_length=128)
    # The secret part of the address at which they follow their request.
    key = models.CharField(max_length=32, unique=True, default=new_key)
    # Both they and the admin see it, so the admin can ask a person which request is theirs.
    code = models.CharField(max_length=4)
    asked_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    member = models.ForeignKey(Member, models.CASCADE, null=True, blank=True, related_name="+")
    # Whether the member got their email from this request, so that taking the approval back removes it.
    gave_email = models.BooleanField(default=False)
    answered_by = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")

    objects: ClassVar = JoinRequestQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(status="approved", member__isnull=False)
                | models.Q(status__in=["waiting", "declined"], member__isnull=True),
                name="join_request_has_member_once_approved",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("join-progress", args=[self.key])

    @property
    def is_waiting(self) -> bool:
        return self.status == self.Status.WAITING

    @property
    def is_declined(self) -> bool:
        return self.status == self.Status.DECLINED

    @property
    def password_works(self) -> bool:
        """It was approved, and the member has neither left nor been given another password since."""
        return bool(self.member and self.member.is_active and self.member.password == self.password)
