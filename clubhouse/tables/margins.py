"""Rows that people put around their data: sums, page footers and the titles of sections."""

import re

from clubhouse.tables.cells import shown
from clubhouse.tables.table import Row

FOOTER = re.compile(
    r"((grand |sub-?)?totals?\b.*|averages?|avg|count|(number|no\.?) of .+|page \d.*|\d+ (members|players|rounds)"
    r"|(printed|(last )?updated|as (at|of))\b.*)[:.]?",
    re.IGNORECASE,
)
SECTION = re.compile(
    r"((full|social|life|honorary|new|former|junior|senior|lady) members|ladies|women|men|gents|gentlemen|juniors"
    r"|seniors)('?s?'? section)?:?",
    re.IGNORECASE,
)


def margin(row: Row, *columns: str) -> str | None:
    """For `Table.leave_out`. The columns are those that a label may have been typed in."""
    if label := next(filter(FOOTER.fullmatch, map(row.text, columns)), None):
        return f"{shown(label)} is taken for a sum or a footer, and left out."
    if SECTION.fullmatch(row.alone):
        return f"{shown(row.alone)} is taken for the title of a section, and left out."
    return None
