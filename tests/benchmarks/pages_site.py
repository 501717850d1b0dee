"""The real settings and routes, with one more: a view that does nothing."""

from django.http import HttpResponse
from django.urls import include, path
from django.utils.functional import SimpleLazyObject

from clubhouse.settings import *  # noqa: F403

ROOT_URLCONF = __name__


def empty(request):
    return HttpResponse()


empty.login_required = False
urlpatterns = SimpleLazyObject(lambda: [path("empty/", empty), path("", include("clubhouse.urls"))])
