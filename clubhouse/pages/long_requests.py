"""A view that is usually quick, but in a large club may take longer than a person should look at a blank page.

    @may_take_long(gettext_lazy("Closing the competition"))
    @require_POST
    def close(request, competition_id): ...

It runs as any view does, unless a service calls `expect_long_work`. Then a job makes the same request again, while the
browser watches `views/jobs.py`. That page ends by sending the browser back to this view's address, with the job's id,
for the answer. So this decorator goes above any that would turn away a GET.
"""

import fcntl
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any, TypeVar, cast
from urllib.parse import urlsplit
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect, QueryDict
from django.shortcuts import redirect
from django.utils.cache import add_never_cache_headers
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from clubhouse.background import stored_requests
from clubhouse.background.long_work import WouldTakeLong, watching_for_long_work
from clubhouse.serving.turns import wait_without_a_thread
from clubhouse.submissions.middleware import MADE_AGAIN

View = TypeVar("View", bound=Callable[..., HttpResponseBase])

_JOB_PARAMETER = "job"
MOST_UNFINISHED_EACH = 3


def may_take_long(
    title: str | Promise, *, one_at_a_time: bool = False, live_search: bool = False
) -> Callable[[View], View]:
    """`title` heads the progress page. For a method, as in Django admin, use it with `method_decorator`.

    `one_at_a_time` is for a download that any member can start, so that one of them cannot keep the site busy. Its
    jobs have a queue of their own, and so hold up no change.

    `live_search` is for a page that HTMX fetches again as someone types. If that would take long, the browser is sent
    to the same address as a whole page, which shows the progress.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def patient_view(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if request.method == "GET" and _JOB_PARAMETER in request.GET:
                return _hand_over_answer(request)
            takes_turns = one_at_a_time and request.user.is_authenticated and MADE_AGAIN not in request.META
            can_be_sent_on = live_search and "HX-Request" in request.headers
            if not (_can_watch_progress(request) or takes_turns or can_be_sent_on):
                return view(request, *args, **kwargs)
            try:
                with watching_for_long_work():
                    return view(request, *args, **kwargs)
            except WouldTakeLong:
                if can_be_sent_on:
                    return HttpResponseClientRedirect(request.get_full_path())
                if not _can_watch_progress(request):
                    return _answer_in_turn(request, partial(view, request, *args, **kwargs))
                return _leave_to_a_job(request, str(title), one_at_a_time=one_at_a_time)

        return cast(View, patient_view)

    return decorate


def _can_watch_progress(request: HttpRequest) -> bool:
    """A script wants the answer itself, however long it takes. So does HTMX. A file is too large to keep in a queue."""
    is_a_page = "text/html" in request.headers.get("Accept", "") and "HX-Request" not in request.headers
    return is_a_page and request.user.is_authenticated and not request.FILES and MADE_AGAIN not in request.META


def _answer_in_turn(request: HttpRequest, answer: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    """A script's request holds a thread while it is being answered, so each member's are answered one by one."""
    folder = Path(settings.DATA_FOLDER) / "progress"
    folder.mkdir(exist_ok=True)
    lock = folder / f"member-{request.user.pk}.lock"
    with lock.open("w") as turn:
        try:
            fcntl.flock(turn, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if request.method not in ("GET", "HEAD"):
                # Its wait would take one of the threads that save scores.
                return HttpResponse(_another_is_under_way(), "text/plain; charset=utf-8", status=429)
            if wait_without_a_thread(request, lock):
                # This answer is never sent.
                return HttpResponse(status=204)
            fcntl.flock(turn, fcntl.LOCK_EX)
        return answer()


def _another_is_under_way() -> str:
    return _("That was not begun, as something else that you asked for is not ready yet. Ask again when it is.")


def _leave_to_a_job(request: HttpRequest, title: str, *, one_at_a_time: bool) -> HttpResponse:
    queue, most_unfinished = ("downloads", 1) if one_at_a_time else ("default", MOST_UNFINISHED_EACH)
    member_id = cast(int, request.user.pk)
    described = stored_requests.describe_request(request)
    unfinished = list(stored_requests.stored_requests_of(member_id).filter(queue_name=queue, finished_at=None))
    for job in unfinished:
        if job.args_kwargs["kwargs"]["request"]["digest"] == described["digest"]:
            return redirect("job", job.pk)
    if len(unfinished) >= most_unfinished:
        several = _("That was not begun, as you have several jobs waiting. Ask again when they are done.")
        messages.error(request, several if len(unfinished) > 1 else _another_is_under_way())
        return redirect("job", unfinished[-1].pk)
    task = stored_requests.answer_request.using(queue_name=queue)
    return redirect("job", task.enqueue(member_id=member_id, title=title, request=described).id)


def address_of_answer(job: DBTaskResult) -> str:
    return _with_job(job.args_kwargs["kwargs"]["request"]["address"], str(job.pk))


def _with_job(address: str, job_id: str | None) -> str:
    parts = urlsplit(address)
    query = QueryDict(parts.query, mutable=True)
    query.setlist(_JOB_PARAMETER, [job_id] if job_id else [])
    return parts._replace(query=query.urlencode()).geturl()


def _hand_over_answer(request: HttpRequest) -> HttpResponse:
    """A page is given once, so that reloading it never shows old figures. A download can be fetched again."""
    job = _finished_job(request)
    if job is None:
        return HttpResponseRedirect(_with_job(request.get_full_path(), None))
    response = stored_requests.answer_of(job)
    add_never_cache_headers(response)
    if not stored_requests.is_download(job):
        stored_requests.discard_answers(DBTaskResult.objects.filter(pk=job.pk))
    return response


def _finished_job(request: HttpRequest) -> DBTaskResult | None:
    try:
        job_id = UUID(request.GET[_JOB_PARAMETER])
    except ValueError:
        return None
    if not request.user.is_authenticated:
        return None
    own = stored_requests.stored_requests_of(request.user.pk)
    job = own.filter(pk=job_id, status=TaskResultStatus.SUCCESSFUL).first()
    return job if job and stored_requests.may_be_given_to(request.user, job) else None
