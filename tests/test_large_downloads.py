"""Whatever a member can download or open stays bounded, however long the club's history."""

import csv
import io
from datetime import date, timedelta
from decimal import Decimal
from zipfile import ZipFile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django_tasks_db.models import DBTaskResult

from clubhouse.member_data import download
from clubhouse.pages.charts import Point, Series, chart
from clubhouse.views import exports
from handicaps.files import course_handicaps, handicaps
from handicaps.services.rounds import add_rounds, correct_round
from matches.files import results
from matches.services.competition import boards, many_rosters
from ratings.files import games as chess_games
from tests import build
from tests.background import AS_A_BROWSER, finished
from tests.matches import days, games
from tests.pages import soup
from tests.ratings import club as chess


@pytest.fixture
def standard(cast):
    return chess.rating_list()


def play_everything(cast, standard, ago):
    """One more of each thing that Ann's download has a row for."""
    tee = build.tee(f"Course {ago}", "Red", "70.0", 120)
    played = build.post(cast.ann, tee, 90, ago)
    correct_round(round_id=played.pk, draft=build.draft(cast.ann, tee, 91, ago), by=cast.carol)
    build.decision(cast.carol, "pcc", 1, ago, member=cast.ann)
    games.score(games.start(tee, [cast.ann, cast.bob], ago=ago), {"1": [4, 5]}, by=cast.bob)
    medal = days.create(cast.carol, cast.white, [cast.ann, cast.bob], ago=ago)
    days.draw(medal, cast.carol)
    days.score(medal, cast.carol, {1: [4] * 9, 2: [5] * 9})
    build.post(cast.ann, cast.white, [4] * 9 + [None] * 9, ago)
    days.close(medal, cast.carol)
    chess.play(standard, cast.ann, build.member(f"Rival {ago}"), when=ago)


def fetched(client, address):
    with CaptureQueriesContext(connection) as queries:
        answer = client.get(address)
        assert answer.status_code == 200, address
    return answer.getvalue(), len(queries)


def test_downloads_make_no_more_queries_as_the_club_plays_on(cast, signed_in, standard):
    client, own = signed_in(cast.ann), f"/members/{cast.ann.pk}/data/"
    kinds = ("standings", "entries", "results", "cards", "rounds", "handicaps", "games", "ratings", "chess-players")
    addresses = [own, *(f"/export/{kind}/" for kind in kinds)]
    play_everything(cast, standard, 1)
    at_first = {address: fetched(client, address)[1] for address in addresses}
    for ago in (2, 3):
        play_everything(cast, standard, ago)
    assert {address: fetched(client, address)[1] for address in addresses} == at_first

    with ZipFile(io.BytesIO(fetched(client, own)[0])) as archive:
        [first, *_later] = csv.DictReader(io.StringIO(archive.read("match-cards.csv").decode("utf-8-sig")))
    assert (first["course"], first["tee"], first["member"]) == ("Course 1", "Course 1, Red", "Ann Lee")


def test_standings_are_the_same_in_any_size_of_batch_and_push_out_no_live_board(cast, standard, monkeypatch):
    for ago in (1, 2, 3):
        play_everything(cast, standard, ago)
    boards._remembered.cache_clear()
    together = build.export("standings")
    assert [row["players"] for row in together] == ["Ann Lee", "Bob Young"] * 3
    monkeypatch.setattr(many_rosters, "_ROUNDS_AT_ONCE", 3)
    assert build.export("standings") == together
    assert boards._remembered.cache_info().currsize == 0


@pytest.fixture
def large_club(cast, standard, monkeypatch):
    """A small one, with every limit brought down to it."""
    play_everything(cast, standard, 1)
    # The standings of a closed competition are kept, but this one's are worked out each time.
    days.draw(days.create(cast.carol, cast.white, [cast.ann, cast.bob]), cast.carol)

    def lower_limits():
        monkeypatch.setattr(results, "MOST_ROUNDS_WHILE_WAITING", 1)
        monkeypatch.setattr(handicaps, "_MOST_ROUNDS_WHILE_WAITING", 1)
        monkeypatch.setattr(course_handicaps, "_MOST_TEES_WHILE_WAITING", 1)
        monkeypatch.setattr(chess_games, "_MOST_GAMES_WHILE_WAITING", 0)
        monkeypatch.setattr(download, "_MOST_ROWS_WHILE_WAITING", 1)

    return lower_limits


