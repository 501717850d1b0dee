"""Restoring a backup in place of setting up a new club."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh

from clubhouse.backups import restoring, uploads
from clubhouse.forms.club import RestoreForm
from clubhouse.middleware.restores import waiting_page
from clubhouse.models import Member
from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted
from clubhouse.services.club import opens_setup
from clubhouse.wording.lists import all_of


@login_not_required
@never_cache
def restore(request: Request, key: str) -> HttpResponse:
    """One address has the form, the progress and the result."""
    if page := waiting_page(request, key):
        return page
    if request.htmx:
        return HttpResponseClientRefresh()
    job = uploads.UploadedBackup()
    was_tried = job.was_sent_with(key) and job.is_recent
    is_open = opens_setup(request.club, key)
    if was_tried and job.outcome.get("restored"):
        return _after_restoring(request, key, needs_admin=is_open)
    if not is_open:
        return render(request, "clubhouse/accounts/setup_used.html", status=404)

    has_club = restoring.has_club()
    form = RestoreForm(posted(request), request.FILES or None)
    if not has_club and form.is_valid():
        with refusals_on(form):
            file = form.cleaned_data["file"]
            job.start(key=key, name=file.name, chunks=file.chunks())
            return redirect(request.path)
    context = {
        "form": form,
        "key": key,
        "has_club": has_club,
        "failure": _failure_of(job) if was_tried and not form.is_bound else "",
        "most_bytes": str(uploads.MOST_BYTES),
        "too_large": uploads.too_large_in_words(),
    }
    return render(request, "clubhouse/accounts/restore.html", context)


def _failure_of(job: uploads.UploadedBackup) -> str:
    stopped = _("The restore of %(file)s stopped before it finished. Nothing was changed. The site's log may say why.")
    return str(job.outcome.get("refusal") or stopped % {"file": job.name})


def _after_restoring(request: Request, key: str, *, needs_admin: bool) -> HttpResponse:
    messages.success(request, restoring.restored_in_words())
    if needs_admin:
        messages.info(request, _("The backup has no admin, so finish setting up to become one."))
        return redirect("setup", key)
    if admins := [each.name for each in Member.objects.admins() if each.has_usable_password()]:
        words = _("Sign in with the password that you had then. These can sign in as an admin: %(names)s.")
        messages.info(request, words % {"names": all_of(admins)})
    else:
        messages.warning(request, _("No admin has a password. Run “clubhouse changepassword” on the server."))
    return redirect("sign-in")
