"""Reading and writing the cells of a rounds file: hole scores, lists of numbers, the holes played and ratings."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from django.utils.translation import gettext as _

from clubhouse.rules.golf import MOST_HOLES
from clubhouse.rules.names import fold
from clubhouse.tables import cells
from clubhouse.tables.table import Column
from handicaps.files.sheets import NOT_PLAYED
from handicaps.models.tees import rating_figure
from handicaps.rules.layout import CoursePart
from handicaps.working.card import read_score

# A scorecard calls the front nine "out" and the back nine "in".
NINES = {"front": CoursePart.FRONT, "out": CoursePart.FRONT, "back": CoursePart.BACK, "in": CoursePart.BACK}
# This is no heading. A file with a row for each hole gathers its putts here, from hole 1 whichever holes were played.
PUTTS_BY_HOLE_NUMBER = "putts_by_hole_number"
# Rounds and cards both have it. The hole's own column still holds an x.
LIKELY_COLUMN = Column("likely_scores", "most likely scores")

# A number for each hole, or None where a hole has none.
Scores = list[int | None]
# What the holes column says: how many, which nine, or nothing.
StatedHoles = int | CoursePart | None

hundredths = cells.decimal(2)


# A large file has millions of these cells, and only a few dozen different texts in them.
@lru_cache(maxsize=256)
def read_hole_score(text: str) -> int | None:
    return None if text.lower() in NOT_PLAYED else read_score(text)


def read_holes(text: str) -> int | CoursePart:
    word = fold(text).removesuffix("nine").removesuffix("holes").strip()
    if part := NINES.get(word.removesuffix("9").strip()):
        return part
    with suppress(ValueError):
        number = cells.integer(word)
        if 1 <= number <= MOST_HOLES:
            return number
    # Translators: "front" and "back" are what the file must hold, so they stay in English.
    message = _("%(text)s is not a number of holes from 1 to %(most)s, front or back.")
    raise ValueError(message % {"text": cells.shown(text), "most": MOST_HOLES})


def read_rating(text: str) -> Decimal:
    return rating_figure(hundredths(text))


def read_numbers(text: str) -> Scores:
    """A number for each hole, split by spaces, with a dot where a hole has none."""
    return [None if word == "." else cells.integer(word) for word in text.split()]


def write_numbers(numbers: Sequence[int | None]) -> str:
    return " ".join("." if number is None else str(number) for number in numbers)


def holes_with_scores(scores: Scores) -> int:
    return len(scores) - scores.count(None)


def complete_nine(scores: Scores) -> CoursePart | None:
    """The nine that has a score on every hole, if the other has none."""
    played = holes_with_scores(scores[:9]), holes_with_scores(scores[9:])
    if played == (9, 0):
        return CoursePart.FRONT
    if played == (0, 9):
        return CoursePart.BACK
    return None
