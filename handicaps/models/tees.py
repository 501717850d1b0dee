"""A tee as the rules take it, and the copy of it that a round or a card keeps."""

from decimal import Decimal
from typing import Any

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.models import Tee
from handicaps.rules.layout import STANDARD_SLOPE, CoursePart, TeeLayout, TeeRating, nine_of, with_no_rating


def layout_of(tee: Tee) -> TeeLayout:
    holes = list(tee.holes.all())
    pars = tuple(hole.par for hole in holes)
    slope = tee.slope or STANDARD_SLOPE
    rating = with_no_rating(pars, slope) if tee.rating is None else TeeRating(len(holes), tee.rating, slope, sum(pars))
    nines = (
        nine_of(rating, pars[:9], tee.front_rating, tee.front_slope),
        nine_of(rating, pars[9:], tee.back_rating, tee.back_slope),
    )
    return TeeLayout(rating, pars, tuple(hole.stroke_index for hole in holes), nines if len(holes) == 18 else None)


def part_name(part: CoursePart, holes: int) -> str:
    """`holes` is how many the whole course has."""
    if part is CoursePart.FRONT:
        # Translators: holes 1 to 9.
        return _("Front nine")
    if part is CoursePart.BACK:
        # Translators: holes 10 to 18.
        return _("Back nine")
    if part is CoursePart.TWICE:
        # Translators: twice around a nine-hole course.
        return _("Two loops")
    return ngettext("%(count)s hole", "%(count)s holes", holes) % {"count": holes}


def rating_figure(value: Decimal) -> Decimal:
    """One decimal place, unless it is half of a rating and needs two."""
    short = value.quantize(Decimal("0.1"))
    return short if short == value else value


class TeeCopy(models.Model):
    """A row's own copy of a tee's figures, so that re-rating the tee rewrites no history.

    `holes` is how many the rating is for. A card's copy may have no rating, but a stored round's always has one.
    """

    holes = models.PositiveSmallIntegerField()
    rating = models.DecimalField(max_digits=5, decimal_places=2)
    rating_estimated = models.BooleanField(default=False)
    slope = models.PositiveSmallIntegerField(default=STANDARD_SLOPE)
    par = models.PositiveSmallIntegerField(null=True)
    pars = models.JSONField(default=list)
    stroke_indexes = models.JSONField(default=list)
    # For each nine of eighteen holes: its own rating and slope, or null where it has none.
    nines = models.JSONField(default=list)

    TEE_FIGURES = ("holes", "rating", "rating_estimated", "slope", "par", "pars", "stroke_indexes", "nines")

    class Meta:
        abstract = True

    @property
    def layout(self) -> TeeLayout:
        if self.rating is None:
            rating = with_no_rating(self.pars, self.slope)
        else:
            rating = TeeRating(self.holes, rating_figure(self.rating), self.slope, self.par, self.rating_estimated)
        nines = None
        if self.holes == 18:
            front, back = self.nines or (None, None)
            nines = _nine(rating, self.pars[:9], front), _nine(rating, self.pars[9:], back)
        return TeeLayout(rating, tuple(self.pars), tuple(self.stroke_indexes), nines)

    @layout.setter
    def layout(self, layout: TeeLayout) -> None:
        rating = layout.rating
        self.holes, self.slope = rating.holes, rating.slope
        self.rating = None if rating.unrated else rating.rating  # type: ignore[assignment]
        self.par, self.rating_estimated = rating.par, rating.estimated
        self.pars, self.stroke_indexes = list(layout.pars), list(layout.stroke_indexes)
        self.nines = [_stored_nine(nine) for nine in layout.nines or ()]


def _stored_nine(nine: TeeRating) -> list[Any] | None:
    return None if nine.estimated or nine.unrated else [str(nine.rating), nine.slope]


def _nine(eighteen: TeeRating, pars: list[int], stored: list[Any] | None) -> TeeRating:
    if not stored:
        return nine_of(eighteen, pars, rating=None, slope=None)
    rating, slope = stored
    return nine_of(eighteen, pars, Decimal(rating), slope)
