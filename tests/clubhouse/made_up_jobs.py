"""Jobs for the tests. Each notes in a file that it ran, since it may be in another process."""

import os
import time
from pathlib import Path

from django.db import OperationalError
from django_tasks import task

from clubhouse.errors import Refusal


@task
def note(path, word):
    with Path(path).open("a") as file:
        print(word, os.getpid(), file=file)


@task
def note_and_wait(path, until):
    note.call(path, "waiting")
    while not Path(until).exists():
        time.sleep(0.05)
    note.call(path, "waited")


@task
def fail_unless(path, fault):
    if not Path(path).exists():
        raise {
            "refusal": Refusal("The drive is unplugged."),
            "bug": KeyError("Ann Lee"),
            "full": OSError(28, "No space left on device"),
            "database": OperationalError("database is locked"),
        }[fault]


@task(queue_name="upkeep")
def do_nothing():
    pass


def queue_a_slow_job_and_others(path, until, count):
    note_and_wait.enqueue(path, until)
    for number in range(count):
        note.enqueue(path, f"after-{number}")
    note.using(queue_name="mail").enqueue(path, "mail")
