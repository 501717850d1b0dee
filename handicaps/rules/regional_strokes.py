"""How a club's regional options change the strokes that an index is worth.

Daily Handicap: Australia's course handicap. It is Rule 6.1's figure times 0.93, and times a factor for men or women.

A handicap record does not use this. Its hole limits take the full course handicap of Rule 6.1, since the 0.93 is an
allowance, and so that no change of options moves an index (choice).
"""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from handicaps.rules.arithmetic import whole
from handicaps.rules.regions import AllowanceRounding, CourseFormula, RegionalOptions
from handicaps.rules.scoring import CourseHandicap, DailyScaling, PlayerSex
from handicaps.rules.system import System
from handicaps.rules.whs import Whs

DAILY_MULTIPLIER = Decimal("0.93")
MENS_FACTOR = Decimal("0.9986")
WOMENS_FACTOR = Decimal("1.0483")


def depends_on_sex(system: System, options: RegionalOptions) -> bool:
    return options.formula is CourseFormula.DAILY and isinstance(system, Whs)


def daily_scaling(system: System, options: RegionalOptions, sex: PlayerSex) -> DailyScaling | None:
    """The Daily Handicap is a form of the World Handicap System's formula, so other systems keep their own (choice)."""
    if options.formula is CourseFormula.STANDARD or not isinstance(system, Whs):
        return None
    factor = WOMENS_FACTOR if sex.is_woman else MENS_FACTOR
    return DailyScaling(factor if depends_on_sex(system, options) else None, sex)


def in_region(handicap: CourseHandicap, system: System, options: RegionalOptions, sex: PlayerSex) -> CourseHandicap:
    """`system` is the one whose formula gave the handicap. Nine holes are scaled as eighteen are (unconfirmed)."""
    daily = daily_scaling(system, options, sex)
    if daily is None:
        return handicap
    exact = handicap.exact * Fraction(DAILY_MULTIPLIER) * Fraction(daily.factor or 1)
    return replace(handicap, exact=exact, daily=daily)


def before_allowance(course_handicap: Fraction, options: RegionalOptions) -> Fraction:
    """The figure that an allowance is a percentage of."""
    return Fraction(whole(course_handicap)) if options.rounding is AllowanceRounding.BEFORE else course_handicap


def playing_handicap(handicap: CourseHandicap, percent: int, options: RegionalOptions) -> int:
    return whole(before_allowance(handicap.exact, options) * percent / 100)
