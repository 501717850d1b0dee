"""A request that would take long, kept in the queue and made again by a job, through the whole of the site.

So it is checked for access when it runs, and its view needs no second way of saying what happened.
"""

import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, SimpleCookie
from django.http.request import split_domain_port
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django_tasks import TaskContext, TaskResultStatus, task
from django_tasks_db.models import DBTaskResult

from clubhouse.data_folder.json_files import read_json, write_json
from clubhouse.errors import Refusal
from clubhouse.models import Member, Notice
from clubhouse.registry.notices import WAITING, NoticeKind, Wording
from clubhouse.services import progress
from clubhouse.services.notices.telling import tell, withdraw
from clubhouse.submissions.middleware import MADE_AGAIN
from clubhouse.submissions.receipts import keyed_digest

# An answer may hold people's details. But somebody who left the progress page must be able to see what they changed.
_PAGE_KEPT_FOR = timedelta(hours=1)
_OUTCOME_KEPT_FOR = timedelta(days=7)
_PARTS_KEPT = (
    "REQUEST_METHOD",
    "PATH_INFO",
    "QUERY_STRING",
    "REMOTE_ADDR",
    "HTTP_REFERER",
    "HTTP_X_FORWARDED_PROTO",
)


def describe_request(request: HttpRequest) -> dict[str, Any]:
    cookies = SimpleCookie()
    for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME):
        if name in request.COOKIES:
            cookies[name] = request.COOKIES[name]
    environ = {name: request.META[name] for name in _PARTS_KEPT if name in request.META} | {
        "HTTP_HOST": request.get_host(),
        "HTTP_COOKIE": cookies.output(header="", sep=";"),
        "wsgi.url_scheme": request.scheme,
    }
    address, form = request.get_full_path(), request.POST.urlencode()
    digest = keyed_digest(request.method, address, form)
    return {"method": request.method, "address": address, "environ": environ, "form": form, "digest": digest}


def _ending_in_words(notice: Notice) -> Wording:
    title = _("“%(job)s” has ended. See how it went") % {"job": notice.facts["title"]}
    return Wording(title, reverse("job", args=[notice.part]))


JOB_ENDED = NoticeKind("jobs.ended", WAITING, _ending_in_words)


@task(takes_context=True)
def answer_request(context: TaskContext, *, member_id: int, title: str, request: dict[str, Any]) -> dict[str, Any]:
    job_id = context.task_result.id
    if request["method"] != "POST":
        return _answer(job_id, request)
    # What was typed, and the sign-in, are not left in the table.
    kept = {"member_id": member_id, "title": title, "request": request | {"environ": {}, "form": ""}}
    DBTaskResult.objects.filter(pk=job_id).update(args_kwargs={"args": [], "kwargs": kept})
    if context.attempt > 1:
        _tell_of_ending(job_id, member_id, title)
        # It may have been saved just before the kill, and a change must not be made twice.
        raise Refusal(_("The site stopped part of the way through. Look at whether it was saved before you try again."))
    answer = _answer(job_id, request)
    _tell_of_ending(job_id, member_id, title)
    return answer


def _tell_of_ending(job_id: str, member_id: int, title: str) -> None:
    """For somebody who has left the progress page. If they are still there, it is withdrawn before it is mailed."""
    tell(JOB_ENDED, [member_id], part=job_id, facts={"title": title})


def _answer(job_id: str, request: dict[str, Any]) -> dict[str, Any]:
    progress_file = _progress_file(job_id)

    def report(step: str, done: int, total: int) -> None:
        with suppress(OSError):
            progress_file.parent.mkdir(exist_ok=True)
            write_json(progress_file, {"step": step, "done": done, "total": total})

    made_again = _made_again(request)
    try:
        with progress.watched(report):
            answer = _describe_answer(WSGIHandler().get_response(made_again))
    finally:
        progress_file.unlink(missing_ok=True)
    # There is no user if the site turned the request away before it looked, as during a restore.
    asker = getattr(made_again, "user", None)
    if asker and not asker.is_authenticated:
        return {"reason": _("Nothing was done, because you were signed out before its turn came. Ask for it again.")}
    return answer | {"role": asker and asker.role}