def test_a_long_file_is_made_in_the_background_and_is_the_same_file(cast, signed_in, large_club):
    client = signed_in(cast.ann)
    kinds = ("standings/", "entries/", "results/", "cards/", "rounds/", "course-handicaps/", "games/")
    addresses = [f"/export/{kind}" for kind in (*kinds, "handicaps/?policy=usga")]
    at_once = {address: client.get(address, headers=AS_A_BROWSER).getvalue() for address in addresses}
    large_club()
    for address, content in at_once.items():
        assert content.count(b"\n") > 1, address
        assert finished(client, client.get(address, headers=AS_A_BROWSER)).getvalue() == content
        # A script is given the file itself.
        assert client.get(address).getvalue() == content
    own = finished(client, client.get(f"/members/{cast.ann.pk}/data/", headers=AS_A_BROWSER))
    assert "rounds.csv" in ZipFile(io.BytesIO(own.getvalue())).namelist()
    # The club's own handicaps are stored, so they never take long.
    assert client.get("/export/handicaps/", headers=AS_A_BROWSER).status_code == 200


def test_a_member_has_one_long_file_under_way_at_a_time(cast, signed_in, large_club):
    large_club()
    ann = signed_in(cast.ann)
    first = ann.get("/export/standings/", headers=AS_A_BROWSER)
    second = ann.get("/export/results/", headers=AS_A_BROWSER, follow=True)
    assert second.redirect_chain == [(first["Location"], 302)]
    assert "That was not begun" in second.text
    assert ann.get("/export/members/", headers=AS_A_BROWSER).status_code == 200
    signed_in(cast.bob).get("/export/results/", headers=AS_A_BROWSER)
    assert DBTaskResult.objects.filter(task_path__endswith="answer_request").count() == 2


def test_a_scripts_long_file_holds_up_no_short_one_and_nobody_elses(cast, signed_in, large_club, monkeypatch):
    large_club()
    ann, bob, export_file, meanwhile = signed_in(cast.ann), signed_in(cast.bob), exports.export_file, []

    def interrupted(kind, *rest):
        export_file(kind, *rest)
        if kind.name == "standings":
            meanwhile.extend([bob.get("/export/results/"), ann.get("/export/members/"), ann.post("/export/results/")])

    monkeypatch.setattr(exports, "export_file", interrupted)
    assert ann.get("/export/standings/").status_code == 200
    assert [each.status_code for each in meanwhile] == [200, 200, 429]
    assert ann.get("/export/results/").status_code == 200


def test_the_analysis_of_3000_rounds_is_a_small_page(cast, signed_in):
    add_rounds([build.draft(cast.ann, cast.white, 80 + ago * 7 % 23 + ago // 40 % 9, ago) for ago in range(1, 3001)])
    page = signed_in(cast.ann).get(f"/members/{cast.ann.pk}/analysis/?period=all")
    assert len(page.content) < 50_000
    assert len(soup(page).select(".chart > svg circle")) == 120
    assert "Differential, average of 25" in page.text


def test_a_crowded_chart_averages_its_rings_and_keeps_every_peak_of_its_line():
    def daily(values):
        return [Point(date(2020, 1, 1) + timedelta(day), Decimal(value)) for day, value in enumerate(values)]

    [rings] = chart("", [Series("Differential", "rings", daily(["9.0", *["10.0", "10.5"] * 60]))]).series
    assert [mark.label.rpartition(" ")[2] for mark in rings.marks] == ["9.0", *["10.3"] * 60]
    spiky = chart("", [Series("Differential", "rings", daily(["0.0", "20.0", "0.0", "24.0"] * 60))])
    assert [line.label for line in spiky.grid] == ["10", "11", "12"]
    [line] = chart("", [Series("Index", "line", daily([15] * 1001 + [20, 10] + [15] * 997 + [12]))]).series
    assert line.path == "M2.00 50.00H50.05V0.00H50.10V100.00H50.43V50.00H98.00V80.00H100"
