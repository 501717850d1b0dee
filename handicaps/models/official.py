"""The indexes that a national body has issued. `handicaps/rules/official.py` defines the terms."""

from datetime import date
from decimal import Decimal
from typing import Self

from django.db import models
from django.db.models import OuterRef, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.models import Member
from clubhouse.models.imports import imported_in_field
from clubhouse.rules.golf import show_handicap
from clubhouse.wording.dates import day_name
from handicaps.models.columns import HandicapColumn
from handicaps.rules.official import DatedIndex, HandicapToPlayOff

# What a national body's list, a file and a form say of somebody who has no handicap.
NO_INDEX = "NH"


class OfficialIndexQuerySet(models.QuerySet["OfficialIndex"]):
    def latest_first(self, day: date) -> Self:
        """Those dated that day or earlier."""
        return self.filter(day__lte=day).order_by("-day")

    def in_force(self, day: date, members: "models.QuerySet[Member]") -> Self:
        """Each member's latest on that day. The database looks up one row a member, however many weeks it holds."""
        latest = self.model.objects.filter(member=OuterRef("pk")).latest_first(day).values("pk")[:1]
        return self.filter(pk__in=members.order_by().annotate(latest=Subquery(latest)).values("latest"))


class OfficialIndex(models.Model):
    """A member's official index from a day on. With no `index`, the national body says that they now have none."""

    member = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+", db_index=False)
    day = models.DateField()
    index = models.DecimalField(max_digits=3, decimal_places=1, null=True)

    # Who last gave the figure, and when. It is nobody on the command line.
    by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    imported_in = imported_in_field()

    objects = OfficialIndexQuerySet.as_manager()

    class Meta:
        verbose_name = gettext_lazy("official index")
        verbose_name_plural = gettext_lazy("official indexes")
        ordering = ["day", "id"]
        constraints = [models.UniqueConstraint(fields=["member", "day"], name="one_official_index_a_day")]

    def __str__(self) -> str:
        if self.index is None:
            return _("No official index from %(day)s") % {"day": day_name(self.day)}
        return _("%(index)s from %(day)s") % {"index": show_handicap(self.index), "day": day_name(self.day)}

    @property
    def dated(self) -> DatedIndex | None:
        return None if self.index is None else DatedIndex(self.index, self.day)


class HandicapCopy(models.Model):
    """For a player or an entry: the handicap that they play off, with their own copy of where it came from."""

    # With no handicap they play off scratch.
    handicap = HandicapColumn(max_digits=8, decimal_places=2, null=True)
    # Somebody gave the handicap, so it follows neither an official index nor the member's record.
    handicap_typed = models.BooleanField(default=False)
    official_index = models.DecimalField(max_digits=3, decimal_places=1, null=True)
    official_day = models.DateField(null=True)

    class Meta:
        abstract = True

    @property
    def official(self) -> DatedIndex | None:
        if self.handicap_typed or self.handicap is None or self.official_index is None or self.official_day is None:
            return None
        return DatedIndex(self.official_index, self.official_day)

    @property
    def playing_off(self) -> HandicapToPlayOff:
        return HandicapToPlayOff(self.handicap, self.official)

    @playing_off.setter
    def playing_off(self, found: HandicapToPlayOff) -> None:
        self.handicap = found.handicap
        self.official_index, self.official_day = found.official or (None, None)

    def type_handicap(self, handicap: Decimal) -> None:
        self.playing_off, self.handicap_typed = HandicapToPlayOff(handicap), True
