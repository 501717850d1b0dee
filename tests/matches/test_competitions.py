from concurrent.futures import ThreadPoolExecutor
from contextlib import closing as closing_connection
from datetime import time
from decimal import Decimal
from threading import Event
from time import sleep

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from clubhouse.errors import Refusal
from clubhouse.services.members import save_members
from handicaps.models import Round
from matches.models import Card, Competition, Edit, Entry, Player, Stage
from matches.rules.game import Status
from matches.services.access import Scorer
from matches.services.competition import closing, entries, planning
from matches.services.competition.groups import Draw, Order, Starting
from matches.services.competition.running import prepare_cards, start_play
from matches.services.competition.watching import changed_since_printing, handicaps_now
from matches.services.finishing import finish_card, reopen_card
from matches.services.scoring import Sent, record_scores, settle
from matches.working.board import team_day
from tests import build
from tests.build import PARS
from tests.matches import days, games

BOGEYS = [par + 1 for par in PARS]
IN_TWOS = Draw(time(8), Order.ENTRY, group_size=2)


@pytest.fixture
def day(cast):
    """Ann and Bob in group 1, and two guests in group 2, all off scratch."""
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob, "Gil", "Hal"], allowance=0)
    days.draw(competition, cast.carol, IN_TWOS)
    return competition


def send(card, *edits):
    return record_scores(card_id=card.pk, edits=[Sent(**each) for each in edits], scorer=Scorer(None, card.key))


def give_handicap(member, value):
    member.starting_handicap = Decimal(value)
    save_members([member])


def test_net_gross_and_divisions(cast):
    players = [("Low", "2"), ("Mid", "10"), ("High", "20"), ("Late", "5")]
    day = days.create(cast.carol, cast.white, players, division_tops=["12.4"])
    days.draw(day, cast.carol)
    days.score(day, cast.carol, {1: PARS, 2: PARS[:9] + tuple(BOGEYS[9:]), 3: BOGEYS})
    # 95% of 2, 10 and 20 is 2, 10 and 19.
    assert days.board(day, "place", "name", "holes", "score", "total") == [
        ("1", "Low", "18", "−2", "70"),
        ("2", "High", "18", "−1", "71"),
        ("3", "Mid", "18", "−1", "71"),
        ("", "Late", "08:00", "–", ""),
    ]
    assert days.board(day, "note")[1:3] == [
        ("Countback: 35.5 on holes 10 to 18",),
        ("Countback: 40 on holes 10 to 18",),
    ]
    assert days.board(day, gross=True)[:3] == [("1", "Low", "Level"), ("2", "Mid", "+9"), ("3", "High", "+18")]
    assert days.board(day, division=1)[:2] == [("1", "Low", "−2"), ("2", "Mid", "−1")]
    assert days.board(day, division=2) == [("1", "High", "−1")]


def test_a_higher_par_is_allowed_for_across_groups(cast):
    red = build.tee("Heath", "Red", "74.0", 113, pars=(5, 5, *PARS[2:]), gender="F")
    for member in (cast.ann, cast.bob):
        give_handicap(member, "0")
    day = days.create(cast.carol, cast.white, [cast.ann, cast.bob], womens_tee=red)
    days.move(day, cast.carol, {1: 1, 2: 2})
    days.score(day, cast.carol, {1: (5, 5, *PARS[2:]), 2: PARS})
    assert sorted(days.board(day, "name", "score", "total")) == [
        ("Ann Lee", "Level", "72"),
        ("Bob Young", "Level", "72"),
    ]


def test_anyone_over_the_limit_plays_off_it_but_posts_off_their_own(cast):
    give_handicap(cast.ann, "30")
    day = days.create(cast.carol, cast.white, [cast.ann], allowance=100, handicap_limit=Decimal(18))
    days.draw(day, cast.carol)
    days.score(day, cast.carol, {1: [8, *BOGEYS[1:]]})
    days.close(day, cast.carol)
    assert days.board(day) == [("1", "Ann Lee", "+3")]
    assert [(row["course_handicap"], row["adjusted"]) for row in build.export("rounds")] == [("30", "93")]


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("stroke", "No return"),
        ("stableford", "24 pts"),
        ("bogey", "6 down"),
        ("maximum", "+12"),
        ("modified", "−18 pts"),
    ],
)
def test_a_group_that_walks_in_gains_nothing_by_it(cast, format, expected):
    day = days.create(cast.carol, cast.white, ["Gil"], format, allowance=0)
    days.draw(day, cast.carol)
    days.score(day, cast.carol, {1: PARS[:12]})
    days.close(day, cast.carol)
    assert days.board(day, "score") == [(expected,)]


def test_those_who_are_out_come_last(day, cast):
    days.score(day, cast.carol, {1: [3], 2: [9], 3: [2]})
    days.mark(day, cast.carol, 1, Status.DISQUALIFIED)
    days.mark(day, cast.carol, 3, Status.WITHDRAWN)
    assert days.board(day) == [
        ("1", "Bob Young", "+5"),
        ("", "Hal", "–"),
        ("", "Gil", "Withdrawn"),
        ("", "Ann Lee", "Disqualified"),
    ]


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
    with pytest.raises(Refusal, match="on the card of group 2"):
        days.close(day, cast.carol)


