"""What a side that is still out on the course can expect.

To *par in* is to take par on every hole that is left. Where there are handicaps that is *net par*, which is par and the
strokes received on the hole (choice). Gross pars would promise a high handicapper a score that they will never make.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from heapq import nsmallest

from matches.rules.field import FieldStanding, returns_of
from matches.rules.game import Ball, GolfGame
from matches.rules.lines import BallLine, scores_that_count
from matches.rules.result import GolfResult, Side, play


def added_by_parring_in(result: GolfResult) -> dict[int, int]:
    """For each side that has holes left to play, what pars would add to its score, lower being better."""
    game = result.game
    still_out = [side for side in result.sides if side.thru < game.holes and not side.status]
    if not still_out:
        return {}
    parred = {line.ball.key: _parred_in(line, side) for side in still_out for line in side.lines}
    now = returns_of(result)
    then = returns_of(play(replace(game, balls=tuple(parred.get(ball.key, ball) for ball in game.balls))))
    numbers = [side.lines[0].ball.side for side in still_out]
    return {number: then[number].entrant.score - now[number].entrant.score for number in numbers}


def _parred_in(line: BallLine, side: Side) -> Ball:
    """A blank on a hole that a partner's score has already settled stays blank."""
    scores = []
    for hole in line.holes:
        is_to_play = hole.score is None and side.holes[hole.slot].open and not line.ball.status
        scores.append(hole.par + hole.strokes if is_to_play else hole.score)
    return replace(line.ball, scores=tuple(scores))


def par_of_a_side(game: GolfGame) -> int:
    """The strokes in which a side goes round in level par."""
    # Sides whose scores are added are always pairs.
    return scores_that_count(game.terms.pairing, balls=2) * sum(game.lowest_pars)


def scores_to_lead(best_first: Sequence[FieldStanding], by_parring_in: Mapping[int, int]) -> dict[int, int]:
    """For each placed side that is not alone in front, one better than the best of the others if they all par in.

    Points grow with every hole, so a rival's total from part of the way round would be no target for a whole one.
    """
    placed = [each for each in best_first if each.place]
    best_two = nsmallest(2, ((each.score + by_parring_in.get(each.side, 0), each.side) for each in placed))
    return {
        each.side: next(score for score, rival in best_two if rival != each.side) - 1
        for each in placed
        if each.place and (each.place.number > 1 or each.place.shared)
    }
