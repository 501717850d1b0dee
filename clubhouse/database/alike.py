"""Doing one thing to very many rows, in one statement. Django prepares each id of a long list by itself, slowly."""

import json
from collections.abc import Iterable

from django.db import connection
from django.db.models import Model
from django.db.models.expressions import RawSQL


def among(ids: Iterable[int]) -> RawSQL:
    """For a lookup such as `filter(pk__in=among(ids))`, with any number of ids."""
    return RawSQL(*_select_ids(ids))


def insert_for_each(draft: Model, key: str, ids: Iterable[int]) -> None:
    """Insert one copy of an unsaved row for each id, with that id in the foreign key of this name."""
    options, quote = draft._meta, connection.ops.quote_name
    shared = [field for field in options.concrete_fields if field is not options.auto_field and field.name != key]
    [key_field] = [field for field in options.concrete_fields if field.name == key]
    columns = ", ".join(quote(field.column or "") for field in [*shared, key_field])
    values = [field.get_db_prep_save(field.pre_save(draft, True), connection) for field in shared]
    select_ids, parameters = _select_ids(ids)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {quote(options.db_table)} ({columns}) "
            f"SELECT {'%s, ' * len(shared)}ids.value FROM ({select_ids}) AS ids",
            [*values, *parameters],
        )


def delete_rows(model: type[Model], ids: Iterable[int]) -> None:
    """It reads no row, and follows no `on_delete`. So first see to whatever points at them."""
    options, quote = model._meta, connection.ops.quote_name
    select_ids, parameters = _select_ids(ids)
    with connection.cursor() as cursor:
        cursor.execute(
            f"DELETE FROM {quote(options.db_table)} WHERE {quote(options.pk.column or '')} IN ({select_ids})",
            parameters,
        )


def _select_ids(ids: Iterable[int]) -> tuple[str, list[str]]:
    listed = [json.dumps(sorted(ids))]
    if connection.vendor == "postgresql":
        return "SELECT value::bigint FROM json_array_elements_text(%s::json)", listed
    return "SELECT value FROM json_each(%s)", listed
