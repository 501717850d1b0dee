"""A competition group's card is only part of a field."""

import pytest

from matches.models import Entry
from tests import pages
from tests.build import PARS
from tests.matches import days, games


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ({1: [3], 2: [4]}, "Best in this group: Ann, −1 after 1"),
        ({1: [4], 2: [4]}, "Best in this group: Ann and Bob, level after 1"),
        ({1: [5, *PARS[1:]], 2: PARS}, "Best in this group: Bob, level"),
    ],
)
def test_nobody_wins_on_a_groups_card(day, cast, signed_in, lines, words):
    days.score(day, cast.carol, lines)
    ann, card = signed_in(cast.ann), days.cards(day)[0]
    assert pages.text(ann.get(card.get_absolute_url()), "#standing") == words
    assert words in pages.text(ann.get(f"/cards/{card.pk}/finish/"))
    on_home_page = pages.text(ann.get("/"), "#now")
    assert "Your score: " in on_home_page
    assert "lead" not in on_home_page
    assert "win" not in on_home_page


@pytest.mark.parametrize(
    ("status", "words", "short"), [("withdrawn", "Withdrawn", "WD"), ("disqualified", "Disqualified", "DQ")]
)
def test_a_player_who_is_out_is_marked_in_every_view(day, cast, signed_in, status, words, short):
    days.mark(day, cast.carol, 2, status)
    card = days.cards(day)[0]
    page = games.guest(card).get(card.get_absolute_url())
    assert pages.texts(page, "#hole [data-fact=status]") == ["", words]
    assert pages.texts(page, "[data-view=card-0] thead th")[1:3] == ["Ann", f"Bob {short}"]
    assert words in pages.text(page, "[data-view=player-2] h2")
    paper = signed_in(cast.carol).get(f"{day.get_absolute_url()}rounds/1/groups/1/")
    assert pages.texts(paper, "#paper h2") == ["Ann Lee", f"Bob Young {words}"]


def test_finishing_names_the_holes_that_are_missing(day, cast):
    days.score(day, cast.carol, {1: PARS, 2: [*PARS[:6], None, *PARS[7:]]})
    card = days.cards(day)[0]
    assert "No score for Bob Young on hole 7." in pages.text(games.guest(card).get(f"/cards/{card.pk}/finish/"))


def test_a_team_that_plays_on_says_who_has_left(cast):
    day = days.create(cast.carol, cast.white, ["Gil", "Hal", "Ivy"], pairing="scramble", side_size=3)
    Entry.objects.update(pair=1)
    [card] = days.draw(day, cast.carol)
    days.mark(day, cast.carol, 2, "withdrawn")
    page = games.guest(card).get(card.get_absolute_url())
    assert pages.text(page, "#hole [data-fact=status]") == "Hal: withdrawn"
    assert "Hal: withdrawn" in pages.text(page, "[data-view=current]")
