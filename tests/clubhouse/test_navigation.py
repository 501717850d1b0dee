"""The bar: its places for each sort of club, and which of them a page is in."""

import pytest

from clubhouse import registry
from clubhouse.models import Club
from tests import build
from tests.pages import texts

CURRENT = ".site-nav [aria-current]"


@pytest.mark.parametrize(
    ("sports", "bar", "first_under_more"),
    [
        ({}, ["Home", "Play", "Competitions", "Chess", "More"], ["Members", "Courses", "Notices"]),
        (
            {"plays_chess": False},
            ["Home", "Play", "Competitions", "Members", "More"],
            ["Courses", "Notices", "Import"],
        ),
        ({"plays_golf": False}, ["Home", "Chess", "Members", "More"], ["Notices", "Import"]),
    ],
)
def test_the_bar_has_at_most_five_places_and_more_has_the_rest(cast, signed_in, sports, bar, first_under_more):
    Club.objects.update(**{"name": "Test Club"} | sports)
    page = signed_in(cast.ann).get("/account/")
    assert texts(page, ".site-nav a") == bar
    assert [link.split()[0] for link in texts(page, "main .link-list a")][:3] == first_under_more


def test_every_page_is_in_one_place(cast, signed_in):
    ann, played = signed_in(cast.ann), build.post(cast.ann, cast.white, 90)
    places = {
        "/": "Home",
        f"/members/{cast.ann.pk}/handicap/": "Home",
        f"/members/{cast.ann.pk}/analysis/": "Home",
        "/cards/": "Play",
        "/cards/new/": "Play",
        "/rounds/new/": "Play",
        played.get_absolute_url(): "Play",
        "/competitions/?finished=1": "Competitions",
        "/chess/calculator/": "Chess",
        f"/chess/players/{cast.ann.pk}/": "Chess",
        f"/members/{cast.bob.pk}/handicap/": "More",
        "/members/": "More",
        "/courses/": "More",
        "/handicaps/": "More",
        "/account/": "More",
    }
    assert {path: texts(ann.get(path), CURRENT) for path in places} == {path: [name] for path, name in places.items()}
    Club.objects.update(plays_chess=False)
    assert texts(ann.get(f"/members/{cast.bob.pk}/handicap/"), CURRENT) == ["Members"]
    assert texts(ann.get(f"/members/{cast.ann.pk}/handicap/"), CURRENT) == ["Home"]


def test_an_app_can_join_a_place_or_add_a_link_that_goes_under_more(cast, signed_in, monkeypatch):
    monkeypatch.setitem(registry.paths_within, "/handicaps/", "competitions")
    monkeypatch.setattr(registry, "navigation", [*registry.navigation, registry.Link("Lockers", "help", "card")])
    ann = signed_in(cast.ann)
    assert texts(ann.get("/handicaps/"), CURRENT) == ["Competitions"]
    assert "Lockers" in texts(ann.get("/account/"), "main .link-list a")
