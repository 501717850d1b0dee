"""A half-entered round comes back, and only where it belongs."""

import re

from playwright.sync_api import expect

from handicaps.models import Round
from tests import build
from tests.browser.test_logging_a_round import card, press

NEW = "/rounds/new/"


def another_tab(page, address):
    """Close the tab, and open the address in a new one."""
    fresh = page.context.new_page()
    page.close()
    fresh.goto(address)
    return fresh


def test_by_any_way_in_after_the_tab_is_closed_and_until_it_is_posted(visit, cast):
    page = visit(cast.ann)
    page.goto(f"{NEW}?member={cast.ann.pk}")
    day = build.days_ago(3)
    page.get_by_label("Date played").fill(day.isoformat())
    page.get_by_label("Course and tee").select_option(label="Orchard, Yellow")
    expect(page.locator("input[data-par]")).to_have_count(9)
    page.locator("#id_h1").click()
    press(page, "5 6")

    page = another_tab(page, NEW)
    expect(page.locator("#draft-restored")).to_contain_text(re.compile(rf"Ann Lee, {day:%a}.*\b{day.day}\b"))
    expect(page.locator("input[data-par]")).to_have_count(9)
    expect(page.locator("#id_h3")).to_be_focused()
    press(page, "5 5 5 5 5 5 5 Enter Enter")
    expect(page.get_by_text("The round is posted")).to_be_visible()
    assert Round.objects.values_list("played_on", "scores").get() == (day, [5, 6, 5, 5, 5, 5, 5, 5, 5])
    page.wait_for_load_state()
    page.goto(NEW)
    expect(page.locator("#draft-restored")).to_be_hidden()


def test_another_golfers_is_offered_by_name_and_outlives_other_rounds(visit, cast):
    earlier = build.post(cast.bob, cast.white, [4] * 18)
    page = visit(cast.carol)
    page.goto(f"{NEW}?member={cast.bob.pk}")
    press(page, "7 8")
    page.goto(f"/rounds/{earlier.pk}/edit/")
    expect(page.locator(".notice:visible")).to_have_count(0)
    assert card(page, 2) == ["4", "4"]

    page.goto(NEW)
    expect(page.locator("#other-drafts")).to_contain_text("for Bob Young")
    assert card(page, 2) == ["", ""]
    press(page, ["5"] * 18 + ["Enter", "Enter"])
    expect(page.get_by_text("The round is posted.")).to_be_visible()
    assert Round.objects.last().member == cast.carol

    page.goto(NEW)
    page.get_by_role("link", name="Finish the round for Bob Young").click()
    expect(page.get_by_role("heading", name="Log a round for Bob Young")).to_be_visible()
    expect(page.locator("#id_h2")).to_have_value("8")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Discard").click()
    expect(page.locator("#id_h2")).to_have_value("")
    expect(page.locator(".notice:visible")).to_have_count(0)


def test_a_late_answer_does_not_bring_back_one_that_was_discarded(visit, cast):
    page = visit(cast.ann)
    page.goto(NEW)
    press(page, "7 8")
    held = []
    page.route(f"**{NEW}card/", lambda route: held.append(route))
    # With no content, the browser stays on the page, as it does while a slow one loads.
    page.route(re.compile("draft="), lambda route: route.fulfill(status=204))
    with page.expect_request(f"**{NEW}card/"):
        page.goto(NEW)
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_response(re.compile("draft=")):
        page.get_by_role("button", name="Discard").click()
    held[0].continue_()
    expect(page.locator("#id_h2")).to_have_attribute("value", "8")
    page.goto(NEW)
    assert card(page, 2) == ["", ""]


def test_a_correction_comes_back_on_its_own_round_only(visit, cast):
    one, other = build.post_daily(cast.ann, cast.white, [[4] * 18, [5] * 18])
    page = visit(cast.ann)
    page.goto(f"/rounds/{one.pk}/edit/")
    press(page, "9")
    page = another_tab(page, f"/rounds/{other.pk}/edit/")
    assert card(page, 1) == ["5"]
    page.goto(f"/rounds/{one.pk}/edit/")
    expect(page.locator("#draft-restored")).to_contain_text("Your changes are not saved yet")
    assert card(page, 1) == ["9"]


def test_a_draft_is_whole_even_if_its_card_cannot_be_fetched(visit, cast):
    page = visit(cast.ann)
    page.goto(NEW)
    page.get_by_label("Course and tee").select_option("away")
    page.get_by_label("Course name").fill("Far Away")
    page.route("**/card/", lambda route: route.abort())
    page.goto(NEW)
    expect(page.locator("#trouble")).to_contain_text("not answering")
    page.get_by_label("Date played").fill(build.days_ago(2).isoformat())
    page.unroute("**/card/")
    page.goto(NEW)
    expect(page.get_by_label("Course name")).to_have_value("Far Away")
