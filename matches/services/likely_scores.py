"""Most likely scores that were given on a card's round, and never on the card. Nothing here writes.

A golfer often adds one afterwards, when the card is finished or its competition is closed.
"""

from collections.abc import Sequence

from handicaps.models import Round
from handicaps.rules.layout import CoursePart
from matches.models import Card, Edit, Player
from matches.rules.game import at


def keep_rounds_likely_scores(card: Card, player: Player, draft: Round, stored: Round) -> None:
    """Fill the gaps in the card's draft from its stored round. One that has been taken off the card stays off."""
    on_round = dict(enumerate(stored.likely_scores or (), stored.first_hole))
    on_card: Sequence[int | None] = draft.likely_scores or [None] * len(draft.scores)
    gaps = {
        place: likely
        for place, own in enumerate(on_card)
        if own is None and (likely := on_round.get(draft.first_hole + place))
    }
    if not gaps:
        return
    once_held = set(Edit.objects.filter(player=player, field=Edit.Field.LIKELY).values_list("slot", "found"))
    first_slot = _first_slot(card, player, draft)
    kept = {place: likely for place, likely in gaps.items() if (first_slot + place, likely) not in once_held}
    draft.put_likely_scores([kept.get(place, own) for place, own in enumerate(on_card)])


def _first_slot(card: Card, player: Player, draft: Round) -> int:
    """Where the round starts on the card. Either lap of a nine that is played twice has the same hole numbers."""
    if card.part == CoursePart.TWICE and draft.holes < player.holes and at(player.scores, 0) is None:
        return draft.holes
    return draft.first_hole - CoursePart(card.part).first_hole
