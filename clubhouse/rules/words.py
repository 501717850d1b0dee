"""The small words that every app's messages and workings use."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Step:
    """One step of a figure's working."""

    title: str
    words: str
    sum: str = ""
    points: tuple[str, ...] = ()


def count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def day_name(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def points(score: float) -> str:
    """2½, as a crosstable or a team's score has it."""
    whole, part = divmod(score, 1)
    return f"{int(whole) if whole or not part else ''}{ {0: '', 0.25: '¼', 0.5: '½', 0.75: '¾'}[part] }"
