"""The health page, and what admins are told."""

import errno
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from clubhouse import registry
from clubhouse.background import history
from clubhouse.backups import checking, layout, nightly, nightly_files
from clubhouse.errors import Refusal
from clubhouse.health import watch
from clubhouse.health.models import HealthRecord
from clubhouse.mail.models import Outage, QueuedMail
from clubhouse.models import Notice
from clubhouse.registry.health import Finding, HealthCheck, Trouble
from clubhouse.serving import leftovers
from tests import build
from tests.background import run_jobs
from tests.health.test_nightly import earlier_backups
from tests.pages import soup, text, texts

PAGE = "/health/"


@pytest.fixture
def admin(cast, signed_in):
    return signed_in(cast.admin)


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now()) as traveller:
        yield traveller


@pytest.fixture
def trial_finds(monkeypatch):
    """Stands in for the trial restore, which takes seconds. Add to it the pictures that are missing."""
    missing = []
    monkeypatch.setattr(checking, "_restore_and_compare", lambda backup: missing)
    return missing


def verdict(client):
    return texts(client.get(PAGE), "#verdict h2")


def told():
    """After the hourly look: the titles of the notices."""
    watch.look_over_site.call()
    return [watch.SOMETHING_IS_WRONG.words(notice).title for notice in Notice.objects.all()]


def hours_pass(clock, hours):
    for _hour in range(hours):
        clock.shift(timedelta(hours=1))
        watch.look_over_site.call()


