"""A side's card as it is shown under its row on a board. In a match that is both sides' cards."""

from typing import NamedTuple

from clubhouse.rules.golf import show_handicap
from matches.models import Card, Entry
from matches.models.field_scores import ScoredCard
from matches.rules.ranking import stretches
from matches.working.countback import figure_over, stretch_heading
from matches.working.scorecard import BallCard, Scorecard


class OpenedBall(NamedTuple):
    """`handicap` is the strokes that it receives in the whole round. Until that is over, not all have come off."""

    card: BallCard
    handicap: str
    is_part_way: bool


class OpenedRound(NamedTuple):
    """`state` is how a match stands. `countback` has the figures that would split a tie, once the card is complete."""

    number: int
    is_abandoned: bool
    is_over: bool
    balls: list[OpenedBall]
    in_points: bool
    state: str
    countback: list[tuple[str, str]]


def opened_round(card: Card, entry: Entry, *, with_opponents: bool, gross: bool, splits_ties: bool) -> OpenedRound:
    """Only the last round that counts `splits_ties`."""
    assert card.stage
    scorecard = Scorecard(card)
    balls = [
        OpenedBall(
            card=ball,
            handicap=show_handicap(ball["line"].allowance.strokes),
            is_part_way=0 < len(ball["line"].played) < scorecard.result.game.holes,
        )
        for ball in scorecard.players()
        if with_opponents or ball["line"].ball.side == entry.side
    ]
    return OpenedRound(
        number=card.stage.number,
        is_abandoned=card.stage.abandoned,
        is_over=bool(card.finished_at) or card.stage.abandoned or scorecard.result.complete,
        balls=balls,
        in_points=scorecard.in_points,
        state=scorecard.words.state() if with_opponents else "",
        countback=_countback(ScoredCard(card), entry.side, gross=gross) if splits_ties and not with_opponents else [],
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
