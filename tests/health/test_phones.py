"""Whether phones can reach the site. Every address that is tried here is this test's own server, on loopback."""

import shutil
import ssl
import subprocess
import threading
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from time import time

import pytest
import time_machine
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from clubhouse.health import public_address, visits
from clubhouse.health.checks import phones
from clubhouse.health.models import HealthRecord
from clubhouse.health.public_address import Answer, Attempt, last_attempt, try_public_address
from tests.pages import soup, text
from tests.ports import ReservedPort

# Only ever a setting, with the answer already on record.
ADDRESS = "https://golf.club.test"


def a_phone_visits():
    Client().get("/sign-in/", REMOTE_ADDR="192.168.1.57")


@pytest.mark.parametrize(
    ("meta", "counts"),
    [
        ({"REMOTE_ADDR": "192.168.1.57"}, True),
        ({"REMOTE_ADDR": "127.0.0.1", "HTTP_X_FORWARDED_FOR": "192.168.1.57"}, True),
        ({"REMOTE_ADDR": "127.0.0.1"}, False),
        ({"REMOTE_ADDR": "::ffff:127.0.0.1"}, False),
        ({"REMOTE_ADDR": "192.168.1.20", "SERVER_NAME": "192.168.1.20", "HTTP_HOST": "localhost"}, False),
        ({"REMOTE_ADDR": "192.168.1.57", "HTTP_HOST": "a-name-that-is-turned-away"}, False),
    ],
)
def test_what_counts_as_another_device(cast, meta, counts):
    Client().get("/sign-in/", **meta)
    assert bool(visits.last_visit()) == counts


def test_visits_are_noted_once_a_minute_and_never_in_the_database(cast, data_folder):
    client = Client(REMOTE_ADDR="192.168.1.57")
    with CaptureQueriesContext(connection) as queries:
        client.get("/sign-in/")
    assert all(query["sql"].startswith("SELECT") for query in queries)
    (data_folder / ".last-visit").unlink()
    client.get("/sign-in/")
    assert visits.last_visit() is None


def test_a_site_for_one_computer_is_not_wrong_unless_phones_were_using_it(cast, signed_in):
    visits.note_listening_on("127.0.0.1")
    admin = signed_in(cast.admin)
    assert (
        text(admin.get("/health/", HTTP_HOST="localhost"), "#verdict")
        == "All is well But the site is not open to phones yet."
    )
    a_phone_visits()
    assert text(admin.get("/health/"), "#verdict") == "All is well", "It came through a proxy."
    visits.note_listening_on("127.0.0.1")
    assert text(admin.get("/health/"), "#verdict h2") == "Phones can no longer reach the site"


@pytest.mark.parametrize(
    ("answer", "failed_hours_ago", "is_visited", "trouble"),
    [
        (Answer.OK, None, False, None),
        (Answer.SILENCE, 5, False, "phones.no-answer"),
        (Answer.UNKNOWN_NAME, -1, True, "phones.no-answer"),
        (Answer.SILENCE, 5, True, None),
        (Answer.BAD_CERTIFICATE, 5, False, "phones.certificate"),
        (Answer.BAD_CERTIFICATE, 5, True, None),
        (Answer.EXPIRED_CERTIFICATE, 5, True, "phones.certificate"),
    ],
)
def test_a_visit_since_the_address_began_to_fail_outweighs_the_sites_own_try(
    cast, settings, answer, failed_hours_ago, is_visited, trouble
):
    if is_visited:
        a_phone_visits()
    settings.PUBLIC_URL = ADDRESS
    failing_since = failed_hours_ago and time() - failed_hours_ago * 3600
    HealthRecord.write("public-address", asdict(Attempt(ADDRESS, time(), answer, failing_since)))
    assert [each.key for each in phones.CHECK.look().troubles] == ([trouble] if trouble else [])


def test_the_page_offers_a_code_and_neither_it_nor_an_example_address_is_ever_tried(
    cast, signed_in, settings, monkeypatch
):
    monkeypatch.setattr(public_address, "_ask", lambda: pytest.fail("It used the network."))
    settings.PUBLIC_URL = ADDRESS
    page = signed_in(cast.admin).get("/health/")
    assert "will try its address" in text(page, "#phones")
    assert soup(page).select("#phones .qr svg")
    for settings.PUBLIC_URL in ("", "https://golf.example.org"):
        try_public_address.call()
    assert "only an example" in phones.CHECK.look().lines[0]


@contextmanager
def own_server(status=200, body=b"ok\n", tls=None):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()


def tried(settings, address):
    settings.PUBLIC_URL = address
    try_public_address.call()
    return last_attempt()


@pytest.mark.parametrize(
    ("status", "body", "answer"),
    [(200, b"ok\n", "ok"), (200, b"For sale", "not-the-site"), (502, b"", "not-the-site"), (302, b"", "not-the-site")],
)
def test_trying_the_address(db, settings, status, body, answer):
    with own_server(status, body) as (address, asked):
        assert tried(settings, address).answer == answer
    assert asked == ["/healthz"]


def test_an_address_with_nothing_there_remembers_when_it_began_to_fail(db, settings):
    with ReservedPort() as port:
        first, second = (tried(settings, f"http://127.0.0.1:{port}") for _ in range(2))
    assert (second.answer, second.failing_since) == ("silence", first.at)


def test_a_certificate_that_is_good_untrusted_or_nearly_out(db, settings, tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed.")
    command = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 90 -subj /CN=test"
    command += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    subprocess.run(["openssl", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    with own_server(tls=tls) as (address, _asked):
        assert tried(settings, address).answer == "bad-certificate"
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
        ends = tried(settings, address).certificate_ends
        for days_left, is_overdue in ((29, False), (13, True)):
            with time_machine.travel(ends - timedelta(days_left).total_seconds()):
                attempt = tried(settings, address)
            assert (attempt.answer, attempt.certificate_is_overdue) == ("ok", is_overdue)
