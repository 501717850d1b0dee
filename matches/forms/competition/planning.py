"""A competition's terms, and each round's day and course."""

import re
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext, pgettext_lazy

from clubhouse.forms.base import OnceForm, SeenForm
from clubhouse.forms.fields import DayField, HandicapField, NameField, percent_field, whole_number
from clubhouse.models import Club, Gender, Tee
from clubhouse.rules.golf import show_handicap
from clubhouse.tables import cells
from handicaps.forms.fields import tees_on_offer
from handicaps.forms.policy import SystemFields, choice_for, own_system_choices
from handicaps.rules.layout import CoursePart
from handicaps.rules.regions import APPENDIX_C_ALLOWANCES, RegionalOptions
from handicaps.services.regions import options_on
from handicaps.systems import DEFINITIONS
from handicaps.working.regions import usual_allowances_in_words
from matches.forms.terms import NUMBER_CAPS
from matches.models import Competition, Stage
from matches.models.competitions import MOST_DIVISIONS, kind_for, kinds
from matches.rules.formats import Format
from matches.rules.game import Pairing
from matches.working.terms import CAPS, PAIRINGS

MATCH_PAIRINGS = [
    (Pairing.SINGLES.value, PAIRINGS[Pairing.SINGLES]),
    # Translators: golf. A match between pairs in which each player has a ball, and a pair's better score counts.
    (Pairing.BETTERBALL.value, gettext_lazy("Four-ball")),
    # Translators: golf. Partners take turns to hit one ball.
    (Pairing.FOURSOMES.value, gettext_lazy("Foursomes")),
    (Pairing.GREENSOMES.value, PAIRINGS[Pairing.GREENSOMES]),
]
FIELD_PAIRINGS = [
    *((pairing.value, label) for pairing, label in PAIRINGS.items() if pairing is not Pairing.SCRAMBLE),
    # Translators: golf. In a scramble everyone in a team plays each shot from where the best one finished.
    (f"{Pairing.SCRAMBLE}-2", gettext_lazy("Scramble, teams of 2")),
    (f"{Pairing.SCRAMBLE}-3", gettext_lazy("Scramble, teams of 3")),
    (f"{Pairing.SCRAMBLE}-4", gettext_lazy("Scramble, teams of 4")),
]
PARTS = [
    # Translators: all of the course's holes.
    (CoursePart.WHOLE.value, gettext_lazy("All of them")),
    (CoursePart.FRONT.value, gettext_lazy("Front nine")),
    (CoursePart.BACK.value, gettext_lazy("Back nine")),
    (CoursePart.TWICE.value, gettext_lazy("Two loops of nine")),
]
MOST_PRIZES = 20

# The terms that every kind of competition has, and whose form fields have the names of the model's.
_SHARED_TERMS = ("name", "format", "allowance", "handicap_limit", "counts_for_handicaps", "entries_open")
# A comma is a decimal comma where just one digit follows it, and no decimal point has come before it.
_BETWEEN_HANDICAPS = re.compile(r"\s+|;|\band\b|,(?!\d(?![\d.]))|(?<=\.\d),")


def _joining_word() -> str:
    return pgettext("typed between the handicaps that make divisions", "and")


def _every_kinds_formats() -> list[tuple[str, str]]:
    return [choice for kind in kinds for choice in kind.format_choices()]


