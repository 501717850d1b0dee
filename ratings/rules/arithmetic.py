"""Python's `round()` goes to the even number, which is wrong for every system here."""

from collections.abc import Sequence
from math import floor


def half_up(value: float) -> int:
    return floor(value + 0.5)


def divide_half_up(top: int, bottom: int) -> int:
    return (2 * top + bottom) // (2 * bottom)


def hundredths_half_away(hundredths: int) -> int:
    """-250 gives -3."""
    size = divide_half_up(abs(hundredths), 100)
    return size if hundredths >= 0 else -size


def within(value: float, lowest: float, highest: float) -> float:
    return lowest if value < lowest else highest if value > highest else value


def expected_score(rating: float, opponent: float) -> float:
    return float(1 / (1 + 10 ** ((opponent - rating) / 400)))


def linear_performance(opponents: Sequence[float], score: float) -> int:
    """The average opponent, with 400 added for each win and taken off for each loss."""
    return half_up((sum(opponents) + 400 * (2 * score - len(opponents))) / len(opponents))
