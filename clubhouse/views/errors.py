from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Rendered without the request, which may have been refused before any middleware ran.
    causes = {"wrong_host": isinstance(exception, DisallowedHost), "too_much": isinstance(exception, RequestDataTooBig)}
    page = render_to_string("400.html", causes)
    return HttpResponse(page, status=400)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "403_csrf.html", status=403)
