"""A side's card as it is shown under its row on a board. In a match that is both sides' cards."""

from typing import NamedTuple

from clubhouse.rules.golf import show_handicap
from matches.models import Card, Entry
from matches.models.field_scores import ScoredCard
from matches.rules.ranking import stretches
from matches.working.countback import figure_over, stretch_heading
from matches.working.scorecard import BallCard, Scorecard


class OpenedBall(NamedTuple):
    """`handicap` is the strokes that it receives in the whole round."""

    card: BallCard
    handicap: str


class OpenedRound(NamedTuple):
    """`state` is how a match stands. `countback` has the figures that would split a tie, once the card is complete."""

    number: int
    balls: list[OpenedBall]
    in_points: bool
    state: str
    countback: list[tuple[str, str]]


def opened_round(card: Card, entry: Entry, *, with_opponents: bool, gross: bool) -> OpenedRound:
    assert card.stage
    scorecard = Scorecard(card)
    balls = [
        OpenedBall(ball, show_handicap(ball["line"].allowance.strokes))
        for ball in scorecard.players()
        if with_opponents or ball["line"].ball.side == entry.side
    ]
    return OpenedRound(
        number=card.stage.number,
        balls=balls,
        in_points=scorecard.in_points,
        state=scorecard.words.state() if with_opponents else "",
        countback=[] if with_opponents else _countback(ScoredCard(card), entry.side, gross=gross),
    )


def _countback(scored: ScoredCard, side: int, *, gross: bool) -> list[tuple[str, str]]:
    """The heading and the figure of each stretch that ends at the last hole. The others are seldom reached."""
    returned = (scored.gross_returns if gross else scored.net_returns)[side]
    if returned.status or not returned.is_complete:
        return []
    game = scored.net.game
    return [
        (stretch_heading(each, game.holes, game.first_hole), figure_over(game.terms.format, returned.entrant, each))
        for each in stretches(game.holes)
        if each.stop == game.holes
    ]
