"""Who gets how many strokes: Rules of Handicapping (2024), Rule 6.2 and Appendix C.

Weaker players take *strokes* off their scores, so that anyone can win. A *course handicap* is how many a player needs
on one tee, the set of markers that they play from. The *allowance* is the percentage of that which a game gives, and
the rounded result is the *playing handicap*. A *scratch* player gets none. In a head-to-head game the lowest handicap
gets none, and the others get the allowance of their difference from it (choice).

The club's regional options can round a course handicap before its allowance, replace the usual allowances, and read a
four-ball match in either of two other ways.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from handicaps.rules.arithmetic import whole
from handicaps.rules.layout import strokes_received
from handicaps.rules.regional_strokes import before_allowance
from handicaps.rules.regions import FourballStrokes
from matches.rules.formats import Format
from matches.rules.game import Ball, Pairing, Terms

# The percentage of each partner's course handicap, lowest first, by pairing and number of players.
WEIGHTS = {
    (Pairing.FOURSOMES, 2): (50, 50),
    (Pairing.GREENSOMES, 2): (60, 40),
    (Pairing.SCRAMBLE, 2): (35, 15),
    (Pairing.SCRAMBLE, 3): (30, 20, 10),
    (Pairing.SCRAMBLE, 4): (25, 20, 15, 10),
}


@dataclass(frozen=True, slots=True)
class Allowance:
    """A ball's strokes and how they came about.

    `weighted` has each player's percentage and course handicap, which add up to the ball's `full` handicap.
    `for_par` is the strokes added for a tee with a higher par. Head to head, `base` is compared with the `lowest`.
    Only a four-ball match has a `reading`. `is_clubs_own` is for a percentage that the club's options gave.
    """

    percent: int
    weighted: tuple[tuple[int, Fraction], ...]
    full: Fraction
    for_par: int
    base: Fraction
    lowest: Fraction | None
    unrounded: Fraction
    strokes: int
    by_hole: tuple[int, ...]
    reading: FourballStrokes | None = None
    is_clubs_own: bool = False


def recommended(format: Format, pairing: Pairing) -> int:
    """For a one-ball side this applies to the side's handicap, which `WEIGHTS` has already scaled."""
    if pairing.one_ball or pairing is Pairing.ADDITIVE:
        # Appendix C has no figure for added scores against the course, so they take the match's (choice).
        return 100
    if pairing is Pairing.SINGLES:
        return format.definition.singles_allowance
    return format.definition.betterball_allowance


def percent_of(terms: Terms) -> int:
    """The allowance that a game is played with."""
    if terms.allowance is not None:
        return terms.allowance
    own = clubs_own_percent(terms)
    return recommended(terms.format, terms.pairing) if own is None else own


def clubs_own_percent(terms: Terms) -> int | None:
    """What the club has put in place of the recommended allowance for this sort of game, if anything."""
    options, is_match = terms.options, terms.format.head_to_head
    if terms.pairing is Pairing.SINGLES:
        return options.singles_match_allowance if is_match else options.singles_allowance
    if terms.pairing is Pairing.BETTERBALL:
        return options.fourball_match_allowance if is_match else options.fourball_allowance
    return None


def allowances(terms: Terms, balls: Sequence[Ball], field_par: int = 0) -> list[Allowance]:
    """`field_par` is the lowest par in use, where there are more balls in play than these."""
    percent = percent_of(terms)
    lowest_par = field_par or min(ball.par for ball in balls)
    own = [_own_allowance(terms, ball, percent, lowest_par) for ball in balls]
    if not terms.format.head_to_head:
        return own
    lowest = min(allowance.base for allowance in own)
    return [_off_the_lowest(allowance, ball, lowest) for allowance, ball in zip(own, balls, strict=True)]


def _own_allowance(terms: Terms, ball: Ball, percent: int, lowest_par: int) -> Allowance:
    """What a ball gets against the course, whoever else is playing."""
    weighted = _weighted(ball, terms)
    full = sum((handicap * weight / 100 for weight, handicap in weighted), Fraction(0))
    # Where net strokes are compared, a tee with a higher par needs the difference. Points already allow for it.
    compares_strokes = terms.format.counts_strokes or terms.format.head_to_head
    for_par = ball.par - lowest_par if compares_strokes and percent > 0 else 0
    is_fourball_match = terms.format.head_to_head and terms.pairing is Pairing.BETTERBALL
    reading = terms.options.fourball_strokes if is_fourball_match else None
    base = _compared(full + for_par, terms, percent, reading) if terms.format.head_to_head else full
    unrounded = full * percent / 100
    strokes = whole(unrounded) + for_par
    return Allowance(
        percent=percent,
        weighted=weighted,
        full=full,
        for_par=for_par,
        base=base,
        lowest=None,
        unrounded=unrounded,
        strokes=strokes,
        by_hole=strokes_received(strokes, ball.layout.stroke_indexes),
        reading=reading,
        is_clubs_own=terms.allowance is None and clubs_own_percent(terms) is not None,
    )


def _compared(handicap: Fraction, terms: Terms, percent: int, reading: FourballStrokes | None) -> Fraction:
    """A player's own handicap is usually rounded before it is compared. A shared ball's is rounded only afterwards."""
    if reading is FourballStrokes.EACH:
        return Fraction(whole(handicap * percent / 100))
    if reading is FourballStrokes.UNROUNDED or terms.pairing.one_ball:
        return handicap
    return Fraction(whole(handicap))


def _off_the_lowest(own: Allowance, ball: Ball, lowest: Fraction) -> Allowance:
    difference = own.base - lowest
    unrounded = difference if own.reading is FourballStrokes.EACH else difference * own.percent / 100
    strokes = whole(unrounded)
    by_hole = strokes_received(strokes, ball.layout.stroke_indexes)
    return replace(own, lowest=lowest, unrounded=unrounded, strokes=strokes, by_hole=by_hole)


def _weighted(ball: Ball, terms: Terms) -> tuple[tuple[int, Fraction], ...]:
    weights = WEIGHTS.get((terms.pairing, len(ball.handicaps)), (100,))
    handicaps = sorted(ball.handicaps)
    # One figure for a shared ball is the team's handicap, and any rounding of its players' has been done.
    if len(handicaps) > 1 or not terms.pairing.one_ball:
        handicaps = [before_allowance(each, terms.options) for each in handicaps]
    return tuple(zip(weights, handicaps, strict=True))
