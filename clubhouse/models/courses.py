"""Golf courses. `rules/golf.py` defines the terms."""

from dataclasses import fields
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.models.fields import NameKey
from clubhouse.models.imports import imported_in_field
from clubhouse.models.members import Gender
from clubhouse.rules import golf


class Course(models.Model):
    name = models.CharField(gettext_lazy("name"), max_length=100)
    name_key = NameKey(unique=True)
    retired = models.BooleanField(
        gettext_lazy("retired"),
        default=False,
        help_text=gettext_lazy("A retired course is not offered for new rounds. Its old rounds stay as they are."),
    )
    imported_in = imported_in_field()

    class Meta:
        ordering = ["id"]
        verbose_name = gettext_lazy("course")
        verbose_name_plural = gettext_lazy("courses")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("course", args=[self.pk])


class TeeQuerySet(models.QuerySet["Tee"]):
    def in_use(self) -> Self:
        return self.filter(retired=False, course__retired=False)

    def rated(self) -> Self:
        return self.filter(rating__isnull=False)

    def wanting_a_rating(self) -> Self:
        return self.in_use().filter(rating=None)

    def with_card(self) -> Self:
        return self.select_related("course").prefetch_related("holes")


class Tee(models.Model):
    """A set of tees. Its rating is for its own holes, however many those are.

    A tee with no rating can be played and scored, but gives no round for a handicap record.
    """

    class Unit(models.TextChoices):
        YARDS = "yards", gettext_lazy("Yards")
        METRES = "metres", gettext_lazy("Metres")

    course = models.ForeignKey(
        Course, on_delete=models.CASCADE, related_name="tees", verbose_name=gettext_lazy("course")
    )
    name = models.CharField(
        gettext_lazy("name"), max_length=40, help_text=gettext_lazy("Such as White, Yellow or Red.")
    )
    name_key = NameKey()
    gender = models.CharField(
        gettext_lazy("rated for"),
        max_length=1,
        blank=True,
        choices=[
            ("", gettext_lazy("Everyone")),
            (Gender.MALE, gettext_lazy("Men")),
            (Gender.FEMALE, gettext_lazy("Women")),
        ],
    )
    unit = models.CharField(gettext_lazy("lengths in"), max_length=6, choices=Unit, default=Unit.YARDS)
    # Translators: SSS is the Standard Scratch Score, an older British name for a golf course's rating.
    rating = models.DecimalField(gettext_lazy("rating or SSS"), max_digits=4, decimal_places=1, null=True, blank=True)
    slope = models.PositiveSmallIntegerField(gettext_lazy("slope"), null=True, blank=True)
    front_rating = models.DecimalField(
        gettext_lazy("front nine rating"), max_digits=4, decimal_places=1, null=True, blank=True
    )
    front_slope = models.PositiveSmallIntegerField(gettext_lazy("front nine slope"), null=True, blank=True)
    back_rating = models.DecimalField(
        gettext_lazy("back nine rating"), max_digits=4, decimal_places=1, null=True, blank=True
    )
    back_slope = models.PositiveSmallIntegerField(gettext_lazy("back nine slope"), null=True, blank=True)
    retired = models.BooleanField(
        gettext_lazy("retired"), default=False, help_text=gettext_lazy("A retired tee is not offered for new rounds.")
    )
    imported_in = imported_in_field()

    objects = TeeQuerySet.as_manager()

    # What `__str__` reads, for whoever names many.
    NAMED_THROUGH = ("course",)

    class Meta:
        ordering = ["id"]
        # Translators: a set of starting places on a golf course, known by a colour.
        verbose_name = gettext_lazy("tee")
        verbose_name_plural = gettext_lazy("tees")
        constraints = [
            models.UniqueConstraint(fields=["course", "name_key", "gender"], name="tee_unique_on_course"),
            models.CheckConstraint(condition=Q(rating__gt=0), name="tee_rating_positive"),
            models.CheckConstraint(
                condition=Q(slope__range=(golf.LOWEST_SLOPE, golf.HIGHEST_SLOPE)), name="tee_slope_in_range"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.course}, {self.label}"

    def get_absolute_url(self) -> str:
        return f"{reverse('course', args=[self.course_id])}#tee-{self.pk}"

    @property
    def label(self) -> str:
        if self.gender == Gender.MALE:
            return _("%(tee)s (men)") % {"tee": self.name}
        if self.gender == Gender.FEMALE:
            return _("%(tee)s (women)") % {"tee": self.name}
        return self.name

    @property
    def figures(self) -> golf.TeeFigures:
        return golf.TeeFigures(*(getattr(self, field.name) for field in fields(golf.TeeFigures)))

    @property
    def card(self) -> list[golf.HoleFigures]:
        return [golf.HoleFigures(hole.number, hole.par, hole.stroke_index, hole.length) for hole in self.holes.all()]

    @property
    def par(self) -> int:
        return sum(hole.par for hole in self.holes.all())

    @property
    def length(self) -> int | None:
        return golf.total_length(self.card)


class Hole(models.Model):
    tee = models.ForeignKey(Tee, on_delete=models.CASCADE, related_name="holes")
    number = models.PositiveSmallIntegerField()
    par = models.PositiveSmallIntegerField(default=4)
    stroke_index = models.PositiveSmallIntegerField()
    length = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["tee", "number"], name="hole_number_unique"),
            models.UniqueConstraint(fields=["tee", "stroke_index"], name="hole_stroke_index_unique"),
            models.CheckConstraint(
                condition=Q(
                    number__range=(1, golf.MOST_HOLES),
                    stroke_index__range=(1, golf.MOST_HOLES),
                    par__range=(golf.LOWEST_PAR, golf.HIGHEST_PAR),
                ),
                name="hole_figures_in_range",
            ),
        ]

    def __str__(self) -> str:
        return _("Hole %(number)s") % {"number": self.number}


class HolePicture(models.Model):
    """`file` is its name in the data folder's pictures."""

    course = models.ForeignKey(Course, on_delete=models.CASCADE, related_name="pictures")
    number = models.PositiveSmallIntegerField()
    file = models.CharField(max_length=40)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["course", "number"], name="one_picture_a_hole")]

    def __str__(self) -> str:
        return _("Hole %(number)s") % {"number": self.number}

    @property
    def stamp(self) -> str:
        """Goes in the picture's address, so that a browser does not keep one that has been replaced."""
        return self.file[:8]
