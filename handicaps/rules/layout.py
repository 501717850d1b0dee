"""The holes that a round is played over, and where handicap strokes fall on them.

Tee: one set of starting places on a course, such as "White". Each tee has its own figures.
Par: the strokes that an expert should take on a hole, or on all of them.
Scratch: a handicap of zero. A plus handicap is better than scratch, and is negative in every sum.
Course rating: the score expected of a scratch golfer from a tee.
Slope: how much harder the tee is for a weaker golfer, from 55 to 155. It is 113 for a course of standard difficulty.
Stroke index: a hole's place in the order in which handicap strokes are given, from 1.
Nine: half of an eighteen-hole course. The front nine is holes 1 to 9, and the back nine is 10 to 18.

A course handicap (WHS Rule 6.1) is worked out from these figures.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

STANDARD_SLOPE = 113


class CoursePart(StrEnum):
    """Which of a tee's holes are played. `TWICE` is two loops of a nine-hole course."""

    WHOLE = "whole"
    FRONT = "front"
    BACK = "back"
    TWICE = "twice"

    @property
    def first_hole(self) -> int:
        return 10 if self is CoursePart.BACK else 1


@dataclass(frozen=True, slots=True)
class TeeRating:
    """A tee's figures for a stretch of holes. An away round may not know its par.

    For an `unrated` tee, par stands in for the rating (choice). That is good enough to share out a game's strokes, but
    is never stored, and gives no differential.
    """

    holes: int
    rating: Decimal
    slope: int = STANDARD_SLOPE
    par: int | None = None
    estimated: bool = False
    unrated: bool = False


def with_no_rating(pars: Sequence[int], slope: int) -> TeeRating:
    return TeeRating(len(pars), Decimal(sum(pars)), slope, sum(pars), unrated=True)


@dataclass(frozen=True, slots=True)
class TeeLayout:
    """A blank card. `pars` is empty where the holes are unknown; only eighteen holes have `nines`."""

    rating: TeeRating
    pars: tuple[int, ...] = ()
    stroke_indexes: tuple[int, ...] = ()
    nines: tuple[TeeRating, TeeRating] | None = None


def parts_for(holes: int) -> tuple[CoursePart, ...]:
    if holes == 18:
        return CoursePart.WHOLE, CoursePart.FRONT, CoursePart.BACK
    if holes == 9:
        return CoursePart.WHOLE, CoursePart.TWICE
    return (CoursePart.WHOLE,)


def nine_of(eighteen: TeeRating, pars: Sequence[int], rating: Decimal | None, slope: int | None) -> TeeRating:
    """A nine's own figures, or else half the rating and the same slope, marked as an estimate (choice)."""
    if eighteen.unrated:
        return with_no_rating(pars, eighteen.slope)
    return TeeRating(
        holes=9,
        rating=eighteen.rating / 2 if rating is None else rating,
        slope=slope or eighteen.slope,
        par=sum(pars) or None,
        estimated=rating is None,
    )


def part_of(tee: TeeLayout, part: CoursePart) -> TeeLayout:
    if part is CoursePart.WHOLE:
        return tee
    if part is CoursePart.TWICE and tee.rating.holes == 9:
        return _two_loops(tee)
    if part is not CoursePart.TWICE and tee.nines:
        side = 0 if part is CoursePart.FRONT else 1
        holes = slice(9 * side, 9 * side + 9)
        return TeeLayout(tee.nines[side], tee.pars[holes], tee.stroke_indexes[holes])
    raise ValueError(f"{tee.rating.holes} holes cannot be played as {part}")


def _two_loops(nine: TeeLayout) -> TeeLayout:
    """The first loop takes the odd stroke indexes, and the second the even ones (choice)."""
    order = ranks(nine.stroke_indexes)
    return TeeLayout(
        TeeRating(18, 2 * nine.rating.rating, nine.rating.slope, 2 * sum(nine.pars), unrated=nine.rating.unrated),
        pars=nine.pars * 2,
        stroke_indexes=tuple(2 * rank - 1 for rank in order) + tuple(2 * rank for rank in order),
        nines=(nine.rating, nine.rating),
    )


def ranks(stroke_indexes: Sequence[int]) -> tuple[int, ...]:
    """Number the holes 1 to n from the hardest, because a nine's indexes are often 1, 3, ... 17."""
    order = sorted(stroke_indexes)
    return tuple(order.index(index) + 1 for index in stroke_indexes)


def strokes_received(handicap: int, stroke_indexes: Sequence[int]) -> tuple[int, ...]:
    """Strokes on each hole. A plus handicap gives them back, from the highest stroke index."""
    holes = len(stroke_indexes)
    return tuple((handicap - rank) // holes + 1 for rank in ranks(stroke_indexes))
