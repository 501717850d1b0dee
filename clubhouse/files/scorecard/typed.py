"""One tee's pars and stroke indexes, as somebody types or pastes them into two boxes.

A box may hold bare figures, or labelled rows with their Out, In and Total sums. Text with a row of hole numbers is a
whole scorecard, and is read as an import would read it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.errors import Problem, Refusal
from clubhouse.files.scorecard.grid import SHORTEST_HOLE, is_scorecard
from clubhouse.files.scorecard.labels import RowHolds, read_label, unit_in
from clubhouse.files.scorecard.tees import SCORECARD
from clubhouse.models import Gender
from clubhouse.rules.golf import HIGHEST_PAR, LOWEST_PAR, HoleFigures
from clubhouse.rules.names import fold
from clubhouse.tables import cells
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.table import Table, TableRow
from clubhouse.tables.text import DELIMITERS, Line, split
from clubhouse.wording.lists import all_of

# The fields that a problem can be about.
PARS, STROKE_INDEXES, TEE = "pars", "stroke_indexes", "tee"
_SIZES = (9, 18)
_SUM_LABELS = re.compile(r"\b(out|in|total|tot)\b", re.IGNORECASE)
# In a cell such as "4/5" the men's figure comes first. Three or more figures with slashes are just a list.
_FOR_BOTH_GENDERS = re.compile(r"(?<![\d/])(\d\d?)/(\d\d?)(?![\d/])")


@dataclass(frozen=True)
class TypedTee:
    """Only a whole scorecard says more than the `holes`. Its rating and slope are text, to be checked as if typed."""

    holes: list[HoleFigures]
    name: str = ""
    gender: str = ""
    unit: str = ""
    rating: str = ""
    slope: str = ""


def read_typed_tee(pars: str, stroke_indexes: str, *, name: str, gender: str) -> TypedTee:
    """`name` is the tee's, and `gender` the player's. They choose from a card that has several tees or rows."""
    both = f"{pars}\n{stroke_indexes}"
    lines = list(split(both, max(DELIMITERS, key=both.count), _("The scorecard")))
    if is_scorecard(lines):
        return _with_stroke_indexes(_from_whole_scorecard(lines, name, gender), stroke_indexes, gender)
    rows = _rows_in({RowHolds.PAR: pars, RowHolds.STROKE_INDEX: stroke_indexes}, gender)
    par_row = _pars_in(rows[RowHolds.PAR])
    index_row = _stroke_indexes_in(rows[RowHolds.STROKE_INDEX], len(par_row))
    pairs = zip(par_row, index_row, strict=True)
    return TypedTee([HoleFigures(number, par, index) for number, (par, index) in enumerate(pairs, 1)])


def _with_stroke_indexes(tee: TypedTee, typed: str, gender: str) -> TypedTee:
    """For a scorecard that has none of its own, they are typed in their box."""
    if any(hole.stroke_index for hole in tee.holes):
        return tee
    figures = _rows_in({RowHolds.PAR: "", RowHolds.STROKE_INDEX: typed}, gender)[RowHolds.STROKE_INDEX]
    pairs = zip(tee.holes, _stroke_indexes_in(figures, len(tee.holes)), strict=True)
    return replace(tee, holes=[replace(hole, stroke_index=index) for hole, index in pairs])


def _rows_in(boxes: dict[RowHolds, str], gender: str) -> dict[RowHolds, list[str]]:
    """The runs of digits of each row. A line's label says which row it is, or else its box does."""
    by_label: dict[RowHolds, dict[str, list[str]]] = {holds: {} for holds in boxes}
    half = r"\2" if gender == Gender.FEMALE else r"\1"
    for box, text in boxes.items():
        for line in text.splitlines():
            figures = re.findall(r"[0-9]+", _FOR_BOTH_GENDERS.sub(half, line))
            label = read_label(_SUM_LABELS.sub(" ", re.split(r"[0-9]", line)[0])[:200])
            if label.holds is not RowHolds.LENGTH:
                by_label[label.holds].setdefault(label.gender, []).extend(figures)
            elif not ((label.name or unit_in(line)) and _are_lengths(figures)):
                by_label[box].setdefault("", []).extend(figures)
    return {holds: _row_for(gender, rows) for holds, rows in by_label.items()}


