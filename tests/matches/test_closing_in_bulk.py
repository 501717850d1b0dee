"""Closing checks every round with no lock held, and then writes them all at once."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubhouse.background import catching_up
from clubhouse.database.turns import prepare_then_write
from clubhouse.errors import Refusal
from clubhouse.models import Member, Notice
from clubhouse.services.members import save_members
from handicaps.models import Round, Standing
from handicaps.services import standings
from matches.models import Card, Competition, Event, Stage
from matches.rules.game import Status
from matches.services.competition import closing, planning
from tests import build
from tests.background import AS_A_BROWSER, finished, run_jobs
from tests.benchmarks.locks_field import ready_to_close
from tests.build import PARS
from tests.matches import days, games
from tests.pages import fields, soup

BOGEYS = [par + 1 for par in PARS]


@pytest.fixture
def meanwhile(monkeypatch):
    """Has something happen after closing has checked the rounds. Returns a list with an item for each checking."""

    def arrange(action):
        checkings = []

        def interrupted(prepare, write):
            def prepare_and_wait():
                checkings.append(prepare())
                if len(checkings) == 1:
                    action()
                return checkings[-1]

            return prepare_then_write(prepare_and_wait, write)

        monkeypatch.setattr(closing, "prepare_then_write", interrupted)
        return checkings

    return arrange


def close(day, cast):
    return closing.close_competition(competition_id=day.pk, by=cast.carol)


def reopen(day, cast):
    closing.reopen_competition(competition_id=day.pk, by=cast.carol)


def on_the_records():
    return sorted((each.member.name, each.gross, each.source) for each in Round.objects.all())


@pytest.mark.parametrize(("most_under_lock", "checkings_wanted"), [(20, 1), (1, 2)])
def test_scores_that_arrive_meanwhile_are_posted(day, cast, meanwhile, monkeypatch, most_under_lock, checkings_wanted):
    monkeypatch.setattr(closing, "_MOST_MEMBERS_CHECKED_UNDER_LOCK", most_under_lock)
    days.score(day, cast.carol, {1: PARS[:17], 2: PARS[:8]})
    card = days.cards(day)[0]
    checkings = meanwhile(lambda: days.send(card, games.edit("1", 17, 7), games.edit("2", 8, 5)))
    assert close(day, cast).posted == 2
    assert on_the_records() == [("Ann Lee", 74, "card"), ("Bob Young", 36, "card")]
    assert len(checkings) == checkings_wanted
    assert days.cards(day)[0].version == card.version + 2


def test_a_round_that_is_logged_meanwhile_counts_once(day, cast, meanwhile):
    days.score(day, cast.carol, {1: PARS, 2: PARS})
    meanwhile(lambda: (build.post(cast.ann, cast.white, 72, ago=0), build.post(cast.bob, cast.white, 99, ago=0)))
    effect = close(day, cast)
    assert (effect.posted, effect.counted_once, effect.held_back) == (0, 1, 1)
    assert on_the_records() == [("Ann Lee", 72, "card"), ("Bob Young", 99, "entered")]


def test_a_dispute_that_arrives_meanwhile_stops_it(day, cast, meanwhile):
    days.score(day, cast.carol, {1: PARS, 3: PARS})
    meanwhile(lambda: days.send(days.cards(day)[1], games.edit("3", 0, 9, phone="b")))
    with pytest.raises(Refusal, match="on card 2"):
        close(day, cast)
    assert (Competition.objects.get().closed_at, on_the_records()) == (None, [])


def test_an_organisers_change_meanwhile_is_heeded(day, cast, meanwhile):
    days.score(day, cast.carol, {1: PARS, 2: PARS})
    meanwhile(lambda: days.mark(day, cast.carol, 2, Status.DISQUALIFIED))
    close(day, cast)
    assert on_the_records() == [("Ann Lee", 72, "card")]


def test_two_who_close_at_once_post_once(day, cast, meanwhile):
    days.score(day, cast.carol, {1: PARS})
    meanwhile(lambda: close(day, cast))
    assert close(day, cast) is None
    assert on_the_records() == [("Ann Lee", 72, "card")]


def test_a_logged_round_follows_scores_that_move_to_the_days_other_round(cast):
    day = days.create(cast.carol, cast.white, [cast.ann])
    days.add_round(day, cast.carol, cast.white)
    [morning], _afternoon = days.draw(day, cast.carol), days.draw(day, cast.carol, number=2)
    build.post(cast.ann, cast.white, BOGEYS, ago=0)
    days.score(day, cast.carol, {1: BOGEYS})
    close(day, cast)
    reopen(day, cast)
    days.send(morning, *(games.edit("1", slot, None, saw=score) for slot, score in enumerate(BOGEYS)))
    days.score(day, cast.carol, {1: BOGEYS}, number=2)
    close(day, cast)
    assert on_the_records() == [("Ann Lee", 90, "card")]
    assert Round.objects.get().card_player.card.stage.number == 2


def test_a_stop_while_writing_leaves_it_wholly_open(day, cast, monkeypatch):
    days.score(day, cast.carol, {1: PARS, 2: PARS})
    before = list(Card.objects.values()), Event.objects.count()

    def stop(*_arguments):
        assert Round.objects.count() == 2
        raise KeyboardInterrupt

    monkeypatch.setattr(closing, "what_closing_did", stop)
    with pytest.raises(KeyboardInterrupt):
        close(day, cast)
    assert (Competition.objects.get().closed_at, on_the_records()) == (None, [])
    assert (list(Card.objects.values()), Event.objects.count()) == before


def test_a_stop_after_writing_leaves_it_closed_with_handicaps_marked_until_a_job_runs(day, cast, monkeypatch):
    build.post_daily(cast.ann, cast.white, [92, 92, 92], last=3)
    days.score(day, cast.carol, {1: PARS})
    monkeypatch.setattr(standings, "FEW_ROUNDS", 0)
    with monkeypatch.context() as stopped:
        stopped.setattr(catching_up, "_catch_up_unless_held_back", lambda own_part: None)
        assert close(day, cast).posted == 1
    assert Standing.objects.get(member=cast.ann).is_being_worked_out
    run_jobs()
    standing = Standing.objects.get(member=cast.ann)
    # The best of four scores is 0, less 1 for so few, less 2 for an exceptional round.
    assert (standing.is_being_worked_out, standing.handicap) == (False, -3)
    told = Notice.objects.filter(member=cast.ann, kind="handicaps.moved").latest("pk")
    assert told.facts["causes"][-1] == {"kind": "competition", "name": "Spring Cup", "day": ""}


def test_queries_do_not_grow_with_the_field(cast, monkeypatch):
    """At the first closing, with each round logged already, and when they are corrected, taken off and put back."""
    monkeypatch.setattr(standings, "FEW_ROUNDS", 0)
    save_members([Member(name=f"Player {number}") for number in range(12)])

    def queries_for(players, ago):
        day = Competition.objects.get(pk=ready_to_close(players, rounds=2, ago=ago)["competition"])
        for player in (player for card in days.cards(day) for player in card.group):
            build.post(player.member, player.tee, player.scores, ago=ago + 1)
        counts, effects = [], []

        def close_and_reopen():
            run_jobs()
            with CaptureQueriesContext(connection) as queries:
                effects.append(close(day, cast))
                reopen(day, cast)
            counts.append(len(queries))

        close_and_reopen()
        second = Stage.objects.get(competition=day, number=2)
        second.played_on = build.days_ago(ago - 1)
        planning.save_round(competition_id=day.pk, draft=second, by=cast.carol)
        close_and_reopen()
        for counts_for_handicaps in (False, True):
            terms = {"counts_for_handicaps": counts_for_handicaps}
            planning.change_competition(competition_id=day.pk, terms=terms, by=cast.carol)
            close_and_reopen()
        first, corrected, taken_off, put_back = effects
        assert {first.posted, first.counted_once, corrected.corrected, taken_off.taken_off} == {players}
        assert (taken_off.left_to_copies, put_back) == (players, first)
        return counts

    assert queries_for(4, ago=20) == queries_for(12, ago=10)


def test_a_large_field_is_checked_and_closed_in_the_background(day, cast, signed_in, monkeypatch):
    monkeypatch.setattr(closing, "_MOST_ROUNDS_CHECKED_WHILE_WAITING", 4)
    monkeypatch.setattr(closing, "_MOST_ROUNDS_CLOSED_WHILE_WAITING", 3)
    days.score(day, cast.carol, {1: PARS, 2: PARS})
    client, address = signed_in(cast.carol), f"/competitions/{day.pk}/close/"
    assert client.get(address, headers=AS_A_BROWSER).status_code == 200
    build.post(cast.ann, cast.white, 72, ago=0)
    preview = finished(client, client.get(address, headers=AS_A_BROWSER))
    assert "Already on a record" in preview.text

    sent = client.post(address, fields(preview), headers=AS_A_BROWSER)
    assert Competition.objects.get().closed_at is None
    prizes = client.get(finished(client, sent)["Location"])
    assert "1 round went on a handicap record. 1 round was on its player's record already" in soup(prizes).text
