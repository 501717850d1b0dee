"""Backing up, restoring and upgrading, through the real command."""

import io
import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from PIL import Image

from clubhouse.backups import layout, restoring, saving
from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.services import pictures
from tests import build
from tests.clubhouse.workbooks import rewritten
from tests.process import Installation

# Never make this file again: it stands for the backups that clubs already have. Its people are invented.
FIRST_FORMAT = Path(__file__).with_name("backup-format-1.zip")
FIRST_RELEASE = {"clubhouse": "0002", "handicaps": "0003", "matches": "0001"}
MEMBERS = "tables/clubhouse.member.jsonl"


def installation(folder, **variables):
    folder.mkdir()
    return Installation(folder, **variables)


def succeed(club, *args):
    result = club.run(*args)
    assert result.returncode == 0, result.stderr
    return result


def contents(club):
    succeed(club, "backup", "now.zip")
    with zipfile.ZipFile(club.folder / "now.zip") as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if name != layout.MANIFEST}
    return {
        name: list(map(json.loads, part.splitlines())) if name.endswith(".jsonl") else part
        for name, part in parts.items()
    }


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    club = Installation(tmp_path_factory.mktemp("sample")).migrated()
    succeed(club, "shell", "-c", "from clubhouse import sample; sample.build()")
    club.contents, club.backup = contents(club), club.folder / "now.zip"
    return club


def test_a_backup_has_every_table_but_sign_ins_and_only_its_owner_can_read_it(sample):
    carried = [
        model
        for model in apps.get_models()
        if model._meta.app_label not in ("sessions", "axes", "django_tasks_database", "mail", "health")
    ]
    assert {layout.table_file(model._meta.label_lower) for model in carried} <= sample.contents.keys()
    assert not any("session" in name for name in sample.contents)
    assert sum(name.startswith("pictures/") for name in sample.contents) == 9
    assert sample.backup.stat().st_mode & 0o077 == 0


def test_from_sqlite_to_postgresql_and_back(sample, tmp_path, postgres_cluster):
    there = installation(tmp_path / "there", DATABASE_URL=postgres_cluster.new_database())
    succeed(there, "restore", sample.backup)
    assert contents(there) == sample.contents
    back = installation(tmp_path / "back").migrated()
    succeed(back, "restore", there.folder / "now.zip")
    assert contents(back) == sample.contents

    (there.folder / "new.csv").write_text("member,date,rating,score\nZoe Ray,2025-05-01,72,90")
    assert "1 added" in succeed(there, "import", "rounds", "new.csv", "--create").stderr


# The command, killed outright just before it sends one statement to the club's own database.
KILLED = """
import os, sys
from django.db.backends.utils import CursorWrapper
from clubhouse import cli
def dying(real):
    def run(cursor, sql, *args):
        if sql.startswith(os.environ["DIE_AT"]) and "restoring" not in str(cursor.db.settings_dict["NAME"]):
            os.kill(os.getpid(), 9)
        return real(cursor, sql, *args)
    return run
CursorWrapper.execute, CursorWrapper.executemany = dying(CursorWrapper.execute), dying(CursorWrapper.executemany)
cli.main()
"""


def kill(club, at, *args):
    command = [sys.executable, "-c", KILLED, *map(str, args)]
    result = subprocess.run(command, env=club.env | {"DIE_AT": at}, cwd=club.folder, capture_output=True, text=True)
    assert result.returncode == -signal.SIGKILL, result.stderr


def test_a_club_is_overwritten_only_when_told_and_never_by_half(sample, tmp_path):
    club = Installation(tmp_path)
    shutil.copytree(sample.folder / "data", tmp_path / "data")
    refused = club.run("restore", FIRST_FORMAT)
    assert refused.returncode == 1
    assert "add --replace" in refused.stderr
    kill(club, 'INSERT INTO "handicaps_round"', "restore", FIRST_FORMAT, "--replace")
    (tmp_path / "new.csv").write_text("member,date,rating,score\nZoe Ray,2025-05-01,72,90")
    kill(club, 'INSERT INTO "handicaps_round"', "import", "rounds", "new.csv", "--create")
    assert sample.contents.items() <= contents(club).items()

    assert "Restored First Format Club, with 2 members." in succeed(club, "restore", FIRST_FORMAT, "--replace").stderr
    assert len(list((tmp_path / "data" / "pictures").iterdir())) == 1
    assert succeed(club, "export", "handicaps").stdout.splitlines()[1] == "Ann Sample,18.0,24.0,,3,,18.0"
    assert succeed(club, "export", "results").stdout.splitlines()[1].endswith(",2 up")
    kept = max((tmp_path / "data" / "backups").glob("before-restore-*.zip"))
    assert zipfile.ZipFile(kept).read(MEMBERS) == zipfile.ZipFile(sample.backup).read(MEMBERS)


