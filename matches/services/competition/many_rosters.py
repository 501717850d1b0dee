"""Reading many competitions one after another, with few queries and in little memory. Nothing here writes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from matches.models import Card, Competition, Entry
from matches.services.competition.roster import Roster

# Counted as `most_rounds_played` does.
_ROUNDS_AT_ONCE = 4000


def most_rounds_played(competition: Competition) -> int:
    """One for each player in each round, with no query. It counts those who have since been taken out too."""
    return competition.entries_taken * len(competition.rounds)


def read_rosters(competitions: Sequence[Competition]) -> Iterator[Roster]:
    """In the order given. Each must have its `rounds`."""
    for batch in _batches(competitions):
        entries, cards = defaultdict(list), defaultdict(list)
        for entry in Entry.objects.filter(competition__in=batch).select_related("member"):
            entries[entry.competition_id].append(entry)
        for card in Card.objects.with_players().filter(stage__competition__in=batch).order_by("number"):
            cards[card.stage_id].append(card)
        for competition in batch:
            own_cards = [card for stage in competition.rounds for card in cards[stage.pk]]
            yield Roster(competition, own_cards, entries[competition.pk])


def _batches(competitions: Sequence[Competition]) -> Iterator[list[Competition]]:
    batch: list[Competition] = []
    rounds = 0
    for competition in competitions:
        batch.append(competition)
        rounds += most_rounds_played(competition)
        if rounds >= _ROUNDS_AT_ONCE:
            yield batch
            batch, rounds = [], 0
    if batch:
        yield batch
