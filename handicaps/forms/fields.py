from typing import Any

from django import forms
from django.db.models import F, QuerySet
from django.db.models.lookups import IsNull
from django.utils.translation import gettext as _

from clubhouse.models import Tee
from handicaps.models.tees import part_name
from handicaps.rules.card import write_score
from handicaps.rules.layout import parts_for
from handicaps.working.card import read_score


class HoleScoreField(forms.Field):
    """A number of strokes, or x for picked up."""

    def __init__(self, label: str) -> None:
        super().__init__(label=label, required=False)

    def prepare_value(self, value: Any) -> Any:
        return write_score(value) if isinstance(value, int) else value

    def to_python(self, value: Any) -> int | None:
        text = (value or "").strip()
        try:
            return read_score(text) if text else None
        except ValueError as error:
            words = _("%(field)s: %(problem)s") % {"field": self.label, "problem": error}
            raise forms.ValidationError(words) from None

    def has_changed(self, initial: Any, data: Any) -> bool:
        return write_score(initial) != (data or "").strip().lower()


def part_choices(holes: int) -> list[tuple[str, str]]:
    return [(part.value, part_name(part, holes)) for part in parts_for(holes)]


def tees_on_offer(also: int | None = None, *, even_unrated: bool = False) -> list[Tee]:
    """A game can be played from a tee with no rating, but a round for a handicap cannot.

    Such tees come last, so that a form never starts on one for want of anything else to go by.
    """
    return list(tees_to_offer(also, even_unrated=even_unrated))


def tees_to_offer(also: int | None = None, *, even_unrated: bool = False) -> QuerySet[Tee]:
    """As `tees_on_offer`, before it is read."""
    in_use = Tee.objects.in_use()
    tees = (in_use if even_unrated else in_use.rated()) | Tee.objects.filter(pk=also or 0)
    return tees.select_related("course").order_by(IsNull(F("rating"), True), "course__name_key", "id")
