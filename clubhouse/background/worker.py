"""Running one queue's jobs, in turn.

The library's own `db_worker` is not used. It takes SQLite's write lock each time that it looks for work, and it leaves
a killed job marked as running for ever.
"""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from zlib import crc32

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction
from django.utils.translation import gettext as _
from django_tasks import TaskContext
from django_tasks_db.models import DBTaskResult

from clubhouse import registry
from clubhouse.background.queues import due_or_running, same_as
from clubhouse.data_folder import disk, opening
from clubhouse.errors import Refusal
from clubhouse.models import Club

# A job that ends its process every time, as by using all the memory, must not hold up its queue for ever.
MOST_TRIES = 5
_SECONDS_BETWEEN_LOOKS = 0.1

_log = logging.getLogger(__name__)


def work(queue: str, *, linger: float = 0) -> None:
    """Run the queue's jobs until none has come for `linger` seconds."""
    with _alone_on(queue) as still_alone:
        leave_at = time.monotonic() + linger
        while still_alone():
            if run_next_job(queue):
                leave_at = time.monotonic() + linger
            elif time.monotonic() < leave_at:
                time.sleep(_SECONDS_BETWEEN_LOOKS)
            else:
                return


@contextmanager
def _alone_on(queue: str) -> Iterator[Callable[[], bool]]:
    """Wait for the queue. Gives a function that says whether this process has it. Either lock ends with a kill."""
    if connection.vendor != "postgresql":
        with opening.locked(settings.DATA_FOLDER, f"queue-{queue}"):
            yield lambda: True
        return
    # PostgreSQL's driver is an optional extra.
    from clubhouse.database.postgresql.locks import DatabaseLock

    while (lock := DatabaseLock.take(exclusive=True, key=crc32(f"Clubhouse queue {queue}".encode()))) is None:
        if not due_or_running().filter(queue_name=queue).exists():
            yield lambda: False
            return
        time.sleep(1)
    try:
        yield lambda: not lock.is_lost
    finally:
        lock.release()


def run_next_job(queue: str) -> bool:
    """Says whether there was one. The caller has the queue to itself."""
    job = due_or_running().filter(queue_name=queue).first()
    if job is None:
        return False
    with Club.current().conventions.applied():
        if len(job.worker_ids) >= MOST_TRIES:
            _fail(job, Refusal(_("It was cut short each time that it ran. The server may be short of memory.")))
        elif _claim(job):
            _run(job)
    return True


@transaction.atomic
def _claim(job: DBTaskResult) -> bool:
    """False if the job has been called off. Its twins' causes are all committed, so this run does their work too."""
    if not DBTaskResult.objects.select_for_update().filter(pk=job.pk).exists():
        return False
    same_as(job, DBTaskResult.objects.ready()).delete()
    job.claim(str(os.getpid()))
    return True


def _run(job: DBTaskResult) -> None:
    try:
        run = job.task_result
        context = [TaskContext(task_result=run)] if run.task.takes_context else []
        answer = run.task.call(*context, *run.args, **run.kwargs)
    except (OperationalError, InterfaceError) as error:
        if len(job.worker_ids) < MOST_TRIES:
            # The database may be back soon. The job stays marked as running, so the next process runs it again.
            raise
        _fail(job, error)
    except Exception as error:
        _fail(job, error)
    else:
        _succeed(job, answer)


@transaction.atomic
def _succeed(job: DBTaskResult, answer: object) -> None:
    """A job that was put back in its queue while it ran is to run again, so this answer is dropped."""
    if DBTaskResult.objects.running().select_for_update().filter(pk=job.pk).exists():
        job.set_successful(answer)
        same_as(job, DBTaskResult.objects.finished()).delete()


def _fail(job: DBTaskResult, error: Exception) -> None:
    _log.error("The job %s failed: %s", job.task_path, error, exc_info=None if isinstance(error, Refusal) else error)
    with transaction.atomic():
        job.set_failed(error)
        DBTaskResult.objects.filter(pk=job.pk).update(return_value={"reason": _reason_for(error)})
        same_as(job, DBTaskResult.objects.failed()).delete()
    for watcher in registry.job_failure_watchers:
        watcher(job.task_path)


def _reason_for(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    if disk.is_full(error):
        return _("The disk is full.")
    if isinstance(error, OperationalError | InterfaceError):
        return _("The database was not answering.")
    return _("It met a fault in Clubhouse. The site's log has the details.")
