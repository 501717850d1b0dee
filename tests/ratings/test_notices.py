"""Chess players are told their pairings, what waits for them, and their results."""

from copy import copy
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from clubhouse.member_data.changes import merge_members
from clubhouse.models import Notice
from clubhouse.services.upkeep import recalculate
from ratings.models import Game
from ratings.services import events, games, replays, round_robins, rounds
from ratings.services.notices.games import remind_about_chess
from tests import build, pages, told
from tests.ratings import club


def correct(game, by, **facts):
    game.refresh_from_db()
    draft = copy(game)
    for name, value in facts.items():
        setattr(draft, name, value)
    games.correct_game(game_id=game.pk, draft=draft, seen=game.facts, by=by)


def give_results(event, number, result="1-0"):
    results = [rounds.NewResult(game.pk, game.facts, result) for game in event.games.filter(round=number)]
    rounds.save_round(
        event_id=event.pk, number=number, day=club.day(0), results=results, pairings=[], by=club.organiser()
    )


def finish(event, finished=True):
    events.finish_event(event_id=event.pk, finished=finished, by=club.organiser())


def chats(page):
    return [box.text.strip() for box in pages.soup(page).select(".group-chat textarea")]


@pytest.fixture
def cup(standard, cast):
    return club.event(standard, [cast.ann, cast.bob, cast.carol])


@pytest.fixture
def paired(cup, cast):
    round_robins.pair_round_robin(event_id=cup.pk, double=False, by=cast.admin)
    told.all_read()
    return cup


def test_a_round_robin_is_one_notice_however_often_it_is_paired(cup, cast):
    for double in (True, False):
        round_robins.pair_round_robin(event_id=cup.pk, double=double, by=cast.admin)
    wording = told.only(cast.ann)
    assert wording.title == "Your pairings in Cup are out"
    assert wording.detail == f"Round 2: White against {cast.bob}\nRound 3: Black against {cast.carol}"
    round_robins.clear_round_robin(event_id=cup.pk, by=cast.admin)
    assert not Notice.objects.exists()


def test_pairing_again_alike_tells_nothing_and_clearing_is_told(paired, cast):
    round_robins.pair_round_robin(event_id=paired.pk, double=False, by=cast.admin)
    assert told.unread() == 0
    round_robins.clear_round_robin(event_id=paired.pk, by=cast.admin)
    assert told.titles(cast.ann) == ["You have no game to play now in Cup"]


def test_a_pairing_made_by_hand_is_told_and_so_is_a_change_to_it(cup, cast):
    club.enter(cup, 1, (cast.ann, cast.bob, ""), when=0)
    assert told.titles(cast.bob) == [f"Black against {cast.ann}: Cup"]
    told.all_read()
    correct(Game.objects.get(), cast.admin, black_id=cast.carol.pk)
    assert told.titles(cast.ann) == ["Your pairings in Cup have changed"]
    assert told.titles(cast.bob) == ["You have no game to play now in Cup"]
    assert told.titles(cast.carol) == [f"Black against {cast.ann}: Cup"]


def test_a_result_replaces_its_pairing_and_gives_the_ratings_change(cup, cast):
    club.enter(cup, 1, (cast.ann, cast.bob, ""))
    give_results(cup, 1)
    wording = told.only(cast.bob)
    assert wording.title == f"Loss against {cast.ann}"
    assert wording.detail.endswith("Your rating on the Standard list went from 1600 to 1586 (−14).")


def test_a_result_is_no_change_to_the_pairings_that_are_left(paired, cast):
    give_results(paired, 2)
    assert told.titles(cast.ann) == [f"Win against {cast.bob}"]
    assert told.titles(cast.carol) == []


