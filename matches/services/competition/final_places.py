"""Where an entrant came in a closed competition. Nothing here writes.

Their home page asks on every visit, so the answer is remembered and the field is ranked only for the first.
"""

from datetime import datetime
from functools import lru_cache

from django.utils.translation import get_language

from matches.models import Competition
from matches.services.competition.boards import read_field
from matches.working.outlook import where_a_side_came

# One for each member of a large club.
_PLACES_KEPT = 4096


def final_place(competition: Competition, entry_number: int) -> str:
    """In the board's own sentence. A score can be settled after the close, so it is kept by the board's version."""
    for pk, _key, version in Competition.objects.filter(pk=competition.pk).board_versions():
        return _remembered_place(pk, entry_number, competition.created_at, version, get_language())
    return ""


@lru_cache(maxsize=_PLACES_KEPT)
def _remembered_place(competition_id: int, entry_number: int, created_at: datetime, version: int, language: str) -> str:
    """The last three arguments are only keys of the cache, as in `boards.py`."""
    competition = Competition.objects.with_rounds().filter(pk=competition_id).first()
    if competition is None:
        return ""
    field = read_field(competition)
    for side, entries in field.sides.items():
        if any(entry.number == entry_number for entry in entries):
            return where_a_side_came(field, side, gross=False)
    return ""
