"""The weekly digest. Each test begins on Sunday 6 June 2027, and the digest is made the next morning."""

from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine
from django.core import mail
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubhouse.models import Club, Notice
from clubhouse.registry.digest import Week
from clubhouse.services.notices import digest
from clubhouse.services.notices.choices import choose_emails
from clubhouse.services.notices.digest_words import WEEKLY_DIGEST, sections_of
from clubhouse.services.notices.silence import telling_nobody
from handicaps.services.rounds import delete_round
from matches.models import Stage
from matches.services.access import Scorer
from matches.services.finishing import finish_card
from ratings.rules.replay import Reach
from ratings.services.games import confirm_game
from tests import build, pages
from tests.background import run_jobs
from tests.handicaps import markers
from tests.matches import days, games
from tests.ratings import club as chess

MONDAY = datetime(2027, 6, 7, 6, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(MONDAY - timedelta(hours=15)) as traveller:
        yield traveller


def send(clock, days_late=0):
    clock.move_to(MONDAY + timedelta(days_late))
    digest.send_digests.call()


def digests():
    return Notice.objects.filter(kind=WEEKLY_DIGEST.name)


def lines_for(member):
    sections = sections_of(digests().get(member=member), Club.current())
    return {each.heading: [line.title for line in each.lines] for each in sections}


@telling_nobody()
def a_full_week(cast, player, opponent, ratings):
    build.post_daily(player, cast.white, [92, 94, 96], last=10)
    build.post(player, cast.white, 88, ago=3)
    medal = days.create(cast.carol, cast.white, [player, opponent], ago=1, allowance=0, counts_for_handicaps=False)
    days.draw(medal, cast.carol)
    days.score(medal, cast.carol, {1: [5] * 18, 2: [4] * 18})
    days.close(medal, cast.carol)
    days.draw(days.create(cast.carol, cast.white, [player], ago=-6), cast.carol)
    days.create(cast.carol, cast.white, [player], ago=-13)
    finished = games.start(cast.white, [opponent, player], handicaps=[0, 0], ago=2)
    games.score(finished, {"1": [4] * 18, "2": [6] * 18})
    finish_card(card_id=finished.pk, store_for=[2], scorer=Scorer(opponent))
    disputed = games.start(cast.white, [player, "Gil"], ago=4)
    games.score(disputed, {"1": [4]})
    games.send(games.guest(disputed), disputed, games.edit(value=7, phone="b"))
    chess.play(ratings, player, opponent, when=2)
    cup = chess.event(ratings, [player, opponent], name=f"Cup {player.pk}")
    chess.enter(cup, 1, (opponent, player, ""), when=-3)
    return chess.play(ratings, opponent, player, "1/2-1/2", when=1, by=opponent)


def test_a_full_week_in_the_site_and_by_email(cast, clock, signed_in, club_with_mail):
    ratings = chess.rating_list("uscf1996", starts={cast.ann: 1500, cast.bob: 1500})
    reported = a_full_week(cast, cast.ann, cast.bob, ratings)
    days.create(cast.carol, cast.white, ago=-10)
    send(clock)
    assert lines_for(cast.ann) == {
        "Waiting for you": [
            "Confirm your round",
            "Choose between two scores",
            "Finish your card",
            "Confirm a chess result",
        ],
        "Coming up": ["Sat 12 Jun 08:00, Spring Cup", "Sat 19 Jun, Spring Cup", "Wed 9 Jun, Black against Bob Young"],
        "Your results": ["You came 2nd of 2", "Bob wins: level"],
        "Your rounds and handicap": ["Your handicap went from 18.0 to 15.0", "88 at Heath"],
        "Your chess": ["Standard: your rating came to 1516", "Win against Bob Young"],
        "At the club": ["Wed 16 Jun, Spring Cup"],
    }
    # An open competition is not enough for a digest by itself.
    assert {each.member for each in digests()} == {cast.ann, cast.bob}

    run_jobs()
    [email] = mail.outbox
    assert email.subject == "Your week, 31 May to 6 Jun (Test Club)"
    assert (
        f"Confirm a chess result\nSat 5 Jun · Bob Young v Ann Lee · ½–½\nhttp://testserver/chess/games/{reported.pk}/"
        in email.body
    )

    confirm_game(game_id=reported.pk, seen=reported.facts, by=cast.ann)
    ann, address = signed_in(cast.ann), f"/notices/digest/{digests().get(member=cast.ann).pk}/"
    assert pages.soup(ann.get("/notices/")).select(f"a[href='{address}']")
    page = pages.text(ann.get(address))
    assert "Your week 31 May to 6 Jun" in page
    assert "Confirm your round" in page
    assert "Confirm a chess result" not in page


def test_gathering_makes_no_query_for_each_member(cast, clock):
    ratings, counts = chess.rating_list("uscf1996", starts={cast.ann: 1500, cast.bob: 1500}), []
    a_full_week(cast, cast.ann, cast.bob, ratings)
    for names in ((), ("Eve Hart", "Fay Moss", "Gus Roe")):
        for member in map(build.member, names):
            build.post_daily(member, cast.white, [90, 91, 92])
            games.start(cast.white, [member, "Gil"], ago=1)
            chess.play(ratings, member, cast.ann)
        for _warm_then_counted in range(2):
            with CaptureQueriesContext(connection) as queries:
                gathered = digest.gather_digests(Week(MONDAY.date()), Club.current())
        counts.append(len(queries))
    assert len(gathered) == 5
    assert counts[0] == counts[1]


def test_killed_halfway_it_neither_repeats_nor_skips_anyone(cast, clock, monkeypatch, club_with_mail):
    players = [build.member(f"Player {name}", email=f"{name}@example.org") for name in "abcde"]
    for player in players:
        build.post(player, cast.white, 90)

    def killed():
        raise SystemExit

    monkeypatch.setattr(digest, "_MEMBERS_AT_ONCE", 2)
    with monkeypatch.context() as patch:
        patch.setattr(digest, "give_way", killed)
        with pytest.raises(SystemExit):
            send(clock)
    assert digests().count() == 2
    run_jobs()
    for days_late in (2, 6):
        send(clock, days_late)
        run_jobs()
    assert [each.member for each in digests()] == players
    assert [each.to[0] for each in mail.outbox] == [player.email for player in players]


def test_a_competition_that_is_called_off_is_not_coming_up(cast, clock):
    days.create(cast.carol, cast.white, [cast.ann], ago=-5)
    days.create(cast.carol, cast.white, [cast.bob], ago=-6)
    Stage.objects.filter(played_on=build.days_ago(-5)).update(abandoned=True)
    send(clock)
    assert [each.member for each in digests()] == [cast.bob]
    assert lines_for(cast.bob) == {"Coming up": ["Sat 12 Jun, Spring Cup"]}


def test_a_quiet_week_has_none_and_unread_ones_do_not_pile_up(cast, clock):
    choose_emails(member=cast.bob, wanted={"digest": False})
    for week in range(2):
        for member in (cast.ann, cast.bob):
            build.post(member, cast.white, 90 + week, ago=0)
        send(clock, days_late=7 * week)
    send(clock, days_late=14)
    assert digests().count() == 4
    assert [(each.member, each.part) for each in digests().filter(read_at=None)] == [(cast.ann, "2027-06-14")]


def test_a_digest_with_nothing_left_to_say_is_not_sent(cast, clock, signed_in, club_with_mail):
    played = build.post(cast.ann, cast.white, 90)
    send(clock)
    delete_round(round_id=played.pk, by=cast.ann)
    run_jobs()
    assert mail.outbox == []
    assert "since been dealt with" in pages.text(signed_in(cast.ann).get(f"/notices/digest/{digests().get().pk}/"))


def test_a_long_part_is_cut_short_and_a_sport_that_is_off_is_left_out(cast, clock):
    ratings = chess.rating_list()
    for _game in range(12):
        chess.play(ratings, cast.ann, cast.bob)
    build.post(cast.carol, cast.white, 90)
    Club.objects.update(plays_golf=False)
    send(clock)
    [section] = sections_of(digests().get(member=cast.ann), Club.current())
    assert (section.lines[-10:], section.left_out_in_words) == (section.lines[1:], "And 2 more.")
    assert not digests().filter(member=cast.carol).exists()


@pytest.mark.parametrize("today", [date(2027, 1, 4), date(2027, 1, 10)])
def test_the_week_is_the_same_however_late_it_is_made(today):
    assert (Week(today).days, Week(today).key) == ((date(2026, 12, 28), date(2027, 1, 3)), "2027-01-04")


def test_a_rating_that_is_being_worked_out_is_not_kept_in_a_digest(cast):
    ratings = chess.rating_list(starts={cast.ann: 1500, cast.bob: 1500})
    chess.play(ratings, cast.ann, cast.bob)

    def parts():
        lines = digest.gather_digests(Week(MONDAY.date()), Club.current())[cast.ann.pk]["lines"]
        return [line["part"] for line in lines]

    assert parts() == ["ratings.rating", "ratings.game"]
    ratings.marks = [ratings.mark_for(Reach(date.min, frozenset(), everyone=True))]
    ratings.save(update_fields=["marks"])
    assert parts() == ["ratings.game"]


def test_it_says_what_waits_for_a_marker_and_which_rounds_do_not_count(cast, clock):
    markers.ask_for(markers.NEEDED, markers.LISTED)
    _long_ago, named, unnamed, refused = (build.post(cast.ann, cast.white, 80 + ago, ago) for ago in (40, 12, 3, 10))
    markers.name(named, cast.bob)
    markers.sign(refused, "Gil Ray", "It was a 7")
    markers.register(cast.ann, cast.nine)
    send(clock)
    assert lines_for(cast.bob) == {"Waiting for you": ["Sign for Ann Lee's round"]}
    assert lines_for(cast.ann)["Waiting for you"] == [
        "Gil Ray says that your round is not right",
        "Get your round signed",
        "Return the round that you registered",
    ]
    [played] = sections_of(digests().get(member=cast.ann), Club.current())[-1].lines
    assert played.detail.endswith("18 holes · Not signed")

    markers.sign(unnamed, cast.bob)
    assert "Get your round signed" not in lines_for(cast.ann)["Waiting for you"]
