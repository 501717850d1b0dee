"""Who sees a member's phone and email, on every page that might show them."""

import pytest
from django.test import Client

from clubhouse.models import Member
from matches.services.access import Scorer
from matches.services.finishing import finish_card
from ratings.models import Event, Game
from tests import build
from tests.matches import days, games
from tests.pages import soup
from tests.ratings import club as chess

LINKS = ["tel:+447700900123", "mailto:ann@example.org"]


@pytest.fixture
def cast(cast):
    Member.objects.filter(pk=cast.ann.pk).update(phone="+44 (0)7700 900123")
    return cast


@pytest.fixture
def links(cast, signed_in):
    def on(reader, url=f"/members/{cast.ann.pk}/contact/"):
        page = signed_in(reader).get(url, follow=True)
        found = [link["href"] for link in soup(page).select("a[href^='tel:'], a[href^='mailto:']")]
        assert found or ("900123" not in page.text and "ann@" not in page.text)
        return found

    return on


def test_only_an_admin_exports_a_phone_a_category_or_a_national_id(cast, signed_in):
    details = {"phone": "07700 900123", "category": "Five-day", "national_id": "1012345678"}
    Member.objects.filter(pk=cast.ann.pk).update(**details)
    build.official(cast.ann, "19.3", ago=1)
    competition = days.create(cast.carol, cast.white, [cast.ann])
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: [5] * 18})
    shown = {"members": [*details], "review": ["category"], "scores-to-post": ["national_id"]}
    for reader in (cast.carol, cast.admin):
        client = signed_in(reader)
        for kind in (*shown, "official-indexes", "handicaps", "cards"):
            file = client.get(f"/export/{kind}/").getvalue().decode()
            assert "Ann Lee" in file
            found = [name for name, value in details.items() if value in file]
            assert found == (shown.get(kind, []) if reader.is_admin else [])


@pytest.mark.parametrize(("audience", "readers"), [("opponents", 3), ("committee", 2), ("admins", 1)])
def test_the_member_says_who_sees_them(cast, links, audience, readers):
    games.start(cast.white, [cast.ann, cast.bob], "match")
    Member.objects.filter(pk=cast.ann.pk).update(contact_shown_to=audience)
    seen = [links(reader) for reader in (cast.admin, cast.carol, cast.bob, build.member("Eve Hart"))]
    assert seen == [LINKS] * readers + [[]] * (4 - readers)


def test_starting_a_card_against_somebody_shows_nothing_until_they_score_on_it(cast, links):
    card = games.start(cast.white, [cast.bob, cast.ann], "match")
    games.score(card, {"2": [4]})
    assert links(cast.bob) == []
    games.score(card, {"1": [5]}, by=cast.ann)
    assert links(cast.bob) == LINKS
    finish_card(card_id=card.pk, store_for=[], scorer=Scorer(cast.bob))
    assert links(cast.bob) == []


def test_a_partner_a_fellow_competitor_and_a_forgotten_match_are_no_opponents(cast, links):
    games.start(cast.white, [cast.ann, cast.bob, "Gil", "Hal"], "match", "betterball")
    games.start(cast.white, [cast.ann, cast.bob], "stroke")
    games.start(cast.white, [cast.ann, cast.bob], "match", ago=8)
    assert links(cast.bob) == []


def test_a_team_day_and_the_pages_that_are_kept_or_shared(cast, links, signed_in):
    day = days.create(cast.carol, cast.white, [cast.ann, cast.bob], "match", ago=-3)
    [card] = days.draw(day, cast.carol)
    days.share(day, cast.carol)
    board, page = f"/competitions/{day.pk}/", f"/cards/{card.pk}/"
    assert links(cast.bob, f"{board}start-sheet/") == LINKS
    contact = f"/members/{cast.ann.pk}/contact/"
    assert all(contact in signed_in(cast.bob).get(url, follow=True).text for url in (page, f"/members/{cast.ann.pk}/"))
    assert "no-store" in signed_in(cast.bob).get(contact)["Cache-Control"]
    shared = [page, f"{page}live/", f"{page}print/", board, f"{board}live/", f"{board}tv/", f"{board}players/1/"]
    assert not any(links(reader, url) for url in shared for reader in (cast.bob, cast.admin))
    for link in (f"/b/{day.key}/", f"/c/{card.key}/"):
        assert "900123" not in Client().get(link, follow=True).text
    days.mark(day, cast.carol, 2, "withdrawn")
    assert links(cast.bob) == []


def test_a_chess_pairing_until_it_is_played(cast, links):
    event = chess.event(chess.rating_list(), [cast.ann, cast.bob])
    chess.enter(event, 1, (cast.ann, cast.bob, ""))
    page = Game.objects.get().get_absolute_url()
    assert links(cast.bob, page) == LINKS
    assert links(build.member("Eve Hart"), page) == []
    Event.objects.update(finished=True)
    assert links(cast.bob, page) == []
    Event.objects.update(finished=False)
    Game.objects.update(result="1-0")
    assert links(cast.bob) == []
