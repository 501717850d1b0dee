"""Members are told what waits for them on a card, and the result."""

from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from clubhouse.models import Notice
from clubhouse.services.upkeep import recalculate
from clubhouse.wording.dates import day_name
from matches.models import Card, Edit, Stage
from matches.rules.game import Status
from matches.services.access import Scorer
from matches.services.cards import discard_card
from matches.services.competition import closing, paper, planning
from matches.services.disputes import settle
from matches.services.finishing import answer_for_round, decline_reopening, finish_card, reopen_card
from matches.services.notices import results
from matches.services.notices.reminders import remind_about_golf
from matches.services.scoring import SentEdit
from tests import build, pages, told
from tests.background import run_jobs
from tests.build import PARS
from tests.matches import days, games

BOGEYS = [par + 1 for par in PARS]


def titles(member):
    """Without the card's name, and without news of their handicap."""
    return [title.partition(":")[0] for title in told.titles(member) if "handicap" not in title.lower()]


def result_for(member):
    [wording] = [each for each in told.wordings(member) if "Spring Cup" in each.title]
    return wording


def finish(card, by, store_for=()):
    finish_card(card_id=card.pk, store_for=store_for, scorer=Scorer(by))


def pick_the_new_score(card, by):
    [edit] = Edit.objects.unsettled()
    settle(card_id=card.pk, shown=[edit.pk], chosen=edit.pk, scorer=Scorer(by))


def remind(days_on=1):
    with time_machine.travel(timezone.now() + timedelta(days_on)):
        remind_about_golf.call()


@pytest.fixture
def card(cast):
    card = games.start(cast.white, [cast.ann, cast.bob], handicaps=["0", "0"])
    games.score(card, {"1": PARS, "2": BOGEYS})
    return card


@pytest.fixture
def medal(cast):
    """Ann is level, Gil is one over, and Bob is 18 over."""
    medal = days.create(cast.carol, cast.white, [cast.ann, cast.bob, "Gil"], allowance=0, counts_for_handicaps=False)
    days.draw(medal, cast.carol)
    days.score(medal, cast.carol, {1: PARS, 2: BOGEYS, 3: [PARS[0] + 1, *PARS[1:]]})
    return medal


def test_an_ordinary_score_asks_nothing_about_notices(cast):
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob])
    for each in (*days.draw(competition, cast.carol), games.start(cast.white, [cast.ann, cast.bob])):
        with CaptureQueriesContext(connection) as queries:
            days.send(each, games.edit())
            days.send(each, games.edit(value=5, saw=4))
        assert not [query for query in queries if "notice" in query["sql"]]


def test_a_card_that_somebody_else_finishes_is_told_with_its_result(card, cast):
    finish(card, cast.ann)
    wording = told.only(cast.bob)
    assert wording.title == f"Your card is finished: Heath, {day_name(card.played_on, 'short-weekday')}"
    assert wording.detail.startswith("Ann wins")
    assert wording.detail.endswith("Your score: +18")
    assert titles(cast.ann) == []


def test_a_round_to_confirm_is_one_notice_until_it_is_answered(card, cast):
    finish(card, cast.ann, store_for=[1, 2])
    assert titles(cast.bob) == ["Confirm your round"]
    assert told.only(cast.bob).detail.startswith("Ann wins")
    answer_for_round(card_id=card.pk, position=2, version=Card.objects.get().version, store=False, by=cast.bob)
    assert not Notice.objects.filter(member=cast.bob, read_at=None).exists()


@pytest.mark.parametrize("store_for", [[], [2]])
def test_reopening_a_card_takes_back_what_was_not_seen(card, cast, store_for):
    finish(card, cast.ann, store_for)
    reopen_card(card_id=card.pk, scorer=Scorer(cast.ann))
    assert told.unread() == 0


def test_finishing_again_is_told_only_if_the_result_changed(card, cast):
    finish(card, cast.ann)
    told.all_read()
    reopen_card(card_id=card.pk, scorer=Scorer(cast.ann))
    finish(card, cast.ann)
    assert told.unread() == 0
    days.send(card, games.edit("2", value=9, phone="b"))
    pick_the_new_score(card, cast.ann)
    assert titles(cast.bob) == ["The result of your card is corrected"]


def test_a_dispute_is_told_to_the_group_once_and_withdrawn_when_it_ends(card, cast):
    days.send(card, games.edit(value=9, phone="b"))
    assert titles(cast.ann) == titles(cast.bob) == ["Choose between two scores"]
    assert titles(cast.carol) == []
    pick_the_new_score(card, cast.ann)
    assert not Notice.objects.exists()


