"""Two pieces of work in real threads, each with its own connection, in an order that events decide.

The first is stopped at a chosen statement. The second runs until it ends or has to wait for a lock, and only then does
the first go on. `LONGEST` is how long a broken test may hang, and never decides an order.
"""

import fcntl
import re
import threading
import time
from concurrent.futures import Future
from unittest.mock import patch

from django.db import connection

from clubhouse.database import bulk

LONGEST = 120
WRITES = re.compile(r"BEGIN|INSERT|UPDATE|DELETE")


def before_writing(sql):
    """A moment at which it has read what it needs, and holds none of the database's locks."""
    return "before" if connection.in_atomic_block or WRITES.match(sql) else None


def after(pattern):
    """The moment after such a statement, with its transaction still open."""
    return lambda sql: "after" if re.search(pattern, sql) else None


class Runner(threading.Thread):
    def __init__(self, work, moment=None, rival=None):
        super().__init__(daemon=True)
        self.work, self.moment, self.rival = work, moment, rival
        self.outcome, self.held_up, self.go_on = Future(), threading.Event(), threading.Event()
        self.stopped = self.in_transaction = False

    def run(self):
        try:
            with connection.execute_wrapper(self.watch):
                self.outcome.set_result(self.work())
        except BaseException as error:
            self.outcome.set_exception(error)
        finally:
            connection.close()
            self.held_up.set()

    def to_the_end(self):
        self.start()
        self.join(LONGEST)
        return self.outcome.result(timeout=0)

    def watch(self, execute, sql, *args):
        when = self.moment(sql) if self.moment and not self.stopped else None
        if when == "before":
            self._pause(in_transaction=False)
        # SQLite has one writer, so this statement is about to wait.
        if connection.vendor == "sqlite" and self.rival and self.rival.in_transaction and WRITES.match(sql):
            self.held_up.set()
        result = execute(sql, *args)
        if when == "after":
            self._pause(in_transaction=connection.in_atomic_block)
        return result

    def _pause(self, in_transaction):
        self.stopped, self.in_transaction = True, in_transaction
        self.held_up.set()
        assert self.go_on.wait(LONGEST)


def race(first, moment, second):
    """Returns a finished `Future` for each, so that `result()` raises whatever the work did."""
    leader = Runner(first, moment)
    follower = Runner(second, rival=leader)
    with (
        patch("fcntl.flock", _telling_when_held_up(fcntl.flock, follower)),
        patch.object(bulk, "insert_rows", _seen_as_an_insert(bulk.insert_rows, leader)),
    ):
        try:
            leader.start()
            assert leader.held_up.wait(LONGEST)
            assert leader.stopped, f"The first never came to its moment: {leader.outcome.result()}"
            follower.start()
            give_up_at = time.monotonic() + LONGEST
            while not follower.held_up.wait(0.01) and not _postgres_has_a_waiter():
                assert time.monotonic() < give_up_at
        finally:
            leader.go_on.set()
        for runner in (leader, follower):
            runner.join(LONGEST)
            assert not runner.is_alive()
    return leader.outcome, follower.outcome


def _telling_when_held_up(flock, runner):
    def spy(file, how):
        if threading.current_thread() is runner:
            try:
                return flock(file, how | fcntl.LOCK_NB)
            except BlockingIOError:
                runner.held_up.set()
        return flock(file, how)

    return spy


def _seen_as_an_insert(insert_rows, runner):
    """Each database has its own statement for this, and PostgreSQL's COPY is shown to no wrapper."""

    def spy(model, *arguments):
        if threading.current_thread() is not runner:
            return insert_rows(model, *arguments)
        return runner.watch(lambda sql: insert_rows(model, *arguments), f'INSERT INTO "{model._meta.db_table}"')

    return spy


def _postgres_has_a_waiter():
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
        return bool(cursor.fetchall())
