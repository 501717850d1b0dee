"""Whether a group needs the organiser."""

from datetime import datetime, timedelta
from enum import StrEnum

# Two slow holes.
SILENT_AFTER = timedelta(minutes=30)


class Progress(StrEnum):
    """From the most pressing."""

    DISPUTED = "Scores in dispute"
    SILENT = "Silent"
    PLAYING = "Playing"
    WAITING = "Not started"
    COMPLETE = "All scores in"
    HANDED_IN = "Handed in"


def progress(
    *, disputed: bool, finished: bool, complete: bool, due: datetime | None, heard: datetime | None, now: datetime
) -> Progress:
    """`due` is the tee time, and `heard` when the last score came."""
    if disputed:
        return Progress.DISPUTED
    if finished or complete:
        return Progress.HANDED_IN if finished else Progress.COMPLETE
    since = max(filter(None, (due, heard)), default=now)
    if now - since > SILENT_AFTER:
        return Progress.SILENT
    return Progress.PLAYING if heard else Progress.WAITING
