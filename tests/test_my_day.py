"""What each app puts on a member's home page."""

from datetime import time

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from matches.models import Card
from matches.services.access import Scorer
from matches.services.competition import closing, groups
from matches.services.finishing import finish_card
from tests import build
from tests.build import PARS
from tests.matches import days, games
from tests.pages import soup, text, texts
from tests.ratings import club as chess

AT_1120 = groups.Draw(time(11, 20), groups.Order.ENTRY)


@pytest.fixture
def home(cast, signed_in):
    return lambda member=cast.ann: signed_in(member).get("/")


def over_par(strokes):
    return [par + (hole < strokes) for hole, par in enumerate(PARS)]


def test_the_day_is_in_order(cast, home):
    days.give_handicap(cast.ann, "20.0")
    build.post(cast.ann, cast.white, 95)
    games.start(cast.white, [cast.ann, cast.bob])
    days.create(cast.carol, cast.white, [cast.ann], ago=-3)
    days.create(cast.carol, cast.white, ago=-9)
    chess.play(chess.rating_list(), cast.bob, cast.ann, by=cast.bob)
    parts = [part["id"] for part in soup(home()).select("main section[id]")]
    assert parts == ["now", "next", "my-handicap", "last-result", "waiting", "news"]


def test_an_entry_becomes_a_tee_time_with_the_strokes_of_the_card(cast, home):
    days.give_handicap(cast.ann, "20.0")
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob, "Gil"], ago=-3)
    weekday = f"{build.days_ago(-3):%a}"
    assert text(home(), "#next a") == f"{weekday}, Spring Cup You are entered. Your tee time will be here."
    [card] = days.draw(competition, cast.carol, AT_1120)
    strokes = days.field(competition).rounds[0][0].net.lines[0].allowance.strokes
    assert strokes > 15
    page = home()
    assert text(page, "#next a") == (
        f"{weekday} 11:20, with Bob Young and Gil, receives {strokes} Spring Cup, group 1 · Heath, White tee, hole 1"
    )
    assert soup(page).select_one("#next a")["href"] == card.get_absolute_url()
    assert texts(page, "#now, #later, #news") == []
    days.mark(competition, cast.carol, 2, "withdrawn")
    assert text(home(), "#next a").startswith(f"{weekday} 11:20, with Gil, receives")
    days.mark(competition, cast.carol, 1, "withdrawn")
    assert texts(home(), "#next") == []


def test_the_next_round_is_due_before_it_is_drawn(cast, home):
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.admin], ago=1)
    days.add_round(competition, cast.carol, cast.white, ago=-1)
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: PARS})
    days.mark(competition, cast.carol, 2, "withdrawn")
    days.add(competition, cast.carol, cast.bob)
    for member in (cast.ann, cast.bob):
        assert text(home(member), "#next a") == "Tomorrow, Spring Cup You are entered. Your tee time will be here."
    assert texts(home(cast.admin), "#next") == []
    days.draw(competition, cast.carol, AT_1120, number=2)
    assert [each[:14] for each in texts(home(), "#next a, #later a")] == ["Tomorrow 11:20"]


def test_an_abandoned_round_is_no_result(cast, home):
    competition = days.create(cast.carol, cast.white, [cast.ann, "Gil"], ago=1)
    [card] = days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: PARS, 2: PARS})
    finish_card(card_id=card.pk, store_for=(), scorer=Scorer(cast.ann))
    competition.stages.update(abandoned=True)
    assert texts(home(), "#last-result") == []


def test_a_match_names_the_opponent(cast, home):
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob], "match", ago=-1)
    days.draw(competition, cast.carol, AT_1120)
    assert text(home(), "#next a").startswith("Tomorrow 11:20, against Bob Young, no strokes")


def test_a_competition_goes_from_the_card_to_the_place(cast, home):
    field = [cast.ann, cast.bob, ("Gil", "30"), ("Hal", "30")]
    days.give_handicap(cast.ann, "20.0")
    competition = days.create(cast.carol, cast.white, field, allowance=0, division_tops=["18.0"])
    days.draw(competition, cast.carol, AT_1120)
    days.score(competition, cast.carol, {1: over_par(3)[:5]})
    assert text(home(), "#now a") == "Spring Cup, group 1 Your score: +3 after 5"
    rest = [games.edit("1", slot, PARS[slot]) for slot in range(5, 18)]
    days.send(days.cards(competition)[0], *rest)
    days.score(competition, cast.carol, {2: PARS, 3: over_par(1), 4: over_par(9)})
    finish_card(card_id=days.cards(competition)[0].pk, store_for=(), scorer=Scorer(cast.ann))
    assert text(home(), "#last-result a") == "Your score: +3 Today · Spring Cup · The result is not final yet"
    days.close(competition, cast.carol)
    assert text(home(), "#last-result a") == "You came 3rd of 4, 2nd in Division 2. Today · Spring Cup"

    with CaptureQueriesContext(connection) as queries:
        assert text(home(), "#last-result a").startswith("You came 3rd")
    assert not [query for query in queries if query["sql"].startswith('SELECT "matches_entry"')], "ranked again"

    closing.reopen_competition(competition_id=competition.pk, by=cast.carol)
    days.mark(competition, cast.carol, 2, "disqualified")
    days.close(competition, cast.carol)
    assert text(home(), "#last-result a").startswith("You came 2nd of 4, 2nd in Division 2")
    assert text(home(cast.bob), "#last-result a") == "You were not placed: disqualified. Today · Spring Cup"


