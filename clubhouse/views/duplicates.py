"""The committee's page of records that may be stored twice."""

from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from clubhouse.errors import Refusal
from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.parameters import number_in
from clubhouse.pages.refusals import refusals_said
from clubhouse.pages.requests import Request
from clubhouse.registry.duplicates import DuplicateFinder
from clubhouse.services import duplicates
from clubhouse.services.duplicates import DuplicatePair
from clubhouse.services.members import require_committee

_PAIRS_A_PAGE = 20
# What the list's address says of where the reader is. An answer leads back there.
_PLACE = ("of", "answered", "page")


def possible_duplicates(request: Request) -> HttpResponse:
    require_committee(request.user)
    answered = "answered" in request.GET
    found = {finder: duplicates.pairs_of(finder) for finder in duplicates.finders_for(request.club)}
    listed = {finder: [pair for pair in pairs if pair.distinct == answered] for finder, pairs in found.items()}
    with_pairs = [finder for finder, pairs in listed.items() if pairs]
    shown = _finder_to_show(request, with_pairs)
    context = {
        "answered": answered,
        "tabs": [(finder, len(listed[finder])) for finder in with_pairs],
        "shown": shown,
        "may_join": shown and request.user.holds(shown.role),
        "page": Paginator(listed[shown] if shown else [], _PAIRS_A_PAGE).get_page(request.GET.get("page")),
        "answered_count": len([pair for pairs in found.values() for pair in pairs if pair.distinct]),
    }
    return render(request, "clubhouse/duplicates/list.html", context)


def _finder_to_show(request: Request, finders: list[DuplicateFinder]) -> DuplicateFinder | None:
    """The tab that was asked for, or else the first whose pairs the reader may join, or else the first."""
    asked_for = [finder for finder in finders if finder.key == request.GET.get("of")]
    may_join = [finder for finder in finders if request.user.holds(finder.role)]
    return next(iter([*asked_for, *may_join, *finders]), None)


@may_take_long(gettext_lazy("Making two records one"))
@require_POST
def answer(request: Request) -> HttpResponse:
    require_committee(request.user)
    with refusals_said(request):
        pair = duplicates.pair_named(request.POST.get("pair", ""))
        match request.POST.get("answer"):
            case "one":
                if review_url := _make_one(request, pair):
                    return redirect(review_url)
            case "two":
                duplicates.say_distinct(pair=pair, by=request.user, seen=request.POST.get("seen"))
                messages.success(request, _("Both are kept, and nobody will be asked about them again."))
            case "ask-again":
                duplicates.ask_again(pair=pair, by=request.user)
                messages.success(request, _("They are back among the possible duplicates."))
            case _:
                raise Refusal(_("Nothing was changed. Say whether they are one or two."))
    place = urlencode({name: request.GET[name] for name in _PLACE if name in request.GET})
    return redirect(f"{reverse('duplicates')}?{place}" if place else reverse("duplicates"))


def _make_one(request: Request, pair: DuplicatePair) -> str | None:
    """Gives an address where that is done on a page of its own."""
    kept_id, finder = number_in(request.POST.get("keep")) or 0, pair.finder
    copy_id = duplicates.id_of_copy(pair=pair, kept_id=kept_id, by=request.user, seen=request.POST.get("seen"))
    if finder.review_url:
        return finder.review_url(kept_id, copy_id)
    assert finder.remove_copy
    messages.success(request, " ".join(finder.remove_copy(kept_id, copy_id, request.user)))
    return None
