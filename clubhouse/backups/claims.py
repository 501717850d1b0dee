"""Keeping a restore apart from everything else that uses the club.

The site and each command hold a shared claim, and a restore holds the only one. A claim is a lock in the data folder
and, for servers that share a database but no folder, another in PostgreSQL. Both end with the process, however it dies.

A restore from the set-up page cannot have the only claim, since the site that serves that page has one. It takes a
share, and holds a lock of its own, which makes the site and any new command refuse as during any other restore.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import OperationalError, connection
from django.utils.translation import gettext as _

from clubhouse.data_folder import background
from clubhouse.errors import Refusal

if TYPE_CHECKING:
    from clubhouse.database.postgresql.locks import DatabaseLock


class ClubInUse(Refusal):
    """Another process's claim is in the way."""


class Claim:
    def __init__(self, *, exclusive: bool) -> None:
        self._exclusive = exclusive
        self._on_postgresql = connection.vendor == "postgresql"
        self._database_lock: DatabaseLock | None = None
        self._changing = Lock()
        self._file = self._lock_folder()

    def confirm(self) -> None:
        """Take PostgreSQL's lock if it is not held, as after the database has restarted. Otherwise it sends nothing."""
        if not self._on_postgresql:
            return
        with self._changing:
            if self._database_lock and not self._database_lock.is_lost:
                return
        # PostgreSQL's driver is an optional extra.
        from clubhouse.database.postgresql.locks import DatabaseLock

        taken = DatabaseLock.take(exclusive=self._exclusive)
        if taken is None:
            raise self._refusal()
        self._keep(taken)

    def release(self) -> None:
        self._keep(None)
        os.close(self._file)

    def _keep(self, lock: "DatabaseLock | None") -> None:
        with self._changing:
            if self._database_lock:
                self._database_lock.release()
            self._database_lock = lock

    def _lock_folder(self) -> int:
        # A network disk wants the file open for writing only for an exclusive lock.
        access, kind = (os.O_RDWR, fcntl.LOCK_EX) if self._exclusive else (os.O_RDONLY, fcntl.LOCK_SH)
        file = os.open(Path(settings.DATA_FOLDER) / ".club.lock", access | os.O_CREAT, 0o666)
        try:
            fcntl.flock(file, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(file)
            raise self._refusal() from None
        return file

    def _refusal(self) -> ClubInUse:
        if self._exclusive:
            return ClubInUse(
                _(
                    "This club is in use, by the site or by another clubhouse command, and a restore would lose what "
                    "they save. Stop the site on every server, let any command finish, and restore again. "
                    "Nothing was changed."
                )
            )
        return _being_restored()


def _being_restored() -> ClubInUse:
    return ClubInUse(_("The club is being restored from a backup. Nothing was changed. Try again when that ends."))


def upload_lock_path() -> Path:
    """The file is made by the first restore from the set-up page, and then stays."""
    return Path(settings.DATA_FOLDER) / ".uploaded-backup.lock"


def is_upload_being_restored() -> bool:
    return background.is_held(upload_lock_path())


_shared: Claim | None = None


def share_club() -> None:
    """Keep any restore out for the rest of this process's life, and that of the workers that it forks."""
    global _shared
    if _shared is None:
        _shared = Claim(exclusive=False)
    # The site may start before its database does, and a command reports the fault at its first query.
    with suppress(OperationalError):
        confirm_share()


def confirm_share() -> None:
    if is_upload_being_restored():
        raise _being_restored()
    if _shared:
        _shared.confirm()


@contextmanager
def sole_use() -> Iterator[Claim]:
    """This process's own share, which it has in `clubhouse shell`, is set aside meanwhile."""
    global _shared
    set_aside = _shared
    _shared = None
    if set_aside:
        set_aside.release()
    try:
        claim = Claim(exclusive=True)
        try:
            claim.confirm()
            yield claim
        finally:
            claim.release()
    finally:
        if set_aside:
            share_club()


@contextmanager
def share_for_upload() -> Iterator[Claim]:
    """Keeps any other restore out, even if the site stops meanwhile."""
    claim = Claim(exclusive=False)
    try:
        claim.confirm()
        yield claim
    finally:
        claim.release()
