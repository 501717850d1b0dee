"""Receipts are files in the data folder, so that keeping one never waits for the database's write lock."""

import fcntl
import json
import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils.crypto import salted_hmac

from clubhouse.data_folder.member_lock import members_let_go

log = logging.getLogger(__name__)

SECONDS_KEPT = 3600


class KeptMessage(NamedTuple):
    """One of Django's messages. A receipt's file holds it as a list."""

    level: int
    words: str
    tags: str


@dataclass(frozen=True)
class FormReceipt:
    """How a form was answered.

    `session` stands for the browser's session afterwards. Where the form began that session, as signing in does,
    `member_id` says for whom, and `password` stands for the password that they had. `values` stands for what was sent.
    """

    location: str
    messages: list[KeptMessage]
    session: str
    member_id: int | None = None
    password: str = ""
    values: str = ""


def keyed_digest(*secrets: object) -> str:
    """A name for values that must not be readable from it, such as a password."""
    return salted_hmac(__name__, repr(secrets), algorithm="sha256").hexdigest()


def folder() -> Path:
    return Path(settings.DATA_FOLDER, "receipts")


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Wait for any other request that holds this name. The lock goes with its process, so a crash leaves none."""
    folder().mkdir(mode=0o700, exist_ok=True)
    with (folder() / name).open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            # The request that holds it may be a merge, which waits until no other request is at work.
            with members_let_go():
                fcntl.flock(file, fcntl.LOCK_EX)
        if _is_old(os.fstat(file.fileno())):
            # Otherwise it would be cleared away while it is held, and the next request would not wait.
            file.truncate(0)
            os.utime(file.fileno())
        yield


def read(name: str) -> FormReceipt | None:
    path = folder() / name
    try:
        if _is_old(path.stat()):
            return None
        stored = json.loads(path.read_text())
    except (FileNotFoundError, json.JSONDecodeError):
        # The file is empty until the form is accepted, and a full disk can cut it short.
        return None
    stored["messages"] = [KeptMessage(*message) for message in stored["messages"]]
    return FormReceipt(**stored)


def is_latest(name: str, receipt: FormReceipt) -> bool:
    """Whether no other form has been accepted since, in the same session."""
    try:
        return _latest_of(receipt).read_text() == name
    except FileNotFoundError:
        return True


def keep(name: str, receipt: FormReceipt) -> None:
    try:
        (folder() / name).write_text(json.dumps(asdict(receipt)))
        _latest_of(receipt).write_text(name)
    except OSError as error:
        # The change itself is saved, so the person must not be shown an error.
        log.warning("Cannot keep a form's receipt: %s", error.strerror)


def discard(name: str) -> None:
    """The file stays, because it is also the lock."""
    os.truncate(folder() / name, 0)


def clear_old_receipts() -> None:
    for path in folder().glob("*"):
        with suppress(FileNotFoundError):
            if _is_old(path.stat()):
                path.unlink()


def _latest_of(receipt: FormReceipt) -> Path:
    return folder() / f"latest-{receipt.session}"


def _is_old(file: os.stat_result) -> bool:
    return time.time() - file.st_mtime > SECONDS_KEPT
