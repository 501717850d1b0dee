"""What to do with a score that a phone sends, given what the cell holds now."""

from enum import StrEnum


class Outcome(StrEnum):
    APPLIED = "applied"
    AGREED = "agreed"
    OVERTAKEN = "overtaken"
    CONFLICT = "conflict"
    LATE = "late"


def judge(
    *, value: int | None, saw: int | None, current: int | None, own_cell: bool, overtaken: bool, finished: bool
) -> Outcome:
    """`saw` is what the phone showed in the cell, and so stands for the version that the edit replaces.

    `own_cell` means that no other phone wrote the current value. `overtaken` means that a later edit of this
    cell from the same phone has already arrived.
    """
    if overtaken:
        return Outcome.OVERTAKEN
    if value == current:
        return Outcome.AGREED
    if finished:
        return Outcome.LATE
    return Outcome.APPLIED if saw == current or own_cell else Outcome.CONFLICT
