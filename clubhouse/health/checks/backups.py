"""Whether there is a recent backup, and whether one has been shown to restore."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.background import history
from clubhouse.background.queues import due_or_running
from clubhouse.backups import checking, nightly, nightly_files
from clubhouse.backups.nightly_files import NightlyBackup
from clubhouse.errors import Refusal
from clubhouse.health.watch import Watch
from clubhouse.registry.health import Finding, HealthCheck, Trouble
from clubhouse.wording.dates import day_and_time, day_name

# One missed night, or one missed week, with some hours to spare.
_BACKUP_IS_LATE_AFTER = timedelta(hours=36)
_CHECK_IS_LATE_AFTER = timedelta(days=10)
# By then thinning would have deleted the last of them.
_OTHERS_ARE_OLD_AFTER = timedelta(days=365)

_NO_FOLDER = Trouble(
    "backups.no-folder",
    gettext_lazy("The folder for backups cannot be used"),
    gettext_lazy(
        "Plug its drive back in, or have whoever runs the server set CLUBHOUSE_BACKUPS to a folder that the site can "
        "write in. Then press “Back up now”. Until then, the club is not being backed up."
    ),
)
_FAILED = Trouble(
    "backups.failed",
    gettext_lazy("The last backup failed"),
    gettext_lazy("Mend the cause that the health page gives, which is often a full disk. Then press “Back up now”."),
)
_LATE = Trouble(
    "backups.late",
    gettext_lazy("There is no recent backup"),
    gettext_lazy("Press “Back up now”. If none appears, restart the site, and check the server's date and time."),
    may_pass=True,
)
_DAMAGED = Trouble(
    "backups.damaged",
    gettext_lazy("A backup could not be restored"),
    gettext_lazy(
        "The club's own data is not affected. Press “Back up now” to make and check another. "
        "If that fails too, the disk that holds the backups may be failing, so have them put on another."
    ),
)
_UNCHECKED = Trouble(
    "backups.unchecked",
    gettext_lazy("The backups are not being checked"),
    gettext_lazy("Mend any cause that the health page gives, which is often a full disk. Then press “Back up now”."),
    may_pass=True,
)
_PICTURES_LOST = Trouble(
    "backups.pictures-lost",
    gettext_lazy("Some hole pictures are missing"),
    gettext_lazy("Upload or remove them under Admin, Courses. Then press “Back up now”."),
)
_UNDELETABLE = Trouble(
    "backups.undeletable",
    gettext_lazy("Old backups cannot be deleted"),
    gettext_lazy(
        "New ones are still made, so the disk will fill in time. Ask whoever runs the server to let the site delete "
        "files in that folder. Then press “Back up now”."
    ),
)
_LEFT_BEHIND = Trouble(
    "backups.left-behind",
    gettext_lazy("Some backups are over a year old"),
    gettext_lazy(
        "They hold members' private details, and the site will never delete them. Ask whoever runs the server to "
        "delete the files that the health page names, or to rename any that should be kept."
    ),
)
_JOBS = (nightly.back_up, checking.check_newest)

# A line of the page, and the trouble that it shows, if any.
_Line = tuple[str, Trouble | None]


def is_under_way() -> bool:
    return due_or_running().filter(task_path__in=[job.module_path for job in _JOBS]).exists()


def _look() -> Finding:
    newest, record, began_at = nightly_files.newest_good_backup(), nightly_files.backup_record(), Watch.read().began_at
    failures = {job.task_path: job for job in history.failed_jobs()}
    lines = [
        *_about_backups(newest, record, began_at, failures.get(nightly.back_up.module_path)),
        *_about_checks(newest, record, began_at, failures.get(checking.check_newest.module_path)),
        *_about_thinning(record),
    ]
    troubles, others = [trouble for _words, trouble in lines if trouble], nightly_files.other_series()
    if any(timezone.now() - series[0].made_at > _OTHERS_ARE_OLD_AFTER for series in others):
        troubles.append(_LEFT_BEHIND)
    return Finding(
        [words for words, _trouble in lines],
        troubles,
        template="clubhouse/health/backups.html",
        context={
            "newest": newest,
            "is_under_way": is_under_way(),
            "where": _where_they_are(),
            "others": [_other_series_in_words(series) for series in others],
        },
    )


def _about_backups(
    newest: NightlyBackup | None, record: dict[str, Any], began_at: datetime | None, failure: history.TroubledJob | None
) -> Iterator[_Line]:
    fault = _fault_in_backing_up(failure)
    if newest:
        figures = {"time": day_and_time(newest.made_at), "size": filesizeformat(newest.size)}
        words = _("The last good backup was made on %(time)s (%(size)s).") % figures
        is_late = _is_older_than(newest.made_at, _BACKUP_IS_LATE_AFTER)
    elif fault and fault[1] is _NO_FOLDER and (made_at := nightly_files.last_made_at()):
        words, is_late = _("The last backup was made on %(time)s.") % {"time": day_and_time(made_at)}, True
    elif "newest" in record or fault or _is_older_than(began_at, _BACKUP_IS_LATE_AFTER):
        words, is_late = _("This site has no good backup of its own in the folder."), True
    else:
        words, is_late = _("The first backup will be made tonight."), False
    # One cause is one trouble.
    yield words, _LATE if is_late and not fault and not record.get("last_check_failed") else None
    if fault:
        yield fault


def _fault_in_backing_up(failure: history.TroubledJob | None) -> _Line | None:
    try:
        nightly_files.require_folder()
    except Refusal as refusal:
        return str(refusal), _NO_FOLDER
    if failure:
        words = _("The backup on %(time)s failed. %(reason)s")
        return words % {"time": day_and_time(failure.since), "reason": failure.reason}, _FAILED
    return None


def _about_checks(
    newest: NightlyBackup | None, record: dict[str, Any], began_at: datetime | None, failure: history.TroubledJob | None
) -> Iterator[_Line]:
    passed_at, is_damaged = checking.last_passed_at(), record.get("last_check_failed")
    is_late = newest and not (failure or is_damaged) and _is_older_than(passed_at or began_at, _CHECK_IS_LATE_AFTER)
    if passed_at:
        if connection.vendor == "postgresql":
            words = _(
                "A backup last passed a trial restore on %(time)s. That was into a scratch SQLite database, as a real "
                "restore begins, and not into PostgreSQL."
            )
        else:
            words = _("A backup last passed a trial restore on %(time)s.")
        yield words % {"time": day_and_time(passed_at)}, _UNCHECKED if is_late else None
    elif newest:
        yield _("None has had a trial restore yet."), _UNCHECKED if is_late else None
    if failure:
        words = _("The trial restore on %(time)s failed. %(reason)s")
        words %= {"time": day_and_time(failure.since), "reason": failure.reason}
        yield words, _DAMAGED if is_damaged else _UNCHECKED
    elif is_damaged:
        yield _("The last trial restore failed."), _DAMAGED
    if missing := record.get("missing_pictures"):
        yield _lost_pictures_in_words(missing), _PICTURES_LOST


def _lost_pictures_in_words(missing: list[tuple[str, int]]) -> str:
    words = ngettext(
        "%(count)s picture's file had gone before that backup was made: hole %(hole)s at %(course)s.",
        "%(count)s pictures' files had gone before that backup was made, beginning with hole %(hole)s at %(course)s.",
        len(missing),
    )
    course, hole = missing[0]
    return words % {"count": len(missing), "hole": hole, "course": course}


def _about_thinning(record: dict[str, Any]) -> Iterator[_Line]:
    causes = record.get("undeletable", {})
    if stuck := [backup.path for backup in nightly_files.nightly_backups() if backup.path.name in causes]:
        words = _("%(path)s cannot be deleted: %(cause)s.")
        yield words % {"path": stuck[0], "cause": causes[stuck[0].name]}, _UNDELETABLE


def _other_series_in_words(series: list[NightlyBackup]) -> str:
    words = ngettext(
        "%(count)s other nightly backup (%(size)s) is in %(folder)s. Its name ends in %(ending)s, and it is from "
        "%(day)s. It was made by another site, or before this one was moved or its settings were changed, so this "
        "site neither checks nor deletes it.",
        "%(count)s other nightly backups (%(size)s) are in %(folder)s. Their names end in %(ending)s, and the latest "
        "is from %(day)s. They were made by another site, or before this one was moved or its settings were changed, "
        "so this site neither checks nor deletes them.",
        len(series),
    )
    latest = series[0]
    return words % {
        "count": len(series),
        "size": filesizeformat(sum(backup.size for backup in series)),
        "folder": latest.path.parent,
        "ending": f"-{latest.mark}.zip",
        "day": day_name(latest.made_at),
    }


def _where_they_are() -> str:
    count = len(nightly_files.nightly_backups())
    if not count:
        return ""
    words = ngettext("%(count)s backup is kept, in %(folder)s.", "%(count)s backups are kept, in %(folder)s.", count)
    return words % {"count": count, "folder": nightly_files.folder()}


def _is_older_than(moment: datetime | None, age: timedelta) -> bool:
    """A time that is far ahead comes from a wrong clock, and says nothing of how recent it was."""
    return moment is not None and abs(timezone.now() - moment) > age


CHECK = HealthCheck(
    "backups",
    gettext_lazy("Backups"),
    _look,
    [_NO_FOLDER, _FAILED, _LATE, _DAMAGED, _UNCHECKED, _PICTURES_LOST, _UNDELETABLE, _LEFT_BEHIND],
    _JOBS,
)
