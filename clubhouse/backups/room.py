"""Work that nobody is watching must leave room on the disk for scores."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.services import pictures, progress

BYTES_LEFT_FREE = 200 * 2**20


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def bytes_in(paths: Iterable[Path]) -> int:
    total = 0
    for path in paths:
        with suppress(FileNotFoundError):
            total += path.stat().st_size
    return total


def picture_bytes() -> int:
    return bytes_in(pictures.folder().glob("*"))


def database_bytes() -> int:
    if connection.vendor == "sqlite":
        return bytes_in([Path(connection.settings_dict["NAME"])])
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        return int(cursor.fetchone()[0])


@contextmanager
def leaving_room(folder: Path, at_least: int) -> Iterator[None]:
    """For work that will write `at_least` this many bytes there. It is stopped if room runs short."""
    _require_room(folder, at_least)
    # Saving and loading tables report their progress several times a second, which is when the disk is looked at.
    with progress.watched(lambda step, done, total: _require_room(folder, 0)):
        yield


def _require_room(folder: Path, needed: int) -> None:
    free = free_bytes(folder)
    if free < needed + BYTES_LEFT_FREE:
        words = _("The disk that holds %(folder)s is too full. It has %(free)s free, and needs over %(needed)s.")
        sizes = {"free": filesizeformat(free), "needed": filesizeformat(needed + BYTES_LEFT_FREE)}
        raise Refusal(words % {"folder": folder, **sizes})
