"""How much, and how often, someone who is not signed in may ask. docs/deploy.md states the figures."""

from collections import Counter
from time import monotonic
from typing import Any

from django.conf import settings
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from clubhouse.backups import uploads
from clubhouse.services.club import opens_setup

# Room for a phone's fullest outbox.
MOST_BYTES_FROM_A_GUEST = 256 * 1024
# Past the largest file that can be imported, so that the importer can say what is wrong with one just too big.
MOST_BYTES_FROM_A_MEMBER = 64 * 1024 * 1024
# The seconds over which requests are counted.
WINDOW = 60
# Any more overflows a database's integer.
LARGEST_ID = 2**63 - 1
_MOST_DIGITS_IN_A_LENGTH = 11
# What a browser sends around a file.
_ROOM_FOR_A_FORM = 16 * 1024


class Tally:
    """Requests in the current minute. Each worker keeps its own, since a shared one would cost a write for each."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.began, self.counts = monotonic(), Counter[object]()

    def add(self, key: object) -> int:
        if monotonic() - self.began >= WINDOW:
            self.clear()
        self.counts[key] += 1
        return self.counts[key]


tally = Tally()


class Limits(MiddlewareMixin):
    """This comes before the CSRF check, which would read the whole body."""

    def process_view(self, request: Any, view: Any, args: Any, named: dict[str, Any]) -> HttpResponse | None:
        if any(isinstance(value, int) and value > LARGEST_ID for value in named.values()):
            raise Http404
        route = request.resolver_match.url_name
        if route == "health":
            return None
        if route == "setup-restore" and request.method == "POST" and opens_setup(request.club, named["key"]):
            if _is_longer_than(request, uploads.MOST_BYTES + _ROOM_FOR_A_FORM):
                return refuse(request, 413, _("That is too much to send"), uploads.too_large_in_words())
        elif _too_large(request):
            return refuse(request, 413, _("That is too much to send"), _size_limit_in_words(request))
        if not request.user.is_authenticated and _too_often(request, route):
            reason = _("Too many requests have come from here. Try again in a minute.")
            response = refuse(request, 429, _("Too many requests"), reason)
            response["Retry-After"] = WINDOW
            return response
        return None


def _too_large(request: Any) -> bool:
    # An admin uploads a whole course's pictures at once.
    if request.user.is_staff:
        return False
    return _is_longer_than(
        request, MOST_BYTES_FROM_A_MEMBER if request.user.is_authenticated else MOST_BYTES_FROM_A_GUEST
    )


def _is_longer_than(request: Any, most: int) -> bool:
    length = request.META.get("CONTENT_LENGTH") or "0"
    return not length.isdecimal() or len(length) > _MOST_DIGITS_IN_A_LENGTH or int(length) > most


def _size_limit_in_words(request: Any) -> str:
    if request.user.is_authenticated:
        return _("The limit is %(size)s MB. Nothing was changed.") % {"size": MOST_BYTES_FROM_A_MEMBER // 2**20}
    words = _("The limit is %(size)s KB unless you are signed in. Nothing was changed.")
    return words % {"size": MOST_BYTES_FROM_A_GUEST // 1024}


def _too_often(request: Any, route: str) -> bool:
    address, limits = request.META.get("REMOTE_ADDR"), settings.REQUESTS_A_MINUTE
    to_a_page = settings.REQUESTS_A_MINUTE_TO_A_PAGE.get(route)
    if to_a_page and tally.add((address, request.path)) > to_a_page:
        return True
    return bool(tally.add((address, route)) > limits.get(route, limits["any"]))


def refuse(request: Any, status: int, title: str, reason: str) -> HttpResponse:
    """In the form that whoever asked can show: a phone's outbox, a script on a page, or a person."""
    if request.content_type == "application/json":
        return JsonResponse({"reason": reason}, status=status)
    if request.headers.get("HX-Request"):
        return plain_reason(reason, status)
    # The request is left out because it would bring in the club, and so need the database.
    return render(None, "refused.html", {"title": title, "reason": reason}, status=status)


def plain_reason(words: str, status: int = 403) -> HttpResponse:
    """A page's scripts show the body of a failed request only if it is plain text."""
    return HttpResponse(words, status=status, content_type="text/plain; charset=utf-8")