def test_a_phone_that_comes_round_withdraws_the_dispute(card, cast):
    days.send(card, games.edit(value=9, phone="b"))
    days.send(card, games.edit(value=PARS[0], phone="b"))
    assert not Notice.objects.exists()


def test_a_dispute_goes_with_a_player_who_is_moved(medal, cast):
    [card] = days.cards(medal)
    days.send(card, games.edit(value=9, phone="b"))
    days.move(medal, cast.carol, {1: 2})
    assert "Choose between two scores" in titles(cast.ann)
    assert "Choose between two scores" not in titles(cast.bob)


def test_the_committee_is_told_of_a_request_to_reopen_until_it_answers(medal, cast):
    [card] = days.cards(medal)
    told.all_read()
    paper.type_card(card=card, edits=[], hand_in=True, by=cast.carol)
    reopen_card(card_id=card.pk, scorer=Scorer(cast.ann))
    assert titles(cast.carol) == titles(cast.admin) == ["A group asks to reopen its card"]
    decline_reopening(card_id=card.pk, scorer=Scorer(cast.carol))
    assert told.unread() == 0


def test_a_card_left_overnight_is_told_once_until_it_is_finished(card, cast):
    remind(days_on=0)
    assert told.unread() == 0
    remind()
    assert titles(cast.ann) == titles(cast.bob) == ["Finish your card"]
    told.all_read()
    remind(days_on=2)
    assert told.unread() == 0
    finish(card, cast.ann)
    assert not Notice.objects.filter(kind="matches.unfinished").exists()


def call_off(cup, cast, ago):
    draft = Stage(number=1, played_on=build.days_ago(ago), tee=cast.white, womens_tee=cast.white, abandoned=True)
    planning.save_round(competition_id=cup.pk, draft=draft, by=cast.carol)


@pytest.mark.parametrize(
    "deal_with_it",
    [
        lambda cup, cast: days.send(days.cards(cup)[0], games.edit("1", slot=17)),
        lambda cup, cast: paper.type_card(
            card=days.cards(cup)[0], edits=[SentEdit(**games.edit("1", slot=17))], hand_in=False, by=cast.carol
        ),
        lambda cup, cast: days.mark(cup, cast.carol, 1, Status.WITHDRAWN),
        lambda cup, cast: days.move(cup, cast.carol, {1: 2}),
        lambda cup, cast: call_off(cup, cast, ago=1),
    ],
    ids=["the last score", "typed from the paper", "withdrawn", "moved", "called off"],
)
def test_home_stops_counting_a_reminder_that_no_longer_holds(cast, signed_in, deal_with_it):
    with time_machine.travel(timezone.now() - timedelta(1)):
        cup = days.create(cast.carol, cast.white, [cast.ann, cast.bob])
        days.draw(cup, cast.carol)
        days.score(cup, cast.carol, {1: PARS[:17], 2: PARS})
    told.all_read()
    remind(days_on=0)
    bob = signed_in(cast.bob)
    assert pages.texts(bob.get("/"), ".new-notices") == ["1 new notice"]
    deal_with_it(cup, cast)
    assert pages.texts(bob.get("/"), ".new-notices") == []


@pytest.mark.parametrize("stored_by", ["a competition", "another card"])
def test_nobody_is_left_asked_to_confirm_a_round_that_their_record_now_has(card, cast, stored_by):
    finish(card, cast.ann, store_for=[2])
    assert titles(cast.bob) == ["Confirm your round"]
    if stored_by == "a competition":
        cup = days.create(cast.carol, cast.white, [cast.bob])
        days.draw(cup, cast.carol)
        days.score(cup, cast.carol, {1: BOGEYS})
        days.close(cup, cast.carol)
    else:
        own = games.start(cast.white, [cast.bob])
        games.score(own, {"1": BOGEYS})
        finish(own, cast.bob, store_for=[1])
    assert "Confirm your round" not in titles(cast.bob)


def test_discarding_a_card_takes_its_reminder(cast):
    empty = games.start(cast.white, [cast.ann])
    remind()
    assert told.unread() == 1
    discard_card(card_id=empty.pk, scorer=Scorer(cast.ann))
    assert not Notice.objects.exists()


def test_a_card_from_long_ago_is_left_to_the_home_page(card):
    remind(days_on=9)
    assert told.unread() == 0


def test_a_competition_with_all_its_scores_waits_only_for_the_committee(medal, cast):
    told.all_read()
    remind()
    assert titles(cast.ann) == []
    assert titles(cast.carol) == ["Spring Cup is still to be closed"]
    days.close(medal, cast.admin)
    assert not Notice.objects.filter(kind="matches.to-close").exists()


def test_closing_tells_each_their_place_and_the_winner(medal, cast):
    days.close(medal, cast.carol)
    wording = result_for(cast.bob)
    assert wording.title == "The result of Spring Cup is in"
    assert wording.detail == f"You came 3rd (+18).\nWinner: {cast.ann} (level)."
    assert "3rd" not in wording.chat


