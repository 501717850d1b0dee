"""The proxies that the manual offers, with their own configurations changed only to stay on loopback."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPSConnection

import pytest

from tests.ports import ReservedPort
from tests.process import ROOT

NAME = "golf.example.org"
# Only a failing test waits this long.
PATIENCE_SECONDS = 120


class Proxy:
    def __init__(self, name, folder, plain, secure, authority):
        self.name, self.folder, self.plain, self.secure, self.authority = name, folder, plain, secure, authority

    def connect(self, source="127.0.0.1"):
        """It checks that the certificate is for the club's name, which is never looked up."""
        trust = ssl.create_default_context(cafile=self.authority)
        connection = HTTPSConnection("127.0.0.1", self.secure)
        with socket.create_connection(("127.0.0.1", self.secure), PATIENCE_SECONDS, (source, 0)) as plain:
            connection.sock = trust.wrap_socket(plain, server_hostname=NAME)
        return connection

    @property
    def log(self):
        return "".join(file.read_text() for file in self.folder.glob("*.log"))

    @contextmanager
    def running(self, command, environment=None):
        with (
            (self.folder / "output.log").open("w") as output,
            subprocess.Popen(command, cwd=self.folder, env=environment, stdout=output, stderr=output) as process,
        ):
            try:
                self._wait_for(process)
                yield self
            finally:
                process.terminate()

    def _wait_for(self, process):
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return self.connect().close()
            except OSError:
                assert process.poll() is None, self.log
                assert time.monotonic() < give_up_at, self.log
                time.sleep(0.05)


def caddy_path():
    return (
        os.environ.get("CADDY") or shutil.which("caddy") or pytest.skip("Install Debian's caddy, or name it in CADDY.")
    )


@contextmanager
def caddy(folder, site_port):
    """Its own authority signs the certificate, so it asks nobody for one, and nothing else is told to trust it."""
    with ReservedPort() as plain, ReservedPort() as secure:
        # With `debug` it logs every request, so that the tests see what the log's filter lets through.
        ours = ["debug", "local_certs", "skip_install_trust", "default_bind 127.0.0.1", "grace_period 1s"]
        options = "\n\t".join(["admin off", *ours, f"http_port {plain}", f"https_port {secure}"])
        changes = {"admin off": options, "site:8000": f"127.0.0.1:{site_port}"}
        (folder / "Caddyfile").write_text(_changed((ROOT / "Caddyfile").read_text(), changes))
        environment = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
        environment["CLUBHOUSE_URL"] = f"https://{NAME}"
        proxy = Proxy("caddy", folder, plain, secure, folder / "caddy/pki/authorities/local/root.crt")
        with proxy.running([caddy_path(), "run", "--config", "Caddyfile"], environment):
            yield proxy


@contextmanager
def nginx(folder, site_port):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program or not shutil.which("openssl"):
        pytest.skip("nginx or openssl is not installed.")
    certificate = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={NAME} -keyout privkey.pem -out fullchain.pem"
    subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
    with ReservedPort() as plain, ReservedPort() as secure:
        changes = {
            "listen 80": f"listen 127.0.0.1:{plain}",
            "listen 443": f"listen 127.0.0.1:{secure}",
            ":8000": f":{site_port}",
            f"/etc/letsencrypt/live/{NAME}": str(folder),
        }
        servers = _changed(re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deploy.md").read_text(), re.S)[1], changes)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        http = "access_log access.log;" + "".join(f"{kind}_temp_path {folder};" for kind in kinds) + servers
        (folder / "nginx.conf").write_text(f"daemon off; master_process off; pid pid; events {{}} http {{ {http} }}")
        proxy = Proxy("nginx", folder, plain, secure, folder / "fullchain.pem")
        with proxy.running([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]):
            yield proxy


def _changed(configuration, changes):
    """One that is missed could leave the proxy listening, or asking for a certificate, beyond this computer."""
    for theirs, ours in changes.items():
        assert theirs in configuration
        configuration = configuration.replace(theirs, ours)
    return configuration


PROXIES = {"caddy": caddy, "nginx": nginx}
