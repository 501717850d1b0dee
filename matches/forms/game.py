"""The form that sets a game up or changes it. It offers only the choices that fit those already made."""

import datetime
from copy import copy
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from clubhouse.forms.base import OnceForm
from clubhouse.forms.fields import DayField, HandicapField, NameField
from clubhouse.forms.picker import GUEST, Guest, PersonField
from clubhouse.models import Gender, Member, Tee
from clubhouse.rules.golf import show_handicap
from clubhouse.wording.dates import day_name
from handicaps.forms.fields import part_choices
from handicaps.forms.initial import usual_tee
from handicaps.models.tees import part_name
from handicaps.rules.layout import CoursePart, parts_for
from handicaps.rules.official import HandicapToPlayOff
from handicaps.rules.regions import CourseFormula
from handicaps.rules.system import System
from handicaps.services.other_systems import handicap_in_game
from handicaps.services.records import club_system
from handicaps.services.regions import options_on
from matches.forms.own_system import OwnSystemFields
from matches.forms.terms import add_terms, keeps_sides, places_for, terms_of
from matches.models import Card, Player
from matches.rules.game import MOST_PLAYERS
from matches.services.cards import problems_with
from matches.working.own_systems import no_handicap_in_a_word


class GameForm(OnceForm, OwnSystemFields):
    """A `stored` card keeps its course, holes and players. When valid, `draft` is the card as entered."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    draft: Card

    def __init__(
        self, data: QueryDict | None, *, today: datetime.date, initial: dict[str, Any], stored: Card | None = None
    ) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        self.today, self.stored = today, stored
        self.tees = self._add_course()
        self.options = stored.options if stored else options_on(self.typed("date") or today)
        # By row. It is None for an empty row, and for a name that could be several people's.
        self.people: dict[int, Member | Guest | None] = {}
        self.usual: dict[int, Tee] = {}
        self.rows = list(range(1, (len(stored.group) if stored else MOST_PLAYERS) + 1))
        self._add_players()
        self.holes = self._number_of_holes()
        numbers = range(self.part.first_hole, self.part.first_hole + self.holes)
        self.choose("starting_hole", _("Starting hole"), [(str(number), str(number)) for number in numbers])
        self.playing = [row for row in self.rows if stored or self[f"player_{row}"].value()]
        add_terms(self, max(len(self.playing), 1), self.holes, stored, self.options)
        self.add_own_system()

    def _number_of_holes(self) -> int:
        if self.part is CoursePart.WHOLE:
            return len(self._tee(1).card)
        return 18 if self.part is CoursePart.TWICE else 9

    def _add_course(self) -> dict[str, Tee]:
        """Returns the tees on offer, by their values in the form."""
        if self.stored:
            self.part = CoursePart(self.stored.part)
            in_play = {player.tee_id for player in self.stored.group}
            size = len(self.stored.group[0].tee.card)
            tees = Tee.objects.filter(course=self.stored.course).with_card()
            return {
                str(tee.pk): tee for tee in tees if tee.pk in in_play or (not tee.retired and len(tee.card) == size)
            }
        in_use = Tee.objects.in_use()
        courses = in_use.order_by("course__name_key").values_list("course_id", "course__name").distinct()
        course = self.choose("course", _("Course"), [(str(key), name) for key, name in courses])
        self.fields["date"] = DayField(label=_("Date"), initial=self.today)
        return {str(tee.pk): tee for tee in in_use.filter(course=int(course)).with_card()}

    def _add_players(self) -> None:
        for row in self.rows:
            if self.stored:
                member = self.stored.group[row - 1].member
                if member is None:
                    self.fields[f"guest_{row}"] = NameField(label=_("Guest's name"), max_length=100, required=False)
            else:
                self._add_picker(row)
                member = self._member(row)
            self.choose(f"tee_{row}", _("Tee"), self._tee_choices(row, member))
            self.fields[f"handicap_{row}"] = HandicapField(label=_("Handicap"), required=False)
            if self.options.formula is CourseFormula.DAILY and not (member and member.gender):
                genders = [("", _("As the tee")), *Gender.choices]
                self.choose(f"gender_{row}", _("Gender, for the Daily Handicap"), genders)
        if not self.stored:
            self.part = CoursePart(self.choose("part", _("Holes"), part_choices(len(self._tee(1).card))))

    def _add_picker(self, row: int) -> None:
        name = f"player_{row}"
        self.fields[name] = PersonField(
            label=_("Player %(number)s") % {"number": row},
            sport="golf",
            guests=True,
            required=False,
            blank=_("A member, or a guest's name"),
        )
        if self.is_bound and self.answer(name) == GUEST and (guest := self.answer(f"guest_{row}")):
            # A script, or a page from an earlier version, gives a guest's name in a field of its own.
            self.set_answer(f"{name}_name", guest)
            self.set_answer(f"{name}_shown", guest)
        self.people[row] = self.typed(name)
        self._forget_last_player(row)

    def _member(self, row: int) -> Member | None:
        person = self.people.get(row)
        return person if isinstance(person, Member) else None

    def _guest_name(self, row: int) -> str:
        person = self.people.get(row)
        if isinstance(person, Guest):
            return person.name
        return (self.typed(f"guest_{row}") or "") if f"guest_{row}" in self.fields else ""

    def _as_shown(self, row: int) -> list[str]:
        """The row's tee, its handicap, and whose they are."""
        member = self._member(row)
        who = str(member.pk) if member else self._guest_name(row)
        return [self.answer(f"tee_{row}"), self.answer(f"handicap_{row}"), who]

    def _forget_last_player(self, row: int) -> None:
        """The tee and handicap that the page showed for one player must not pass to whoever takes their place."""
        before, now = self.answer(f"shown_{row}").split("|", 2), self._as_shown(row)
        if len(before) != len(now) or before[-1] in ("", now[-1]):
            return
        self.set_answer(f"gender_{row}", "")
        for name, was, answer in zip(("tee", "handicap"), before, now, strict=False):
            if answer == was:
                self.set_answer(f"{name}_{row}", "")

    def _tee_choices(self, row: int, member: Member | None) -> list[tuple[str, str]]:
        tees = [(key, tee.label) for key, tee in self.tees.items()]
        if self.stored:
            return tees
        # The usual tee has a blank value, so that a row follows its player until somebody chooses another.
        self.usual[row] = self._usual_tee(row, member)
        usual = self.usual[row].label
        return [("", usual), *((key, label) for key, label in tees if label != usual)]

    def _usual_tee(self, row: int, member: Member | None) -> Tee:
        tees = list(self.tees.values())
        if row > 1:
            # With nothing else to go by, a player joins the first on their tee.
            tees.insert(0, self._tee(1))
        own = usual_tee(member, tees) if member else None
        return own or tees[0]

    def _tee(self, row: int) -> Tee:
        return self.tees.get(self.answer(f"tee_{row}")) or self.usual[row]

    @property
    def handicap_holes(self) -> int:
        """How many holes a typed handicap is for. A league often keeps its own for nine."""
        return self._system().holes

    def _system(self) -> System:
        """A stored card that has never had a system of its own keeps the club's of the day."""
        if own := self.own_system_so_far():
            return own
        return self.stored.system if self.stored and not self.stored.has_own_system else club_system()

    @property
    def _tees_in_play(self) -> list[Tee]:
        return [self._tee(row) for row in self.playing or [1]]

    @property
    def course_chosen(self) -> str:
        """With its tee, if everybody plays the same one."""
        first, *others = dict.fromkeys(self._tees_in_play)
        return str(first.course if others else first)

    @property
    def is_unrated(self) -> bool:
        return any(tee.rating is None for tee in self._tees_in_play)

    def holes_and_day(self) -> list[str]:
        """Phrases for the line under the course's name."""
        phrases = [part_name(self.part, self.holes)]
        if (hole := self.answer("starting_hole")) != str(self.part.first_hole):
            phrases.append(_("from hole %(hole)s") % {"hole": hole})
        if day := self.stored.played_on if self.stored else self.typed("date"):
            phrases.append(_("today") if day == self.today else day_name(day, "short"))
        return phrases

    def player_rows(self) -> list[dict[str, Any]]:
        """For the template: the fields that each row has, and what it needs to know to show them."""
        rows = []
        for row in self.rows:
            names = [
                name for name in ("player", "guest", "tee", "handicap", "gender") if f"{name}_{row}" in self.fields
            ]
            fields: dict[str, Any] = {name: self[f"{name}_{row}"] for name in names}
            fields["playing"] = row in self.playing
            fields["stored"] = self.stored.group[row - 1] if self.stored else None
            fields["is_guest"] = self._is_guest(row)
            fields["shown"] = "|".join(self._as_shown(row))
            rows.append(fields)
        return rows

    def _is_guest(self, row: int) -> bool:
        if self.stored:
            return self.stored.group[row - 1].member is None
        return isinstance(self.people[row], Guest)

    def as_far_as_typed(self) -> Card | None:
        """The card so far, or None while it has no date or no player, or while it is not clear who one is."""
        if not self.stored and not all(self.people[row] for row in self.playing):
            return None
        if self.stored:
            card = copy(self.stored)
        else:
            card = Card(
                course=self._tee(1).course,
                part=self.part.value,
                played_on=self.typed("date"),
            )
        if not card.played_on or not self.playing:
            return None
        if any(self.part not in parts_for(len(self._tee(row).card)) for row in self.playing):
            return None
        card.policy, card.has_own_system = self._system().policy, bool(self.answer("system"))
        card.terms = terms_of(self, self.options)
        card.starting_hole = int(self.answer("starting_hole"))
        card.group = [self._player(card, row, position) for position, row in enumerate(self.playing, 1)]
        if not keeps_sides(self.answer("pairing"), self.stored):
            places = places_for(self.answer("pairing"), len(card.group), self.stored)
            for player, (ball, side) in zip(card.group, places, strict=True):
                player.ball, player.side, player.side_name = ball, side, ""
        if self.stored and self.stored.balls.keys() != card.balls.keys():
            for player in card.group:
                player.ball_handicap = None
        return card

    def _player(self, card: Card, row: int, position: int) -> Player:
        if self.stored:
            player = copy(self.stored.group[row - 1])
        else:
            player = Player(position=position, member=self._member(row))
        if not player.member:
            player.guest_name = self._guest_name(row) or _("Guest")
        if f"gender_{row}" in self.fields:
            player.gender = self.answer(f"gender_{row}")
        elif player.member and not self.stored:
            player.gender = player.member.gender
        if player.tee_id != self._tee(row).pk:
            player.put_on(self._tee(row), self.part)
        typed = self.typed(f"handicap_{row}")
        if typed is not None:
            player.type_handicap(typed)
            player.ball_handicap = None
        elif not self.stored or player.handicap_typed or self.stored.own_system != card.own_system:
            player.playing_off = HandicapToPlayOff(None)
            if player.member:
                player.playing_off = handicap_in_game(
                    player.member, card.played_on, card.system, is_own=card.has_own_system
                )
            player.handicap_typed = False
        if typed is None and player.ball_handicap is None:
            own = no_handicap_in_a_word(card.system) if player.handicap is None else show_handicap(player.handicap)
            self.fields[f"handicap_{row}"].widget.attrs["placeholder"] = own
        return player

    def clean(self) -> None:
        self.check_system()
        for row in filter(self._is_guest, self.rows):
            field, name = f"guest_{row}" if self.stored else f"player_{row}", self._guest_name(row)
            if not name and field not in self.errors:
                self.add_error(field, _("Player %(number)s is a guest with no name.") % {"number": row})
            elif "&" in name:
                self.add_error(field, _("Give each guest a line of their own, with no “&”."))
        if self.answer("allowance") == "other" and self.cleaned_data.get("percent", 0) is None:
            self.add_error("percent", _("Type the percentage."))
        elif self.answer("allowance") != "other":
            self.errors.pop("percent", None)
        if self.errors:
            return
        draft = self.as_far_as_typed()
        if not self.playing:
            raise forms.ValidationError(_("Choose at least one player."))
        if draft is None:
            raise forms.ValidationError(_("These tees have different numbers of holes."))
        for problem in problems_with(draft, self.today):
            self.add_error(problem.field if problem.field in self.fields else None, problem.message)
        self.draft = draft
