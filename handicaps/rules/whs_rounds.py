"""From a card to a score differential: Rules of Handicapping (2024), Rules 3, 5.1 and 6.1.

Net double bogey: this system's hole limit. It is par, plus 2, plus the handicap strokes on the hole (Rule 3.1).
Expected score: the differential that a golfer of a given index makes on average. It stands in for holes that were
    not played, so that a round of 9 to 17 holes gives an eighteen-hole differential (Rule 3.2).
"""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from handicaps.rules.arithmetic import scaled
from handicaps.rules.layout import STANDARD_SLOPE, TeeRating, strokes_received
from handicaps.rules.scoring import (
    Adjusted,
    CourseHandicap,
    Nine,
    PlayedRound,
    RoundOutcome,
    ScoredRound,
    counting,
    differential,
    index_share,
    unadjusted,
    within_limits,
)

NET_DOUBLE_BOGEY = 2
MOST_OVER_PAR = 5
PCC_RANGE = range(-1, 4)

# The governing bodies do not publish the expected score. This line fits the German federation's table.
EXPECTED_PER_STROKE = Decimal("0.52")
EXPECTED_AT_SCRATCH = Decimal("1.2")


def course_handicap(index: Decimal, rating: TeeRating) -> CourseHandicap | None:
    """Rule 6.1."""
    if rating.par is None:
        return None
    share = index_share(index, rating.holes)
    exact = scaled(share, rating.slope, STANDARD_SLOPE) + Fraction(rating.rating - rating.par)
    return CourseHandicap(index, share, rating, exact)


def hole_limit(par: int, strokes: int | None) -> int:
    """Rule 3.1. `strokes` is None with no index. Four strokes on a hole means a handicap over 54."""
    if strokes is None:
        return par + MOST_OVER_PAR
    return par + min(NET_DOUBLE_BOGEY + strokes, MOST_OVER_PAR)


def expected_nine(index: Decimal) -> Fraction:
    return Fraction(EXPECTED_PER_STROKE * index + EXPECTED_AT_SCRATCH)


def score(played: PlayedRound, index: Decimal | None) -> ScoredRound:
    rating = played.layout.rating
    handicap = None if index is None else course_handicap(index, rating)
    adjusted = _adjust(played, handicap)
    scored = ScoredRound(played, index, handicap, adjusted, RoundOutcome.COUNTS)

    if rating.holes not in (9, 18):
        return replace(scored, outcome=RoundOutcome.OTHER_LENGTH)
    if played.holes_played < 9:
        return replace(scored, outcome=RoundOutcome.TOO_FEW_HOLES)
    if played.official_differential is not None:
        return counting(scored, Fraction(played.official_differential))
    if rating.holes == 9:
        scored = replace(scored, nine=_nine(adjusted.total, rating, played.pcc))
        return replace(scored, outcome=RoundOutcome.WAITING) if index is None else with_expected(scored, index)
    if not played.complete:
        return _ten_to_seventeen(scored)
    return counting(scored, differential(adjusted.total, rating, played.pcc))


def with_expected(scored: ScoredRound, index: Decimal) -> ScoredRound:
    """Fill the holes not played with the score expected of this index, rounding once (Rules 3.2, 5.1b)."""
    assert scored.nine
    nine = replace(scored.nine, index=index, expected=scaled(expected_nine(index), 18 - scored.played.holes_played, 9))
    return counting(replace(scored, nine=nine), nine.differential + nine.over_par_elsewhere + nine.expected)


def _adjust(played: PlayedRound, handicap: CourseHandicap | None) -> Adjusted:
    if not played.limitable:
        return unadjusted(played)
    pars = played.layout.pars
    if handicap is None:
        return within_limits(played.scores_for_record, [hole_limit(par, None) for par in pars])
    strokes = strokes_received(handicap.strokes, played.layout.stroke_indexes)
    return within_limits(played.scores_for_record, list(map(hole_limit, pars, strokes)), strokes)


def _nine(adjusted: int, rating: TeeRating, pcc: int) -> Nine:
    return Nine(rating, adjusted, differential(adjusted, rating, Decimal(pcc) / 2))


def _ten_to_seventeen(scored: ScoredRound) -> ScoredRound:
    """Rule 3.2. The official arithmetic is not public, so this is an estimate of our own (choice)."""
    played, counted = scored.played, scored.adjusted.counted
    if not counted or not played.layout.nines:
        return replace(scored, outcome=RoundOutcome.NEEDS_HOLE_SCORES)
    halves = slice(0, 9), slice(9, 18)
    side = next((side for side, half in enumerate(halves) if None not in counted[half]), None)
    if side is None:
        return replace(scored, outcome=RoundOutcome.NEEDS_COMPLETE_NINE)
    if scored.handicap is None:
        return replace(scored, outcome=RoundOutcome.NEEDS_INDEX)

    rest = halves[1 - side]
    over_par = sum(score - par for score, par in zip(counted[rest], played.layout.pars[rest], strict=True) if score)
    nine = _nine(sum(filter(None, counted[halves[side]])), played.layout.nines[side], played.pcc)
    return with_expected(replace(scored, nine=replace(nine, over_par_elsewhere=over_par)), scored.handicap)
