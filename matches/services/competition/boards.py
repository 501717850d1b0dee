"""Reading a competition's scores. Nothing here writes.

A board is drawn after every score, so each card's result is remembered and only a changed card is worked out again.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from django.db.models import Max

from matches.models import Card, Competition, Edit, Entry
from matches.models.field_scores import FieldScores, ScoredCard
from matches.models.sides import sides_of
from matches.rules.edits import EditOutcome
from matches.services.competition.roster import Roster, told_apart

COMPETITIONS_KEPT = 8


@dataclass
class _Remembered:
    """`cards` are by their id and version."""

    sides: dict[int, list[Entry]]
    cards: dict[tuple[int, int], ScoredCard] = field(default_factory=dict)


@lru_cache(maxsize=COMPETITIONS_KEPT)
def _remembered(competition: Competition, created_at: datetime, version: int) -> _Remembered:
    """The last two arguments are only keys of the cache.

    A score leaves the competition's own version alone, and any other change starts afresh. `created_at` tells it from
    a competition that had the same id in a database which has since been replaced.
    """
    return _Remembered(sides_of(told_apart(competition)))


def read_field(competition: Competition) -> FieldScores:
    remembered = _remembered(competition, competition.created_at, competition.version)
    cards = _current_cards(competition, remembered)
    rounds = [[scored for scored in cards if scored.card.stage_id == stage.pk] for stage in competition.rounds]
    return FieldScores(competition, remembered.sides, rounds)


def read_entries(competition: Competition) -> list[Entry]:
    """With no query, once the board has been drawn."""
    sides = _remembered(competition, competition.created_at, competition.version).sides
    return [entry for side in sides.values() for entry in side]


def field_of(roster: Roster) -> FieldScores:
    """As `read_field`, but remembering nothing, so that reading past competitions pushes out no board that is live."""
    competition = roster.competition
    rounds = [[ScoredCard(card) for card in roster.groups(stage)] for stage in competition.rounds]
    return FieldScores(competition, sides_of(roster.entries.values()), rounds)


def read_arrivals(cards: Sequence[ScoredCard]) -> None:
    """Tell each card that does not know it yet in what order its scores came in, which is that of their edits."""
    unread = [scored for scored in cards if scored.arrivals is None]
    scorers = [players[0] for scored in unread for players in scored.card.balls.values() if players[0].has_scores]
    written = Edit.objects.filter(player__in=scorers, field=Edit.Field.SCORES, outcome=EditOutcome.APPLIED)
    by_player: dict[int, dict[int, int]] = defaultdict(dict)
    for player, slot, latest in written.order_by().values_list("player", "slot").annotate(Max("id")):
        by_player[player][slot] = latest
    for scored in unread:
        scored.arrivals = {
            (key, slot): arrival
            for key, players in scored.card.balls.items()
            for slot, arrival in by_player[players[0].pk].items()
        }


def _current_cards(competition: Competition, remembered: _Remembered) -> Sequence[ScoredCard]:
    """Those that have players, in order. Only a card with a new version is read again."""
    versions = list(Card.objects.filter(stage__in=competition.rounds).order_by("number").values_list("pk", "version"))
    known = remembered.cards
    stale_ids = [pk for pk, version in versions if (pk, version) not in known]
    fresh = Card.objects.with_players().in_bulk(stale_ids) if stale_ids else {}
    current = {}
    for pk, version in versions:
        if (pk, version) in known:
            current[pk, version] = known[pk, version]
        elif pk in fresh:
            current[pk, version] = ScoredCard(fresh[pk])
    # Another thread may be reading the old dictionary, so it is replaced and never changed.
    remembered.cards = current
    return [scored for scored in current.values() if scored.card.group]
