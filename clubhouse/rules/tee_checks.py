"""Whether a tee's figures are possible. Each check gives faults, which `clubhouse/working/tees.py` puts into words.

`golf.py` defines the terms and holds the limits. A fault's `nine` is None when it is about the whole tee.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from clubhouse.rules import golf
from clubhouse.rules.golf import HoleFigures, TeeFigures

# Taken for a hole whose par is not known.
_USUAL_PAR = 4


class WhichNine(StrEnum):
    FRONT = "front"
    BACK = "back"


class HoleFigure(StrEnum):
    """Each value is the name of a field of `HoleFigures`."""

    PAR = "par"
    STROKE_INDEX = "stroke_index"
    LENGTH = "length"


_HOLE_LIMITS = {
    HoleFigure.PAR: (golf.LOWEST_PAR, golf.HIGHEST_PAR),
    HoleFigure.STROKE_INDEX: (1, golf.MOST_HOLES),
    HoleFigure.LENGTH: (1, golf.LONGEST_HOLE),
}


@dataclass(frozen=True)
class SlopeOutOfRange:
    slope: int
    nine: WhichNine | None


@dataclass(frozen=True)
class RatingOutOfRange:
    rating: Decimal
    holes: int
    par: int | None
    lowest: Decimal
    highest: Decimal
    nine: WhichNine | None


@dataclass(frozen=True)
class RatingLooksLikeNineHoles:
    rating: Decimal


@dataclass(frozen=True)
class HoleFigureMissing:
    figure: HoleFigure
    hole_numbers: tuple[int, ...]


@dataclass(frozen=True)
class HoleFigureOutOfRange:
    figure: HoleFigure
    hole_number: int
    value: int
    lowest: int
    highest: int


@dataclass(frozen=True)
class StrokeIndexRepeated:
    """`unused` are the indexes that no hole has, one of which was probably meant."""

    stroke_index: int
    hole_numbers: tuple[int, ...]
    unused: tuple[int, ...]


@dataclass(frozen=True)
class NineRatedOnShortCourse:
    nine: WhichNine
    holes: int


@dataclass(frozen=True)
class NineHasOnlySlope:
    nine: WhichNine


@dataclass(frozen=True)
class OnlyNinesAreRated:
    pass


@dataclass(frozen=True)
class NinesDoNotAddUp:
    total: Decimal
    rating: Decimal


RatingFault = SlopeOutOfRange | RatingOutOfRange | RatingLooksLikeNineHoles
HoleFault = HoleFigureMissing | HoleFigureOutOfRange | StrokeIndexRepeated
TeeFault = RatingFault | HoleFault | NineRatedOnShortCourse | NineHasOnlySlope | OnlyNinesAreRated | NinesDoNotAddUp


def rating_faults(
    rating: Decimal | None, slope: int | None, holes: int, par: int | None, nine: WhichNine | None = None
) -> Iterator[RatingFault]:
    if slope is not None and not golf.LOWEST_SLOPE <= slope <= golf.HIGHEST_SLOPE:
        yield SlopeOutOfRange(slope, nine)
    if rating is None:
        return
    lowest = (par or golf.LOWEST_PAR * holes) - golf.MOST_UNDER_PAR * holes
    highest = (par or _USUAL_PAR * holes) + golf.MOST_OVER_PAR * holes
    if not lowest <= rating <= highest:
        yield RatingOutOfRange(rating, holes, par, lowest, highest, nine)
    elif holes == golf.MOST_HOLES and not par and rating < golf.LOWEST_EIGHTEEN_WITHOUT_PAR:
        yield RatingLooksLikeNineHoles(rating)


def hole_faults(holes: Sequence[HoleFigures]) -> Iterator[HoleFault]:
    for figure in (HoleFigure.PAR, HoleFigure.STROKE_INDEX):
        if blank := tuple(hole.number for hole in holes if getattr(hole, figure) is None):
            yield HoleFigureMissing(figure, blank)
    for hole in holes:
        for figure, (lowest, highest) in _HOLE_LIMITS.items():
            value = getattr(hole, figure)
            if value is not None and not lowest <= value <= highest:
                yield HoleFigureOutOfRange(figure, hole.number, value, lowest, highest)
    yield from _repeated_stroke_indexes(holes)


def _repeated_stroke_indexes(holes: Sequence[HoleFigures]) -> Iterator[StrokeIndexRepeated]:
    numbers_by_index = defaultdict(list)
    for hole in holes:
        numbers_by_index[hole.stroke_index].append(hole.number)
    unused: tuple[int, ...] = ()
    # A shorter course may keep the indexes of a full card (1, 3, ... 17), so only eighteen holes need them all.
    if len(holes) == golf.MOST_HOLES:
        unused = tuple(index for index in range(1, golf.MOST_HOLES + 1) if index not in numbers_by_index)
    for index, numbers in numbers_by_index.items():
        if index is not None and len(numbers) > 1:
            yield StrokeIndexRepeated(index, tuple(numbers), unused)


def tee_faults(tee: TeeFigures, holes: Sequence[HoleFigures]) -> list[TeeFault]:
    pars = [hole.par or _USUAL_PAR for hole in holes]
    faults: list[TeeFault] = [
        *hole_faults(holes),
        *rating_faults(tee.rating, tee.slope, len(holes), sum(pars)),
        *_nine_faults(WhichNine.FRONT, tee.front_rating, tee.front_slope, len(holes), sum(pars[:9])),
        *_nine_faults(WhichNine.BACK, tee.back_rating, tee.back_slope, len(holes), sum(pars[9:])),
    ]
    if tee.rating is None and (tee.front_rating or tee.back_rating):
        faults.append(OnlyNinesAreRated())
    if not faults and tee.rating and tee.front_rating and tee.back_rating:
        total = tee.front_rating + tee.back_rating
        if abs(total - tee.rating) > golf.NINES_TOLERANCE:
            faults.append(NinesDoNotAddUp(total, tee.rating))
    return faults


def _nine_faults(
    nine: WhichNine, rating: Decimal | None, slope: int | None, holes_on_tee: int, par: int
) -> Iterator[TeeFault]:
    if rating is None and slope is None:
        return
    if holes_on_tee != golf.MOST_HOLES:
        yield NineRatedOnShortCourse(nine, holes_on_tee)
    elif rating is None:
        yield NineHasOnlySlope(nine)
    else:
        yield from rating_faults(rating, slope, 9, par, nine)
