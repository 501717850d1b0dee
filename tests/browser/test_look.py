"""Every page, with the longest names: it fits the screen, axe finds nothing serious, and Tab reaches every control.

PAGES=REGEX keeps the walk to the addresses that match.
"""

import os
import re

import pytest
from django.test import Client

from tests.browser import look
from tests.browser.conftest import DESK, PHONE
from tests.browser.long_names import lengthen_every_name, lengthened
from tests.browser.screens import ENLARGE_TEXT, HEIGHT, WIDTH
from tests.browser.tour import addresses_by_viewer, is_a_page

SMALLEST = 320, 568
# The walk is in parts, so that none comes near the time after which a test is taken to have hung.
SECTIONS = {"play": "/(cards|competitions|c|b)/", "chess and admin": "/(chess|admin|files|import)", "the rest": ""}
NAMED = {"Club", "Member", "Course", "Tee", "Competition", "RatingList", "Event"}


def faults_of(handset):
    """Of the page that is open."""
    faults = look.sideways_scrolling_with_large_text(handset)
    with handset.screen_of(*SMALLEST):
        faults += _on_each_screen_from_the_smallest(handset)
    return faults


def _on_each_screen_from_the_smallest(handset):
    faults = look.sideways_scrolling(handset) + look.unreachable_controls(handset) + look.axe_findings(handset)
    if handset.name == "chromium":
        handset.resize(PHONE["width"], PHONE["height"])
        faults += look.sideways_scrolling(handset) + look.cut_off_tables(handset)
        handset.resize(DESK["width"], DESK["height"])
        on_a_desk = look.cut_off_tables(handset) + look.unreachable_controls(handset) + look.axe_findings(handset)
        faults += look.sideways_scrolling(handset) + [f"on a desk, {fault}" for fault in on_a_desk]
    return faults


def faults_when_squeezed(page):
    """For a page that a test has brought to some state with Playwright."""
    page.set_viewport_size({"width": SMALLEST[0], "height": SMALLEST[1]})
    faults = [f"scrolls sideways at 320 px: {cause}" for cause in page.evaluate(look.TOO_WIDE, SMALLEST[0])]
    page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    page.evaluate(ENLARGE_TEXT)
    faults += [f"scrolls sideways with text at 150%: {cause}" for cause in page.evaluate(look.TOO_WIDE, WIDTH)]
    page.set_viewport_size(PHONE)
    return faults


@pytest.fixture
def phone(engine, live_server, transactional_db):
    yield engine
    # A board would go on asking for a database that is being emptied.
    engine.open("about:blank")


@pytest.fixture(scope="module")
def gives_a_page():
    """By viewer and place in the tour. The addresses' keys change from one engine's club to the next, but not this."""
    return {}


def section_of(address):
    return next(section for section, pattern in SECTIONS.items() if re.match(pattern, address))


@pytest.mark.parametrize("section", SECTIONS)
def test_every_page(phone, live_server, cast, signed_in, gives_a_page, section):
    tour = addresses_by_viewer(cast)
    assert lengthen_every_name() >= {*(f"{model}.name" for model in NAMED), "Player.guest_name", "Entry.guest_name"}
    clients = {"admin": signed_in(cast.admin), "player": signed_in(cast.ann), "stranger": Client()}
    wanted, seen, faults = os.environ.get("PAGES", ""), 0, []
    for viewer, client in clients.items():
        phone.use_cookies(live_server.url, {name: cookie.value for name, cookie in client.cookies.items()})
        for place, address in enumerate(tour[viewer]):
            if section_of(address) != section or not re.search(wanted, address):
                continue
            # A browser would save a file, and stay on the page before.
            if (viewer, place) not in gives_a_page:
                gives_a_page[viewer, place] = is_a_page(client.get(address, follow=viewer == "stranger"))
            if gives_a_page[viewer, place]:
                phone.open(live_server.url + address)
                assert viewer == "stranger" or phone.path != "/sign-in/", f"The {viewer} was not let into {address}"
                faults += [f"{address} as {viewer}: {fault}" for fault in faults_of(phone)]
                seen += 1
    assert wanted or seen > 30
    assert faults == [], "\n".join(faults)


SPOIL = """const [html, css] = arguments;
    document.querySelector("main").innerHTML = html;
    document.styleSheets[0].insertRule(css, document.styleSheets[0].cssRules.length);"""
NAME = lengthened("Ann Lee", 100)
NARROW = "scrolls sideways at 320 px and 100% text, with names that are"
LARGE = "scrolls sideways at 390 px and 150% text, with names that are"
# What is put on a page, the rule that styles it, and how each of the faults that must be found begins.
SPOILED = [
    ("<div id=x>Fine</div>", "#x { width: 100px }", []),
    ("<div id=x>Wide</div>", "#x { width: 330px }", [f"{NARROW} unbroken, many words, short: main"]),
    ("<div id=x>Grows</div>", "#x { width: 15rem }", [LARGE]),
    ("<div id=x>Asks</div>", "@media (max-width: 17em) { #x { width: 500px } }", [LARGE]),
    (f"<div id=x>{NAME}</div>", "#x { overflow-wrap: normal }", [f"{LARGE} unbroken:", f"{NARROW} unbroken:"]),
    (f"<div id=x>{NAME}</div>", "#x { white-space: pre }", [f"{LARGE} unbroken, many words:", NARROW]),
    ("<div id=x>Faint</div>", "#x { color: #ccc }", ["axe finds color-contrast"]),
    ("<button id=x tabindex=-1>Go</button>", "#x { color: #000 }", ["Tab does not reach <button"]),
]


def test_each_check_can_fail(phone, live_server, cast):
    for html, css, expected in SPOILED:
        phone.open(f"{live_server.url}/password/forgotten/")
        phone.run(SPOIL, html, css)
        found = [fault for fault in faults_of(phone) if not re.match("on a desk|.* at (360|1280) px", fault)]
        assert len(found) == len(expected), (css, found)
        assert all(map(str.startswith, found, expected)), (css, found)


@pytest.mark.parametrize("engine", ["chromium"], indirect=True)
def test_each_check_of_a_desk_and_of_tables_can_fail(phone, live_server, cast):
    phone.open(f"{live_server.url}/password/forgotten/")
    table = "<div><table class=ledger id=x><tr><td>Wide <button tabindex=-1></button></table></div>"
    phone.run(SPOIL, table, "#x { width: 2000px }")
    found = "\n".join(faults_of(phone))
    for fault in ("\na table is cut off", "at 1280 px", "desk, a table is cut off", "desk, Tab", "desk, axe finds"):
        assert fault in found
