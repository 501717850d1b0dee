"""Exact rounding.

Published figures (an index, a rating) are `Decimal`; anything unrounded is a `Fraction`. Ties are common, and
a half goes to the larger number even below zero, which neither `round()` nor `ROUND_HALF_UP` does.
"""

from decimal import Decimal
from fractions import Fraction

Exact = int | Decimal | Fraction
_TENTH = Decimal("0.1")


def whole(value: Exact) -> int:
    """Round to a whole number."""
    top, bottom = value.as_integer_ratio()
    return (2 * top + bottom) // (2 * bottom)


def tenth(value: Exact) -> Decimal:
    """Round to one decimal place."""
    top, bottom = value.as_integer_ratio()
    return Decimal((20 * top + bottom) // (2 * bottom)).scaleb(-1)


def cut(value: Exact) -> Decimal:
    """Drop everything after the tenths, toward zero."""
    return Decimal(int(value * 10)).scaleb(-1)


def cut_to_hundredths(value: Exact) -> Decimal:
    """Drop everything after the hundredths, toward zero."""
    return without_spare_zero(Decimal(int(value * 100)).scaleb(-2))


def without_spare_zero(handicap: Decimal) -> Decimal:
    """With one decimal place, unless it needs two: 15.00 becomes 15.0, and 5.34 stays."""
    tenths = handicap.quantize(_TENTH)
    return tenths if tenths == handicap else handicap


def scaled(value: Exact, times: int, over: int) -> Fraction:
    """Multiply by `times` and divide by `over`, losing nothing."""
    top, bottom = value.as_integer_ratio()
    return Fraction(top * times, bottom * over)