def _made_again(request: dict[str, Any]) -> WSGIRequest:
    # The site accepted this host, perhaps because of `serve --host`, which this process has not been told.
    host, _port = split_domain_port(request["environ"]["HTTP_HOST"])
    if host not in settings.ALLOWED_HOSTS:
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]
    form = request["form"].encode()
    body = {"CONTENT_TYPE": "application/x-www-form-urlencoded", "CONTENT_LENGTH": str(len(form))}
    made_again = WSGIRequest(request["environ"] | body | {"wsgi.input": BytesIO(form), MADE_AGAIN: True})
    # The browser's own request passed that check, or it would not have reached its view.
    made_again.csrf_processing_done = True  # type: ignore[attr-defined]
    return made_again


def _describe_answer(response: HttpResponseBase) -> dict[str, Any]:
    messages = response.cookies.get(CookieStorage.cookie_name)
    return {
        "status": response.status_code,
        "headers": dict(response.headers),
        "messages": messages.OutputString() if messages and messages.value else "",
        "content": b64encode(zlib.compress(response.getvalue())).decode(),
    }


def answer_of(job: DBTaskResult) -> HttpResponse:
    answer = job.return_value or {}
    content = zlib.decompress(b64decode(answer["content"]))
    response = HttpResponse(content, status=answer["status"], headers=answer["headers"])
    response.cookies.load(answer["messages"])
    return response


def why_not_answered(job: DBTaskResult) -> str:
    """Blank unless the job has ended with no answer to give."""
    return str((job.return_value or {}).get("reason", ""))


def may_be_given_to(member: Member, job: DBTaskResult) -> bool:
    """What a page or a file holds depends on the role of whoever asked. The outcome of their own change does not."""
    is_a_change = job.args_kwargs["kwargs"]["request"]["method"] == "POST"
    return not why_not_answered(job) and (is_a_change or job.return_value["role"] in (None, member.role))


def is_download(job: DBTaskResult) -> bool:
    headers = (job.return_value or {}).get("headers", {})
    return bool(headers.get("Content-Disposition", "").startswith("attachment"))


def stored_requests_of(member_id: int) -> QuerySet[DBTaskResult]:
    return _stored_requests().filter(args_kwargs__kwargs__member_id=member_id)


def _stored_requests() -> QuerySet[DBTaskResult]:
    return DBTaskResult.objects.filter(task_path=answer_request.module_path)


def progress_of(job: DBTaskResult) -> dict[str, Any]:
    """A file, because the job may be inside a transaction. It is empty until the job has something to say."""
    return read_json(_progress_file(job.pk))


def _progress_file(job_id: object) -> Path:
    return Path(settings.DATA_FOLDER) / "progress" / f"{job_id}.json"


def discard_answers(jobs: QuerySet[DBTaskResult]) -> None:
    with transaction.atomic():
        for job_id in jobs.values_list("pk", flat=True):
            withdraw(JOB_ENDED, part=str(job_id))
        jobs.delete()


def discard_every_answer() -> None:
    """For when a member is anonymised, since any may hold their name. A page or file under way is begun again."""
    under_way = _stored_requests().filter(args_kwargs__kwargs__request__method="GET", status=TaskResultStatus.RUNNING)
    under_way.update(status=TaskResultStatus.READY, worker_ids=[])
    discard_answers(_stored_requests().filter(status=TaskResultStatus.SUCCESSFUL))


@task(queue_name="upkeep")
def clear_old_answers() -> None:
    now = timezone.now()
    old_pages = Q(args_kwargs__kwargs__request__method="GET", finished_at__lt=now - _PAGE_KEPT_FOR)
    discard_answers(_stored_requests().filter(old_pages | Q(finished_at__lt=now - _OUTCOME_KEPT_FOR)))
