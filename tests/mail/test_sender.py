"""The sender, against a real SMTP server that refuses, drops and hangs."""

import fcntl
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from clubhouse.mail.models import Outage, QueuedMail
from clubhouse.mail.queue import resume_sending
from clubhouse.mail.state import queue_state, server_is_down
from clubhouse.models import Member
from clubhouse.services.links import request_reset, send_links
from clubhouse.serving.mail import EmailBackend
from tests.background import run_jobs
from tests.mail.letters import later, people, queue_news
from tests.mail.smtp import DROP, HANG, OK, parsed

pytestmark = pytest.mark.filterwarnings("ignore:::aiosmtpd")


def addresses(*numbers):
    return [f"m{number}@example.org" for number in numbers]


def run_jobs_later(**length):
    with later(**length):
        run_jobs()


def test_a_batch_goes_down_one_connection(cast, smtp):
    queue_news(*people(30))
    run_jobs()
    assert (smtp.recipients, smtp.connections) == (addresses(*range(30)), 1)


@pytest.mark.parametrize("where", ["m2@example.org", "DATA"])
@pytest.mark.parametrize("how", [DROP, "421 Too many mails on one connection"])
def test_one_drop_holds_up_nothing(cast, smtp, where, how):
    smtp.replies[where] = [OK, OK, how] if where == "DATA" else [how]
    send_links(members=people(5), site="https://golf.example.org")
    run_jobs()
    assert (smtp.recipients, smtp.connections) == (addresses(*range(5)), 2)


@pytest.mark.parametrize(
    ("how", "words"),
    [(DROP, "hung up"), (HANG, "stopped answering"), ("452 4.2.2 Mailbox full", "try later. The answer was “452")],
)
def test_a_mail_that_is_held_up_goes_later_and_the_others_go_now(cast, smtp, settings, how, words):
    settings.EMAIL_TIMEOUT = 1 if how == HANG else 10
    smtp.replies["m1@example.org"] = how
    queue_news(*people(3))
    with later(seconds=0, tick=False):
        run_jobs()
    state = queue_state()
    assert (smtp.recipients, state.waiting, state.failed, state.is_stopped) == (addresses(0, 2), 1, 0, False)
    assert words in state.last_failure
    smtp.replies.clear()
    run_jobs_later(seconds=10)
    assert smtp.recipients == addresses(0, 2, 1)


def test_a_mail_that_may_have_arrived_goes_again_under_the_same_id(cast, smtp):
    smtp.replies["DATA"] = [DROP]
    queue_news(cast.ann, *people(1))
    run_jobs()
    run_jobs_later(seconds=10)
    first, other, again = (parsed(envelope)["Message-ID"] for envelope in smtp.seen)
    assert first == again != other


@pytest.mark.parametrize(
    ("reply", "is_given_up"),
    [
        ("550 No such person", True),
        ("550 5.1.1 User unknown in relay recipient table", True),
        ("553 5.1.3 Bad address", True),
        ("450 Greylisted", False),
        ("530 5.7.0 Log in first", False),
        ("554 5.7.1 <m0@example.org>: Relay access denied", False),
        ("550 5.4.5 Daily user sending quota exceeded", False),
    ],
)
def test_only_a_refusal_of_the_address_is_final(cast, smtp, reply, is_given_up):
    smtp.replies["m0@example.org"] = [reply]
    queue_news(*people(2))
    run_jobs()
    assert reply in queue_state().last_failure
    run_jobs_later(hours=2)
    assert (queue_state().failed, smtp.recipients) == ((1, addresses(1)) if is_given_up else (0, addresses(1, 0)))


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("553 5.7.1 <golf@example.org>: Sender address rejected: not owned by user", "that the site sends from"),
        ("550 5.1.0 <golf@example.org>: Sender address rejected: User unknown", "that the site sends from"),
        ("450 4.1.8 <golf@example.org>: Sender address rejected: Domain not found", "that the site sends from"),
        ("550 Sender verify failed", "that the site sends from"),
        ("554 5.7.1 <unknown[192.0.2.1]>: Client host rejected: Access denied", "taking no mail from the site"),
        ("554 5.7.1 Service unavailable; Client host [192.0.2.1] blocked using a list", "taking no mail from the site"),
    ],
)
def test_members_addresses_are_not_blamed_when_the_server_refuses_the_site_at_each_of_them(cast, smtp, reply, words):
    smtp.replies |= dict.fromkeys(addresses(*range(5)), reply)
    queue_news(*people(5))
    run_jobs()
    state = queue_state()
    assert (state.failed, state.is_stopped, words in state.last_failure) == (0, True, True)
    smtp.replies.clear()
    run_jobs_later(minutes=1)
    assert sorted(smtp.recipients) == addresses(*range(5))


