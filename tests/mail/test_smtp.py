"""Connecting and logging in to a real SMTP server, and the words for each way in which that fails."""

from email import message_from_bytes
from email.header import decode_header, make_header
from email.utils import parseaddr

import pytest
import trustme
from django.core.management import call_command

from clubhouse.config import servers
from clubhouse.errors import Refusal
from clubhouse.mail.troubles import MailFailure
from clubhouse.services.links import send_links
from tests.background import run_jobs
from tests.mail.smtp import parsed
from tests.pages import soup, submit, text
from tests.ports import ReservedPort

# On the real clock, which is what OpenSSL checks a certificate against. The second is aiosmtpd's note to itself.
pytestmark = [pytest.mark.server, pytest.mark.filterwarnings("ignore:::aiosmtpd")]


def invite(*members):
    links = send_links(members=members, site="https://golf.example.org")
    run_jobs()
    return links


@pytest.mark.parametrize("encryption", ["starttls", "smtps", None])
@pytest.mark.parametrize("mechanism", ["PLAIN", "LOGIN"])
@pytest.mark.parametrize(("password", "typed"), [("secret", "secret"), ("£5 für/高", "%C2%A35%20für%2F高")])
def test_logging_in_and_sending(cast, start, configure, encryption, mechanism, password, typed):
    server = start(encryption=encryption, mechanism=mechanism, password=password)
    configure(server.url(typed))
    [link] = invite(cast.ann)
    [envelope] = server.received
    assert envelope.rcpt_tos == ["ann@example.org"]
    assert link.url in parsed(envelope).get_content()


LONG_NAME = "The Honorary Secretary, Heath and District Ladies' and Gentlemen's Golf and Chess Club (Founded 1892)"


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Heath Golf Club, Secretary", "Heath Golf Club, Secretary"),
        ('"Heath Golf Club, Secretary"', "Heath Golf Club, Secretary"),
        ("Golfklubb Ås, Sekretær", "Golfklubb Ås, Sekretær"),
        ('St. Ann\'s "Old" Course: golf@heath', 'St. Ann\'s "Old" Course: golf@heath'),
        ("=?utf-8?q?=C3=85s?=", "Ås"),
        ("Two\nlines", "Two lines"),
        (LONG_NAME, LONG_NAME),
        (f"Å {LONG_NAME}", f"Å {LONG_NAME}"),
        ("", ""),
    ],
)
def test_the_senders_name_arrives_as_it_was_typed(cast, start, configure, typed, name):
    server = start(encryption=None)
    configure(server.url(), f"{typed} <golf@example.org>")
    invite(cast.ann)
    [envelope] = server.received
    arrived, address = parseaddr(message_from_bytes(envelope.content)["From"].replace("\r\n", ""))
    assert (str(make_header(decode_header(arrived))), address) == (name, "golf@example.org")
    assert envelope.mail_from == "golf@example.org"


@pytest.fixture
def failure_shown(cast, signed_in):
    def ask_for_a_link():
        admin = signed_in(cast.admin)
        submit(admin, f"/admin/clubhouse/member/{cast.ann.pk}/change/", "#member_form", _link="1")
        run_jobs()
        page = admin.get("/admin/clubhouse/member/links/")
        assert "/password/" in soup(page).select_one(".password-link input")["value"]
        assert "Emailed" not in text(page)
        return text(page, "#content")

    return ask_for_a_link


@pytest.mark.parametrize(
    ("options", "password", "sender", "words"),
    [
        ({}, "wrong", "golf@example.org", "name and password. The answer was “535 5.7.8"),
        ({}, "wr£ng", "golf@example.org", "name and password. The answer was “535 5.7.8"),
        ({"mechanism": None}, "£", "golf@example.org", "does not offer the encryption or login"),
        (
            {"replies": {"x@example.org": "553 Not yours"}},
            "secret",
            "x@example.org",
            "sends from. The answer was “553 Not",
        ),
        (
            {"replies": {"DATA": "554 Looks like spam"}},
            "secret",
            "golf@example.org",
            "this email. The answer was “554 Looks",
        ),
        ({}, "secret", "a@example.org, b@example.org", "sends from is not one email address"),
        ({}, "secret", "golf@", "sends from is not one email address"),
    ],
)
def test_a_refusal_is_put_into_words_beside_the_link(start, configure, failure_shown, options, password, sender, words):
    server = start(**options)
    configure(server.url(password), sender)
    assert words in failure_shown()
    assert server.received == []


def test_a_server_that_is_not_what_the_address_says(start, configure, failure_shown):
    configure(start(authority=trustme.CA()).url())
    assert "certificate is not trusted" in failure_shown()
    configure(start().url().replace("smtp:", "smtps:"))
    assert "does not offer the encryption" in failure_shown()
    with ReservedPort() as port:
        configure(f"smtp://127.0.0.1:{port}")
        assert "cannot be reached. The answer was “Connection refused”" in failure_shown()


def test_a_password_that_would_be_read_as_a_port_is_refused_at_the_start(monkeypatch):
    monkeypatch.setenv("CLUBHOUSE_SMTP_URL", "smtp://golf:123#abc@mail.example.org")
    with pytest.raises(Refusal, match="%23"):
        servers.mail_server()


def test_the_test_command_says_what_is_wrong_and_what_to_do(start, configure):
    configure(start(encryption=None).url("wrong"))
    with pytest.raises(
        MailFailure, match=r"refused the site's name and password.*Correct the login in CLUBHOUSE_SMTP_URL"
    ):
        call_command("sendtestemail", "ann@example.org")
