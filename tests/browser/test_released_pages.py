"""A phone can hold a page from b6c8672 for weeks. Its own scripts must work against today's server.

pages.zip has the `day` fixture's first card and its board as that commit drew them for a guest, with their scripts.
Never make it again.
"""

from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from matches.models import Edit
from tests.browser.phones import lose_signal, tap, tap_twice_with_no_signal
from tests.matches import days, games

with ZipFile(Path(__file__).parent.parent / "released" / "b6c8672" / "pages.zip") as archive:
    RELEASED = {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture
def day(visit, cast):
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob, "Gil", "Hal"], allowance=0)
    days.draw(competition, cast.carol, days.IN_TWOS)
    days.share(competition, cast.carol)
    return competition


@pytest.fixture
def card(day):
    return days.cards(day)[0]


@pytest.fixture
def cached(visit, day, card):
    """Opens a guest's phone whose cache answers for the two pages and for every script."""
    pages = {card.get_absolute_url(): "card.html", day.get_absolute_url(): "board.html"}

    def from_the_cache(route):
        path = urlsplit(route.request.url).path
        if path in pages and route.request.method == "GET":
            html = RELEASED[pages[path]].replace("/cards/1/", card.get_absolute_url())
            route.fulfill(body=html.replace("/competitions/1/", day.get_absolute_url()), content_type="text/html")
        elif path[1:] in RELEASED:
            route.fulfill(body=RELEASED[path[1:]], content_type="text/javascript")
        else:
            route.fallback()

    def open_at(address):
        page = visit(phone=True, service_workers="block")
        for link in (f"/c/{card.key}/", f"/b/{day.key}/"):
            assert page.request.get(link).ok
        page.route("**/*", from_the_cache)
        page.goto(address)
        assert not page.locator("script[src*='browser.js']").count()
        return page

    return open_at


def lose_touch(page):
    """A poll that was already on its way could still bring news, so this waits for the next one to fail."""
    reconnect = lose_signal(page)
    page.wait_for_event("requestfailed", lambda request: "/live/" in request.url and request.resource_type == "fetch")
    return reconnect


def test_a_released_card_sends_its_outbox_and_follows_the_other_phones(cached, card):
    page = cached(card.get_absolute_url())
    tap(page, "1", 5)
    expect(page.locator("#sync")).to_contain_text("All scores saved")
    days.send(card, games.edit("2", 0, 3))
    expect(page.locator("#id_scores_2")).to_have_value("3")
    tap(page, "2", 4)
    expect(page.locator("#said")).to_have_text("Net: Ann 5, Bob 4.")
    assert games.scores(card) == [[5], [4]]


def test_a_released_cards_two_taps_in_one_post_make_a_dispute(cached, card):
    page = cached(card.get_absolute_url())
    reconnect = lose_touch(page)
    days.send(card, games.edit("1", 0, 5))
    tap_twice_with_no_signal(page, "1")
    with page.expect_request("**/scores/") as sent:
        reconnect()
    assert [(edit["saw"], edit["value"]) for edit in sent.value.post_data_json["edits"]] == [(None, 5), (5, 6)]
    expect(page.locator(".dispute button")).to_have_text(["5 on the card", "6 from a guest's phone"])
    assert games.scores(card)[0] == [5]


def test_a_released_board_follows_the_scores(cached, day, card):
    page = cached(day.get_absolute_url())
    days.send(card, games.edit("2", 0, 3))
    expect(page.locator("#live tbody tr").first).to_contain_text("Bob Young")
    expect(page.locator("#live tbody tr").first).to_contain_text("−1")


def test_an_outbox_that_the_released_scripts_left_is_sent_by_todays(cached, card):
    old = cached(card.get_absolute_url())
    lose_touch(old)
    days.send(card, games.edit("1", 0, 5))
    tap_twice_with_no_signal(old, "1")
    tap(old, "2", 4)
    new = old.context.new_page()
    old.close()
    new.goto(card.get_absolute_url())
    assert new.locator("script[src*='browser.js']").count()
    expect(new.locator("#sync")).to_contain_text("All scores saved")
    assert (games.scores(card), [edit.value for edit in Edit.objects.unsettled()]) == ([[5], [4]], [6])
