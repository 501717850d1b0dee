"""For results that are kept in the data folder, and must not outlive the rules that gave them."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from django.apps import apps


@cache
def digest_of_code(*app_names: str) -> bytes:
    folders = [Path(apps.get_app_config(name).path) for name in app_names]
    sources = sorted(path for folder in folders for path in folder.rglob("*.py"))
    return sha256(b"".join(path.read_bytes() for path in sources)).digest()
