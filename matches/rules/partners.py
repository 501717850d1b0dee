"""Who plays with whom, in a game of two sides. A *line-up* has each player's side, in the card's order."""

from collections import Counter
from collections.abc import Sequence

LineUp = tuple[int, ...]

# The first player is always on side 0. Of three players, one plays alone.
_LINE_UPS: tuple[LineUp, ...] = ((0, 0, 1), (0, 1, 0), (0, 1, 1), (0, 0, 1, 1), (0, 1, 0, 1), (0, 1, 1, 0))


def line_up_of(sides: Sequence[int]) -> LineUp:
    """Number the sides from 0 in order of their first players, whatever numbers they have."""
    in_order = list(dict.fromkeys(sides))
    return tuple(in_order.index(side) for side in sides)


def line_ups_for(sides: Sequence[int]) -> list[LineUp]:
    """Every way to share these players out, the present one included. It is empty for a game with no partners."""
    if line_up_of(sides) not in _LINE_UPS:
        return []
    return [each for each in _LINE_UPS if len(each) == len(sides)]


def side_by_side(sides: Sequence[int]) -> list[int]:
    """The players' places, from 0, put in an order that has partners together and anyone who plays alone last."""
    line_up = line_up_of(sides)
    sizes = Counter(line_up)
    return sorted(range(len(sides)), key=lambda place: (-sizes[line_up[place]], line_up[place]))