def _are_lengths(figures: Sequence[str]) -> bool:
    """Nearly every hole's length has three digits."""
    return 2 * len([text for text in figures if len(text) == 3]) > len(figures)


def _row_for(gender: str, by_gender: dict[str, list[str]]) -> list[str]:
    return next(filter(None, [by_gender.get(gender), by_gender.get(""), *by_gender.values()]), [])


def _pars_in(figures: Sequence[str]) -> list[int]:
    """A par is one digit, so pars need nothing between them. Two digits after a whole nine may be its sum."""
    pars: list[int] = []
    for text in figures:
        if len(text) == 2 and len(pars) in _SIZES and int(text) >= SHORTEST_HOLE:
            _check_sum(int(text), pars)
        else:
            pars += map(int, text)
    if not pars:
        raise Refusal(Problem(_("Type the par of each hole."), PARS))
    if len(pars) not in _SIZES:
        words = ngettext(
            "That is %(count)s par. Give one for each of 9 or 18 holes, each from %(lowest)s to %(highest)s.",
            "That is %(count)s pars. Give one for each of 9 or 18 holes, each from %(lowest)s to %(highest)s.",
            len(pars),
        )
        raise Refusal(Problem(words % {"count": len(pars), "lowest": LOWEST_PAR, "highest": HIGHEST_PAR}, PARS))
    return pars


def _check_sum(stated: int, pars: Sequence[int]) -> None:
    last_nine = sum(pars[-9:])
    if stated not in (last_nine, sum(pars)):
        words = _("%(stated)s is taken for a sum, but the nine pars before it add up to %(total)s.")
        raise Refusal(Problem(words % {"stated": stated, "total": last_nine}, PARS))


def _stroke_indexes_in(figures: Sequence[str], holes: int) -> list[int]:
    if not figures:
        raise Refusal(Problem(_("Type the stroke index of each hole."), STROKE_INDEXES))
    if holes == 9 and len(figures) == 1 and len(figures[0]) == 9:
        # Nine indexes from 1 to 9 need nothing between them.
        return [int(digit) for digit in figures[0]]
    if any(len(text) > 2 for text in figures):
        words = _("Put a space, a comma or a full stop between the stroke indexes.")
        raise Refusal(Problem(words, STROKE_INDEXES))
    if len(figures) != holes:
        words = ngettext(
            "There are %(holes)s pars, but %(count)s stroke index.",
            "There are %(holes)s pars, but %(count)s stroke indexes.",
            len(figures),
        )
        raise Refusal(Problem(words % {"holes": holes, "count": len(figures)}, STROKE_INDEXES))
    return [int(text) for text in figures]


def _from_whole_scorecard(lines: Sequence[Line], name: str, gender: str) -> TypedTee:
    table = Table.of(_("The scorecard"))
    # The form has boxes of its own for the names, so the card need not give them.
    unnamed = "?"
    SCORECARD.read(lines, table, ImportOptions(flags={"course": unnamed, "tee": name or unnamed}))
    rows = _rows_of_one_tee(list(table.rows()), name, gender)
    holes = [
        HoleFigures(number, *(row.get(column, cells.integer) for column in ("par", "stroke_index", "length")))
        for number, row in enumerate(sorted(rows, key=lambda row: int(row.text("hole"))), 1)
    ]
    if table.faults:
        raise Refusal(*(Problem(fault.message, PARS) for fault in table.faults))
    first = rows[0]
    return TypedTee(
        holes,
        name="" if first.text("tee") == unnamed else first.text("tee"),
        gender=first.text("gender"),
        unit=first.text("unit"),
        rating=first.text("rating"),
        slope=first.text("slope"),
    )


def _rows_of_one_tee(rows: list[TableRow], name: str, gender: str) -> list[TableRow]:
    names = list(dict.fromkeys(row.text("tee") for row in rows))
    if len(names) > 1:
        rows = [row for row in rows if fold(row.text("tee")) == fold(name)]
    if not rows:
        words = _("This scorecard has the tees %(tees)s. Type the one that you are playing.")
        raise Refusal(Problem(words % {"tees": all_of(names)}, TEE))
    genders = [row.text("gender") for row in rows]
    chosen = next(each for each in (gender, "", genders[0]) if each in genders)
    suited = [row for row in rows if row.text("gender") == chosen]
    return [row for row in suited if row.number == suited[0].number]
