"""The table that hangs by the first tee: which handicaps play off what.

Playing off 12: having a course handicap of 12 (WHS Rule 6.1).
Band: a run of handicaps that all play off the same number.
"""

from bisect import bisect_right
from decimal import Decimal
from typing import NamedTuple

from handicaps.rules.layout import TeeRating
from handicaps.rules.regional_strokes import in_region
from handicaps.rules.regions import STANDARD_OPTIONS, RegionalOptions
from handicaps.rules.scoring import PlayerSex
from handicaps.rules.system import System

BEST_LISTED = Decimal("-5.0")


class Band(NamedTuple):
    lowest: Decimal
    highest: Decimal
    strokes: int


def course_handicap_table(
    system: System, rating: TeeRating, options: RegionalOptions = STANDARD_OPTIONS, *, for_women: bool = False
) -> list[Band]:
    step = system.smallest_step
    listed = range(int(BEST_LISTED / step), int(system.highest_listed / step) + 1)

    def strokes_at(steps: int) -> int:
        handicap = system.course_handicap(steps * step, rating)
        assert handicap
        return in_region(handicap, system, options, PlayerSex(for_women)).strokes

    if system.course_handicap(BEST_LISTED, rating) is None:
        return []
    bands = []
    while listed:
        # Strokes never fall as the handicap rises, so the end of a band can be found by halving.
        strokes = strokes_at(listed[0])
        size = bisect_right(listed, strokes, key=strokes_at)
        bands.append(Band(listed[0] * step, listed[size - 1] * step, strokes))
        listed = listed[size:]
    return bands
