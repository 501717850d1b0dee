"""What has expired, and what killed work leaves behind. It takes up room, and much of it holds members' details."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django_tasks import task

from clubhouse.backups import checking, claims, drafts, restoring, saving, uploads
from clubhouse.services.clearing import clear_expired_rows
from clubhouse.submissions import receipts
from clubhouse.tables import jobs


def clear_leftovers() -> None:
    """As the site starts. The caller has a share of the club, so no restore is running. Another server may be."""
    _clear_restores()
    _clear_old_files()


@task(queue_name="upkeep")
def clear_away() -> None:
    # Files come first, since deleting rows needs room on the disk.
    if not (claims.is_upload_being_restored() or uploads.UploadedBackup().is_recent):
        _clear_restores()
    _clear_old_files()
    clear_expired_rows()


def _clear_restores() -> None:
    shutil.rmtree(restoring.scratch_path(), ignore_errors=True)
    uploads.UploadedBackup().discard()


def _clear_old_files() -> None:
    checking.clear_abandoned_scratch()
    drafts.clear_abandoned(Path(settings.DATA_FOLDER))
    drafts.clear_abandoned(saving.kept_folder())
    jobs.clear_old_jobs()
    receipts.clear_old_receipts()
    # Django's name for a large upload while it arrives.
    for upload in Path(settings.DATA_FOLDER).glob("tmp*.upload*"):
        with suppress(FileNotFoundError):
            if upload.stat().st_mtime < time.time() - jobs.KEPT_SECONDS:
                upload.unlink()
