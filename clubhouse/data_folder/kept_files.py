"""Results that are slow to work out, kept in the data folder for every process to use.

Each file has a digest of all that it was made from, and is used only while that is the same. So no writer of the
database need know of it, reading takes no lock, and any of the files can be deleted. None may hold a name.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings

from clubhouse.data_folder.json_files import read_json, write_json


class KeptFiles:
    """One folder, with a file for each id. Every page is right without them, so a full disk stops nothing."""

    def __init__(self, *names: str) -> None:
        self.folder = Path(settings.DATA_FOLDER, *names)

    def read(self, pk: int, *, made_from: str) -> dict[str, Any] | None:
        try:
            kept = read_json(self._file_of(pk))
        except OSError:
            return None
        return kept if kept.get("made_from") == made_from else None

    def write(self, pk: int, content: Mapping[str, Any], *, made_from: str) -> None:
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            write_json(self._file_of(pk), {"made_from": made_from, **content})

    def delete_all_but(self, ids: Iterable[int]) -> None:
        with suppress(OSError):
            for path in set(self.folder.glob("*.json")) - {self._file_of(pk) for pk in ids}:
                path.unlink(missing_ok=True)

    def _file_of(self, pk: int) -> Path:
        return self.folder / f"{pk}.json"
