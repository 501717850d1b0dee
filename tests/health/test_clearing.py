import os
import sqlite3
import time
from contextlib import closing
from datetime import timedelta

import time_machine
from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from clubhouse import registry
from clubhouse.backups.uploads import UploadedBackup
from clubhouse.config import servers
from clubhouse.models import JoinRequest
from clubhouse.services import clearing
from clubhouse.serving.leftovers import clear_away
from clubhouse.tables.jobs import Job
from tests.clubhouse.joining import asked


def test_each_thing_goes_when_it_expires_and_no_sooner(cast, signed_in, monkeypatch):
    signed_in(cast.ann)
    Client().post("/sign-in/", {"username": "Bob Young", "password": "wrong"})
    asked("Fay Moss")
    upload = Job.create(kind=registry.kinds["rounds"], source="rounds.csv", chunks=[b"Name"], by=cast.carol).folder
    os.utime(upload / "job.json", (time.time(), time.time()))
    monkeypatch.setattr(UploadedBackup, "hand_over", lambda *args: None)
    UploadedBackup().start(key="key", name="club.zip", chunks=[b"zip"])
    things = [
        (AccessAttempt.objects.exists, timedelta(minutes=15)),
        (UploadedBackup().folder.exists, timedelta(hours=1)),
        (upload.exists, timedelta(days=1)),
        (JoinRequest.objects.exists, timedelta(days=30)),
        (Session.objects.exists, timedelta(days=365)),
    ]
    began = timezone.now()
    for is_there, life in things:
        for minutes, stays in ((-2, True), (2, False)):
            with time_machine.travel(began + life + timedelta(minutes=minutes)):
                clear_away.call()
            assert is_there() == stays, (is_there, life)


def test_many_rows_go_in_short_turns_and_none_takes_no_lock(db):
    sessions = [Session(str(number), "", timezone.now()) for number in range(2 * clearing.ROWS_AT_ONCE + 1)]
    Session.objects.bulk_create(sessions)
    for deletions in (3, 0):
        with CaptureQueriesContext(connection) as queries:
            clear_away.call()
        assert sum(query["sql"].startswith("DELETE") for query in queries) == deletions
    assert not Session.objects.exists()


def test_sqlites_log_shrinks_again_after_a_large_write(tmp_path, monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    with closing(sqlite3.connect(tmp_path / "club", isolation_level=None)) as database:
        database.executescript(servers.database(tmp_path)["OPTIONS"]["init_command"])
        database.execute("CREATE TABLE large AS SELECT zeroblob(20000000)")
        assert (tmp_path / "club-wal").stat().st_size > 20_000_000
        database.execute("CREATE TABLE small (score)")
        assert (tmp_path / "club-wal").stat().st_size <= 16 * 2**20
