"""The main jobs, on a phone, in Safari's, Firefox's and Chrome's engines, against the real server."""

import csv
import io
import time

import pytest

from matches.models import Card, Competition
from tests import build
from tests.browser.engines import ENGINES, WIDTH
from tests.browser.handset import eventually
from tests.browser.phones import IS_KEPT
from tests.build import PARS
from tests.matches import days, games
from tests.phones import Phone
from tests.process import Installation

HERE = "tests.browser.test_journeys"
TOP_OF_KEYS = "return document.querySelector('[data-ball] [data-value]').getBoundingClientRect().top + scrollY"
# As when a send fails, or another phone's score arrives, between a button's being pressed and let go.
REDRAW_DURING_EVERY_TAP = "addEventListener('mousedown', () => document.dispatchEvent(new Event('outbox:changed')))"


def small_club(engines):
    """Each engine has a golfer with an index of 18.0, a match and a competition of its own."""
    tee, organiser = build.tee("Heath", "White", "72.0", 113), build.member("Carol Diaz", role="committee")
    prepared = {}
    for name in engines:
        golfer = build.member(f"Ann {name.title()}")
        build.post_daily(golfer, tee, [92, 94, 96])
        match = games.start(tee, [organiser, "Gil"], "match", handicaps=["0", "0"])
        competition = days.create(organiser, tee, ["Hal", "Ivy"])
        [group] = days.draw(competition, organiser)
        days.share(competition, organiser)
        prepared[name] = {
            "golfer": golfer.name,
            "match": {"id": match.pk, "key": match.key},
            "group": {"id": group.pk, "key": group.key, "to_come": []},
            "board_key": Competition.objects.get(pk=competition.pk).key,
        }
    return prepared


def stored_scores(card_id):
    return games.scores(Card.objects.get(pk=card_id))


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    site = Installation(tmp_path_factory.mktemp("journeys"))
    prepared = site.call(f"{HERE}.small_club", list(ENGINES))
    with site.start() as server:
        yield server, prepared


@pytest.fixture
def server(club):
    running, _ = club
    yield running
    if running.process.poll() is not None:
        running.start()


@pytest.fixture
def mine(club, engine):
    _, prepared = club
    yield prepared[engine.name]
    engine.open("about:blank")


def test_logging_a_round(engine, server, mine):
    engine.sign_in(server.address, mine["golfer"])
    assert engine.run("return innerWidth") == WIDTH
    engine.sees("#index", r"^18\.0$")
    engine.follow(".site-nav a", "Play")
    engine.follow("main a", "Log a round")
    engine.tap("#keypad button", "Picked up")
    engine.sees("#total", "1 pick-up")
    total = 0
    for hole, par in enumerate(PARS[1:], 2):
        score = par + 1 if hole <= 10 else par
        engine.tap(f"#keypad [data-number='{score}']")
        total += score
        engine.sees("#total", rf"^{total}\b")
    # The pick-up counts as net double bogey, which is 7 with a stroke on the hole.
    engine.sees("#adjusted", "^84$")
    engine.sees("#differential", r"^12\.0$")
    time.sleep(0.7)  # The button ignores a tap that follows the keypad's too closely.
    engine.follow("#post-round")
    engine.sees("#movement", r"18\.0 → 11\.0")

    rounds = csv.DictReader(io.StringIO(server.site.run("export", "rounds").stdout))
    [posted] = [row for row in rounds if row["member"] == mine["golfer"] and row["h1"]]
    assert [posted[f"h{hole}"] for hole in (1, 2, 10, 11, 18)] == ["x", "5", "5", "4", "5"]


def score_hole(engine, hole, first, second):
    engine.sees("#hole-title", f"^Hole {hole}$")
    for ball, score in (("1", first), ("2", second)):
        engine.tap(f"[data-ball='{ball}'] [data-field=scores] [data-value='{score}']")
    engine.tap("#hole-after")


def test_scoring_a_match_out_of_signal_and_back(engine, server, mine):
    engine.open(f"{server.address}/c/{mine['match']['key']}/")
    eventually(lambda: engine.run(f"return {IS_KEPT}"))
    score_hole(engine, 1, 4, 5)
    engine.sees("#said", "Carol 1 up after 1")
    engine.sees("#sync", "All scores saved")

    # WebDriver cannot switch every engine's network off, so the site goes out of reach instead.
    top_of_keys = engine.run(TOP_OF_KEYS)
    server.kill()
    engine.run(REDRAW_DURING_EVERY_TAP)
    score_hole(engine, 2, 5, 4)
    engine.sees("#sync", "2 scores not sent yet. No connection")
    assert engine.run(TOP_OF_KEYS) == top_of_keys
    engine.sees("#hole-title", "^Hole 3$")
    engine.reload()
    engine.sees("#sync", "2 scores not sent yet")
    score_hole(engine, 3, 4, 3)
    engine.sees("#sync", "4 scores not sent yet")

    server.start()
    engine.sees("#sync", "All scores saved")
    engine.sees("#said", "Gil 1 up after 3")
    assert server.site.call(f"{HERE}.stored_scores", mine["match"]["id"]) == [[4, 5, 4], [5, 4, 3]]


def test_following_the_board(engine, server, mine):
    scorer = Phone(mine["group"])
    engine.open(f"{server.address}/b/{mine['board_key']}/")
    # Only a stream that gets through makes the page say this.
    engine.sees("#sync", r"^Live\.$")
    scorer.send(server.port, [scorer.edit("1", 0, 5), scorer.edit("2", 0, 3)])
    engine.sees("#board tbody tr", "^1 Ivy")

    server.kill()
    engine.sees("#sync", "No connection")
    server.start()
    scorer.send(server.port, [scorer.edit("1", 1, 3), scorer.edit("2", 1, 8)])
    engine.sees("#board tbody tr", r"^1 (▲1 )?Hal")
    engine.sees("#sync", r"^Live\.$")

    engine.tap("#board tbody tr", "Hal", across=0.9)
    engine.sees("#opened dl", "^Gross 8 ")
    scorer.send(server.port, [scorer.edit("1", 2, 3)])
    engine.sees("#opened dl", "^Gross 11 ")
