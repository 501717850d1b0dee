"""The admin's list of outgoing email."""

from datetime import timedelta

import pytest
from django.utils import timezone

from clubhouse.mail.models import QueuedMail
from clubhouse.models import Member
from clubhouse.services.links import send_links
from tests.background import run_jobs
from tests.mail.letters import later, people, queue_news
from tests.mail.smtp import parsed
from tests.pages import fields, soup, text, texts

pytestmark = pytest.mark.filterwarnings("ignore:::aiosmtpd")


@pytest.fixture
def admin(cast, signed_in):
    return signed_in(cast.admin)


def press(client, page, label):
    button = next(each for each in soup(page).select("main button") if each.get_text().strip() == label)
    form = button.find_parent("form")
    values = {field["name"]: field["value"] for field in form.select("input")}
    return client.post(button.get("formaction") or form["action"], values, follow=True)


def said(page):
    return text(page, "p.notice[role=status]")


def test_mending_an_address_and_trying_again(cast, admin, smtp):
    smtp.replies["ann@example.org"] = "550 <b>No</b> such person"
    send_links(members=[cast.ann], site="http://testserver")
    run_jobs()
    page = admin.get("/mail/")
    row = text(page, ".mails li")
    assert row.startswith("Ann Lee ann@example.org An invitation or password link")
    assert "refused this address. The answer was “550 <b>No</b> such person”. Ask the member" in row
    assert texts(page, ".mails a") == ["Mend the address", "Make a link to hand over"]

    Member.objects.filter(pk=cast.ann.pk).update(email="lee@example.org")
    page = admin.get("/mail/")
    assert "Their address is now lee@example.org" in text(page)
    assert said(press(admin, page, "Try again")) == "1 email is queued to be tried again."
    run_jobs()
    assert smtp.recipients == ["lee@example.org"]
    assert texts(admin.get("/mail/"), "main .tabs a") == ["Failed (0)", "Waiting (0)", "Sent (1)"]


def test_a_page_left_open_neither_sends_again_nor_claims_to_discard(cast, admin, mailoutbox):
    queue_news(cast.ann)
    one, other = admin.get("/mail/"), admin.get("/mail/")
    run_jobs()
    assert said(press(admin, one, "Try again")).startswith("Nothing was queued")
    assert said(press(admin, other, "Discard")).startswith("Nothing was discarded")
    run_jobs()
    assert len(mailoutbox) == 1


def test_an_outage_is_explained_and_can_be_tried_at_once(cast, admin, smtp, configure):
    configure(smtp.url("wrong"))
    queue_news(*people(3))
    run_jobs()
    page = admin.get("/mail/")
    assert "Correct the login in CLUBHOUSE_SMTP_URL" in text(page, "#stopped")
    configure(smtp.url())
    assert said(press(admin, page, "Try them all again")) == "3 emails are queued to be tried again."
    run_jobs()
    assert (len(smtp.received), texts(admin.get("/mail/"), "#stopped")) == (3, [])


def test_discarding_the_list_spares_what_came_since(cast, admin):
    queue_news(*people(2))
    page = admin.get("/mail/")
    queue_news(cast.ann)
    assert said(press(admin, page, "Discard them all")) == "2 emails were discarded."
    assert QueuedMail.objects.get().member == cast.ann


def test_stale_mail_cannot_be_tried_again(cast, admin):
    queue_news(cast.ann, stale_at=timezone.now() + timedelta(hours=1))
    with later(hours=2):
        run_jobs()
        page = admin.get("/mail/")
        assert texts(page, ".mails button") == ["Discard"]
        assert said(admin.post("/mail/retry/", fields(page, ".mails form"), follow=True)).startswith("Nothing")


def test_a_test_mail(cast, admin, smtp, settings):
    assert "no email address for you" in said(press(admin, admin.get("/mail/"), "Send me a test email"))
    Member.objects.filter(pk=cast.admin.pk).update(email="dave@example.org")
    assert "queued for dave@example.org" in said(press(admin, admin.get("/mail/"), "Send me a test email"))
    run_jobs()
    assert [parsed(envelope)["Subject"] for envelope in smtp.received] == ["A test: Test Club"]
    settings.EMAIL_HOST = ""
    assert "no mail server set, so nothing was queued" in said(admin.post("/mail/test/", follow=True))


@pytest.mark.parametrize(
    ("address", "is_warned"),
    [("http://localhost:8000", True), ("http://[::1]:8000", True), ("http://192.168.1.20:8000", False)],
)
def test_links_that_members_could_not_open_are_pointed_out(admin, settings, address, is_warned):
    settings.SERVED_AT = address
    assert ("Set CLUBHOUSE_URL" in text(admin.get("/mail/"))) is is_warned


def test_the_list_is_paged_and_takes_a_fixed_number_of_queries(admin, django_assert_num_queries):
    members = people(60)
    for count, on_the_page in ((2, 2), (60, 25)):
        queue_news(*members[:count])
        with django_assert_num_queries(11):
            page = admin.get("/mail/")
        assert len(texts(page, ".mails li")) == on_the_page
    assert len(texts(admin.get("/mail/?show=waiting&page=3"), ".mails li")) == 10
