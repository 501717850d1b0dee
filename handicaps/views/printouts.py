"""Pages made for the noticeboard."""

from math import ceil
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from clubhouse.forms.base import AdaptiveForm
from clubhouse.models import Gender, Member, Tee
from clubhouse.pages.requests import Request
from handicaps.forms.fields import part_choices
from handicaps.models.tees import layout_of
from handicaps.rules.layout import CoursePart, part_of
from handicaps.rules.official import HandicapToPlayOff, system_for_official_indexes
from handicaps.rules.regional_strokes import daily_scaling
from handicaps.rules.regions import AllowanceRounding
from handicaps.rules.scoring import PlayerSex
from handicaps.rules.system import System
from handicaps.rules.tables import course_handicap_table
from handicaps.services.playing_off import indexes_played_off, officials_to_play_off
from handicaps.services.records import club_system, standings_to_show
from handicaps.services.regions import genders_of_tables, options_on
from handicaps.working.names import system_in_words
from handicaps.working.regions import daily_formula_in_words
from handicaps.working.steps import no_rating_note

TABLE_COLUMNS = 3


def handicap_list(request: Request) -> HttpResponse:
    system = club_system()
    members = list(Member.objects.active().listed())
    standings = standings_to_show(members, system)
    officials = officials_to_play_off(request.club.today())
    handicaps = {member_id: standing.handicap for member_id, standing in standings.items()}
    handicaps |= {pk: HandicapToPlayOff.from_official(each, system).handicap for pk, each in officials.items()}
    form = AdaptiveForm(request.GET)
    if form.choose("sort", _("Sort by"), [("surname", _("Surname")), ("handicap", _("Handicap"))]) == "handicap":
        # Those with no handicap come last.
        members.sort(key=lambda member: (handicaps[member.pk] is None, handicaps[member.pk]))
    lines = [(member, standings[member.pk], officials.get(member.pk)) for member in members]
    context: dict[str, Any] = {
        "lines": lines,
        "has_officials": any(member.pk in officials for member in members),
        "form": form,
        "system": system,
        "system_in_words": system_in_words(system),
    }
    context["being_worked_out"] = any(standing.is_being_worked_out for standing in standings.values())
    return render(request, "handicaps/handicap_list.html", context)


def tee_table(request: Request, tee_id: int) -> HttpResponse:
    tee, system = get_object_or_404(Tee.objects.with_card(), pk=tee_id), club_system()
    whole, form = layout_of(tee), AdaptiveForm(request.GET)
    choices = part_choices(whole.rating.holes)
    part = form.choose("part", _("Holes"), choices)
    rating = part_of(whole, CoursePart(part)).rating
    system, is_for_official = _system_of_table(form, system)
    options = options_on(request.club.today())
    gender, *others = genders_of_tables(tee, system, options)
    if others:
        gender = form.choose("gender", _("Table for"), [(Gender.MALE, _("Men")), (Gender.FEMALE, _("Women"))])
    sex = PlayerSex(is_woman=gender == Gender.FEMALE)
    daily = daily_scaling(system, options, sex)
    bands = course_handicap_table(system, rating, options, for_women=sex.is_woman)
    rows = ceil(len(bands) / TABLE_COLUMNS)
    context = {
        "tee": tee,
        "export_query": {"tee": tee.pk, "for": "official"} if is_for_official else {"tee": tee.pk},
        "form": form,
        "extent": dict(choices)[part],
        "rating": rating,
        "formula_note": daily_formula_in_words(daily, rating.holes) if daily else "",
        "rounds_first": options.rounding is AllowanceRounding.BEFORE,
        "no_rating_note": no_rating_note(rating) if rating.unrated else "",
        "columns": [bands[start : start + rows] for start in range(0, len(bands), rows)],
        "system": system,
        "system_in_words": system_in_words(system),
    }
    return render(request, "handicaps/tee_table.html", context)


def _system_of_table(form: AdaptiveForm, own: System) -> tuple[System, bool]:
    """With whether it is for official indexes. They need a table apart only where the club has another system."""
    official = system_for_official_indexes(own)
    if official == own or not indexes_played_off().exists():
        return own, False
    choices = [("official", _("Official indexes")), ("own", _("The club's own handicaps"))]
    if form.choose("for", _("Table of"), choices) == "own":
        return own, False
    return official, True
