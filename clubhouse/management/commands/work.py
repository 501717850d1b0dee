import os
import signal
import threading
import time
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubhouse.background import worker
from clubhouse.management.base import ClubhouseCommand

# One job often leads to another, as a preview does to saving, and a new process takes a second to start.
_SECONDS_TO_LINGER = 20


class Command(ClubhouseCommand):
    help = gettext_noop("Run the background jobs that are due. The site does this itself.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", choices=settings.TASKS["default"]["QUEUES"], help=_("Whose jobs to run."))
        parser.add_argument("--site-process", type=int, help=SUPPRESS)

    def handle(self, *args: Any, queue: str, site_process: int | None, **options: Any) -> None:
        if site_process:
            threading.Thread(target=_stop_with, args=[site_process], daemon=True).start()
        worker.work(queue, linger=_SECONDS_TO_LINGER if site_process else 0)


def _stop_with(site_process: int) -> None:
    """A site that has been stopped must leave nothing running, so that it can be upgraded or restored."""
    while os.getppid() == site_process:
        time.sleep(0.1)
    os.kill(os.getpid(), signal.SIGTERM)
