"""One player's part in a four-ball, in Stableford points. `handicaps/rules/four_ball.py` judges it.

Points are worked out from the gross scores whatever the format, with the strokes that the game gave. A most likely
score earns none, since the hole was not finished.
"""

from handicaps.rules.four_ball import FourBallCard
from handicaps.rules.layout import strokes_received
from matches.rules.allowances import allowances
from matches.rules.formats import stableford
from matches.rules.game import Ball, GolfGame, Status, at


def four_ball_card(game: GolfGame, key: str, course_handicap: int) -> FourBallCard:
    """`course_handicap` is the player's whole one, with no allowance or limit."""
    # Strokes that make up for a tee's higher par are left out, because points allow for par already.
    playing = {
        ball.key: allowance.strokes - allowance.for_par
        for ball, allowance in zip(game.balls, allowances(game.terms, game.balls), strict=True)
    }
    own = next(ball for ball in game.balls if ball.key == key)
    partners = [
        _points(ball, playing[ball.key])
        for ball in game.balls
        if ball.side == own.side and ball is not own and ball.status is not Status.DISQUALIFIED
    ]
    slots = range(game.holes)
    return FourBallCard(
        par=sum(own.layout.pars),
        course_handicap=course_handicap,
        scores=tuple(at(own.scores, slot) for slot in slots),
        points=_points(own, playing[key]),
        partner_points=tuple(max((points[slot] for points in partners), default=0) for slot in slots),
        full_points=_points(own, course_handicap),
    )


def _points(ball: Ball, handicap: int) -> tuple[int, ...]:
    points = []
    for slot, strokes in enumerate(strokes_received(handicap, ball.layout.stroke_indexes)):
        score = at(ball.scores, slot)
        points.append(stableford(ball.layout.pars[slot], score - strokes if score else None))
    return tuple(points)
