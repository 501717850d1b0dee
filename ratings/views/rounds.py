"""An event's rounds: pairing them, and entering their results."""

from django.contrib import messages
from django.db.models import Max
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.refusals import refusals_on, refusals_said
from clubhouse.pages.requests import Request, posted
from clubhouse.wording.lists import with_commas
from ratings.forms.rounds import EventRoundForm
from ratings.models import Event
from ratings.services import events, round_robins, rounds
from ratings.services.game_checks import MOST_ROUNDS
from ratings.services.names import names_of
from ratings.services.outcomes import GameEffect, ListChanges, tracking_changes
from ratings.views.common import RATING_AGAIN, fetch_event, game_rows, says_if_deleted
from ratings.views.group_chat import round_texts
from ratings.views.outcome_messages import about_games, about_ratings, about_taken_in, say


@may_take_long(RATING_AGAIN)
@says_if_deleted
def round_page(request: Request, event_id: int, number: int) -> HttpResponse:
    """The pairings, which an organiser gets as a form."""
    event = fetch_event(request, event_id)
    if not 1 <= number <= MOST_ROUNDS:
        raise Http404
    games = list(event.games.standing().filter(round=number).order_by("number"))
    names, withdrawn = names_of(events.player_ids(event)), event.withdrawn_ids()
    form = EventRoundForm(
        posted(request), games, names, withdrawn, rounds.likely_day(event, number, request.club.today())
    )
    last = event.games.standing().aggregate(last=Max("round"))["last"] or 0
    unpaired = with_commas(form.free.values()) if games else ""
    context = {"event": event, "number": number, "has_next": number < last, "unpaired_names": unpaired}
    if request.method != "POST" and not event.run_by(request.user):
        return render(request, "ratings/round.html", context | {"rows": game_rows(games)})
    events.require_organiser(event, request.user)
    if form.is_valid():
        with refusals_on(form), form.asking_by_board():
            _save_round(request, event, number, form)
            return redirect(event)
    context |= {"form": form, "chat_texts": round_texts(request, event, number, games)}
    return render(request, "ratings/round.html", context)


def _save_round(request: Request, event: Event, number: int, form: EventRoundForm) -> None:
    with tracking_changes(event.rating_list_id, event.games.filter(round=number)) as outcome:
        taken_in = rounds.save_round(
            event_id=event.pk,
            number=number,
            day=form.cleaned_data["date"],
            results=form.results(),
            pairings=form.pairings(),
            by=request.user,
            redate=form.cleaned_data["redate"],
            answers=form.answers_by_board(),
        )
    _say_what_was_saved(request, event, number, outcome, len(taken_in))


def _say_what_was_saved(request: Request, event: Event, number: int, outcome: ListChanges, taken_in: int) -> None:
    if outcome.games:
        saved = _("Round %(number)s is saved.") % {"number": number}
        say(request, saved, about_games(outcome), about_taken_in(taken_in), about_ratings(outcome))
    else:
        unchanged = _("Nothing changed in round %(number)s, because no result or pairing was new.")
        messages.info(request, unchanged % {"number": number})
    if left := event.games.unsettled().filter(round=number).count():
        uncounted = ngettext(
            "%(n)s reported result in this round does not count yet. Open it below to settle it.",
            "%(n)s reported results in this round do not count yet. Open them below to settle them.",
            left,
        )
        messages.warning(request, uncounted % {"n": left})


@require_POST
@says_if_deleted
def pair(request: Request, event_id: int) -> HttpResponse:
    event = fetch_event(request, event_id)
    with refusals_said(request):
        if "clear" in request.POST:
            _clear(request, event)
        elif "late" in request.POST:
            _pair_late_entries(request, event)
        else:
            _pair_everyone(request, event)
    return redirect(event)


def _clear(request: Request, event: Event) -> None:
    with tracking_changes(event.rating_list_id, event.games.all()) as outcome:
        round_robins.clear_round_robin(event_id=event.pk, by=request.user)
    if outcome.games:
        say(request, about_games(outcome))
    else:
        messages.info(request, _("Nothing changed, because there were no pairings to clear."))


def _pair_late_entries(request: Request, event: Event) -> None:
    with tracking_changes(event.rating_list_id, event.games.all()) as outcome:
        round_robins.pair_late_entries(event_id=event.pk, by=request.user)
    if outcome.games:
        say(request, _("The late entries are paired with everyone."), about_games(outcome))
    else:
        messages.info(request, _("Nothing changed, because nobody was waiting to be paired."))


def _pair_everyone(request: Request, event: Event) -> None:
    with tracking_changes(event.rating_list_id, event.games.all()) as outcome:
        before = round_robins.fixtures_of(event)
        round_robins.pair_round_robin(event_id=event.pk, double="double" in request.POST, by=request.user)
        after = round_robins.fixtures_of(event)
    if sorted(before) == sorted(after):
        messages.info(request, _("Nothing changed, because the pairings came out the same."))
        return
    games = outcome.games[GameEffect.PAIRED]
    paired = ngettext("Every round is paired, with %(n)s game.", "Every round is paired, with %(n)s games.", games)
    say(request, paired % {"n": games}, _("The earlier pairings are replaced.") if before else "")
