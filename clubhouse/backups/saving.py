"""Writing a backup. Nothing here changes the database, or makes a writer wait."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, is_zipfile

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.backups import drafts, layout
from clubhouse.data_folder import opening
from clubhouse.errors import Refusal
from clubhouse.services import pictures, progress


def applied_migrations() -> list[layout.Migration]:
    # Connecting to SQLite would create the file.
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return []
    return list(MigrationRecorder(connection).applied_migrations())


def write_backup(out: IO[bytes]) -> dict[str, Any]:
    """The club as it was at one instant. Returns the manifest."""
    if not applied_migrations():
        words = _("There is no club in %(folder)s to back up. Check CLUBHOUSE_DATA and DATABASE_URL.")
        raise Refusal(words % {"folder": settings.DATA_FOLDER})
    with ZipFile(out, "w", ZIP_DEFLATED, strict_timestamps=False) as archive, _snapshot():
        # A picture's file is removed after its row, and under this lock. So every row that is seen has its file.
        with opening.locked(settings.DATA_FOLDER, "pictures"):
            migrations = layout.known_migrations(
                applied_migrations(),
                # Translators: the subject of "%(source)s was made by a newer release of Clubhouse".
                _("The database"),
            )
            files = sorted(path for path in pictures.folder().glob("*") if path.is_file())
            for path in files:
                archive.write(path, layout.PICTURES + path.name, ZIP_STORED)
        manifest = {
            "product": layout.PRODUCT,
            "format": layout.FORMAT,
            "release": installed_release(),
            "made": timezone.now().isoformat(timespec="seconds"),
            "migrations": migrations,
            "pictures": [path.name for path in files],
            "tables": {
                label: _write_table(archive, label, model)
                for label, model in layout.models_after(migrations).items()
                if model._meta.app_label not in layout.NOT_CARRIED
            },
        }
        archive.writestr(layout.MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def save_backup(path: Path) -> dict[str, Any]:
    if path.exists() and not path.is_file():
        raise Refusal(_("%(path)s is not a file. Name one, such as club-backup.zip.") % {"path": path})
    if path.exists() and path.resolve().parent == Path(settings.DATA_FOLDER).resolve() and not is_zipfile(path):
        raise Refusal(_("%(path)s is one of the club's own files. Choose another name.") % {"path": path})
    with _refusing_if_unwritable(path), drafts.unseen_draft(path) as file:
        return write_backup(file)


def kept_folder() -> Path:
    return Path(settings.DATA_FOLDER) / "backups"


def kept_path(occasion: str, ending: str) -> Path:
    """Where to put the backup that is made by itself before an upgrade or a restore."""
    folder = kept_folder()
    folder.mkdir(exist_ok=True)
    return folder / f"before-{occasion}-{timezone.now():%Y-%m-%d-%H%M%S}.{ending}"


def copy_sqlite(path: Path) -> None:
    """The database's own file, which the release that made it can still open."""
    connection.ensure_connection()
    with _refusing_if_unwritable(path), drafts.named_draft(path) as file, closing(sqlite3.connect(file.name)) as copy:
        try:
            # A journal would be one more file for a kill to leave, and a failed draft is thrown away whole.
            copy.execute("PRAGMA journal_mode=OFF")
            connection.connection.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.Error as error:
            raise _cannot_write(path, str(error)) from error


def _cannot_write(path: Path, cause: str | None) -> Refusal:
    return Refusal(_("Cannot write %(path)s: %(cause)s.") % {"path": path, "cause": cause})


@contextmanager
def _refusing_if_unwritable(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _cannot_write(path, error.strerror) from error


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every query inside sees the database as the first one did."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        # `atomic` would take SQLite's write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def _write_table(archive: ZipFile, label: str, model: type[Model]) -> dict[str, Any]:
    encode = json.JSONEncoder(default=layout.to_json, separators=(",", ":")).encode
    count = 0
    with archive.open(layout.table_file(label), "w", force_zip64=True) as file:
        for row in progress.track(layout.rows_of(model), _("Saving %(table)s") % {"table": label}, 0):
            file.write(encode(row).encode() + b"\n")
            count += 1
    return {"columns": [field.attname for field in layout.fields_of(model)], "rows": count}


def installed_release() -> str:
    try:
        return version("clubhouse")
    except PackageNotFoundError:
        return ""
