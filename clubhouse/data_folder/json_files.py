"""Small JSON files, by which a process that is working tells a page how it is getting on."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def read_json(path: Path) -> dict[str, Any]:
    """Empty if the file is not there, or is cut short."""
    try:
        return dict(json.loads(path.read_text()))
    except (FileNotFoundError, ValueError):
        return {}


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    """A reader sees the old content or the new."""
    draft = path.with_suffix(".new")
    draft.write_text(json.dumps(content))
    draft.replace(path)
