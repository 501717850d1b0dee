"""Finding jobs in the queues' table."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django_tasks import TaskResultStatus
from django_tasks.base import Task
from django_tasks_db.models import DBTaskResult


def due_or_running() -> QuerySet[DBTaskResult]:
    return DBTaskResult.objects.ready() | DBTaskResult.objects.running()


def same_as(job: DBTaskResult, among: QuerySet[DBTaskResult]) -> QuerySet[DBTaskResult]:
    """The other runs of its task that have the same arguments."""
    return among.filter(task_path=job.task_path, args_kwargs=job.args_kwargs).exclude(pk=job.pk)


def is_queued_for(task: "Task[..., Any]", moment: datetime) -> bool:
    runs = DBTaskResult.objects.filter(task_path=task.module_path, status=TaskResultStatus.READY)
    return runs.filter(run_after=moment).exists()