def test_a_withdrawal_is_told_once_to_the_player_and_as_a_win_to_each_opponent(paired, cast):
    events.withdraw(event_id=paired.pk, member=cast.ann, forfeit=True, by=cast.admin)
    assert told.titles(cast.ann) == ["You have no game to play now in Cup"]
    assert told.titles(cast.bob) == [f"Win by forfeit against {cast.ann}"]
    events.bring_back(event_id=paired.pk, member=cast.ann, by=cast.admin)
    assert told.titles(cast.ann) == []
    assert told.titles(cast.bob) == ["Your pairings in Cup have changed"]


def test_a_report_waits_for_the_opponent_and_its_confirming_is_told_back(standard, cast):
    game = club.play(standard, cast.ann, cast.bob, by=cast.ann)
    assert told.titles(cast.bob) == [f"Confirm a chess result: {cast.ann} v {cast.bob}, 1–0"]
    assert told.unread() == 1
    games.confirm_game(game_id=game.pk, seen=game.facts, by=cast.bob)
    assert "from 1600 to 1614 (+14)" in told.only(cast.ann).detail
    assert told.unread() == 1


def test_a_dispute_goes_to_the_reporter_and_the_committee_until_it_is_corrected(standard, cast):
    game = club.play(standard, cast.ann, cast.bob, by=cast.ann)
    games.dispute_game(game_id=game.pk, seen=game.facts, by=cast.bob)
    assert told.titles(cast.bob) == []
    assert told.titles(cast.ann) == told.titles(cast.carol) == [f"A chess result is disputed: {game}, 1–0"]
    correct(game, cast.ann, result="0-1")
    assert told.titles(cast.bob) == [f"Confirm a chess result: {game}, 0–1"]
    assert told.unread() == 1
    games.delete_game(game_id=game.pk, by=cast.ann)
    assert not Notice.objects.exists()


def test_the_committee_is_told_once_of_a_report_that_nobody_answers(standard, cast):
    club.play(standard, cast.ann, cast.bob, by=cast.ann)
    for days_on, notices in ((2, 0), (4, 1), (5, 1)):
        with time_machine.travel(timezone.now() + timedelta(days_on)):
            remind_about_chess.call()
        assert len(told.titles(cast.carol)) == notices
    assert "The opponent has not answered" in told.only(cast.carol).detail


def test_a_correction_and_a_deletion_are_told(standard, cast):
    game = club.play(standard, cast.ann, cast.bob)
    told.all_read()
    correct(game, cast.admin, result="0-1")
    assert told.only(cast.ann).title == f"A chess result is corrected: Loss against {cast.bob}"
    assert "from 1614 to 1586" in told.only(cast.ann).detail
    told.all_read()
    games.delete_game(game_id=game.pk, by=cast.admin)
    assert told.only(cast.ann).title == f"A chess result no longer counts: Loss against {cast.bob}"
    games.restore_game(game_id=game.pk, by=cast.admin)
    assert told.unread() == 0


def test_a_correction_that_is_taken_back_unread_is_no_news_although_the_rating_has_moved(standard, cast):
    game = club.play(standard, cast.ann, cast.bob)
    told.all_read()
    correct(game, cast.admin, result="0-1")
    club.play(standard, cast.ann, cast.carol)
    correct(game, cast.admin, result="1-0")
    assert told.titles(cast.ann) == [f"Win against {cast.carol}"]


def test_a_deleted_event_gives_a_rating_that_is_worked_out_afterwards(
    cup, cast, monkeypatch, django_capture_on_commit_callbacks
):
    club.enter(cup, 1, (cast.ann, cast.bob, "1-0"))
    monkeypatch.setattr(replays, "FEW_GAMES", 0)
    with django_capture_on_commit_callbacks(execute=True):
        events.delete_event(event_id=cup.pk, by=cast.admin)
    assert "from 1614 to 1600" in told.only(cast.ann).detail


