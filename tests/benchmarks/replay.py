"""Importing, recalculating and posting at the size of a very large club, through the real command on SQLite."""

import itertools
import os
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from time import perf_counter, sleep
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from tests import pages
from tests.benchmarks import replay_data as data
from tests.benchmarks.report import percentile
from tests.process import Installation

SMALL, LARGE = (10_000, 200), (100_000, 2_000)
CSRF = "a" * 32


class Club(Installation):
    def __init__(self, folder):
        folder.mkdir()
        super().__init__(folder)
        self.load("courses", [data.COURSE])

    def write(self, lines):
        with (path := self.folder / "file.csv").open("w") as file:
            file.writelines(lines)
        return path

    def load(self, kind, lines, *flags):
        return self.timed("import", kind, self.write(lines), "--create", *flags)

    def timed(self, *args):
        """Seconds from start to exit, and the most memory that it held, in MB."""
        with tempfile.TemporaryFile("w+") as messages:
            start = perf_counter()
            child = subprocess.Popen([*self.command, *map(str, args)], env=self.env, cwd=self.folder, stderr=messages)
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode, seconds = os.waitstatus_to_exitcode(status), perf_counter() - start
            messages.seek(0)
            assert child.returncode == 0, messages.read()
        return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)

    def inside(self, function, *args):
        return self.call(f"tests.benchmarks.replay_inside.{function}", *args)

    def database(self):
        return closing(sqlite3.connect(self.folder / "data" / "clubhouse.sqlite3", timeout=0, isolation_level=None))

    def count(self, rows):
        with self.database() as database:
            return database.execute(f"SELECT COUNT(*) FROM {rows}").fetchone()[0]

    def seconds_locked(self, until):
        """Asks for the write lock every 5 ms, and adds up the time for which it was refused."""
        locked, last = 0, perf_counter()
        with self.database() as database:
            while not until():
                sleep(0.005)
                try:
                    database.executescript("BEGIN IMMEDIATE; ROLLBACK")
                except sqlite3.OperationalError:
                    locked += perf_counter() - last
                last = perf_counter()
        return locked


def run(report):
    with tempfile.TemporaryDirectory(prefix="clubhouse-bench-") as name:
        folder = Path(name)
        large = growth(report, folder, "rounds", data.rounds, "handicaps_round")
        recalculating(report, large)
        reviewing(report, large)
        posting(report, Club(folder / "posting"))
        write_lock(report, Club(folder / "lock"))
        in_use(report, Club(folder / "in-use"))
        growth(report, folder, "games", data.games, "ratings_game", "--list", "Standard", "--system", "uschess")


def growth(report, folder, kind, lines, table, *flags):
    report.heading(f"Importing {kind} into an empty club")
    runs, starts = {SMALL: [], LARGE: []}, []
    # The sizes take turns and the faster run counts, so that a busy moment does not pass for the import's cost.
    for turn, (count, members) in enumerate([SMALL, LARGE] * 2):
        club = Club(folder / f"{kind}-{turn}")
        # The club has this course already, so importing it again takes only as long as the command takes to start.
        starts.append(club.load("courses", [data.COURSE])[0])
        runs[count, members].append(club.load(kind, lines(count, members), *flags))
        assert club.count(table) == count
    # Starting costs the same at both sizes. Left in, it would make the growth look smaller than it is.
    starting = min(starts)
    seconds = {size: min(results)[0] - starting for size, results in runs.items()}
    report.figure("Starting the command, which the next times leave out", starting, "s")
    for count, members in runs:
        report.figure(f"{count:,} {kind} for {members:,} members", seconds[count, members], "s")
    report.target(f"Ten times the {kind} take", seconds[LARGE] / seconds[SMALL], "at most", 12, "times")
    memory = max(held for _, held in runs[LARGE])
    report.target(f"Memory for {LARGE[0]:,} {kind}", memory, "at most", 500, "MB")
    return club


def recalculating(report, club):
    report.heading(f"Recalculating {LARGE[0]:,} rounds")
    times = club.inside("recalculating")
    report.figure("Loading them as model instances and bulk-inserting as many", times["yardstick"], "s")
    report.figure("Recalculating", times["recalculate"], "s")
    report.target("Recalculating takes", times["recalculate"] / times["yardstick"], "at most", 5, "times")


