"""How the apps' items are put together on the home page."""

from datetime import UTC, date, datetime
from pkgutil import resolve_name

import pytest

from clubhouse import registry
from clubhouse.models import Club
from clubhouse.pages.my_day import arrange
from clubhouse.registry.home import HomeItem, HomeSource, Urgency
from clubhouse.wording.dates import nearby_day
from tests.pages import text, texts


def item(urgency, title, day, hour=None):
    when = date(2026, 6, day) if hour is None else datetime(2026, 6, day, hour, tzinfo=UTC)
    return HomeItem(urgency, when, title, "/")


def titles(items):
    return [each.title for each in items]


def test_what_is_next_comes_soonest_first_and_a_day_with_no_time_after_that_days_times():
    items = [item(Urgency.NEXT, "tie", 6), item(Urgency.NEXT, "tee", 6, 11), item(Urgency.NEXT, "pairing", 5)]
    day = arrange([HomeItem(Urgency.NEXT, None, "no date", "/"), *items])
    assert titles([day.next, *day.later]) == ["pairing", "tee", "tie", "no date"]


def test_only_the_latest_result_is_kept():
    items = [item(Urgency.RESULT, "game", 5, 20), item(Urgency.RESULT, "round", 6), item(Urgency.RESULT, "cup", 6, 9)]
    assert arrange(items).last_result.title == "cup"


def test_an_apps_item_is_shown_only_in_a_club_that_plays_its_sport(cast, signed_in, monkeypatch):
    sources = [
        HomeSource(lambda request: [item(Urgency.WAITING, f"Renew <your> locker, {request.user.name}", 5)]),
        HomeSource(lambda request: [item(Urgency.WAITING, "Oil the bowls", 5)], sport="chess"),
    ]
    monkeypatch.setattr(registry, "home_sources", sources)
    Club.objects.update(plays_chess=False)
    page = signed_in(cast.ann).get("/").text
    assert f"Renew &lt;your&gt; locker, {cast.ann.name}" in page
    assert "Oil the bowls" not in page


def test_a_long_wait_is_folded_away_and_nothing_is_lost(cast, signed_in, monkeypatch):
    items = [item(Urgency.WAITING, f"Claim {day}", day) for day in range(1, 9)]
    monkeypatch.setattr(registry, "home_sources", [HomeSource(lambda request: items)])
    page = signed_in(cast.ann).get("/")
    assert texts(page, "#waiting li") == [f"Claim {day}" for day in range(8, 0, -1)]
    assert (text(page, "#waiting summary"), len(texts(page, "#waiting details li"))) == ("3 more", 3)


def test_a_released_panel_is_still_drawn(cast, signed_in, monkeypatch):
    panel = registry.Panel("clubhouse/partials/home_items.html", lambda request: {"items": [item(0, "Lockers", 1)]})
    monkeypatch.setattr(registry, "home_panels", [panel])
    assert texts(signed_in(cast.ann).get("/"), ".rest-of-day li") == ["Lockers"]


def test_a_new_member_is_told_how_to_begin_and_shown_nothing_else(cast, signed_in):
    page = signed_in(cast.bob).get("/")
    assert texts(page, "main h2") == ["Handicap index"]
    assert "None yet" in text(page, "#my-handicap")
    assert texts(page, ".main-actions a") == ["Log a round", "Start a game"]
    Club.objects.update(plays_golf=False)
    page = signed_in(cast.bob).get("/")
    assert texts(page, "main h2") == ["Your chess"]
    assert texts(page, ".main-actions a") == ["Record a game"]


@pytest.mark.parametrize(
    ("day", "words"),
    [
        (date(2026, 6, 10), "Today"),
        (date(2026, 6, 11), "Tomorrow"),
        (date(2026, 6, 9), "Yesterday"),
        (date(2026, 6, 16), "Tue"),
        (date(2026, 6, 17), "Wed 17 Jun"),
        (date(2026, 6, 6), "Sat 6 Jun"),
        (date(2025, 6, 10), "10 Jun 2025"),
    ],
)
def test_a_day_is_named_as_briefly_as_is_clear(day, words):
    assert nearby_day(day, today=date(2026, 6, 10)) == words


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("handicaps.views.home:panel", {"record", "lines", "trend", "chart"}),
        ("matches.views.reading:home_panel", {"scorecards", "to_confirm"}),
        ("matches.views.competition.reading:home_panel", {"listed"}),
        ("ratings.views.home:waiting_panel", {"rows", "more_waiting"}),
    ],
)
def test_the_released_panels_still_give_their_contexts(cast, signed_in, name, keys):
    request = signed_in(cast.ann).get("/").wsgi_request
    with pytest.warns(DeprecationWarning, match="has moved to"):
        context_of = resolve_name(name)
    assert keys <= set(context_of(request))
