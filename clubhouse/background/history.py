"""What has become of the jobs, in an admin's words."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from clubhouse import registry

_KEPT_FOR = timedelta(days=30)
# Far longer than any job takes.
_OVERDUE_AFTER = timedelta(hours=1)


@dataclass(frozen=True)
class TroubledJob:
    """`since` is when it failed, or when it should have begun. Only a failure has a `reason`."""

    task_path: str
    label: str
    since: datetime
    reason: str = ""


def failed_jobs() -> list[TroubledJob]:
    """The latest first. A job leaves this list when a later run succeeds, or after a month."""
    failures = DBTaskResult.objects.failed().order_by("-finished_at")
    return [
        TroubledJob(path, _label_of(path), finished_at or timezone.now(), (answer or {}).get("reason", ""))
        for path, finished_at, answer in failures.values_list("task_path", "finished_at", "return_value")
    ]


def overdue_jobs() -> list[TroubledJob]:
    """Those that have waited or run for more than an hour, the oldest first, and each task once."""
    long_ago = timezone.now() - _OVERDUE_AFTER
    waiting = DBTaskResult.objects.ready().filter(enqueued_at__lt=long_ago)
    waiting = waiting.filter(Q(run_after__lt=long_ago) | Q(run_after__gt=timezone.now()))
    stuck = DBTaskResult.objects.running().filter(started_at__lt=long_ago)
    jobs: dict[str, TroubledJob] = {}
    for path, enqueued_at, run_after in (
        (waiting | stuck).order_by("enqueued_at").values_list("task_path", "enqueued_at", "run_after")
    ):
        # The library stores a far-off time for a job that is to run at once.
        due = run_after if run_after < timezone.now() else enqueued_at
        jobs.setdefault(path, TroubledJob(path, _label_of(path), due))
    return list(jobs.values())


def _label_of(task_path: str) -> str:
    return next((str(job.label) for job in registry.jobs if job.task.module_path == task_path), task_path)


@task(queue_name="upkeep")
def clear_finished_jobs() -> None:
    DBTaskResult.objects.finished().filter(finished_at__lt=timezone.now() - _KEPT_FOR).delete()