def reviewing(report, club):
    report.heading(f"The handicap review of {LARGE[1]:,} members")
    found = club.inside("reviewing", data.FIRST_DAY.isoformat())
    report.figure("Processor time for the first page, which replays every record", found["first"], "s")
    report.figure("For another page, in another order", found["later"], "s")
    report.target("The later page against the first", found["later"] / found["first"], "at most", 0.2, "times")


def posting(report, club):
    report.heading("Posting today's round")
    records = {"Short Record": 200, "Long Record": 2000}
    for name, count in records.items():
        club.load("rounds", data.long_record(name, count, datetime.now(UTC).date()))
    short, long = club.inside("posting", *records)
    report.figure("With 200 earlier rounds", 1000 * short, "ms")
    report.figure("With 2,000 earlier rounds", 1000 * long, "ms")
    report.target("Posting on the longer record costs", long / short, "at most", 1.5, "times")


def write_lock(report, club):
    report.heading(f"SQLite's write lock, while importing {SMALL[0]:,} rounds")
    with ThreadPoolExecutor() as pool:
        importing = pool.submit(club.load, "rounds", list(data.rounds(*SMALL)))
        locked = club.seconds_locked(until=importing.done)
    assert locked, "The import was never seen to hold the lock."
    report.figure("Held for", locked, "s")
    report.target(
        "Share of the import's time with the lock held", 100 * locked / importing.result()[0], "at most", 33.3, "%"
    )


class Visitor:
    def __init__(self, site, session):
        self.site, self.headers = site, {"Cookie": f"sessionid={session}; csrftoken={CSRF}"}
        self.session, self.failures = session, 0

    def open(self, path, form=None):
        body = urlencode(form | {"csrfmiddlewaretoken": CSRF}).encode() if form else None
        try:
            with build_opener(ProxyHandler({})).open(
                Request(self.site + path, body, self.headers), timeout=60
            ) as answer:
                self.failures += "/sign-in/" in answer.url
                return SimpleNamespace(content=answer.read(), url=answer.url)
        except HTTPError:
            self.failures += 1

    def keep_at(self, action, until):
        times = []
        while not until():
            start = perf_counter()
            action()
            times.append(perf_counter() - start)
            sleep(0.25)
        return times


def in_use(report, club):
    report.heading(f"Using the site while {LARGE[0]:,} rounds are imported")
    # The golfer who posts is in the file too, so the import has to notice and replay them again.
    golfer, lines = club.inside("signing_in", data.names(1)[0]), list(data.rounds(*LARGE))
    with club.serving() as (site, _), ThreadPoolExecutor() as pool:
        reader, poster = Visitor(site, golfer["session"]), Visitor(site, golfer["session"])

        # Each round is on a day of its own, since the site would ask whether a second like it is the same round.
        days = (datetime.now(UTC).date() - timedelta(ago) for ago in itertools.count(1))

        def post():
            form = pages.fields(poster.open("/rounds/new/"))
            poster.open("/rounds/new/", form | {"date": next(days)} | {f"h{number}": 5 for number in range(1, 19)})

        importing = pool.submit(club.load, "rounds", lines)
        posts = pool.submit(poster.keep_at, post, importing.done)
        reads = reader.keep_at(lambda: reader.open("/members/"), importing.done)
        posts, _ = posts.result(), importing.result()
    stored = club.count("handicaps_round WHERE source = 'entered'")
    right = f"handicaps_standing WHERE member_id = {golfer['member']} AND rounds = {stored + LARGE[0] // LARGE[1]}"
    report.figure(f"Reading the member list {len(reads)} times, 95th percentile", 1000 * percentile(reads, 95), "ms")
    report.figure(f"The slowest of {len(posts)} scores sent", max(posts), "s")
    report.target("Pages that failed during the import", reader.failures + poster.failures, "exactly", 0)
    report.target("Scores sent during the import and not stored", len(posts) - stored, "exactly", 0)
    report.target("Records that missed one of them", 1 - club.count(right), "exactly", 0)
