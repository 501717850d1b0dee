"""What one hole is worth under each format. A net score of None is a pick-up."""

from collections.abc import Callable, Sequence

from matches.rules.game import NET_DOUBLE_BOGEY, TWICE_PAR, Format

# From albatross or better to double bogey or worse.
MODIFIED_POINTS = (8, 5, 2, 0, -1, -3)


def stableford(par: int, net: int | None) -> int:
    """Rules of Golf, Rule 21.1b."""
    return 0 if net is None else max(0, 2 + par - net)


def modified_stableford(par: int, net: int | None) -> int:
    return MODIFIED_POINTS[-1 if net is None else max(-3, min(net - par, 2)) + 3]


def against_par(par: int, net: int | None) -> int:
    """Rule 21.3."""
    return -1 if net is None else (net < par) - (net > par)


POINTS_AGAINST_THE_COURSE: dict[Format, Callable[[int, int | None], int]] = {
    Format.STABLEFORD: stableford,
    Format.MODIFIED: modified_stableford,
    Format.BOGEY: against_par,
}


def maximum_score(cap: str, par: int, strokes: int) -> int:
    """Rule 21.2."""
    return max(1, par + 2 + strokes) if cap == NET_DOUBLE_BOGEY else 2 * par if cap == TWICE_PAR else int(cap)


def lowest_of(nets: Sequence[int | None]) -> list[int]:
    """Which sides share the lowest score. If all pick up, all do."""
    best = min((net for net in nets if net is not None), default=None)
    return [side for side, net in enumerate(nets) if net == best]


def hole_points(nets: Sequence[int | None]) -> list[int]:
    """Won 2, drawn 1, lost 0."""
    lowest = lowest_of(nets)
    return [(2 if len(lowest) == 1 else 1) * (side in lowest) for side in range(len(nets))]


def place_points(nets: Sequence[int | None]) -> list[int]:
    """6-4-2-0 for four sides, with ties shared. That is 2 for each side beaten and 1 for each tied with."""
    scores = [float("inf") if net is None else net for net in nets]
    return [sum(2 * (other > score) + (other == score) for other in scores) - 1 for score in scores]
