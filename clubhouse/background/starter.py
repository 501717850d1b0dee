"""The thread in the site that keeps the timed jobs queued, and starts a process for each queue that has work."""

import logging
import os
import threading
import time
from dataclasses import dataclass
from functools import cache
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone
from django_tasks import DEFAULT_TASK_BACKEND_ALIAS
from django_tasks_db.models import DBTaskResult

from clubhouse import registry
from clubhouse.background.queues import due_or_running
from clubhouse.backups import claims
from clubhouse.data_folder import background, opening
from clubhouse.models import Club, Member

_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_BETWEEN_SCHEDULING = 30
_LONGEST_WAIT_TO_RESTART = 60

_log = logging.getLogger(__name__)
_starting = threading.Lock()


def start_jobs_from_this_process(**signal: Any) -> None:
    """It does nothing the second time. A thread does not survive a fork, so each of a server's workers calls it."""
    if settings.STARTS_JOBS:
        with _starting:
            _thread_of(os.getpid())


@cache
def _thread_of(process: int) -> threading.Thread:
    thread = threading.Thread(target=_keep_starting_jobs, name="job-starter", daemon=True)
    thread.start()
    return thread


def _keep_starting_jobs() -> None:
    # One worker does it. The others wait here, and one of them takes over if that worker dies.
    with opening.locked(settings.DATA_FOLDER, "job-starter"):
        starter = _Starter()
        while True:
            try:
                starter.look()
            except (Error, OSError):
                # The database or the disk is in trouble, which requests report already.
                connection.close()
            except Exception:
                _log.exception("Background jobs could not be started")
                time.sleep(_LONGEST_WAIT_TO_RESTART)
            time.sleep(_SECONDS_BETWEEN_LOOKS)


@dataclass(frozen=True)
class _Start:
    """A process that was started for this job. Another may be, once `wait` seconds have passed."""

    job_id: object
    at: float
    wait: float


class _Starter:
    def __init__(self) -> None:
        self._schedule_at = 0.0
        self._last_starts: dict[str, _Start] = {}

    def look(self) -> None:
        if claims.is_upload_being_restored():
            return
        if time.monotonic() >= self._schedule_at:
            queue_timed_jobs()
            self._schedule_at = time.monotonic() + _SECONDS_BETWEEN_SCHEDULING
        oldest_of_each_queue = dict(due_or_running().order_by("-enqueued_at").values_list("queue_name", "id"))
        for queue, job_id in oldest_of_each_queue.items():
            self._start_worker(queue, job_id)

    def _start_worker(self, queue: str, job_id: object) -> None:
        """If processes keep ending with the same job undone, as on a full disk, each waits longer than the last."""
        wait = 1.0
        last = self._last_starts.get(queue)
        if last and last.job_id == job_id:
            if time.monotonic() < last.at + last.wait:
                return
            wait = min(2 * last.wait, _LONGEST_WAIT_TO_RESTART)
        with background.held_alone(settings.DATA_FOLDER / f".started-{queue}.lock") as lock:
            if lock:
                arguments = ["work", queue, "--site-process", str(os.getpid())]
                background.start_command(arguments, lock, outlives_site=False)
                self._last_starts[queue] = _Start(job_id, time.monotonic(), wait)


def queue_timed_jobs() -> None:
    """See that each has a row for its next time. The row's id comes from that time, so two servers add only one."""
    if not Member.objects.admins().exists():
        # Until the club is set up there is nothing to look after, and no time zone.
        return
    with Club.current().conventions.applied():
        now = timezone.localtime()
    rows: list[DBTaskResult] = []
    for job in registry.jobs:
        if job.schedule:
            due = job.schedule.next_after(now)
            rows.append(
                DBTaskResult(
                    id=uuid5(NAMESPACE_URL, f"{job.task.module_path} {due.isoformat()}"),
                    task_path=job.task.module_path,
                    args_kwargs={"args": [], "kwargs": {}},
                    queue_name=job.task.queue_name,
                    priority=job.task.priority,
                    backend_name=DEFAULT_TASK_BACKEND_ALIAS,
                    run_after=due,
                )
            )
    # Reading first spares SQLite's write lock.
    if DBTaskResult.objects.filter(id__in=[row.id for row in rows]).count() < len(rows):
        DBTaskResult.objects.bulk_create(rows, ignore_conflicts=True)
