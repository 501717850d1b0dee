"""Handicaps on the way in, and rounds on the way out."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing as closing_connection
from decimal import Decimal
from threading import Event
from time import sleep

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection, transaction

from clubhouse.errors import Refusal
from clubhouse.services.members import save_members
from handicaps.models import Round
from matches.models import Competition, Edit, Stage
from matches.rules.game import Status
from matches.services.access import Scorer
from matches.services.competition import closing, entries, planning
from matches.services.competition.entry_handicaps import changed_since_printing, handicaps_now
from matches.services.competition.running import prepare_cards, start_play
from matches.services.disputes import settle
from matches.services.finishing import finish_card, reopen_card
from tests import build
from tests.build import PARS
from tests.matches import days, games
from tests.matches.days import give_handicap, send

BOGEYS = [par + 1 for par in PARS]


def redate(day, cast, ago):
    draft = Stage(number=1, played_on=build.days_ago(ago), tee=cast.white, womens_tee=cast.white)
    planning.save_round(competition_id=day.pk, draft=draft, by=cast.carol)


def test_handicaps_follow_the_record_until_the_first_score(cast):
    give_handicap(cast.ann, "18")
    day = days.create(cast.carol, cast.white, [cast.ann], allowance=100)
    [card] = days.draw(day, cast.carol)
    prepare_cards(competition_id=day.pk, number=1, by=cast.carol)
    assert changed_since_printing(handicaps_now(days.roster(day))) == []
    give_handicap(cast.ann, "0")
    send(card, games.edit("1", 0, 4))
    give_handicap(cast.ann, "36")
    days.add(day, cast.carol, "Late")
    assert days.board(day)[0] == ("1", "Ann Lee", "Level")
    [(entry, now)] = changed_since_printing(handicaps_now(days.roster(day)))
    assert (entry.printed_handicap, now) == (18, 0)


def test_the_handicap_is_that_of_the_morning(cast):
    build.post_daily(cast.ann, cast.white, [92, 92, 92], last=3)
    build.post(cast.ann, cast.white, 82, ago=1)
    by_day = {ago: days.create(cast.carol, cast.white, [cast.ann], ago=ago).entries.get().handicap for ago in (2, 1, 0)}
    assert by_day == {2: 18, 1: 18, 0: Decimal(build.handicap_of(cast.ann))}
    assert by_day[0] < 18


def test_nobody_scores_before_the_day(cast):
    day = days.create(cast.carol, cast.white, [cast.ann], ago=-3)
    [card] = days.draw(day, cast.carol)
    assert "Scoring opens on" in send(card, games.edit()).refused.popitem()[1]
    assert Competition.objects.get().started_at is None


def test_closing_posts_once_and_a_correction_flows_through(day, cast):
    days.score(day, cast.carol, {1: BOGEYS, 2: PARS, 3: PARS[:5]})
    first = days.cards(day)[0]
    finish_card(card_id=first.pk, store_for=[1, 2], scorer=Scorer(cast.carol))
    assert not Round.objects.exists()
    for _ in range(2):
        days.close(day, cast.carol)
    assert sorted(each.gross for each in Round.objects.all()) == [72, 90]
    assert days.board(day, "score") == [("Level",), ("+18",), ("No return",), ("No-show",)]
    with pytest.raises(Refusal, match="closed"):
        reopen_card(card_id=first.pk, scorer=Scorer(cast.ann))

    closing.reopen_competition(competition_id=day.pk, by=cast.carol)
    assert [bool(card.finished_at) for card in days.cards(day)] == [True, False]
    reopen_card(card_id=first.pk, scorer=Scorer(cast.ann))
    send(first, games.edit("1", 0, 4, saw=5, phone="b"))
    days.mark(day, cast.carol, 2, Status.DISQUALIFIED)
    days.close(day, cast.carol)
    assert [(each.member, each.gross) for each in Round.objects.all()] == [(cast.ann, 89)]
    assert days.board(day)[0] == ("1", "Ann Lee", "+17")


def test_a_score_that_arrives_after_closing_is_the_organisers_to_accept(day, cast):
    days.score(day, cast.carol, {1: PARS[:17]})
    days.close(day, cast.carol)
    card = days.cards(day)[0]
    assert list(send(card, games.edit("1", 17, 4)).stored.values()) == ["late"]
    late = Edit.objects.unsettled().get().pk
    with pytest.raises(PermissionDenied):
        settle(card_id=card.pk, shown=[late], chosen=late, scorer=Scorer(cast.ann))
    settle(card_id=card.pk, shown=[late], chosen=late, scorer=Scorer(cast.carol))
    assert (days.board(day)[0], Round.objects.get().gross) == (("1", "Ann Lee", "−1"), 71)


def test_a_round_that_the_golfer_has_logged_is_not_posted_again_unasked(day, cast):
    days.score(day, cast.carol, {1: PARS, 2: PARS})
    build.post(cast.ann, cast.white, 72, ago=0)
    days.close(day, cast.carol)
    assert sorted(each.member.name for each in Round.objects.all()) == ["Ann Lee", "Bob Young"]


def test_a_dispute_stops_the_closing(day, cast):
    send(days.cards(day)[1], games.edit("3", 0, 4), games.edit("3", 0, 5, phone="b"))
    with pytest.raises(Refusal, match="on card 2"):
        days.close(day, cast.carol)


def test_a_corrected_date_and_a_wrong_entry_reach_the_records(day, cast):
    days.score(day, cast.carol, {1: PARS, 2: PARS})
    days.close(day, cast.carol)
    closing.reopen_competition(competition_id=day.pk, by=cast.carol)
    redate(day, cast, 2)
    send(days.cards(day)[0], *(games.edit("2", slot, None, saw=par) for slot, par in enumerate(PARS)))
    entries.remove_entry(competition_id=day.pk, number=2, by=cast.carol)
    days.close(day, cast.carol)
    assert [(each.member, each.played_on) for each in Round.objects.all()] == [(cast.ann, build.days_ago(2))]


def test_late_scores_that_make_up_a_round_post_it(day, cast):
    days.score(day, cast.carol, {1: PARS[:8]})
    days.close(day, cast.carol)
    card = days.cards(day)[0]
    send(card, games.edit("1", 8, 5))
    late = Edit.objects.unsettled().get().pk
    settle(card_id=card.pk, shown=[late], chosen=late, scorer=Scorer(cast.carol))
    assert Round.objects.get().gross == 36


def test_postponing_undoes_the_start(day, cast):
    start_play(competition_id=day.pk, by=cast.carol)
    redate(day, cast, -20)
    assert Competition.objects.get().takes_entries


@pytest.mark.django_db(transaction=True)
def test_closing_while_an_entrant_is_being_edited(day, cast):
    days.score(day, cast.carol, {1: PARS, 2: PARS})
    held = Event()

    def edit():
        with closing_connection(connection), transaction.atomic():
            cast.ann.save()
            held.set()
            sleep(0.5)
            save_members([cast.ann])

    with ThreadPoolExecutor() as pool:
        editing = pool.submit(edit)
        held.wait()
        days.close(day, cast.carol)
    editing.result()
    assert Round.objects.count() == 2
