"""The addresses of the database, the mail server and the site itself, from environment variables."""

import os
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import dj_database_url

from clubhouse.errors import Refusal

LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]
# Seconds for which PostgreSQL may be silent when it is asked only whether it is there.
DATABASE_PATIENCE = 5


def database(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL")
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "clubhouse.sqlite3",
            "CONN_MAX_AGE": 60,
            "OPTIONS": {
                # A deferred transaction that later writes fails at once as "locked", whatever the timeout.
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                # Without a limit, the write-ahead log keeps for good the size that the largest import gave it.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=16777216",
            },
        }
    _address("DATABASE_URL", "postgres://user:password@host/clubhouse", "postgres", "postgresql", host=False)
    if not find_spec("psycopg"):
        raise Refusal("DATABASE_URL needs PostgreSQL's driver. Install Clubhouse with its [postgres] extra.")
    parsed: dict[str, Any] = dict(dj_database_url.parse(url, conn_max_age=60, conn_health_checks=True))
    parsed["ENGINE"] = "clubhouse.database.postgresql"
    # A database that has gone quiet must give an error, not hold a thread for minutes. All but the first of these
    # notice, within half a minute, a machine that has vanished in the middle of a query.
    parsed["OPTIONS"] = {
        "connect_timeout": DATABASE_PATIENCE,
        "keepalives_idle": 15,
        "keepalives_interval": 5,
        "keepalives_count": 3,
        "tcp_user_timeout": 30_000,
        **parsed.get("OPTIONS", {}),
    }
    return parsed


def public_url() -> SplitResult | None:
    url = _address("CLUBHOUSE_URL", "https://golf.example.org", "http", "https")
    if url and (url.path.strip("/") or url.username):
        raise Refusal("CLUBHOUSE_URL must be a whole host with no path, like https://golf.example.org.")
    return url


def mail_server() -> dict[str, Any]:
    """Django's EMAIL_ settings. Mail is encrypted unless the server is this machine."""
    url = _address("CLUBHOUSE_SMTP_URL", "smtp://user:password@mail.example.org:587", "smtp", "smtps")
    if not url:
        return {"EMAIL_HOST": ""}
    if "@" in url.path + url.query + url.fragment:
        raise Refusal("CLUBHOUSE_SMTP_URL has /, ? or # in its name or password. Write them as %2F, %3F and %23.")
    ssl = url.scheme == "smtps"
    usual_port = 465 if ssl else 587
    return {
        "EMAIL_HOST": url.hostname,
        "EMAIL_PORT": url.port or usual_port,
        "EMAIL_HOST_USER": unquote(url.username or "", errors="surrogateescape"),
        "EMAIL_HOST_PASSWORD": unquote(url.password or "", errors="surrogateescape"),
        "EMAIL_USE_SSL": ssl,
        "EMAIL_USE_TLS": not ssl and as_host(url.hostname or "") not in LOOPBACK,
    }


def as_host(name: str) -> str:
    """A name or address as a URL or Host header spells it."""
    return f"[{name}]" if ":" in name else name


def is_this_computer(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def works_only_here(url: str) -> bool:
    return is_this_computer(urlsplit(url).hostname or "")


def _address(variable: str, example: str, *schemes: str, host: bool = True) -> SplitResult | None:
    text = os.environ.get(variable, "").strip()
    if not text:
        return None
    try:
        url = urlsplit(text)
        if url.scheme in schemes and (url.hostname or not host) and url.port != 0:
            return url
    except ValueError:
        pass
    # The value may hold a password, so it is not repeated.
    raise Refusal(f"{variable} is not an address like {example}.")
