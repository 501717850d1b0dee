"""An admin's longest jobs in a very large club on SQLite, while phones score. It asks Linux who holds the lock."""

import fcntl
import os
import struct
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from random import Random
from threading import Event
from time import perf_counter, sleep

from tests import pages
from tests.benchmarks import replay_data as data
from tests.benchmarks.replay import LARGE, Club, Visitor
from tests.phones import Phone

PHONES = 12
SECONDS_BETWEEN_SAVES = 1
CHANGING_FORM = 'main form[method="post"]'
# https://sqlite.org/walformat.html: whoever is writing has a lock on this byte of the -shm file.
WRITE_LOCK_BYTE = 120
FILE_LOCK = struct.Struct("hhqqi")


@dataclass(frozen=True)
class Job:
    """The form at `address` is sent with `changes`. It has worked if `proof` then counts more rows than before."""

    label: str
    address: str
    changes: dict
    proof: str


def jobs(club):
    first_day, kept, gone, junior, dated = data.FIRST_DAY.isoformat(), *club["members"]
    return [
        Job(
            "Close a 400-player, four-round competition",
            club["field"]["close"],
            {},
            "handicaps_round WHERE source != 'imported'",
        ),
        Job(
            "Correct past rounds of the home tee",
            f"/courses/tees/{club['tee']}/correct/",
            {},
            f"handicaps_round WHERE slope = {club['slope']}",
        ),
        Job(
            "A back-dated PCC",
            "/decisions/pcc/",
            {"course": club["course"], "date": first_day, "amount": 2, "reason": "Wind", "step": "preview"},
            "handicaps_adjustment",
        ),
        Job(
            "Save a chess player's birth date",
            f"/admin/clubhouse/member/{dated['id']}/change/",
            {"born": "2004-05-06"},
            "clubhouse_member WHERE born IS NOT NULL",
        ),
        Job(
            "Back-date a game",
            "/chess/games/new/?others=1",
            {"white": kept["id"], "black": dated["id"], "result": "1-0", "date": "2014-12-25"},
            "ratings_game",
        ),
        Job(
            "Merge two members",
            f"/members/{kept['id']}/merge/?other={gone['id']}",
            {},
            f"handicaps_round WHERE member_id = {kept['id']}",
        ),
        Job(
            "Anonymise a junior",
            f"/members/{junior['id']}/anonymise/",
            {"name": junior["name"]},
            f"clubhouse_member WHERE id = {junior['id']} AND name != '{junior['name']}'",
        ),
    ]


def undoings(club):
    return [
        Job(
            f"Undo the import of {LARGE[0]:,} {kind}",
            f"/files/imports/{club['imports'][kind]}/undo/",
            {},
            "clubhouse_import WHERE undone_at IS NOT NULL",
        )
        for kind in ("games", "rounds")
    ]


def run(report):
    with tempfile.TemporaryDirectory(prefix="clubhouse-bench-") as folder:
        club = Club(Path(folder) / "club")
        club.load("rounds", data.rounds(*LARGE))
        club.load("games", data.games(*LARGE), "--list", "Standard", "--system", "uschess")
        in_a_large_club(report, club)


def in_a_large_club(report, club):
    plan = club.call("tests.benchmarks.locks_inside.prepare", PHONES)
    with club.start("--workers", "2") as server:
        admin = Admin(server.address, plan["admin"])
        phones = [Phone(group) for group in plan["groups"]]
        # SQLite makes a new file for its locks whenever nobody is connected, so the site must be before it is watched.
        admin.open("/")
        for job in jobs(plan):
            report.heading(job.label)
            measure(report, club, server, admin, phones, job)
        report.heading("A kill while the figures are being worked out")
        killed(report, club, server, admin, plan)
        for job in undoings(plan):
            report.heading(job.label)
            measure(report, club, server, admin, phones, job)
        report.target("Errors in the site's log", server.log.count("Traceback"), "exactly", 0)


class Admin(Visitor):
    def __init__(self, site, session):
        super().__init__(site, session)
        self.headers["Accept"] = "text/html"

    def wait_for(self, page):
        while "/jobs/" in page.url:
            sleep(0.25)
            page = self.open(page.url.removeprefix(self.site))
        return page


