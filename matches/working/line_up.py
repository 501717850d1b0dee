"""Who is playing, and with whom, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from matches.models import Card
from matches.models.players import ground_of
from matches.rules.result import GolfResult
from matches.working.handicap_sources import handicaps_with_sources
from matches.working.terms import strokes_received_in_words


class BallInBrief(NamedTuple):
    """`tee` is blank where everybody plays the same one."""

    name: str
    handicaps: str
    tee: str
    strokes: str


def one_side_against_another(first: Sequence[str], second: Sequence[str]) -> str:
    # Translators: v is short for versus, as in "Ann & Bob v Carol & Dave".
    return _("%(first)s v %(second)s") % {"first": " & ".join(first), "second": " & ".join(second)}


def names_by_side(card: Card) -> tuple[list[str], list[str]]:
    """For a card with two sides."""
    own_side = card.group[0].side
    return (
        [player.name for player in card.group if player.side == own_side],
        [player.name for player in card.group if player.side != own_side],
    )


def sides_in_brief(card: Card, result: GolfResult) -> list[list[BallInBrief]]:
    """Each side's balls."""
    tees_differ = len({player.tee_id for player in card.group}) > 1
    sides = []
    for side in result.sides:
        balls = []
        for line in side.lines:
            players = card.balls[line.ball.key]
            ball = BallInBrief(
                name=line.ball.name,
                handicaps=handicaps_with_sources(card, players),
                tee=ground_of(players).tee.name if tees_differ else "",
                strokes=strokes_received_in_words(line.allowance.strokes),
            )
            balls.append(ball)
        sides.append(balls)
    return sides
