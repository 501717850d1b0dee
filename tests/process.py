"""The real command in a process of its own, with a data folder of its own."""

import atexit
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests.ports import ReservedPort

ROOT = Path(__file__).parent.parent
DATABASE_FILES = "clubhouse.sqlite3*"


class Installation:
    def __init__(self, folder, **variables):
        self.folder = folder
        inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "DJANGO_SETTINGS_MODULE")}
        # A test may limit the size of files, and Python would then leave half of a compiled module for every other.
        self.env = inherited | {"CLUBHOUSE_DATA": str(folder / "data"), "PYTHONDONTWRITEBYTECODE": "1"} | variables
        self.command = [sys.executable, "-m", "clubhouse"]

    def run(self, *args):
        return subprocess.run(
            [*self.command, *map(str, args)], env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=600
        )

    def migrated(self):
        """Spare a new club on SQLite the seconds that making its tables takes, in a test that is not about that."""
        data = Path(self.env["CLUBHOUSE_DATA"])
        if not self.env.get("DATABASE_URL") and not data.exists():
            data.mkdir(mode=0o700, parents=True)
            for file in Path(_migrated_club().name, "data").glob(DATABASE_FILES):
                shutil.copy(file, data)
        return self

    def call(self, function, *args):
        """What a function of the tests returns when it runs in this club. Its arguments and result go as JSON."""
        self.migrated()
        command = [sys.executable, "-m", "tests.inside", function, json.dumps(args)]
        quiet = self.env | {"CLUBHOUSE_VERBOSE": ""}
        return json.loads(subprocess.run(command, env=quiet, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)

    def start(self, *flags, port=None):
        return Server(self, flags, port)

    @contextmanager
    def serving(self, *flags):
        """Yields the site's address, and all that the server printed as it started."""
        with self.start(*flags, port=0) as server:
            yield server.address, server.banner


@cache
def _migrated_club():
    """A folder with an empty database to copy."""
    folder = tempfile.TemporaryDirectory(prefix="clubhouse-migrated-")
    atexit.register(folder.cleanup)
    Installation(Path(folder.name)).run("migrate").check_returncode()
    return folder


class Server:
    """`clubhouse serve`. Its port stays its own while it is stopped, so that it can start again."""

    def __init__(self, site, flags, port):
        self.site, self.flags, self._reserved = site, flags, ReservedPort()
        self.port = self._reserved.number if port is None else port
        descriptor, name = tempfile.mkstemp(".log", dir=site.folder)
        os.close(descriptor)
        self.log_file = Path(name)
        self.start()

    def start(self):
        command = [*self.site.command, "serve", "--port", str(self.port), "--workers", "1", *self.flags]
        before = len(self.log)
        with self.log_file.open("a") as log:
            self.process = subprocess.Popen(
                command, env=self.site.env, cwd=self.site.folder, stderr=log, start_new_session=True
            )
        while "Ctrl-C" not in self.log[before:]:
            assert self.process.poll() is None, self.log
            time.sleep(0.05)
        self.banner = self.log[before:]
        self.address = re.search(r"at (http\S+)/", self.banner)[1]

    @property
    def log(self):
        return self.log_file.read_text()

    @property
    def workers(self):
        pid = self.process.pid
        return [int(each) for each in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def kill(self):
        """As a power cut would: every process at once, with no warning."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.stop()
        self._reserved.release()


def fetch(url):
    return build_opener(ProxyHandler({})).open(url, timeout=120)
