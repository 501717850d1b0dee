"""An import from the browser: a folder with the file, the answers so far, and what came of them.

The work is done by `clubhouse import --job` in a process of its own, which outlives the request and keeps a large
file's memory out of the site's workers. It holds the job's lock for as long as it lives, so a page can tell a slow
import from one that was killed.
"""

import json
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

from clubhouse import registry
from clubhouse.data_folder import background, disk
from clubhouse.data_folder.json_files import read_json, write_json
from clubhouse.data_folder.member_lock import keeping_members
from clubhouse.errors import Refusal
from clubhouse.models import Import, Member
from clubhouse.services import progress
from clubhouse.tables.kinds import Kind, import_table
from clubhouse.tables.messages import for_browser
from clubhouse.tables.options import Arrangement, ImportOptions
from clubhouse.tables.places import PASTED, file_label
from clubhouse.tables.preview import AskedInPreview, ImportPreview, preview_of
from clubhouse.tables.questions import ImportQuestions
from clubhouse.tables.workbook import is_workbook

KEPT_SECONDS = 24 * 3600
MOST_KEPT_EACH = 5
# Text this short is checked sooner than a process starts.
CHECKED_AT_ONCE = 50_000


class StopReason(StrEnum):
    """Why the work ended with no outcome. A killed process leaves no reason."""

    DISK_FULL = "disk-full"
    DISK_MAY_BE_FULL = "disk-may-be-full"
    NO_DATABASE = "no-database"
    FAULT = "fault"
    STORED_WITHOUT_REPORT = "stored-without-report"

    @classmethod
    def caused_by(cls, error: Exception) -> "StopReason":
        if disk.is_full(error):
            return cls.DISK_FULL
        if disk.may_be_full(error):
            return cls.DISK_MAY_BE_FULL
        return cls.NO_DATABASE if isinstance(error, OperationalError | InterfaceError) else cls.FAULT


class _AskedSince(Refusal):
    """The file raises a question that its preview did not show."""


@dataclass
class Answers:
    """All that the person has said about the file. `decided` holds the `ImportQuestion`s' changed answers, by key."""

    member: str = ""
    date_order: str = ""
    doubtful_date: str = ""
    flags: dict[str, str] = field(default_factory=dict)
    sheet: str = ""
    no_headings: bool = False
    columns: dict[str, str] = field(default_factory=dict)
    same: dict[str, str] = field(default_factory=dict)
    sheets_left: list[str] = field(default_factory=list)
    decided: dict[str, str] = field(default_factory=dict)
    as_table: bool = False
    encoding: str = ""
    date_labels: dict[str, str] = field(default_factory=dict)
    expects_shape: bool = False

    def for_sheet(self, sheet: str) -> "Answers":
        """Names hold for the whole workbook, but another sheet may be laid out differently."""
        return Answers(self.member, flags=self.flags, sheet=sheet, same=self.same, sheets_left=self.sheets_left)


def jobs_folder() -> Path:
    return Path(settings.DATA_FOLDER) / "imports"


