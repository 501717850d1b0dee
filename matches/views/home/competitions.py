"""The competitions that are not closed: a member's entries, what else is on, and what the committee has to close."""

from datetime import date
from typing import Any

from django.db.models import Exists, Max, Min, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from clubhouse.pages.requests import Request
from clubhouse.registry.home import HomeItem, Urgency
from clubhouse.wording.dates import nearby_day
from matches.models import Competition, Entry, Player
from matches.working.board import competition_in_words

_OTHERS_SHOWN = 3


def competition_items(request: Request) -> list[HomeItem]:
    today, mine, others = request.club.today(), [], []
    for competition in _open_competitions(request, today):
        if competition.next_day is None:
            if request.user.is_committee:
                mine.append(_to_close(competition, today))
        elif competition.started_at:
            others.append(_news(competition, _("In play"), today))
        elif competition.is_entered:
            # Once they are in a group, their card gives the tee time.
            if not competition.is_drawn:
                mine.append(_entry(competition, today))
        elif competition.entries_open:
            others.append(_news(competition, _("Open for entries"), today))
    return mine + others[:_OTHERS_SHOWN]


def _open_competitions(request: Request, today: date) -> Any:
    """`next_day` is None once the last round's day has gone."""
    entries = Entry.objects.filter(competition=OuterRef("pk"), member=request.user)
    places = Player.objects.filter(entry__competition=OuterRef("pk"), member=request.user)
    return (
        Competition.objects.filter(closed_at=None)
        .annotate(
            next_day=Min("stages__played_on", filter=Q(stages__played_on__gte=today)),
            last_day=Max("stages__played_on"),
            is_entered=Exists(entries),
            is_drawn=Exists(places),
        )
        .order_by("next_day", "id")
    )


def _entry(competition: Any, today: date) -> HomeItem:
    values = {"day": nearby_day(competition.next_day, today), "competition": competition.name}
    title, detail = _("%(day)s, %(competition)s") % values, _("You are entered. Your tee time will be here.")
    return HomeItem(Urgency.NEXT, competition.next_day, title, competition.get_absolute_url(), detail)


def _news(competition: Any, state: str, today: date) -> HomeItem:
    detail = " · ".join([state, nearby_day(competition.next_day, today), competition_in_words(competition)])
    return HomeItem(Urgency.NEWS, competition.next_day, competition.name, competition.get_absolute_url(), detail)


def _to_close(competition: Any, today: date) -> HomeItem:
    detail = f"{nearby_day(competition.last_day, today)} · {competition.name}"
    address = reverse("desk", args=[competition.pk])
    return HomeItem(Urgency.WAITING, competition.last_day, _("A competition is still to be closed"), address, detail)
