"""What is happening in a competition, found from its scores and the order in which they came in.

A *feat* is a gross score that is worth telling the field about. A *birdie* is one under par, an *eagle* two under and
an *albatross* three or more. A *two* is a score of 2, for which many clubs have a prize. An *arrival* is a number that
rises with each score that comes in. Nothing is remembered, so a score that is corrected takes its news with it.
"""

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from matches.rules.game import Status
from matches.rules.lines import scores_that_count
from matches.rules.result import GolfResult

# When each score came in, by its ball's key and its slot.
Arrivals = Mapping[tuple[str, int], int]


class FeatKind(Enum):
    HOLE_IN_ONE = auto()
    ALBATROSS = auto()
    EAGLE = auto()
    EAGLE_TWO = auto()
    TWO = auto()
    BIRDIE = auto()


class Feat(NamedTuple):
    arrival: int
    side: int
    name: str
    hole: int
    kind: FeatKind


class HoleCounted(NamedTuple):
    """What one hole added to a side's score, lower being better."""

    arrival: int
    side: int
    added: int


class Progress(NamedTuple):
    """A side's score, lower being better, and how many holes it has played."""

    score: int
    thru: int


def feat_kind(score: int | None, par: int) -> FeatKind | None:
    if not score or score >= par:
        return None
    if score == 1:
        return FeatKind.HOLE_IN_ONE
    if par - score >= 3:
        return FeatKind.ALBATROSS
    if par - score == 2:
        return FeatKind.EAGLE_TWO if score == 2 else FeatKind.EAGLE
    return FeatKind.TWO if score == 2 else FeatKind.BIRDIE


def feats_on(result: GolfResult, arrivals: Arrivals) -> list[Feat]:
    """A disqualified player's scores do not stand, so they have none."""
    feats = []
    for line in result.lines:
        ball = line.ball
        if ball.status is Status.DISQUALIFIED:
            continue
        for hole in line.played:
            if kind := feat_kind(hole.score, hole.par):
                arrival = arrivals.get((ball.key, hole.slot), 0)
                feats.append(Feat(arrival, ball.side, ball.name, result.game.hole_number(hole.slot), kind))
    return feats


def holes_counted(result: GolfResult, arrivals: Arrivals) -> list[HoleCounted]:
    """For a format that is played against the course. A side's hole arrives with the last of its balls."""
    game = result.game
    counted = []
    for side in result.sides:
        balls = [line.ball for line in side.lines]
        pars_a_hole = scores_that_count(game.terms.pairing, len(balls))
        for slot, value in enumerate(side.values):
            if value is None:
                continue
            added = value - pars_a_hole * game.lowest_pars[slot] if game.terms.format.counts_strokes else -value
            arrival = max(arrivals.get((ball.key, slot), 0) for ball in balls)
            counted.append(HoleCounted(arrival, balls[0].side, added))
    return counted


def lead_taken_at(leader: int, now: Mapping[int, Progress], newest_first: Iterable[HoleCounted]) -> int | None:
    """The arrival since which `leader` has been alone in front, or None if that is from before these holes.

    The holes are taken back one at a time, until the leader is no longer ahead of everyone who had begun.
    """
    sides = dict(now)
    for hole in newest_first:
        if hole.side not in sides:
            continue
        was = sides[hole.side]
        sides[hole.side] = Progress(was.score - hole.added, was.thru - 1)
        # Only the side that changed can have come level, unless it is the leader that changed.
        rivals = sides if hole.side == leader else [hole.side]
        ahead = sides[leader]
        if not ahead.thru or any(
            side != leader and sides[side].thru and sides[side].score <= ahead.score for side in rivals
        ):
            return hole.arrival
    return None
