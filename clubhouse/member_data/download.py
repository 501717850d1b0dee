"""All that the club holds about one member, as spreadsheets in one zip file."""

import io
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _

from clubhouse.background.long_work import expect_long_work
from clubhouse.member_data.declarations import DownloadSheet, RowsAboutMember, RowsByMember
from clubhouse.member_data.registered import member_data_club_first, relations
from clubhouse.models import Member
from clubhouse.services import progress
from clubhouse.tables.writer import same_at_every_club, write_table

# These fields are secrets or bookkeeping, and say nothing about the member.
NEVER = ("password", "key", "token", "submission", "name_key", "surname_key", "imported_in")
# About three seconds' worth.
_MOST_ROWS_WHILE_WAITING = 10_000


def sheet_of(file: str, rows: QuerySet[Any], also: Sequence[str] = (), without: Sequence[str] = ()) -> DownloadSheet:
    """Every field, with each foreign key in words. `also` are paths such as "card.played_on"."""
    fields = [field for field in rows.model._meta.concrete_fields if field.name not in (*NEVER, *without)]
    columns = {path.rpartition(".")[2]: path for path in (*also, *(field.name for field in fields))}
    whole_rows = _with_what_they_point_at(rows.order_by("pk"), list(columns.values()))
    return DownloadSheet(
        file, list(columns), ({name: _cell(row, path) for name, path in columns.items()} for row in whole_rows)
    )


def _with_what_they_point_at(rows: QuerySet[Any], paths: Sequence[str]) -> Iterator[Model]:
    """There is a query for each foreign key. Thousands of rows point at the same few records, so each is read once."""
    found = list(rows)
    for key in rows.model._meta.concrete_fields:
        through = [path.partition(".")[2] for path in paths if path.partition(".")[0] == key.name]
        if not key.is_relation or not through or not any(getattr(row, key.attname) for row in found):
            continue
        targets = key.related_model._base_manager.filter(pk__in=rows.values(key.name))
        if joins := _joins(key.related_model, through):
            targets = targets.select_related(*joins)
        by_id = targets.in_bulk()
        for row in found:
            if target := by_id.get(getattr(row, key.attname)):
                key.set_cached_value(row, target)
    yield from found


def _joins(model: type[Model], names: Sequence[str]) -> list[str]:
    """What showing these fields of a record needs. A blank name is the record itself, in words.

    A model whose `__str__` follows foreign keys lists them in `NAMED_THROUGH`.
    """
    joins = list(getattr(model, "NAMED_THROUGH", ())) if "" in names else []
    return joins + [field.name for field in model._meta.concrete_fields if field.is_relation and field.name in names]


def _cell(row: Model, path: str) -> object:
    value: object = row
    for name in path.split("."):
        value = getattr(value, name, None)
    if isinstance(value, list | dict):
        return json.dumps(value)
    return str(value) if isinstance(value, Model) else value


def write_download(member: Member, out: IO[bytes]) -> None:
    """A file with no rows is left out. Like every export, it is the same whatever the club's language and style."""
    columns_by_file: dict[str, Sequence[str]] = {}
    rows_by_file: dict[str, list[Any]] = defaultdict(list)
    step, unit, count = _("Writing the file"), _("records"), 0
    with same_at_every_club():
        sheets = list(_sheets(member))
        for sheet in progress.track(sheets, step, len(sheets), unit):
            columns_by_file.setdefault(sheet.file, sheet.columns)
            for row in sheet.rows:
                rows_by_file[sheet.file].append(row)
                count += 1
                if count == _MOST_ROWS_WHILE_WAITING:
                    expect_long_work()
        _write_archive(out, columns_by_file, rows_by_file)


def _write_archive(
    out: IO[bytes], columns_by_file: Mapping[str, Sequence[str]], rows_by_file: Mapping[str, list[Any]]
) -> None:
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for file, rows in rows_by_file.items():
            if rows:
                with io.TextIOWrapper(archive.open(f"{file}.csv", "w"), "utf-8-sig", newline="") as text:
                    write_table(text, columns_by_file[file], rows)


def _sheets(member: Member) -> Iterator[DownloadSheet]:
    for app_data in member_data_club_first():
        yield from app_data.more_sheets(member)
    done: dict[str, list[int]] = defaultdict(list)
    for relation in relations():
        how, rows = relation.how, relation.rows(member)
        if isinstance(how, RowsAboutMember):
            yield sheet_of(how.file, rows, how.also, how.without)
        elif isinstance(how, RowsByMember):
            done[how.words] += rows.order_by("pk").values_list("pk", flat=True)
    yield DownloadSheet("activity", ["what", "id"], ({"what": words, "id": pk} for words in done for pk in done[words]))
