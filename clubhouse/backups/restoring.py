"""Putting a backup in the club's place.

It is first loaded into a scratch SQLite database, at the migrations that it was made under, and there checked and
upgraded. Only then is the club's own database emptied and filled from that, in one transaction.
"""

import json
import re
import shutil
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import DatabaseError, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.exceptions import InconsistentMigrationHistory
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.backups import claims, layout, upgrading
from clubhouse.backups.saving import applied_migrations, kept_path, save_backup
from clubhouse.data_folder import disk
from clubhouse.data_folder.member_lock import removing_members
from clubhouse.database.bulk import insert_rows
from clubhouse.errors import Refusal
from clubhouse.models import Club, Course, Member
from clubhouse.services import pictures, progress, upkeep
from clubhouse.services.notices.silence import telling_nothing_again

SQLITE_FILE = b"SQLite format 3\0"
PICTURE_NAME = re.compile(r"\w[\w.-]{0,99}", re.ASCII)
# All that a file which is cut short, altered or not ours can make the loading raise.
DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    OSError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ArithmeticError,
    ValidationError,
    DatabaseError,
    InconsistentMigrationHistory,
    sqlite3.Error,
)


class DamagedBackup(Refusal):
    @classmethod
    def caused_by(cls, error: Exception, source: str) -> "DamagedBackup":
        words = _("%(path)s is damaged, or is not a Clubhouse backup (%(cause)s). Nothing was changed.")
        return cls(words % {"path": source, "cause": _cause(error)})


def restore(path: Path, *, replace: bool) -> list[str]:
    """Returns the lines of the report."""
    with claims.sole_use() as claim, _scratch_folder(scratch_path()) as scratch:
        staged = scratch / "club.sqlite3"
        with _refusing_without_room(), _as_default_database(staged):
            picture_names = _load_and_upgrade(path, scratch, str(path))
        report = []
        if has_club():
            if not replace:
                raise Refusal(
                    _(
                        "The backup is sound, but there is already a club here, which it would overwrite. "
                        "To do that, add --replace. Nothing was changed."
                    )
                )
            with _refusing_without_room():
                kept = kept_path("restore", "zip")
                save_backup(kept)
            report.append(_("The club that was here is saved in %(path)s.") % {"path": kept})
        upgrading.upgrade()
        with _swapping_pictures(scratch / "pictures", picture_names):
            _replace_club_with(staged, claim)
        return [*report, restored_in_words()]


def restore_into_empty_club(path: Path, *, source: str) -> None:
    """For the set-up page, while the site runs. The caller holds the upload's lock. `source` is the file's own name."""
    with claims.share_for_upload() as claim, _scratch_folder(scratch_path()) as scratch:
        staged = scratch / "club.sqlite3"
        progress.announce(_("Checking the backup"))
        with _refusing_without_room(), _as_default_database(staged):
            picture_names = _load_and_upgrade(path, scratch, source)
        progress.announce(_("Putting the club in place"))
        # A form or an import that was already under way finishes first, and is then seen.
        with removing_members(), _swapping_pictures(scratch / "pictures", picture_names):
            _replace_club_with(staged, claim, only_if_empty=True)


@contextmanager
def trial_restore(path: Path, scratch: Path, source: str, once_loaded: Callable[[], None]) -> Iterator[None]:
    """All of a restore but replacing the club. Inside the block, and `once_loaded`, queries go to the restored copy."""
    with _as_default_database(scratch / "club.sqlite3"):
        _load_and_upgrade(path, scratch, source, once_loaded)
        yield


def restored_in_words() -> str:
    members = Member.objects.count()
    words = ngettext("Restored %(club)s, with %(count)s member.", "Restored %(club)s, with %(count)s members.", members)
    return words % {"club": Club.current(), "count": f"{members:,}"}


def scratch_path() -> Path:
    """One name, so that the next restore or start of the site clears away what a killed restore left."""
    return Path(settings.DATA_FOLDER) / ".restoring"


@contextmanager
def _refusing_without_room() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not disk.may_be_full(error):
            raise
        if disk.is_full(error):
            words = _(
                "The disk that holds %(folder)s is full. Make room on it, and restore again. Nothing was changed."
            )
        else:
            words = _(
                "Cannot write in %(folder)s. Check that its disk has room, and restore again. Nothing was changed."
            )
        raise Refusal(words % {"folder": settings.DATA_FOLDER}) from error


def has_club() -> bool:
    """A site that was started and never set up is not one."""
    tables = connection.introspection.table_names() if applied_migrations() else []
    return any(model._meta.db_table in tables and model._base_manager.exists() for model in (Member, Course))


