"""The lists of competitions and of cards put the reader's own first, and call nothing "In play" that is over."""

from matches.services.access import Scorer
from matches.services.finishing import finish_card
from tests import pages
from tests.build import PARS
from tests.matches import days, games


def test_my_competitions_come_first(signed_in, cast):
    days.create(cast.carol, cast.white, [cast.bob], ago=-1)
    days.create(cast.carol, cast.white, [cast.ann], ago=-7)
    mine, other = pages.texts(signed_in(cast.ann).get("/competitions/"), ".standing")
    assert mine.endswith("· You are entered")
    assert other.endswith("Open for entries")


def test_a_competition_is_in_play_only_while_a_card_is_out(signed_in, day, cast):
    def states(query=""):
        page = signed_in(cast.carol).get(f"/competitions/{query}")
        return [line.partition(" · ")[2] for line in pages.texts(page, ".standing")]

    yesterdays = days.create(cast.carol, cast.white, ["Ivy"], ago=1)
    days.draw(yesterdays, cast.carol)
    for each in (yesterdays, day):
        days.score(each, cast.carol, {1: [4], 3: [4]})
    assert states() == ["Awaiting the result", "In play"]
    for card in days.cards(day):
        finish_card(card_id=card.pk, store_for=[], scorer=Scorer(cast.carol))
    assert states() == ["Awaiting the result"] * 2
    days.close(day, cast.carol)
    assert (states(), states("?finished=1")) == (["Awaiting the result"], [""])


def test_my_card_is_marked_and_so_is_a_game_that_is_over(signed_in, cast):
    games.start(cast.white, [cast.ann, "<i>Gil</i>"])
    games.score(games.start(cast.white, [cast.bob]), {"1": PARS}, by=cast.bob)
    page = signed_in(cast.ann).get("/cards/")
    assert pages.texts(page, ".listing-names") == ["Ann Lee, <i>Gil</i>", "Bob Young"]
    assert pages.texts(page, ".listing .tag") == ["Your card", "Over, card still open"]
