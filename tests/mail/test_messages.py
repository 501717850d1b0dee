"""What arrives at a real SMTP server: the standard headers, and people's text as text."""

import re
from email import message_from_bytes
from email.header import decode_header, make_header

import pytest
from django.test import Client

from clubhouse import registry
from clubhouse.mail.queue import queue_mail
from clubhouse.models import Club, Member
from clubhouse.registry.mail import Letter, MailKind
from clubhouse.services.links import request_reset, send_links
from tests.background import run_jobs
from tests.mail.smtp import parsed

pytestmark = pytest.mark.filterwarnings("ignore:::aiosmtpd")
HEADERS = {"Content-Type", "MIME-Version", "Content-Transfer-Encoding", "Subject", "From", "To", "Date", "Message-ID"}
HEADERS |= {"Auto-Submitted", "List-Unsubscribe", "List-Unsubscribe-Post"}


@pytest.fixture
def arrival_of(cast, smtp, monkeypatch):
    def send(letter):
        monkeypatch.setitem(registry.mail_kinds, "any", kind := MailKind("any", "Any", lambda mail: letter))
        queue_mail(kind, [(cast.ann.pk, "")])
        run_jobs()
        [envelope] = smtp.received
        return envelope

    return send


def is_fit_for_any_server(envelope):
    return envelope.content.isascii() and max(map(len, envelope.content.split(b"\r\n"))) <= 998


def test_one_click_stops_an_admins_links_but_not_one_that_is_asked_for(cast, smtp):
    site = "https://members.heath-and-district-golf-and-chess-club.example.org"
    send_links(members=[cast.ann], site=site)
    run_jobs()
    [envelope] = smtp.received
    message = parsed(envelope)
    [url] = re.findall(r"\r\nList-Unsubscribe: <(\S+)>\r\n", envelope.content.decode())
    assert message.get_content().splitlines()[-1] == url
    assert (set(message), message["Auto-Submitted"]) == (HEADERS, "auto-generated")
    assert re.fullmatch(r"<\w{32}@example\.org>", message["Message-ID"])

    name, value = message["List-Unsubscribe-Post"].split("=")
    assert Client(enforce_csrf_checks=True).post(url.removeprefix(site), {name: value}).status_code == 200
    assert send_links(members=[cast.ann], site=site)[0].mail is None
    request_reset(typed="Ann Lee", site=site)
    run_jobs()
    assert len(smtp.received) == 2


@pytest.mark.parametrize(
    "typed",
    [
        "Ann\r\nBcc: eve@example.org",
        'Lee, Ann "Annie" <eve@example.org> (O\'Neil) & \\ co;',
        "=?utf-8?q?Eve=0ABcc:_eve@example.org?=",
        "Åse\N{LINE SEPARATOR}Ørn, <b>",
        "高" * 80,
        "عائشة 🏌️ Дмитрий",
    ],
)
def test_names_stay_text(cast, smtp, typed):
    Member.objects.filter(pk=cast.ann.pk).update(name=typed)
    Club.objects.update(name=typed)
    send_links(members=[cast.ann], site="https://golf.example.org")
    run_jobs()
    [envelope] = smtp.received
    message, one_line = parsed(envelope), " ".join(typed.split())
    assert (set(message), envelope.rcpt_tos, is_fit_for_any_server(envelope)) == (HEADERS, ["ann@example.org"], True)
    assert message["Subject"] == f"Choose a new password: {one_line}"
    [to] = message["To"].addresses
    assert to.addr_spec == "ann@example.org"
    # Python's newer parser puts a space between the encoded words of a long name, which RFC 2047 forbids.
    as_encoded = str(make_header(decode_header(message_from_bytes(envelope.content)["To"])))
    assert to.display_name == one_line or as_encoded == f"{one_line} <ann@example.org>"
    assert f"Hello {one_line}," in " ".join(message.get_content().split())


@pytest.mark.parametrize(
    "body",
    [
        ".\n..\n.Begins with a dot\n.\nMAIL FROM:<eve@example.org>",
        "x" * 5000,
        "Å=3D <b>&amp; " * 4000 + ".",
        "From here",
    ],
    ids=["dots", "one long word", "long", "from"],
)
def test_a_body_arrives_as_it_was_written(arrival_of, body):
    envelope = arrival_of(Letter("x" * 2000, body, "/stop/"))
    message = parsed(envelope)
    assert (message.get_content_type(), is_fit_for_any_server(envelope)) == ("text/plain", True)
    assert message.get_content().replace("\r\n", "\n").startswith(f"{body}\n\n-- \n")


def test_control_characters_are_left_out(arrival_of):
    message = parsed(arrival_of(Letter("A\0\x1bB", "C\0\r.\rD", "/stop/")))
    assert (set(message), message["Subject"]) == (HEADERS, "AB")
    assert message.get_content().splitlines()[:3] == ["C", ".", "D"]


def test_hosts_in_another_alphabet(cast, arrival_of, settings):
    settings.PUBLIC_URL = "https://golf.ås.example"
    Member.objects.filter(pk=cast.ann.pk).update(email="ann@ås.example")
    envelope = arrival_of(Letter("News", "News", "/stop/"))
    assert envelope.rcpt_tos == ["ann@xn--s-1fa.example"]
    assert parsed(envelope)["List-Unsubscribe"] == "<https://golf.xn--s-1fa.example/stop/>"
