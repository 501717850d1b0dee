"""An exceptional four-ball score, as Britain, Ireland and Australia put one on a handicap record.

Four-ball: two partners each play their own ball, and the better score counts for the pair on each hole. So a player
    often picks up, and has no full card of their own.
Points: Stableford points. A hole is worth 2 for a net par, one more for each stroke better, and one fewer for each
    stroke worse, down to 0. A golfer who plays to their handicap scores 36.

Where the pair did very well and one player did much of the work, the gaps in that player's card are filled in from the
partner's points, and the total becomes an adjusted score. A pair that is 6 under par has at least 42 points, so points
decide for every format.
"""

from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto

from handicaps.rules.arithmetic import whole
from handicaps.rules.scoring import HoleScores

FOUR_BALL_HOLES = 18
FEWEST_PAIR_POINTS = 42
FEWEST_HOLES_COUNTED = 9
POINTS_TO_HANDICAP = 36
# What a player is given on a hole where the partner's score counted, by whether that was a net par or better.
BESIDE_A_PAR, BESIDE_A_BOGEY = Decimal("1.5"), Decimal(1)
_POINTS_FOR_PAR = 2


class FourBallOutcome(Enum):
    """Whether the score is exceptional, or else the first test that it fails."""

    EXCEPTIONAL = auto()
    PAIR_TOO_LOW = auto()
    TOO_FEW_HOLES = auto()
    TOTAL_TOO_LOW = auto()


@dataclass(frozen=True, slots=True)
class FourBallCard:
    """One player's part in a four-ball. Each tuple has an item for each hole, and a hole with no score has 0 points.

    `points` and `partner_points` are off the playing handicaps, and `full_points` off the whole `course_handicap`.
    """

    par: int
    course_handicap: int
    scores: HoleScores
    points: tuple[int, ...]
    partner_points: tuple[int, ...]
    full_points: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class FourBallScore:
    """The working. The three tuples share out the holes, counted from 0, by whose score counted there."""

    card: FourBallCard
    pair_points: int
    counted: tuple[int, ...]
    beside_a_par: tuple[int, ...]
    beside_a_bogey: tuple[int, ...]

    @property
    def own_points(self) -> int:
        """The holes that counted are scored again off the full course handicap (choice)."""
        return sum(self.card.full_points[hole] for hole in self.counted)

    @property
    def total(self) -> Decimal:
        return self.own_points + BESIDE_A_PAR * len(self.beside_a_par) + BESIDE_A_BOGEY * len(self.beside_a_bogey)

    @property
    def outcome(self) -> FourBallOutcome:
        if self.pair_points < FEWEST_PAIR_POINTS:
            return FourBallOutcome.PAIR_TOO_LOW
        if len(self.counted) < FEWEST_HOLES_COUNTED:
            return FourBallOutcome.TOO_FEW_HOLES
        return FourBallOutcome.TOTAL_TOO_LOW if self.total < POINTS_TO_HANDICAP else FourBallOutcome.EXCEPTIONAL

    @property
    def adjusted(self) -> int | None:
        """The score for the record, which only an exceptional one has."""
        if self.outcome is not FourBallOutcome.EXCEPTIONAL:
            return None
        return self.card.par + self.card.course_handicap + POINTS_TO_HANDICAP - whole(self.total)


def score_four_ball(card: FourBallCard) -> FourBallScore:
    """A hole on which the partners tie counts for both, even if neither has a point (choice)."""
    counted, beside_a_par, beside_a_bogey = [], [], []
    for hole, (own, partners) in enumerate(zip(card.points, card.partner_points, strict=True)):
        if own >= partners:
            counted.append(hole)
        elif partners >= _POINTS_FOR_PAR:
            beside_a_par.append(hole)
        else:
            beside_a_bogey.append(hole)
    pair_points = sum(map(max, card.points, card.partner_points))
    return FourBallScore(card, pair_points, tuple(counted), tuple(beside_a_par), tuple(beside_a_bogey))