class Job:
    """One upload. `source` is the file's name as it is stored, and `label` is that name as it is shown."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.token = folder.name
        self.upload = folder / "upload"
        facts = json.loads((folder / "job.json").read_text())
        self.kind: Kind = registry.kinds[facts["kind"]]
        self.source: str = facts["source"]
        self.owner_id: int = facts["owner"]

    @classmethod
    def create(cls, *, kind: Kind, source: str, chunks: Iterable[bytes], by: Member) -> "Job":
        _make_room(by)
        folder = jobs_folder() / f"{by.pk}-{secrets.token_hex(16)}"
        folder.mkdir(parents=True)
        try:
            with (folder / "upload").open("wb") as file:
                file.writelines(chunks)
            (folder / "answers.json").write_text("{}")
            (folder / "job.json").write_text(json.dumps({"kind": kind.name, "source": source, "owner": by.pk}))
        except OSError:
            # Half an upload would keep the last of the disk from the scorers.
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return cls(folder)

    @classmethod
    def find(cls, token: str, by: Member) -> "Job | None":
        """None unless it is this member's own."""
        if not re.fullmatch(rf"{by.pk}-[0-9a-f]{{32}}", token):
            return None
        return cls.whole(jobs_folder() / token)

    @classmethod
    def whole(cls, folder: Path) -> "Job | None":
        """None if a file that it needs has been deleted, was never finished, or is a later version's."""
        try:
            job = cls(folder)
            return job if job.answers and (job.upload.exists() or "report" in job.outcome) else None
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
            return None

    @property
    def label(self) -> str:
        return file_label(self.source)

    @property
    def is_pasted(self) -> bool:
        return self.source == PASTED

    @property
    def pasted_text(self) -> str:
        """To mend and try again. It is blank for a file, and once it has been imported."""
        return self.upload.read_text("utf-8") if self.is_pasted and self.upload.exists() else ""

    @property
    def answers(self) -> Answers:
        return Answers(**json.loads((self.folder / "answers.json").read_text()))

    @property
    def progress(self) -> dict[str, Any]:
        return read_json(self.folder / "progress.json")

    @property
    def outcome(self) -> dict[str, Any]:
        """A `preview`, the `report` of an import, or nothing if the work never finished."""
        return read_json(self.folder / "outcome.json")

    @property
    def preview(self) -> ImportPreview | None:
        return ImportPreview.from_json(self.outcome.get("preview", {}))

    @property
    def stop(self) -> StopReason | None:
        return next((stop for stop in StopReason if self._stop_file(stop).exists()), None)

    @property
    def sheets_left(self) -> list[str]:
        return self.answers.sheets_left if self.upload.exists() else []

    @property
    def running(self) -> bool:
        return background.is_held(self.folder / "lock")

    def start(self, answers: Answers, *, store: bool = False) -> None:
        """Check the file, or import it. Does nothing if it is busy or done, as after a double click."""
        with self._alone() as lock:
            if not lock or "report" in self.outcome:
                return
            shown = self.preview if store else None
            # In this order, a disk that fills cannot leave new answers beside the preview of the old ones.
            (self.folder / "outcome.json").unlink(missing_ok=True)
            for stop in StopReason:
                self._stop_file(stop).unlink(missing_ok=True)
            with self.noting_why_it_stops():
                self._write("answers", asdict(answers))
                self._write("asked", asdict(shown.asked) if shown else {})
                self._write("progress", {"storing": store, "step": _("Starting"), "done": 0, "total": 0})
                if not store and self._is_quick_to_check():
                    self.work(dry_run=True)
                else:
                    self.hand_over(lock, dry_run=not store)

    @contextmanager
    def noting_why_it_stops(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._note(StopReason.caused_by(error))
            raise

    def hand_over(self, lock: IO[str], *, dry_run: bool) -> None:
        """Start the process that does the work. It inherits the lock, and so holds it until it ends."""
        arguments = ["import", self.kind.name, str(self.upload), "--job", str(self.folder)]
        if dry_run:
            arguments.append("--dry-run")
        background.start_command(arguments, lock)

    @keeping_members()
    def work(self, *, dry_run: bool) -> None:
        def report_progress(step: str, done: int, total: int) -> None:
            # The database may have room when this folder has none.
            with suppress(OSError):
                self._write("progress", {"storing": not dry_run, "step": step, "done": done, "total": total})

        data, answers = self.upload.read_bytes(), self.answers
        with progress.watched(report_progress):
            progress.announce(_("Reading the file"))
            if dry_run:
                self._write("outcome", {"preview": self._make_preview(data, answers).as_json()})
                return
            try:
                self._import(data, answers)
            except Refusal as refusal:
                self._preview_again(data, answers, refusal)

    def _make_preview(self, data: bytes, answers: Answers) -> ImportPreview:
        return preview_of(self.kind, data, self.label, self._options(answers))

    def _import(self, data: bytes, answers: Answers) -> None:
        record: Import | None = None

        def before_storing(options: ImportOptions) -> None:
            nonlocal record
            record = options.record
            previewed = read_json(self.folder / "asked.json")
            if previewed and not AskedInPreview(**previewed).covers(AskedInPreview.in_planning(options)):
                raise _AskedSince

        options = self._options(answers)
        lines = import_table(self.kind, data, self.label, options, before_storing=before_storing, file_name=self.source)
        try:
            self._write("outcome", {"report": list(map(for_browser, lines)), "import": record.pk if record else None})
        except OSError:
            self._note(StopReason.STORED_WITHOUT_REPORT)
            raise
        if not answers.sheets_left:
            self.upload.unlink(missing_ok=True)

    def _preview_again(self, data: bytes, answers: Answers, refusal: Refusal) -> None:
        """A file that was ready is refused only if the club has changed since its preview."""
        preview = self._make_preview(data, answers)
        if preview.ready and not isinstance(refusal, _AskedSince):
            preview = ImportPreview(refusal=[problem.message for problem in refusal.problems])
        preview.club_changed = True
        self._write("outcome", {"preview": preview.as_json()})

    def discard(self) -> None:
        with suppress(FileNotFoundError), self._alone() as lock:
            if lock:
                shutil.rmtree(self.folder, ignore_errors=True)

    def _is_quick_to_check(self) -> bool:
        return self.upload.stat().st_size < CHECKED_AT_ONCE and not is_workbook(self.upload.read_bytes())

    def _stop_file(self, stop: StopReason) -> Path:
        return self.folder / f"stopped-{stop}"

    def _note(self, stop: StopReason) -> None:
        """The reason is the name of an empty file, which a full disk has room for. The first reason stands."""
        with suppress(OSError):
            if self.stop is None:
                self._stop_file(stop).touch()

    def _options(self, answers: Answers) -> ImportOptions:
        """The preview lists the new members before anything is stored, which stands for --create."""
        by = Member.objects.filter(pk=self.owner_id).first()
        if by is None:
            raise Refusal(_("The member who began this import has been merged or deleted, so nothing was imported."))
        return ImportOptions(
            create=by.is_committee,
            member=answers.member or None,
            date_order=answers.date_order or None,
            flags=answers.flags,
            arrangement=Arrangement(
                sheet=answers.sheet or None,
                columns=answers.columns,
                no_headings=answers.no_headings,
                as_table=answers.as_table,
                expects_shape=answers.expects_shape,
            ),
            same=answers.same,
            by=by,
            encoding=answers.encoding or None,
            questions=ImportQuestions(answers.decided, in_browser=True),
        )

    def _alone(self) -> AbstractContextManager[IO[str] | None]:
        return background.held_alone(self.folder / "lock")

    def _write(self, name: str, content: dict[str, Any]) -> None:
        # With its folder deleted, the work can still finish. There is only nobody to tell.
        with suppress(FileNotFoundError):
            write_json(self.folder / f"{name}.json", content)


def clear_old_jobs() -> None:
    """Uploads hold people's details and can be large."""
    too_old = time.time() - KEPT_SECONDS
    for folder in jobs_folder().glob("*"):
        with suppress(FileNotFoundError):
            if job := Job.whole(folder):
                if (folder / "job.json").stat().st_mtime < too_old:
                    job.discard()
            elif folder.stat().st_mtime < too_old:
                shutil.rmtree(folder, ignore_errors=True)


def _make_room(by: Member) -> None:
    """Each person works on one upload at a time, and only their last few are kept."""
    found = []
    for folder in jobs_folder().glob(f"{by.pk}-*"):
        with suppress(FileNotFoundError):
            if job := Job.whole(folder):
                found.append(((folder / "job.json").stat().st_mtime, job))
    own = [job for _made, job in sorted(found, key=lambda each: each[0])]
    if busy := [job for job in own if job.running]:
        raise Refusal(_("%(file)s is still being worked on. Wait for it to finish.") % {"file": busy[0].label})
    for job in own[: 1 - MOST_KEPT_EACH]:
        job.discard()
