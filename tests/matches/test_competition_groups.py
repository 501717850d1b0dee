"""Entries, the draw, and changing groups on the day."""

from datetime import time

import pytest
from django.core.exceptions import PermissionDenied
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from clubhouse.errors import Refusal
from matches.models import Card, Edit, Entry, Player
from matches.services.access import Scorer
from matches.services.competition import entries, planning
from matches.services.competition.groups import Draw, Order, Starting
from matches.services.scoring import record_scores
from tests import build
from tests.build import PARS
from tests.matches import days, games
from tests.matches.days import IN_TWOS, send

BOGEYS = [par + 1 for par in PARS]


@pytest.mark.parametrize(
    ("pairing", "size", "lines", "expected"),
    [
        ("betterball", 2, {1: [5, 4], 4: [4, 6], 2: [5, 5], 3: [5, 5]}, [("A & D", "Level"), ("B & C", "+2")]),
        ("additive", 2, {1: [5], 4: [4], 2: [3], 3: [4]}, [("B & C", "−1"), ("A & D", "+1")]),
        ("foursomes", 2, {"1-4": [5], "2-3": [3]}, [("B & C", "−1"), ("A & D", "+1")]),
        ("scramble", 4, {"1-2-3-4": [3]}, [("A & B & C & D", "−1")]),
    ],
)
def test_the_draw_finds_partners_low_with_high(cast, pairing, size, lines, expected):
    players = list(zip("ABCD", ("1", "8", "15", "22"), strict=True))
    day = days.create(cast.carol, cast.white, players, pairing=pairing, side_size=size, allowance=0)
    days.draw(day, cast.carol, Draw(time(8), Order.HANDICAP))
    days.score(day, cast.carol, lines)
    assert days.board(day, "name", "score") == expected


def test_an_odd_number_cannot_play_foursomes(cast):
    day = days.create(cast.carol, cast.white, list("ABC"), pairing="foursomes")
    with pytest.raises(Refusal, match="A would be left without a partner"):
        days.draw(day, cast.carol)
    assert not Card.objects.exists()


def test_144_players_in_a_shotgun(cast):
    day = days.create(cast.carol, cast.white, [f"Guest {n}" for n in range(144)])
    cards = days.draw(day, cast.carol, Draw(time(9), starting=Starting.SHOTGUN))
    assert {(len(card.group), card.tee_time) for card in cards} == {(4, time(9))}
    assert [card.starting_hole for card in cards] == sorted([*range(1, 19)] * 2)
    assert len({player.name for card in cards for player in card.group}) == 144


def test_round_two_goes_out_leaders_last_and_adds_up(day, cast):
    days.add_round(day, cast.carol, cast.white)
    days.score(day, cast.carol, {1: BOGEYS, 2: PARS, 3: [3, *PARS[1:]], 4: [0]})
    cards = days.draw(day, cast.carol, Draw(time(14), Order.SCORE, group_size=2), number=2)
    assert [[player.name for player in card.group] for card in cards] == [["Ann Lee"], ["Bob Young", "Gil"]]
    days.score(day, cast.carol, {1: PARS, 2: [3, *PARS[1:]], 3: PARS}, number=2)
    assert days.board(day, "place", "name", "note", "score", "total")[:2] == [
        ("1", "Bob Young", "Level, −1. Countback: last round", "−1", "143"),
        ("2", "Gil", "−1, Level. Countback: last round", "−1", "143"),
    ]


def test_scores_move_with_a_player_and_so_do_those_not_yet_sent(day, cast):
    first, second = days.cards(day)
    arrived, unsent, clash = games.edit("2", 0, 5), games.edit("2", 1, 6), games.edit("2", 2, 9)
    send(first, arrived)
    days.move(day, cast.carol, {1: 2, 2: 2})
    send(second, games.edit("2", 2, 3, phone="b"))
    for _ in range(2):
        assert len(send(first, arrived, unsent, clash | {"saw": 3}).stored) == 3
    assert Player.objects.get(member=cast.bob).scores == [5, 6, 3]
    assert [(edit.card_id, edit.value) for edit in Edit.objects.unsettled()] == [(second.pk, 9)]
    assert Edit.objects.count() == 4
    assert "no line on the card" in send(first, games.edit("3", 0, 9)).refused.popitem()[1]


