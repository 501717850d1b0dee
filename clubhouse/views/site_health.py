"""The admin's health page. `health.py` is the short answer that a proxy or a monitor asks for."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from clubhouse.backups import checking, nightly, nightly_files
from clubhouse.health.checks import backups, jobs
from clubhouse.health.findings import look_at_everything
from clubhouse.health.watch import Watch, look_over_site
from clubhouse.pages.qr_codes import link_with_code
from clubhouse.pages.requests import Request
from clubhouse.registry.home import HomeItem, Urgency
from clubhouse.services.members import require_admin
from clubhouse.views.downloads import download


@never_cache
def site_health(request: Request) -> HttpResponse:
    require_admin(request.user)
    if request.htmx:
        # The page is waiting for a backup.
        return HttpResponse(status=204) if backups.is_under_way() else HttpResponseClientRefresh()
    parts = look_at_everything()
    troubles = {trouble: part.check for part in parts for trouble in part.finding.troubles}
    if any(trouble not in troubles for trouble in Watch.read().troubles_told):
        # Whoever has just mended something should not see it on their home page for another hour.
        look_over_site.enqueue()
    context = {"parts": parts, "troubles": troubles.items(), **link_with_code(request, reverse("home"))}
    return render(request, "clubhouse/health/page.html", context)


@require_POST
def back_up_now(request: Request) -> HttpResponse:
    require_admin(request.user)
    nightly.back_up.enqueue()
    checking.check_newest.enqueue()
    messages.info(request, _("A backup has been asked for. Members can carry on meanwhile."))
    return redirect("site-health")


def newest_backup(request: Request) -> HttpResponseBase:
    require_admin(request.user)
    backup = nightly_files.newest_good_backup()
    if backup is None:
        messages.error(request, _("There is no backup to download. Press “Back up now” to make one."))
        return redirect("site-health")
    try:
        file = backup.path.open("rb")
    except OSError as error:
        messages.error(request, _("Cannot read %(path)s: %(cause)s.") % {"path": backup.path, "cause": error.strerror})
        return redirect("site-health")
    name = f"{slugify(request.club.name) or 'club'}-backup-{timezone.localdate(backup.made_at)}.zip"
    return download(file, name, "application/zip")


def home_items(request: Request) -> list[HomeItem]:
    """These stay until the trouble is mended, and need no email, which may be what is broken."""
    if not request.user.is_admin:
        return []
    watch = Watch.read()
    troubles = watch.troubles_told
    if watch.has_stopped and jobs.OVERDUE not in troubles:
        # No job can report that no job is running.
        troubles.append(jobs.OVERDUE)
    address, detail = reverse("site-health"), _("The site's health: see what to do.")
    return [HomeItem(Urgency.WAITING, timezone.now(), str(trouble.title), address, detail) for trouble in troubles]
