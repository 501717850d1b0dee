"""The request that a view is given, and what it says about the site's address."""

from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.http.request import split_domain_port
from django_htmx.middleware import HtmxDetails

from clubhouse.models import Club, Member


class Request(HttpRequest):
    """A signed-in request, as the middleware leaves it."""

    user: Member
    club: Club
    htmx: HtmxDetails


def site_address(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def address_to_email(request: HttpRequest) -> str:
    """For a link that a stranger asks for. Django holds their Host header to the site's names, but not its port."""
    if settings.PUBLIC_URL:
        return site_address(request)
    host, _their_port = split_domain_port(request.get_host())
    port = request.get_port()
    usual_port = "443" if request.is_secure() else "80"
    return f"{request.scheme}://{host}" if port == usual_port else f"{request.scheme}://{host}:{port}"


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to, or None to leave it unbound."""
    return request.POST if request.method == "POST" else None
