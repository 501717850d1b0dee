"""The real command in a process of its own, with a data folder of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener


class Installation:
    def __init__(self, folder, **variables):
        self.folder = folder
        inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "DJANGO_SETTINGS_MODULE")}
        self.env = inherited | {"CLUBHOUSE_DATA": str(folder / "data")} | variables
        self.command = [sys.executable, "-m", "clubhouse"]

    def run(self, *args):
        return subprocess.run(
            [*self.command, *map(str, args)], env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=120
        )

    @contextmanager
    def serving(self, *flags):
        """Yields the site's address, and all that the server printed as it started."""
        command = [*self.command, "serve", "--port", "0", "--workers", "1", *flags]
        with subprocess.Popen(command, env=self.env, cwd=self.folder, stderr=subprocess.PIPE, text=True) as server:
            try:
                banner = ""
                for line in server.stderr:
                    banner += line
                    if "Ctrl-C" in line:
                        break
                assert "Ctrl-C" in banner, banner
                yield re.search(r"at (http\S+)/", banner)[1], banner
            finally:
                server.terminate()


def fetch(url):
    return build_opener(ProxyHandler({})).open(url, timeout=30)
