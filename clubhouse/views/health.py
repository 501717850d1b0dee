from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from clubhouse.models import Club


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        Club.objects.exists()
    except Error:
        return HttpResponse("The database is not answering.\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")
