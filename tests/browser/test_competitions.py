import re

import pytest
from playwright.sync_api import expect

from tests import build
from tests.browser.conftest import DESK, PHONE, sign_in
from tests.build import PARS
from tests.matches import days
from tests.process import Installation

ROWS_IN_FULL_VIEW = """() => {
  const edge = document.getElementById("live").getBoundingClientRect().bottom;
  const rows = [...document.querySelectorAll("tbody tr")];
  return rows.filter((row) => row.offsetHeight && row.getBoundingClientRect().bottom <= edge).map((row) => row.id);
}"""


def small_club():
    build.member("Carol Diaz", role="committee")
    for name in ("Ann Lee", "Bob Young"):
        build.member(name, starting_handicap=0)
    build.tee("Heath", "White", "72.0", 113)


def open_page(browser, address, name=None, screen=DESK):
    page = browser.new_context(base_url=address, viewport=screen).new_page()
    if name:
        page.goto("/competitions/")
        sign_in(page, name)
        page.wait_for_url("/competitions/")
    return page


def follow(page, name, role="link"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def test_from_entry_to_posted_rounds_while_others_watch(browser, tmp_path):
    site = Installation(tmp_path)
    site.call("tests.browser.test_competitions.small_club")
    with site.start() as server:
        carol = open_page(browser, server.address, "Carol Diaz")
        follow(carol, "Create a competition")
        carol.get_by_label("Name").fill("Spring Cup")
        follow(carol, "Create the competition", "button")

        ann = open_page(browser, server.address, "Ann Lee", PHONE)
        follow(ann, "Spring Cup")
        follow(ann, "Enter", "button")
        follow(carol, "Add players")
        carol.get_by_label("Find a member").fill("bob")
        carol.keyboard.press("Enter")
        carol.get_by_label("Guests", exact=True).fill("Gil 0\nHal 0")
        follow(carol, "Add them", "button")
        follow(carol, "Make the draw")
        carol.get_by_label("Order").select_option("entry")
        carol.get_by_label("Players in a group").select_option("2")
        follow(carol, "Draw 4 players", "button")
        follow(carol, "Done")
        follow(carol, "Print the cards", "button")
        assert len(re.findall(rb"/Type\s*/Page\b", carol.pdf(format="A4"))) == 2
        follow(carol, "Spring Cup")
        follow(carol, "Share the board")
        follow(carol, "Make a public link", "button")

        television, blocked = (open_page(browser, server.address) for _ in range(2))
        blocked.route(
            "**/live/*",
            lambda route: route.abort() if route.request.resource_type == "eventsource" else route.continue_(),
        )
        television.goto(carol.locator("#link").input_value() + "?tv")
        blocked.goto(carol.locator("#link").input_value())
        expect(television.locator("#sync")).to_have_text("Live.")
        expect(blocked.locator("#sync")).to_have_text(re.compile(r"^\s*Updated \d s ago\.$"))

        def leader_is(words):
            for page in (television, blocked):
                expect(page.locator("#board tbody tr").first).to_contain_text(re.compile(words))

        ann.reload()
        expect(ann.locator("tr.mine")).to_contain_text("Ann Lee You")
        follow(ann, "Your card")
        expect(ann.locator("#sync")).to_have_text("Live. All scores saved.")
        ann.locator("[data-ball='1'] [data-field=scores] [data-value='3']").click()
        leader_is("^1Ann Lee.*3 pts$")

        server.kill()
        for page in (television, blocked):
            expect(page.locator("#sync.stale")).to_contain_text(re.compile(r"No connection.*Updated \d+ s ago"))
        ann.locator("[data-ball='2'] [data-field=scores] [data-value='3']").click()
        expect(ann.locator("#sync")).to_contain_text("1 score not sent yet")
        server.start()
        leader_is("^T1Ann Lee")
        expect(television.locator("#sync")).to_have_text("Live.")

        follow(carol, "Spring Cup")
        follow(carol, "Type in card 1")
        rest = "".join(map(str, PARS[1:]))
        carol.keyboard.type(f"{rest}3{rest[:-1]}6")
        expect(carol.locator("section > p output")).to_have_text(["71", "72"])
        carol.keyboard.press("Enter")
        with carol.expect_navigation():
            carol.keyboard.press("Enter")
        expect(carol.get_by_role("heading", level=1)).to_have_text("Type in card 2")
        follow(carol, "Spring Cup")
        follow(carol, "Close the competition")
        follow(carol, "Close and publish", "button")
        leader_is("^1(▲1)?Ann Lee.*187107137 pts$")
        expect(television.locator("caption")).to_contain_text("Final result")
        expect(television.locator("#sync")).to_have_text("")
        for page in (carol, ann, television, blocked):
            page.context.close()
    rounds = site.run("export", "rounds").stdout.splitlines()[1:]
    assert sorted(line.split(",")[0] for line in rounds) == ["Ann Lee", "Bob Young"]


def test_an_update_moves_neither_the_scroll_nor_the_focus_and_a_tv_turns_its_pages(visit, cast):
    day = days.create(cast.carol, cast.white, [f"Guest {n}" for n in range(1, 41)])
    days.draw(day, cast.carol)
    page = visit(cast.ann, phone=True)
    page.goto(day.get_absolute_url())
    page.get_by_role("link", name="Guest 30").focus()
    top = page.evaluate("scrollY")
    days.score(day, cast.carol, {30: [3], 40: [4]})
    expect(page.locator("#board tbody th a").first).to_have_text("Guest 30")
    expect(page.get_by_role("link", name="Guest 30")).to_be_focused()
    assert page.evaluate("scrollY") == top > 0

    television = visit(cast.ann)
    television.clock.install()
    television.goto(f"{day.get_absolute_url()}tv/")
    expect(television.locator("#page-number")).to_have_text(re.compile("Page 1 of [2-9]"))
    television.clock.fast_forward(10_000)
    expect(television.locator("#page-number")).to_contain_text("Page 2")
    expect(television.get_by_role("link", name="Guest 30")).to_be_hidden()


def test_a_change_of_group_waits_for_the_new_page_and_scoring_goes_on(visit, cast):
    day = days.create(cast.carol, cast.white, [cast.ann, "Gil"])
    [card] = days.draw(day, cast.carol)
    page = visit(cast.ann, phone=True, service_workers="block")
    page.goto(card.get_absolute_url())
    expect(page.locator("#sync")).to_contain_text("All scores saved")
    page.route(f"**{card.get_absolute_url()}", lambda route: route.abort())
    days.add(day, cast.carol, "Hal")
    with page.expect_event("requestfailed", lambda request: request.url.endswith(card.get_absolute_url())):
        days.move(day, cast.carol, {3: 1})
    with page.expect_response("**/scores/"):
        page.locator("[data-ball='1'] [data-field=scores] [data-value='5']").tap()
    page.unroute_all()
    expect(page.locator("#hole .ball")).to_have_count(3)
    expect(page.locator("#id_scores_1")).to_have_value("5")


def test_a_form_is_not_sent_with_no_signal(visit, cast):
    page = visit(cast.carol)
    page.goto("/competitions/new/")
    page.get_by_label("Name").fill("Spring Cup")
    page.context.set_offline(True)
    page.get_by_role("button", name="Create the competition").click()
    expect(page.locator("#trouble")).to_contain_text("no signal")
    expect(page.get_by_label("Name")).to_have_value("Spring Cup")


@pytest.mark.parametrize("height", [540, 720])
def test_a_tv_shows_every_match_of_every_round_whole(visit, cast, height):
    day = days.create(cast.carol, cast.white, [f"Guest {n}" for n in range(1, 11)], "match")
    for _ in range(2):
        days.add_round(day, cast.carol, cast.white)
    matches = [f"m{card.pk}" for number in (1, 2, 3) for card in days.draw(day, cast.carol, number=number)]
    television = visit(cast.ann)
    television.set_viewport_size({"width": 1280, "height": height})
    television.clock.install()
    television.goto(f"{day.get_absolute_url()}tv/")
    television.clock.pause_at(television.evaluate("Date.now()") / 1000 + 3600)
    counter = television.locator("#page-number")
    expect(counter).to_have_text(re.compile(r"Page \d of [2-9]"))
    seen = []
    for _ in range(int(counter.inner_text().split()[-1])):
        seen += television.evaluate(ROWS_IN_FULL_VIEW)
        expect(television.locator("table:visible:not(:has(tbody tr:visible))")).to_have_count(0)
        television.clock.fast_forward(10_000)
    assert sorted(seen) == sorted(matches)


def test_a_board_goes_off_show_with_its_link_and_comes_back_with_a_new_one(browser, tmp_path):
    site = Installation(tmp_path)
    plan = site.call("tests.matches.big_day.prepare", 8, 1, False)
    with site.start() as server:
        television, phone = (open_page(browser, server.address) for _ in range(2))
        phone.route(
            "**/live/*",
            lambda route: route.abort() if route.request.resource_type == "eventsource" else route.continue_(),
        )
        television.goto(f"/b/{plan['key']}/?tv")
        phone.goto(f"/b/{plan['key']}/")
        expect(television.locator("#sync")).to_have_text("Live.")
        expect(phone.locator("#sync")).to_contain_text("Updated")

        organiser = open_page(browser, server.address)
        organiser.context.add_cookies([{"name": "sessionid", "value": plan["organiser"], "url": server.address}])
        organiser.goto(f"/competitions/{plan['id']}/share/")
        follow(organiser, "Switch the link off", "button")
        for page in (television, phone):
            expect(page.locator("#live")).to_be_empty()
            expect(page.locator("#sync")).to_have_text("The link to this board has been switched off.")

        follow(organiser, "Make a public link", "button")
        phone.context.request.get(organiser.locator("#link").input_value())
        phone.evaluate("dispatchEvent(new Event('online'))")
        expect(phone.locator("#board tbody tr")).to_have_count(8)
        for page in (television, phone, organiser):
            page.context.close()
