"""Where everyone came in a closed competition. Nothing here writes.

Each entrant's home page asks for this on every visit, so a field is ranked once and only its places are remembered.
"""

from datetime import datetime
from functools import lru_cache

from matches.models import Competition
from matches.rules.final_place import FinalPlace
from matches.services.competition.boards import read_field

_COMPETITIONS_KEPT = 128


def final_place(competition: Competition, entry_number: int) -> FinalPlace | None:
    """A score can still be settled after the close, so it is the board's version that says whether to rank again."""
    versions = Competition.objects.filter(pk=competition.pk).board_versions()
    for pk, _key, version in versions:
        return _places(pk, competition.created_at, version).get(entry_number)
    return None


@lru_cache(maxsize=_COMPETITIONS_KEPT)
def _places(competition_id: int, created_at: datetime, board_version: int) -> dict[int, FinalPlace]:
    """By entry number. The last two arguments are only keys of the cache, as in `boards.py`."""
    competition = Competition.objects.with_rounds().filter(pk=competition_id).first()
    if competition is None:
        return {}
    field = read_field(competition)
    in_division = {
        standing.side: (division, standing.place)
        for division in range(1, competition.division_count + 1)
        for standing in field.standings(division=division)
    }
    standings = field.standings()
    return {
        entry.number: FinalPlace(standing, len(standings), *in_division.get(standing.side, (0, None)))
        for standing in standings
        for entry in field.sides[standing.side]
    }
