"""Entering, adding players, and each one's details."""

import re
from collections.abc import Collection
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext

from clubhouse.forms.base import SeenForm
from clubhouse.forms.fields import HandicapField, NameField
from clubhouse.forms.many_picker import PeopleField
from clubhouse.forms.picker import PersonField
from clubhouse.models import Gender, Member, Tee
from clubhouse.rules.golf import show_handicap
from clubhouse.rules.names import tidy
from clubhouse.tables import cells
from handicaps.rules.system import System
from handicaps.services.records import club_system
from handicaps.working.names import handicap_label
from matches.models import Competition, Entry, Player, Stage
from matches.models.competitions import MOST_ENTRIES
from matches.rules.game import Status
from matches.services.competition.entry_handicaps import system_of
from matches.services.competition.roster import Roster
from matches.working.own_systems import no_handicap_in_a_word
from matches.working.play import STATUSES

# A name, and then perhaps a handicap such as 14.2, 14,2 or +1.
GUEST_LINE = re.compile(r"(.*?)(?:[\s,;]+([+-]?\d+(?:[.,]\d+)?))?[\s,;]*")
LONGEST_NAME = 100
_LONGEST_QUOTE = 40
_FULL_ROUND = 18


def _check_guest(name: str) -> None:
    quoted = name[:_LONGEST_QUOTE]
    if "&" in name:
        words = _("“%(name)s” has an “&”. Give each guest a line of their own.")
        raise forms.ValidationError(words % {"name": quoted})
    if not any(character.isalpha() for character in name) or len(name) > LONGEST_NAME:
        words = ngettext(
            "“%(name)s” is not a name of up to %(count)s letter.",
            "“%(name)s” is not a name of up to %(count)s letters.",
            LONGEST_NAME,
        )
        raise forms.ValidationError(words % {"name": quoted, "count": LONGEST_NAME})


def _read_guest(line: str) -> Entry:
    # Cutting a very long line short keeps the pattern quick, and still leaves too long a name.
    parts = GUEST_LINE.fullmatch(line[: 2 * LONGEST_NAME])
    assert parts
    name, typed_handicap = parts.groups()
    _check_guest(name)
    try:
        handicap = cells.handicap(typed_handicap) if typed_handicap else None
    except ValueError as error:
        raise forms.ValidationError(_("%(name)s: %(problem)s") % {"name": name, "problem": error}) from None
    return Entry(guest_name=name, handicap=handicap, handicap_typed=handicap is not None)


def _with_handicap_scale(help_text: str, system: System) -> str:
    """A typed handicap is read as the system's own are, which in a league are often not for 18 holes."""
    holes = system.holes
    if holes == _FULL_ROUND:
        return help_text
    scale = ngettext(
        "Handicaps here are for %(holes)s hole, so give one for that many.",
        "Handicaps here are for %(holes)s holes, so give one for that many.",
        holes,
    ) % {"holes": holes}
    return f"{help_text} {scale}"


class EnterForm(forms.Form):
    """A member's own entry. Its only fields are for their partners."""

    def __init__(self, data: QueryDict | None, *, competition: Competition, me: Member) -> None:
        super().__init__(data, label_suffix="")
        for number in range(1, competition.most_partners + 1):
            partner = PersonField(
                label=_("Partner"),
                sport="golf",
                without=[me.pk],
                blank=_("The organiser will find one"),
                required=False,
            )
            partner.error_messages["invalid_choice"] = _("That partner is not a member. Choose again.")
            partner.widget.brings_its_script = number == 1
            self.fields[f"partner_{number}"] = partner

    def partners(self) -> list[Member]:
        return [member for member in self.cleaned_data.values() if member]


class AddPlayersForm(forms.Form):
    guests = forms.CharField(
        label=gettext_lazy("Guests"),
        required=False,
        max_length=MOST_ENTRIES * 60,
        widget=forms.Textarea(attrs={"rows": 4}),
        help_text=gettext_lazy(
            # Translators: to play off scratch is to play with no handicap.
            "One on each line, with their handicap: Jo Visitor 14.2. With none they play off scratch."
        ),
    )
    gender = forms.ChoiceField(
        label=gettext_lazy("These guests play from"),
        choices=[("", gettext_lazy("The main tee")), (Gender.FEMALE, gettext_lazy("The women's tee"))],
        required=False,
    )

    def __init__(
        self, data: QueryDict | None, *, entered: Collection[int | None], own_system: System | None = None
    ) -> None:
        super().__init__(data, label_suffix="")
        system, help_text = own_system or club_system(), str(self.fields["guests"].help_text)
        if system.rates_newcomers:
            help_text = _(
                "One on each line, with their handicap: Jo Visitor 14.2. With none, the round gives them one."
            )
        self.fields["guests"].help_text = _with_handicap_scale(help_text, system)
        already_in = sorted(each for each in entered if each)
        self.fields["members"] = self.picker = PeopleField(sport="golf", already_in=already_in)
        self.order_fields(["members"])

    def has_members_to_add(self) -> bool:
        return self.picker.widget.suggested.members().exists()

    def ticks(self) -> list[tuple[int, str, bool]]:
        """Each member's id and label, and whether they are ticked."""
        return self.picker.widget.ticks(self["members"].value(), everyone=True)

    def clean_guests(self) -> list[Entry]:
        lines = [tidy(line) for line in self.cleaned_data["guests"].splitlines()]
        return [_read_guest(line) for line in lines if line]

    def drafts(self) -> list[Entry]:
        data = self.cleaned_data
        for guest in data["guests"]:
            guest.guest_gender = data["gender"]
        return [*(Entry(member=member) for member in data["members"]), *data["guests"]]


