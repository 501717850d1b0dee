"""Starting, changing and finishing an event, and who is in it."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Club, Member
from clubhouse.rules.names import fold
from clubhouse.services.members import require_committee
from ratings.models import Entrant, ErasedGame, Event, Game, RatingList, Revision
from ratings.models.events import name_digest
from ratings.services.fixtures import add_fixtures
from ratings.services.game_checks import EARLIEST_GAME
from ratings.services.missing import still_there
from ratings.services.notices.watching import tells_players, watch
from ratings.services.replays import lock, rerating
from ratings.services.withdrawals import reopen_pairings, settle_pairings

MOST_ENTRANTS = 400
YEARS_AHEAD = 5
_DETAILS = ("name", "name_key", "former_names", "starts_on", "organiser", "weight")


def require_organiser(event: Event, member: Member) -> None:
    if not event.run_by(member):
        raise PermissionDenied(_("Only this event's organiser and the committee can do this."))


def player_ids(event: Event) -> list[int]:
    """The entrants in order of entry, then anyone else who has a game."""
    in_games = (each for pair in event.games.standing().values_list("white", "black") for each in pair if each)
    return list(dict.fromkeys([*event.entrants.values_list("member", flat=True), *in_games]))


def playing_ids(event: Event) -> list[int]:
    """Those of `player_ids` who have not withdrawn."""
    withdrawn = event.withdrawn_ids()
    return [each for each in player_ids(event) if each not in withdrawn]


@transaction.atomic
@tells_players
def save_event(*, draft: Event, players: Sequence[int], by: Member) -> Event:
    if draft.pk:
        stored = open_event(draft.pk, by)
        names = {*stored.former_names, name_digest(stored.name)}
        draft.former_names = sorted(names - {name_digest(draft.name)})
    else:
        require_committee(by)
    rating_list = lock(draft.rating_list_id)
    _check_event(draft, rating_list, players)

    with rerating(rating_list, [], [draft.pk] if draft.pk else []):
        draft.save(update_fields=_DETAILS if draft.pk else None)
    draft.entrants.exclude(member__in=players).delete()
    draft.games.to_play().exclude(white__in=players, black__in=players).delete()
    Entrant.objects.bulk_create([Entrant(event=draft, member_id=each) for each in players], ignore_conflicts=True)
    if staying := set(player_ids(draft)) - set(players):
        name = Member.objects.get(pk=min(staying))
        has_results = _("%(name)s has results in this event. Keep them ticked, and use “Withdraw a player”.")
        raise Refusal(Problem(has_results % {"name": name}, "players"))
    return draft


def _check_event(draft: Event, rating_list: RatingList, players: Sequence[int]) -> None:
    first, last = EARLIEST_GAME.year, Club.current().today().year + YEARS_AHEAD
    if not first <= draft.starts_on.year <= last:
        message = _("An event must start between %(first)s and %(last)s.")
        raise Refusal(Problem(message % {"first": first, "last": last}, "starts_on"))
    if rating_list.events.filter(name_key=fold(draft.name)).exclude(pk=draft.pk).exists():
        message = _("This list already has an event called %(name)s. Add the year or month.")
        raise Refusal(Problem(message % {"name": draft.name}, "name"))
    if len(players) > MOST_ENTRANTS:
        message = ngettext(
            "An event can have at most %(most)s player.", "An event can have at most %(most)s players.", MOST_ENTRANTS
        )
        raise Refusal(Problem(message % {"most": MOST_ENTRANTS}, "players"))


@transaction.atomic
@tells_players
def withdraw(*, event_id: int, member: Member, forfeit: bool, by: Member) -> int:
    """Their results stay. Their pairings with none are forfeited or taken off, and this says how many."""
    event = open_event(event_id, by)
    if member.pk not in playing_ids(event):
        return 0
    # An imported event has no entrants. Adding one alone would move them to the top of the order.
    Entrant.objects.bulk_create(
        [Entrant(event=event, member_id=each) for each in player_ids(event)], ignore_conflicts=True
    )
    event.entrants.filter(member=member).update(withdrawn=True)
    return settle_pairings(event=event, member=member, forfeit=forfeit, by=by)


@transaction.atomic
@tells_players
def bring_back(*, event_id: int, member: Member, by: Member) -> None:
    """They get back the games that they can still play, and any new pairings that the kind of event gives them."""
    event = open_event(event_id, by)
    if not event.entrants.filter(member=member, withdrawn=True).update(withdrawn=False):
        return
    reopen_pairings(event=event, member=member, by=by)
    add_fixtures(event, event.behaviour.fixtures_on_return(event.games.all(), playing_ids(event), member.pk))


@transaction.atomic
@tells_players
def finish_event(*, event_id: int, finished: bool, by: Member) -> Event:
    """This changes no rating. It takes the "live" mark off, and stops the crosstable waiting for more."""
    event = open_event(event_id, by)
    event.finished = finished
    event.save(update_fields=["finished"])
    return event


@transaction.atomic
@tells_players
def delete_event(*, event_id: int, by: Member) -> None:
    require_committee(by)
    event = open_event(event_id, by)
    _remember_imported_games(event)
    with rerating(event.rating_list, [], [event.pk]):
        event.games.all().delete()
    event.delete()


def _remember_imported_games(event: Event) -> None:
    """Keep them as their file had them. Typed games are not kept, since they may be making way for a file."""
    history = Revision.objects.filter(game__event=event, action=Revision.Action.IMPORTED)
    originals: dict[int, Revision | Game] = {revision.game_id: revision for revision in history}
    digest = name_digest(event.name)
    erased = []
    for game in event.games.all():
        # An imported game that nobody has changed has no history, and nobody who reported it.
        is_as_imported = game.result and not game.reported_by_id
        if game.pk not in originals and not is_as_imported:
            continue
        original = originals.get(game.pk, game)
        erased.append(
            ErasedGame(
                rating_list_id=event.rating_list_id,
                played_on=original.played_on,
                white_id=original.white_id or game.white_id,
                black_id=original.black_id,
                result=original.result,
                round=original.round or game.round,
                event_digest=digest,
                imported_in_id=game.imported_in_id,
            )
        )
    ErasedGame.objects.bulk_create(erased)


def open_event(event_id: int, by: Member) -> Event:
    """Lock an event's list, then read the event as it is now."""
    lock(still_there(Event.objects.all(), event_id).rating_list_id)
    event = still_there(Event.objects.select_related("rating_list"), event_id)
    require_organiser(event, by)
    watch(event.rating_list_id, event_ids=[event.pk])
    return event
