"""The job that proves a nightly backup, by restoring it into a scratch database as `clubhouse restore` would."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _
from django_tasks import task

from clubhouse.backups import layout, nightly_files, restoring, room
from clubhouse.data_folder import background, disk, opening
from clubhouse.errors import Refusal
from clubhouse.models import HolePicture
from clubhouse.wording.dates import day_and_time

# A day past the weekly check's own time, which then comes first.
_DUE_AFTER = timedelta(days=8)


# If a backup is waiting too, that goes first.
@task(queue_name="upkeep", priority=-1)
def check_newest() -> None:
    backup = nightly_files.newest_good_backup()
    if backup is None:
        # The health page says if there should be one.
        return
    try:
        missing_pictures = _restore_and_compare(backup)
    except restoring.DamagedBackup:
        names = {each.path.name for each in nightly_files.nightly_backups()}
        earlier = names.intersection(nightly_files.backup_record().get("damaged", []))
        nightly_files.add_to_record(damaged=sorted({*earlier, backup.path.name}), last_check_failed=True)
        raise
    nightly_files.add_to_record(
        passed=backup.path.name,
        passed_at=timezone.now().isoformat(),
        last_check_failed=False,
        missing_pictures=missing_pictures,
    )


def last_passed_at() -> datetime | None:
    passed_at = nightly_files.backup_record().get("passed_at")
    return datetime.fromisoformat(passed_at) if passed_at else None


def is_due() -> bool:
    """A club's first backup does not wait for the weekly check, and nor does one that follows a failure."""
    record, passed_at = nightly_files.backup_record(), last_passed_at()
    if passed_at is None or record.get("last_check_failed") or record.get("missing_pictures"):
        return True
    return abs(timezone.now() - passed_at) > _DUE_AFTER


def _restore_and_compare(backup: nightly_files.NightlyBackup) -> list[tuple[str, int]]:
    """Returns the course and hole of each picture that the club had already lost."""
    folder = Path(settings.DATA_FOLDER)
    # Translators: the subject of "%(path)s is damaged, or is not a Clubhouse backup".
    source = _("The backup of %(time)s") % {"time": day_and_time(backup.made_at)}
    try:
        with (
            room.leaving_room(folder, at_least=backup.size),
            _scratch_folder() as scratch,
            _as_data_folder(scratch),
            restoring.trial_restore(backup.path, scratch, source, once_loaded=lambda: _compare_rows(backup.path)),
        ):
            restoring.require_integrity()
            connection.check_constraints()
            return _holes_with_no_file(scratch / "pictures")
    except restoring.DAMAGE as error:
        if disk.may_be_full(error):
            raise Refusal(
                _("Cannot write in %(folder)s. Check that its disk has room.") % {"folder": folder}
            ) from error
        raise restoring.DamagedBackup.caused_by(error, source) from error


def _compare_rows(path: Path) -> None:
    """Before any migration has changed them."""
    with ZipFile(path) as archive:
        manifest: dict[str, Any] = json.loads(archive.read(layout.MANIFEST))
    models = layout.models_after(layout.known_migrations(map(tuple, manifest["migrations"]), str(path)))
    for label, table in manifest["tables"].items():
        if models[label]._base_manager.count() != table["rows"]:
            raise ValueError(_("some rows of %(table)s did not come back") % {"table": label})


def _holes_with_no_file(folder: Path) -> list[tuple[str, int]]:
    """Unpacking has already found each picture of the manifest, and checked its checksum."""
    rows = HolePicture.objects.order_by("course", "number").values_list("course__name", "number", "file")
    return [(course, number) for course, number, file in rows if not (folder / file).is_file()]


@contextmanager
def _as_data_folder(scratch: Path) -> Iterator[None]:
    """So whatever a migration or a replay locks or writes is the scratch club's. A job has its process to itself."""
    real = settings.DATA_FOLDER
    settings.DATA_FOLDER = scratch
    try:
        yield
    finally:
        settings.DATA_FOLDER = real


def _scratch_path() -> Path:
    """One name, so that a killed check's folder is found by the next check, or the next clearing away."""
    return Path(settings.DATA_FOLDER) / ".checking-backup"


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    path = _scratch_path()
    with opening.locked(settings.DATA_FOLDER, "checking-backup"):
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir(mode=0o700)
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)


def clear_abandoned_scratch() -> None:
    """Another server may be in the middle of a check."""
    if _scratch_path().exists():
        with suppress(OSError), background.held_alone(settings.DATA_FOLDER / ".checking-backup.lock") as lock:
            if lock:
                shutil.rmtree(_scratch_path(), ignore_errors=True)
