"""The top of Organise: finding a player's card, and the next thing to do."""

import pytest

from tests import pages
from tests.build import PARS
from tests.matches import days


@pytest.fixture
def organiser(signed_in, cast):
    return signed_in(cast.carol)


def desk(organiser, day, **options):
    return organiser.get(f"{day.get_absolute_url()}organise/", **options)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("lee", ["Ann Lee", "Zoë Leeson", "Al Ashlee"]),
        ("ZOE", ["Zoë Leeson"]),
        ("young, b", ["Bob Young"]),
        ("2", ["Gil", "Hal"]),
        ("<b>", []),
        ("x" * 5000, []),
        (" ", []),
    ],
    ids=lambda value: str(value)[:12],
)
def test_who_is_found(organiser, day, cast, typed, names):
    days.add(day, cast.carol, "Zoë Leeson", "Al Ashlee")
    page = desk(organiser, day, data={"find": typed})
    assert pages.texts(page, "#found strong") == names
    assert ("Nobody who has entered" in pages.text(page, "#found")) == (typed.strip() != "" and not names)


def test_a_found_player_leads_to_their_card_in_each_round(organiser, day, cast):
    days.add_round(day, cast.carol, cast.white)
    part = desk(organiser, day, data={"find": "gil"}, headers={"HX-Request": "true"})
    assert not pages.texts(part, "h1")
    assert pages.texts(part, "p:not(.shortcuts)") == [
        "Round 1 · Group 2 · 08:10 from hole 1",
        "Round 2 · Not in a group",
    ]
    card, paper, move, *_others = (link["href"] for link in pages.soup(part).select("a"))
    assert card.startswith(days.cards(day)[1].get_absolute_url())
    assert pages.text(organiser.get(paper), "h1") == "Type in card 2"
    assert pages.text(organiser.get(move.partition("#")[0]), ".tile:has([checked]) b") == "Gil"


def test_a_long_list_is_counted(organiser, day, cast):
    days.add(day, cast.carol, *(f"Visitor {letter}" for letter in "ABCDEFGHIJK"))
    assert pages.texts(desk(organiser, day, data={"find": "vis"}), "#found li")[8:] == [
        "And 3 more. Type more of the name."
    ]


def test_the_next_step_follows_the_day(organiser, cast):
    def next_step():
        return pages.texts(desk(organiser, day), ".next-step .btn-primary")

    day = days.create(cast.carol, cast.white)
    assert next_step() == ["Add players"]
    days.add(day, cast.carol, "Gil")
    assert next_step() == ["Make the draw"]
    days.draw(day, cast.carol)
    assert next_step() == ["Print cards"]
    days.score(day, cast.carol, {1: PARS[:9]})
    assert next_step() == []
    days.score(day, cast.carol, {1: PARS})
    assert next_step() == ["Check and close"]
    days.add_round(day, cast.carol, cast.white)
    assert next_step() == ["Draw round 2"]
