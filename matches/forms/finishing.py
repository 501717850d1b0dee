"""The Finish page's question about each hole that was picked up."""

from django.http import QueryDict

from handicaps.forms.likely import LikelyBox, LikelyBoxes
from handicaps.rules.layout import CoursePart
from handicaps.rules.scoring import PICKED_UP
from matches.forms.scores import CellsForm
from matches.models import Card, Player


class PickUpsForm(CellsForm):
    """`by_player` has the boxes of each player who picked up and is asked for most likely scores."""

    def __init__(self, data: QueryDict | None, card: Card) -> None:
        # A page that asked about no pick-up sends none of this form.
        is_sent = data is not None and any(name.startswith("likely_") for name in data)
        super().__init__(data if is_sent else None, card)
        self.by_player: list[tuple[Player, LikelyBoxes]] = []
        first_hole = CoursePart(card.part).first_hole
        for key, player in card.asked_for_likely_scores.items():
            boxes = LikelyBoxes()
            for slot, score in enumerate(player.scores[: player.holes]):
                if score == PICKED_UP:
                    box = self.add_likely_box(key, player, slot, slot + first_hole)
                    boxes.append(LikelyBox(slot + first_hole, player.pars[slot], box))
            if boxes:
                self.by_player.append((player, boxes))
