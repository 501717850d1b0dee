"""The form that logs or corrects a round. Its fields follow from the tee and holes that are chosen."""

import datetime
from copy import copy
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import Exists
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.forms.base import AdaptiveForm, OnceForm
from clubhouse.forms.fields import DayField, MemberField, NameField, TenthsField, whole_number
from clubhouse.forms.picker import PersonField
from clubhouse.models import Member, Tee
from handicaps.forms.fields import HoleScoreField, part_choices, tees_to_offer
from handicaps.forms.likely import LikelyBox, LikelyBoxes, likely_score_field, only_for_a_pick_up
from handicaps.models import DatedOptions, Round
from handicaps.models.tees import layout_of, part_name
from handicaps.rules.card import write_score
from handicaps.rules.checks import likelier_length
from handicaps.rules.layout import STANDARD_SLOPE, CoursePart, TeeLayout, TeeRating, part_of
from handicaps.rules.regions import UnfinishedHole
from handicaps.rules.scoring import PICKED_UP
from handicaps.services.playing_off import handicap_to_play_off
from handicaps.services.records import club_system
from handicaps.services.regions import OptionsTimeline
from handicaps.services.rounds import problems_with
from handicaps.working.checks import holes_with_no_score

# The choice of tee for a course that is not on file.
AWAY = "away"
# The choice of holes for a round that was cut short.
TEN_TO_SEVENTEEN = "some"
# The two ways to give the score.
BY_HOLE, BY_TOTAL = "holes", "total"


