"""The nightly backup, its thinning and its trial restore."""

import errno
import json
import os
import signal
import threading
from datetime import timedelta
from subprocess import CalledProcessError
from unittest.mock import patch
from zipfile import ZipFile

import pytest
import time_machine
from django.db import connection
from django.utils import timezone
from PIL import Image

from clubhouse.background.worker import work
from clubhouse.backups import checking, layout, nightly, nightly_files, restoring, room, saving
from clubhouse.data_folder import opening
from clubhouse.data_folder.member_lock import removing_members
from clubhouse.errors import Refusal
from clubhouse.models import Club, HolePicture, Member
from clubhouse.services import pictures, progress
from clubhouse.serving.leftovers import clear_leftovers
from tests import build
from tests.clubhouse.workbooks import rewritten
from tests.process import Installation


def names(folder):
    return {path.name for path in folder.iterdir()}


def earlier_backups(days):
    paths = [nightly_files.path_for(timezone.now() - timedelta(ago)) for ago in days]
    for path in paths:
        path.write_bytes(b"an earlier night")
    return paths


def test_it_is_private_whole_and_named_by_the_clubs_clock(cast, data_folder):
    Club.objects.update(time_zone="Australia/Sydney")
    with time_machine.travel("2027-01-30T16:00Z", tick=False), Club.current().conventions.applied():
        nightly.back_up.call()
    [path] = (data_folder / "backups").iterdir()
    assert path.name.startswith("nightly-2027-01-31-030000+1100-")
    assert path.stat().st_mode & 0o077 == path.parent.stat().st_mode & 0o077 == 0
    tables = json.loads(ZipFile(path).read(layout.MANIFEST))["tables"]
    assert tables["clubhouse.member"]["rows"] == Member.objects.count()
    assert "health.healthrecord" not in tables


def test_thinning_deletes_only_this_sites_own_nightly_files(cast, named_folder, settings):
    ours = earlier_backups(range(1, 500))
    passed, linked, *_others = (path for path in ours[400:] if "-15-" in path.name)
    nightly_files.add_to_record(passed=passed.name)
    linked.unlink()
    linked.symlink_to(passed)
    secret, settings.SECRET_KEY = settings.SECRET_KEY, "the secret of another club that shares the folder"
    anothers = {path.name for path in earlier_backups(range(1, 60))}
    settings.SECRET_KEY = secret
    impossible = "nightly-2020-13-45" + ours[0].name[18:]
    by_hand = {"club.zip", "before-upgrade-2020-01-01-000000.sqlite3", f"keep-{ours[-1].name}", impossible}
    for name in by_hand:
        (named_folder / name).touch()

    nightly.back_up.call()
    assert names(named_folder) >= {*anothers, *by_hand, passed.name, linked.name, ours[0].name}
    assert 18 < len(nightly_files.nightly_backups()) <= 25


def test_backups_that_failed_their_check_do_not_push_out_good_ones(cast, named_folder):
    good = earlier_backups(range(401, 404))
    nightly_files.add_to_record(damaged=[path.name for path in earlier_backups(range(1, 401))])
    nightly.back_up.call()
    assert [path.exists() for path in good] == [True] * 3
    assert len(names(named_folder)) <= 28


def test_the_one_made_last_is_the_newest_whatever_a_wrong_clock_called_the_others(cast, named_folder):
    earlier_backups(range(-4000, -3960))
    nightly.back_up.call()
    assert abs(nightly_files.newest_good_backup().made_at - timezone.now()) < timedelta(minutes=1)


class TestNothingIsLostOrLeftWhenItCannotBeMade:
    def refusal(self, folder):
        before = {path.name for path in earlier_backups(range(1, 30))}
        with pytest.raises(Refusal) as refusal:
            nightly.back_up.call()
        assert names(folder) == before
        return str(refusal.value)

    def test_too_little_room(self, cast, named_folder, disk):
        disk.free = room.BYTES_LEFT_FREE - 1
        assert "is too full" in self.refusal(named_folder)

    def test_room_that_runs_short_part_of_the_way(self, cast, named_folder, disk, monkeypatch):
        track = progress.track

        def filling_the_disk(*args):
            disk.free = room.BYTES_LEFT_FREE - 1
            return track(*args)

        monkeypatch.setattr(progress, "track", filling_the_disk)
        assert "is too full" in self.refusal(named_folder)

    def test_a_write_that_fails(self, cast, named_folder, monkeypatch):
        def no_space(*args):
            raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(saving, "_write_table", no_space)
        assert "No space left" in self.refusal(named_folder)

    def test_a_missing_folder_is_not_created_or_replaced_by_the_data_folder(self, cast, named_folder, data_folder):
        named_folder.rmdir()
        with pytest.raises(Refusal, match="is not there"):
            nightly.back_up.call()
        assert not named_folder.exists()
        assert not (data_folder / "backups").exists()

    @pytest.mark.parametrize("change", ["mounted_at", "holds_the_club"])
    def test_an_unplugged_drive_that_leaves_an_empty_folder(self, cast, named_folder, change):
        plugged_in = {"mounted_at": str(named_folder), "holds_the_club": False}
        nightly_files.add_to_record(drive=nightly_files.describe_drive() | {change: plugged_in[change]})
        with pytest.raises(Refusal, match="is no longer at"):
            nightly.back_up.call()
        assert names(named_folder) == set()
        # The admin has moved the backups there on purpose.
        earlier_backups([1])
        nightly.back_up.call()
        assert len(names(named_folder)) == 2

    def test_a_file_in_the_place_of_the_usual_folder(self, cast, data_folder):
        (data_folder / "backups").touch()
        with pytest.raises(Refusal, match="backups is not a folder"):
            nightly.back_up.call()

    def test_a_folder_that_anybody_can_download_from(self, cast, named_folder, settings):
        settings.STATIC_ROOT = named_folder.parent
        assert "keeps other files" in self.refusal(named_folder)


