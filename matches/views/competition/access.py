"""A competition's board is open to members, and to whoever has opened its public link. The rest is the committee's."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from clubhouse.live.answers import withdrawn
from clubhouse.middleware.limits import plain_reason
from clubhouse.pages.requests import Request
from clubhouse.services.members import require_committee
from matches.models import Competition, Stage
from matches.views.access import find_by_link_key, no_access_response, redirect_with_key

COOKIE = "board_key"
LINK_OFF = gettext_lazy("The link to this board has been switched off.")

View = Callable[..., HttpResponseBase]


@login_not_required
@never_cache
def follow_link(request: Request, key: str) -> HttpResponse:
    competition = find_by_link_key(key, Competition.objects.all())
    if competition is None:
        return render(request, "matches/link_off.html", {"board": True}, status=404)
    page = "tv/" if "tv" in request.GET else ""
    return redirect_with_key(competition.get_absolute_url(), COOKIE, key, page)


def public_view(view: View) -> View:
    """Call the view with the competition. A stranger is not told whether it exists."""

    @login_not_required
    @wraps(view)
    def checked(request: Request, competition_id: int, **kwargs: Any) -> HttpResponseBase:
        competition = Competition.objects.filter(pk=competition_id).first()
        key = request.COOKIES.get(COOKIE, "")
        has_link = bool(competition and competition.key and constant_time_compare(competition.key, key))
        if not request.user.is_authenticated and not has_link:
            why = str(LINK_OFF) if key else _("You are signed out. Reload to sign in.")
            return withdrawn(no_access_response(request, why, had_link=bool(key), board=True))
        if competition is None and request.htmx:
            return withdrawn(plain_reason(_("This competition has been deleted."), 404))
        if competition is None:
            raise Http404
        return view(request, competition, **kwargs)

    return checked


def link_key(request: Request) -> str:
    """The key on which a viewer's access rests, once `public_view` has let them in. A member's rests on none."""
    return "" if request.user.is_authenticated else request.COOKIES[COOKIE]


def members_view(view: View) -> View:
    """Call the view with the competition, and with the round if the address names one."""

    @wraps(view)
    def found(request: Request, competition_id: int, **kwargs: Any) -> HttpResponseBase:
        competition = get_object_or_404(Competition.objects.with_rounds(), pk=competition_id)
        if "round_number" in kwargs:
            kwargs["stage"] = _stage(competition, kwargs.pop("round_number"))
        return view(request, competition, **kwargs)

    return found


def organisers_view(view: View) -> View:
    """Like `members_view`, but only for the committee."""

    @wraps(view)
    @never_cache
    def checked(request: Request, **kwargs: Any) -> HttpResponseBase:
        require_committee(request.user)
        return members_view(view)(request, **kwargs)

    return checked


def _stage(competition: Competition, number: int) -> Stage:
    if not 1 <= number <= len(competition.rounds):
        raise Http404
    return competition.rounds[number - 1]
