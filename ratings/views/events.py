"""An event's page, and its organiser's."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from clubhouse.http import Request, chosen, posted, refusals_on
from clubhouse.live.answers import answer
from clubhouse.live.feeds import Topic, current_frame
from clubhouse.models import Member
from clubhouse.rules.words import count
from clubhouse.services.members import require_committee
from ratings.forms.events import EventForm, WithdrawalForm
from ratings.models import Event, RatingList
from ratings.rules.results import Result
from ratings.rules.round_robin import MOST_PLAYERS, is_double
from ratings.services import events, round_robins
from ratings.services.games import MOST_ROUNDS
from ratings.services.names import names_of
from ratings.views.common import event_or_404
from ratings.views.crosstables import FEED


def event(request: Request, event_id: int) -> HttpResponse:
    event = event_or_404(event_id)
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
        "runs_it": event.run_by(request.user),
    }
    if context["runs_it"] and not event.finished:
        context |= _next_steps(event, {each["round"]: each["to_play"] for each in rounds})
    return render(request, "ratings/event.html", context)


def _next_steps(event: Event, to_play: dict[int, int]) -> dict[str, Any]:
    """What an organiser can do now. `to_play` counts each round's pairings with no result."""
    players = len(events.playing_ids(event))
    new_round = None if event.round_robin or players < 2 else min(max(to_play, default=0) + 1, MOST_ROUNDS)
    return {
        "too_few": players < 2,
        "new_round": new_round,
        "open_round": next((number for number, left in to_play.items() if left), None),
        "may_pair": round_robins.may_pair(event) and 2 <= players <= MOST_PLAYERS,
        "double": event.round_robin and is_double(round_robins.fixtures_of(event)),
        "late": names_of(round_robins.late_ids(event)).values(),
    }


def live(request: Request, event_id: int) -> HttpResponse:
    return answer(request, Topic(FEED, event_or_404(event_id).pk))


def new(request: Request, list_id: int) -> HttpResponse:
    require_committee(request.user)
    return _edit(request, Event(rating_list=get_object_or_404(RatingList, pk=list_id), starts_on=request.club.today()))


def change(request: Request, event_id: int) -> HttpResponse:
    event = event_or_404(event_id)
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


def withdraw(request: Request, event_id: int) -> HttpResponse:
    event = event_or_404(event_id)
    events.require_organiser(event, request.user)
    withdrawn = event.withdrawn_ids()
    if member := chosen(Member.objects.filter(pk__in=withdrawn), request.POST.get("back")):
        events.bring_back(event_id=event_id, member=member, by=request.user)
        messages.success(request, f"{member} can be paired again. Any forfeits stay until you change them.")
        return redirect(event)
    # A form sent twice names a player who has withdrawn by now.
    names = names_of(events.player_ids(event) if request.POST else events.playing_ids(event))
    form = WithdrawalForm(posted(request), names, has_pairings=event.games.to_play().exists())
    if form.is_valid():
        member = get_object_or_404(Member, pk=form.cleaned_data["player"])
        forfeit = form.cleaned_data.get("pairings") != "remove"
        settled = events.withdraw(event_id=event_id, member=member, forfeit=forfeit, by=request.user)
        pairings = f", with {count(settled, 'pairing')} {'forfeited' if forfeit else 'taken off'}" if settled else ""
        messages.success(request, f"{member} has withdrawn{pairings}.")
        return redirect(event)
    context = {"form": form, "event": event, "withdrawn": names_of(withdrawn).items()}
    return render(request, "ratings/withdraw.html", context)


@require_POST
def finish(request: Request, event_id: int) -> HttpResponse:
    event = event_or_404(event_id)
    if not events.finish_event(event_id=event_id, finished="reopen" not in request.POST, by=request.user).finished:
        messages.success(request, f"{event} is open again.")
    elif left := event.games.to_play().count() + event.games.unsettled().count():
        messages.warning(request, f"{event} is finished, with no confirmed result for {count(left, 'game')}.")
    else:
        messages.success(request, f"{event} is finished. Results can still be corrected.")
    return redirect(event)


def delete(request: Request, event_id: int) -> HttpResponse:
    require_committee(request.user)
    event = event_or_404(event_id)
    if request.method == "POST":
        events.delete_event(event_id=event_id, by=request.user)
        messages.success(request, f"{event} is deleted, and the list is worked out again.")
        return redirect("chess-events", event.rating_list_id)
    return render(request, "ratings/delete_event.html", {"event": event, "games": event.games.decided().count()})
