"""The copy of the small club that most tests begin with."""

from django.apps import apps
from django.db import transaction

from clubhouse.models import Member
from tests import build
from tests.copies import built_or_copied


def all_rows():
    return {model: list(model._base_manager.order_by("pk").values()) for model in apps.get_models()}


def test_a_copy_has_the_same_rows_and_objects_of_its_own(db, django_assert_max_num_queries):
    with transaction.atomic():
        built = built_or_copied(build.small_club, "the same rows")
        rows = all_rows()
        transaction.set_rollback(True)
    built.ann.name = "Changed By A Test"
    with django_assert_max_num_queries(10):
        copy = built_or_copied(build.small_club, "the same rows")
    assert all_rows() == rows
    assert (copy.ann.pk, copy.ann.name) == (built.ann.pk, "Ann Lee")
    assert build.member("Late Comer").pk > copy.admin.pk


def test_a_club_that_has_begun_is_added_to_through_the_services(db):
    with transaction.atomic():
        built_or_copied(build.small_club, "begun")
        transaction.set_rollback(True)
    first = build.member("Ann Lee")
    assert built_or_copied(build.small_club, "begun").ann.username != first.username
    assert Member.objects.count() == 5
