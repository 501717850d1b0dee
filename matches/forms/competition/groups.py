"""The draw, and groups by hand."""

from datetime import time
from typing import TYPE_CHECKING, Any, NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from clubhouse.forms.base import replace_answer
from clubhouse.forms.fields import whole_number
from clubhouse.wording.lists import with_commas
from handicaps.rules.layout import CoursePart
from matches.models import Entry, Stage
from matches.models.competitions import MOST_GROUPS
from matches.services.competition.groups import Draw, Order, Starting, digest_of
from matches.services.competition.roster import Roster

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

ORDERS = {
    Order.RANDOM: gettext_lazy("At random"),
    Order.HANDICAP: gettext_lazy("By handicap, lowest first"),
    Order.ENTRY: gettext_lazy("In order of entry"),
    Order.SCORE: gettext_lazy("By score, leaders last"),
}
STARTS = {
    Starting.ONE_TEE: gettext_lazy("Tee times"),
    Starting.TWO_TEES: gettext_lazy("Tee times from the 1st and 10th"),
    # Translators: golf. Every group starts at the same time, each on a different hole.
    Starting.SHOTGUN: gettext_lazy("Shotgun"),
}
_GROUP_SIZES = (4, 3, 2)


def _time_field(*, if_not_a_time: "StrOrPromise", **kwargs: Any) -> forms.TimeField:
    """A browser sends a time on the 24-hour clock, however it shows one."""
    return forms.TimeField(
        input_formats=["%H:%M", "%H.%M"],
        widget=forms.TimeInput({"type": "time"}, "%H:%M"),
        error_messages=dict.fromkeys(("invalid", "required"), if_not_a_time),
        **kwargs,
    )


def _number_field(label: str, *, least: int, most: int, if_out_of_range: str) -> forms.Field:
    field = whole_number(label, min_value=least, max_value=most)
    field.error_messages.update(min_value=if_out_of_range, max_value=if_out_of_range)
    return field


class DrawForm(forms.Form):
    order = forms.TypedChoiceField(label=pgettext_lazy("of the players in a draw", "Order"), coerce=Order)
    group_size = forms.TypedChoiceField(label=gettext_lazy("Players in a group"), coerce=int)
    starting = forms.TypedChoiceField(
        label=pgettext_lazy("how golfers begin a round", "Start"), choices=list(STARTS.items()), coerce=Starting
    )
    first = _time_field(
        label=gettext_lazy("First tee time"),
        if_not_a_time=gettext_lazy("First tee time must be a time, like 08:30."),
        initial=time(8),
    )
    minutes_apart = whole_number(gettext_lazy("Minutes apart"), min_value=1, max_value=60, initial=10, required=True)

    def __init__(self, data: QueryDict | None, *, roster: Roster, stage: Stage) -> None:
        super().__init__(data, label_suffix="")
        kind = roster.competition.kind
        smallest = kind.smallest_group(roster.competition, stage)
        orders = [(order, ORDERS[order]) for order in kind.draw_orders(stage)]
        sizes = [(size, size) for size in _GROUP_SIZES if size % smallest == 0]
        self.fields["order"].choices = orders  # type: ignore[attr-defined]
        self.fields["group_size"].choices = sizes  # type: ignore[attr-defined]

    def draw(self) -> Draw:
        return Draw(**self.cleaned_data)


class _StartBoxes(NamedTuple):
    time: forms.BoundField
    hole: forms.BoundField


class _PlayerLine(NamedTuple):
    """`box` holds the number of their group."""

    entry: Entry
    team: str
    box: forms.BoundField


class _StartRow(NamedTuple):
    """`typed_seats` are the boxes of any of its players for whom another group's number was sent."""

    heading: str
    names: str
    start: _StartBoxes | None
    typed_seats: list[forms.BoundField]


