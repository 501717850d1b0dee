"""Settings that are typed into environment variables, and so may be mistyped."""

import os
import re
from email.utils import quote, unquote
from ipaddress import ip_network
from pathlib import Path

from clubhouse.errors import Refusal

SHORTEST_SECRET = 50


def whole_number(name: str, default: int) -> int:
    typed = os.environ.get(name, "").strip() or str(default)
    if not (typed.isascii() and typed.isdigit() and len(typed) < 7):
        raise Refusal(f"{name} must be a whole number below a million, not '{typed}'.")
    return int(typed)


def folder(name: str) -> Path | None:
    """It need not be there: a site whose drive is unplugged must still start."""
    typed = os.environ.get(name, "").strip()
    return Path(typed).expanduser().absolute() if typed else None


def networks(name: str) -> list[str]:
    typed = os.environ.get(name, "").replace(",", " ").split()
    try:
        return [str(ip_network(each, strict=False)) for each in typed]
    except ValueError:
        raise Refusal(f"{name} must list addresses or networks, like 10.0.0.5 or 172.16.0.0/12.") from None


def sender(name: str, default: str) -> str:
    """People write `Heath Golf Club, Secretary <golf@example.org>`, but mail needs quotes round such a name."""
    typed = " ".join(os.environ.get(name, "").split()) or default
    named = re.fullmatch(r"(.+?) ?(<[^<>]+>)", typed)
    return f'"{quote(unquote(named[1]))}" {named[2]}' if named else typed


def secret(generated: str) -> str:
    given = os.environ.get("CLUBHOUSE_SECRET_KEY", "").strip()
    if 0 < len(given) < SHORTEST_SECRET:
        raise Refusal(f"CLUBHOUSE_SECRET_KEY must be at least {SHORTEST_SECRET} random characters.")
    return given or generated
