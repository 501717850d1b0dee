"""The bar of links that every page has.

Each link is a *place*, such as Play or Competitions, which may hold several lists. A new feature joins a place through
`registry.paths_within`, and the links that the bar has no room for are under More.
"""

from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy

from clubhouse import registry
from clubhouse.models import Club

NAVIGATION_FIRST = [registry.Link(gettext_lazy("Home"), "home", "home")]
NAVIGATION_LAST = [
    registry.Link(gettext_lazy("Members"), "members", "people", about=gettext_lazy("Everyone in the club.")),
    registry.Link(
        gettext_lazy("Courses"),
        "courses",
        "flag",
        about=gettext_lazy("Cards, ratings and course handicap tables."),
        sport="golf",
    ),
    registry.Link(gettext_lazy("More"), "account", "more"),
]
# As many as fit across a small phone with large text.
PLACES_IN_THE_BAR = 5


class BarItem(NamedTuple):
    link: registry.Link
    address: str
    is_current: bool


def navigation(club: Club) -> tuple[list[registry.Link], list[registry.Link]]:
    """The links in the bar, and those that it has no room for."""
    *links, more = registry.in_use([*NAVIGATION_FIRST, *registry.navigation, *NAVIGATION_LAST], club)
    return [*links[: PLACES_IN_THE_BAR - 1], more], links[PLACES_IN_THE_BAR - 1 :]


def site(request: HttpRequest) -> dict[str, Any]:
    """The context processor that gives every template the club and its bar."""
    club = getattr(request, "club", None)
    links, _overflow = navigation(club or Club())
    addresses = {link.route: reverse(link.route) for link in links}
    current = _current_place(request, addresses)
    return {
        "club": club,
        "navigation": [BarItem(link, addresses[link.route], link.route == current) for link in links],
    }


def _current_place(request: HttpRequest, addresses: dict[str, str]) -> str:
    """The route of the place that this page is in. A page that is in no other is under More."""
    home, *others, more = addresses
    if request.path == addresses[home]:
        return home
    places = {addresses[route]: route for route in others}
    places |= {path: route for path, route in registry.paths_within.items() if route in addresses}
    longest_start = max((path for path in places if request.path.startswith(path)), key=len, default="")
    if longest_start in ("", reverse("members")) and _is_own_page(request):
        # Members reach their own record from the home page, and not through the list of members.
        return home
    return places.get(longest_start, more)


def _is_own_page(request: HttpRequest) -> bool:
    route, user = request.resolver_match, getattr(request, "user", None)
    if route is None or user is None or route.kwargs.get("member_id") != user.pk:
        return False
    return any(section.route == route.url_name for section in registry.member_sections)