class GroupsForm(forms.Form):
    """A start for each group and for one spare, and a group number for each player.

    The page moves players with `RegroupForm`, so only a script or a page from an earlier release sends their numbers.
    """

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: QueryDict | None, *, roster: Roster, stage: Stage) -> None:
        super().__init__(data, initial={"seen": digest_of(roster, stage)})
        self.roster, self.stage = roster, stage
        self.cards = {card.number: card for card in roster.groups(stage)}
        self.spare = max(self.cards, default=0) + 1
        part = CoursePart(stage.part)
        self.first_hole = part.first_hole
        self.last_hole = part.first_hole + _holes_played(part, len(stage.tee.card)) - 1
        for entry in roster.entries.values():
            self._add_seat(entry)
        for number in [*self.cards, self.spare]:
            self._add_start(number)
        if data is not None:
            self._keep_starts_not_sent()

    def _keep_starts_not_sent(self) -> None:
        """A group may have been made since the page was drawn. Shown again, the form must not blank its time."""
        for name in (f"{box}_{number}" for number in self.cards for box in ("time", "hole")):
            if name not in self.data:
                replace_answer(self, name, self.fields[name].widget.format_value(self.fields[name].initial) or "")

    def _add_seat(self, entry: Entry) -> None:
        values = {"name": entry, "most": MOST_GROUPS}
        field = _number_field(
            _("%(name)s's group") % values,
            least=1,
            most=MOST_GROUPS,
            if_out_of_range=_("%(name)s's group must be from 1 to %(most)s.") % values,
        )
        self._add(f"seat_{entry.number}", field, self.roster.seats[self.stage.number].get(entry.number))

    def _add_start(self, number: int) -> None:
        card = self.cards.get(number)
        values = {"number": number, "first": self.first_hole, "last": self.last_hole}
        time_field = _time_field(
            label=_("Group %(number)s's time") % values,
            if_not_a_time=_("Group %(number)s's time must be a time, like 08:30.") % values,
            required=False,
        )
        hole_field = _number_field(
            _("Group %(number)s's starting hole") % values,
            least=self.first_hole,
            most=self.last_hole,
            if_out_of_range=_("Group %(number)s's starting hole must be from %(first)s to %(last)s.") % values,
        )
        self._add(f"time_{number}", time_field, card.tee_time if card else None)
        self._add(f"hole_{number}", hole_field, card.starting_hole if card else self.first_hole)

    def _add(self, name: str, field: forms.Field, initial: object) -> None:
        field.initial = initial
        field.widget.attrs.update({"aria-label": field.label, "class": "form-control"})
        self.fields[name] = field

    def blocks(self) -> list[dict[str, Any]]:
        """The parts of the page: those with no group, who have the number 0, then each group, then the spare one."""
        blocks = []
        if undrawn := self.roster.undrawn(self.stage):
            blocks.append(self._block(0, undrawn))
        for number, card in self.cards.items():
            blocks.append(self._block(number, [self.roster.entries[player.position] for player in card.group]))
        return [*blocks, self._block(self.spare, [])]

    def rows_to_show(self) -> list[_StartRow]:
        """Each group's start, and whatever else was sent that would otherwise be lost when the form is shown again."""
        rows = []
        for block in self.blocks():
            boxes = [line.box for line in block["players"]]
            typed_seats = [box for box in boxes if box.name in self.data and box.name in self.changed_data]
            if block["number"] in self.cards or typed_seats or f"hole_{block['number']}" in self.data:
                names = with_commas(line.entry for line in block["players"])
                rows.append(_StartRow(block["heading"], names, block["start"], typed_seats))
        return rows

    def _block(self, number: int, entries: list[Entry]) -> dict[str, Any]:
        competition = self.roster.competition
        players = [
            _PlayerLine(entry, team=competition.team_of(entry), box=self[f"seat_{entry.number}"]) for entry in entries
        ]
        if not number:
            return {"number": 0, "heading": competition.kind.undrawn_heading, "start": None, "players": players}
        return {
            "number": number,
            "heading": competition.kind.numbered_group % {"number": number},
            "start": _StartBoxes(time=self[f"time_{number}"], hole=self[f"hole_{number}"]),
            "players": players,
        }

    def seats(self) -> dict[int, int | None]:
        """Each one's group, by entry number. Someone who entered after the page was drawn is left alone."""
        given = (number for number in self.roster.entries if f"seat_{number}" in self.data)
        return {number: self.cleaned_data[f"seat_{number}"] for number in given}

    def starts(self) -> dict[int, tuple[time | None, int]]:
        """The time and the hole, by the group's number."""
        data = self.cleaned_data
        given = (number for number in [*self.cards, self.spare] if f"hole_{number}" in self.data)
        return {number: (data[f"time_{number}"], data[f"hole_{number}"] or self.first_hole) for number in given}


def _holes_played(part: CoursePart, holes_on_tee: int) -> int:
    if part is CoursePart.WHOLE:
        return holes_on_tee
    return 18 if part is CoursePart.TWICE else 9
