"""The job that backs the club up each night, and then thins the earlier backups."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from django_tasks import task

from clubhouse.backups import checking, nightly_files, room, saving
from clubhouse.rules.thinning import backups_to_keep


@task(queue_name="upkeep")
def back_up() -> None:
    nightly_files.require_folder()
    folder = nightly_files.folder()
    if not settings.BACKUP_FOLDER:
        folder.mkdir(mode=0o700, exist_ok=True)
    now = timezone.now().replace(microsecond=0)
    path = nightly_files.path_for(now)
    with room.leaving_room(folder, at_least=room.picture_bytes()):
        saving.save_backup(path)
    _write_out(folder)
    nightly_files.add_to_record(newest=path.name, drive=nightly_files.describe_drive())
    if checking.is_due():
        checking.check_newest.enqueue()
    _thin(newest=now)


def _write_out(folder: Path) -> None:
    """The new name must outlast a power cut before any old one goes. Not every sort of disk can be asked."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _thin(newest: datetime) -> None:
    backups, record = nightly_files.nightly_backups(), nightly_files.backup_record()
    kept = backups_to_keep([backup.made_at for backup in backups], newest)
    # One that failed its check must not be all that is kept of its day, week or month.
    good = [backup for backup in backups if backup.path.name not in record.get("damaged", [])]
    kept |= backups_to_keep([backup.made_at for backup in good], newest)
    undeletable = {}
    for backup in backups:
        if backup.made_at not in kept and backup.path.name != record.get("passed"):
            try:
                backup.path.unlink(missing_ok=True)
            except OSError as error:
                undeletable[backup.path.name] = error.strerror
    nightly_files.add_to_record(undeletable=undeletable)