def test_a_new_club_is_well_and_can_back_up_and_take_a_copy_away(admin, trial_finds):
    assert (told(), verdict(admin)) == ([], ["All is well"])
    page = admin.get(PAGE)
    assert "The first backup will be made tonight." in text(page, "#backups")
    assert texts(page, ".health-part h2") == ["Backups", "Disk", "Email", "Background jobs", "Phones", "Version"]
    assert "no backup to download" in text(admin.get(PAGE + "newest-backup/", follow=True))

    assert "has yet to finish" in text(admin.post(PAGE + "back-up/", follow=True), "#backups")
    assert admin.get(PAGE, headers={"HX-Request": "true"}).status_code == 204
    assert run_jobs() == 2
    assert admin.get(PAGE, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    backups = text(admin.get(PAGE), "#backups")
    assert "The last good backup was made on" in backups
    assert "last passed a trial restore" in backups
    assert layout.MANIFEST in ZipFile(BytesIO(admin.get(PAGE + "newest-backup/").getvalue())).namelist()
    assert (told(), verdict(admin)) == ([], ["All is well"])


def test_only_admins_are_pointed_to_it(cast, admin, signed_in):
    for page in ("/account/", "/admin/"):
        assert f'href="{PAGE}"' in admin.get(page).content.decode()
    assert f'href="{PAGE}"' not in signed_in(cast.carol).get("/account/").content.decode()


def test_a_trouble_is_told_once_then_weekly_and_is_taken_back_when_mended(
    cast, admin, signed_in, disk, clock, monkeypatch
):
    monkeypatch.setattr(registry, "health_checks", [check for check in registry.health_checks if check.key == "disk"])
    disk.free = 300 * 2**20
    assert told() == verdict(admin) == ["The disk is nearly full"]
    first = Notice.objects.get(member=cast.admin)
    assert "make room" in watch.SOMETHING_IS_WRONG.words(first).detail
    Notice.objects.update(read_at=timezone.now())
    hours_pass(clock, 5)
    assert list(Notice.objects.all()) == [first]
    assert "The disk is nearly full" in text(admin.get("/"), "#waiting")
    assert "nearly full" not in text(signed_in(cast.carol).get("/"))

    clock.shift(timedelta(days=7))
    assert told() == ["The disk is nearly full", "Still not mended: The disk is nearly full"]
    newcomer = build.member("Eve Hart", role="admin")
    assert len(told()) == 3
    assert Notice.objects.filter(member=newcomer).exists()

    disk.free = 5 * 2**30
    assert verdict(admin) == ["All is well"]
    run_jobs()
    assert not Notice.objects.exists()
    assert "nearly full" not in text(admin.get("/"))


def test_a_notice_that_came_back_with_a_restore_is_taken_back(cast, disk):
    disk.free = 0
    assert told()
    HealthRecord.objects.all().delete()
    disk.free = 5 * 2**30
    assert told() == []


def test_a_club_that_gets_no_backup_is_told_after_its_second_night(admin, clock):
    told()
    hours_pass(clock, 35)
    assert told() == []
    hours_pass(clock, 3)
    assert told() == verdict(admin) == ["There is no recent backup"]


def test_a_site_that_was_off_for_months_catches_up_and_alarms_nobody(cast, clock, trial_finds):
    nightly.back_up.call()
    run_jobs()
    for _spell in range(2):
        nightly.back_up.using(run_after=timezone.now() + timedelta(hours=9)).enqueue()
        clock.shift(timedelta(days=100))
        assert told() == []
        run_jobs()
    hours_pass(clock, 2)
    assert told() == []


def test_an_unplugged_drive_is_one_trouble(admin, named_folder, trial_finds):
    named_folder.rmdir()
    nightly.back_up.enqueue()
    run_jobs()
    assert Notice.objects.count() == 1
    assert told() == verdict(admin) == ["The folder for backups cannot be used"]
    assert f"{named_folder} is not there" in text(admin.get(PAGE), "#backups")
    named_folder.mkdir()
    assert verdict(admin) == ["The last backup failed"]
    admin.post(PAGE + "back-up/")
    run_jobs()
    assert (told(), verdict(admin)) == ([], ["All is well"])


def test_with_the_drive_unplugged_it_still_says_when_the_last_backup_was_made(admin, named_folder):
    with time_machine.travel("2026-06-01T03:00+01:00", tick=False):
        nightly.back_up.call()
    named_folder.rename(named_folder.with_name("unplugged"))
    assert texts(admin.get(PAGE), "#backups p")[0] == "The last backup was made on 1 Jun 2026, 03:00."


def test_a_damaged_backup_is_reported_and_not_offered(admin):
    nightly.back_up.call()
    path = nightly_files.newest_good_backup().path
    path.write_bytes(path.read_bytes()[:-500])
    run_jobs()
    assert told() == verdict(admin) == ["A backup could not be restored"]
    assert "Download" not in text(admin.get(PAGE), "#backups")


@pytest.mark.parametrize("change", ["key", "folder"])
def test_backups_left_by_an_earlier_set_up_are_shown_and_after_their_year_admins_are_told(
    cast, signed_in, settings, data_folder, tmp_path, clock, trial_finds, change
):
    (data_folder / "backups").mkdir()
    left = earlier_backups([1, 2])
    if change == "key":
        settings.SECRET_KEY = "the key of a new server"
    else:
        settings.BACKUP_FOLDER = tmp_path
    nightly.back_up.call()
    run_jobs()
    shown = text(signed_in(cast.admin).get(PAGE), "#backups")
    assert f"2 other nightly backups (32 bytes) are in {data_folder / 'backups'}" in shown.replace("\xa0", " ")
    assert left[0].name[-13:] in shown
    assert told() == []

    clock.shift(timedelta(days=366))
    nightly.back_up.call()
    run_jobs()
    assert told() == ["Some backups are over a year old"]
    for path in left:
        path.rename(path.with_name(f"keep-{path.name}"))
    assert told() == []


def test_an_old_backup_that_cannot_be_deleted_fails_no_backup_and_saves_no_other(
    admin, named_folder, trial_finds, monkeypatch
):
    stuck = [path for path in earlier_backups(range(1, 200)) if path.name[16:18] == "15"][3]
    unlink = Path.unlink

    def unlink_any_other(path, **options):
        if path == stuck:
            raise PermissionError(errno.EPERM, "Operation not permitted")
        unlink(path, **options)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "unlink", unlink_any_other)
        nightly.back_up.enqueue()
        run_jobs()
    assert verdict(admin) == ["Old backups cannot be deleted"]
    assert f"{stuck.name} cannot be deleted: Operation not permitted." in text(admin.get(PAGE), "#backups")
    assert len(nightly_files.nightly_backups()) < 20
    stuck.unlink()
    assert verdict(admin) == ["All is well"]