class SidesForm(SeenForm):
    """Each entry's side. It has no fields where everyone plays alone."""

    def __init__(self, data: QueryDict | None, *, roster: Roster) -> None:
        super().__init__(data)
        competition = roster.competition
        for entry in roster.entries.values():
            if field := competition.kind.side_field(competition, entry):
                field.widget.attrs["aria-label"] = field.label
                self.fields[f"side_{entry.number}"] = field
        self.remember_what_is_seen()

    def box_for(self, entry: Entry) -> forms.BoundField | None:
        name = f"side_{entry.number}"
        return self[name] if name in self.fields else None

    def choices(self) -> dict[int, int | None]:
        """By entry number. Someone who entered after the page was drawn is left alone."""
        return {int(name.removeprefix("side_")): side for name, side in self.cleaned_data.items() if name in self.data}


class EntryForm(SeenForm):
    """One player's details, and their status in each round that they are drawn in."""

    def __init__(self, data: QueryDict | None, *, roster: Roster, entry: Entry) -> None:
        super().__init__(data, label_suffix="")
        competition = roster.competition
        if not entry.member:
            self.fields["guest_name"] = NameField(
                label=_("Name"), max_length=LONGEST_NAME, initial=entry.guest_name, validators=[_check_guest]
            )
        self.fields["handicap"] = _handicap_field(entry, system_of(entry.competition))
        self.fields["tee"] = _tee_field(competition, entry)
        for stage in competition.rounds:
            if player := roster.players[stage.number].get(entry.number):
                self.fields[f"status_{stage.number}"] = _status_field(competition, stage, player)
        self.remember_what_is_seen()

    def details(self) -> dict[str, Any]:
        """Values for the entry's own fields."""
        details = {name: value for name, value in self.cleaned_data.items() if not name.startswith("status_")}
        details["handicap_typed"] = details["handicap"] is not None
        if not details["handicap_typed"]:
            # A blank box leaves the handicap that came from the member's record.
            del details["handicap"]
        return details

    def statuses(self) -> dict[int, Status]:
        """Those that were changed, by the round's number."""
        changed = (name for name in self.changed_data if name.startswith("status_"))
        return {int(name.removeprefix("status_")): Status(self.cleaned_data[name]) for name in changed}


def _handicap_field(entry: Entry, system: System) -> HandicapField:
    # Translators: a course handicap is a player's own handicap once it is adjusted for the course.
    help_text = _("Their own, not their course handicap. Blank takes the one that a member usually plays off.")
    if entry.competition.policy:
        help_text = _("Their own, not their course handicap. Blank takes a member's under this competition's system.")
    field = HandicapField(
        label=handicap_label(system),
        required=False,
        initial=entry.handicap if entry.handicap_typed else None,
        help_text=_with_handicap_scale(help_text, system),
    )
    if not entry.handicap_typed:
        own = no_handicap_in_a_word(system) if entry.handicap is None else show_handicap(entry.handicap)
        field.widget.attrs["placeholder"] = own
    return field


def _tee_field(competition: Competition, entry: Entry) -> forms.ModelChoiceField:
    """The entry's present tee stays on offer even if it has been retired."""
    courses = [stage.tee.course_id for stage in competition.rounds]
    offered = Tee.objects.in_use().filter(course__in=courses) | Tee.objects.filter(pk=entry.tee_id or 0)
    return forms.ModelChoiceField(
        offered.select_related("course"),
        label=_("Tee"),
        empty_label=pgettext("which tee a player uses", "The round's usual tee"),
        required=False,
        initial=entry.tee_id,
    )


def _status_field(competition: Competition, stage: Stage, player: Player) -> forms.ChoiceField:
    label = _("In round %(number)s") % {"number": stage.number} if competition.has_several_rounds else _("Status")
    # A match is conceded on its card, so that is offered here only to keep it.
    offered = [status for status in STATUSES if status is not Status.CONCEDED or player.status == status]
    choices = [("", pgettext("a golfer's status", "Playing"))]
    choices += [(status.value, str(STATUSES[status])) for status in offered]
    return forms.ChoiceField(label=label, choices=choices, required=False, initial=player.status)
