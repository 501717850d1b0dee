import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from clubhouse.models import Member
from clubhouse.services.members import save_members
from handicaps.models import OfficialIndex
from handicaps.services.rounds import add_rounds
from tests import build

# The width that A4 leaves inside the margins, in CSS pixels. Letter is wider and shorter.
PAPER = {"width": 703, "height": 965}


@pytest.fixture
def season(cast):
    add_rounds(
        [build.draft(cast.ann, cast.white, [5] * 17 + [4 + n % 9], 30 - n, hole_putts=[2] * 18) for n in range(25)]
    )


def test_printouts_fit_one_page_of_a4_and_of_letter(visit, cast, season):
    players = [Member(name=f"Player {n}") for n in range(30)]
    save_members(players)
    for player in (cast.ann, *players):
        build.official(player, "19.3", ago=40)
    steep = build.tee("Heath", "Black", "76.0", 155)
    page = visit(cast.ann)
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    last_round = cast.ann.rounds.last().get_absolute_url()
    for url in ("/handicaps/", f"/members/{cast.ann.pk}/handicap/", last_round, f"/courses/tees/{steep.pk}/table/"):
        page.goto(url)
        expect(page.get_by_role("navigation")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= PAPER["width"], url
        assert [len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=size))) for size in ("A4", "Letter")] == [1, 1], url


def test_the_date_of_a_tees_correction_can_be_typed_slowly(visit, cast):
    page = visit(cast.carol, locale="en-GB")
    page.goto(f"/courses/tees/{cast.white.pk}/correct/?since=2020-03-03")
    page.get_by_label("Rounds played on or after").focus()
    # The same digits for the day and the month, since their order is the browser's.
    for key in "1212":
        with page.expect_response("**/correct/?since=*"):
            page.keyboard.press(key)
    expect(page.get_by_label("Rounds played on or after")).to_have_value("2020-12-12")
    page.wait_for_url("**/?since=2020-12-12")


def test_a_form_is_not_redrawn_until_its_date_has_been_typed(visit, cast):
    page = visit(cast.ann)
    page.goto(reverse("new-card"))
    date = page.get_by_label("Date")
    date.evaluate("box => { box.closest('details')?.setAttribute('open', ''); box.value = '2020-03-03' }")
    date.focus()
    asked = []
    page.on("request", lambda request: request.method == "POST" and asked.append(request.post_data))
    page.keyboard.type("1212", delay=50)
    with page.expect_response(lambda response: response.request.method == "POST"):
        date.blur()
    assert ["date=2020-12-12" in sent for sent in asked] == [True]


def test_choices_update_the_page_in_place(visit, cast, season):
    page = visit(cast.ann, phone=True)
    page.locator("#index").tap()
    page.get_by_role("link", name="What do I need?").tap()
    page.wait_for_url("**/what-do-i-need/")
    page.get_by_label("Course and tee").select_option(label="Links, Blue")
    expect(page.get_by_text("only courses of 9 and 18 holes")).to_be_visible()
    page.get_by_role("link", name="Ann Lee").tap()
    page.get_by_role("link", name="Best first").tap()
    expect(page.locator("#differentials tbody tr").first).to_have_class(re.compile("counting"))
    expect(page.locator("#differentials tbody tr").nth(8)).to_have_class(re.compile(r"^\s*midpoint"))


def test_a_review_keeps_its_ticks_through_a_search_and_decides_for_them(visit, cast, season):
    build.post_daily(cast.bob, cast.white, [92, 94, 96])
    OfficialIndex.objects.create(member=cast.bob, day=build.days_ago(9), index=19)
    page = visit(cast.carol)
    page.goto("/handicaps/review/")
    page.get_by_role("checkbox", name="Ann Lee").check()
    page.get_by_role("searchbox").fill("young")
    expect(page.locator("#ticked-elsewhere")).to_contain_text("1 member")
    expect(page.get_by_role("link", name="Print")).to_have_attribute("href", re.compile("q=young"))
    page.get_by_role("checkbox", name="Bob Young").check()
    page.get_by_role("button", name="Decide for those ticked").click()
    page.get_by_label("Amount", exact=True).fill("-1")
    page.get_by_label("Reason").fill("Annual review")
    page.get_by_role("button", name="See who it moves").click()
    page.get_by_role("button", name="Record it").click()
    expect(page.locator(".notice.success")).to_contain_text("Recorded 2 decisions. 2 handicaps moved")

    page.get_by_role("searchbox").fill("")
    page.get_by_label("Tick everyone on this page").check()
    expect(page.locator("[name=member]:checked")).to_have_count(4)
    page.get_by_role("link", name="Print").click()
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    expect(page.get_by_role("columnheader", name="Capped")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PAPER["width"]
