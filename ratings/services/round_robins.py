"""Pairing an event as all-play-all, and fitting in those who enter late."""

from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.models import Member
from ratings.models import Event
from ratings.models.event_kinds import RoundByRound, RoundRobin
from ratings.rules.round_robin import MOST_PLAYERS, Fixture, missing_fixtures, round_robin
from ratings.services.events import open_event, playing_ids
from ratings.services.fixtures import add_fixtures
from ratings.services.notices.watching import tells_players


def fixtures_of(event: Event) -> list[Fixture]:
    return event.games.fixtures()


def may_pair(event: Event) -> bool:
    return event.behaviour.may_replace_pairings(event.games.all())


def late_ids(event: Event) -> list[int]:
    return event.behaviour.late_entries(event.games.all(), playing_ids(event))


@transaction.atomic
@tells_players
def pair_round_robin(*, event_id: int, double: bool, by: Member) -> Event:
    """Whoever sits a round out scores nothing for it, since everybody does so equally often."""
    event = open_event(event_id, by)
    if not may_pair(event):
        raise Refusal(_("This event already has pairings."))
    players = _field(event)
    _start_again_as(event, RoundRobin.key)
    fixtures = [
        (number, players[white - 1], players[black - 1])
        for number, pairs in enumerate(round_robin(len(players), double=double), 1)
        for white, black in pairs
        if black
    ]
    add_fixtures(event, fixtures)
    return event


@transaction.atomic
@tells_players
def clear_round_robin(*, event_id: int, by: Member) -> None:
    event = open_event(event_id, by)
    if not may_pair(event):
        raise Refusal(_("This event has results or pairings made by hand, so its pairings stay."))
    _start_again_as(event, RoundByRound.key)


@transaction.atomic
@tells_players
def pair_late_entries(*, event_id: int, by: Member) -> None:
    """The pairings that are there stay as they are."""
    event = open_event(event_id, by)
    late = late_ids(event)
    already_paired = [player for player in _field(event) if player not in late]
    add_fixtures(event, missing_fixtures(fixtures_of(event), already_paired, late))


def _field(event: Event) -> list[int]:
    players = playing_ids(event)
    if not 2 <= len(players) <= MOST_PLAYERS:
        message = _("A round robin needs from 2 to %(most)s players, and this event has %(players)s.")
        raise Refusal(message % {"most": MOST_PLAYERS, "players": len(players)})
    return players


def _start_again_as(event: Event, kind: str) -> None:
    event.games.to_play().delete()
    event.kind = kind
    event.save(update_fields=["kind"])
