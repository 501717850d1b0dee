"""A competition or a card that is played off a league's handicaps, while the club keeps its own system."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.db.models import F

from handicaps.models import OfficialIndex, Round
from handicaps.rules.layout import CoursePart
from handicaps.rules.scoring import PICKED_UP
from handicaps.services import kept_timelines, other_systems, replays
from handicaps.services.playing_off import handicaps_on
from handicaps.services.records import club_system
from handicaps.systems.policies import parse_policy
from matches.models import Card, Competition, Entry
from matches.services.competition import entries, planning
from matches.services.competition.running import start_play
from tests import build
from tests.background import AS_A_BROWSER, finished
from tests.matches import days, games
from tests.pages import fields, soup, submit, text

FOUR_OF_FIVE = "league-nine-4-of-5"
NEW_CARD = "/cards/new/"


@pytest.fixture(autouse=True)
def nines(cast):
    """They give Ann 6.75 as the best 4 of 5. Her official index is far from that."""
    for number, score in enumerate([40, 50, 41, 46, 44]):
        build.post(cast.ann, cast.white, score, 9 - number, part=CoursePart.FRONT)
    OfficialIndex.objects.create(member=cast.ann, day=build.days_ago(3), index=Decimal("30.0"))


@pytest.fixture
def carol(cast, signed_in):
    return signed_in(cast.carol)


def league_night(cast, carol, **answers):
    answers = {"name": "Tuesday", "format": "stroke", "part": "front", "allowance": "100", **answers}
    submit(carol, "/competitions/new/", tee=cast.white.pk, **answers)
    competition = Competition.objects.get()
    days.add(competition, cast.carol, cast.ann, cast.bob, ("Jo Guest", "9.0"))
    return competition, days.draw(competition, cast.carol)[0]


def strokes(competition):
    (scored,) = days.field(competition).rounds[0]
    return [line.allowance.strokes for line in scored.net.lines]


def test_a_competition_plays_off_it_and_says_so(cast, carol):
    competition, card = league_night(cast, carol, system=FOUR_OF_FIVE)
    assert (card.group[0].handicap, card.group[0].official) == (Decimal("6.75"), None)
    assert (strokes(competition), club_system().policy) == ([7, 0, 9], "whs")
    url = competition.get_absolute_url()
    parts = ("", "organise/", "entries/", "entries/1/", "players/1/", "start-sheet/", "tv/")
    for page in (*(url + part for part in parts), "/competitions/", card.get_absolute_url()):
        assert "League handicap" in text(carol.get(page)), page
    assert "the handicap comes from their own score" in text(carol.get(f"{url}organise/"))
    assert "Handicap 6.75" in text(carol.get(f"{url}entries/"))
    assert fields(carol.get(f"{url}change/"))["system"] == FOUR_OF_FIVE


def test_a_players_page_links_to_the_sum(cast, carol):
    competition, _card = league_night(cast, carol, system=FOUR_OF_FIVE)
    link = soup(carol.get(f"{competition.get_absolute_url()}players/1/")).select_one("#played-off a")["href"]
    assert "(4.0 + 5.0 + 8.0 + 10.0) ÷ 4 = 6.75" in text(carol.get(link))
    assert "'d40' is out of range" in text(carol.get(f"/members/{cast.ann.pk}/compare/?policy=league+d40"))


def test_only_earlier_days_count_and_a_new_round_is_noticed(cast, carol):
    competition, _card = league_night(cast, carol, system=FOUR_OF_FIVE)
    build.post(cast.ann, cast.white, 36, 0, part=CoursePart.BACK)
    assert "Handicap 6.75" in text(carol.get(f"{competition.get_absolute_url()}entries/"))
    build.post(cast.ann, cast.white, 38, 1, part=CoursePart.FRONT)
    assert "Handicap 6.25" in text(carol.get(f"{competition.get_absolute_url()}entries/"))


@pytest.mark.parametrize("policy", ["league h9 %100 d1", "classic h9", "usga"])
def test_kept_figures_are_a_replays_on_every_day_and_are_not_replayed_again(cast, policy, monkeypatch):
    days.give_handicap(cast.bob, "0.0")
    build.decision(cast.carol, "penalty", 20, ago=3, member=cast.ann)
    system, members = parse_policy(policy), [cast.ann, cast.bob, cast.carol]
    other_systems.handicaps_under(system, members, build.days_ago(0))
    monkeypatch.delattr(kept_timelines, "records_in_one_pass")
    for day in map(build.days_ago, range(11)):
        assert other_systems.handicaps_under(system, members, day) == handicaps_on(members, day, system)


def test_another_round_with_the_same_id_is_noticed_as_after_a_restore(cast):
    system, today = parse_policy("league h9 %100 d1"), build.days_ago(0)
    assert other_systems.handicaps_under(system, [cast.ann], today) == {cast.ann.pk: Decimal("6.75")}
    Round.objects.filter(total=44).update(total=40, posted_at=F("posted_at") + timedelta(seconds=1))
    assert other_systems.handicaps_under(system, [cast.ann], today) == {cast.ann.pk: Decimal("5.75")}


def test_starting_play_looks_up_no_figure_under_the_lock(cast, carol, monkeypatch):
    competition, _card = league_night(cast, carol, system=FOUR_OF_FIVE)
    build.post(cast.ann, cast.white, 38, 1, part=CoursePart.FRONT)
    depths, real = [], other_systems.morning_handicaps
    monkeypatch.setattr(
        other_systems, "morning_handicaps", lambda *args: depths.append(len(connection.atomic_blocks)) or real(*args)
    )
    start_play(competition_id=competition.pk)
    assert depths == [len(connection.atomic_blocks)]
    assert days.cards(competition)[0].group[0].handicap == Decimal("6.25")


def test_a_newcomer_takes_one_from_that_nights_gross(cast, carol):
    competition, card = league_night(cast, carol, system="league-nine-3-of-5", handicap_limit="12")
    entries.add_entries(competition_id=competition.pk, drafts=[Entry(guest_name="Wild Will")], by=cast.carol)
    days.move(competition, cast.carol, {4: 1})
    bogeys = [par + 1 for par in card.group[0].layout.pars]
    days.score(competition, cast.carol, {2: [PICKED_UP, *bogeys[1:8]], 4: [9] * 9})
    assert strokes(competition)[1] == 0
    days.send(card, games.edit("2", 8, bogeys[8]))
    # Par plus 5 and eight bogeys are 13 over, and 90% of that is 11.7. The limit holds Will.
    assert strokes(competition) == [5, 12, 9, 12]
    working = text(carol.get(f"{card.get_absolute_url()}strokes/"))
    assert "49 − 36 = 13.0" in working
    assert "13.0 × 90% = 11.7" in working


def test_changing_the_system_once_play_has_started(cast, carol):
    competition, _card = league_night(cast, carol)
    days.score(competition, cast.carol, {1: [5]})
    assert strokes(competition) == [15, 0, 5]
    change = f"{competition.get_absolute_url()}change/"
    page = submit(carol, change, system=FOUR_OF_FIVE)
    assert "Played off: League handicap (9 holes, 100% of the best 4 of the last 5" in text(page)
    assert [player.handicap for player in days.cards(competition)[0].group] == [Decimal("6.75"), None, Decimal("4.5")]
    assert "Players have their usual handicaps." in text(submit(carol, change, system=""))
    assert (strokes(competition), days.cards(competition)[0].own_system) == ([15, 0, 5], None)


def test_options_that_are_wrong_create_nothing(cast, carol):
    page = submit(carol, "/competitions/new/", name="Tuesday", system="league", league_games="2")
    assert "leaves no score to count" in text(page, "#system-fold[open]")
    assert not Competition.objects.exists()


def test_a_card_with_options_of_its_own_is_kept_for_the_next_game(cast, signed_in):
    ann = signed_in(cast.ann)
    laid_out = ann.post(NEW_CARD, fields(ann.get(NEW_CARD)) | {"system": "league", "part": "front", "update": ""})
    answers = fields(laid_out) | {"league_holes": "9", "league_drop_highest": "5"}
    assert "leaves no score to count" in text(ann.post(NEW_CARD, answers))
    page = ann.post(NEW_CARD, answers | {"league_drop_highest": "1"}, follow=True)
    card = Card.objects.with_players().get()
    assert (card.own_system, card.group[0].handicap) == (parse_policy("league h9 d1"), Decimal("6.07"))
    assert "League handicap" in text(page)
    assert fields(ann.get(NEW_CARD)).items() >= {"system": "league", "league_drop_highest": "1"}.items()


def test_changing_a_cards_system(cast, signed_in):
    ann = signed_in(cast.ann)
    submit(ann, NEW_CARD, part="front")
    card = Card.objects.get()
    change = f"{card.get_absolute_url()}change/"
    for system, handicap in [(FOUR_OF_FIVE, "6.75"), ("", "30.0")]:
        assert "The game is changed." in text(submit(ann, change, system=system))
        assert "Nothing changed" in text(submit(ann, change))
        assert str(card.players.get().handicap) == handicap
    assert "Changed the handicap system. Played off: League" in text(ann.get(f"{card.get_absolute_url()}history/"))


def test_a_newcomers_row_awaits_strokes_and_their_division_follows_their_score(cast, carol):
    competition, card = league_night(cast, carol, system="league-nine-3-of-5")
    planning.change_competition(competition_id=competition.pk, terms={"division_tops": ["8.0"]}, by=cast.carol)
    bogeys = [par + 1 for par in card.group[0].layout.pars]
    waiting = "Newcomer: strokes come after the last hole"

    def now():
        division = days.field(competition).division(card.group[1].side)
        return division, waiting in text(carol.get(competition.get_absolute_url()))

    days.score(competition, cast.carol, {2: bogeys[:8]})
    assert now() == (1, True)
    assert text(carol.get(competition.get_absolute_url()), ".terms-line").startswith("League handicap")
    listed = f"{competition.get_absolute_url()}entries/"
    assert "no strokes" not in text(carol.get(listed))
    # Nine over gives 8.1, and eight over 7.2.
    days.send(card, games.edit("2", 8, bogeys[8]))
    assert now() == (2, False)
    assert "Handicap 8.1 · receives 8" in text(carol.get(listed))
    days.send(card, games.edit("2", 8, bogeys[8] - 1, bogeys[8]))
    days.close(competition, cast.carol)
    assert (now(), strokes(competition)[1]) == ((1, False), 7)


def test_adding_a_field_that_needs_a_long_replay_shows_progress(cast, carol, monkeypatch):
    monkeypatch.setattr(replays, "MOST_ROUNDS_WHILE_WAITING", 2)
    competition = days.create(cast.carol, cast.white, policy=parse_policy("league h9 %100 d1").policy)
    page = f"{competition.get_absolute_url()}entries/add/"
    finished(carol, carol.post(page, fields(carol.get(page)) | {"members": cast.ann.pk}, headers=AS_A_BROWSER))
    assert competition.entries.get().handicap == Decimal("6.75")