class CompetitionRoundForm(SeenForm):
    """It starts from `like`: the round itself, or the one before a new round."""

    date = DayField(label=gettext_lazy("Date"))
    tee = forms.ChoiceField(label=gettext_lazy("Course and tee"))
    womens_tee = forms.ChoiceField(label=gettext_lazy("Women's tee"), required=False)
    part = forms.ChoiceField(label=gettext_lazy("Holes"), choices=PARTS)
    match_pairing = forms.ChoiceField(
        label=pgettext_lazy("one side against another at golf", "Matches"), choices=MATCH_PAIRINGS, required=False
    )
    abandoned = forms.BooleanField(
        label=gettext_lazy("Abandoned: keep its scores, but leave it out of the result"), required=False
    )

    def __init__(self, data: QueryDict | None, *, like: Stage | None = None, **kwargs: Any) -> None:
        super().__init__(data, label_suffix="", **kwargs)
        tees = list(tees_on_offer(even_unrated=True))
        if like:
            # These stay on offer even if they have been retired.
            tees += [like.tee, like.womens_tee]
        self.tees = {str(tee.pk): tee for tee in tees}
        choices = [(key, _tee_on_offer(tee)) for key, tee in self.tees.items()]
        womens_choices = [("", _("The course's own, if it has one")), *choices]
        self.fields["tee"].choices = choices  # type: ignore[attr-defined]
        self.fields["womens_tee"].choices = womens_choices  # type: ignore[attr-defined]
        if like:
            self.initial = {**self._round_answers(like), **self.initial}
            self.remember_what_is_seen()

    def _round_answers(self, stage: Stage) -> dict[str, Any]:
        has_usual_womens_tee = stage.womens_tee == self._usual_womens_tee(stage.tee)
        return {
            "date": stage.played_on,
            "tee": stage.tee_id,
            "womens_tee": "" if has_usual_womens_tee else stage.womens_tee_id,
            "part": stage.part,
            "match_pairing": stage.pairing,
        }

    def _usual_womens_tee(self, tee: Tee) -> Tee:
        """This tee if it is for women, or else the first on its course that is. Failing that, this tee after all."""
        on_its_course = [each for each in self.tees.values() if each.course_id == tee.course_id]
        for_women = [each for each in [tee, *on_its_course] if each.gender == Gender.FEMALE and not each.retired]
        return for_women[0] if for_women else tee

    def stage(self, number: int = 0) -> Stage:
        data = self.cleaned_data
        tee = self.tees[data["tee"]]
        return Stage(
            number=number,
            played_on=data["date"],
            tee=tee,
            womens_tee=self.tees.get(data["womens_tee"]) or self._usual_womens_tee(tee),
            part=data["part"],
            abandoned=data["abandoned"],
            pairing=data["match_pairing"] or Pairing.SINGLES,
        )


def _tee_on_offer(tee: Tee) -> str:
    if tee.rating is None:
        return _("%(tee)s (no rating: does not count for handicaps)") % {"tee": tee}
    return str(tee)


def _clubs_allowances(options: RegionalOptions) -> str:
    """Blank where the club has none of its own."""
    has_own = any(getattr(options, name) is not None for name in APPENDIX_C_ALLOWANCES)
    return usual_allowances_in_words(options) if has_own else ""


