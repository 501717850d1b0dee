"""Building something once, through the services, and giving later tests a copy of its rows, which is far quicker."""

import pickle

from django.apps import apps
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.db import connection

from clubhouse.backups.layout import fields_of

_kept = {}


def built_or_copied(build, circumstances):
    """What `build` returns. In an empty club it must add the same rows whenever `circumstances` are the same."""
    # Outside a transaction, building also sets off whatever waits for a commit.
    if not connection.in_atomic_block:
        return build()
    if circumstances in _kept:
        rows_by_model, pickled = _kept[circumstances]
        if _those_with_rows(list(rows_by_model)):
            return build()
        _insert(rows_by_model)
        return pickle.loads(pickled)
    was_empty = not _those_with_rows(_models())
    built = build()
    if was_empty:
        _kept[circumstances] = {model: _rows(model) for model in _those_with_rows(_models())}, pickle.dumps(built)
    return built


def _models():
    """All but those that migrating fills."""
    models = apps.get_models(include_auto_created=True)
    return [model for model in models if not model._meta.proxy and model not in (ContentType, Permission)]


def _those_with_rows(models):
    parts = (f"SELECT {place} WHERE EXISTS (SELECT 1 FROM {_table(model)})" for place, model in enumerate(models))
    with connection.cursor() as cursor:
        return [models[place] for (place,) in cursor.execute(" UNION ALL ".join(parts)).fetchall()]


def _rows(model):
    """As the database's driver gives and takes them."""
    with connection.cursor() as cursor:
        return cursor.execute(f"SELECT {_columns(model)} FROM {_table(model)} ORDER BY 1").fetchall()


def _insert(rows_by_model):
    with connection.cursor() as cursor:
        for model, rows in rows_by_model.items():
            places = ", ".join(f"({', '.join(['%s'] * len(row))})" for row in rows)
            values = [value for row in rows for value in row]
            cursor.execute(f"INSERT INTO {_table(model)} ({_columns(model)}) VALUES {places}", values)


def _table(model):
    return connection.ops.quote_name(model._meta.db_table)


def _columns(model):
    return ", ".join(connection.ops.quote_name(field.column) for field in fields_of(model))
