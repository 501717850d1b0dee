"""From a saved score to every viewer's board. docs/performance.md has the method. It reads /proc, so needs Linux."""

import re
import tempfile
import time
from bisect import bisect_left
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle, islice, zip_longest
from pathlib import Path
from random import Random
from types import SimpleNamespace

import psycopg

from tests import postgres
from tests.benchmarks.report import percentile
from tests.benchmarks.viewers import POLL_EVERY, Crowd, hash_of
from tests.matches.test_streams import request
from tests.phones import Phone
from tests.process import Installation

PLAYERS, FEW, MANY, LARGER = 144, 20, 2000, (4000, 8000, 16000)
SCORES_A_SECOND, SCORES, SCORES_IN_BRIEF = 2, 100, 30
# Seven in ten watch the main board.
WATCHED = ["net-0"] * 7 + ["gross-0", "net-1", "net-2"]


def run(report):
    on_one_database(report, "SQLite")
    if not postgres.programs():
        raise SystemExit(postgres.MISSING)
    with postgres.cluster(durable=True) as cluster:
        on_one_database(report, "PostgreSQL", DATABASE_URL=cluster.new_database())


def on_one_database(report, name, larger=LARGER, **variables):
    report.heading(f"Live board on {name}: {PLAYERS} players, {SCORES_A_SECOND} scores a second, 2 workers")
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(Path(folder), CLUBHOUSE_VERBOSE="1", CLUBHOUSE_MOST_STREAMS="10000", **variables)
        plan = site.call("tests.matches.big_day.prepare", PLAYERS, max([MANY, *larger]))
        with site.start("--workers", "2") as server:
            day = Day(site, server, plan)
            few = day.play(FEW, SCORES_IN_BRIEF)
            nobody, many = day.play(0, SCORES), day.play(MANY, SCORES)
            polling = day.play(MANY, SCORES // 2, streams=False)
            judge(report, nobody, few, many, polling)
            report.figure("Largest audience held with p95 under 1 s", largest_audience(report, day, many, larger))
            report.target(
                "Largest update, to the end of the day", max(many.largest, day.finish()), "at most", 5000, "bytes"
            )


def judge(report, nobody, few, many, polling):
    report.figure(f"p95 from save to viewer, {MANY:,} polling every {POLL_EVERY} s", polling.delay, "s")
    report.figure(f"p95 from save to viewer, {MANY:,} streaming", many.delay, "s")
    report.target("Streaming against polling", many.delay / polling.delay, "at most", 0.2, "×")
    report.target("Viewers who end on the final board", many.final, "exactly", MANY)
    report.target("Polling viewers who end on it", polling.final, "exactly", MANY)
    report.target("Errors", sum(each.errors for each in (nobody, few, many, polling)), "exactly", 0)
    report.target(
        "Most renders of one change by one worker, for one variant", max(many.renders, polling.renders), "at most", 1
    )
    report.target(f"Threads, against {FEW} viewers", many.threads, "exactly", few.threads)
    report.target(f"Database connections, against {FEW} viewers", many.connections, "exactly", few.connections)
    report.target("Memory of the larger worker", many.memory, "at most", 150, "MB")
    report.figure("p95 of saving a score, with no viewers", nobody.saving * 1000, "ms")
    report.figure(f"p95 of saving a score, with {MANY:,}", many.saving * 1000, "ms")
    report.target("Saving with viewers against none", many.saving / nobody.saving, "at most", 3, "×")


def largest_audience(report, day, many, larger):
    held = MANY if many.delay < 1 else 0
    for audience in larger:
        played = day.play(audience, SCORES_IN_BRIEF)
        report.figure(f"p95 from save to viewer, {audience:,} streaming", played.delay, "s")
        if played.delay >= 1 or played.errors or played.final < audience:
            break
        held = audience
    return held


class Day:
    def __init__(self, site, server, plan):
        self.site, self.server, self.plan, self.chance = site, server, plan, Random(2)
        turns = zip_longest(
            *([(phone, cell) for cell in phone.group["to_come"]] for phone in map(Phone, plan["groups"]))
        )
        self.to_come = (each for turn in turns for each in turn if each)

    def play(self, audience, scores, streams=True):
        variants = list(islice(cycle(WATCHED), audience))
        wanted = [(self.path(variant), key) for variant, key in zip(variants, self.plan["sessions"], strict=False)]
        log_from = len(self.server.log)
        crowd = Crowd(self.server.port, wanted, streams)
        saves = self.score(scores)
        time.sleep(2 if streams else POLL_EVERY + 1)
        usage = self.usage()
        viewers = crowd.leave()

        final = self.site.call("tests.matches.big_day.boards", self.plan["id"], sorted(set(WATCHED)))
        # Every save raises the board's version by one.
        first = final["net-0"][0] - len(saves) + 1
        delays = [arrival(each["seen"], first + n) - save.sent for each in viewers for n, save in enumerate(saves)]
        log = self.server.log[log_from:]
        renders = Counter(re.findall(r"\[(\d+)] INFO Rendered board \d+ (\S+), version (\d+)", log))
        assert renders or not audience, "The server logged no render, so they cannot be counted."
        return SimpleNamespace(
            delay=percentile(delays or [0], 95),
            saving=percentile([save.took for save in saves], 95),
            final=sum(each["html"] == hash_of(final[kind][1]) for each, kind in zip(viewers, variants, strict=True)),
            errors=sum(each["errors"] for each in viewers) + sum(save.failed for save in saves) + log.count("ERROR"),
            renders=max(renders.values(), default=0),
            largest=max((each["largest"] for each in viewers), default=0),
            **usage,
        )

    def finish(self):
        """Send every score that is left, since a finished board has the most to say. Returns its size."""
        crowd = Crowd(self.server.port, [(self.path(each), self.plan["sessions"][0]) for each in WATCHED], True)
        for phone, cell in self.to_come:
            phone.send(self.server.port, [phone.edit(*cell)])
        time.sleep(1)
        return max(each["largest"] for each in crowd.leave())

    def path(self, variant):
        score, division = variant.split("-")
        return f"/competitions/{self.plan['id']}/live/?score={score}&division={division}&"

    def score(self, scores):
        """At random moments, so that some arrive while the last is still going out to the viewers."""
        began = time.monotonic()
        moments = sorted(began + self.chance.uniform(0, scores / SCORES_A_SECOND) for _ in range(scores))
        saves = []
        for moment, (phone, cell) in zip(moments, islice(self.to_come, scores), strict=True):
            time.sleep(max(0, moment - time.monotonic()))
            edit, sent = phone.edit(*cell), time.monotonic()
            _, answer = phone.send(self.server.port, [edit])
            failed = answer.get("stored") != {edit["token"]: "applied"}
            saves.append(SimpleNamespace(sent=sent, took=time.monotonic() - sent, failed=failed))
        return saves

    def usage(self):
        """Django's threads and their connections are opened on demand, so a burst of requests comes first.

        It asks for a page and sends empty outboxes, since readers and writers have threads of their own.
        """
        cookie = f"sessionid={self.plan['sessions'][0]}"
        with ThreadPoolExecutor(32) as pool:
            answers = pool.map(lambda _: request(self.server.port, "/members/", cookie).status, range(400))
            assert set(answers) == {200}
            # From every group in turn, since the site limits how often one card is sent to.
            phones = islice(cycle(map(Phone, self.plan["groups"])), 400)
            assert set(pool.map(lambda phone: phone.send(self.server.port, [])[0], phones)) == {200}
        statuses = [Path(f"/proc/{pid}/status").read_text() for pid in self.server.workers]
        return {
            "threads": sum(int(re.search(r"Threads:\s+(\d+)", each)[1]) for each in statuses),
            "memory": max(int(re.search(r"VmRSS:\s+(\d+)", each)[1]) for each in statuses) / 1024,
            "connections": self.connections(),
        }

    def connections(self):
        if url := self.site.env.get("DATABASE_URL"):
            with psycopg.connect(url) as connection:
                query = (
                    "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database() AND usename = user"
                )
                return connection.execute(query).fetchone()[0]
        # Each of SQLite's connections opens the write-ahead log once.
        opened = 0
        for link in (each for pid in self.server.workers for each in Path(f"/proc/{pid}/fd").iterdir()):
            with suppress(FileNotFoundError):
                opened += link.readlink().name.endswith("-wal")
        return opened


def arrival(seen, version):
    """When a viewer first had this version or a later one."""
    n = bisect_left(seen, version, key=lambda each: each[1])
    return seen[n][0] if n < len(seen) else float("inf")
