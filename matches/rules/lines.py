"""Each ball's line of the card, and what a side makes of its balls on a hole.

A *line* is one ball's row of scores. A hole's *stroke index* ranks it among the others, and decides on which holes
handicap strokes fall. *Putts* are the strokes taken on the green. `formats.py` and `game.py` define the other terms.
Where scores are added, one partner's pick-up leaves the side with no total, and loses the hole (choice).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from handicaps.rules.scoring import PICKED_UP
from matches.rules.allowances import Allowance
from matches.rules.formats import Format, lowest_of, maximum_score
from matches.rules.game import Ball, GolfGame, Pairing, Status, Terms, at
from matches.rules.match_play import HALVED


@dataclass(frozen=True, slots=True)
class BallHole:
    """One ball on one hole. `gross` is the score as it counts, so None for a pick-up unless that has a cap.

    A blank is `awaited` unless the ball is out of the game, or its partner's score is enough.
    """

    slot: int
    par: int
    stroke_index: int
    strokes: int
    score: int | None
    putts: int | None
    gross: int | None
    points: int | None
    awaited: bool

    @property
    def net(self) -> int | None:
        return None if self.gross is None else self.gross - self.strokes


@dataclass(frozen=True, slots=True)
class BallLine:
    ball: Ball
    allowance: Allowance
    holes: tuple[BallHole, ...]

    @property
    def played(self) -> list[BallHole]:
        """Extra holes settle a match, and belong to no total."""
        return [hole for hole in self.holes[: len(self.ball.layout.pars)] if hole.score is not None]

    @property
    def gross(self) -> int | None:
        return total([hole.gross for hole in self.played])

    @property
    def net(self) -> int | None:
        return total([hole.net for hole in self.played])

    @property
    def pars(self) -> int:
        return len([hole for hole in self.played if hole.score == hole.par])

    @property
    def birdies(self) -> int:
        """Or better."""
        return len([hole for hole in self.played if hole.score and hole.score < hole.par])

    @property
    def bogeys(self) -> int:
        return len([hole for hole in self.played if hole.score == hole.par + 1])

    @property
    def putts(self) -> int | None:
        return total([hole.putts for hole in self.played if hole.putts is not None])


class SideHole(NamedTuple):
    """A side on one hole. While `open`, a missing score could still better it. Closed with no net, it picked up."""

    net: int | None
    gross: int | None
    points: int | None
    open: bool
    picked_up: bool = False


def total(values: Sequence[int | None]) -> int | None:
    """None where there is nothing to add, or a hole has no figure."""
    if not values or None in values:
        return None
    return sum(filter(None, values))


def line_of(game: GolfGame, ball: Ball, allowance: Allowance, slots: Sequence[int]) -> BallLine:
    """`slots` are all of the game's, in playing order."""
    awaited = _awaited(game, ball, slots)
    holes = []
    for slot in range(len(slots)):
        ground = game.ground(slot)
        score = at(ball.scores, slot)
        par = ball.layout.pars[ground]
        strokes = allowance.by_hole[ground]
        gross, points = _gross_and_points(game.terms, score, par, strokes)
        hole = BallHole(
            slot=slot,
            par=par,
            stroke_index=ball.layout.stroke_indexes[ground],
            strokes=strokes,
            score=score,
            putts=at(ball.putts, slot),
            gross=gross,
            points=points,
            awaited=score is None and slot in awaited,
        )
        holes.append(hole)
    return BallLine(ball, allowance, tuple(holes))


def _gross_and_points(terms: Terms, score: int | None, par: int, strokes: int) -> tuple[int | None, int | None]:
    if score is None:
        return None, None
    if terms.format is Format.MAXIMUM:
        cap = maximum_score(terms.cap, par, strokes)
        return (cap if score == PICKED_UP else min(score, cap)), None
    gross = None if score == PICKED_UP else score
    points_against_par = terms.format.definition.points_against_par
    if points_against_par is None:
        return gross, None
    net = None if gross is None else gross - strokes
    return gross, points_against_par(par, net)


def counting_holes(terms: Terms, side: Sequence[BallLine], slot: int) -> list[BallHole]:
    """The balls that count for a side on a hole.

    In a better-ball a disqualified partner's does not. Where theirs was the only score, the other has picked up.
    """
    holes = [line.holes[slot] for line in side]
    allowed = [line.holes[slot] for line in side if line.ball.status is not Status.DISQUALIFIED]
    if terms.pairing is not Pairing.BETTERBALL or len(allowed) in (0, len(holes)):
        return holes
    if any(hole.score is not None or hole.awaited for hole in allowed):
        return allowed
    return [_picked_up(terms, hole) for hole in allowed]


def _picked_up(terms: Terms, hole: BallHole) -> BallHole:
    gross, points = _gross_and_points(terms, PICKED_UP, hole.par, hole.strokes)
    return replace(hole, score=PICKED_UP, gross=gross, points=points)


def _awaited(game: GolfGame, ball: Ball, slots: Sequence[int]) -> set[int]:
    """In a better-ball one score is enough, so a partner is waited for only until the group moves on."""
    if ball.status not in (Status.PLAYING, Status.CONCEDED):
        return set()
    if game.terms.pairing is not Pairing.BETTERBALL:
        return set(slots)
    partners = [other for other in game.balls if other.side == ball.side]
    awaited = {slot for slot in slots if all(at(other.scores, slot) is None for other in partners)}
    if not game.finished and any(score is not None for score in ball.scores):
        reached = [slot for slot in slots if any(at(other.scores, slot) is not None for other in game.balls)]
        awaited.update(reached[-1:])
    return awaited


def scores_that_count(pairing: Pairing, balls: int) -> int:
    """How many of a side's scores count on each hole, and so how many pars it is measured against."""
    return balls if pairing is Pairing.ADDITIVE else 1


def side_hole(pairing: Pairing, holes: Sequence[BallHole]) -> SideHole:
    is_open = any(hole.awaited for hole in holes)
    if pairing is Pairing.ADDITIVE:
        return SideHole(
            net=total([hole.net for hole in holes]),
            gross=total([hole.gross for hole in holes]),
            points=total([hole.points for hole in holes]),
            open=is_open,
            picked_up=any(hole.gross is None and not hole.awaited for hole in holes),
        )
    best = min((hole for hole in holes if hole.gross), key=lambda hole: (hole.net, hole.gross), default=None)
    points = max((hole.points for hole in holes if hole.points is not None), default=None)
    if best is None:
        return SideHole(net=None, gross=None, points=points, open=is_open, picked_up=not is_open)
    return SideHole(net=best.net, gross=best.gross, points=points, open=is_open)


def settled_nets(sides: Sequence[SideHole]) -> list[int | None] | None:
    """The sides' nets, or None while a missing score could change their order."""
    nets = [side.net for side in sides]
    waiting = [number for number, side in enumerate(sides) if side.open and not side.picked_up]
    if not waiting:
        return nets
    # A side that already has the sole lowest score can only get lower.
    if len(waiting) == 1 and lowest_of(nets) == waiting and nets[waiting[0]] is not None:
        return nets
    return None


def hole_winner(sides: Sequence[SideHole]) -> int | None:
    """For two sides: the winner, HALVED, or None while pending. Picking up concedes, even to a blank."""
    if sides[0].picked_up != sides[1].picked_up:
        return 1 if sides[0].picked_up else 0
    nets = settled_nets(sides)
    if nets is None:
        return None
    lowest = lowest_of(nets)
    return lowest[0] if len(lowest) == 1 else HALVED