class RoundEntryForm(OnceForm, AdaptiveForm):
    """When valid, `draft` is the round as entered."""

    # Without JavaScript the choices can change while the old card is still on the page.
    shown = forms.CharField(widget=forms.HiddenInput, required=False)
    # How many changes the round had had when the page was drawn, and a doubtful total that has been asked about.
    changes_seen = forms.IntegerField(widget=forms.HiddenInput, required=False)
    asked_about = forms.CharField(widget=forms.HiddenInput, required=False)
    # The key under which the browser keeps its copy of what is typed, until it is told that the round is saved.
    draft_key = forms.CharField(widget=forms.HiddenInput, required=False)
    date = DayField(label=gettext_lazy("Date played"))
    tee = forms.ChoiceField(
        label=gettext_lazy("Course and tee"),
        error_messages={"invalid_choice": gettext_lazy("That tee is no longer in use.")},
    )

    draft: Round

    def __init__(
        self,
        data: QueryDict | None,
        *,
        by: Member,
        today: datetime.date,
        initial: dict[str, Any],
        stored: Round | None = None,
    ) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        self.by, self.today, self.stored = by, today, stored
        self.fields["date"].widget.attrs["max"] = today.isoformat()
        if by.is_committee:
            self.fields["member"] = PersonField(label=_("Golfer"), sport="golf", also=[initial["member"].pk])

        # This comes with the tees, so that a club that has never taken most likely scores pays no query for them.
        ever_likely = Exists(DatedOptions.objects.filter(options_text__contains=UnfinishedHole.MOST_LIKELY))
        offered = tees_to_offer(stored.tee_id if stored else None).annotate(club_has_taken_likely_scores=ever_likely)
        tees = {str(tee.pk): tee for tee in offered}
        self._may_take_likely_scores = any(tee.club_has_taken_likely_scores for tee in offered)
        self.fields["tee"].choices = [  # type: ignore[attr-defined]
            *((key, str(tee)) for key, tee in tees.items()),
            (AWAY, _("Another course (away)")),
        ]
        self.chosen_tee: Tee | None = tees.get(str(self["tee"].value()))
        self.layout: TeeLayout | None = None
        self.extent, self.part, self.by_hole = "", CoursePart.WHOLE, False
        if self.chosen_tee:
            self._add_tee_fields(self.chosen_tee)
        else:
            self._add_away_fields()
        self._add_score_fields()
        for field in self.fields.values():
            # These messages are also listed at the top of the page, away from their fields.
            if field.label:
                field.error_messages["required"] = _("%(field)s is blank.") % {"field": field.label}
            else:
                field.error_messages["required"] = _("A hidden field is blank.")

        shown = f"{self['tee'].value()} {self.extent} {self.by_hole}"
        self.card_was_stale = self.is_bound and self.data.get("shown", shown) != shown
        self.set_answer("shown", shown)

    def _add_tee_fields(self, tee: Tee) -> None:
        whole = layout_of(tee)
        size = whole.rating.holes
        unfinished = [(TEN_TO_SEVENTEEN, _("10 to 17 holes"))] if size in (9, 18) else []
        self.extent = self.choose("extent", _("Holes"), part_choices(size) + unfinished)
        if self.extent == TEN_TO_SEVENTEEN:
            self.part = CoursePart.TWICE if size == 9 else CoursePart.WHOLE
        else:
            self.part = CoursePart(self.extent)
        self.layout = part_of(whole, self.part)
        # A correction keeps the figures that the round was played under.
        stored = self.stored
        if stored and stored.pars and (stored.tee_id, stored.part) == (tee.pk, self.part):
            self.layout = stored.layout
        methods = [(BY_HOLE, _("Hole by hole"))]
        if self.extent != TEN_TO_SEVENTEEN:
            methods.append((BY_TOTAL, _("Total only")))
        self.by_hole = self.choose("method", _("Scores"), methods) == BY_HOLE

    def _add_away_fields(self) -> None:
        self.fields["course"] = NameField(label=_("Course name"), max_length=100, required=not self.stored)
        self.fields["course"].help_text = _("A course that is on file with no rating is entered here too.")
        self.fields["rating"] = TenthsField(
            # Translators: SSS is the standard scratch score, the older British name for a course rating.
            label=_("Rating or SSS"),
            places=2,
            help_text=_("For the holes that you played."),
        )
        self.fields["slope"] = whole_number(_("Slope"), help_text=_("Blank if it has none."))
        self.fields["par"] = whole_number(_("Par"), help_text=_("Optional."))
        sizes = [18, 9, *(size for size in range(17, 0, -1) if size != 9)]
        self.choose("holes", _("Holes"), [(str(size), part_name(CoursePart.WHOLE, size)) for size in sizes])

    def _add_score_fields(self) -> None:
        if self.by_hole:
            self.fields["with_putts"] = forms.BooleanField(label=_("Add putts"), required=False)
            for number in self.numbers:
                self.fields[f"h{number}"] = HoleScoreField(_("Hole %(hole)s") % {"hole": number})
                self.fields[f"p{number}"] = whole_number(_("Hole %(hole)s putts") % {"hole": number})
            if self._offers_likely_scores():
                for number in self.numbers:
                    self.fields[f"m{number}"] = likely_score_field(
                        _("Hole %(hole)s most likely score") % {"hole": number}
                    )
        else:
            help_text = _("Taken as already adjusted: count no hole above your limit for it.")
            self.fields["score"] = whole_number(_("Total score"), required=True, help_text=help_text)
            self.fields["putts"] = whole_number(_("Putts"), help_text=_("Optional."))

    def _offers_likely_scores(self) -> bool:
        """The date can change with no new card being drawn, so the day's own rule is checked when the round is sent."""
        has_any = self.stored and self.stored.likely_scores
        return bool(has_any) or any(map(self._takes_likely_scores, (self.typed("date") or self.today, self.today)))

    def _takes_likely_scores(self, day: datetime.date) -> bool:
        return self._options.on(day).unfinished_hole is UnfinishedHole.MOST_LIKELY

    @cached_property
    def _options(self) -> OptionsTimeline:
        return OptionsTimeline.read() if self._may_take_likely_scores else OptionsTimeline({})

    @cached_property
    def likely_boxes(self) -> LikelyBoxes:
        pars = self.layout.pars if self.layout else ()
        return LikelyBoxes(
            LikelyBox(number, par, self[f"m{number}"], score=self[f"h{number}"])
            for number, par in zip(self.numbers, pars, strict=False)
            if f"m{number}" in self.fields
        )

    @property
    def numbers(self) -> range:
        first = self.part.first_hole
        return range(first, first + self.layout.rating.holes) if self.layout and self.by_hole else range(0)

    @property
    def set_aside(self) -> list[tuple[str, str]]:
        """Scores typed for holes that are not on the card just now. They come back if the choice does."""
        names = [f"{letter}{number}" for letter in "hpm" for number in range(1, 19)]
        return [(name, self.data[name]) for name in names if name not in self.fields and self.data.get(name)]

    @cached_property
    def golfer(self) -> Member | None:
        golfer: Member | None = self.typed("member") if "member" in self.fields else self.initial["member"]
        return golfer

    @property
    def other_golfer(self) -> Member | None:
        """The golfer, unless it is whoever is filling in the form."""
        return None if self.golfer == self.by else self.golfer

    @property
    def _only_moves_the_round(self) -> bool:
        """Whether this is a correction of nothing but the date or the golfer."""
        if not self.stored:
            return False
        changed = {name for name in self.changed_data if not self[name].is_hidden} if self.is_bound else set()
        return changed <= {"date", "member"}

    def list_the_golfers(self) -> None:
        """For a page that was open before an upgrade. Its script can keep a draft only with a drop-down list."""
        self.fields["member"] = MemberField(label=_("Golfer"), also=self.initial["member"])

    def by_hole_on(self, card: Round) -> "RoundEntryForm":
        """This form again, laid out for the holes of a competition card, with the scores that it has so far."""
        data = self.data.copy()  # type: ignore[attr-defined]
        data["tee"], data["extent"], data["method"] = str(card.tee_id), card.part, BY_HOLE
        for number, score in enumerate(card.scores, card.first_hole):
            data[f"h{number}"] = data.get(f"h{number}") or write_score(score)
        for number, likely in enumerate(card.likely_scores or (), card.first_hole):
            data[f"m{number}"] = data.get(f"m{number}") or write_score(likely)
        return RoundEntryForm(data, by=self.by, today=self.today, initial=dict(self.initial))

    def as_far_as_typed(self) -> Round | None:
        """The round so far, or None while it lacks a golfer, a date or a rating. It is what is previewed and saved."""
        member, day = self.golfer, self.typed("date")
        if not member or not day:
            return None
        if self.stored and self._only_moves_the_round:
            # An imported round may have a shape that this form cannot enter. Moving it must not change that.
            draft = copy(self.stored)
            draft.member, draft.played_on = member, day
            return draft
        draft = Round(pk=self.stored.pk if self.stored else None, member=member, played_on=day)
        if not self._put_on_course(draft):
            return None
        if self.by_hole:
            draft.scores = [self.typed(f"h{number}") for number in self.numbers]
            draft.holes_played = sum(1 for score in draft.scores if score is not None)
            putts = [self.typed(f"p{number}") for number in self.numbers] if self.typed("with_putts") else []
            if any(count is not None for count in putts):
                draft.put_putts(putts)
            draft.put_likely_scores([self.typed(box.field.name) for box in self.likely_boxes])
        else:
            draft.total, draft.putts = self.typed("score"), self.typed("putts")
            draft.holes_played = draft.holes
        if self.stored:
            self._carry_over(self.stored, draft)
        return draft

    def _put_on_course(self, draft: Round) -> bool:
        """Give the draft its course and tee. False while an away round has no rating."""
        if self.chosen_tee and self.layout:
            draft.put_on(self.chosen_tee, self.part, self.layout)
            return True
        rating, slope = self.typed("rating"), self.typed("slope")
        if rating is None:
            return False
        draft.course_name = self.typed("course") or ""
        slope = STANDARD_SLOPE if slope is None else slope
        draft.layout = TeeLayout(TeeRating(int(self.typed("holes")), rating, slope, self.typed("par")))
        return True

    def _carry_over(self, stored: Round, draft: Round) -> None:
        """Keep what the form has no field for, where it still belongs to this round."""
        if draft.tee_id == stored.tee_id and (draft.tee_id or draft.course_name == stored.course_name):
            draft.course_name, draft.tee_name, draft.pcc = stored.course_name, stored.tee_name, stored.pcc
        if draft.total and stored.total and (draft.part, draft.holes) == (stored.part, stored.holes):
            draft.holes_played = stored.holes_played
        if draft.scores and not draft.hole_putts and not stored.hole_putts:
            draft.putts = stored.putts
        same_score = all(getattr(draft, name) == getattr(stored, name) for name in ("scores", "total", "likely_scores"))
        if same_score and draft.layout.rating == stored.layout.rating:
            draft.official_differential = stored.official_differential
        if same_score and (draft.member_id, draft.tee_id, draft.part) == (stored.member_id, stored.tee_id, stored.part):
            draft.four_ball = stored.four_ball

    def clean(self) -> None:
        if self._only_moves_the_round:
            for name in set(self.errors) - {"date", "member"}:
                if not self[name].is_hidden:
                    del self.errors[name]
        draft = None if self.errors else self.as_far_as_typed()
        if draft is None:
            return
        if not self._only_moves_the_round:
            self._check_holes(draft)
            self._check_likely_scores(draft)
        for problem in problems_with(draft, self.today):
            if draft.holes_played or problem.field != "score":
                self.add_error(problem.field if problem.field in self.fields else None, problem.message)
        self.draft = draft

    def _check_holes(self, draft: Round) -> None:
        blank = [number for number, score in zip(self.numbers, draft.scores, strict=True) if score is None]
        if self.by_hole and not draft.holes_played:
            self.add_error(None, _("Enter a score for each hole."))
        elif self.extent == TEN_TO_SEVENTEEN and draft.holes_played < 10:
            words = ngettext(
                "That is only %(count)s hole. For nine, choose a nine here. Fewer is no score.",
                "That is only %(count)s holes. For nine, choose a nine here. Fewer is no score.",
                draft.holes_played,
            )
            self.add_error("extent", words % {"count": draft.holes_played})
        elif blank and self.extent != TEN_TO_SEVENTEEN:
            sentences = [holes_with_no_score(blank)]
            if draft.holes == 18:
                sentences.append(_("If you stopped early, choose a nine or “10 to 17 holes” under Holes."))
            self.add_error(f"h{blank[0]}", " ".join(sentences))
        else:
            self._ask_once_about_length(draft)

    def _check_likely_scores(self, draft: Round) -> None:
        """One that the round had already may stay, and goes by itself if its hole is holed out."""
        stored = self.stored
        before = dict(enumerate(stored.likely_scores or (), stored.first_hole)) if stored else {}
        for box, score in zip(self.likely_boxes, draft.scores, strict=False):
            if self.typed(box.field.name) in (None, before.get(box.number)):
                continue
            if score != PICKED_UP:
                self.add_error(box.field.name, only_for_a_pick_up(box.field))
            elif not before and not self._takes_likely_scores(draft.played_on):
                words = _("The club took no most likely scores on that day, so clear the one for hole %(hole)s.")
                self.add_error(box.field.name, words % {"hole": box.number})

    def _ask_once_about_length(self, draft: Round) -> None:
        """A total that looks like one for the other number of holes is accepted when it is sent a second time."""
        if draft.total is None:
            return
        if self.stored and (self.stored.total, self.stored.holes) == (draft.total, draft.holes):
            return
        system = club_system()
        handicap = handicap_to_play_off(draft.member, draft.played_on, system).handicap
        length = likelier_length(draft.played(), None if handicap is None else handicap * 9 / system.holes)
        doubt = f"{draft.total} {length}"
        if length is None or self.answer("asked_about") == doubt:
            return
        if length == 9:
            question = _(
                "%(total)s looks like a score for nine holes, not 18. Change Holes, or post again if it is right."
            )
        else:
            question = _(
                "%(total)s looks like a score for 18 holes, not nine. Change Holes, or post again if it is right."
            )
        self.set_answer("asked_about", doubt)
        self.add_error("score", question % {"total": draft.total})
