"""The board in a member's hand."""

import re

import pytest
from playwright.sync_api import expect

from clubhouse.models import Club
from tests.browser.handset import eventually
from tests.build import PARS
from tests.matches import days, games

# A row counts only if it is whole on the screen, and nothing covers its top or its foot.
ROWS_IN_VIEW = """const isOnTop = (row, y) => row.contains(document.elementFromPoint(innerWidth / 2, y));
    return [...document.querySelectorAll(".leaderboard > tbody > tr")].filter((row) => {
        const box = row.cells[1].getBoundingClientRect();
        const isUncovered = isOnTop(row, box.top + 2) && isOnTop(row, box.bottom - 2);
        return box.height >= 47.5 && box.bottom <= innerHeight && isUncovered;
    }).map((row) => row.className.includes("mine") ? "mine" : row.id);"""
LINES_IN_EACH_SCORE = """return [...document.querySelectorAll("#board > tbody > tr > :last-child")].map((cell) => {
        const text = document.createRange();
        text.selectNodeContents(cell);
        return text.getClientRects().length;
    });"""


def field_of_forty(cast, format="stableford"):
    """Ann is in the middle of it, and still out. The others have finished, with many ties."""
    guests = [f"Margaret Guest {number}" for number in range(1, 40)]
    terms = {"division_tops": ["12.4"]} if format != "match" else {}
    day = days.create(cast.carol, cast.white, [*guests[:20], cast.ann, *guests[20:]], format, **terms)
    day.name = "The Captain's Autumn Charity Stableford Trophy"
    day.save()
    days.draw(day, cast.carol)
    lines = {number: [par + (slot == number % 18) for slot, par in enumerate(PARS)] for number in range(1, 13)}
    lines |= dict.fromkeys(range(13, 21), PARS[:4]) | {21: [4, 4, 4]}
    days.score(day, cast.carol, lines)
    return day


def test_a_player_sees_eight_rows_with_their_own_pinned_and_a_stranger_ten(engine, live_server, transactional_db, cast):
    day, teams = field_of_forty(cast), field_of_forty(cast, "match")
    days.share(day, cast.carol)
    engine.sign_in(live_server.url, cast.ann.name)
    try:
        for competition in (teams, day):
            engine.open(live_server.url + competition.get_absolute_url())
            rows = eventually(lambda: engine.run(ROWS_IN_VIEW), lambda rows: "mine" in rows)
            assert (len(rows) >= 8, rows[-1]) == (True, "mine"), rows
            # A ranked field has room for the sample club's notice too.
            Club.objects.update(is_sample=True)
        assert set(engine.run(LINES_IN_EACH_SCORE)) == {1}
        engine.run("scrollTo(0, document.body.scrollHeight)")
        eventually(lambda: engine.run(ROWS_IN_VIEW), lambda rows: rows[0] == "mine")

        engine.driver.delete_all_cookies()
        engine.open(f"{live_server.url}/b/{day.key}/")
        engine.run("scrollTo(0, 0)")
        assert len(engine.run(ROWS_IN_VIEW)) >= 10
    finally:
        # A board would go on asking for a database that is being emptied.
        engine.open("about:blank")


@pytest.fixture
def day(visit, cast):
    competition = days.create(cast.carol, cast.white, [cast.ann, "Gil", "Siobhán O'Dowd", "Hal"], allowance=0)
    days.draw(competition, cast.carol, days.IN_TWOS)
    days.score(competition, cast.carol, {1: [5], 2: [4], 3: [6], 4: [7]})
    return competition


def names(page, rows="#board > tbody > tr:not(#opened)"):
    return page.locator(f"{rows} > th a")


