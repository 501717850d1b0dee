"""An event's page, and its organiser's."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from clubhouse.live.answers import answer
from clubhouse.live.feeds import Topic, current_frame
from clubhouse.models import Member
from clubhouse.pages.long_requests import may_take_long
from clubhouse.pages.parameters import chosen
from clubhouse.pages.refusals import refusals_on
from clubhouse.pages.requests import Request, posted
from clubhouse.services.members import require_committee
from clubhouse.wording.lists import with_commas
from ratings.forms.events import EventForm, WithdrawalForm
from ratings.models import Event, Game, RatingList
from ratings.rules.results import GameResult
from ratings.rules.round_robin import MOST_PLAYERS
from ratings.services import events, forfeits
from ratings.services.game_checks import MOST_ROUNDS
from ratings.services.names import names_of
from ratings.services.outcomes import GameEffect, RatingMove, moves_without, tracking_changes
from ratings.views.common import RATING_AGAIN, event_or_404, fetch, fetch_event, game_rows, says_if_deleted
from ratings.views.crosstables import FEED
from ratings.views.group_chat import event_texts
from ratings.views.home import GAMES_SHOWN
from ratings.views.outcome_messages import about_games, about_ratings, say


@dataclass(frozen=True)
class _NamedMove:
    name: str
    move: RatingMove


@dataclass(frozen=True)
class _RoundSummary:
    number: int
    boards: int
    to_play: int
    to_confirm: int

    @property
    def progress(self) -> str:
        """Such as "4 boards, 1 to play"."""
        # Translators: A board is one pair's game in a round of chess.
        counts = [ngettext("%(n)s board", "%(n)s boards", self.boards) % {"n": self.boards}]
        if self.to_play:
            counts.append(ngettext("%(n)s to play", "%(n)s to play", self.to_play) % {"n": self.to_play})
        if self.to_confirm:
            counts.append(ngettext("%(n)s to confirm", "%(n)s to confirm", self.to_confirm) % {"n": self.to_confirm})
        return with_commas(counts)


def event(request: Request, event_id: int) -> HttpResponse:
    event = event_or_404(event_id)
    rounds = _rounds_of(event)
    context: dict[str, Any] = {
        "event": event,
        "frame": current_frame(Topic(FEED, event_id)),
        "live_url": reverse("chess-event-live", args=[event_id]),
        # The browser marks this member's row in the crosstable.
        "mine": request.user.pk,
        "rounds": rounds,
        "is_organiser": event.run_by(request.user),
    }
    if context["is_organiser"]:
        context["chat_texts"] = event_texts(request, event)
        reported = list(event.games.unsettled().newest_first()[: GAMES_SHOWN + 1])
        context |= {"to_confirm": game_rows(reported[:GAMES_SHOWN]), "more_to_confirm": len(reported) > GAMES_SHOWN}
    if context["is_organiser"] and not event.finished:
        context |= _next_steps(event, rounds)
    return render(request, "ratings/event.html", context)


def _rounds_of(event: Event) -> list[_RoundSummary]:
    counts = (
        event.games.standing()
        .exclude(round=None)
        .values("round")
        .annotate(
            boards=Count("id"),
            to_play=Count("id", filter=Q(result=GameResult.NOT_YET)),
            to_confirm=Count("id", filter=~Q(status=Game.Status.CONFIRMED)),
        )
        .order_by("round")
    )
    return [_RoundSummary(row["round"] or 0, row["boards"], row["to_play"], row["to_confirm"]) for row in counts]


def _next_steps(event: Event, rounds: list[_RoundSummary]) -> dict[str, Any]:
    """What an organiser can do now."""
    kind, games, playing = event.behaviour, event.games.all(), events.playing_ids(event)
    needs_players = len(playing) < 2
    last_round = rounds[-1].number if rounds else 0
    new_round = None if needs_players else kind.round_to_add(last_round)
    return {
        "needs_players": needs_players,
        "new_round": min(new_round, MOST_ROUNDS) if new_round else None,
        "open_round": next((summary.number for summary in rounds if summary.to_play), None),
        "may_pair": kind.may_replace_pairings(games) and 2 <= len(playing) <= MOST_PLAYERS,
        "double": kind.meets_twice(games),
        "late_names": with_commas(names_of(kind.late_entries(games, playing)).values()),
    }


def live(request: Request, event_id: int) -> HttpResponse:
    return answer(request, Topic(FEED, event_or_404(event_id).pk))


@says_if_deleted
def new(request: Request, list_id: int) -> HttpResponse:
    require_committee(request.user)
    rating_list = fetch(request, RatingList.objects.all(), list_id)
    return _edit(request, Event(rating_list=rating_list, starts_on=request.club.today()))


@may_take_long(RATING_AGAIN)
@says_if_deleted
def change(request: Request, event_id: int) -> HttpResponse:
    event = fetch_event(request, event_id)
    events.require_organiser(event, request.user)
    return _edit(request, event)


def _edit(request: Request, event: Event) -> HttpResponse:
    form = EventForm(posted(request), event, events.player_ids(event) if event.pk else [], request.user)
    form.picker.list_everyone(request.GET)
    if form.is_valid():
        with refusals_on(form):
            return redirect(_save_changes(request, form) if event.pk else _start(request, form))
    return render(request, "ratings/event_form.html", {"form": form, "event": event})


def _start(request: Request, form: EventForm) -> Event:
    event = events.save_event(draft=form.draft(), players=form.cleaned_data["players"], by=request.user)
    players = event.entrants.count()
    started = ngettext("%(event)s is started, with %(n)s player.", "%(event)s is started, with %(n)s players.", players)
    say(request, started % {"event": event, "n": players})
    return event


def _save_changes(request: Request, form: EventForm) -> Event:
    with tracking_changes(form.event.rating_list_id, form.event.games.all()) as outcome:
        stored = fetch_event(request, form.event.pk)
        before = set(events.player_ids(stored))
        event = events.save_event(draft=form.draft(), players=form.cleaned_data["players"], by=request.user)
        after = set(events.player_ids(event))
    details = ("name", "starts_on", "organiser_id", "weight")
    if before == after and all(getattr(stored, name) == getattr(event, name) for name in details):
        messages.info(request, _("Nothing changed, because %(event)s was already like that.") % {"event": event})
        return event
    sentences = [_("%(event)s is saved.") % {"event": event}]
    if entered := len(after - before):
        sentences.append(ngettext("%(n)s player is added.", "%(n)s players are added.", entered) % {"n": entered})
    if left := len(before - after):
        sentences.append(ngettext("%(n)s player is taken out.", "%(n)s players are taken out.", left) % {"n": left})
    sentences.append(about_games(outcome))
    if stored.weight != event.weight:
        sentences.append(about_ratings(outcome))
    say(request, *sentences)
    return event


@says_if_deleted
def withdraw(request: Request, event_id: int) -> HttpResponse:
    event = fetch_event(request, event_id)
    events.require_organiser(event, request.user)
    if member := chosen(Member.objects.all(), request.POST.get("back")):
        _bring_back(request, event, member)
        return redirect(event)
    # Another organiser may have withdrawn this player since the form was drawn.
    names = names_of(events.player_ids(event) if request.POST else events.playing_ids(event))
    form = WithdrawalForm(posted(request), names, has_pairings=event.games.to_play().exists())
    if form.is_valid():
        member = get_object_or_404(Member, pk=form.cleaned_data["player"])
        _withdraw(request, event, member, forfeit=form.cleaned_data.get("pairings") != "remove")
        return redirect(event)
    context = {"form": form, "event": event, "withdrawn": names_of(event.withdrawn_ids()).items()}
    return render(request, "ratings/withdraw.html", context)


def _withdraw(request: Request, event: Event, member: Member, *, forfeit: bool) -> None:
    with tracking_changes(event.rating_list_id, event.games.of(member)) as outcome:
        was_playing = member.pk in events.playing_ids(event)
        events.withdraw(event_id=event.pk, member=member, forfeit=forfeit, by=request.user)
    if was_playing:
        say(request, _("%(name)s has withdrawn.") % {"name": member}, about_games(outcome))
    else:
        messages.info(request, _("Nothing changed, because %(name)s had already left the event.") % {"name": member})


def _bring_back(request: Request, event: Event, member: Member) -> None:
    with tracking_changes(event.rating_list_id, event.games.of(member)) as outcome:
        was_away = member.pk in event.withdrawn_ids()
        events.bring_back(event_id=event.pk, member=member, by=request.user)
    if not was_away:
        messages.info(request, _("Nothing changed, because %(name)s is not withdrawn.") % {"name": member})
        return
    won = outcome.games.pop(GameEffect.FORFEITED, 0)
    sentences = [_("%(name)s is back in the event.") % {"name": member}, about_games(outcome)]
    if won:
        winning = ngettext(
            "They win %(n)s game by forfeit, since their opponent has withdrawn.",
            "They win %(n)s games by forfeit, since their opponents have withdrawn.",
            won,
        )
        sentences.append(winning % {"n": won})
    lost = len([game for game in event.games.standing().of(member) if forfeits.has_lost(game, member)])
    if lost:
        staying = ngettext(
            "%(n)s loss by forfeit stays, unless you change it on its round's page.",
            "%(n)s losses by forfeit stay, unless you change them on their rounds' pages.",
            lost,
        )
        sentences.append(staying % {"n": lost})
    say(request, *sentences, str(event.behaviour.note_on_return))


@require_POST
@says_if_deleted
def finish(request: Request, event_id: int) -> HttpResponse:
    event, finished = fetch_event(request, event_id), "reopen" not in request.POST
    events.finish_event(event_id=event_id, finished=finished, by=request.user)
    if finished and event.finished:
        messages.info(request, _("Nothing changed, because %(event)s was already finished.") % {"event": event})
    elif not finished and not event.finished:
        messages.info(request, _("Nothing changed, because %(event)s was already open.") % {"event": event})
    elif not finished:
        messages.success(request, _("%(event)s is open again.") % {"event": event})
    elif left := event.games.to_play().count() + event.games.unsettled().count():
        unfinished = ngettext(
            "%(event)s is finished, with no confirmed result for %(n)s game.",
            "%(event)s is finished, with no confirmed result for %(n)s games.",
            left,
        )
        messages.warning(request, unfinished % {"event": event, "n": left})
    else:
        messages.success(request, _("%(event)s is finished. Results can still be corrected.") % {"event": event})
    return redirect(event)


@may_take_long(RATING_AGAIN)
@says_if_deleted
def delete(request: Request, event_id: int) -> HttpResponse:
    require_committee(request.user)
    event = fetch_event(request, event_id)
    if request.method != "POST":
        moves = moves_without(event)
        names = names_of(move.member_id for move in moves)
        rows = [_NamedMove(names[move.member_id], move) for move in moves]
        context = {"event": event, "games": event.games.decided().count(), "moves": rows}
        return render(request, "ratings/delete_event.html", context)
    with tracking_changes(event.rating_list_id) as outcome:
        results = event.games.decided().count()
        events.delete_event(event_id=event_id, by=request.user)
    deleted = ngettext("%(event)s is deleted, with %(n)s result.", "%(event)s is deleted, with %(n)s results.", results)
    say(request, deleted % {"event": event, "n": results}, about_ratings(outcome))
    return redirect("chess-events", event.rating_list_id)
