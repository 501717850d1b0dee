from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db.models import F, OuterRef, Prefetch, Subquery
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from clubhouse import registry
from clubhouse.models import Course, HolePicture, Tee
from clubhouse.pages.parameters import page_of
from clubhouse.pages.requests import Request
from clubhouse.pages.sorting import Sorting
from clubhouse.rules.golf import HoleFigures, total_length
from clubhouse.services import pictures
from clubhouse.wording.lists import with_commas

ORDERS = {
    "name": (gettext_lazy("Name"), F("name_key")),
    # Translators: the score that an expert golfer is expected to make on a course: its Course Rating.
    "rating": (gettext_lazy("Rated par"), F("rated_par").asc(nulls_last=True)),
    "entry": (gettext_lazy("Order of entry"), F("id")),
}


@dataclass(frozen=True)
class Stretch:
    """Up to nine holes of a printed card."""

    label: str
    holes: list[HoleFigures]
    caption: str = ""

    @property
    def par(self) -> int:
        return sum(hole.par or 0 for hole in self.holes)

    @property
    def length(self) -> int | None:
        return total_length(self.holes)


def course_list(request: Request) -> HttpResponse:
    sorting = Sorting.of(request, ORDERS)
    # A course's rated par is that of its first tee.
    tees = Tee.objects.order_by("retired", "id")
    courses = (
        Course.objects.annotate(rated_par=Subquery(tees.filter(course=OuterRef("pk")).values("rating")[:1]))
        .prefetch_related(Prefetch("tees", tees.prefetch_related("holes"), to_attr="tee_list"))
        .order_by("retired", sorting.order, "id")
    )
    page: Any = page_of(request, courses)
    for each in page:
        each.tee_names = with_commas(tee.name for tee in each.tee_list)
        each.wants_a_rating = any(tee.rating is None and not tee.retired for tee in each.tee_list)
    return render(request, "clubhouse/courses.html", {"page": page, "sorting": sorting})


def course(request: Request, course_id: int) -> HttpResponse:
    found = get_object_or_404(Course, pk=course_id)
    cards = [(tee, _stretches(tee)) for tee in found.tees.with_card().order_by("retired", "id")]
    links = [link for link in registry.tee_links if link.offered_to(request.user)]
    return render(request, "clubhouse/course.html", {"course": found, "cards": cards, "links": links})


def picture(request: Request, course_id: int, number: int) -> HttpResponse:
    return picture_response(course_id, number)


def picture_response(course_id: int, number: int) -> HttpResponse:
    found = get_object_or_404(HolePicture, course=course_id, number=number)
    try:
        response = HttpResponse((pictures.folder() / found.file).read_bytes(), content_type="image/jpeg")
    except FileNotFoundError:
        raise Http404 from None
    # Pages put the picture's stamp in its address, so a new picture is a new address.
    patch_cache_control(response, private=True, max_age=30 * 24 * 3600)
    return response


def _stretches(tee: Tee) -> list[Stretch]:
    holes = tee.card
    front = _caption(
        _("Front nine: rating %(rating)s, slope %(slope)s"), tee.front_rating, tee.front_slope or tee.slope
    )
    back = _caption(_("Back nine: rating %(rating)s, slope %(slope)s"), tee.back_rating, tee.back_slope or tee.slope)
    if len(holes) <= 9:
        return [Stretch(_("Total"), holes, front)]
    return [
        # Translators: a scorecard's word for holes 1 to 9, which go out from the clubhouse.
        Stretch(pgettext("golf scorecard", "Out"), holes[:9], front),
        # Translators: a scorecard's word for holes 10 to 18, which come back in.
        Stretch(pgettext("golf scorecard", "In"), holes[9:], back),
    ]


def _caption(words: str, rating: Decimal | None, slope: int | None) -> str:
    """A nine that has no rating of its own has no caption."""
    if not rating:
        return ""
    return words % {"rating": rating, "slope": slope or pgettext("no slope", "none")}
