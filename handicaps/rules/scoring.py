"""One round: what was played, and what a handicap system made of it.

Gross score: every stroke taken.
Picked up: the golfer gave up on a hole, so it has no number of strokes.
Hole limit: the most that one hole can count for a handicap (WHS Rule 3.1).
Adjusted score: the total once each hole is cut to its limit.
Differential: how far the adjusted score is over the course rating, scaled to a course of standard slope, so that
    rounds on different courses can be compared (WHS Rule 5.1).
PCC: the playing conditions adjustment, from -1 to +3, which allows for an unusually easy or hard day.
Index: a handicap that belongs to no course, and is for eighteen holes.
Course handicap: the strokes that a handicap is worth from one tee (WHS Rule 6.1).
Playing handicap: the course handicap times a competition's allowance, which is a percentage (WHS Rule 6.2).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import Enum, StrEnum, auto
from fractions import Fraction

from handicaps.rules.arithmetic import Exact, scaled, tenth, whole
from handicaps.rules.layout import STANDARD_SLOPE, TeeLayout, TeeRating

# A hole's score is a number of strokes, PICKED_UP, or None for a hole not played.
PICKED_UP = 0
HIGHEST_HOLE_SCORE = 30
HoleScores = tuple[int | None, ...]
# An unsaved round comes last among its day's, as it will once it is saved.
DRAFT_ID = 2**63


class Hold(StrEnum):
    """What keeps a round from counting, whatever its scores. See `attestation.py`. The values are stored."""

    UNSIGNED = "unsigned"
    UNREGISTERED = "unregistered"
    DISMISSED = "dismissed"


@dataclass(frozen=True, slots=True)
class PlayedRound:
    """A round, with either `scores` or a `total` that is taken as already adjusted.

    `likely_scores` is empty unless a hole that was picked up has one: see `most_likely.py`.
    """

    id: int
    day: date
    layout: TeeLayout
    holes_played: int
    scores: HoleScores = ()
    total: int | None = None
    pcc: int = 0
    official_differential: Decimal | None = None
    likely_scores: HoleScores = ()
    hold: Hold | None = None

    @property
    def scores_for_record(self) -> HoleScores:
        """What the hole limits apply to: the scores, with a most likely score in place of each pick-up that has one."""
        if not self.likely_scores:
            return self.scores
        holes = zip(self.scores, self.likely_scores, strict=True)
        return tuple(likely if likely and score == PICKED_UP else score for score, likely in holes)

    @property
    def complete(self) -> bool:
        return self.holes_played == self.layout.rating.holes

    @property
    def limitable(self) -> bool:
        """Hole limits need hole scores, and pars to measure them against."""
        return bool(self.scores and self.layout.pars)


@dataclass(frozen=True, slots=True)
class PlayerSex:
    """A player whose own is not known is taken for a woman only on a women's tee (choice)."""

    is_woman: bool
    is_known: bool = True


@dataclass(frozen=True, slots=True)
class DailyScaling:
    """How a course handicap became Australia's Daily Handicap. `factor` is the one for men or women, if any is used."""

    factor: Decimal | None
    sex: PlayerSex


@dataclass(frozen=True, slots=True)
class CourseHandicap:
    """`share` is the part of the handicap that these holes take: all of it, half of it, or pro rata."""

    handicap: Decimal
    share: Exact
    rating: TeeRating
    exact: Fraction
    daily: DailyScaling | None = None

    @property
    def strokes(self) -> int:
        return whole(self.exact)

    def allowed(self, percent: Exact) -> Fraction:
        return self.exact * Fraction(percent) / 100

    def playing(self, percent: Exact) -> int:
        """The playing handicap: the allowance applies to the unrounded figure (WHS Rule 6.2)."""
        return whole(self.allowed(percent))


@dataclass(frozen=True, slots=True)
class Adjusted:
    """The card after hole limits. The tuples are empty for a total, or where no limit applies."""

    total: int
    counted: HoleScores = ()
    limits: tuple[int, ...] = ()
    strokes: tuple[int, ...] = ()


class RoundOutcome(Enum):
    """Whether a round gives a differential, or else why not."""

    COUNTS = auto()
    WAITING = auto()
    FIRST_OF_PAIR = auto()
    TOO_FEW_HOLES = auto()
    OTHER_LENGTH = auto()
    UNFINISHED = auto()
    NEEDS_HOLE_SCORES = auto()
    NEEDS_INDEX = auto()
    NEEDS_COMPLETE_NINE = auto()
    # It would count, but for its `hold`.
    HELD = auto()


@dataclass(frozen=True, slots=True)
class Nine:
    """How a complete nine became a differential for eighteen holes."""

    rating: TeeRating
    adjusted: int
    differential: Fraction
    index: Decimal | None = None
    expected: Fraction = Fraction(0)
    over_par_elsewhere: int = 0


@dataclass(frozen=True, slots=True)
class ScoredRound:
    """A round with its working. `handicap` is the one held that morning, and `exact` the unrounded differential."""

    played: PlayedRound
    handicap: Decimal | None
    course_handicap: CourseHandicap | None
    adjusted: Adjusted
    outcome: RoundOutcome
    exact: Fraction | None = None
    differential: Decimal | None = None
    nine: Nine | None = None
    paired_with: "ScoredRound | None" = None
    reduction: int = 0
    reduction_cancelled: bool = False

    @property
    def estimated(self) -> bool:
        """Whether the differential rests on a halved rating, or on our own arithmetic for 10 to 17 holes."""
        if self.differential is None or self.played.official_differential is not None:
            return False
        return self.played.layout.rating.estimated or not self.played.complete


def counting(scored: ScoredRound, exact: Fraction) -> ScoredRound:
    """The round as one that counts, with this unrounded differential."""
    return replace(scored, outcome=RoundOutcome.COUNTS, exact=exact, differential=tenth(exact))


def held_back(scored: ScoredRound) -> ScoredRound:
    """For a round that has a hold. One that could not count in any case keeps that reason."""
    if scored.outcome not in (RoundOutcome.COUNTS, RoundOutcome.WAITING):
        return scored
    return replace(scored, outcome=RoundOutcome.HELD, exact=None, differential=None, nine=None)


def index_share(index: Decimal, holes: int) -> Exact:
    """The part of an index that these holes take. Sizes other than nine take it pro rata (choice)."""
    if holes == 18:
        return index
    if holes == 9:
        return tenth(index / 2)
    return scaled(index, holes, 18)


def unadjusted(played: PlayedRound) -> Adjusted:
    return Adjusted(played.total or sum(filter(None, played.scores)))


def within_limits(scores: HoleScores, limits: Sequence[int], strokes: Sequence[int] = ()) -> Adjusted:
    """Cut each hole to its limit. A hole picked up counts as the limit."""
    counted: list[int | None] = []
    for score, limit in zip(scores, limits, strict=True):
        if score is not None and (score == PICKED_UP or score > limit):
            counted.append(limit)
        else:
            counted.append(score)
    return Adjusted(sum(filter(None, counted)), tuple(counted), tuple(limits), tuple(strokes))


def differential(adjusted: int, rating: TeeRating, pcc: int | Decimal = 0) -> Fraction:
    """Unrounded. WHS Rule 5.1, and USGA section 10-1 with no PCC."""
    return scaled(adjusted - rating.rating - pcc, STANDARD_SLOPE, rating.slope)