def test_a_club_that_is_moved_onto_the_drive_of_its_backups_does_not_take_it_for_unplugged(
    cast, named_folder, settings
):
    earlier_backups([1])
    nightly_files.add_to_record(drive=nightly_files.describe_drive() | {"holds_the_club": False})
    settings.SECRET_KEY = "the mark changes with this, as it does with the data folder"
    nightly.back_up.call()
    assert len(names(named_folder)) == 2


def test_a_backup_and_its_check_stop_no_writer_and_the_check_never_uses_the_club(
    transactional_db, data_folder, monkeypatch
):
    cast = build.small_club()
    pictures.store_pictures(cast.white.course, dict.fromkeys([1, 7], Image.new("RGB", (4, 4))))
    (pictures.folder() / HolePicture.objects.get(number=7).file).unlink()
    write_table = saving._write_table

    def add_a_member():
        build.member("Eve Hart")
        connection.close()

    def with_a_writer_meanwhile(archive, label, model):
        if label == "clubhouse.member":
            writer = threading.Thread(target=add_a_member)
            writer.start()
            writer.join()
        return write_table(archive, label, model)

    monkeypatch.setattr(saving, "_write_table", with_a_writer_meanwhile)
    nightly.back_up.call()
    assert Member.objects.filter(name="Eve Hart").exists()

    def refuse(execute, sql, *details):
        raise AssertionError(sql)

    backup, before = nightly_files.newest_good_backup(), names(data_folder / "pictures")
    with removing_members(), opening.locked(data_folder, "pictures"), connection.execute_wrapper(refuse):
        assert checking._restore_and_compare(backup) == [("Heath", 7)]
    assert names(data_folder / "pictures") == before
    assert not (data_folder / ".checking-backup").exists()


def point_at_nothing(data):
    rows = [json.loads(line) for line in data.splitlines()]
    return b"".join(json.dumps([row[0] + 1000, *row[1:]]).encode() + b"\n" for row in rows)


@pytest.mark.parametrize(
    ("part", "change", "cause"),
    [
        ("tables/clubhouse.course.jsonl", point_at_nothing, "foreign key"),
        (layout.MANIFEST, lambda data: data.replace(b'"pictures": []', b'"pictures": ["gone.jpg"]'), "gone.jpg"),
    ],
)
def test_a_damaged_backup_fails_its_check_and_is_no_longer_the_newest_good_one(
    cast, named_folder, data_folder, part, change, cause
):
    [yesterdays] = earlier_backups([1])
    nightly.back_up.call()
    path = nightly_files.newest_good_backup().path
    path.write_bytes(rewritten(path.read_bytes(), part, change))
    with pytest.raises(restoring.DamagedBackup, match=cause):
        checking.check_newest.call()
    assert nightly_files.newest_good_backup().path == yesterdays
    assert checking.is_due()
    assert not (data_folder / ".checking-backup").exists()


def test_a_check_with_no_room_does_not_blame_the_backup(cast, disk):
    nightly.back_up.call()
    disk.free = room.BYTES_LEFT_FREE
    with pytest.raises(Refusal, match="is too full"):
        checking.check_newest.call()
    assert nightly_files.newest_good_backup()


def test_clearing_leaves_the_scratch_of_a_check_that_is_running(cast, data_folder):
    with checking._scratch_folder() as scratch:
        clear_leftovers()
        assert scratch.exists()


def killed_while_checking():
    build.small_club()
    nightly.back_up.enqueue()
    with patch.object(restoring, "_load_archive", lambda *args: os.kill(os.getpid(), signal.SIGKILL)):
        work("upkeep")


def carry_on():
    work("upkeep")
    return nightly_files.backup_record()["passed"]


def test_a_killed_check_is_made_again_and_leaves_nothing(tmp_path):
    drive, scratch = tmp_path / "drive", tmp_path / "club/.checking-backup"
    drive.mkdir()
    club = Installation(tmp_path, CLUBHOUSE_BACKUPS=str(drive), CLUBHOUSE_DATA=str(scratch.parent))
    with pytest.raises(CalledProcessError, match="SIGKILL"):
        club.call("tests.health.test_nightly.killed_while_checking")
    assert scratch.exists()
    assert {club.call("tests.health.test_nightly.carry_on")} == names(drive)
    assert not scratch.exists()


def test_the_sample_club_is_not_given_the_real_clubs_folder(monkeypatch):
    monkeypatch.setattr(os, "environ", {"CLUBHOUSE_DATA": "/club", "CLUBHOUSE_BACKUPS": "/drive"})
    opening.use_sample_club()
    assert os.environ == {"CLUBHOUSE_DATA": "/club/sample-club"}
