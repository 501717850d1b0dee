"""A competition at one moment, to be compared with itself after someone has acted. Nothing here writes."""

from dataclasses import dataclass
from decimal import Decimal

from matches.models import Competition, Entry
from matches.models.field_scores import FieldScores
from matches.services.competition.boards import read_field
from matches.services.competition.entry_handicaps import changed_since_printing, handicaps_now
from matches.services.competition.printing import Reprint, cards_to_reprint
from matches.services.competition.roster import Roster


@dataclass(frozen=True)
class CompetitionSnapshot:
    """`handicaps` has each entry's own handicap, within any limit."""

    competition: Competition
    roster: Roster
    handicaps: dict[Entry, Decimal | None]
    field: FieldScores
    reprints: list[Reprint]


def take_snapshot(competition_id: int) -> CompetitionSnapshot | None:
    """None where it has been deleted."""
    competition = Competition.objects.with_rounds().filter(pk=competition_id).first()
    if competition is None:
        return None
    roster = Roster.read(competition)
    handicaps = handicaps_now(roster)
    reprints = cards_to_reprint(roster, {entry.number for entry, _handicap in changed_since_printing(handicaps)})
    return CompetitionSnapshot(competition, roster, handicaps, read_field(competition), reprints)


def entries_in_both(before: CompetitionSnapshot, after: CompetitionSnapshot) -> list[tuple[Entry, Entry]]:
    """Each entry as it was and as it is, leaving out those that came or went."""
    earlier = before.roster.entries
    return [(earlier[number], entry) for number, entry in after.roster.entries.items() if number in earlier]
