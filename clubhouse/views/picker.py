"""The suggestions for the person picker. They hold only what the member list shows to any member."""

from collections.abc import Collection, Iterable

from django.http import JsonResponse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from clubhouse.forms.picker import why_not_on_offer
from clubhouse.identity.search import LONGEST_SEARCH, MOST_OFFERED, PeopleOnOffer, named_but_not_found, recent_partners
from clubhouse.models import Member
from clubhouse.pages.parameters import number_in
from clubhouse.pages.requests import Request

# For ticking several people from the whole list, a page at a time.
_ON_A_PAGE, _MOST_PAGES = 250, 1000
_MOST_IDS = 2000


@require_safe
@never_cache
def find_people(request: Request) -> JsonResponse:
    query = request.GET
    offer = PeopleOnOffer(
        among=_ids_in(query["among"]) if "among" in query else None,
        also=_ids_in(query.get("also", "")),
        without=_ids_in(query.get("without", "")) + _ids_in(query.get("taken", "")),
        former=query.get("former") == "1",
    )
    typed = query.get("q", "")[:LONGEST_SEARCH]
    recent = recent_partners(request.user, query.get("sport", ""))
    page = min(number_in(query.get("page")) or 0, _MOST_PAGES)
    start, size = ((page - 1) * _ON_A_PAGE, _ON_A_PAGE) if page else (0, MOST_OFFERED)
    found = list(offer.search(typed, () if page else recent)[start : start + size + 1])
    is_guess = not found and not page
    people = offer.near_misses(typed) if is_guess else found[:size]
    # Whoever types "Ann Lee", who is not on offer, must not be given Ann Leeson unasked.
    other = None if page else named_but_not_found(typed, found)
    answer = {
        "people": _described(people, recent),
        "more": len(found) > size,
        "isGuess": is_guess or other is not None,
        "notOnOffer": why_not_on_offer(other) if other else "",
    }
    return JsonResponse(answer)


def _ids_in(text: str) -> list[int]:
    return [number for part in text.split(".")[:_MOST_IDS] if (number := number_in(part))]


def _described(members: Iterable[Member], recent: Collection[int]) -> list[dict[str, str]]:
    return [
        {"id": str(member.pk), "label": member.label, "name": member.name, "note": _note(member, recent)}
        for member in members
    ]


def _note(member: Member, recent: Collection[int]) -> str:
    if not member.is_active:
        return _("Has left")
    return pgettext("of a person whom one has played with", "Recent") if member.pk in recent else ""