def test_a_team_day_has_an_actual_and_a_projected_score(cast):
    day = days.create(cast.carol, cast.white, list("ABCDEFGHI"), "match")
    entries.arrange_sides(competition_id=day.pk, choices={n: n % 2 == 0 for n in range(1, 10)}, by=cast.carol)
    cards = days.draw(day, cast.carol)
    assert [(card.tee_time.minute, len(card.group)) for card in cards] == [(0, 2), (0, 2), (10, 2), (10, 2)]
    days.score(day, cast.carol, {1: PARS[:10], 2: BOGEYS[:10], 3: PARS, 4: PARS, 5: [5, 4], 6: [4, 4]})
    days.add_round(day, cast.carol, cast.white, pairing="foursomes")
    assert [list(card.balls) for card in days.draw(day, cast.carol, number=2)] == [["1-3", "2-4"], ["5-7", "6-8"]]

    score, rounds = team_day(days.field(day))
    assert score == ((1.5, 0.5), (3, 3))
    assert [(row.state, row.leader) for row in rounds[0]] == [
        ("Won 10&8", 0),
        ("Halved", None),
        ("1 up after 2", 1),
        ("08:10", None),
    ]
    with pytest.raises(Refusal, match="Match 4 would have 2 from Greens and 1 from Golds"):
        days.move(day, cast.carol, {9: 4})
    days.mark(day, cast.carol, 7, Status.NO_SHOW)
    days.close(day, cast.carol)
    assert team_day(days.field(day))[0] == ((1.5, 1.5), (1.5, 1.5))
    assert [row["score"] for row in build.export("standings")][:4] == ["1", "0", "0.5", "0.5"]


def test_the_standings_export(day, cast):
    days.score(day, cast.carol, {1: [3], 2: [0]})
    rows = build.export("standings", "--competition", "spring cup")
    assert [(row["position"], row["players"], row["score"], row["status"]) for row in (rows[0], rows[-1])] == [
        ("1", "Ann Lee", "-1", ""),
        ("", "Bob Young", "", "no_return"),
    ]


def redate(day, cast, ago):
    draft = Stage(number=1, played_on=build.days_ago(ago), tee=cast.white, womens_tee=cast.white)
    planning.save_round(competition_id=day.pk, draft=draft, by=cast.carol)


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


def test_a_status_in_a_round_that_nobody_played_costs_nothing(day, cast):
    days.add_round(day, cast.carol, cast.white)
    days.draw(day, cast.carol, number=2)
    days.score(day, cast.carol, {1: PARS})
    days.mark(day, cast.carol, 1, Status.WITHDRAWN, number=2)
    days.close(day, cast.carol)
    assert days.board(day)[0] == ("1", "Ann Lee", "Level")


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


def test_a_scramble_team_plays_on_without_one_of_its_players(cast):
    players = [(name, "20") for name in "ABCD"]
    day = days.create(cast.carol, cast.white, players, pairing="scramble", side_size=4)
    days.draw(day, cast.carol)
    days.score(day, cast.carol, {"1-2-3-4": PARS})
    # 25, 20, 15 and 10 per cent of 20 is 14. For three, 30, 20 and 10 per cent is 12.
    scores = []
    for entry, status in ((1, Status.WITHDRAWN), (1, Status.NO_SHOW), (2, Status.DISQUALIFIED), (2, Status.PLAYING)):
        days.mark(day, cast.carol, entry, status)
        scores += days.board(day, "score")[0]
    assert scores == ["−14", "−12", "Disqualified", "−12"]


def test_a_teams_unsent_scores_outlast_taking_a_player_out(cast):
    day = days.create(cast.carol, cast.white, list("ABCD"), pairing="scramble", side_size=4, allowance=0)
    [card] = days.draw(day, cast.carol)
    entries.remove_entry(competition_id=day.pk, number=1, by=cast.carol)
    send(card, games.edit("1-2-3-4", 0, 3))
    assert days.board(day) == [("1", "B & C & D", "−1")]


@pytest.mark.parametrize("order", [1, -1])
def test_a_mixed_foursome_goes_by_one_card_whoever_entered_first(cast, order):
    red = build.tee("Heath", "Red", "74.0", 113, pars=(5, *PARS[1:]), gender="F")
    day = days.create(
        cast.carol, cast.white, [cast.ann, cast.bob][::order], "stableford", "foursomes", womens_tee=red, allowance=0
    )
    days.draw(day, cast.carol)
    days.score(day, cast.carol, {"1-2": [5]})
    assert days.board(day, "score") == [("2 pts",)]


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


def test_the_entries_export(day, cast):
    days.add(day, cast.carol, ("Late", "-1.5"))
    rows = [[row[name] for name in ("group", "time", "player", "handicap")] for row in build.export("entries")]
    assert rows[2:] == [["2", "08:10", "Gil", "0.0"], ["2", "08:10", "Hal", "0.0"], ["", "", "Late", "-1.5"]]
