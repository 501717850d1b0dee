"""A tap on a row opens that row, in every engine, and a tap beside the rows opens none."""

import pytest

from tests import build
from tests.browser.tour import whole_pages
from tests.build import PARS
from tests.matches import days

GUESTS = ["Gil", "Hal", "Ivy", "Jo"]
# For each link that is stretched over more than its own words: where it can be hit outside its row or its box.
OVERREACHING_LINKS = """const faults = [];
    for (const link of document.querySelectorAll("a[href]")) {
        const cover = getComputedStyle(link, "::after");
        if (cover.content !== '""' || cover.position !== "absolute" || !link.getClientRects().length) continue;
        link.scrollIntoView({block: "center"});
        const row = (link.closest("tr, li") ?? link).getBoundingClientRect();
        const middle = row.top + row.height / 2;
        const outside = [[row.left + 20, row.top - 4], [row.left + 20, row.bottom + 4], [row.left - 4, middle]];
        const hitOutside = outside.some(([x, y]) => document.elementFromPoint(x, y) === link);
        if (hitOutside || parseFloat(cover.height) > row.height + 1) faults.push(link.outerHTML);
    }
    return faults;"""
TOP_OF_BOARD_WITHOUT_AND_WITH_STATUS = """const status = document.getElementById("sync");
    return [true, false].map((hidden) => {
        status.hidden = hidden;
        status.children[0].textContent = "";
        status.children[1].textContent = hidden ? "" : "Updated 1 s ago.";
        return document.getElementById("board").getBoundingClientRect().top;
    });"""


@pytest.fixture
def phone(engine, live_server, transactional_db, cast):
    engine.sign_in(live_server.url, cast.ann.name)
    yield engine
    # A board would go on asking for a database that is being emptied.
    engine.open("about:blank")


def played(cast, format):
    """Gil leads, then Hal, Ivy and Jo."""
    competition = days.create(cast.carol, cast.white, GUESTS, format)
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {number: [2 + number, *PARS[1:]] for number in (1, 2, 3, 4)})
    return competition


def assert_each_row_opens_its_own_card(phone, address, rows):
    """`rows` has, for some words in a row, how the address of its card ends."""
    # The left edge, the middle and the right edge each lie in a different cell. The board reaches the screen's edge,
    # where WebKitGTK keeps the last 20 px for a scroll bar.
    for (words, ending), across in zip(rows, (0.03, 0.5, 0.93), strict=True):
        phone.open(address)
        if phone.run("return document.querySelector('.leaderboard')"):
            phone.tap(".board tbody tr", words, across)
            phone.sees("tr.open", words)
            phone.find("#opened .opened-card")
            phone.follow("#opened a", "See the working")
        else:
            phone.follow(".board tbody tr", words, across)
        assert phone.path.endswith(ending), f"A tap on {words}"


def test_the_board(phone, live_server, cast):
    address = live_server.url + played(cast, "stroke").get_absolute_url()
    rows = [("Gil", "/players/1/"), ("Hal", "/players/2/"), ("Ivy", "/players/3/")]
    assert_each_row_opens_its_own_card(phone, address, rows)
    phone.open(address)
    phone.follow("#tabs a", "Start sheet")
    assert phone.path.endswith("/start-sheet/")


def test_the_rows_stay_still_when_the_status_line_appears(phone, live_server, cast):
    competition = days.create(cast.carol, cast.white, GUESTS)
    phone.open(live_server.url + competition.get_absolute_url())
    phone.sees("#sync", "Updated")
    before, after = phone.run(TOP_OF_BOARD_WITHOUT_AND_WITH_STATUS)
    assert before == pytest.approx(after, abs=1)


def test_the_prize_list(phone, live_server, cast):
    competition = played(cast, "stroke")
    days.close(competition, cast.carol)
    address = f"{live_server.url}{competition.get_absolute_url()}prizes/"
    rows = [("Hal", "/players/2/"), ("Gil", "/players/1/"), ("Gil", "/players/1/")]
    assert_each_row_opens_its_own_card(phone, address, rows)


def test_the_team_board(phone, live_server, cast):
    competition = days.create(cast.carol, cast.white, [*GUESTS, "Kit", "Lou"], "match")
    cards = days.draw(competition, cast.carol)
    first_players = [card.group[0] for card in cards]
    rows = [(player.guest_name, f"/players/{player.position}/") for player in first_players]
    assert_each_row_opens_its_own_card(phone, live_server.url + competition.get_absolute_url(), rows)


def test_no_link_on_any_page_reaches_beyond_its_row(phone, live_server, cast, signed_in):
    build.post_daily(cast.admin, cast.white, [92, 94, 96])
    pages = whole_pages(cast, signed_in(cast.admin))
    with_rows = [address for address, html in pages.items() if "row-link" in html or "ledger board" in html]
    assert len(with_rows) > 10
    phone.sign_in(live_server.url, cast.admin.name)
    faults = {}
    for address in with_rows:
        phone.open(live_server.url + address)
        faults[address] = phone.run(OVERREACHING_LINKS)
    assert {address: links for address, links in faults.items() if links} == {}
