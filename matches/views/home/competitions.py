"""The competitions that are not closed: a member's entries, what else is on, and what the committee has to close."""

from datetime import date
from typing import Any

from django.db.models import Count, Exists, Max, Min, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from clubhouse.pages.requests import Request
from clubhouse.registry.home import HomeItem, Urgency
from clubhouse.wording.dates import nearby_day
from matches.models import Competition, Entry, Player, Stage
from matches.rules.game import Status
from matches.working.board import competition_in_words

_OTHERS_SHOWN = 3
_OUT_OF_LATER_ROUNDS = (*Status.absences(), Status.DISQUALIFIED)


def competition_items(request: Request) -> list[HomeItem]:
    today, mine, others = request.club.today(), [], []
    competitions = list(_open_competitions(request, today))
    days_due = _days_with_no_tee_time(request, competitions, today)
    for competition in competitions:
        if competition.pk in days_due:
            mine.append(_entry(competition, days_due[competition.pk], today))
        if competition.next_day is None:
            if request.user.is_committee:
                mine.append(_to_close(competition, today))
        elif competition.started_at:
            others.append(_news(competition, _("In play"), today))
        elif competition.entries_open and not competition.is_entered:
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
            round_count=Count("stages"),
            is_entered=Exists(entries),
            is_drawn=Exists(places),
        )
        .order_by("next_day", "id")
    )


def _days_with_no_tee_time(request: Request, competitions: list[Any], today: date) -> dict[int, date]:
    """When they are next due in each competition, by its id. Once they are in a group, their card says so instead."""
    entered = [each for each in competitions if each.is_entered and each.next_day]
    days = {each.pk: each.next_day for each in entered if not each.is_drawn}
    if with_more_rounds := [each.pk for each in entered if each.is_drawn and each.round_count > 1]:
        gone = Player.objects.filter(member=request.user, status__in=_OUT_OF_LATER_ROUNDS, entry__isnull=False)
        not_drawn = (
            Stage.objects.filter(competition__in=with_more_rounds, played_on__gte=today, abandoned=False)
            .exclude(Exists(Player.objects.filter(card__stage=OuterRef("pk"))))
            .exclude(competition__in=gone.values("entry__competition"))
        )
        days |= dict(not_drawn.order_by("-played_on").values_list("competition", "played_on"))
    return days


def _entry(competition: Any, day: date, today: date) -> HomeItem:
    values = {"day": nearby_day(day, today), "competition": competition.name}
    title, detail = _("%(day)s, %(competition)s") % values, _("You are entered. Your tee time will be here.")
    return HomeItem(Urgency.NEXT, day, title, competition.get_absolute_url(), detail)


def _news(competition: Any, state: str, today: date) -> HomeItem:
    detail = " · ".join([state, nearby_day(competition.next_day, today), competition_in_words(competition)])
    return HomeItem(Urgency.NEWS, competition.next_day, competition.name, competition.get_absolute_url(), detail)


def _to_close(competition: Any, today: date) -> HomeItem:
    detail = f"{nearby_day(competition.last_day, today)} · {competition.name}"
    address = reverse("desk", args=[competition.pk])
    return HomeItem(Urgency.WAITING, competition.last_day, _("A competition is still to be closed"), address, detail)
