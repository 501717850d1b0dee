"""An admin on a phone hears that the backups have stopped, mends it, and takes a copy away."""

from zipfile import is_zipfile

from playwright.sync_api import expect

from clubhouse.backups import checking
from clubhouse.health.watch import look_over_site
from tests.background import run_jobs
from tests.browser.test_importing import check_look


def test_an_admin_plugs_the_drive_back_in_and_downloads_a_backup(visit, cast, settings, tmp_path, monkeypatch):
    # The trial restore takes seconds, and has its own tests.
    monkeypatch.setattr(checking, "_restore_and_compare", lambda backup: [])
    settings.BACKUP_FOLDER = tmp_path / "drive"
    settings.PUBLIC_URL = "http://club.test"
    look_over_site.call()
    page = visit(cast.admin, phone=True)
    page.locator("#waiting").get_by_role("link", name="The folder for backups cannot be used").click()
    expect(page.locator("#verdict")).to_contain_text("Plug its drive back in")
    page.get_by_text("Try it from a phone").click()
    check_look(page)

    settings.BACKUP_FOLDER.mkdir()
    page.get_by_role("button", name="Back up now").click()
    expect(page.get_by_text("has yet to finish")).to_be_visible()
    run_jobs()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the newest").click()
    assert is_zipfile(download.value.path())
    expect(page.locator("#backups")).not_to_contain_text("Needs you")