def test_the_last_result_is_the_latest_of_any_sort(cast, home):
    assert texts(home(), "#last-result") == []
    build.post(cast.ann, cast.white, 95, ago=3)
    assert text(home(), "#last-result a").startswith("95 at Heath")
    standard = chess.rating_list()
    chess.play(standard, cast.bob, cast.ann, "0-1", when=2)
    assert text(home(), "#last-result a").startswith("Win against Bob Young")
    card = games.start(cast.white, [cast.ann, cast.bob], "match", ago=1)
    games.score(card, {"1": PARS, "2": over_par(18)})
    finish_card(card_id=card.pk, store_for=[1], scorer=Scorer(cast.ann))
    assert cast.ann.rounds.count() == 2
    assert text(home(), "#last-result a") == "Ann wins 10&8 Yesterday · Heath"
    build.post(cast.ann, cast.white, 88, ago=0)
    assert text(home(), "#last-result a").startswith("88 at Heath Today · Differential")
    chess.play(standard, cast.ann, cast.bob, "0-1", when=0, by=cast.ann)
    assert text(home(), "#last-result a") == "Loss against Bob Young Today · Chess · Not confirmed yet"
    assert "against Ann Lee" not in text(home(cast.bob), "#last-result a")


@pytest.mark.parametrize(("handicap", "words"), [("20.0", "{} shots"), ("-4.0", "You give back {} shots")])
def test_the_shots_are_those_of_the_course_handicap_page(cast, home, signed_in, handicap, words):
    days.give_handicap(cast.ann, handicap)
    page = home()
    working = signed_in(cast.ann).get(soup(page).select_one("#shots")["href"])
    shots = text(working, "#course-handicap").lstrip("+")
    assert text(page, "#shots") == f"{words.format(shots)} from the White tee Heath · 18 holes"


def test_the_next_chess_pairing_is_the_first_unplayed_round(cast, home):
    cup = chess.event(chess.rating_list(), [cast.ann, cast.bob, cast.carol])
    chess.enter(cup, 1, (cast.ann, cast.bob, "1-0"), when=7)
    chess.enter(cup, 2, (cast.carol, cast.ann, ""), when=0)
    assert text(home(), "#next a") == "Today, Black against Carol Diaz Cup, round 2"
    assert texts(home(cast.bob), "#next") == []


def test_a_dispute_waits_for_the_group_and_the_organiser_only(cast, home):
    competition = days.create(cast.carol, cast.white, [cast.ann, "Gil", cast.bob, "Hal"])
    card, _other = days.draw(competition, cast.carol, days.IN_TWOS)
    days.send(card, games.edit("1", 0, 4, phone="a"))
    days.send(card, games.edit("1", 0, 5, phone="b"))
    for member in (cast.ann, cast.carol):
        assert texts(home(member), "#waiting a") == ["Choose between two scores Today · Spring Cup, group 1"]
    assert texts(home(cast.bob), "#waiting") == []
    Card.objects.filter(pk=card.pk).update(typed_in=True, finished_at=card.created_at, reopen_request="waiting")
    assert texts(home(), "#waiting") == []
    assert texts(home(cast.carol), "#waiting a")[1].startswith("A group asks to reopen its card")


def test_what_was_left_open_on_an_earlier_day_waits_and_is_not_in_play(cast, home):
    games.start(cast.white, [cast.ann, cast.bob], ago=1)
    days.draw(days.create(cast.carol, cast.white, [cast.ann], ago=1), cast.carol)
    page = home()
    assert texts(page, "#now, #next, #news") == []
    assert texts(page, "#waiting a") == ["Finish your card Yesterday · Heath"]
    assert texts(home(cast.carol), "#waiting a") == ["A competition is still to be closed Yesterday · Spring Cup"]
