"""A golfer's scoring, taken apart. No rule book governs it, and no handicap depends on it.

Eagle, birdie, bogey and double bogey: two under par, one under, one over and two over, on one hole.
Outing: a round, with the course that it was on and its putts.

A hole picked up counts as its limit, so that giving up flatters no average (choice).
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

from handicaps.rules.arithmetic import tenth, whole
from handicaps.rules.scoring import PICKED_UP, ScoredRound

# One lucky visit should not make a best hole.
FEWEST_VISITS = 3
# How many of the best rounds, and of the best and worst holes, are listed.
LISTED = 3


class HoleResult(Enum):
    """The values are strokes over par."""

    EAGLE_OR_BETTER = -2
    BIRDIE = -1
    PAR = 0
    BOGEY = 1
    DOUBLE_BOGEY = 2
    WORSE = 3
    PICKED_UP = None


@dataclass(frozen=True, slots=True)
class GolfOuting:
    """`numbers` are the course's own numbers for the holes on the card. `course` is blank for an away round."""

    scored: ScoredRound
    course: str
    numbers: Sequence[int]
    putts: int | None = None
    hole_putts: Sequence[int | None] = ()
    # Its total was worked out from a four-ball, so it is no score that the golfer made.
    from_four_ball: bool = False

    @property
    def holes(self) -> Iterator["PlayedHole"]:
        played = self.scored.played
        for number, par, score, counted in zip(
            self.numbers, played.layout.pars, played.scores, self.scored.adjusted.counted, strict=False
        ):
            if score is not None and counted is not None:
                yield PlayedHole(self.course, number, par, score or counted, score == PICKED_UP)

    @property
    def strokes(self) -> int:
        played = self.scored.played
        return sum(hole.strokes for hole in self.holes) if played.limitable else self.scored.adjusted.total


class PlayedHole(NamedTuple):
    course: str
    number: int
    par: int
    strokes: int
    picked_up: bool

    @property
    def result(self) -> HoleResult:
        if self.picked_up:
            return HoleResult.PICKED_UP
        over_par = self.strokes - self.par
        return HoleResult(max(HoleResult.EAGLE_OR_BETTER.value, min(over_par, HoleResult.WORSE.value)))


class Average(NamedTuple):
    """`of` is a par, or a number of holes."""

    of: int
    value: Decimal
    times: int


class ResultShare(NamedTuple):
    result: HoleResult
    times: int
    percent: int


class HoleAverage(NamedTuple):
    course: str
    number: int
    over_par: Decimal
    times: int


@dataclass(frozen=True, slots=True)
class Analysis:
    by_length: list[Average]
    by_par: list[Average]
    shares: list[ResultShare]
    putts_a_hole: Decimal | None
    putts_a_round: Decimal | None
    holes_putted: int
    best_rounds: list[GolfOuting]
    best_holes: list[HoleAverage]
    worst_holes: list[HoleAverage]


def hundredth(total: int, count: int) -> Decimal:
    return Decimal(whole(Fraction(100 * total, count))).scaleb(-2)


def analyse_outings(outings: Sequence[GolfOuting]) -> Analysis:
    holes = [hole for outing in outings for hole in outing.holes]
    by_length = _finished_by_length(outings)
    putts, holes_putted = _putts(outings)
    best_first = _rank_holes(holes)
    listed = min(LISTED, len(best_first) // 2)
    return Analysis(
        by_length=[_average_round(length, rounds) for length, rounds in by_length.items()],
        by_par=_averages_by_par(holes),
        shares=_shares(holes),
        putts_a_hole=hundredth(putts, holes_putted) if holes_putted else None,
        putts_a_round=tenth(Fraction(18 * putts, holes_putted)) if holes_putted else None,
        holes_putted=holes_putted,
        best_rounds=[outing for rounds in by_length.values() for outing in _best(rounds)],
        best_holes=best_first[:listed],
        worst_holes=best_first[::-1][:listed],
    )


def best_ever(outings: Sequence[GolfOuting]) -> list[PlayedHole]:
    """The best score on each hole of one course."""
    holed = (hole for outing in outings for hole in outing.holes if not hole.picked_up)
    worst_first = sorted(holed, key=lambda hole: hole.strokes, reverse=True)
    return sorted({hole.number: hole for hole in worst_first}.values())


def _finished_by_length(outings: Sequence[GolfOuting]) -> dict[int, list[GolfOuting]]:
    """By the number of holes, from the most."""
    by_length = defaultdict(list)
    for outing in outings:
        if outing.scored.played.complete:
            by_length[outing.scored.played.holes_played].append(outing)
    return {length: by_length[length] for length in sorted(by_length, reverse=True)}


def _average_round(length: int, outings: Sequence[GolfOuting]) -> Average:
    strokes = sum(outing.strokes for outing in outings)
    return Average(length, tenth(Fraction(strokes, len(outings))), len(outings))


def _averages_by_par(holes: Sequence[PlayedHole]) -> list[Average]:
    by_par = defaultdict(list)
    for hole in holes:
        by_par[hole.par].append(hole.strokes)
    return [Average(par, hundredth(sum(scores), len(scores)), len(scores)) for par, scores in sorted(by_par.items())]


def _shares(holes: Sequence[PlayedHole]) -> list[ResultShare]:
    if not holes:
        return []
    times = Counter(hole.result for hole in holes)
    return [ResultShare(each, times[each], whole(Fraction(100 * times[each], len(holes)))) for each in HoleResult]


def _best(outings: Sequence[GolfOuting]) -> list[GolfOuting]:
    holed_out = [each for each in outings if PICKED_UP not in each.scored.played.scores and not each.from_four_ball]

    def over_par(outing: GolfOuting) -> Decimal | int:
        rating = outing.scored.played.layout.rating
        return outing.strokes - (rating.par or rating.rating)

    return sorted(holed_out, key=over_par)[:LISTED]


def _putts(outings: Sequence[GolfOuting]) -> tuple[int, int]:
    """Putts, and the holes that they were counted on."""
    putts = holes = 0
    for outing in outings:
        counted = [count for count in outing.hole_putts if count is not None]
        if counted:
            putts, holes = putts + sum(counted), holes + len(counted)
        elif outing.putts is not None:
            putts, holes = putts + outing.putts, holes + outing.scored.played.holes_played
    return putts, holes


def _rank_holes(holes: Sequence[PlayedHole]) -> list[HoleAverage]:
    visits = defaultdict(list)
    for hole in holes:
        if hole.course:
            visits[hole.course, hole.number].append(hole.strokes - hole.par)
    often = [place for place, overs in visits.items() if len(overs) >= FEWEST_VISITS]
    often.sort(key=lambda place: (Fraction(sum(visits[place]), len(visits[place])), place))
    averages = []
    for course, number in often:
        overs = visits[course, number]
        averages.append(HoleAverage(course, number, hundredth(sum(overs), len(overs)), len(overs)))
    return averages
