"""Whether background jobs have failed, or are not being run."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse import registry
from clubhouse.background import history
from clubhouse.registry.health import Finding, HealthCheck, Trouble
from clubhouse.wording.dates import day_and_time

_FAILED = Trouble(
    "jobs.failed",
    gettext_lazy("A background job failed"),
    gettext_lazy(
        "Mend the cause that the health page gives. A timed job then runs again by itself. "
        "If it keeps failing, ask whoever runs the server to look in the site's log."
    ),
)
OVERDUE = Trouble(
    "jobs.overdue",
    gettext_lazy("Background jobs are not running on time"),
    gettext_lazy(
        "Backups and email may be held up. Ask whoever runs the server to restart the site, and to look in its log."
    ),
    may_pass=True,
)


def _look() -> Finding:
    reported_elsewhere = {job.module_path for check in registry.health_checks for job in check.jobs}
    latest_failures: dict[str, history.TroubledJob] = {}
    failures = history.failed_jobs()
    for job in failures:
        if job.task_path not in reported_elsewhere:
            latest_failures.setdefault(job.task_path, job)
    lines, troubles = [], []
    if latest_failures:
        troubles.append(_FAILED)
        lines += [_in_words(_("“%(job)s” failed on %(time)s. %(reason)s"), job) for job in latest_failures.values()]
    if overdue := history.overdue_jobs():
        troubles.append(OVERDUE)
        lines += [_in_words(_("“%(job)s” was due on %(time)s, and has not finished."), job) for job in overdue]
    if not lines:
        lines.append(
            _("None is late, and no other has failed.") if failures else _("None is late, and none has failed.")
        )
    return Finding(lines, troubles, cases=latest_failures)


def _in_words(sentence: str, job: history.TroubledJob) -> str:
    return sentence % {"job": job.label, "time": day_and_time(job.since), "reason": job.reason}


CHECK = HealthCheck("jobs", gettext_lazy("Background jobs"), _look, [_FAILED, OVERDUE])