def test_an_upgrade_saves_the_first_releases_database_before_it_migrates(tmp_path):
    club = installation(tmp_path / "club")
    assert "no club" in club.run("backup", "none.zip").stderr
    assert not list(club.folder.glob("**/*.sqlite3"))
    at_first_release = f"""
import zipfile
from pathlib import Path
from clubhouse.backups import restoring
restoring._load_archive(zipfile.ZipFile({str(FIRST_FORMAT)!r}), "", Path("data/pictures"))
"""
    succeed(club, "shell", "-v", 0, "-c", at_first_release)
    database = club.folder / "data" / "clubhouse.sqlite3"
    before = dump(database)
    latest = "SELECT app, substr(max(name), 1, 4) FROM django_migrations GROUP BY app"
    with closing(sqlite3.connect(database)) as first:
        assert FIRST_RELEASE.items() <= dict(first.execute(latest)).items()
    assert len(contents(club)[MEMBERS]) == 2
    assert dump(database) == before

    upgraded = succeed(club, "export", "handicaps")
    [copy] = (club.folder / "data" / "backups").iterdir()
    assert str(copy) in upgraded.stderr
    assert upgraded.stdout.splitlines()[1] == "Ann Sample,18.0,24.0,,3,,18.0"
    assert dump(copy) == before != dump(database)
    assert "with 2 members" in succeed(installation(tmp_path / "other").migrated(), "restore", copy).stderr


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def tables_in(database):
    """Of each table: its columns, foreign keys and constraints, in no order and without the names that Django gives."""
    with database.cursor() as cursor:
        read, tables = database.introspection, {}
        for table in read.table_names(cursor):
            columns = sorted(read.get_table_description(cursor, table))
            constraints = sorted(map(repr, read.get_constraints(cursor, table).values()))
            tables[table] = columns, read.get_relations(cursor, table), constraints
        others = cursor.execute("SELECT sql FROM sqlite_master WHERE type NOT IN ('table', 'index')").fetchall()
    return tables, others, set(MigrationRecorder(database).applied_migrations())


@pytest.mark.parametrize("release", ["first", "present"])
def test_a_backup_is_loaded_into_the_tables_that_its_migrations_would_make(tmp_path, django_db_blocker, release):
    migrated = Path(Installation(tmp_path).migrated().env["CLUBHOUSE_DATA"], "clubhouse.sqlite3")
    with django_db_blocker.unblock():
        with restoring._as_default_database(migrated if release == "present" else tmp_path / "first.sqlite3"):
            if release == "first":
                manifest = json.loads(zipfile.ZipFile(FIRST_FORMAT).read(layout.MANIFEST))
                executor, wanted = MigrationExecutor(connection), set(map(tuple, manifest["migrations"]))
                plan = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
                executor.migrate(wanted, [each for each in plan if (each[0].app_label, each[0].name) in wanted])
            expected, migrations = tables_in(connection), layout.known_migrations(saving.applied_migrations(), "")
        with restoring._as_default_database(tmp_path / "direct.sqlite3"):
            restoring._create_tables(migrations)
            assert tables_in(connection) == expected
    assert len(expected[0]) > 15