@contextmanager
def _scratch_folder(path: Path) -> Iterator[Path]:
    shutil.rmtree(path, ignore_errors=True)
    with _refusing_without_room():
        path.mkdir()
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)


def _scratch_database(path: Path, alias: str = "default") -> DatabaseWrapper:
    engine = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"},
    }
    database = DatabaseWrapper({**connection.settings_dict, **engine}, alias)
    setattr(database, upgrading.SCRATCH, True)
    return database


@contextmanager
def _as_default_database(path: Path) -> Iterator[None]:
    """Make it the default database, which is the only one that migrations and replays know of."""
    real = connections["default"]
    connections["default"] = _scratch_database(path)
    ContentType.objects.clear_cache()
    try:
        yield
    finally:
        connection.close()
        connections["default"] = real
        ContentType.objects.clear_cache()


def _cause(error: Exception) -> str:
    """An error's own text, cut to fit between brackets in a sentence."""
    return " ".join(str(error).split())[:200].rstrip(".")


@telling_nothing_again()
def _load_and_upgrade(
    path: Path, scratch: Path, source: str, once_loaded: Callable[[], None] = lambda: None
) -> set[str] | None:
    """Returns its pictures' names, or None for a copy of the database alone, which uses those that are here."""
    picture_names = None
    try:
        with path.open("rb") as file:
            is_database = file.read(len(SQLITE_FILE)) == SQLITE_FILE
    except OSError as error:
        raise Refusal(_("Cannot read %(path)s: %(cause)s.") % {"path": source, "cause": error.strerror}) from error
    try:
        if is_database:
            _load_database(path, source)
        else:
            with ZipFile(path) as archive:
                picture_names = _load_archive(archive, source, scratch / "pictures")
        connection.check_constraints()
    except DAMAGE as error:
        if disk.may_be_full(error):
            raise
        raise DamagedBackup.caused_by(error, source) from error
    once_loaded()
    progress.announce(_("Bringing it up to date"))
    call_command("migrate", interactive=False, verbosity=0)
    upkeep.recalculate(stale_only=True)
    return picture_names


def _load_database(path: Path, source: str) -> None:
    """The copy that an upgrade makes."""
    connection.ensure_connection()
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as copy:
        copy.backup(connection.connection)
    require_integrity()
    _require_ours(layout.known_migrations(applied_migrations(), source))


def require_integrity() -> None:
    """Of the scratch database."""
    [(verdict,)] = connection.connection.execute("PRAGMA integrity_check(1)")
    if verdict != "ok":
        raise ValueError(verdict)


def _require_ours(migrations: Sequence[layout.Migration]) -> None:
    if all(app != Club._meta.app_label for app, _name in migrations):
        raise ValueError(_("it holds no club"))


def _load_archive(archive: ZipFile, source: str, picture_folder: Path) -> set[str]:
    manifest = json.loads(archive.read(layout.MANIFEST))
    if manifest["product"] != layout.PRODUCT:
        raise ValueError(_("another program made it"))
    if manifest["format"] > layout.FORMAT:
        words = _("%(source)s was made by a newer release of Clubhouse. Upgrade Clubhouse first.")
        raise Refusal(words % {"source": source})
    migrations = layout.known_migrations(map(tuple, manifest["migrations"]), source)
    _require_ours(migrations)

    picture_folder.mkdir()
    for name in manifest["pictures"]:
        if not PICTURE_NAME.fullmatch(name):
            raise ValueError(_("a picture has a name that Clubhouse never gives"))
        with archive.open(layout.PICTURES + name) as packed, (picture_folder / name).open("wb") as file:
            shutil.copyfileobj(packed, file)

    models = _create_tables(migrations)
    with _emptied(list(models.values())):
        for label, model in models.items():
            if model._meta.app_label not in layout.NOT_CARRIED:
                table = manifest["tables"][label]
                _fill(model, _rows_in(archive, label, table, model), table["rows"])
    return set(manifest["pictures"])


def _create_tables(migrations: Sequence[layout.Migration]) -> dict[str, type[Model]]:
    """Make the tables as these migrations leave them, since running the migrations in turn would take seconds."""
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [(step, backwards) for step, backwards in everything if (step.app_label, step.name) in migrations]
    executor.migrate(migrations, plan, fake=True)
    MigrationExecutor(connection).loader.check_consistent_history(connection)
    models = layout.models_after(migrations)
    with connection.schema_editor() as editor:
        for model in models.values():
            # The table of a many-to-many field is made with the model that has the field.
            if not model._meta.auto_created:
                editor.create_model(model)
    return models