def measure(report, club, server, admin, phones, job):
    before, reader, done = club.count(job.proof), Visitor(server.address, admin.session), Event()
    with ThreadPoolExecutor(PHONES + 2) as pool:
        scoring = [pool.submit(keep_scoring, phone, server.port, done) for phone in phones]
        reading = pool.submit(reader.keep_at, lambda: [reader.open(path) for path in ("/", "/healthz")], done.is_set)
        try:
            watching = pool.submit(watch_write_lock, club, done)
            began = perf_counter()
            form = pages.fields(admin.wait_for(admin.open(job.address)), CHANGING_FORM) | job.changes
            previewed = perf_counter()
            page = admin.wait_for(answer := admin.open(job.address, form))
            if club.count(job.proof) == before:
                # It has shown who would move, and asks again.
                previewed = perf_counter()
                page = admin.wait_for(answer := admin.open(job.address, pages.fields(page, CHANGING_FORM)))
            seconds = perf_counter() - previewed
        finally:
            done.set()
    assert club.count(job.proof) > before, pages.text(page, "main")
    holds, saves = watching.result(), [save for phone in scoring for save in phone.result()]
    assert holds, "Nobody was ever seen to hold the lock."
    # The site's workers save the scores. If one of them did the job too, its turns cannot be told from theirs.
    scorers = server.workers if "/jobs/" in answer.url else []
    by_the_job = sum(held for process, held in holds if process not in scorers)
    limit = max(1.0, seconds / 10)
    report.figure("Its preview", previewed - began, "s")
    report.figure("The job", seconds, "s")
    report.target("The longest that anyone held the write lock", max(held for _, held in holds), "at most", limit, "s")
    report.target("All the job's turns with it together", by_the_job, "at most", limit, "s")
    report.target(f"Saves refused, of {len(saves):,}", sum(not stored for _, stored in saves), "exactly", 0)
    report.figure("The slowest save", max(took for took, _ in saves), "s")
    report.target("Pages that failed", reader.failures + admin.failures, "exactly", 0)
    report.figure("The slowest reading of Home and /healthz together", max(reading.result()), "s")


def keep_scoring(phone, port, done):
    """For each save: its seconds, and whether it was stored. The phone keeps changing its mind about its last hole."""
    chance, saves = Random(phone.group["id"]), []
    ball, slot, _value = phone.group["to_come"][-1]
    while not done.wait(chance.uniform(0, 2 * SECONDS_BETWEEN_SAVES)) or not saves:
        edit, sent = phone.edit(ball, slot, 4), perf_counter()
        edit["value"] += edit["sequence"] % 2
        _status, answer = phone.send(port, [edit])
        saves.append((perf_counter() - sent, answer.get("stored") == {edit["token"]: "applied"}))
    return saves


def watch_write_lock(club, done):
    """Each turn that a process had, and its seconds. It looks every 2 ms, and never takes the lock itself."""
    question, looks = FILE_LOCK.pack(fcntl.F_WRLCK, os.SEEK_SET, WRITE_LOCK_BYTE, 1, 0), []
    with (club.folder / "data" / "clubhouse.sqlite3-shm").open("rb+") as file:
        last = perf_counter()
        while not done.wait(0.002):
            kind, *_, process = FILE_LOCK.unpack(fcntl.fcntl(file, fcntl.F_GETLK, question))
            looks.append((None if kind == fcntl.F_UNLCK else process, (now := perf_counter()) - last))
            last = now
    turns = groupby(looks, key=lambda look: look[0])
    return [(process, sum(seconds for _, seconds in turn)) for process, turn in turns if process]


def killed(report, club, server, admin, plan):
    """The site is killed as soon as the facts are saved. It must then reach the figures that a full replay gives."""
    changes = {"white": plan["members"][0]["id"], "black": plan["members"][3]["id"], "result": "0-1"}
    form = pages.fields(admin.open("/chess/games/new/?others=1"), CHANGING_FORM) | changes | {"date": "2014-11-01"}
    before = club.count("ratings_game")
    assert "/jobs/" in admin.open("/chess/games/new/?others=1", form).url
    while club.count("ratings_game") == before:
        sleep(0.05)
    server.kill()
    server.start()
    admin.open("/")
    caught_up = figures(club)
    club.timed("recalculate")
    wrong = sum(line != right for line, right in zip(caught_up, figures(club), strict=True))
    report.target(f"Of {len(caught_up):,} handicaps and ratings, those that recalculating changes", wrong, "exactly", 0)


def figures(club):
    with club.database() as database:
        tables = ("handicaps_standing", "ratings_player")
        return [row for table in tables for row in database.execute(f"SELECT * FROM {table} ORDER BY member_id")]
