"""The queues, the timed jobs, and working out figures after their transaction."""

from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
import time_machine
from django.db import OperationalError, connection, transaction
from django.utils import timezone
from django_tasks_db.models import DBTaskResult
from hypothesis import given
from hypothesis import strategies as st

from clubhouse import registry
from clubhouse.background import history, worker
from clubhouse.background.catching_up import catching_up_afterwards, work_out_later
from clubhouse.background.starter import queue_timed_jobs
from clubhouse.database.turns import MOST_PREPARATIONS, WentStale, prepare_then_write
from clubhouse.errors import Refusal
from clubhouse.models import Club, Course
from clubhouse.registry.background import Hourly, Job, Nightly, Weekly
from tests.background import run_jobs
from tests.clubhouse.made_up_jobs import do_nothing, fail_unless, note

LONDON = ZoneInfo("Europe/London")


def _later(**how_much):
    return time_machine.travel(timezone.now() + timedelta(**how_much))


@pytest.mark.parametrize(
    ("schedule", "now", "due"),
    [
        (Hourly(), "2026-06-01 10:00", "2026-06-01 10:00Z"),
        (Nightly(time(3)), "2026-06-01 02:59", "2026-06-01 02:00Z"),
        (Nightly(time(3)), "2026-06-01 03:00", "2026-06-02 02:00Z"),
        # The clocks skip 01:30 on 29 March, and pass it twice on 25 October.
        (Nightly(time(1, 30)), "2026-03-29 00:10", "2026-03-29 01:30Z"),
        (Nightly(time(1, 30)), "2026-10-25 01:45", "2026-10-26 01:30Z"),
        (Weekly(0, time(7)), "2026-06-01 06:00", "2026-06-01 06:00Z"),
        (Weekly(0, time(7)), "2026-06-01 07:00", "2026-06-08 06:00Z"),
        (Weekly(6, time(7)), "2026-06-01 07:00", "2026-06-07 06:00Z"),
    ],
)
def test_when_a_timed_job_is_next_due(schedule, now, due):
    assert schedule.next_after(datetime.fromisoformat(now).replace(tzinfo=LONDON)) == datetime.fromisoformat(due)


@given(st.times(), st.sampled_from(["Europe/London", "America/Santiago", "Australia/Lord_Howe", "Asia/Kolkata"]))
def test_a_nightly_job_comes_once_a_night_all_year(at, zone):
    moment, times = datetime(2026, 1, 1, tzinfo=UTC), []
    for _night in range(366):
        times.append(moment := Nightly(at).next_after(moment.astimezone(ZoneInfo(zone))))
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert timedelta(hours=23) <= min(gaps) <= max(gaps) <= timedelta(hours=25)


@pytest.fixture
def one_nightly_job(monkeypatch):
    monkeypatch.setattr(registry, "jobs", [Job(do_nothing, "Doing nothing", Nightly(time(3)))])


def test_a_timed_job_is_queued_once_by_the_clubs_clock_and_not_run_at_once(cast, one_nightly_job):
    Club.objects.update(time_zone="Pacific/Auckland")
    queue_timed_jobs()
    queue_timed_jobs()
    assert DBTaskResult.objects.get().run_after.astimezone(ZoneInfo("Pacific/Auckland")).time() == time(3)
    assert run_jobs() == 0


def test_a_job_that_was_missed_for_a_month_runs_once(cast, one_nightly_job):
    queue_timed_jobs()
    with _later(days=30):
        assert [job.label for job in history.overdue_jobs()] == ["Doing nothing"]
        queue_timed_jobs()
        assert run_jobs() == 1
        queue_timed_jobs()
        assert run_jobs() == 0
        assert history.overdue_jobs() == []


def test_nothing_is_timed_until_the_club_is_set_up(db, one_nightly_job):
    queue_timed_jobs()
    assert not DBTaskResult.objects.exists()


