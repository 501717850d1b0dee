"""Naming, inserting and deleting many rows at once."""

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models import ProtectedError
from django.test.utils import CaptureQueriesContext

from clubhouse.database import bulk
from clubhouse.models import Import, ImportChange, Member
from tests import build


def imports(count):
    drafts = [Import(kind="rounds", file_name=f"{number}% ?.csv", added=number) for number in range(count)]
    bulk.Batch(Import, drafts).insert()
    return drafts


@pytest.mark.parametrize("count", [999, 1000, 2101])
def test_every_row_is_inserted_under_its_own_id(db, count):
    drafts = imports(count)
    stored = Import.objects.order_by("pk").values_list("pk", "file_name", "added")
    assert list(stored) == [(each.pk, each.file_name, each.added) for each in drafts]


def test_a_column_that_is_empty_in_all_but_one_row_keeps_that_value(cast):
    drafts = [Import(kind="rounds", by=cast.ann if number == 1999 else None) for number in range(2000)]
    bulk.Batch(Import, drafts).insert()
    assert list(Import.objects.exclude(by=None, undone_at=None)) == [drafts[1999]]


def test_a_bad_row_in_the_middle_stores_none(db):
    drafts = [Import(kind="rounds", added=-1 if number == 550 else 0) for number in range(1000)]
    with pytest.raises(IntegrityError), transaction.atomic():
        bulk.Batch(Import, drafts).insert()
    assert not Import.objects.exists()


def test_a_row_may_point_at_one_that_is_saved_after_the_batch_is_made(db):
    record = Import(kind="members")
    change = ImportChange(imported_in=record, record_id=1, before={}, after={})
    batch = bulk.Batch(ImportChange, [change])
    record.save()
    batch.insert()
    assert change.imported_in is record
    assert ImportChange.objects.get().imported_in_id == change.imported_in_id == record.pk


@pytest.mark.parametrize("places", [[], [4], [2, 3, 4], [1, 2, 4, 6], [1, 8]])
def test_exactly_the_rows_named_are_found_and_deleted(db, places):
    ids = [each.pk for each in imports(10)]
    named = {ids[place] for place in places}
    others = set(ids) - named
    assert set(Import.objects.filter(bulk.with_ids(named)).values_list("pk", flat=True)) == named
    assert set(Import.objects.exclude(bulk.with_ids(named)).values_list("pk", flat=True)) == others
    bulk.delete_rows(Import, named)
    assert set(Import.objects.values_list("pk", flat=True)) == others


def test_deleting_with_dependants_follows_each_foreign_key(cast):
    record = Import.objects.create(kind="members", by=cast.bob)
    for member in (cast.ann, cast.bob):
        ImportChange.objects.create(imported_in=record, record_id=member.pk, member=member, before={}, after={})
    build.post(cast.ann, cast.white, 90)
    with pytest.raises(ProtectedError):
        bulk.delete_with_dependants(Member, {cast.ann.pk, cast.bob.pk})
    bulk.delete_with_dependants(Member, {cast.bob.pk})
    assert not Member.objects.filter(pk=cast.bob.pk).exists()
    assert (Import.objects.get().by, ImportChange.objects.get().member) == (None, cast.ann)


def test_dependants_are_sought_once_however_many_rows_go(db):
    counts = []
    for size in (2, 600):
        ids = {each.pk for each in imports(size)}
        with CaptureQueriesContext(connection) as queries:
            bulk.delete_with_dependants(Import, ids)
        counts.append(sum(not query["sql"].startswith('DELETE FROM "clubhouse_import" ') for query in queries))
    assert counts[0] == counts[1]
