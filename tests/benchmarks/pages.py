"""The main pages beside an empty view, in a club and in one ten times its size. docs/performance.md has the method."""

import json
import tempfile
from collections import defaultdict
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from time import perf_counter

from tests.benchmarks import replay_data as data
from tests.benchmarks.replay import Club
from tests.phones import CSRF, Phone
from tests.process import ROOT

SMALL, LARGE = (10_000, 200), (100_000, 2_000)
PLAYERS, WARM_UP, TIMES = 144, 10, 60
EMPTY, SAVING = "Empty view", "Saving a score"
PAGES = {
    "Home": "/",
    "Record": "/members/{member}/handicap/",
    "Member list": "/members/",
    "Card": "/cards/{card}/",
    "Board": "/competitions/{competition}/",
    "Rating list": "/chess/",
}


def run(report):
    with tempfile.TemporaryDirectory(prefix="clubhouse-bench-") as folder:
        small, large = (Visitor(Path(folder) / str(size[1]), *size) for size in (SMALL, LARGE))
        with small.server, large.server:
            # Turn about, so that anything else that the machine is doing falls on all alike.
            for turn in range(WARM_UP + TIMES):
                for visitor in (small, large):
                    visitor.take_turn(turn)
    for visitor, (rounds, members) in ((small, SMALL), (large, LARGE)):
        report.heading(f"Pages in a club of {members:,} members, with {rounds:,} rounds and as many chess games")
        report.figure(EMPTY, visitor.median(EMPTY) * 1000, "ms")
        for name in (*PAGES, SAVING):
            label, ratio = f"{name}, {visitor.median(name) * 1000:.1f} ms", visitor.median(name) / visitor.median(EMPTY)
            report.target(f"{label}, against the empty view", ratio, "at most", 20 if name == SAVING else 25, "times")
    report.heading("The large club against the small")
    for name in (*PAGES, SAVING):
        report.target(name, large.median(name) / small.median(name), "at most", 1.5, "times")


class Visitor:
    def __init__(self, folder, rounds, members):
        club = Club(folder)
        club.load("rounds", data.rounds(rounds, members))
        club.load("games", data.games(rounds, members), "--list", "Standard", "--system", "uschess")
        self.plan = club.call("tests.benchmarks.pages_inside.prepare", PLAYERS)
        club.env |= {"DJANGO_SETTINGS_MODULE": "tests.benchmarks.pages_site", "PYTHONPATH": str(ROOT)}
        self.server, self.phone = club.start(), Phone({"id": self.plan["card"]})
        self.connection, self.times = None, defaultdict(list)

    def take_turn(self, turn):
        """A score comes first, so the board is drawn afresh every time."""
        self.connection = self.connection or HTTPConnection("127.0.0.1", self.server.port)
        edit = self.phone.edit("1", 10 + turn % 8, 3 + turn // 8)
        outbox = json.dumps({"scorer": str(self.plan["member"]), "edits": [edit]})
        assert b'"applied"' in self.time(SAVING, f"/cards/{self.plan['card']}/scores/", outbox)
        for name, path in PAGES.items():
            self.time(name, path.format_map(self.plan))
            self.time(EMPTY, "/empty/", signed_in=False)

    def time(self, name, path, body=None, signed_in=True):
        cookie = f"sessionid={self.plan['session']}; csrftoken={CSRF}" if signed_in else ""
        headers = {"Cookie": cookie, "X-CSRFToken": CSRF, "Accept-Encoding": "identity" if body else "gzip"}
        began = perf_counter()
        self.connection.request("POST" if body else "GET", path, body and body.encode(), headers)
        response = self.connection.getresponse()
        content = response.read()
        self.times[name].append(perf_counter() - began)
        assert response.status == 200, (path, response.status)
        return content

    def median(self, name):
        times = self.times[name]
        return median(times[len(times) * WARM_UP // (WARM_UP + TIMES) :])