def test_closing_again_tells_only_those_whose_result_changed(medal, cast):
    days.close(medal, cast.carol)
    told.all_read()
    closing.reopen_competition(competition_id=medal.pk, by=cast.carol)
    days.mark(medal, cast.carol, 3, Status.NO_RETURN)
    days.close(medal, cast.carol)
    assert titles(cast.ann) == []
    assert result_for(cast.bob).title == "The result of Spring Cup is corrected"
    assert result_for(cast.bob).detail.startswith("You came 2nd")


def test_the_list_has_only_the_latest_result(medal, cast, signed_in):
    days.close(medal, cast.carol)
    told.all_read()
    closing.reopen_competition(competition_id=medal.pk, by=cast.carol)
    days.mark(medal, cast.carol, 3, Status.NO_RETURN)
    days.close(medal, cast.carol)
    listed = pages.texts(signed_in(cast.bob).get("/notices/"), ".told a > span")
    assert listed == ["The result of Spring Cup is corrected"]


def test_closing_a_competition_that_was_rained_off_says_that_and_gives_no_result(medal, cast):
    told.all_read()
    call_off(medal, cast, ago=0)
    days.close(medal, cast.carol)
    wording = told.only(cast.bob)
    assert wording.title == "Called off: Spring Cup"
    assert wording.detail == f"There is no play on {day_name(build.days_ago(0), 'short-weekday')}."


def test_a_result_that_was_reopened_unseen_is_told_afresh(medal, cast):
    days.close(medal, cast.carol)
    closing.reopen_competition(competition_id=medal.pk, by=cast.carol)
    assert told.unread() == 0
    days.close(medal, cast.carol)
    assert titles(cast.bob) == ["The result of Spring Cup is in"]


def test_a_late_score_waits_for_the_committee_and_then_corrects_the_result(medal, cast):
    [card] = days.cards(medal)
    days.close(medal, cast.carol)
    told.all_read()
    days.send(card, games.edit(value=9, phone="b"))
    assert (titles(cast.carol), titles(cast.ann)) == (["Choose between two scores"], [])
    pick_the_new_score(card, cast.carol)
    assert result_for(cast.ann).detail.endswith("Winner: Gil (+1).")


def test_a_large_field_is_told_by_a_job_unless_it_is_reopened_first(medal, cast, monkeypatch):
    monkeypatch.setattr(results, "MOST_CARDS_RANKED_UNDER_LOCK", 0)
    days.close(medal, cast.carol)
    closing.reopen_competition(competition_id=medal.pk, by=cast.carol)
    run_jobs()
    assert told.unread() == 0
    days.close(medal, cast.carol)
    run_jobs()
    assert titles(cast.bob) == ["The result of Spring Cup is in"]


def test_a_division_and_a_status_are_told(cast):
    days.give_handicap(cast.ann, "5.0")
    days.give_handicap(cast.bob, "20.0")
    cup = days.create(cast.carol, cast.white, [cast.ann, cast.bob, cast.admin], "stableford", division_tops=["12.0"])
    days.draw(cup, cast.carol)
    days.score(cup, cast.carol, {1: PARS, 2: BOGEYS})
    days.close(cup, cast.carol)
    assert ", 1st in Division 2." in result_for(cast.bob).detail
    assert result_for(cast.admin).detail.startswith("You were not placed: no-show.")


def test_a_team_day_tells_the_teams_score(cast):
    match = days.create(cast.carol, cast.white, [cast.ann, cast.bob], "match", counts_for_handicaps=False, allowance=0)
    days.draw(match, cast.carol)
    days.score(match, cast.carol, {1: BOGEYS, 2: PARS})
    days.close(match, cast.carol)
    assert result_for(cast.ann).detail == "Your points: 0 from 1 match.\nGolds beat Greens, 1 to 0."


def test_an_old_competition_that_is_typed_in_tells_nobody(cast):
    old = days.create(cast.carol, cast.white, [cast.ann], ago=90, counts_for_handicaps=False)
    days.draw(old, cast.carol)
    days.score(old, cast.carol, {1: PARS})
    days.close(old, cast.carol)
    assert not Notice.objects.exists()


def test_an_import_of_cards_and_a_recalculation_tell_nobody(cast):
    rows = [f"Cup,{build.days_ago(1)},Heath,White,stroke,{member},4,4" for member in (cast.ann, cast.bob)]
    build.load("cards", "\n".join(["match,date,course,tee,format,player,h1,h2", *rows]))
    assert Card.objects.count() == 1
    recalculate()
    remind()
    assert not Notice.objects.exists()
