"""Where the nightly backups are, and which of a folder's files are ours.

One is named like `nightly-2027-01-31-030000+0100-5f0c91d2.zip`: the time by the club's clock, and this site's mark.
Only those with this mark are ever checked, offered or deleted. One with another may be another club's.
"""

import os
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from clubhouse.backups import saving
from clubhouse.errors import Refusal
from clubhouse.health.models import HealthRecord

_RECORD = "backups"
_NAME = re.compile(r"nightly-(?P<time>\d{4}-\d\d-\d\d-\d{6}[+-]\d{4})-(?P<mark>[0-9a-f]{8})\.zip")


@dataclass(frozen=True)
class NightlyBackup:
    path: Path
    made_at: datetime
    size: int
    mark: str


def folder() -> Path:
    return Path(settings.BACKUP_FOLDER or saving.kept_folder())


def folder_is_there() -> bool:
    try:
        return folder().is_dir()
    except OSError:
        # As from a network disk that has gone away.
        return False


def path_for(moment: datetime) -> Path:
    return folder() / f"nightly-{timezone.localtime(moment):%Y-%m-%d-%H%M%S%z}-{_mark()}.zip"


def _mark() -> str:
    """No backup holds the secret, so even a copy of this club that shares the folder has a mark of its own."""
    return salted_hmac(__name__, str(connection.settings_dict["NAME"]), algorithm="sha256").hexdigest()[:8]


def nightly_backups() -> list[NightlyBackup]:
    """This site's own, with the latest date first."""
    mark = _mark()
    return [backup for backup in _backups_in(folder()) if backup.mark == mark]


def other_series() -> list[list[NightlyBackup]]:
    """The nightly backups that this site does not thin, in a list for each folder and mark, the latest date first.

    A site that has been moved or given a new key cannot tell its earlier ones from another club's.
    """
    present, mark = os.path.realpath(folder()), _mark()
    series = defaultdict(list)
    for place in sorted({present, os.path.realpath(saving.kept_folder())}):
        for backup in _backups_in(Path(place)):
            if (place, backup.mark) != (present, mark):
                series[place, backup.mark].append(backup)
    return list(series.values())


def _backups_in(place: Path) -> list[NightlyBackup]:
    found = []
    with suppress(OSError):
        for path in place.iterdir():
            with suppress(ValueError, FileNotFoundError):
                if (parts := _NAME.fullmatch(path.name)) and path.is_file() and not path.is_symlink():
                    found.append(NightlyBackup(path, _time_in(parts), path.stat().st_size, parts["mark"]))
    return sorted(found, key=lambda backup: backup.made_at, reverse=True)


def _time_in(name: re.Match[str]) -> datetime:
    return datetime.strptime(name["time"], "%Y-%m-%d-%H%M%S%z")


def newest_good_backup() -> NightlyBackup | None:
    """The one that was made last, whatever a wrong clock has called the others, unless it has failed its check."""
    record, now = backup_record(), timezone.now()
    good = [backup for backup in nightly_backups() if backup.path.name not in record.get("damaged", [])]
    return max(
        good,
        key=lambda backup: (backup.path.name == record.get("newest"), backup.made_at <= now, backup.made_at),
        default=None,
    )


def last_made_at() -> datetime | None:
    """By the record, so it is known even when the folder cannot be read."""
    parts = _NAME.fullmatch(backup_record().get("newest", ""))
    return _time_in(parts) if parts else None


def backup_record() -> dict[str, Any]:
    """It names the `newest`, the last that `passed` its check, and any that are `damaged`, among other things."""
    return HealthRecord.read(_RECORD)


def add_to_record(**facts: Any) -> None:
    HealthRecord.write(_RECORD, backup_record() | facts)


def require_folder() -> None:
    """A named folder is never created: with its drive unplugged, that would fill the disk underneath."""
    place = folder()
    if not settings.BACKUP_FOLDER and not os.path.lexists(place):
        # The first backup makes it.
        return
    if not os.path.lexists(place):
        words = _("The folder %(folder)s is not there.")
    elif not folder_is_there():
        words = _("%(folder)s is not a folder that the site can open.")
    elif _has_another_use(place):
        words = _("The site keeps other files in %(folder)s, so backups cannot go there.")
    elif settings.BACKUP_FOLDER and _has_lost_its_drive():
        words = _("The drive that held the backups is no longer at %(folder)s.")
    elif not os.access(place, os.R_OK | os.W_OK | os.X_OK):
        words = _("The site is not allowed to write in %(folder)s.")
    else:
        return
    raise Refusal(words % {"folder": place})


def _has_another_use(place: Path) -> bool:
    """Anybody can download a static file, and the others are cleared out or are themselves backed up."""
    taken = [settings.STATIC_ROOT, *(settings.DATA_FOLDER / name for name in ("pictures", "imports", "receipts"))]
    return any(place.resolve().is_relative_to(Path(each).resolve()) for each in taken)


def describe_drive() -> dict[str, Any]:
    """A device's own number can change when the machine restarts, so this says only where it is."""
    place = folder().resolve()
    return {
        "folder": str(folder()),
        "mounted_at": str(next(each for each in (place, *place.parents) if os.path.ismount(each))),
        "holds_the_club": place.stat().st_dev == Path(settings.DATA_FOLDER).stat().st_dev,
    }


def _has_lost_its_drive() -> bool:
    """An unplugged drive often leaves an empty folder of the same name, on the server's own disk."""
    before, now = backup_record().get("drive"), describe_drive()
    if not before or before["folder"] != now["folder"] or _backups_in(folder()):
        return False
    is_unmounted = len(now["mounted_at"]) < len(before["mounted_at"])
    return is_unmounted or (now["holds_the_club"] and not before["holds_the_club"])
