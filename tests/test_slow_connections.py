"""A connection that stalls, in either direction, holds nobody else up."""

import asyncio
import io
import os
import socket
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from threading import Event

from django.http import FileResponse, HttpResponse
from PIL import Image

from clubhouse.models import Course
from clubhouse.services import pictures
from clubhouse.serving import bodies, threads
from tests import build
from tests.matches.big_day import sessions
from tests.matches.test_streams import request
from tests.phones import CSRF, Phone
from tests.process import Installation

# More than the network's buffers hold, even when it is compressed.
LARGE = 2 * 1024 * 1024
THREADS = 4


def club_with_a_large_picture():
    admin = build.member("Dave Abbot", role="admin")
    build.tee("Heath", "White", "72.0", 113)
    course = Course.objects.get()
    pictures.store_pictures(course, {1: Image.new("RGB", (4, 4))})
    (pictures.folder() / course.pictures.get().file).write_bytes(os.urandom(LARGE))
    return f"sessionid={sessions([admin])[0]}; csrftoken={CSRF}", f"/courses/{course.pk}/pictures/1/"


def narrow_connection(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=50)
    connection.sock = socket.socket()
    connection.sock.settimeout(50)
    connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.sock.connect(("127.0.0.1", port))
    return connection


def test_writers_that_wait_for_the_lock_leave_pages_answering(tmp_path):
    site = Installation(tmp_path)
    plan = site.call("tests.matches.big_day.prepare", 8 * THREADS, 1, False)
    with (
        site.start() as server,
        ThreadPoolExecutor(len(plan["groups"])) as pool,
        closing(sqlite3.connect(tmp_path / "data" / "clubhouse.sqlite3", isolation_level=None)) as database,
    ):
        cookie = f"sessionid={plan['sessions'][0]}"
        assert request(server.port, "/members/", cookie).status == 200
        database.execute("BEGIN IMMEDIATE")
        saves = [
            pool.submit(phone.send, server.port, [phone.edit(*phone.group["to_come"][0])])
            for phone in map(Phone, plan["groups"])
        ]
        for path in ["/members/", "/healthz"] * 3:
            assert request(server.port, path, cookie).status == 200
        assert not any(save.done() for save in saves)
        database.execute("ROLLBACK")
        assert {save.result()[0] for save in saves} == {200}


def test_stalled_downloads_and_uploads_leave_the_site_answering(tmp_path):
    (static := tmp_path / "static").mkdir()
    (static / "large.bin").write_bytes(large := os.urandom(LARGE))
    site = Installation(tmp_path, CLUBHOUSE_STATIC=str(static))
    cookie, picture = site.call("tests.test_slow_connections.club_with_a_large_picture")

    with site.start() as server, ExitStack() as connections:

        def begin(path, encoding="identity"):
            connection = narrow_connection(server.port)
            connections.callback(connection.close)
            connection.request("GET", path, headers={"Cookie": cookie, "Accept-Encoding": encoding})
            response = connection.getresponse()
            assert response.status == 200
            return response

        backups = [begin("/files/backup/", encoding) for encoding in ("identity", "gzip") for _ in range(THREADS)]
        files = [begin(path) for path in ("/static/large.bin", picture) for _ in range(THREADS)]
        for _ in range(THREADS):
            upload = narrow_connection(server.port)
            connections.callback(upload.close)
            headers = {"Cookie": cookie, "Content-Length": LARGE, "Content-Type": "multipart/form-data; boundary=x"}
            upload.request("POST", "/import/rounds/", b"x" * (LARGE // 2), headers)

        assert b"Dave Abbot" in begin("/members/").read()
        assert b"Dave Abbot" in begin("/export/members/").read()
        assert files[0].read() == large
        assert zipfile.ZipFile(io.BytesIO(backups[0].read())).testzip() is None
    assert "Traceback" not in server.log


def scope_for(path):
    return {"type": "http", "method": "GET", "path": path, "query_string": b"", "http_version": "1.1", "headers": []}


def test_a_download_that_makes_no_progress_is_given_up_and_its_file_closed(db, monkeypatch):
    monkeypatch.setattr(bodies, "PATIENCE", 0)
    file, sent = io.BytesIO(bytes(LARGE)), []

    def site(environ, start_response):
        start_response("200 OK", [])
        return FileResponse(file)

    async def send(message):
        sent.append(message)
        if message["type"] == "http.response.body":
            await asyncio.Event().wait()

    asyncio.run(threads.in_threads(site, 1)(scope_for("/"), None, send))
    assert (len(sent), sent[-1]["more_body"], file.closed) == (2, True, True)


def test_the_health_check_does_not_queue_behind_pages_that_are_stuck(db):
    checked, waits = Event(), []

    def site(environ, start_response):
        if environ["PATH_INFO"] == "/healthz":
            checked.set()
        else:
            waits.append(checked.wait(30))
        start_response("200 OK", [])
        return HttpResponse()

    async def send(message):
        pass

    async def ask_for_both():
        application = threads.in_threads(site, 1)
        await asyncio.gather(*(application(scope_for(path), None, send) for path in ("/", "/healthz")))

    asyncio.run(ask_for_both())
    assert waits == [True]
