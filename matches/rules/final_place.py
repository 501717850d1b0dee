"""Where one side came in a closed competition. `field.py` defines the terms."""

from typing import NamedTuple

from matches.rules.field import FieldStanding
from matches.rules.ranking import Placing


class FinalPlace(NamedTuple):
    """`division` is 0 where the field is not divided."""

    standing: FieldStanding
    field_size: int
    division: int
    place_in_division: Placing | None