def test_every_timed_job_runs_in_a_small_club_and_the_table_stays_small(cast, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    assert any(job.schedule for job in registry.jobs)
    for job in registry.jobs * 2:
        if job.schedule:
            job.task.enqueue()
    run_jobs()
    assert history.failed_jobs() == []
    assert DBTaskResult.objects.finished().count() <= len(registry.jobs)


def test_a_job_exists_only_if_its_cause_was_committed(db):
    with suppress(Refusal), transaction.atomic():
        do_nothing.enqueue()
        raise Refusal("No.")
    assert run_jobs() == 0


def test_twins_that_are_due_run_as_one_and_a_later_twin_keeps_its_time(db, tmp_path):
    notes = tmp_path / "notes"
    for word in ("same", "other", "same"):
        note.enqueue(str(notes), word)
    note.using(run_after=timezone.now() + timedelta(minutes=5)).enqueue(str(notes), "same")
    assert run_jobs() == 2
    with _later(minutes=6):
        assert run_jobs() == 1
    assert notes.read_text().split()[::2] == ["same", "other", "same"]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("refusal", "The drive is unplugged."),
        ("full", "The disk is full."),
        ("bug", "It met a fault in Clubhouse. The site's log has the details."),
    ],
)
def test_a_failure_is_reported_in_words_until_the_job_succeeds(db, tmp_path, monkeypatch, fault, reason):
    told = []
    monkeypatch.setattr(registry, "jobs", [Job(fail_unless, "The hard job")])
    monkeypatch.setattr(registry, "job_failure_watchers", [told.append])
    for _night in range(2):
        fail_unless.enqueue(str(tmp_path / "mended"), fault)
        assert run_jobs() == 1
    assert [(job.label, job.reason) for job in history.failed_jobs()] == [("The hard job", reason)]
    assert told == [fail_unless.module_path] * 2

    (tmp_path / "mended").touch()
    fail_unless.enqueue(str(tmp_path / "mended"), fault)
    run_jobs()
    assert history.failed_jobs() == []


def test_a_job_whose_database_was_busy_is_tried_again_but_not_for_ever(db, tmp_path):
    fail_unless.enqueue(str(tmp_path / "mended"), "database")
    for _try in range(worker.MOST_TRIES - 1):
        with pytest.raises(OperationalError):
            run_jobs()
    assert run_jobs() == 2, "Its last try, and the look at the site's health that a failure brings."
    assert [job.reason for job in history.failed_jobs()] == ["The database was not answering."]


def test_a_job_that_is_killed_every_time_lets_the_next_one_run(db, tmp_path):
    note.enqueue(str(tmp_path / "notes"), "deadly")
    for _try in range(worker.MOST_TRIES):
        DBTaskResult.objects.get().claim("a process that was then killed")
    note.enqueue(str(tmp_path / "notes"), "next")
    run_jobs()
    assert (tmp_path / "notes").read_text().split()[::2] == ["next"]
    assert "cut short each time" in history.failed_jobs()[0].reason


def test_a_job_that_a_later_release_no_longer_has_fails_by_itself(db):
    do_nothing.enqueue()
    DBTaskResult.objects.update(task_path="clubhouse.gone.job")
    assert run_jobs() == 2, "Itself, and the look at the site's health that a failure brings."
    assert [job.label for job in history.failed_jobs()] == ["clubhouse.gone.job"]
    with _later(days=31):
        history.clear_finished_jobs.call()
    assert history.failed_jobs() == []


@pytest.fixture
def recalculations(monkeypatch, transactional_db):
    """For each catching up, whether it was inside a transaction."""
    seen = []
    monkeypatch.setattr(registry, "recalculators", [lambda stale_only: seen.append(connection.in_atomic_block) or 0])
    return seen


def test_figures_are_worked_out_after_the_commit_with_a_job_in_case_of_a_kill(recalculations):
    with transaction.atomic():
        work_out_later()
        assert recalculations == []
    assert recalculations == [False]
    assert run_jobs() == 1
    assert recalculations == [False, False]


def test_catching_up_can_be_held_back_to_the_end_of_several_transactions(recalculations):
    with catching_up_afterwards():
        for _change in range(2):
            with catching_up_afterwards(), transaction.atomic():
                work_out_later()
        assert recalculations == []
    assert recalculations == [False]


def test_work_that_went_stale_is_undone_and_prepared_again(db):
    names = iter(["Stale", "Fresh"])

    def write(name):
        course = Course.objects.create(name=name)
        if name == "Stale":
            raise WentStale
        return course

    assert [prepare_then_write(lambda: next(names), write)] == list(Course.objects.all())


def test_work_that_is_always_stale_is_refused(db):
    tries = []

    def write(prepared):
        raise WentStale

    with pytest.raises(Refusal, match="nothing changed"):
        prepare_then_write(lambda: tries.append("prepared"), write)
    assert len(tries) == MOST_PREPARATIONS
