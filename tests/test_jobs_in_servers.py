"""Real servers run the jobs themselves: each once, through a kill, and with nothing left running afterwards."""

import subprocess
import sys
import time
from pathlib import Path

from tests.process import ROOT, Installation

QUEUE = "tests.clubhouse.made_up_jobs.queue_a_slow_job_and_others"
OTHERS = [f"after-{number}" for number in range(20)]
ONE_REQUEST_TO_PLAIN_WSGI = """
from wsgiref.util import setup_testing_defaults
from clubhouse.wsgi import application
setup_testing_defaults(environ := {"PATH_INFO": "/healthz"})
application(environ, lambda status, headers: None)
input()
"""


def _wait_until(condition):
    give_up_at = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up_at
        time.sleep(0.05)


def _words(notes):
    return notes.read_text().split()[::2] if notes.exists() else []


def _any_still_running(notes):
    for process in notes.read_text().split()[1::2]:
        try:
            if Path(f"/proc/{process}/cmdline").read_bytes():
                return True
        except OSError:
            continue
    return False


def test_two_workers_run_each_job_once_and_a_killed_one_again(tmp_path):
    site, notes, go = Installation(tmp_path, PYTHONPATH=str(ROOT)), tmp_path / "notes", tmp_path / "go"
    site.call(QUEUE, str(notes), str(go), len(OTHERS))
    with site.start("--workers", "2") as server:
        # The slow job holds up its own queue, and no other.
        _wait_until(lambda: sorted(_words(notes)) == ["mail", "waiting"])
        server.kill()
        server.start()
        _wait_until(lambda: _words(notes).count("waiting") == 2)
        go.touch()
        _wait_until(lambda: OTHERS[-1] in _words(notes))
    assert [word for word in _words(notes) if word != "mail"] == ["waiting", "waiting", "waited", *OTHERS]
    _wait_until(lambda: not _any_still_running(notes))
    assert "Traceback" not in server.log


def test_two_servers_with_one_database_and_no_shared_folder_run_each_job_once(tmp_path, postgres_cluster):
    notes, go, database = tmp_path / "notes", tmp_path / "go", postgres_cluster.new_database()
    sites = []
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        sites.append(Installation(tmp_path / name, DATABASE_URL=database, PYTHONPATH=str(ROOT)))
    sites[0].call(QUEUE, str(notes), str(go), len(OTHERS))
    with sites[0].start() as first:
        _wait_until(lambda: sorted(_words(notes)) == ["mail", "waiting"])
        with sites[1].start():
            _wait_until((tmp_path / "second" / "data" / ".started-default.lock").exists)
            # Time enough for the second server's process to start, and to take the slow job if it could.
            assert sites[1].run("work", "upkeep").returncode == 0
            assert sorted(_words(notes)) == ["mail", "waiting"]
            first.kill()
            _wait_until(lambda: _words(notes).count("waiting") == 2)
            go.touch()
            _wait_until(lambda: OTHERS[-1] in _words(notes))
    assert _words(notes)[2:] == ["waiting", "waited", *OTHERS]


def test_a_plain_wsgi_server_runs_jobs_and_they_stop_with_it(tmp_path):
    site, notes = Installation(tmp_path, PYTHONPATH=str(ROOT)), tmp_path / "notes"
    site.call(QUEUE, str(notes), str(tmp_path / "never"), 0)
    command = [sys.executable, "-c", ONE_REQUEST_TO_PLAIN_WSGI]
    with subprocess.Popen(command, env=site.env, stdin=subprocess.PIPE) as server:
        try:
            _wait_until(lambda: sorted(_words(notes)) == ["mail", "waiting"])
        finally:
            server.communicate(b"\n")
    _wait_until(lambda: not _any_still_running(notes))
