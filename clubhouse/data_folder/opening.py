"""Finding the data folder, creating it, and taking turns in it."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from clubhouse.data_folder import disk
from clubhouse.errors import Refusal


def data_folder() -> Path:
    # A default beside the working directory would open a new, empty club from every other directory.
    return Path(os.environ.get("CLUBHOUSE_DATA") or "~/clubhouse-data").expanduser().absolute()


def use_sample_club() -> None:
    """Point this process away from the real club's folder, database, backups and mail server."""
    os.environ["CLUBHOUSE_DATA"] = str(data_folder() / "sample-club")
    for name in ("DATABASE_URL", "CLUBHOUSE_SMTP_URL", "CLUBHOUSE_BACKUPS"):
        os.environ.pop(name, None)


@contextmanager
def locked(folder: Path, job: str) -> Iterator[None]:
    """Let one process at a time do this job in this folder."""
    with (folder / f".{job}.lock").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def open_data_folder(folder: Path) -> str:
    """Create the folder if need be, and return the secret kept in it.

    It runs while the settings load, so its refusals cannot go through gettext.
    """
    secret = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "static").mkdir(exist_ok=True)
        with locked(folder, "secret"):
            if not secret.exists() or not secret.read_text().strip():
                secret.touch(mode=0o600)
                secret.write_text(secrets.token_urlsafe(48) + "\n")
            return secret.read_text().strip()
    except OSError as error:
        if disk.is_full(error):
            raise Refusal(f"The disk that holds {folder} is full. Make room on it, and try again.") from error
        raise Refusal(
            f"Cannot write to the data folder {folder} ({error.strerror}). "
            "Set CLUBHOUSE_DATA to a folder that you can write to."
        ) from error