def _rows_in(archive: ZipFile, label: str, table: dict[str, Any], model: type[Model]) -> Iterator[list[Any]]:
    """Reading a part to its end checks its checksum."""
    order = [table["columns"].index(field.attname) for field in layout.fields_of(model)]
    count = 0
    with archive.open(layout.table_file(label)) as file:
        for line in file:
            row = json.loads(line)
            count += 1
            yield [row[position] for position in order]
    if count != table["rows"]:
        words = ngettext(
            "%(table)s has %(count)s row, and should have %(expected)s",
            "%(table)s has %(count)s rows, and should have %(expected)s",
            count,
        )
        raise ValueError(words % {"table": label, "count": count, "expected": table["rows"]})


def _fill(model: type[Model], rows: Iterable[Sequence[Any]], count: int) -> None:
    fields = layout.fields_of(model)
    converters = [layout.for_database(field) for field in fields]
    tracked = progress.track(rows, _("Loading %(table)s") % {"table": model._meta.verbose_name_plural}, count)
    insert_rows(
        model, fields, ([convert(value) for convert, value in zip(converters, row, strict=True)] for row in tracked)
    )


@contextmanager
def _emptied(models: Sequence[type[Model]], first: Callable[[], None] = lambda: None) -> Iterator[None]:
    """One transaction, in which these tables start empty and can be filled in any order.

    `first` is called before they are emptied, when nothing else can write to them.
    """
    tables = [connection.ops.quote_name(model._meta.db_table) for model in models]
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"LOCK TABLE {', '.join(tables)}")
        first()
        if connection.vendor == "postgresql":
            cursor.execute(f"TRUNCATE {', '.join(tables)}")
        else:
            for table in tables:
                cursor.execute(f"DELETE FROM {table}")
        yield


@contextmanager
def _emptied_if_unused(models: Sequence[type[Model]]) -> Iterator[None]:
    """A backup of a club that has no admin leaves the set-up link working."""
    setup_key = Club.current().setup_key
    with _emptied(models, first=_require_no_club):
        yield
        if not Member.objects.admins().exists():
            Club.objects.update_or_create(defaults={"setup_key": setup_key})


def _require_no_club() -> None:
    if has_club():
        raise Refusal(_("Somebody has added to this site meanwhile, so the backup was not restored."))


@contextmanager
def _swapping_pictures(source: Path, names: set[str] | None) -> Iterator[None]:
    """Pictures have random names, so the new ones can go in before the block and the old ones go after it."""
    folder = pictures.folder()
    folder.mkdir(exist_ok=True)
    old = {path.name for path in folder.iterdir()}
    new = old if names is None else names
    try:
        for name in names or ():
            (source / name).replace(folder / name)
        yield
    except Refusal:
        pictures.remove_files(new - old)
        raise
    except (OSError, DatabaseError) as error:
        pictures.remove_files(new - old)
        if disk.may_be_full(error):
            words = _("The restore could not finish (%(cause)s). Check that the disk has room. The club is as it was.")
        else:
            words = _("The restore could not finish (%(cause)s). The club is as it was.")
        raise Refusal(words % {"cause": _cause(error)}) from error
    pictures.remove_files(old - new)


def _replace_club_with(staged: Path, claim: claims.Claim, *, only_if_empty: bool = False) -> None:
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    connections["staged"] = _scratch_database(staged, "staged")
    try:
        with _emptied_if_unused(models) if only_if_empty else _emptied(models):
            for model in models:
                if model._meta.app_label not in layout.NOT_CARRIED:
                    # If a row is refused, the reading must end before its database is closed.
                    with closing(layout.rows_of(model, "staged")) as rows:
                        _fill(model, rows, 0)
                    _carry_on_numbering(model)
            # If PostgreSQL has restarted since the restore began, a site may have got in.
            claim.confirm()
    finally:
        connections["staged"].close()
        del connections["staged"]


def _carry_on_numbering(model: type[Model]) -> None:
    """SQLite does this itself. A sequence is outside the transaction, so it is only ever moved forward."""
    if connection.vendor == "postgresql" and (key := model._meta.auto_field):
        table, column = model._meta.db_table, key.column or ""
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT setval(sequence, GREATEST(nextval(sequence), (SELECT MAX({connection.ops.quote_name(column)}) "
                f"FROM {connection.ops.quote_name(table)}))) FROM pg_get_serial_sequence(%s, %s) AS sequence",
                [table, column],
            )
