"""The columns of a rounds file, under each of their usual headings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest

from django.utils.translation import gettext_lazy

from clubhouse.files.courses import COURSE_HEADINGS, RATING_HEADINGS, SLOPE_HEADINGS, TEE_HEADINGS
from clubhouse.files.directory import MEMBER_COLUMN, NAME_PARTS, NUMBER_COLUMN
from clubhouse.tables.cells import without_point_zero
from clubhouse.tables.headings import Headings, heading_key
from clubhouse.tables.table import Column
from handicaps.files import attestations, ghin, hole_rows
from handicaps.files.round_cells import LIKELY_COLUMN
from handicaps.files.sheets import HOLE_COLUMNS

# Of two headings for one column, the earlier in these lists wins.
PLAYER_HEADINGS = "player(s)|competitor|entrant|player (handicap)|player (hcp)|name (handicap)|name (hcp)"
DATE_HEADINGS = (
    "date played|played|played on|round date|played at|play date|played date|date of round|date of play|score date"
    "|competition date|comp date|event date|date time|date and time|start date|started at"
)
SCORE_HEADINGS = (
    "total score|total|total strokes|strokes|round score|total shots|shots|tot"
    "|adj gross score|adj gross|adj score|posted score"
)
GROSS_HEADINGS = "gross score|gross|gross total|total gross|gross strokes"

# These are what was played.
STORED = (
    replace(MEMBER_COLUMN, aliases=f"{MEMBER_COLUMN.aliases}|{PLAYER_HEADINGS}", unless="surname|member_number"),
    Column("date", DATE_HEADINGS, required=True),
    Column("course", f"{COURSE_HEADINGS}|course played|venue|facility name|facility"),
    Column("tee", f"{TEE_HEADINGS}|tee box|tee box name|tee set|tee set name|tee played|tees played"),
    Column("gender", "sex"),
    Column("holes", "holes played|number of holes|no of holes|num holes|hole count|total holes"),
    Column("par", "course par"),
    Column("rating", RATING_HEADINGS),
    Column("slope", SLOPE_HEADINGS),
    Column("pcc"),
    Column("score", SCORE_HEADINGS, surer=GROSS_HEADINGS),
    *(
        Column(name, f"hole {n}|{n}|hole {n} strokes|hole {n} score|h{n} score|score {n}|hole {n} gross")
        for n, name in enumerate(HOLE_COLUMNS, 1)
    ),
    Column("putts", "total putts"),
    Column("official_differential"),
)
# These are worked out from the golfer's record.
DERIVED = (
    Column("course_handicap"),
    Column("adjusted", "adjusted gross score|adjusted score|adjusted gross|ags"),
    Column("differential", "diff|score differential"),
    Column("handicap_before"),
    Column("handicap_after"),
)
# These are the rest of the round's own copy of its tee, so that an export replays the same after a tee changes.
OWN_CARD = (
    Column("hole_putts"),
    Column("rated_holes"),
    Column("pars"),
    Column("stroke_indexes"),
    Column("front_rating"),
    Column("front_slope"),
    Column("back_rating"),
    Column("back_slope"),
    Column("own_pcc"),
)
COLUMNS = (*STORED, *DERIVED, *OWN_CARD, LIKELY_COLUMN, *attestations.COLUMNS)
IMPORTED = (*COLUMNS, NUMBER_COLUMN, *NAME_PARTS, ghin.RATING_AND_SLOPE, ghin.COURSE_AND_TEE, *hole_rows.COLUMNS)
NAME_COLUMNS = ("member", "surname", "member_number")
HEADINGS = Headings(IMPORTED, {})

ABOUT = gettext_lazy(
    "A row for each round or for each hole, a grid with a column for each date, or a competition's hole-by-hole "
    "report. GHIN's score history can be pasted as it is."
)
EXAMPLE = {"member": "Ann Sample", "date": "2025-05-31", "course": "Sample Heath", "tee": "Yellow", "holes": 9}
EXAMPLES = [
    EXAMPLE | {"course": "Sample Links", "holes": 18, "rating": "71.3", "slope": 128, "score": 94},
    EXAMPLE | {"rating": "35.1", "slope": 120} | dict(zip_longest(HOLE_COLUMNS, (5, 6, 4, 6, 5, 5, 3, 7, 6))),
]


def columns_among(cells: Sequence[str]) -> dict[str, int]:
    """The position of each column that these headings name. Of two for one column, the usual or the first is taken."""
    meanings = sorted((meaning, position) for position, meaning in enumerate(map(_meaning, cells)) if meaning)
    columns: dict[str, int] = {}
    for (_rank, name), position in meanings:
        columns.setdefault(name, position)
    return dict(sorted(columns.items(), key=lambda column: column[1]))


@lru_cache(maxsize=4096)
def _meaning(heading: str) -> tuple[int, str] | None:
    """The heading's rank among those for its column, and that column's name."""
    return HEADINGS.known.get(heading_key(without_point_zero(heading)))
