"""The committee writes to a competition's entrants, and copies its news for a group chat."""

from datetime import time

import pytest

from clubhouse.member_data.changes import anonymise_member
from matches.models import Card, Message
from matches.models.messages import LONGEST_MESSAGE
from matches.services.competition import groups
from tests import build, pages, told
from tests.background import run_jobs
from tests.build import PARS
from tests.matches import days


@pytest.fixture
def cup(cast):
    cast.ann.email, cast.bob.email = "ann@example.org", ""
    for member in (cast.ann, cast.bob):
        member.save()
    field = [cast.ann, cast.bob, cast.carol, build.member("Dan Dale", password=None), "Gil"]
    cup = days.create(cast.carol, cast.white, field, allowance=0)
    told.all_read()
    return cup


@pytest.fixture
def carol(cast, signed_in):
    return signed_in(cast.carol)


@pytest.fixture
def with_mail(settings):
    settings.EMAIL_HOST, settings.PUBLIC_URL = "mail.example", "https://club.example"


def write(client, cup, text):
    return pages.submit(client, f"/competitions/{cup.pk}/write/", text=text)


def chats(page):
    return [box.text.strip() for box in pages.soup(page).select(".group-chat textarea")]


def test_the_form_says_first_whom_it_will_reach(cup, carol, cast, with_mail):
    page = carol.get(f"/competitions/{cup.pk}/write/")
    assert pages.text(page, "#audience") == (
        f"1 will get it by email. 1 will see it only in the site {cast.bob} "
        "1 with no sign-in cannot be reached Dan Dale 1 guest cannot be reached Gil"
    )


def test_a_message_is_sent_as_plain_text_and_says_whom_it_reached(cup, carol, cast, with_mail, mailoutbox):
    page = write(carol, cup, "Frost <b>&</b> fog.\r\nBcc: eve@example.org")
    assert (
        "An email is waiting to go to 1 player. 1 player has it only in the site. It has not reached Dan Dale and Gil."
    ) in pages.text(page)
    assert pages.text(page, ".entrants-message > p").startswith("Frost <b>&</b> fog.")
    assert told.only(cast.bob).detail == "Frost <b>&</b> fog.\nBcc: eve@example.org"
    run_jobs()
    [mail] = mailoutbox
    assert mail.recipients() == ["ann@example.org"]
    assert "Frost <b>&</b> fog." in mail.body


def test_the_same_words_from_a_second_page_are_sent_once(cup, carol, cast):
    write(carol, cup, "Frost.")
    assert "Nothing more was sent" in pages.text(write(carol, cup, "Frost."))
    write(carol, cup, "Thaw.")
    assert [each.detail for each in told.wordings(cast.ann)] == ["Frost.", "Thaw."]


@pytest.mark.parametrize(
    ("text", "problem"), [(" ", "Write the message first."), ("x" * (LONGEST_MESSAGE + 1), "it has 2001")], ids="ab"
)
def test_a_blank_or_long_message_is_refused_and_kept(cup, carol, text, problem):
    page = write(carol, cup, text)
    assert problem in pages.text(page, "#problems")
    assert pages.text(page, "textarea") == text.strip()
    assert not Message.objects.exists()


def test_a_line_break_counts_as_one_character(cup, carol):
    write(carol, cup, "x\r\n" * (LONGEST_MESSAGE // 2))
    assert Message.objects.exists()


def test_past_messages_are_for_the_entrants_and_the_committee(cup, carol, cast, signed_in):
    write(carol, cup, "Frost.")
    address = told.only(cast.ann).address
    assert address in signed_in(cast.ann).get(f"/competitions/{cup.pk}/start-sheet/").text
    assert "Frost." in signed_in(cast.ann).get(address).text
    assert "Frost." in signed_in(cast.admin).get(address).text
    assert "Frost." not in signed_in(build.member("Eve Oakes")).get(address).text


def test_anonymising_finds_a_name_in_a_message(cup, carol, cast):
    write(carol, cup, f"{cast.bob} has the key.")
    anonymise_member(member=cast.bob, by=cast.admin)
    assert "Bob" not in told.only(cast.ann).detail
    assert told.only(cast.ann).detail.endswith("has the key.")


def test_a_message_can_be_copied_once_it_is_sent(cup, carol, cast):
    assert chats(write(carol, cup, "Frost.")) == [
        f"Spring Cup: a message from {cast.carol}\n\nFrost.\n\nhttp://testserver/competitions/{cup.pk}/messages/"
    ]


def test_the_draw_and_then_a_change_to_it_can_be_copied(cup, carol, cast):
    days.share(cup, cast.carol)
    round_1 = f"/competitions/{cup.pk}/rounds/1/"
    [sheet] = chats(pages.submit(carol, round_1 + "draw/", order="entry", first="08:00"))
    assert sheet.splitlines()[3:] == [
        f"08:00 – {cast.ann}, {cast.bob}",
        f"08:10 – {cast.carol}, Dan Dale, Gil",
        "",
        f"http://testserver/competitions/{cup.pk}/start-sheet/",
    ]
    page = pages.submit(carol, f"/competitions/{cup.pk}/entries/2/", status_1="withdrawn")
    changes, sheet = chats(carol.get(f"/competitions/{cup.pk}/organise/"))
    assert page.status_code == 200
    assert changes.splitlines()[3:5] == [f"08:00 – {cast.ann}", f"No longer in a group: {cast.bob}"]
    assert not any(key in changes + sheet for key in [cup.key, *Card.objects.values_list("key", flat=True)])


def test_the_result_can_be_copied_where_closing_leads(cup, carol, cast, signed_in):
    days.draw(cup, cast.carol)
    days.score(cup, cast.carol, {1: PARS, 5: [par + 1 for par in PARS]})
    [result] = chats(pages.submit(carol, f"/competitions/{cup.pk}/close/"))
    assert result.splitlines()[:4] == ["Spring Cup: result", "", f"1. {cast.ann}: Level", "2. Gil: +18"]
    assert chats(signed_in(cast.ann).get(f"/competitions/{cup.pk}/prizes/")) == []


def test_a_team_days_draw_and_result_can_be_copied(carol, cast):
    match = days.create(cast.carol, cast.white, [cast.ann, cast.bob], "match", allowance=0)
    days.draw(match, cast.carol, groups.Draw(time(9), groups.Order.ENTRY))
    assert f"09:00 – {cast.ann} v {cast.bob}" in chats(carol.get(f"/competitions/{match.pk}/organise/"))[0]
    days.score(match, cast.carol, {1: PARS, 2: PARS})
    [result] = chats(pages.submit(carol, f"/competitions/{match.pk}/close/"))
    assert "Greens and Golds tied, with ½ each." in result


def test_a_club_with_mail_is_offered_no_start_sheet_to_copy(cup, carol, cast, with_mail):
    days.draw(cup, cast.carol)
    assert chats(carol.get(f"/competitions/{cup.pk}/organise/")) == []
