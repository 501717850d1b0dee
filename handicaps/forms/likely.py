"""Boxes for most likely scores, which the round form and the forms of a match card share."""

from dataclasses import dataclass

from django import forms
from django.utils.translation import gettext as _

from clubhouse.forms.fields import whole_number
from handicaps.rules.card import parse_score
from handicaps.rules.most_likely import LOWEST_LIKELY_SCORE
from handicaps.rules.scoring import HIGHEST_HOLE_SCORE, PICKED_UP


def likely_score_field(label: str) -> forms.IntegerField:
    field = whole_number(label, min_value=LOWEST_LIKELY_SCORE, max_value=HIGHEST_HOLE_SCORE)
    limits = {"field": label, "lowest": LOWEST_LIKELY_SCORE, "highest": HIGHEST_HOLE_SCORE}
    out_of_range = _("%(field)s must be from %(lowest)s to %(highest)s.") % limits
    # Django fills in a validator's message, so a per cent sign in somebody's name has to be doubled.
    field.error_messages.update(dict.fromkeys(("min_value", "max_value"), out_of_range.replace("%", "%%")))
    return field


def only_for_a_pick_up(field: forms.BoundField) -> str:
    # Translators: keep the x, which is what the golfer types.
    return _("%(field)s is only for a hole that was picked up. Clear it, or make the score x.") % {"field": field.label}


@dataclass(frozen=True)
class LikelyBox:
    """`score` is the same form's box for the hole's score, if it has one."""

    number: int
    par: int
    field: forms.BoundField
    score: forms.BoundField | None = None

    @property
    def score_name(self) -> str:
        return "" if self.score is None else self.score.name

    @property
    def is_in_use(self) -> bool:
        is_picked_up = self.score is None or parse_score(str(self.score.value()).strip()) == PICKED_UP
        return is_picked_up or bool(self.field.value())


class LikelyBoxes(list[LikelyBox]):
    """One golfer's."""

    @property
    def are_in_use(self) -> bool:
        return any(box.is_in_use for box in self)
