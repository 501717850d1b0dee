"""Which notices become email, when it leaves, and how it is stopped."""

import logging
import re
from contextlib import suppress
from datetime import timedelta

import pytest
import time_machine
from django.core import mail
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from clubhouse.mail.models import QueuedMail
from clubhouse.models import Course, EmailChoice, Member, Notice
from clubhouse.registry.notices import DIGEST, PAIRINGS
from clubhouse.services.notices.choices import choices_of, choose_emails
from clubhouse.services.notices.telling import tell, withdraw
from clubhouse.services.notices.unsubscribing import unsubscribe_path
from clubhouse.serving.logs import WithoutKeys
from tests import build, pages
from tests.background import run_jobs
from tests.notices.kinds import START, titles

pytestmark = pytest.mark.usefixtures("club_with_mail")


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now()) as traveller:
        yield traveller


def start(cast, time, members=None, **more):
    return tell(START, members or [cast.ann], about=cast.white, facts={"time": time}, **more)


def sent_within_a_minute(clock):
    clock.shift(timedelta(seconds=61))
    run_jobs()
    return [each.subject.removeprefix("Heath at ").removesuffix(" (Test Club)") for each in mail.outbox]


@pytest.mark.parametrize(
    ("steps", "sent", "shown"),
    [
        ("9 10 11", ["11"], ["11"]),
        ("9 wait 9", ["9"], ["9"]),
        ("9 wait 10 11", ["9", "11, not 9"], ["11, not 9"]),
        ("9 wait 10 9", ["9"], ["9"]),
        ("9 wait 10 9 9", ["9"], ["9"]),
        ("9 wait 10 9 11", ["9", "11, not 9"], ["11, not 9"]),
        ("9 wait 10 leaving 9", ["9", "9, not 10"], ["9, not 10"]),
        ("9 withdraw", [], []),
    ],
)
def test_changes_within_a_minute_are_one_email(cast, clock, steps, sent, shown):
    for step in steps.split():
        if step == "wait":
            sent_within_a_minute(clock)
        elif step == "leaving":
            clock.shift(timedelta(seconds=61))
        elif step == "withdraw":
            withdraw(START, about=cast.white)
            assert not QueuedMail.objects.exists()
        else:
            start(cast, step)
            clock.shift(timedelta(seconds=20))
            run_jobs()
    assert sent_within_a_minute(clock) == sent
    assert [title.removeprefix("Heath at ") for title in titles(cast.ann)] == shown


def test_who_gets_an_email(cast, clock):
    imported = build.member("Ian Port", password=None, email="ian@example.org")
    doer, refuser = (build.member(name, email=f"{name}@example.org") for name in ("dee", "rex"))
    choose_emails(member=refuser, wanted={PAIRINGS.key: False})
    assert len(start(cast, "9", [cast.ann, cast.bob, imported, doer, refuser], by=doer)) == 5
    sent_within_a_minute(clock)
    assert [each.to for each in mail.outbox] == [["ann@example.org"]]
    assert [each.member for each in Notice.objects.exclude(read_at=None)] == [doer]


def test_a_notice_and_its_email_exist_only_if_their_cause_does(cast):
    with suppress(ZeroDivisionError), transaction.atomic():
        start(cast, "9")
        assert QueuedMail.objects.count() == 1
        raise ZeroDivisionError
    assert (Notice.objects.count(), QueuedMail.objects.count()) == (0, 0)


def test_telling_many_takes_no_more_queries_than_telling_one(cast):
    many = Member.objects.bulk_create(
        Member(name=f"M {n}", username=f"m{n}", email="m@example.org", last_login=timezone.now()) for n in range(40)
    )
    counts = []
    for members in ([cast.ann], many):
        with CaptureQueriesContext(connection) as queries:
            start(cast, "9", members)
            start(cast, "10", members)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert QueuedMail.objects.count() == 41


def test_what_people_typed_stays_text(cast, clock):
    Course.objects.update(name="<b>Tom & Jo's</b>\nBcc: eve@example.org")
    start(cast, "9")
    sent_within_a_minute(clock)
    [email] = mail.outbox
    message = email.message()
    assert (message.get_content_type(), message["Bcc"]) == ("text/plain", None)
    assert message["Subject"] == "<b>Tom & Jo's</b> Bcc: eve@example.org at 9 (Test Club)"
    assert email.body.startswith("Hello Ann Lee,\n\n<b>Tom & Jo's</b>")
    assert f"\nhttp://testserver/courses/{cast.white.course_id}/\n" in email.body


def test_one_click_stops_that_topic_and_what_is_already_queued(cast, clock):
    start(cast, "9")
    sent_within_a_minute(clock)
    headers = mail.outbox[0].message()
    assert headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link, program = headers["List-Unsubscribe"].strip("<>"), Client(enforce_csrf_checks=True)
    start(cast, "10")

    assert pages.texts(program.get(link), "main button") == ["Stop these emails"]
    assert not EmailChoice.objects.exists()
    for _again in range(2):
        assert Client(enforce_csrf_checks=True).post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert [key for key, wanted in choices_of(cast.ann).items() if not wanted] == [PAIRINGS.key]
    assert sent_within_a_minute(clock) == ["9"]

    page = program.get(link)
    assert pages.text(page, "h1") == "These emails are stopped"
    assert "Ann" not in pages.text(page)
    assert program.get("/notices/").status_code == 302
    assert pages.text(pages.submit(program, link), "h1") == "Stop these emails?"
    assert all(choices_of(cast.ann).values())


def test_the_link_for_everything_is_undone_to_the_choices_there_were(cast, client):
    choose_emails(member=cast.ann, wanted={DIGEST.key: False})
    before, link = choices_of(cast.ann), unsubscribe_path(cast.ann)
    pages.submit(client, link)
    assert not any(choices_of(cast.ann).values())
    pages.submit(client, link)
    assert choices_of(cast.ann) == before

    pages.submit(client, link)
    pages.submit(client, unsubscribe_path(cast.ann, PAIRINGS))
    assert [key for key, wanted in choices_of(cast.ann).items() if wanted] == [PAIRINGS.key]


def test_a_link_works_only_as_it_was_sent(cast, client):
    link = unsubscribe_path(cast.ann, PAIRINGS)
    Member.objects.filter(pk=cast.bob.pk).update(email=cast.ann.email)
    mistyped = [
        link[:-2] + "/",
        link.replace("pairings", "results"),
        link.replace(f"/{cast.ann.pk}-", f"/{cast.bob.pk}-"),
        re.sub(r"/\d+-", f"/{'9' * 30}-", link),
    ]
    assert [client.post(each).status_code for each in mistyped] == [404] * 4
    Member.objects.filter(pk=cast.ann.pk).update(email="corrected@example.org")
    assert "Nothing was changed" in pages.text(client.post(link))
    assert not EmailChoice.objects.exists()


def test_the_key_stays_out_of_the_log(cast):
    record = logging.makeLogRecord({"msg": f"Internal Server Error: {unsubscribe_path(cast.ann, PAIRINGS)}"})
    assert WithoutKeys().format(record) == "Internal Server Error: /unsubscribe/(key)/"