def with_manifest(**changes):
    return lambda data: rewritten(data, layout.MANIFEST, lambda part: json.dumps(json.loads(part) | changes))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"name\nAnn Lee\n", "is not a Clubhouse backup"),
        (lambda data: data[: len(data) // 2], "is damaged"),
        (lambda data: b"SQLite format 3\0" + data, "is damaged"),
        (lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:], "is damaged.*CRC"),
        (with_manifest(format=2), "newer release"),
        (with_manifest(migrations=[["clubhouse", "9999_later"]]), "newer release .*clubhouse.9999_later"),
        (with_manifest(migrations=[["clubhouse", "0002_hole_pictures"]]), "is damaged.*before its dependency"),
        (with_manifest(pictures=["../secret-key"]), "a name that Clubhouse never gives"),
        (lambda data: rewritten(data, MEMBERS, lambda part: part.splitlines()[0]), "has 1 row, and should have 2"),
        (lambda data: rewritten(data, MEMBERS, lambda part: part.replace(b"[1,", b"[9,")), "invalid foreign key"),
    ],
)
def test_a_bad_file_is_refused_before_anything_changes(cast, tmp_path, spoil, message):
    (path := tmp_path / "club.zip").write_bytes(spoil(FIRST_FORMAT.read_bytes()))
    with pytest.raises(Refusal, match=message):
        restoring.restore(path, replace=True)
    assert Member.objects.count() == 4


def test_a_backup_is_of_one_instant_and_holds_nobody_up(transactional_db, cast, monkeypatch):
    write_table = saving._write_table

    def post():
        build.post(build.member("Late Comer"), cast.white, 90)
        connection.close()

    def post_meanwhile(archive, label, model):
        if label == "clubhouse.member":
            (writer := threading.Thread(target=post)).start()
            writer.join()
        return write_table(archive, label, model)

    monkeypatch.setattr(saving, "_write_table", post_meanwhile)
    tables = saving.write_backup(io.BytesIO())["tables"]
    assert (tables["clubhouse.member"]["rows"], tables["handicaps.round"]["rows"]) == (4, 0)
    assert Member.objects.get(name="Late Comer").rounds.count() == 1


def test_a_backup_cannot_go_where_it_would_do_harm(cast, settings, tmp_path):
    for path in (settings.DATA_FOLDER / "secret-key", tmp_path, tmp_path / "absent" / "club.zip"):
        with pytest.raises(Refusal, match=path.name):
            saving.save_backup(path)


def test_an_admin_downloads_one(cast, signed_in):
    response = signed_in(cast.admin).get("/files/backup/")
    assert "test-club-backup-" in response["Content-Disposition"]
    assert b"ann@example.org" in zipfile.ZipFile(io.BytesIO(response.getvalue())).read(MEMBERS)


def test_deleting_a_course_removes_its_picture_files(cast, django_capture_on_commit_callbacks):
    course = cast.nine.course
    pictures.store_pictures(course, {1: Image.new("RGB", (4, 4))})
    file = pictures.folder() / course.pictures.get().file
    assert file.exists()
    with django_capture_on_commit_callbacks(execute=True):
        course.delete()
    assert not file.exists()


@pytest.mark.parametrize("lost", ["club.sqlite3", "pictures/*"])
def test_losing_a_file_halfway_through_a_restore_leaves_the_club_as_it_was(sample, tmp_path, lost):
    club = installation(tmp_path / "club").migrated()
    succeed(club, "restore", FIRST_FORMAT)
    before = contents(club)
    script = f"""
from pathlib import Path
from django.conf import settings
from clubhouse.backups import restoring
restoring.upgrading.upgrade = lambda: next(Path(settings.DATA_FOLDER, ".restoring").glob({lost!r})).unlink()
restoring.restore(Path({str(sample.backup)!r}), replace=True)
"""
    assert "The club is as it was" in club.run("shell", "-c", script).stderr
    assert contents(club) == before


def test_a_backup_with_a_format_that_this_release_lacks_is_not_restored(sample, tmp_path):
    path = tmp_path / "later.zip"
    cards = layout.table_file("matches.card")
    path.write_bytes(
        rewritten(sample.backup.read_bytes(), cards, lambda part: part.replace(b'"stableford"', b'"wolf"'))
    )
    result = installation(tmp_path / "club").run("restore", path)
    assert result.returncode
    assert "no format called 'wolf'" in result.stderr
    assert "Traceback" not in result.stderr