def test_the_page_says_which_database_the_trial_restore_used(admin, trial_finds):
    nightly.back_up.call()
    run_jobs()
    assert ("not into PostgreSQL" in text(admin.get(PAGE), "#backups")) == (connection.vendor == "postgresql")


def test_a_picture_that_the_club_has_lost_is_reported_and_the_backup_is_still_good(admin, trial_finds):
    trial_finds.append(("Heath", 7))
    nightly.back_up.call()
    run_jobs()
    assert verdict(admin) == ["Some hole pictures are missing"]
    assert "hole 7 at Heath" in text(admin.get(PAGE), "#backups")
    assert checking.last_passed_at()


def test_a_failed_job_is_told_at_once_and_so_is_another(admin, monkeypatch):
    def refuse(*args, **named):
        raise Refusal("It <b>could</b> not.")

    monkeypatch.setattr(leftovers, "clear_expired_rows", refuse)
    leftovers.clear_away.enqueue()
    run_jobs()
    Notice.objects.update(read_at=timezone.now())
    assert told() == verdict(admin) == ["A background job failed"]
    assert "“Clearing away old sign-ins and uploads” failed on" in text(admin.get(PAGE), "#jobs")
    assert "It <b>could</b> not." in text(admin.get(PAGE), "#jobs")
    monkeypatch.setattr(history, "_KEPT_FOR", None)
    history.clear_finished_jobs.enqueue()
    run_jobs()
    assert told() == ["A background job failed"] * 2


def test_home_says_when_no_job_is_running_at_all(admin, clock):
    told()
    leftovers.clear_away.enqueue()
    clock.shift(timedelta(hours=4))
    assert "Background jobs are not running on time" in text(admin.get("/"), "#waiting")
    assert verdict(admin) == ["Background jobs are not running on time"]


def test_mail_that_is_held_up_or_given_up(cast, admin, settings):
    settings.EMAIL_HOST = "localhost"
    assert "No email is waiting." in text(admin.get(PAGE), "#email")
    times = dict.fromkeys(["queued_at", "due_at", "next_try_at", "stale_at"], timezone.now())
    QueuedMail.objects.create(member=cast.ann, kind="invitation", **times)
    assert verdict(admin) == ["All is well"]
    Outage.objects.create(began_at=timezone.now(), next_try_at=timezone.now(), trouble="login_refused")
    assert verdict(admin) == ["Email is not being sent"]
    assert "refused the site's name and password" in text(admin.get(PAGE), "#email")
    QueuedMail.objects.update(status="failed", trouble="address_refused")
    assert verdict(admin) == ["Some email could not be sent"]
    assert soup(admin.get(PAGE)).select("#email a[href='/mail/']")


def test_one_full_mailbox_is_not_said_to_stop_all_email_and_each_cause_is_beside_its_own_mail(cast, admin, settings):
    settings.EMAIL_HOST = "localhost"
    times = dict.fromkeys(["queued_at", "due_at", "next_try_at", "stale_at"], timezone.now() - timedelta(hours=3))
    QueuedMail.objects.create(member=cast.ann, kind="news", status="failed", trouble="login_refused", **times)
    # The login may have been corrected since, so that is not asked for.
    assert texts(admin.get(PAGE), "#email p")[1:] == [
        "1 email could not be sent. The mail server refused the site's name and password."
    ]
    QueuedMail.objects.create(member=cast.bob, kind="news", trouble="put_off", **times)
    assert verdict(admin) == ["Some email is held up", "Some email could not be sent"]
    _waiting, why, failed = texts(admin.get(PAGE), "#email p")
    assert ("mailbox may be full" in why, failed) == (True, "1 email could not be sent.")


def test_another_app_can_add_a_check_and_a_broken_one_hides_nothing(admin, monkeypatch):
    old = Trouble("lockers.old", "The lockers' list is old", "Upload it again.")
    checks = [
        HealthCheck("broken", "Broken", lambda: 1 / 0),
        HealthCheck("lockers", "Lockers", lambda: Finding(["It is a year old."], [old]), [old]),
    ]
    monkeypatch.setattr(registry, "health_checks", checks)
    assert told() == verdict(admin) == ["Part of the site's health cannot be checked", "The lockers' list is old"]
