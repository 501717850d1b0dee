"""The page that a person watches while a job answers their request. See `pages/long_requests.py`."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh
from django_tasks import TaskResultStatus

from clubhouse.background import stored_requests
from clubhouse.pages.long_requests import address_of_answer
from clubhouse.pages.requests import Request
from clubhouse.services.notices.telling import withdraw


@require_safe
@never_cache
def job(request: Request, job_id: UUID) -> HttpResponse:
    found = stored_requests.stored_requests_of(request.user.pk).filter(pk=job_id).first()
    if request.htmx and (found is None or found.finished_at):
        return HttpResponseClientRefresh()
    if found is None:
        return render(request, "clubhouse/jobs/gone.html")
    context = {"title": found.args_kwargs["kwargs"]["title"]}
    if reason := stored_requests.why_not_answered(found):
        withdraw(stored_requests.JOB_ENDED, part=str(found.pk))
        return render(request, "clubhouse/jobs/failed.html", context | {"reason": reason})
    if found.status == TaskResultStatus.SUCCESSFUL:
        if stored_requests.is_download(found):
            return render(request, "clubhouse/jobs/ready.html", context | {"address": address_of_answer(found)})
        return redirect(address_of_answer(found))
    step = _("Working") if found.status == TaskResultStatus.RUNNING else _("Waiting for its turn")
    context["job"] = {"progress": stored_requests.progress_of(found) or {"step": step}}
    return render(
        request, "clubhouse/partials/progress.html" if request.htmx else "clubhouse/jobs/working.html", context
    )