def test_following_a_day_from_a_phone(visit, cast, day):
    page = visit(cast.ann, phone=True)
    page.goto(day.get_absolute_url())
    expect(page.locator("#own-line")).to_have_text("Par in for 73, now 2nd. You need 71 to lead.")

    page.get_by_role("button", name="Find").tap()
    page.get_by_label("Find a name").fill("zz")
    expect(page.get_by_text("No name on this board")).to_be_visible()
    page.get_by_label("Find a name").fill("odowd SIOBHAN")
    expect(names(page)).to_have_text(["Siobhán O'Dowd"])
    page.locator("#r3").tap()
    expect(page.locator("#opened dd")).to_have_text(["6", "0", "6"])
    page.get_by_role("button", name="Follow").tap()
    expect(page.get_by_role("button", name="Follow")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Find").tap()
    expect(names(page)).to_have_text(["Siobhán O'Dowd", "Gil", "Ann Lee", "Siobhán O'Dowd", "Hal"])

    days.send(days.cards(day)[1], games.edit("3", 1, 1))
    expect(page.locator("#opened dd")).to_have_text(["7", "0", "7"])
    expect(page.locator("#r3.changed").get_by_role("img", name="Up 2 places")).to_be_visible()
    expect(page.locator("#r3 + #opened")).to_be_visible()
    expect(page.locator("#r2:not(.changed)").get_by_role("img", name="Down 1 place")).to_be_visible()
    expect(page.locator("#own-line")).to_have_text("Par in for 73, now 3rd. You need 70 to lead.")
    expect(page.locator("#news")).to_contain_text("Siobhán O'Dowd: into the lead")
    page.emulate_media(media="print")
    expect(page.locator("#r1 > th")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    page.emulate_media(media="screen")

    # What happened while the phone showed another page is marked too, until it is old.
    page.goto("/account/")
    days.send(days.cards(day)[0], games.edit("1", 1, 3), games.edit("1", 2, 1))
    page.clock.install()
    page.goto(day.get_absolute_url())
    expect(names(page, ".following > tr")).to_have_text(["Siobhán O'Dowd"])
    expect(page.locator("tr.mine.changed .up")).to_have_text("▲2")
    page.clock.fast_forward(125_000)
    expect(page.locator(".changed, .up, .down")).to_have_count(0)

    pairs = days.create(cast.carol, cast.white, ["Gil", "Ivy", "Siobhán O'Dowd", "Hal"], pairing="betterball")
    days.draw(pairs, cast.carol)
    page.goto(pairs.get_absolute_url())
    expect(names(page, ".following > tr")).to_have_text(["Siobhán O'Dowd & Hal"])

    page.goto(day.get_absolute_url())
    page.locator(".following > tr").tap()
    page.get_by_role("button", name="Follow").tap()
    expect(page.locator(".following")).to_have_count(0)
    page.locator("#r3").tap()
    expect(page.locator("#opened")).to_have_count(0)

    page.get_by_role("link", name="Hole by hole").tap()
    page.locator("#r2 > th").tap()
    expect(page.locator("#opened dd").last).to_be_in_viewport()
    page.locator("#r2 > td").last.scroll_into_view_if_needed()
    for part in (page.locator("#r2 > th"), page.get_by_role("button", name="Follow")):
        expect(part).to_be_in_viewport()


def test_a_desk_takes_the_wide_feed_and_hears_the_result_without_a_reload(visit, cast, day):
    page = visit(cast.ann)
    page.goto(day.get_absolute_url())
    expect(page.locator("#r1 .by-hole").first).to_have_text("5")
    expect(page.locator("#r1 .by-hole").first).to_be_visible()
    page.set_viewport_size({"width": 600, "height": 900})
    expect(page.locator(".by-hole")).to_have_count(0)
    expect(page.locator(".changed")).to_have_count(0)

    days.send(days.cards(day)[0], *(games.edit("1", slot, PARS[slot]) for slot in range(1, 18)))
    days.close(day, cast.carol)
    expect(page.locator("#own-line")).to_have_text("You came 1st of 4.")
    expect(page.get_by_role("link", name="Prizes")).to_be_visible()
    expect(page.locator("#sync")).not_to_contain_text(re.compile("Live|Updated"))
    page.goto(days.cards(day)[0].get_absolute_url())
    with page.expect_response("**/live/*"):
        page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.locator("#sync")).not_to_contain_text(re.compile("Live|Updated|Connecting"))
