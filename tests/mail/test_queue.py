"""What is queued, and what becomes of it when things change before it goes."""

import csv
import io
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.db import transaction
from django.utils import timezone

from clubhouse.backups.saving import write_backup
from clubhouse.mail.clearing import clear_old_mail
from clubhouse.mail.models import QueuedMail
from clubhouse.mail.queue import drop_mail
from clubhouse.mail.state import queue_state
from clubhouse.member_data.changes import anonymise_member, merge_members
from clubhouse.member_data.download import write_download
from clubhouse.models import Member
from tests import build
from tests.background import run_jobs
from tests.mail.letters import NEWS, later, people, queue_news


def test_mail_goes_from_the_job_and_once(cast, mailoutbox):
    queue_news(cast.ann)
    assert (mailoutbox, queue_state().waiting) == ([], 1)
    run_jobs()
    run_jobs()
    assert [(mail.to, mail.subject) for mail in mailoutbox] == [(["ann@example.org"], "News")]
    assert queue_state().waiting == 0


def test_it_is_undone_with_its_cause(cast):
    with transaction.atomic():
        queue_news(cast.ann)
        transaction.set_rollback(True)
    assert (QueuedMail.objects.count(), run_jobs()) == (0, 0)


def test_nothing_is_queued_that_could_not_go(cast, settings):
    left = build.member("Lee Left", email="lee@example.org", is_active=False)
    assert queue_news(left, build.member("Nora None", email="")) == []
    assert queue_news(cast.ann, stale_at=timezone.now()) == []
    settings.EMAIL_HOST = ""
    assert queue_news(cast.ann) == []
    assert not QueuedMail.objects.exists()


def test_many_members_take_few_queries(cast, django_assert_max_num_queries):
    members = people(500)
    with django_assert_max_num_queries(16):
        queue_news(*members)
    assert queue_state().waiting == 500


def test_it_waits_for_its_time_and_can_be_replaced_or_dropped_until_then(cast, mailoutbox):
    soon = timezone.now() + timedelta(minutes=5)
    for about in ("Tee time", "Tee time", "Result"):
        queue_news(cast.ann, about=about, not_before=soon)
    drop_mail(NEWS, ["Result"])
    run_jobs()
    assert (mailoutbox, queue_state().waiting) == ([], 0)
    with later(minutes=6):
        run_jobs()
    assert [mail.subject for mail in mailoutbox] == ["Tee time"]


def test_it_goes_to_the_name_and_address_that_the_member_has_by_then(cast, mailoutbox):
    queue_news(cast.ann)
    Member.objects.filter(pk=cast.ann.pk).update(name="Ann Fox", email="fox@example.org")
    run_jobs()
    assert [(mail.to, "Hello Ann Fox" in mail.body) for mail in mailoutbox] == [(["fox@example.org"], True)]


@pytest.mark.parametrize(
    ("about", "change"), [("News", {"is_active": False}), ("News", {"email": ""}), ("unwanted", {})]
)
def test_mail_that_is_no_longer_wanted_leaves_no_trace(cast, mailoutbox, about, change):
    queue_news(cast.ann, about=about)
    Member.objects.filter(pk=cast.ann.pk).update(**change)
    run_jobs()
    assert (mailoutbox, QueuedMail.objects.count()) == ([], 0)


def test_stale_mail_is_not_sent(cast, mailoutbox):
    queue_news(cast.ann, about="Tee time", stale_at=timezone.now() + timedelta(hours=2))
    queue_news(cast.ann, about="Result")
    with later(days=5):
        run_jobs()
    assert [mail.subject for mail in mailoutbox] == ["Result"]
    assert (queue_state().failed, queue_state().last_failure) == (1, "It waited too long to be worth sending.")


@pytest.mark.parametrize("about", ["fault", "unwritable"])
def test_a_fault_in_one_mail_stops_no_other(cast, mailoutbox, about):
    queue_news(cast.ann, about=about)
    queue_news(cast.ann)
    run_jobs()
    assert (len(mailoutbox), queue_state().last_failure) == (1, "It met a fault in Clubhouse.")


def test_mail_waits_until_the_site_knows_its_address(cast, settings, mailoutbox):
    settings.SERVED_AT = ""
    queue_news(cast.ann)
    run_jobs()
    assert (mailoutbox, queue_state().advice) == ([], "Set CLUBHOUSE_URL, and start the site again.")
    settings.PUBLIC_URL = "https://golf.example.org"
    with later(minutes=1):
        run_jobs()
    assert "https://golf.example.org/news/" in mailoutbox[0].body


def test_a_merge_moves_it_and_anonymising_deletes_it(cast, mailoutbox):
    queue_news(twin := build.member("Annie Lee", email="old@example.org"))
    queue_news(leaver := build.member("Lee Left", email="lee@example.org"))
    merge_members(kept=cast.ann, gone=twin, by=cast.admin)
    anonymise_member(member=leaver, by=cast.admin)
    assert [mail.member for mail in QueuedMail.objects.filter(kind=NEWS.name)] == [cast.ann]
    run_jobs()
    assert [mail.to for mail in mailoutbox] == [["ann@example.org"]]


def test_it_is_in_the_members_download(cast):
    queue_news(cast.ann)
    run_jobs()
    write_download(cast.ann, out := io.BytesIO())
    [row] = csv.DictReader(io.StringIO(ZipFile(out).read("emails.csv").decode("utf-8-sig")))
    assert (row["kind"], row["status"], row["address"]) == ("news", "sent", "ann@example.org")


def test_sent_mail_is_cleared_after_a_week_and_failed_mail_after_a_month(cast):
    queue_news(cast.ann)
    queue_news(cast.ann, about="fault")
    run_jobs()
    for days, left in ((6, ["sent", "failed"]), (8, ["failed"]), (31, [])):
        with later(days=days):
            clear_old_mail.call()
        assert [mail.status for mail in QueuedMail.objects.order_by("pk")] == left


def test_a_backup_leaves_the_queue_out(cast):
    queue_news(cast.ann)
    tables = write_backup(io.BytesIO())["tables"]
    assert "clubhouse.member" in tables
    assert [table for table in tables if table.startswith(("mail.", "django_tasks"))] == []
