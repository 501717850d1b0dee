"""An event's rounds: pairing them, and entering their results."""

from django.contrib import messages
from django.db.models import Max
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from clubhouse.http import Request, posted, refusals_on, refusals_said
from ratings.forms.rounds import RoundForm
from ratings.services import events, round_robins, rounds
from ratings.services.games import MOST_ROUNDS
from ratings.services.names import names_of
from ratings.views.common import event_or_404, game_rows


def round_page(request: Request, event_id: int, number: int) -> HttpResponse:
    """The pairings, which an organiser gets as a form."""
    event = event_or_404(event_id)
    if not 1 <= number <= MOST_ROUNDS:
        raise Http404
    games = list(event.games.standing().filter(round=number).order_by("number"))
    names, withdrawn = names_of(events.player_ids(event)), event.withdrawn_ids()
    form = RoundForm(posted(request), games, names, withdrawn, rounds.likely_day(event, number, request.club.today()))
    last = event.games.standing().aggregate(last=Max("round"))["last"] or 0
    context = {"event": event, "number": number, "has_next": number < last, "unpaired": games and form.free.values()}
    if request.method != "POST" and not event.run_by(request.user):
        return render(request, "ratings/round.html", context | {"rows": game_rows(games)})
    events.require_organiser(event, request.user)
    if form.is_valid():
        with refusals_on(form):
            rounds.save_round(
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
    event = event_or_404(event_id)
    with refusals_said(request):
        if "clear" in request.POST:
            round_robins.clear_round_robin(event_id=event_id, by=request.user)
            messages.success(request, "The pairings are cleared.")
        elif "late" in request.POST:
            round_robins.pair_late_entries(event_id=event_id, by=request.user)
            messages.success(request, "The late entries are paired with everyone.")
        else:
            round_robins.pair_round_robin(event_id=event_id, double="double" in request.POST, by=request.user)
            messages.success(request, "Every round is paired.")
    return redirect(event)
