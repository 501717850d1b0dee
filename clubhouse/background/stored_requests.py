"""A request that would take long, kept in the queue and made again by a job, through the whole of the site.

So it is checked for access when it runs, and its view needs no second way of saying what happened.
"""

import json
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
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, SimpleCookie
from django.http.request import split_domain_port
from django.utils import timezone
from django.utils.translation import gettext as _
from django_tasks import TaskContext, task
from django_tasks_db.models import DBTaskResult

from clubhouse.errors import Refusal
from clubhouse.services import progress
from clubhouse.submissions.middleware import MADE_AGAIN

# An answer may hold people's details, so it is not kept for long.
_KEPT_FOR = timedelta(hours=1)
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
    return {"address": request.get_full_path(), "environ": environ, "form": request.POST.urlencode()}


@task(takes_context=True)
def answer_request(context: TaskContext, *, member_id: int, title: str, request: dict[str, Any]) -> dict[str, Any]:
    if context.attempt > 1 and request["environ"]["REQUEST_METHOD"] == "POST":
        # It may have been saved just before the kill, and a change must not be made twice.
        raise Refusal(_("The site stopped part of the way through. Look at whether it was saved before you try again."))
    progress_file = _progress_file(context.task_result.id)

    def report(step: str, done: int, total: int) -> None:
        with suppress(OSError):
            progress_file.parent.mkdir(exist_ok=True)
            draft = progress_file.with_suffix(".new")
            draft.write_text(json.dumps({"step": step, "done": done, "total": total}))
            draft.replace(progress_file)

    try:
        with progress.watched(report):
            return _describe_answer(WSGIHandler().get_response(_made_again(request)))
    finally:
        progress_file.unlink(missing_ok=True)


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


def is_download(job: DBTaskResult) -> bool:
    headers = (job.return_value or {}).get("headers", {})
    return bool(headers.get("Content-Disposition", "").startswith("attachment"))


def stored_requests_of(member_id: int) -> QuerySet[DBTaskResult]:
    return _stored_requests().filter(args_kwargs__kwargs__member_id=member_id)


def _stored_requests() -> QuerySet[DBTaskResult]:
    return DBTaskResult.objects.filter(task_path=answer_request.module_path)


def progress_of(job: DBTaskResult) -> dict[str, Any]:
    """A file, because the job may be inside a transaction. It is empty until the job has something to say."""
    try:
        return dict(json.loads(_progress_file(job.pk).read_text()))
    except (FileNotFoundError, ValueError):
        return {}


def _progress_file(job_id: object) -> Path:
    return Path(settings.DATA_FOLDER) / "progress" / f"{job_id}.json"


@task(queue_name="upkeep")
def clear_old_answers() -> None:
    _stored_requests().filter(finished_at__lt=timezone.now() - _KEPT_FOR).delete()
