"""Run gunicorn on a socket that is already bound."""

import errno
import resource
import socket
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from gunicorn.app.base import BaseApplication

from clubhouse.background.starter import start_jobs_from_this_process
from clubhouse.errors import Refusal
from clubhouse.garbage_collection import collect_garbage_often

# Bytes that the kernel may hold for a viewer who is not keeping up, so that they skip frames rather than fall behind.
UNSENT_LIMIT = 16_384


def listen(host: str, port: int) -> socket.socket:
    """Bind before anything else, because gunicorn meets a busy port with five retries and a page of log."""
    if not 0 <= port <= 65535:
        raise Refusal(_("--port must be from 0 to 65535, not %(port)s.") % {"port": port})
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            words = _("Port %(port)s is already in use. Choose another with --port, or PORT= for make.")
        else:
            words = _("Cannot listen on %(host)s, port %(port)s: %(cause)s.")
        raise Refusal(words % {"host": host, "port": port, "cause": error.strerror}) from error


def _allow_open_files(wanted: int) -> None:
    """Each viewer is an open file, and the usual limit is 1,024 or less."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 < soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard))


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, listener: socket.socket, workers: int) -> None:
        if hasattr(socket, "TCP_NOTSENT_LOWAT"):
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_LIMIT)
        _allow_open_files(4 * settings.MOST_STREAMS)
        self.options = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": "uvicorn_worker.UvicornWorker",
            "control_socket_disable": True,
            "graceful_timeout": 10,
            # Longer than the gap between a page's polls.
            "keepalive": 20,
            "loglevel": "warning",
            "proc_name": "clubhouse",
            "preload_app": True,
            "post_worker_init": lambda worker: start_jobs_from_this_process(),
        }
        if settings.PROXIES:
            self.options["forwarded_allow_ips"] = ",".join(settings.PROXIES)
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        application = import_string(settings.ASGI_APPLICATION)
        # A connection must not be shared with the workers that are about to be forked.
        connections.close_all()
        collect_garbage_often()
        return application
