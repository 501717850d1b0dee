"""From the table of a rounds file to its draft rounds."""

import re
from collections import defaultdict
from typing import Any

from clubhouse.files.directory import Directory
from clubhouse.models import Club
from clubhouse.tables.kinds import ImportOptions
from clubhouse.tables.table import Table, TableRow
from handicaps.files import competition_report, ghin, grid, hole_rows, sections, sheets
from handicaps.files.nines import NINE_OPTION, RoundLengths
from handicaps.files.round_rows import read_round
from handicaps.files.tees import TeeFinder
from handicaps.models import Round
from handicaps.services.rounds import problems_with

OPTIONS = (*sheets.OPTIONS, NINE_OPTION)
SHAPES = (grid.DATES_ACROSS, competition_report.REPORT, grid.DATES_DOWN)
TIME_OF_DAY = re.compile(r"[ t](\d\d?):(\d\d)[\d:.,]* ?([ap]m)?", re.IGNORECASE | re.ASCII)


def read_drafts(table: Table, options: ImportOptions, directory: Directory) -> list[tuple[TableRow, Round]]:
    """Each sound round, unsaved, with its row. Rounds from one line of the file have rows with the same number."""
    today = Club.current().today()
    tees = TeeFinder(options)
    is_ghin_page = ghin.is_page(table)
    by_hole = hole_rows.has_a_row_for_each_hole(table)
    if table.shape is not None:
        sheets.fill_date(table, options.flags)
    elif not is_ghin_page:
        sections.leave_out_other_sections(table)
        sheets.fill_blocks(table, options, tees.by_course.keys(), by_hole=by_hole)
    table.leave_out(ghin.caption if is_ghin_page else sheets.not_a_round)
    read_date = ghin.dates_of(table, options.date_order, today, page=is_ghin_page)
    if by_hole:
        hole_rows.gather(table, read_date)
    lengths = RoundLengths(table, options)
    drafts = []
    tee_lists: dict[str, list[Any]] = {}
    for row in table.rows():
        ghin.unfold(row, tees)
        sheets.fill_in(row, options.flags)
        _drop_handicap_after_name(row, directory)
        member, day = directory.member_of(row), row.need("date", read_date)
        draft = read_round(row, member, day, tees, lengths) if member and day else None
        if not draft:
            continue
        for problem in problems_with(draft, today):
            row.refuse(_column_of_field(problem.field), problem.message)
        if row.sound:
            draft.posted_by = options.by
            _share_tee_lists(draft, tee_lists)
            drafts.append((row, draft))
    if is_ghin_page and drafts and drafts[0][1].played_on >= drafts[-1][1].played_on:
        drafts.reverse()
    _put_days_in_order_of_time(drafts)
    return drafts


def _share_tee_lists(draft: Round, known: dict[str, list[Any]]) -> None:
    """A large file has the same few tees on every row, so its drafts share those lists to save memory."""
    draft.pars = known.setdefault(repr(draft.pars), draft.pars)
    draft.stroke_indexes = known.setdefault(repr(draft.stroke_indexes), draft.stroke_indexes)
    draft.nines = known.setdefault(repr(draft.nines), draft.nines)
    if not draft.hole_putts:
        draft.hole_putts = known.setdefault("[]", draft.hole_putts)


def _drop_handicap_after_name(row: TableRow, directory: Directory) -> None:
    """Make "Ann Lee (12)" into "Ann Lee", unless 12 is her member number, which tells two of one name apart."""
    name = row.text("member")
    bare = sheets.without_handicap(name)
    if bare != name and not _is_known(name, directory):
        row.put("member", bare)


def _is_known(name: str, directory: Directory) -> bool:
    try:
        return directory.known(name) is not None
    except ValueError:
        return False


def _put_days_in_order_of_time(drafts: list[tuple[TableRow, Round]]) -> None:
    """An app lists its newest round first. Rounds with no time keep their places in the file."""
    days = defaultdict(list)
    for place, (row, draft) in enumerate(drafts):
        if time := TIME_OF_DAY.search(row.text("date")):
            days[id(draft.member), draft.played_on].append((_minutes_after_midnight(time), place))
    for timed in days.values():
        in_order = [drafts[place] for _minutes, place in sorted(timed)]
        for (_minutes, place), each in zip(timed, in_order, strict=True):
            drafts[place] = each


def _minutes_after_midnight(time: re.Match[str]) -> int:
    hour, minute, half = int(time[1]), int(time[2]), (time[3] or "").lower()
    if half:
        hour %= 12
    if half == "pm":
        hour += 12
    return hour * 60 + minute


def _column_of_field(field: str | None) -> str | None:
    """The form has a field for each hole's putts and most likely score, such as p1 and m1. A file has one column."""
    if field and field[1:].isdigit():
        return {"p": "hole_putts", "m": "likely_scores"}.get(field[0], field)
    return field
