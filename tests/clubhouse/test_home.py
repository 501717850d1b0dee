"""How the apps' items are put together on the home page."""

from datetime import UTC, date, datetime

from clubhouse import registry
from clubhouse.models import Club
from clubhouse.pages.my_day import arrange
from clubhouse.registry.home import HomeItem, HomeSource, Urgency


def item(urgency, title, day, hour=None):
    when = date(2026, 6, day) if hour is None else datetime(2026, 6, day, hour, tzinfo=UTC)
    return HomeItem(urgency, when, title, "/")


def titles(items):
    return [each.title for each in items]


def test_what_is_next_comes_soonest_first_and_a_day_with_no_time_after_that_days_times():
    items = [item(Urgency.NEXT, "tie", 6), item(Urgency.NEXT, "tee", 6, 11), item(Urgency.NEXT, "pairing", 5)]
    assert titles(arrange(items).next) == ["pairing", "tee", "tie"]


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
