"""A handicap index, the strokes received and a team's allowance are each called what a golfer calls them."""

from decimal import Decimal

import pytest

from handicaps.models import Rulebook
from matches.rules.formats import Format
from matches.rules.game import Pairing, Terms
from matches.services.competition import entries
from matches.working.history import history_lines
from matches.working.terms import terms_in_words
from tests import build, pages
from tests.matches import days


@pytest.fixture
def organiser(signed_in, cast):
    return signed_in(cast.carol)


@pytest.fixture
def steep():
    """An index of 16.6 is a course handicap of 19.1 here, and 95% of that is 18."""
    return build.tee("Steep", "White", "72.0", 130)


def figures(organiser, day):
    page = organiser.get(f"{day.get_absolute_url()}entries/")
    return pages.texts(page, "thead th")[1:3], pages.texts(page, "tbody td:nth-of-type(-n+2)")


@pytest.mark.parametrize(
    ("pairing", "size", "allowance", "words"),
    [
        ("scramble", 4, None, "25/20/15/10% of handicaps"),
        ("scramble", 2, 100, "35/15% of handicaps"),
        ("scramble", None, None, "Team handicap"),
        ("scramble", 4, 75, "75% of team handicap"),
        ("scramble", 4, 0, "Scratch"),
        ("foursomes", 2, None, "Half of combined handicaps"),
        ("greensomes", None, None, "60/40% of handicaps"),
        ("singles", 1, 100, "Full handicap"),
    ],
)
def test_a_shared_ball_is_never_full_handicap(pairing, size, allowance, words):
    assert terms_in_words(Terms(Format.STROKE, Pairing(pairing), allowance), size).split(" · ")[-1] == words


def test_the_list_of_players_has_the_index_and_the_strokes_before_and_after_the_draw(organiser, cast, steep):
    day = days.create(cast.carol, steep, [("Gil", "16.6"), ("Hal", "40")], handicap_limit=Decimal(28))
    expected = (["Handicap index", "Receives"], ["16.6", "18", "28.0 the limit", "31"])
    assert figures(organiser, day) == expected
    days.draw(day, cast.carol)
    assert figures(organiser, day) == expected
    on_a_phone = pages.texts(organiser.get(f"{day.get_absolute_url()}entries/"), ".under-name")
    assert on_a_phone == ["Index 16.6 · receives 18", "Index 28.0 · receives 31"]


def test_a_club_with_no_index_is_not_told_of_one(organiser, cast):
    Rulebook.objects.update_or_create(pk=1, defaults={"policy": "classic"})
    day = days.create(cast.carol, cast.white, [("Gil", "10")])
    days.draw(day, cast.carol)
    assert figures(organiser, day)[0] == ["Handicap", "Receives"]
    assert "par 72, handicap 10.0, receives" in pages.text(organiser.get(f"{day.get_absolute_url()}rounds/1/cards/"))


def test_strokes_that_wait_on_a_partner_or_an_opponent_are_not_guessed(organiser, cast):
    players = [("A", "10"), ("B", "20"), ("C", "30")]
    scramble = days.create(cast.carol, cast.white, players, pairing="scramble")
    entries.arrange_sides(competition_id=scramble.pk, choices={1: 1, 2: 1}, by=cast.carol)
    assert figures(organiser, scramble) == (
        ["Handicap index", "Team receives"],
        ["10.0", "7", "20.0", "7", "30.0", "–"],
    )
    assert figures(organiser, days.create(cast.carol, cast.white, players, "match"))[1][1::2] == ["–"] * 3


def test_a_new_handicap_is_told_apart_from_its_strokes_in_the_message_and_in_print(organiser, cast, steep):
    day = days.create(cast.carol, steep, [("Gil", "10")])
    days.draw(day, cast.carol)
    page = pages.submit(organiser, f"{day.get_absolute_url()}entries/1/", handicap="16.6")
    assert pages.text(page, "p.notice") == "Gil's handicap index here is 16.6, not 10.0. Gil receives 18, not 11."
    printed = organiser.get(f"{day.get_absolute_url()}rounds/1/cards/")
    assert pages.text(printed, ".printed-card li") == "Gil: White tee, par 72, index 16.6, receives 18"


@pytest.mark.parametrize(("format", "title"), [("stableford", "Best gross Stableford"), ("stroke", "Best gross")])
def test_the_gross_prize_says_what_it_counts(organiser, cast, format, title):
    day = days.create(cast.carol, cast.white, ["Gil"], format)
    days.draw(day, cast.carol)
    days.score(day, cast.carol, {1: build.PARS})
    page = organiser.get(f"{day.get_absolute_url()}prizes/")
    assert (pages.texts(page, "main h2"), pages.texts(page, "th.score")) == (["Overall", title], ["Net", "Gross"])


def test_a_team_days_history_speaks_of_matches(cast):
    day = days.create(cast.carol, cast.white, list("ABCD"), "match")
    days.draw(day, cast.carol)
    days.move(day, cast.carol, {1: 2, 3: 1} if days.roster(day).entries[3].team == 0 else {1: 2, 4: 1})
    assert "Moved A to match 2." in [line.words for line in history_lines(days.cards(day)[0])]
