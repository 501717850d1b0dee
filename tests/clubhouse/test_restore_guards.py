"""Who may send a backup to the set-up page, and what the site does until it is restored."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from clubhouse.backups import claims, restoring, saving, uploads
from clubhouse.data_folder import background
from clubhouse.models import Club, Member
from clubhouse.services import pictures
from clubhouse.services.club import setup_key
from tests import build
from tests.clubhouse.test_backups import FIRST_FORMAT
from tests.pages import submit, text


@pytest.fixture
def link(db, monkeypatch):
    """The work is not started, as if its process had been killed."""
    monkeypatch.setattr(uploads.UploadedBackup, "hand_over", lambda job, lock: None)
    yield f"/setup/{setup_key()}/restore/"
    uploads.UploadedBackup().discard()
    claims.upload_lock_path().unlink(missing_ok=True)


def send(client, link, content=b"PK"):
    return client.post(link, {"file": SimpleUploadedFile("club.zip", content)}, follow=True)


def test_only_the_link_lets_a_file_in_and_only_up_to_the_limit(client, link, monkeypatch):
    assert send(client, "/setup/a-guess/restore/").status_code == 404
    assert send(client, "/setup/a-guess/restore/", bytes(300_000)).status_code == 413
    monkeypatch.setattr(uploads, "MOST_BYTES", 400_000)
    for size in (400_001, 500_000):
        assert "cannot be restored from the browser" in text(send(client, link, bytes(size)), "main")
    assert "That file is empty" in text(send(client, link, b""))
    assert "Choose a file" in text(submit(client, link))
    assert not uploads.UploadedBackup().folder.exists()


def test_it_is_offered_only_while_the_club_is_empty(client, link):
    setup = link.removesuffix("restore/")
    assert "Restore a backup" in text(client.get(setup))
    build.member("Pat Kerr")
    assert "Restore a backup" not in text(client.get(setup))
    assert "already has members" in text(send(client, link))
    build.member("Dave Abbot", role="admin")
    assert send(client, link).status_code == 404
    assert not uploads.UploadedBackup().folder.exists()


def test_meanwhile_only_the_sender_sees_progress_and_a_kill_is_owned_up_to(client, link, django_assert_num_queries):
    send(client, link)
    with background.held_alone(claims.upload_lock_path()):
        with django_assert_num_queries(0):
            assert text(client.get(link), "h2") == "club.zip"
        assert client.post(link.removesuffix("restore/"), {"club_name": "Another"}).url == link
        assert send(client, link, b"a second file").request["PATH_INFO"] == link
        assert [client.get(each).status_code for each in ("/sign-in/", "/setup/a-guess/restore/", "/healthz")] == [
            503
        ] * 3
    assert uploads.UploadedBackup().file.read_bytes() == b"PK"
    assert "club.zip stopped before it finished. Nothing was changed." in text(client.get(link))


@pytest.mark.django_db(transaction=True)
def test_a_member_who_is_added_while_the_file_is_checked_is_not_overwritten(client, link, monkeypatch):
    def someone_gets_in_first():
        build.member("Pat Kerr")
        return removing_members()

    removing_members = restoring.removing_members
    monkeypatch.setattr(restoring, "removing_members", someone_gets_in_first)
    send(client, link, FIRST_FORMAT.read_bytes())
    pictures_before = set(pictures.folder().glob("*"))
    uploads.UploadedBackup().work()
    assert "the backup was not restored" in text(client.get(link))
    assert [each.name for each in Member.objects.all()] == ["Pat Kerr"]
    assert set(pictures.folder().glob("*")) == pictures_before


@pytest.mark.django_db(transaction=True)
def test_a_backup_with_no_admin_leaves_the_link_working(client, link):
    key = Club.current().setup_key
    Club.objects.update(setup_key="")
    build.member("Pat Kerr", password=None)
    saving.write_backup(backup := io.BytesIO())
    Member.objects.all().delete()
    Club.objects.update(setup_key=key)

    send(client, link, backup.getvalue())
    uploads.UploadedBackup().work()
    page = client.get(link, follow=True)
    assert (text(page, "h1"), "The backup has no admin" in text(page)) == ("Set up your club", True)
    assert Member.objects.get().name == "Pat Kerr"
