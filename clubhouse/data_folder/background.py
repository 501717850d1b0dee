"""Long work in a process of its own. It holds a lock for as long as it lives, so a page can tell slow from killed."""

import fcntl
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from django.conf import settings


def start_command(arguments: Sequence[str], lock: IO[str], *, outlives_site: bool = True) -> None:
    """Run `clubhouse` with these arguments. It inherits the lock, and outlives the request."""
    child = subprocess.Popen(
        [sys.executable, "-m", "clubhouse", *arguments],
        env=os.environ | {"CLUBHOUSE_DATA": str(settings.DATA_FOLDER)},
        stdin=subprocess.DEVNULL,
        pass_fds=[lock.fileno()],
        start_new_session=outlives_site,
    )
    threading.Thread(target=child.wait, daemon=True).start()


def is_held(path: Path) -> bool:
    with suppress(FileNotFoundError), path.open() as lock:
        return not _try_to_lock(lock, fcntl.LOCK_SH)
    return False


@contextmanager
def held_alone(path: Path) -> Iterator[IO[str] | None]:
    """Hold the lock, or give None if something else does."""
    with path.open("a") as lock:
        # A page that asks whether it is held holds it for an instant.
        for _attempt in range(5):
            if _try_to_lock(lock, fcntl.LOCK_EX):
                yield lock
                return
            time.sleep(0.01)
        yield None


def _try_to_lock(lock: IO[str], how: int) -> bool:
    try:
        fcntl.flock(lock, how | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