def test_a_refusal_by_the_servers_policy_does_not_ask_for_a_new_address(cast, smtp):
    smtp.replies["ann@example.org"] = "550 5.7.1 Rejected by policy"
    queue_news(cast.ann)
    run_jobs()
    assert (queue_state().failed, queue_state().advice) == (1, "Ask the mail provider why, and then try again.")


@pytest.mark.parametrize(
    "address", ["a@example.org, b@example.org", "a@example.org\nBcc: b@example.org", "å@x.org", "a"]
)
def test_an_address_that_cannot_be_used_is_not_offered(cast, smtp, address):
    odd, _other = members = people(2)
    Member.objects.filter(pk=odd.pk).update(email=address)
    queue_news(*members)
    run_jobs()
    assert smtp.offered == addresses(1)
    assert queue_state().last_failure == "This is not an address that email can be sent to."


@pytest.mark.parametrize(
    ("replies", "password", "connections"),
    [
        ({}, "wrong", 1),
        ({"EHLO": DROP}, "secret", 1),
        ({"EHLO": HANG}, "secret", 1),
        ({"DATA": DROP}, "secret", 3),
        ({"DATA": "451 Slow down"}, "secret", 1),
        ({"golf@example.org": "553 Not your address"}, "secret", 1),
    ],
)
def test_a_server_that_is_out_is_not_tried_for_each_mail(
    cast, smtp, configure, settings, replies, password, connections
):
    settings.EMAIL_TIMEOUT = 1 if HANG in replies.values() else 10
    smtp.replies |= replies
    configure(smtp.url(password))
    with later(seconds=0, tick=False):
        queue_news(*people(20))
        run_jobs()
        queue_news(cast.ann)
        run_jobs()
    state = queue_state()
    assert (smtp.connections, state.waiting, state.failed, state.is_stopped) == (connections, 21, 0, True)

    smtp.replies.clear()
    configure(smtp.url())
    run_jobs_later(seconds=10)
    assert len(smtp.recipients) == len(set(smtp.recipients)) == 21
    assert not Outage.objects.exists()


def test_the_waits_grow_and_after_four_days_it_is_given_up(cast, smtp, configure):
    configure(smtp.url("wrong"))
    queue_news(cast.ann)
    waits, waited = [], timedelta()
    for _try in range(10):
        with later(seconds=waited.total_seconds() + 1, tick=False):
            run_jobs()
            waits.append(Outage.objects.get().next_try_at - timezone.now())
        waited += waits[-1] + timedelta(seconds=1)
    assert [wait.total_seconds() for wait in waits] == [5, 15, 30, 60, 120, 300, 600, 1800, 3600, 3600]
    run_jobs_later(days=3)
    assert queue_state().failed == 0
    run_jobs_later(days=4, hours=1)
    assert (queue_state().failed, "name and password" in queue_state().last_failure) == (1, True)


def test_starting_the_site_again_tries_at_once(cast, smtp, configure):
    configure(smtp.url("wrong"))
    queue_news(cast.ann)
    run_jobs()
    Outage.objects.update(next_try_at=timezone.now() + timedelta(hours=1))
    configure(smtp.url())
    resume_sending()
    run_jobs()
    assert smtp.recipients == ["ann@example.org"]


def test_mail_is_tried_once_more_when_the_site_has_been_off_for_its_four_days(cast, smtp, configure):
    configure(smtp.url("wrong"))
    queue_news(cast.ann)
    run_jobs()
    configure(smtp.url())
    with later(days=5):
        resume_sending()
        run_jobs()
    assert smtp.recipients == ["ann@example.org"]


def test_starting_the_site_again_forgets_an_outage_that_held_up_no_mail(cast, smtp, configure):
    configure(smtp.url("wrong"))
    request_reset(typed="Nobody Known", site="https://golf.example.org")
    run_jobs()
    assert server_is_down()
    resume_sending()
    assert not server_is_down()


def test_a_password_link_goes_ahead_of_a_batch_that_has_begun(cast, smtp, monkeypatch):
    send = EmailBackend.send_messages

    def send_while_ann_asks(backend, messages):
        if len(smtp.received) == 1:
            request_reset(typed="Ann Lee", site="https://golf.example.org")
        return send(backend, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", send_while_ann_asks)
    send_links(members=people(25), site="https://golf.example.org")
    run_jobs()
    assert smtp.recipients[:4] == [*addresses(0, 1), "ann@example.org", *addresses(2)]


def test_no_lock_is_held_while_the_server_talks(cast, smtp, monkeypatch, settings):
    send, outside, depths = EmailBackend.send_messages, len(connection.atomic_blocks), []

    def send_and_look(backend, messages):
        depths.append(len(connection.atomic_blocks))
        with (settings.DATA_FOLDER / ".members.lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return send(backend, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", send_and_look)
    queue_news(*people(2))
    run_jobs()
    assert (depths, QueuedMail.objects.sent().count()) == ([outside] * 2, 2)