def test_opponents_follow_a_merge_in_pairings_results_and_standings(cup, cast):
    robert = build.member("Robert Young")
    club.enter(cup, 1, (robert, cast.ann, "1-0"))
    club.enter(cup, 2, (cast.ann, cast.carol, ""))
    club.enter(cup, 3, (cast.ann, robert, ""))
    merge_members(kept=cast.bob, gone=robert, by=cast.admin)
    result, pairings = told.wordings(cast.ann)
    assert result.title == f"Loss against {cast.bob}"
    assert pairings.detail.endswith(f"Round 3: White against {cast.bob}")
    finish(cup)
    merge_members(kept=build.member("Bobby Young"), gone=cast.bob, by=cast.admin)
    assert told.wordings(cast.ann)[-1].detail.endswith("Winner: Bobby Young (1).")


def test_a_rating_that_is_worked_out_afterwards_is_given_only_once_it_is(
    standard, cast, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(replays, "FEW_GAMES", 0)
    with django_capture_on_commit_callbacks(execute=True):
        club.play(standard, cast.ann, cast.bob)
        assert "rating" not in told.only(cast.ann).detail
    assert "from 1600 to 1614" in told.only(cast.ann).detail


def test_a_finished_event_is_told_and_told_again_only_if_it_changes(cup, cast):
    club.enter(cup, 1, (cast.ann, cast.bob, "1-0"), (cast.carol, None, "half bye"))
    told.all_read()
    finish(cup)
    assert told.only(cast.carol).detail == f"Your place: 2. Your points: ½.\nWinner: {cast.ann} (1)."
    told.all_read()
    finish(cup, finished=False)
    finish(cup)
    assert told.unread() == 0
    correct(Game.objects.get(white=cast.ann), cast.admin, result="0-1")
    assert told.titles(cast.carol) == ["The result of Cup is corrected"]


def test_deleting_an_event_takes_its_notices_and_says_so(paired, cast):
    give_results(paired, 2)
    events.delete_event(event_id=paired.pk, by=cast.admin)
    assert set(Notice.objects.values_list("kind", flat=True)) == {"ratings.event-deleted"}
    assert "from 1614 to 1600" in told.only(cast.ann).detail
    assert told.only(cast.carol).detail == "Its pairings are off, and none of its games counts."


def test_an_import_an_old_game_and_a_recalculation_tell_nobody(standard, cast):
    club.load(f"date,white,black,result,event,round\n{club.day(1)},{cast.ann},{cast.bob},1-0,Open,1", list="Standard")
    club.play(standard, cast.ann, cast.carol, when=90)
    recalculate()
    assert Game.objects.count() == 2
    assert not Notice.objects.exists()


def test_pairing_more_players_takes_no_more_queries(standard, cast):
    def queries_for(size):
        players = [build.member(f"Player {size} {number}", password=None) for number in range(size)]
        event = club.event(standard, players, name=f"Cup {size}")
        with CaptureQueriesContext(connection) as queries:
            round_robins.pair_round_robin(event_id=event.pk, double=False, by=cast.admin)
        assert Notice.objects.filter(member__in=players).count() == size
        return len(queries)

    assert queries_for(4) == queries_for(10)


def test_the_organiser_can_copy_pairings_results_and_standings(cup, cast, signed_in):
    organiser, address = signed_in(cast.admin), cup.get_absolute_url()
    club.enter(cup, 1, (cast.ann, cast.bob, "1-0"))
    club.enter(cup, 2, (cast.carol, cast.ann, ""))
    pairings, results = chats(organiser.get(address))
    assert pairings.splitlines()[2:] == [f"1. {cast.carol} v {cast.ann}", "", f"http://testserver{address}rounds/2/"]
    assert f"1. {cast.ann} v {cast.bob}: 1–0" in results
    assert chats(organiser.get(f"{address}rounds/2/")) == [pairings]
    assert chats(signed_in(cast.ann).get(address)) == []
    finish(cup)
    assert chats(organiser.get(address))[0].splitlines()[2] == f"1. {cast.ann}: 1"
