"""Running an event: its players, its pairings, and its results round by round."""

from collections.abc import Sequence
from copy import copy
from datetime import date
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db import transaction

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Club, Member
from clubhouse.rules.names import fold
from clubhouse.services.members import require_committee
from ratings.models import Entrant, Event, Game, Revision
from ratings.rules.results import Result
from ratings.rules.round_robin import MOST_PLAYERS, round_robin
from ratings.services.games import EARLIEST_GAME, amend, check_free, game_problems, next_number, revision
from ratings.services.replays import lock, rerating

MOST_ENTRANTS = 400
YEARS_AHEAD = 5


class NewResult(NamedTuple):
    """`seen` is the game's `facts` when the form was drawn."""

    game_id: int
    seen: str
    result: str


def require_organiser(event: Event, member: Member) -> None:
    if not event.run_by(member):
        raise PermissionDenied("Only this event's organiser and the committee can do this.")


def player_ids(event: Event) -> list[int]:
    """The entrants in order of entry, then anyone else who has a game."""
    in_games = (each for pair in event.games.standing().values_list("white", "black") for each in pair if each)
    return list(dict.fromkeys([*event.entrants.values_list("member", flat=True), *in_games]))


@transaction.atomic
def save_event(*, draft: Event, players: Sequence[int], by: Member) -> Event:
    if draft.pk:
        _open(draft.pk, by)
    else:
        require_committee(by)
    rating_list = lock(draft.rating_list_id)
    latest = Club.current().today().year + YEARS_AHEAD
    if not EARLIEST_GAME.year <= draft.starts_on.year <= latest:
        raise Refusal(Problem(f"An event must start between {EARLIEST_GAME.year} and {latest}.", "starts_on"))
    if rating_list.events.filter(name_key=fold(draft.name)).exclude(pk=draft.pk).exists():
        raise Refusal(Problem(f"This list already has an event called {draft.name}. Add the year or month.", "name"))
    if len(players) > MOST_ENTRANTS:
        raise Refusal(Problem(f"An event can have at most {MOST_ENTRANTS} players.", "players"))

    with rerating(rating_list, [], [draft.pk] if draft.pk else []):
        draft.save(update_fields=["name", "name_key", "starts_on", "organiser", "weight"] if draft.pk else None)
    draft.entrants.exclude(member__in=players).delete()
    Entrant.objects.bulk_create([Entrant(event=draft, member_id=each) for each in players], ignore_conflicts=True)
    if staying := set(player_ids(draft)) - set(players):
        name = Member.objects.get(pk=min(staying))
        raise Refusal(Problem(f"{name} has games in this event. Delete those first, or keep the player.", "players"))
    return draft


@transaction.atomic
def pair_round_robin(*, event_id: int, double: bool, by: Member) -> Event:
    """Whoever sits a round out scores nothing for it, since everybody does so equally often."""
    event = _open(event_id, by)
    players = player_ids(event)
    if event.games.standing().exists():
        raise Refusal("This event already has pairings.")
    if not 2 <= len(players) <= MOST_PLAYERS:
        raise Refusal(f"A round robin needs from 2 to {MOST_PLAYERS} players, and this event has {len(players)}.")
    boards = [
        (number, players[white - 1], players[black - 1])
        for number, pairs in enumerate(round_robin(len(players), double=double), 1)
        for white, black in pairs
        if black
    ]
    shared = {"rating_list": event.rating_list, "event": event, "played_on": event.starts_on}
    Game.objects.bulk_create(
        Game(number=number, round=in_round, white_id=white, black_id=black, **shared)
        for number, (in_round, white, black) in enumerate(boards, next_number(event.rating_list))
    )
    event.round_robin = True
    event.save(update_fields=["round_robin"])
    return event


@transaction.atomic
def save_round(
    *,
    event_id: int,
    number: int,
    day: date,
    results: Sequence[NewResult],
    pairings: Sequence[Game],
    by: Member,
    redate: bool = False,
) -> None:
    """`day` dates the games that get their first result now, or with `redate` all. A second send changes nothing."""
    event, today = _open(event_id, by), Club.current().today()
    stored = event.games.standing().filter(round=number).select_related("event").in_bulk()

    def check(draft: Game) -> None:
        if problems := list(game_problems(draft, today)):
            raise Refusal(*(each if each.field == "date" else f"{draft}: {each.message}" for each in problems))

    def change(game: Game, result: str, played_on: date) -> None:
        draft = copy(game)
        draft.result, draft.played_on = result, played_on
        check(draft)
        amend(game, draft, by)

    with rerating(event.rating_list, [], [event.pk]):
        for game_id, seen, result in results:
            game = stored.get(game_id)
            if game and game.result == result:
                continue
            if not game or game.facts != seen:
                raise Refusal(f"Someone changed {game or 'a game'} while you had this round open. Look at it again.")
            change(game, result, day if game.result == Result.NOT_YET or redate else game.played_on)
        for game in stored.values() if redate else ():
            if game.result != Result.NOT_YET and game.played_on != day and not game.is_unsettled:
                change(game, game.result, day)

        there = {(game.white_id, game.black_id, game.result) for game in stored.values()}
        for draft in pairings:
            if (draft.white_id, draft.black_id, draft.result) in there:
                continue
            draft.rating_list, draft.event, draft.round, draft.played_on = event.rating_list, event, number, day
            check(draft)
            check_free(draft)
            draft.number, draft.reported_by = next_number(event.rating_list), by
            draft.save()
            if draft.result != Result.NOT_YET:
                revision(draft, Revision.Action.RECORDED, by).save()


@transaction.atomic
def finish_event(*, event_id: int, finished: bool, by: Member) -> Event:
    """This changes no rating. It takes the "live" mark off, and stops the crosstable waiting for more."""
    event = _open(event_id, by)
    event.finished = finished
    event.save(update_fields=["finished"])
    return event


@transaction.atomic
def delete_event(*, event_id: int, by: Member) -> None:
    require_committee(by)
    event = _open(event_id, by)
    with rerating(event.rating_list, [], [event.pk]):
        event.games.all().delete()
    event.delete()


def _open(event_id: int, by: Member) -> Event:
    lock(Event.objects.values_list("rating_list", flat=True).get(pk=event_id))
    event = Event.objects.select_related("rating_list").get(pk=event_id)
    require_organiser(event, by)
    return event
