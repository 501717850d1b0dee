"""Invitations and forgotten passwords, through the queue."""

import re

import pytest
from django.test import Client

from clubhouse.mail.models import QueuedMail
from clubhouse.member_data.changes import merge_members
from clubhouse.models import Member
from clubhouse.services.links import send_links
from clubhouse.services.notices.choices import EVERYTHING, choose_emails
from tests import build
from tests.background import run_jobs
from tests.mail.letters import later
from tests.mail.smtp import parsed
from tests.pages import submit, text, texts

pytestmark = pytest.mark.filterwarnings("ignore:::aiosmtpd")
SITE = "http://testserver"


def ask(name):
    return text(submit(Client(), "/password/forgotten/", name=name), "p.notice[role=status]")


def link_in(body):
    return re.search(r"http\S+/password/\S+", body)[0]


def works(link):
    return "This is for Ann Lee" in text(Client().get(link, follow=True))


def test_no_request_talks_to_the_server_and_no_row_holds_the_link(cast, signed_in, smtp):
    submit(signed_in(cast.admin), f"/members/{cast.ann.pk}/invite/", follow=False)
    ask("Ann Lee")
    assert smtp.connections == 0
    run_jobs()
    stored = str(list(QueuedMail.objects.values()))
    tokens = [link_in(parsed(envelope).get_content()).split("/")[-2] for envelope in smtp.received]
    assert [token in stored for token in tokens] == [False, False]
    assert "Ann Lee" not in stored


@pytest.mark.parametrize("first_name", ["Ann Lee", "Nobody Known"])
@pytest.mark.parametrize(
    ("password", "sender", "is_said"), [("wrong", "250 OK", True), ("secret", "553 Not yours", False)]
)
def test_trouble_with_mail_does_not_say_who_is_a_member(cast, smtp, configure, first_name, password, sender, is_said):
    configure(smtp.url(password))
    smtp.replies["golf@example.org"] = sender
    assert "is queued" in ask(first_name)
    run_jobs()
    [answer] = {ask("Ann Lee"), ask("Nobody Known")}
    assert ("cannot send email just now" in answer) is is_said

    configure(smtp.url())
    smtp.replies.clear()
    run_jobs()
    assert smtp.recipients == ["ann@example.org"]
    assert "cannot send" not in ask("Nobody Known")


def test_only_a_link_that_was_sent_starts_the_wait(cast, smtp):
    smtp.replies["ann@example.org"] = ["550 No such person"]
    for received in (0, 1, 1):
        ask("Ann Lee")
        run_jobs()
        assert len(smtp.received) == received
    assert not QueuedMail.objects.failed().exists()
    with later(minutes=11):
        ask("Ann Lee")
        run_jobs()
    assert len(smtp.received) == 2


@pytest.mark.parametrize(("public", "begins"), [("", "http://localhost:8000/"), ("https://golf.example.org",) * 2])
def test_a_stranger_does_not_choose_where_the_link_leads(cast, settings, mailoutbox, public, begins):
    settings.PUBLIC_URL = public
    Client().post("/password/forgotten/", {"name": "Ann Lee"}, headers={"Host": "localhost:6666"}, SERVER_PORT="8000")
    run_jobs()
    assert link_in(mailoutbox[0].body).startswith(begins)


def test_a_link_that_was_held_up_works_for_a_week_at_the_mended_address(cast, mailoutbox):
    send_links(members=[cast.ann], site=SITE)
    Member.objects.filter(pk=cast.ann.pk).update(email="mended@example.org")
    with later(days=3):
        run_jobs()
    with later(days=9):
        assert (mailoutbox[0].to, works(link_in(mailoutbox[0].body))) == (["mended@example.org"], True)


def test_a_link_that_was_held_up_goes_to_the_address_that_the_site_has_been_given_since(cast, settings, mailoutbox):
    send_links(members=[cast.ann], site="http://localhost:8000")
    settings.PUBLIC_URL = "https://golf.example.org"
    run_jobs()
    assert link_in(mailoutbox[0].body).startswith("https://golf.example.org/")


def test_a_link_that_the_server_quotes_in_its_refusal_is_not_kept(cast, smtp):
    [link] = send_links(members=[cast.ann], site=SITE)
    smtp.replies["DATA"] = f"550 5.7.1 Blocked for {link.url}"
    run_jobs()
    assert re.fullmatch(rf"550 5\.7\.1 Blocked for {SITE}/password/\w+/\(key\)/", QueuedMail.objects.get().reply)


def test_a_second_link_replaces_one_that_has_not_gone(cast, mailoutbox):
    send_links(members=[cast.ann], site=SITE)
    [second] = send_links(members=[cast.ann], site=SITE)
    with later(minutes=1):
        run_jobs()
    assert [link_in(mail.body) for mail in mailoutbox] == [second.url]


def test_a_link_is_not_sent_once_it_has_been_overtaken(cast, signed_in, mailoutbox):
    twin, eve = build.member("Annie Lee", None, email="a@example.org"), build.member("Eve", None, email="e@example.org")
    tom = build.member("Tom Ray", email="tom@example.org")
    assert all(link.mail for link in send_links(members=[twin, eve, tom], site=SITE))
    merge_members(kept=cast.ann, gone=twin, by=cast.admin)
    choose_emails(member=eve, wanted={EVERYTHING: False})
    signed_in(tom)
    run_jobs()
    assert mailoutbox == []


def test_the_admin_is_told_of_one_who_has_stopped_all_email(cast, signed_in):
    choose_emails(member=cast.ann, wanted={EVERYTHING: False})
    admin, address = signed_in(cast.admin), f"/members/{cast.ann.pk}/invite/"
    assert "queued" not in text(admin.get(address))
    assert "They have stopped all email" in text(submit(admin, address))


def test_links_that_must_be_handed_over_are_listed_before_those_that_were_emailed(cast, signed_in, smtp):
    chosen = [build.member("Al Abel", None, email="al@example.org"), build.member("Kim King", None), cast.ann]
    smtp.replies["ann@example.org"] = "550 No such person"
    admin = signed_in(cast.admin)
    ticked = {"action": "password_links", "_selected_action": [member.pk for member in chosen]}
    address = admin.post("/admin/clubhouse/member/", ticked)["Location"]
    run_jobs()
    assert texts(admin.get(address), ".password-link strong:not(.failure)") == ["Ann Lee", "Kim King", "Al Abel"]


@pytest.mark.parametrize(("public", "is_warned"), [("http://localhost:8000", True), ("http://192.0.2.1:8000", False)])
def test_the_admin_is_warned_of_links_that_no_member_could_open(cast, signed_in, settings, public, is_warned):
    settings.PUBLIC_URL = public
    page = submit(signed_in(cast.admin), f"/members/{cast.ann.pk}/invite/")
    assert ("work only on the computer that runs the site" in text(page)) is is_warned


def test_links_that_an_earlier_release_left_in_the_session_are_shown(cast, signed_in):
    admin = signed_in(cast.admin)
    session = admin.session
    session["password_links"] = [(cast.ann.pk, True, "")]
    session.save()
    assert "Emailed to ann@example.org" in text(admin.get("/admin/clubhouse/member/links/"))