@settings(max_examples=12)
@given(st.lists(st.permutations([1, 1, 2, 3]), min_size=1, max_size=4))
@pytest.mark.django_db
def test_no_regrouping_loses_a_score(arrangements):
    with transaction.atomic():
        by = build.member("Carol", role="committee")
        day = days.create(by, build.tee("Heath", "White", "72.0", 113), list("ABCD"), allowance=0)
        [start] = days.draw(day, by)
        for slot, seats in enumerate(arrangements):
            days.move(day, by, dict(enumerate(seats, 1)))
            # The first group's phone goes on scoring for everyone.
            send(start, *(games.edit(str(n), slot, n + 2) for n in range(1, 5)))
        scores = {player.position: player.scores for player in Player.objects.all()}
        assert scores == {n: [n + 2] * len(arrangements) for n in range(1, 5)}
        transaction.set_rollback(True)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda day, by: days.move(day, by, {1: None}), "Ann Lee has scores, so must stay in a group"),
        (lambda day, by: entries.remove_entry(competition_id=day.pk, number=1, by=by), "Ann Lee has scores"),
        (lambda day, by: days.draw(day, by), "cannot be drawn again"),
        (lambda day, by: planning.delete_competition(competition_id=day.pk, by=by), "has had scores"),
        (lambda day, by: (days.add(day, by, "Ivy"), days.move(day, by, {3: 1, 4: 1, 5: 1})), "would have 5 players"),
    ],
)
def test_a_change_that_would_lose_a_score_is_refused(day, cast, change, why):
    days.score(day, cast.carol, {1: [4]})
    with pytest.raises(Refusal, match=why):
        change(day, cast.carol)
    assert [games.scores(card) for card in days.cards(day)] == [[[4], []], [[], []]]


def test_partners_stay_together_and_one_ball_keeps_its_players(cast):
    day = days.create(cast.carol, cast.white, list("ABCD"), pairing="foursomes")
    days.draw(day, cast.carol, IN_TWOS)
    entries.arrange_sides(competition_id=day.pk, choices={2: 2, 4: 1}, by=cast.carol)
    assert [list(card.balls) for card in days.cards(day)] == [["1-4"], ["2-3"]]
    with pytest.raises(Refusal, match="A & D are partners"):
        days.move(day, cast.carol, {1: 2})
    days.score(day, cast.carol, {"1-4": [4]})
    with pytest.raises(Refusal, match="who plays it cannot change"):
        entries.arrange_sides(competition_id=day.pk, choices={2: 1, 4: 2}, by=cast.carol)


def test_members_enter_and_leave_until_play_starts(cast):
    day = days.create(cast.carol, cast.white, pairing="betterball")
    for _ in range(2):
        entries.enter(competition_id=day.pk, partners=[cast.bob], by=cast.ann)
    assert [(entry.name, entry.pair) for entry in Entry.objects.all()] == [("Ann Lee", 1), ("Bob Young", 1)]
    with pytest.raises(Refusal, match="Bob Young already has a partner"):
        entries.enter(competition_id=day.pk, partners=[cast.bob], by=cast.admin)
    with pytest.raises(PermissionDenied):
        entries.remove_entry(competition_id=day.pk, number=2, by=cast.ann)
    entries.remove_entry(competition_id=day.pk, number=1, by=cast.ann)
    days.draw(day, cast.carol)
    days.score(day, cast.carol, {2: [4]})
    with pytest.raises(Refusal, match="Entries have closed"):
        entries.enter(competition_id=day.pk, by=cast.ann)


def test_own_ball_scores_cannot_become_one_ball_scores(day, cast):
    days.score(day, cast.carol, {1: [4]})
    with pytest.raises(Refusal, match="between own ball and one ball"):
        planning.change_competition(
            competition_id=day.pk, terms={"pairing": "foursomes", "side_size": 2}, by=cast.carol
        )


def test_a_substitute_cannot_rewrite_an_earlier_round(cast):
    day = days.create(cast.carol, cast.white, list("AB"), pairing="betterball")
    days.add_round(day, cast.carol, cast.white)
    days.draw(day, cast.carol)
    days.score(day, cast.carol, {1: PARS, 2: PARS})
    days.add(day, cast.carol, "Sub")
    with pytest.raises(Refusal, match="partners stay together"):
        entries.arrange_sides(competition_id=day.pk, choices={2: None, 3: 1}, by=cast.carol)


def test_a_teams_unsent_scores_outlast_taking_a_player_out(cast):
    day = days.create(cast.carol, cast.white, list("ABCD"), pairing="scramble", side_size=4, allowance=0)
    [card] = days.draw(day, cast.carol)
    entries.remove_entry(competition_id=day.pk, number=1, by=cast.carol)
    send(card, games.edit("1-2-3-4", 0, 3))
    assert days.board(day) == [("1", "B & C & D", "−1")]


def test_a_scorer_who_is_moved_can_still_send_the_groups_scores(day, cast, signed_in):
    card, ann = days.cards(day)[0], signed_in(cast.ann)
    send(card, games.edit("2", 1, 4, phone="b"))
    days.move(day, cast.carol, {1: 2})
    unsent = [games.edit("1", 0, 5), games.edit("2", 0, 6), games.edit("2", 1, 9, saw=4)]
    outcomes = games.send(ann, card, *unsent, scorer=cast.ann.pk).json()["stored"]
    assert [outcomes[edit["token"]] for edit in unsent] == ["passed_on", "applied", "conflict"]
    assert b"moved you out of this group" in ann.get(card.get_absolute_url()).content
    with pytest.raises(PermissionDenied):
        record_scores(card_id=card.pk, edits=[], scorer=Scorer(build.member("Erin Fox")))
