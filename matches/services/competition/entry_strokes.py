"""The strokes that each entry receives in a round. Nothing here writes.

A player's *handicap*, which most systems call an index, is theirs on any course. The *strokes* that they receive
follow from it, the tee and the allowance, and are what comes off their score.
"""

from dataclasses import dataclass
from decimal import Decimal

from matches.models import Card, Entry, Stage
from matches.models.sides import sides_of
from matches.rules.allowances import allowances
from matches.services.competition.card_assignment import assign_without_saving, imaginary_cards
from matches.services.competition.roster import Roster


@dataclass(frozen=True)
class EntryStrokes:
    """`handicap` is within any limit. `strokes` is None while it waits on a partner or an opponent.

    Partners who share a ball each have that ball's strokes.
    """

    handicap: Decimal | None
    strokes: int | None


def strokes_now(roster: Roster, stage: Stage) -> dict[int, EntryStrokes]:
    """By entry number. Until play starts, this brings the roster's handicaps and cards up to date in memory."""
    competition = roster.competition
    if not competition.started_at:
        assign_without_saving(roster)
    strokes = _strokes_on_cards(roster.groups(stage))
    if sides := _undrawn_sides_with_known_strokes(roster, stage):
        strokes |= _strokes_on_cards(imaginary_cards(roster, stage, sides))
    return {
        number: EntryStrokes(competition.plays_off(entry.handicap), strokes.get(number))
        for number, entry in roster.entries.items()
    }


def _undrawn_sides_with_known_strokes(roster: Roster, stage: Stage) -> list[list[Entry]]:
    """Strokes in a match wait on the opponent, and those of a shared ball on the whole team."""
    if stage.terms.format.head_to_head:
        return []
    needed = roster.side_size(stage) if stage.terms.pairing.one_ball else 1
    return [side for side in sides_of(roster.undrawn(stage)).values() if len(side) >= needed]


def _strokes_on_cards(cards: list[Card]) -> dict[int, int]:
    return {number: strokes for card in cards for number, strokes in _strokes_on(card).items()}


def _strokes_on(card: Card) -> dict[int, int]:
    game = card.game()
    by_ball = zip(card.balls.values(), allowances(game.terms, game.balls, sum(game.field_pars)), strict=True)
    return {player.position: allowance.strokes for players, allowance in by_ball for player in players}
