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
    """`handicap` is within any limit. `strokes` is None while it waits on a partner, an opponent or a last hole.

    Partners who share a ball each have that ball's strokes.
    """

    handicap: Decimal | None
    strokes: int | None


def strokes_now(roster: Roster, stage: Stage) -> dict[int, EntryStrokes]:
    """By entry number."""
    competition, cards = roster.competition, cards_now(roster, stage)
    strokes = {number: each for card in cards for number, each in strokes_on(card).items()}
    figures = {
        number: EntryStrokes(competition.plays_off(entry.handicap), strokes.get(number))
        for number, entry in roster.entries.items()
    }
    for card in cards:
        for number, handicap in card.newcomers_handicaps().items():
            figures[number] = EntryStrokes(handicap, None if handicap is None else strokes[number])
    return figures


def cards_now(roster: Roster, stage: Stage) -> list[Card]:
    """The groups' cards, and an imaginary one for each side that is not drawn yet but whose strokes are known.

    Until play starts, this brings the roster's handicaps and cards up to date in memory.
    """
    if not roster.competition.started_at:
        assign_without_saving(roster)
    sides = _undrawn_sides_with_known_strokes(roster, stage)
    return [*roster.groups(stage), *(imaginary_cards(roster, stage, sides) if sides else [])]


def _undrawn_sides_with_known_strokes(roster: Roster, stage: Stage) -> list[list[Entry]]:
    """Strokes in a match wait on the opponent, and those of a shared ball on the whole team."""
    if stage.terms.format.head_to_head:
        return []
    needed = roster.side_size(stage) if stage.terms.pairing.one_ball else 1
    return [side for side in sides_of(roster.undrawn(stage)).values() if len(side) >= needed]


def strokes_on(card: Card) -> dict[int, int]:
    """By each player's position."""
    game = card.game()
    by_ball = zip(card.balls.values(), allowances(game.terms, game.balls, sum(game.field_pars)), strict=True)
    return {player.position: allowance.strokes for players, allowance in by_ball for player in players}
