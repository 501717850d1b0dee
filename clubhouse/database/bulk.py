"""Writing many rows while holding the write lock only briefly.

Most of `bulk_create`'s time goes on turning values into the database's form. `Batch` does that beforehand:

    batch = Batch(Round, drafts)    # outside the transaction
    batch.insert()                  # inside it; each draft now has its id

Django also prepares each id of a long list by itself, slowly. `among` and `with_ids` name any number of rows at once.
"""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain, compress, cycle, islice
from typing import Any

from django.db import connections, transaction
from django.db.models import Field, Model, Q
from django.db.models.deletion import Collector
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext as _

from clubhouse.services import progress

# Django's SQLite cursor keeps every row that it is given until the last is inserted.
_ROWS_AT_ONCE = 1000
# SQLite sets up its checks once for each statement, which takes as long as inserting a row. It must divide the above.
_ROWS_A_STATEMENT = 100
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
        insert_rows(self.model, fields, self._rows(numbered=auto is not None))

    def _rows(self, *, numbered: bool) -> Iterator[list[Any]]:
        for draft, values in zip(self.drafts, self.values, strict=True):
            row = [*values, *[_key(draft, field) for field in self.keys]]
            if numbered:
                row.append(draft.pk)
            yield row


def _held_once(value: Any) -> Any:
    """Many rows have the same date or the same pars, and a copy of that text for each row would fill the memory."""
    return sys.intern(value) if type(value) is str else value


def _key(draft: Model, field: Any) -> Any:
    """The id that a foreign key holds, even if its target was saved only after it was assigned."""
    # Going through the attribute takes several times as long, and setting it would make the draft forget its target.
    loaded, name = vars(draft), field.attname
    key = loaded[name] if name in loaded else getattr(draft, name)
    if key is None and (target := draft._state.fields_cache.get(field.cache_name)):
        key = loaded[name] = target.pk
    return key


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


def reading_in_chunks() -> AbstractContextManager[object]:
    """For `iterator()` over very many rows. Outside a transaction, PostgreSQL would send them all at once.

    SQLite needs none, and one would hold its write lock.
    """
    return transaction.atomic() if connections["default"].vendor == "postgresql" else nullcontext()


def insert_rows(model: type[Model], fields: Sequence[Field], rows: Iterable[Sequence[Any]]) -> None:
    """`rows` are already in the database's form. The caller holds a transaction, which an error must end."""
    database = connections["default"]
    quote = database.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(field.column or '') for field in fields)})"
    with database.cursor() as cursor, database.wrap_database_errors:
        if database.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            remaining = iter(rows)
            while len(some := list(islice(remaining, _ROWS_AT_ONCE))) == _ROWS_AT_ONCE:
                cursor.executemany(*_as_long_statements(target, some))
            if some:
                cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", some)


def _as_long_statements(target: str, rows: Sequence[Sequence[Any]]) -> tuple[str, list[list[Any]]]:
    """A statement for SQLite that inserts many rows, and its values for each time that it is run."""
    # Python's driver is slow to pass a None, so a column that has nothing else is written into the statement.
    filled = [any(row[place] is not None for row in rows) for place in range(len(rows[0]))]
    one_row = f"({', '.join('%s' if is_filled else 'NULL' for is_filled in filled)})"
    groups = (rows[start : start + _ROWS_A_STATEMENT] for start in range(0, len(rows), _ROWS_A_STATEMENT))
    values = [list(compress(chain.from_iterable(group), cycle(filled))) for group in groups]
    # OR FAIL spares SQLite a copy of each page, with which to take back this statement alone.
    return f"INSERT OR FAIL INTO {target} VALUES {', '.join([one_row] * _ROWS_A_STATEMENT)}", values


def insert_for_each(draft: Model, key: str, ids: Iterable[int]) -> None:
    """Insert one copy of an unsaved row for each id, with that id in the foreign key of this name."""
    database, options = connections["default"], draft._meta
    quote = database.ops.quote_name
    shared = [field for field in options.concrete_fields if field is not options.auto_field and field.name != key]
    [key_field] = [field for field in options.concrete_fields if field.name == key]
    columns = ", ".join(quote(field.column or "") for field in [*shared, key_field])
    values = [field.get_db_prep_save(field.pre_save(draft, True), database) for field in shared]
    select_ids, parameters = _select_ids(ids)
    with database.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {quote(options.db_table)} ({columns}) "
            f"SELECT {'%s, ' * len(shared)}ids.value FROM ({select_ids}) AS ids",
            [*values, *parameters],
        )


def update_rows(model: type[Model], rows: Sequence[Model], names: Iterable[str]) -> None:
    """Save these fields of each row. `bulk_update` builds a CASE for every value, which takes many times as long."""
    database, wanted = connections["default"], set(names)
    fields = [field for field in model._meta.concrete_fields if field.name in wanted or field.attname in wanted]

    def stored_form(row: Model, field: Field) -> Any:
        return _key(row, field) if field.is_relation else field.get_db_prep_save(getattr(row, field.attname), database)

    overwrite_rows(model, fields, [[*(stored_form(row, field) for field in fields), row.pk] for row in rows])


def overwrite_rows(model: type[Model], fields: Sequence[Field], rows: Sequence[Sequence[Any]]) -> None:
    """Each of the `rows` has these fields in the database's form, and then its id."""
    if not rows:
        return
    database = connections["default"]
    quote = database.ops.quote_name
    assignments = ", ".join(f"{quote(field.column or '')} = %s" for field in fields)
    statement = (
        f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE {quote(model._meta.pk.column or '')} = %s"
    )
    with database.cursor() as cursor:
        cursor.executemany(statement, rows)


def delete_rows(model: type[Model], ids: Set[int]) -> None:
    """It reads no row, and follows no `on_delete`. So first see to whatever points at them."""
    model._base_manager.filter(with_ids(ids))._raw_delete("default")


def delete_with_dependants(model: type[Model], ids: Set[int]) -> None:
    """As Django's `delete`, it follows each `on_delete`, and makes a model of every row."""
    collector = _CollectorByIds(using="default")
    rows: Any = model._base_manager.filter(with_ids(ids)).only("pk").order_by()
    collector.collect(rows)
    collector.delete()


class _CollectorByIds(Collector):
    """Django's own prepares every id again for each foreign key that points at the model, and a member has dozens."""

    def get_del_batches(self, objs: Any, fields: Any) -> Any:
        return [objs]

    def related_objects(self, related_model: Any, related_fields: Any, objs: Any) -> Any:
        ids: Any = among(each.pk for each in objs)
        return super().related_objects(related_model, related_fields, ids)


def among(ids: Iterable[int]) -> RawSQL:
    """For a lookup such as `filter(member__in=among(ids))`, with any number of ids."""
    return RawSQL(*_select_ids(ids))


def with_ids(ids: Set[int]) -> Q:
    """The rows that have these ids. Those of rows that were added together run on, so only the gaps need be listed."""
    if not ids:
        return Q(pk__in=[])
    span = range(min(ids), max(ids) + 1)
    if len(span) > 2 * len(ids):
        return Q(pk__in=among(ids))
    within = Q(pk__range=(span[0], span[-1]))
    return within if len(span) == len(ids) else within & ~Q(pk__in=among(pk for pk in span if pk not in ids))


def _select_ids(ids: Iterable[int]) -> tuple[str, list[str]]:
    listed = [json.dumps(sorted(ids))]
    if connections["default"].vendor == "postgresql":
        return "SELECT value::bigint FROM json_array_elements_text(%s::json)", listed
    return "SELECT value FROM json_each(%s)", listed
