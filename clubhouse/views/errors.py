from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Rendered without the request, which may have been refused before any middleware ran.
    page = render_to_string("400.html", {"wrong_host": isinstance(exception, DisallowedHost)})
    return HttpResponse(page, status=400)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "403_csrf.html", status=403)
