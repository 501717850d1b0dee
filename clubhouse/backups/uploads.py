"""A restore from the set-up page: a folder with the uploaded backup, how far the work has got, and how it ended.

The work is done by `clubhouse restore --job` in a process of its own. `claims.py` says how the site stands back.
"""

import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from clubhouse.backups import claims, restoring
from clubhouse.data_folder import background
from clubhouse.data_folder.json_files import read_json, write_json
from clubhouse.errors import Refusal
from clubhouse.services import progress

# It fits within what the proxy in docs/deploy.md lets through.
MOST_MEGABYTES = 350
MOST_BYTES = MOST_MEGABYTES * 2**20
# The set-up link is spent by then, and only says how the restore ended.
_SECONDS_REMEMBERED = 3600


def too_large_in_words() -> str:
    words = _(
        "A backup of more than %(size)s MB cannot be restored from the browser. "
        "Stop the site, and run “clubhouse restore” on the server. Nothing was changed."
    )
    return words % {"size": MOST_MEGABYTES}


class UploadedBackup:
    """There is at most one."""

    def __init__(self) -> None:
        self.folder = Path(settings.DATA_FOLDER) / ".uploaded-backup"
        self.file = self.folder / "upload"

    def start(self, *, key: str, name: str, chunks: Iterable[bytes]) -> None:
        with background.held_alone(claims.upload_lock_path()) as lock:
            if lock is None:
                raise Refusal(_("A backup is already being restored, so this one was not used."))
            self.discard()
            try:
                self.folder.mkdir()
                with self.file.open("wb") as file:
                    file.writelines(chunks)
                write_json(self.folder / "job.json", {"key": _digest(key), "name": name, "began": time.time()})
                self.hand_over(lock)
            except OSError:
                self.discard()
                raise

    def hand_over(self, lock: IO[str]) -> None:
        background.start_command(["restore", str(self.file), "--job"], lock)

    def work(self) -> None:
        def report_progress(step: str, done: int, total: int) -> None:
            with suppress(OSError):
                write_json(self.folder / "progress.json", {"step": step, "done": done, "total": total})

        outcome: dict[str, Any] = {"restored": True}
        try:
            with progress.watched(report_progress):
                restoring.restore_into_empty_club(self.file, source=self.name)
        except Refusal as refusal:
            outcome = {"refusal": str(refusal)}
        finally:
            self.file.unlink(missing_ok=True)
        write_json(self.folder / "outcome.json", outcome)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def was_sent_with(self, key: str) -> bool:
        return constant_time_compare(read_json(self.folder / "job.json").get("key", ""), _digest(key))

    @property
    def is_recent(self) -> bool:
        return bool(time.time() - read_json(self.folder / "job.json").get("began", 0) < _SECONDS_REMEMBERED)

    @property
    def name(self) -> str:
        return str(read_json(self.folder / "job.json").get("name", ""))

    @property
    def progress(self) -> dict[str, Any]:
        return read_json(self.folder / "progress.json") or {"step": _("Starting")}

    @property
    def outcome(self) -> dict[str, Any]:
        """That it was `restored`, or its `refusal`, or nothing if the work never finished."""
        return read_json(self.folder / "outcome.json")


def _digest(key: str) -> str:
    return sha256(key.encode()).hexdigest()
