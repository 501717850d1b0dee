"""An import from the browser: a folder with the file, the answers so far, and what came of them.

The work is done by `clubhouse import --job` in a process of its own, which outlives the request and keeps a large
file's memory out of the site's workers. It holds the job's lock for as long as it lives, so a page can tell a slow
import from one that was killed.
"""

import fcntl
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

from django.conf import settings

from clubhouse import progress, registry
from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.tables.kinds import Kind, import_table
from clubhouse.tables.options import Arrangement, ImportOptions
from clubhouse.tables.preview import Preview, preview_of
from clubhouse.tables.workbook import is_workbook

KEPT_SECONDS = 24 * 3600
MOST_KEPT_EACH = 5
# Text this short is checked sooner than a process starts.
CHECKED_AT_ONCE = 50_000


@dataclass
class Answers:
    member: str = ""
    date_order: str = ""
    doubtful_date: str = ""
    flags: dict[str, str] = field(default_factory=dict)
    sheet: str = ""
    no_headings: bool = False
    columns: dict[str, str] = field(default_factory=dict)
    same: dict[str, str] = field(default_factory=dict)


def jobs_folder() -> Path:
    return Path(settings.DATA_FOLDER) / "imports"


class Job:
    def __init__(self, folder: Path) -> None:
        self.folder, self.token, self.upload = folder, folder.name, folder / "upload"
        facts = json.loads((folder / "job.json").read_text())
        self.kind: Kind = registry.kinds[facts["kind"]]
        self.source: str = facts["source"]
        self.owner_id: int = facts["owner"]

    @classmethod
    def create(cls, *, kind: Kind, source: str, chunks: Iterable[bytes], by: Member) -> "Job":
        _make_room(by)
        folder = jobs_folder() / f"{by.pk}-{secrets.token_hex(16)}"
        folder.mkdir(parents=True)
        with (folder / "upload").open("wb") as file:
            file.writelines(chunks)
        (folder / "job.json").write_text(json.dumps({"kind": kind.name, "source": source, "owner": by.pk}))
        return cls(folder)

    @classmethod
    def find(cls, token: str, by: Member) -> "Job | None":
        if re.fullmatch(rf"{by.pk}-[0-9a-f]{{32}}", token) and (jobs_folder() / token / "job.json").exists():
            return cls(jobs_folder() / token)
        return None

    @property
    def answers(self) -> Answers:
        return Answers(**self._read("answers"))

    @property
    def progress(self) -> dict[str, Any]:
        return self._read("progress")

    @property
    def outcome(self) -> dict[str, Any]:
        """A `preview`, the `report` of an import, or nothing if the work never finished."""
        return self._read("outcome")

    @property
    def running(self) -> bool:
        with (self.folder / "lock").open("a") as lock:
            return not _take(lock, fcntl.LOCK_SH)

    def start(self, answers: Answers, *, store: bool = False) -> None:
        """Check the file, or import it. Does nothing if it is busy or done, as after a double click."""
        with self._alone() as lock:
            if not lock or "report" in self.outcome:
                return
            self._write("answers", asdict(answers))
            self._write("outcome", {})
            self._write("progress", {"storing": store, "step": "Starting", "done": 0, "total": 0})
            if not store and self.upload.stat().st_size < CHECKED_AT_ONCE and not is_workbook(self.upload.read_bytes()):
                self.work(dry_run=True)
            else:
                self.hand_over(lock, dry_run=not store)

    def hand_over(self, lock: IO[str], *, dry_run: bool) -> None:
        command = [sys.executable, "-m", "clubhouse", "import", self.kind.name, self.upload, "--job", self.folder]
        child = subprocess.Popen(
            [*map(str, command), *["--dry-run"] * dry_run],
            env=os.environ | {"CLUBHOUSE_DATA": str(settings.DATA_FOLDER)},
            stdin=subprocess.DEVNULL,
            pass_fds=[lock.fileno()],
            start_new_session=True,
        )
        threading.Thread(target=child.wait, daemon=True).start()

    def work(self, *, dry_run: bool) -> None:
        def report(step: str, done: int, total: int) -> None:
            self._write("progress", {"storing": not dry_run, "step": step, "done": done, "total": total})

        data = self.upload.read_bytes()
        with progress.watched(report):
            progress.announce("Reading the file")
            if dry_run:
                self._write("outcome", {"preview": asdict(preview_of(self.kind, data, self.source, self._options()))})
                return
            try:
                lines = import_table(self.kind, data, self.source, self._options())
            except Refusal as refusal:
                # The club has changed since the preview.
                now = preview_of(self.kind, data, self.source, self._options())
                self._write("outcome", {"preview": asdict(Preview(refusal=[str(refusal)]) if now.ready else now)})
                return
        self._write("outcome", {"report": lines})
        self.upload.unlink()

    def discard(self) -> None:
        with self._alone() as lock:
            if lock:
                shutil.rmtree(self.folder, ignore_errors=True)

    def _options(self) -> ImportOptions:
        """The preview lists the new members before anything is stored, which stands for --create."""
        answers, by = self.answers, Member.objects.get(pk=self.owner_id)
        return ImportOptions(
            create=by.is_committee,
            member=answers.member or None,
            date_order=answers.date_order or None,
            flags=answers.flags,
            arrangement=Arrangement(answers.sheet or None, answers.columns, answers.no_headings),
            same=answers.same,
            by=by,
        )

    @contextmanager
    def _alone(self) -> Iterator[IO[str] | None]:
        with (self.folder / "lock").open("a") as lock:
            # A page that asks whether the job is running holds the lock for an instant.
            for _ in range(5):
                if _take(lock, fcntl.LOCK_EX):
                    yield lock
                    return
                time.sleep(0.01)
            yield None

    def _read(self, name: str) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / f"{name}.json").read_text()))
        except FileNotFoundError:
            return {}

    def _write(self, name: str, content: dict[str, Any]) -> None:
        draft = self.folder / f"{name}.new"
        draft.write_text(json.dumps(content))
        draft.replace(self.folder / f"{name}.json")


def _take(lock: IO[str], how: int) -> bool:
    try:
        fcntl.flock(lock, how | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _make_room(by: Member) -> None:
    """Uploads hold people's details and can be large, so old ones go, and each person works on one at a time."""
    found = sorted(
        ((facts.stat().st_mtime, Job(facts.parent)) for facts in jobs_folder().glob("*/job.json")),
        key=lambda each: each[0],
    )
    own = [job for _, job in found if job.owner_id == by.pk]
    if busy := [job for job in own if job.running]:
        raise Refusal(f"{busy[0].source} is still being worked on. Wait for it to finish.")
    for job in {*own[: 1 - MOST_KEPT_EACH], *(job for made, job in found if made < time.time() - KEPT_SECONDS)}:
        job.discard()
