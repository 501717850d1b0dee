"""Places, with ties shared or split on countback.

*Countback* splits a tie by comparing the cards over their last holes, and then over fewer and fewer. Each run of holes
that it compares is a *stretch*. A *slot* is a hole's place on the card, counting from 0 in the course's own order, so
the stretches are the same whichever hole a group started on. A *handicap* here is the number of strokes that are taken
off a player's score for the whole round.

The Rules of Golf leave ties to the club's committee. The stretches for a round that is not of 18 holes are ours
(choice). Cards that are level over every stretch share a place, and the places after it are skipped: 1, 2, 2, 4.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

# Holes 10 to 18, 13 to 18, 16 to 18 and 18, and then holes 4 to 9, 7 to 9 and 9.
EIGHTEEN = (range(9, 18), range(12, 18), range(15, 18), range(17, 18), range(3, 9), range(6, 9), range(8, 9))
_STRETCH_LENGTHS = (9, 6, 3, 1)


class ScoreToRank(NamedTuple):
    """A lower `score` is better. `holes` has each slot's figure for a finished card, and is otherwise empty."""

    key: int
    score: int
    holes: Sequence[int] = ()
    handicap: int = 0

    def over(self, stretch: range) -> Fraction:
        """Its holes less their exact share of the handicap: a half for nine holes of eighteen.

        Adding up net holes instead can pick the wrong winner, since strokes do not fall evenly over the holes.
        """
        share_of_handicap = Fraction(self.handicap * len(stretch), len(self.holes))
        return sum(self.holes[slot] for slot in stretch) - share_of_handicap


class Placing(NamedTuple):
    """`stretch` is the last one needed to tell this card from a neighbour, with the card's `figure` over it."""

    number: int
    shared: bool = False
    stretch: range | None = None
    figure: Fraction | None = None

    def __str__(self) -> str:
        """The code that files have, in any language. Pages use `working.placings`."""
        return f"T{self.number}" if self.shared else str(self.number)


def stretches(holes: int) -> Sequence[range]:
    """For a round of this many holes, in the order that they are compared."""
    if holes == 18:
        return EIGHTEEN
    return [range(holes - length, holes) for length in _STRETCH_LENGTHS if length < holes]


def deciding_stretch(one: ScoreToRank, other: ScoreToRank) -> range | None:
    """The first stretch over which two finished cards differ."""
    return next((each for each in stretches(len(one.holes)) if one.over(each) != other.over(each)), None)


def rank(entrants: Sequence[ScoreToRank]) -> dict[int, Placing]:
    """Each one's placing, by its key. A tie is counted back only when every card in it is finished."""
    placings: dict[int, Placing] = {}
    best_first = sorted(entrants, key=lambda each: each.score)
    for _score, same_score in groupby(best_first, lambda each: each.score):
        tied = list(same_score)
        to_compare = stretches(len(tied[0].holes)) if all(each.holes for each in tied) else ()
        for still_level, stretch in _count_back(tied, to_compare, None):
            number = len(placings) + 1
            for each in still_level:
                figure = each.over(stretch) if stretch else None
                placings[each.key] = Placing(number, shared=len(still_level) > 1, stretch=stretch, figure=figure)
    return placings


def _count_back(
    tied: list[ScoreToRank], to_compare: Sequence[range], decided_by: range | None
) -> Iterator[tuple[list[ScoreToRank], range | None]]:
    """Each set of cards that stay level, from the best, with the last stretch that parted it from another."""
    if len(tied) == 1 or not to_compare:
        yield tied, decided_by
        return
    stretch = to_compare[0]
    best_first = sorted(tied, key=lambda each: each.over(stretch))
    level_sets = [list(level) for _figure, level in groupby(best_first, lambda each: each.over(stretch))]
    if len(level_sets) > 1:
        decided_by = stretch
    for level in level_sets:
        yield from _count_back(level, to_compare[1:], decided_by)
