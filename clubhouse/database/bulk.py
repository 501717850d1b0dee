"""Writing many rows while holding the write lock only briefly.

Most of `bulk_create`'s time goes on turning values into the database's form. `Batch` does that beforehand:

    batch = Batch(Round, drafts)    # outside the transaction
    batch.insert()                  # inside it; each draft now has its id
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.db import connections
from django.db.models import Field, Model
from django.utils.translation import gettext as _

from clubhouse.services import progress

# Django's SQLite cursor keeps every row that it is given until the last is inserted.
_ROWS_AT_ONCE = 1000
_ROOMY_CACHE_KB = 32_000


class Batch:
    """Foreign keys are read at the insert, so they may point at rows that were saved in between."""

    def __init__(self, model: type[Model], drafts: Sequence[Model]) -> None:
        self.model, self.drafts = model, drafts
        fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
        self.keys = [field for field in fields if field.is_relation]
        self.plain = [field for field in fields if not field.is_relation]
        database = connections["default"]
        self.values = [
            tuple(_held_once(field.get_db_prep_save(field.pre_save(draft, True), database)) for field in self.plain)
            for draft in progress.track(drafts, _("Getting ready to store"), len(drafts))
        ]

    def insert(self) -> None:
        """The ids ascend in the order of the drafts. The caller holds a transaction."""
        fields = [*self.plain, *self.keys]
        if auto := self.model._meta.auto_field:
            fields.append(auto)
            for draft, pk in zip(self.drafts, _next_ids(self.model, len(self.drafts)), strict=True):
                draft.pk, draft._state.adding = pk, False
        insert_rows(self.model, fields, self._rows(with_ids=auto is not None))

    def _rows(self, *, with_ids: bool) -> Iterator[list[Any]]:
        for draft, values in zip(self.drafts, self.values, strict=True):
            row = [*values, *[_key(draft, field) for field in self.keys]]
            if with_ids:
                row.append(draft.pk)
            yield row


def _held_once(value: Any) -> Any:
    """Many rows have the same date or the same pars, and a copy of that text for each row would fill the memory."""
    return sys.intern(value) if type(value) is str else value


def _key(draft: Model, field: Any) -> Any:
    """The id that a foreign key holds, even if its target was saved only after it was assigned."""
    if getattr(draft, field.attname) is None and (target := field.get_cached_value(draft, None)):
        setattr(draft, field.name, target)
    return getattr(draft, field.attname)


def _next_ids(model: type[Model], count: int) -> Sequence[int]:
    database, table = connections["default"], model._meta.db_table
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, %s)) FROM generate_series(1, %s) ORDER BY 1",
                [table, model._meta.pk.column, count],
            )
            return [pk for (pk,) in cursor.fetchall()]
        cursor.execute("SELECT COALESCE(MAX(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
        [last] = cursor.fetchone()
        return range(last + 1, last + 1 + count)


@contextmanager
def room_for_indexes() -> Iterator[None]:
    """For writing very many rows. With its usual 2 MB, SQLite writes out the same pages of an index again and again."""
    database = connections["default"]
    if database.vendor != "sqlite":
        yield
        return
    database.ensure_connection()
    # Django's own cursor would refuse to put it back in a transaction that has failed.
    [(usual,)] = database.connection.execute("PRAGMA cache_size")
    database.connection.execute(f"PRAGMA cache_size=-{_ROOMY_CACHE_KB}")
    try:
        yield
    finally:
        database.connection.execute(f"PRAGMA cache_size={usual}")


def insert_rows(model: type[Model], fields: Sequence[Field], rows: Iterable[Sequence[Any]]) -> None:
    """`rows` are already in the database's form."""
    database = connections["default"]
    quote = database.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(field.column or '') for field in fields)})"
    with database.cursor() as cursor, database.wrap_database_errors:
        if database.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            statement = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})"
            remaining = iter(rows)
            while some := list(islice(remaining, _ROWS_AT_ONCE)):
                cursor.executemany(statement, some)


def update_rows(model: type[Model], rows: Sequence[Model], names: Iterable[str]) -> None:
    """Save these fields of each row. `bulk_update` builds a CASE for every value, which takes many times as long."""
    if not rows:
        return
    database, wanted = connections["default"], set(names)
    quote = database.ops.quote_name
    fields = [field for field in model._meta.concrete_fields if field.name in wanted or field.attname in wanted]
    assignments = ", ".join(f"{quote(field.column or '')} = %s" for field in fields)
    statement = (
        f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE {quote(model._meta.pk.column or '')} = %s"
    )

    def stored_form(row: Model, field: Field) -> Any:
        return _key(row, field) if field.is_relation else field.get_db_prep_save(getattr(row, field.attname), database)

    with database.cursor() as cursor:
        cursor.executemany(statement, [[*(stored_form(row, field) for field in fields), row.pk] for row in rows])
