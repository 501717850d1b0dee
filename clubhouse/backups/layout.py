"""What a backup file holds. Every later release reads format 1, so add to this and change nothing.

    manifest.json              the format, the migrations that had been applied, and each table's columns and count
    tables/APP.MODEL.jsonl     a JSON list for each row
    pictures/NAME

The tables are those that the manifest's migrations make, so a backup needs no knowledge of any app.
"""

import base64
from collections.abc import Callable, Collection, Generator, Iterable
from datetime import date, time, timedelta
from typing import Any

from django.db import connections
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, JSONField, Model
from django.utils.duration import duration_iso_string
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal

FORMAT = 1
PRODUCT = "clubhouse"
MANIFEST = "manifest.json"
PICTURES = "pictures/"
# Who is signed in and who is locked out. A stolen backup must not be a way in.
# The jobs and mail that were waiting, too, which a restore must not do again.
# And the health of the site, which is not that of the next.
NOT_CARRIED = ("sessions", "axes", "django_tasks_database", "mail", "health")

Migration = tuple[str, str]


def table_file(label: str) -> str:
    return f"tables/{label}.jsonl"


def known_migrations(applied: Iterable[Migration], what: str) -> list[Migration]:
    """Refuses what a later release made, since some of it would be left behind. `what` names the file or database."""
    loader, migrations = MigrationLoader(None), sorted(applied)
    if newer := [f"{app}.{name}" for app, name in migrations if (app, name) not in loader.disk_migrations]:
        words = _(
            "%(source)s was made by a newer release of Clubhouse (it has %(migration)s). Upgrade Clubhouse first."
        )
        raise Refusal(words % {"source": what, "migration": newer[0]})
    return [each for each in migrations if each in loader.graph.nodes]


def models_after(migrations: Collection[Migration]) -> dict[str, type[Model]]:
    """By label, as they were once these migrations had run."""
    apps = MigrationLoader(None).project_state(list(migrations)).apps
    models = apps.get_models(include_auto_created=True)
    return {model._meta.label_lower: model for model in models if model._meta.managed and not model._meta.proxy}


def fields_of(model: type[Model]) -> list[Field]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def rows_of(model: type[Model], using: str = "default") -> Generator[tuple[Any, ...], None, None]:
    columns = [field.attname for field in fields_of(model)]
    yield from model._base_manager.using(using).order_by("pk").values_list(*columns).iterator(chunk_size=2000)


def to_json(value: object) -> str:
    """Unlike Django's own encoder, this keeps a time's microseconds."""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return str(value)


def for_database(field: Field) -> Callable[[Any], Any]:
    """From a value as Python or the backup has it, to the form that the present connection takes."""
    database = connections["default"]
    if isinstance(field, JSONField):
        return lambda value: field.get_db_prep_save(value, database)
    return lambda value: None if value is None else field.get_db_prep_save(field.to_python(value), database)
