"""What killed work leaves in the data folder. It takes up room, and much of it holds members' details."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from clubhouse.backups import drafts, restoring, saving, uploads
from clubhouse.tables import jobs


def clear_leftovers() -> None:
    """The caller has a share of the club, so no restore is running. Another server may be."""
    shutil.rmtree(restoring.scratch_path(), ignore_errors=True)
    uploads.UploadedBackup().discard()
    drafts.clear_abandoned(Path(settings.DATA_FOLDER))
    drafts.clear_abandoned(saving.kept_folder())
    jobs.clear_old_jobs()
    # Django's name for a large upload while it arrives.
    for upload in Path(settings.DATA_FOLDER).glob("tmp*.upload*"):
        with suppress(FileNotFoundError):
            if upload.stat().st_mtime < time.time() - jobs.KEPT_SECONDS:
                upload.unlink()
