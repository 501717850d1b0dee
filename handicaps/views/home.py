"""A golfer's handicap and latest round, for the home page."""

from datetime import date
from typing import Any

from django.http import QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _

from clubhouse.pages.requests import Request
from clubhouse.registry.home import HomeItem, Urgency, when_played
from clubhouse.wording.dates import nearby_day
from handicaps.forms.choices import TeeChoice
from handicaps.models import Round
from handicaps.models.regions import sex_of
from handicaps.rules.official import HandicapToPlayOff
from handicaps.rules.regional_strokes import in_region
from handicaps.services.playing_off import official_to_play_off, with_own_figure
from handicaps.services.records import ReplayedRecord, record_of
from handicaps.services.regions import options_on
from handicaps.views.playing_off import official_headline
from handicaps.views.record import headline
from handicaps.working.names import handicap_label
from handicaps.working.rounds import status_of
from handicaps.working.steps import figure


def home_items(request: Request) -> list[HomeItem]:
    replayed = record_of(request.user)
    items = [_handicap(request, replayed)]
    if replayed.rounds:
        items.append(_latest_round(request, replayed))
    return items


def _handicap(request: Request, replayed: ReplayedRecord) -> HomeItem:
    context = headline(request, replayed) | {"trend": replayed.record.trend}
    today = request.club.today()
    official = official_to_play_off(replayed.member, today)
    context |= official_headline(replayed.record, official, today)
    playing_off = with_own_figure(official, replayed.record, today)
    if playing_off.handicap is not None:
        context |= _shots_from_usual_tee(replayed, playing_off, today)
    return HomeItem(
        Urgency.STANDING,
        when=today,
        title=handicap_label(replayed.record.system),
        address=reverse("record", args=[request.user.pk]),
        template="handicaps/partials/home.html",
        context=context,
    )


def _shots_from_usual_tee(replayed: ReplayedRecord, playing_off: HandicapToPlayOff, today: date) -> dict[str, Any]:
    """The course handicap page starts on the same tee and holes, and shows the working."""
    system = replayed.record.system
    usual = TeeChoice(QueryDict(), replayed.member, system)
    course_handicap = playing_off.course_handicap(system, usual.layout.rating) if usual.layout else None
    if usual.layout is None or course_handicap is None:
        return {}
    sex = sex_of(replayed.member.gender, usual.chosen_tee)
    shots = in_region(course_handicap, playing_off.formula(system), options_on(today), sex).strokes
    return {"usual": usual, "shots": abs(shots), "gives_back": shots < 0}


def _latest_round(request: Request, replayed: ReplayedRecord) -> HomeItem:
    latest = list(replayed.rounds.values())[-1]
    scored = replayed.record.scored[latest.pk]
    if latest.gross:
        title = _("%(score)s at %(course)s") % {"score": latest.gross, "course": latest.place}
    else:
        title = _("Adjusted %(score)s at %(course)s") % {"score": scored.adjusted.total, "course": latest.place}
    details = [nearby_day(latest.played_on, request.club.today())]
    if latest.holes_played != 18:
        details.append(latest.extent)
    if status := status_of(scored):
        details.append(status)
    elif scored.differential is not None:
        details.append(_("Differential %(differential)s") % {"differential": figure(scored.differential)})
    # A card's round is posted after the card is finished, and must not seem the later of the two.
    typed_at = latest.posted_at if latest.source == Round.Source.ENTERED else None
    when = when_played(latest.played_on, typed_at)
    return HomeItem(Urgency.RESULT, when, title, latest.get_absolute_url(), " · ".join(details))
