"""An event's page, and its organiser's."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from clubhouse.http import Request, posted, refusals_on, refusals_said
from clubhouse.live.answers import answer
from clubhouse.live.feeds import Topic, current_frame
from clubhouse.services.members import require_committee
from ratings.forms.events import EventForm, RoundForm
from ratings.forms.fields import names_of
from ratings.models import Event, RatingList
from ratings.rules.results import Result
from ratings.rules.round_robin import MOST_PLAYERS
from ratings.services import events
from ratings.services.games import MOST_ROUNDS
from ratings.views.common import game_rows
from ratings.views.crosstables import FEED


def event(request: Request, event_id: int) -> HttpResponse:
    event = _event(event_id)
    rounds = list(
        event.games.standing()
        .exclude(round=None)
        .values("round")
        .annotate(boards=Count("id"), to_play=Count("id", filter=Q(result=Result.NOT_YET)))
        .order_by("round")
    )
    context = {
        "event": event,
        "frame": current_frame(Topic(FEED, event_id)),
        "live_url": reverse("chess-event-live", args=[event_id]),
        "mine": request.user.pk,
        "rounds": rounds,
        "next_round": min(rounds[-1]["round"] + 1, MOST_ROUNDS) if rounds else 1,
        "runs_it": event.run_by(request.user),
        "may_pair": not event.games.standing().exists() and 2 <= event.entrants.count() <= MOST_PLAYERS,
    }
    return render(request, "ratings/event.html", context)


def live(request: Request, event_id: int) -> HttpResponse:
    return answer(request, Topic(FEED, _event(event_id).pk))


def new(request: Request, list_id: int) -> HttpResponse:
    require_committee(request.user)
    return _edit(request, Event(rating_list=get_object_or_404(RatingList, pk=list_id), starts_on=request.club.today()))


def change(request: Request, event_id: int) -> HttpResponse:
    event = _event(event_id)
    events.require_organiser(event, request.user)
    return _edit(request, event)


def _edit(request: Request, event: Event) -> HttpResponse:
    form = EventForm(posted(request), event, events.player_ids(event) if event.pk else [], request.user)
    if form.is_valid():
        with refusals_on(form):
            return redirect(
                events.save_event(draft=form.draft(), players=form.cleaned_data["players"], by=request.user)
            )
    return render(request, "ratings/event_form.html", {"form": form, "event": event})


def round_page(request: Request, event_id: int, number: int) -> HttpResponse:
    """The pairings, which an organiser gets as a form."""
    event = _event(event_id)
    if not 1 <= number <= MOST_ROUNDS:
        raise Http404
    games = list(event.games.standing().filter(round=number).order_by("number"))
    context = {"event": event, "number": number}
    if request.method != "POST" and not event.run_by(request.user):
        return render(request, "ratings/round.html", context | {"rows": game_rows(games)})
    events.require_organiser(event, request.user)
    day = max((game.played_on for game in games if game.result), default=request.club.today())
    form = RoundForm(posted(request), games, names_of(events.player_ids(event)), initial={"date": day})
    if form.is_valid():
        with refusals_on(form):
            events.save_round(
                event_id=event_id,
                number=number,
                day=form.cleaned_data["date"],
                results=form.results(),
                pairings=form.pairings(),
                by=request.user,
                redate=form.cleaned_data["redate"],
            )
            messages.success(request, f"Round {number} is saved.")
            return redirect(event)
    return render(request, "ratings/round.html", context | {"form": form})


@require_POST
def pair(request: Request, event_id: int) -> HttpResponse:
    event = _event(event_id)
    with refusals_said(request):
        events.pair_round_robin(event_id=event_id, double="double" in request.POST, by=request.user)
        messages.success(request, "Every round is paired.")
    return redirect(event)


@require_POST
def finish(request: Request, event_id: int) -> HttpResponse:
    return redirect(
        events.finish_event(event_id=_event(event_id).pk, finished="reopen" not in request.POST, by=request.user)
    )


def delete(request: Request, event_id: int) -> HttpResponse:
    require_committee(request.user)
    event = _event(event_id)
    if request.method == "POST":
        events.delete_event(event_id=event_id, by=request.user)
        messages.success(request, f"{event} is deleted, and the list is worked out again.")
        return redirect("chess-events", event.rating_list_id)
    return render(request, "ratings/delete_event.html", {"event": event, "games": event.games.decided().count()})


def _event(event_id: int) -> Event:
    return get_object_or_404(Event.objects.select_related("rating_list", "organiser"), pk=event_id)
