from typing import Any

from django.contrib.contenttypes.models import ContentType
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from clubhouse.backups import claims
from clubhouse.backups.uploads import UploadedBackup
from clubhouse.middleware.limits import refuse


class NotDuringRestore(MiddlewareMixin):
    """A restore from the set-up page runs while the site does.

    So may one elsewhere, if a restart of PostgreSQL has ended the site's claim on the club and it has got in first.
    """

    def process_view(self, request: Any, view: Any, args: Any, named: dict[str, Any]) -> HttpResponse | None:
        route = request.resolver_match.url_name
        # The health check confirms the claim itself, within its own time limit.
        if route == "health":
            return None
        try:
            claims.confirm_share()
        except claims.ClubInUse as refusal:
            if route in ("setup", "setup-restore") and (page := waiting_page(request, named["key"])):
                return page
            return refuse(request, 503, _("The club is being restored"), str(refusal))
        # A restore from the set-up page numbers the content types afresh, under workers that may have cached them.
        if claims.upload_lock_path().exists():
            ContentType.objects.clear_cache()
        return None


def waiting_page(request: Any, key: str) -> HttpResponse | None:
    """For whoever sent the backup. It needs no database, whose tables are locked while they are being filled."""
    job = UploadedBackup()
    if not (claims.is_upload_being_restored() and job.was_sent_with(key)):
        return None
    address = reverse("setup-restore", args=[key])
    if request.method == "POST" or request.path != address:
        return HttpResponseRedirect(address)
    is_poll = request.headers.get("HX-Request")
    template = "clubhouse/partials/progress.html" if is_poll else "clubhouse/accounts/restoring.html"
    response = render(None, template, {"job": job, "address": address})
    add_never_cache_headers(response)
    return response
