"""Restoring a backup from the set-up page of a site that is running."""

import io
import json
import re
import time
import zipfile
from http.cookiejar import CookieJar
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from clubhouse.backups import layout
from tests import build
from tests.pages import fields, text
from tests.process import Installation

RELEASED = (Path(__file__).parent.parent / "released" / "b6c8672" / "backup.zip").read_bytes()
PATIENCE = 300


class Visitor:
    """A browser without JavaScript."""

    def __init__(self):
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def open(self, request):
        try:
            response = self.opener.open(request, timeout=PATIENCE)
        except HTTPError as error:
            response = error
        with response:
            return SimpleNamespace(content=response.read(), url=response.url, status=response.status)

    def submit(self, url, form="main form", **answers):
        body = encode_multipart(BOUNDARY, fields(self.open(url), form) | answers)
        return self.open(Request(url, body, {"Content-Type": MULTIPART_CONTENT}))

    def upload(self, url, content):
        return self.submit(url, file=SimpleUploadedFile("club.zip", content))

    def wait(self, page):
        give_up_at = time.monotonic() + PATIENCE
        while text(page, "h1") == "Restoring the club":
            assert time.monotonic() < give_up_at
            time.sleep(0.2)
            page = self.open(page.url)
        return page


def from_a_newer_release():
    """It is also too large for anybody without the link to send."""
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr(layout.MANIFEST, json.dumps({"product": layout.PRODUCT, "format": layout.FORMAT + 1}))
        archive.writestr("padding", bytes(3_000_000))
    return out.getvalue()


def restore_link(server):
    return re.search(r"http\S+/setup/\S+/", server.banner)[0] + "restore/"


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_bad_files_change_nothing_and_a_released_backup_then_restores(tmp_path, request, database):
    on_postgresql = database == "postgresql"
    variables = {"DATABASE_URL": request.getfixturevalue("postgres_cluster").new_database()} if on_postgresql else {}
    site, visitor = Installation(tmp_path, **variables), Visitor()
    with site.start() as server:
        link = restore_link(server)
        if not on_postgresql:
            for content, problem in [
                (RELEASED[:-500], "club.zip is damaged, or is not a Clubhouse backup"),
                (from_a_newer_release(), "club.zip was made by a newer release"),
            ]:
                assert problem in text(visitor.wait(visitor.upload(link, content)), ".notice.error")

        done = visitor.wait(visitor.upload(link, RELEASED))
        assert done.url == f"{server.address}/sign-in/"
        assert re.search(r"Restored .*, with \d+ members\..* as an admin: Maggie Thorne", text(done, "main"))

        # Hers is the only password in that backup that is known.
        assert (
            site.run("shell", "-c", "Member.objects.filter(username='ann.ashdown').update(role='admin')").returncode
            == 0
        )
        visitor.submit(done.url, username="ann.ashdown", password=build.PASSWORD)
        settings_page = f"{server.address}/admin/clubhouse/club/1/change/"
        visitor.submit(settings_page, "#club_form", name="Moved Club")
        assert "Changed" in text(visitor.open(settings_page.replace("change", "history")), "#change-history")
        assert visitor.open(link.removesuffix("restore/")).status == 404
        assert [each.name for each in (tmp_path / "data" / ".uploaded-backup").glob("upload*")] == []
        assert "Traceback" not in server.log
