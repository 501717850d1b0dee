"""What the site knows, with no asking, about whether other devices can reach it."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from time import monotonic, time
from typing import Any

from django.conf import settings
from django.utils.deprecation import MiddlewareMixin

from clubhouse.config.servers import is_this_computer

# In the environment, because the site's workers and its jobs' processes all inherit that.
_LISTENING_ON = "_CLUBHOUSE_LISTENING_ON"
_LISTENING_SINCE = "_CLUBHOUSE_LISTENING_SINCE"
_SECONDS_BETWEEN_NOTES = 60


def note_listening_on(address: str) -> None:
    os.environ[_LISTENING_ON] = address
    os.environ[_LISTENING_SINCE] = str(time())


def listening_on() -> str:
    """Blank under any server but `clubhouse serve`."""
    return os.environ.get(_LISTENING_ON, "")


def listening_since() -> datetime:
    return datetime.fromtimestamp(float(os.environ.get(_LISTENING_SINCE) or 0), UTC)


def last_visit() -> datetime | None:
    try:
        return datetime.fromtimestamp(_visit_file().stat().st_mtime, UTC)
    except FileNotFoundError:
        return None


def _visit_file() -> Path:
    return Path(settings.DATA_FOLDER) / ".last-visit"


class NoteOtherDevices(MiddlewareMixin):
    """Each worker sets an empty file's time at most once a minute, so no request waits for the database."""

    _next_note_at = 0.0

    def process_view(self, request: Any, *args: Any) -> None:
        # The site's own try at its address is to the health check.
        if monotonic() < self._next_note_at or request.resolver_match.url_name == "health":
            return
        if _is_from_another_device(request.META):
            self._next_note_at = monotonic() + _SECONDS_BETWEEN_NOTES
            with suppress(OSError):
                _visit_file().touch()
                os.utime(_visit_file(), (time(), time()))


def _is_from_another_device(meta: dict[str, Any]) -> bool:
    sender = meta.get("REMOTE_ADDR") or "localhost"
    if is_this_computer(sender):
        # `clubhouse serve` has already put a proxy's word in `REMOTE_ADDR`, but other servers do not.
        sender = meta.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2].strip() or sender
    return not is_this_computer(sender) and sender != meta.get("SERVER_NAME")
