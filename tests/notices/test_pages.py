"""The list of notices, the count on Home, and the choice of emails."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubhouse.models import Club, Notice
from clubhouse.services.notices.choices import choices_of
from clubhouse.services.notices.telling import News, tell_each
from tests import pages
from tests.notices.kinds import START


def tell_starts(cast, count):
    facts = [{"time": str(number), "with": [cast.bob.pk]} for number in range(count)]
    tell_each(START, [News(cast.ann, each, cast.white, part=each["time"]) for each in facts])


def test_home_counts_notices_until_they_have_been_shown(cast, signed_in):
    ann = signed_in(cast.ann)
    assert "Nothing here just now" in pages.text(ann.get("/notices/"))
    tell_starts(cast, 2)
    assert pages.texts(signed_in(cast.bob).get("/notices/"), ".told li") == []
    ann.head("/notices/")
    assert pages.texts(ann.get("/"), ".new-notices") == ["2 new notices"]

    page = ann.get("/notices/")
    assert pages.texts(page, ".unread a > span") == ["Heath at 1", "Heath at 0"]
    assert pages.texts(page, ".told .new") == ["New", "New"]
    assert pages.soup(page).select_one(".told a")["href"] == f"/courses/{cast.white.course_id}/"
    assert pages.texts(ann.get("/notices/"), ".told .new") == []
    assert pages.texts(ann.get("/"), ".new-notices") == []


def test_a_long_list_is_paged_with_no_more_queries_and_leads_to_what_is_unread(cast, signed_in):
    ann, counts = signed_in(cast.ann), []
    for count in (31, 70):
        Notice.objects.all().delete()
        tell_starts(cast, count)
        with CaptureQueriesContext(connection) as queries:
            page = ann.get("/notices/")
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert len(pages.texts(page, ".told > li")) == 30
    ann.get("/notices/?page=2")
    assert pages.soup(ann.get("/notices/")).select_one(".notice a")["href"] == "?page=3"


def test_a_sport_that_is_switched_off_takes_its_notices_with_it(cast, signed_in):
    tell_starts(cast, 1)
    Club.objects.update(plays_golf=False)
    ann = signed_in(cast.ann)
    assert pages.texts(ann.get("/"), ".new-notices") == pages.texts(ann.get("/notices/"), ".told li") == []
    topics = pages.text(ann.get("/account/emails/"), "fieldset")
    assert ("Pairings" in topics, "Tee" in topics, "handicap" in topics) == (True, False, False)


def test_text_for_a_group_chat_is_offered_only_where_there_is_no_mail(cast, signed_in, settings):
    tell_starts(cast, 1)
    ann = signed_in(cast.ann)
    text = pages.soup(ann.get("/notices/")).select_one(".group-chat textarea").get_text()
    assert text == f"Everyone: Heath at 0\nhttp://testserver/courses/{cast.white.course_id}/"
    settings.EMAIL_HOST = "localhost"
    assert pages.texts(ann.get("/notices/"), ".group-chat") == []


@pytest.mark.parametrize(
    ("host", "who", "said"),
    [
        ("", "ann", "This club's site sends no email"),
        ("localhost", "bob", "The club has no email address for you"),
        ("localhost", "ann", "Email these to ann@example.org"),
    ],
)
def test_the_choices_page_says_whether_email_can_come(cast, signed_in, settings, host, who, said):
    settings.EMAIL_HOST = host
    assert said in pages.text(signed_in(getattr(cast, who)).get("/account/emails/"))


def test_choosing(cast, signed_in):
    ann = signed_in(cast.ann)
    assert "health" in pages.fields(signed_in(cast.admin).get("/account/emails/"))
    assert "health" not in pages.fields(ann.get("/account/emails/"))
    assert "Your choices are saved." in pages.text(pages.submit(ann, "/account/emails/", results=None))
    assert [key for key, wanted in choices_of(cast.ann).items() if not wanted] == ["results"]
    assert "Nothing changed" in pages.text(pages.submit(ann, "/account/emails/"))
