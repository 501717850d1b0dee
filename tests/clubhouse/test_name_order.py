"""Names are in one order on SQLite and on PostgreSQL, whatever the collation that its database was made with."""

import psycopg
import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test import Client

from clubhouse.models import Club, Member
from clubhouse.models.fields import NameKey
from tests import build
from tests.pages import texts
from tests.process import Installation

# By surname. A collation that passes over spaces, hyphens and apostrophes has each pair the other way round.
MEMBERS = ["Zoe de Witt", "Al Dean", "Zac Lee", "Al Leeds", "Zed O'Neill", "Al Oakes"]
COURSES = ["St Ives", "Stanley"]
# The order of the same six by email, member number or sign-in name.
HANDLES = ["a-z", "a.b", "a1", "a_a", "AB", "ac"]


def orders():
    """Each list of names that the site sorts."""
    Club().save()
    for name, handle in reversed(list(zip(MEMBERS, HANDLES, strict=True))):
        admin = build.member(name, None, role="admin", number=handle, username=handle, email=f"{handle}@example.org")
    for name in reversed(COURSES):
        build.tee(name, "White", "72.0", 113)
    client = Client(headers={"Host": "localhost"})
    client.force_login(admin, "clubhouse.signin.MemberBackend")

    def order_in(words, names):
        return sorted(names, key=words.index)

    def words_on(page, part):
        answer = client.get(page)
        return texts(answer, part)[0] if part else " ".join(each["label"] for each in answer.json()["people"])

    members = {
        "/members/": "tbody",
        "/members/find/?page=1": None,
        **{f"/admin/clubhouse/member/?o={column}": "#result_list" for column in (1, 2, 3, 5)},
    }
    courses = {
        "/courses/": "tbody",
        "/rounds/new/": "main",
        "/cards/new/": "#id_course",
        "/admin/clubhouse/course/?o=1": "#result_list",
    }
    return [
        {page: order_in(words_on(page, part), MEMBERS) for page, part in members.items()},
        {page: order_in(words_on(page, part), COURSES) for page, part in courses.items()},
        [member.name for member in Member.objects.listed()],
    ]


def assert_in_order(members, courses, listed):
    assert members == dict.fromkeys(members, MEMBERS)
    assert courses == dict.fromkeys(courses, COURSES)
    assert listed == MEMBERS


def orders_after_an_upgrade():
    """The keys are first given the database's own collation, which is what the release made them with."""
    call_command("migrate", "clubhouse", "0004", verbosity=0)
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        for model in (each for each in apps.get_app_config("clubhouse").get_models() if each._meta.db_table in tables):
            for key in (field for field in model._meta.fields if isinstance(field, NameKey)):
                cursor.execute(f'ALTER TABLE {model._meta.db_table} ALTER {key.column} TYPE text COLLATE "default"')
    call_command("migrate", verbosity=0)
    return orders()


def test_on_the_tests_own_database(db, settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    assert_in_order(*orders())


@pytest.mark.parametrize("function", ["orders", "orders_after_an_upgrade"])
def test_on_postgresql_with_a_dictionarys_collation(postgres_cluster, tmp_path, function):
    with psycopg.connect(postgres_cluster.url(), autocommit=True) as server:
        server.execute(
            f"CREATE DATABASE {function} TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US-u-ka-shifted'"
        )
    with psycopg.connect(postgres_cluster.url(function)) as database:
        assert database.execute("SELECT 'leeds al' < 'lee zac'").fetchone() == (True,)
    site = Installation(tmp_path, DATABASE_URL=postgres_cluster.url(function))
    assert_in_order(*site.call(f"{__name__}.{function}"))
