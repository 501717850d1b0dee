"""The scores that are in dispute on a card, as the group is asked about them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from handicaps.rules.scoring import PICKED_UP
from matches.models import Card, Edit
from matches.models.history import is_one_late_score
from matches.rules.edits import EditOutcome
from matches.rules.game import at
from matches.working.play import Commentary


class Rival(NamedTuple):
    """An edit that differs from what the card holds, with its value in words."""

    edit: Edit
    value: str


@dataclass(frozen=True)
class Dispute:
    """`label` names the cell, and `current` is what the card holds there."""

    label: str
    current: str
    late: bool
    rivals: list[Rival]

    @property
    def is_one_late_score(self) -> bool:
        return is_one_late_score([rival.edit for rival in self.rivals])


def value_in_words(field: str, value: int | None) -> str:
    if value is None:
        return pgettext("a hole with no score", "Blank")
    if field == Edit.Field.SCORES and value == PICKED_UP:
        return _("Picked up")
    return str(value)


def _label_for(field: str) -> str:
    if field == Edit.Field.LIKELY:
        return _("%(names)s, most likely score, %(hole)s")
    return _("%(names)s, putts, %(hole)s") if field == Edit.Field.PUTTS else _("%(names)s, %(hole)s")


def disputes_on(card: Card, commentary: Commentary) -> list[Dispute]:
    by_cell = defaultdict(list)
    for edit in card.edits.unsettled().select_related("by"):
        by_cell[edit.player_id, edit.slot, edit.field].append(edit)
    players_by_score_holder = {players[0].pk: players for players in card.balls.values()}
    disputes = []
    for (player_id, slot, field), edits in by_cell.items():
        players = players_by_score_holder[player_id]
        names = " & ".join(player.name for player in players)
        dispute = Dispute(
            label=_label_for(field) % {"names": names, "hole": commentary.hole_name_in_a_sentence(slot)},
            current=value_in_words(field, at(getattr(players[0], field), slot)),
            late=edits[-1].outcome == EditOutcome.LATE,
            rivals=[Rival(edit, value_in_words(field, edit.value)) for edit in edits],
        )
        disputes.append(dispute)
    return disputes