class TermsForm(SystemFields, SeenForm):
    """It has the fields of every kind of competition. One that is `stored` keeps its kind."""

    always_names_the_system = True

    name = NameField(label=gettext_lazy("Name"), max_length=100)
    format = forms.ChoiceField(
        label=pgettext_lazy("how golf is scored", "Format"),
        choices=_every_kinds_formats,
        initial=Format.STABLEFORD.value,
    )
    cap = forms.ChoiceField(
        label=gettext_lazy("Most on a hole"),
        choices=[*CAPS.items(), *((str(strokes), str(strokes)) for strokes in NUMBER_CAPS)],
        required=False,
    )
    pairing = forms.ChoiceField(
        label=pgettext_lazy("how golfers form sides", "Pairing"), choices=FIELD_PAIRINGS, required=False
    )
    home = NameField(
        label=gettext_lazy("First team"),
        max_length=30,
        required=False,
        initial=pgettext_lazy("a team named for its colour", "Greens"),
    )
    away = NameField(
        label=gettext_lazy("Second team"),
        max_length=30,
        required=False,
        initial=pgettext_lazy("a team named for its colour", "Golds"),
    )
    allowance = percent_field(
        # Translators: golf. The share of their handicaps that the players get. Scratch is none at all.
        gettext_lazy("Allowance, per cent"),
        help_text=gettext_lazy(
            "Of the course handicap, or of the team handicap where partners share a ball. "
            "Blank for the usual one. 0 is scratch."
        ),
    )
    system = forms.ChoiceField(
        label=gettext_lazy("Handicap system"), choices=own_system_choices, widget=forms.RadioSelect, required=False
    )
    handicap_limit = HandicapField(
        label=gettext_lazy("Handicap limit"),
        required=False,
        help_text=gettext_lazy("A player's own handicap counts as this at most, before their strokes are worked out."),
    )
    divisions = forms.CharField(
        label=gettext_lazy("Divisions"),
        max_length=60,
        required=False,
        help_text=gettext_lazy(
            "The highest handicap in each but the last: players' own, not course handicaps. "
            "“12.4 and 20.4” makes three. Blank for none."
        ),
    )
    prizes = whole_number(gettext_lazy("Places that win a prize"), min_value=1, max_value=MOST_PRIZES, initial=3)
    counts_for_handicaps = forms.BooleanField(
        label=gettext_lazy("The rounds count for handicaps"), required=False, initial=True
    )
    entries_open = forms.BooleanField(label=gettext_lazy("Members can enter themselves"), required=False, initial=True)

    def __init__(self, data: QueryDict | None, *, stored: Competition | None = None, **kwargs: Any) -> None:
        super().__init__(data, **{"label_suffix": "", **kwargs})
        own_system = stored.own_system if stored else None
        self.initial = {**self.initial, "system": choice_for(own_system)}
        self.offer_systems(own_system, DEFINITIONS.values())
        self.clubs_allowances = _clubs_allowances(stored.options if stored else options_on(Club.current().today()))
        if stored:
            self.fields["format"].choices = stored.kind.format_choices()  # type: ignore[attr-defined]
            self.initial = {**self.initial, **self._terms_answers(stored)}
            self.remember_what_is_seen()
            # This comes last, so that what the form has seen does not depend on the language.
            divisions = f" {_joining_word()} ".join(map(show_handicap, stored.tops))
            self["divisions"].initial = divisions  # type: ignore[misc]

    def _terms_answers(self, stored: Competition) -> dict[str, Any]:
        answers = {name: getattr(stored, name) for name in self.fields if hasattr(stored, name)}
        if stored.pairing == Pairing.SCRAMBLE:
            answers["pairing"] = f"{stored.pairing}-{stored.side_size}"
        answers["divisions"] = " and ".join(map(show_handicap, stored.tops))
        answers["home"], answers["away"] = stored.team_names or ("", "")
        return answers

    def clean_divisions(self) -> list[Decimal]:
        typed = self.cleaned_data["divisions"].strip(" ,").replace(f" {_joining_word()} ", " ")
        words = [word for word in _BETWEEN_HANDICAPS.split(typed) if word]
        try:
            handicaps = [cells.handicap(word) for word in words]
        except ValueError as error:
            raise forms.ValidationError(_("Divisions: %(problem)s") % {"problem": error}) from None
        tops = [handicap for handicap in handicaps if handicap is not None]
        if tops != sorted(set(tops)):
            raise forms.ValidationError(_("Give the divisions' handicaps from the lowest, each once."))
        if len(tops) >= MOST_DIVISIONS:
            too_many = ngettext(
                "There can be %(count)s division at most.", "There can be %(count)s divisions at most.", MOST_DIVISIONS
            )
            raise forms.ValidationError(too_many % {"count": MOST_DIVISIONS})
        return tops

    def clean(self) -> None:
        super().clean()
        own_system = self.check_system()
        self.cleaned_data["policy"] = own_system.policy if own_system else ""
        if "format" in self.cleaned_data:
            for problem in list(kind_for(self.cleaned_data["format"]).terms_problems(self.cleaned_data)):
                self.add_error(problem.field, problem.message)

    def terms(self) -> dict[str, Any]:
        """Values for a competition's fields."""
        answers = self.cleaned_data
        return {name: answers[name] for name in (*_SHARED_TERMS, "policy")} | kind_for(answers["format"]).own_terms(
            answers
        )


class NewCompetitionForm(OnceForm, CompetitionRoundForm, TermsForm):
    def drafts(self) -> tuple[Competition, Stage]:
        """A kind whose terms have no pairing takes that of its first round."""
        stage = self.stage()
        return Competition(**{"pairing": stage.pairing, **self.terms()}), stage
