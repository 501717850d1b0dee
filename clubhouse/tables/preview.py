"""Everything that an import would do or ask, found without storing anything."""

from dataclasses import asdict, dataclass, field
from typing import Any

from clubhouse.errors import Refusal
from clubhouse.tables.kinds import Kind, Plan, open_file, with_clean_flags
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.reader import WhichSheet
from clubhouse.tables.table import MOST_PROBLEMS_PREVIEWED, Table, WhichDateOrder

ROWS_SHOWN, SAMPLES, MOST_COLUMNS_SHOWN, LONGEST_SHOWN = 10, 3, 100, 60
ROWS_SAMPLED = 200


@dataclass
class Preview:
    """Plain data, so that another process can hand it over as JSON.

    `columns` are the file's own, and are empty where it is not a table. `refusal` is what is wrong with it as a whole.
    """

    columns: list[dict[str, Any]] = field(default_factory=list)
    headed: bool = True
    unusable: bool = False
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    unit: str = "row"
    row_count: int = 0
    headings: list[str] = field(default_factory=list)
    rows: list[dict[str, Any]] = field(default_factory=list)
    doubtful_date: str = ""
    strangers: list[dict[str, Any]] = field(default_factory=list)
    faults: list[Any] = field(default_factory=list)
    refusal: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)

    @property
    def unanswered(self) -> int:
        names = sum(bool(each["matches"]) and not each["answered"] for each in self.strangers)
        return names + bool(self.doubtful_date) + bool(self.sheets and not self.sheet)

    @property
    def ready(self) -> bool:
        return bool(self.counts) and not (self.faults or self.refusal or self.unanswered)

    @property
    def changes_something(self) -> bool:
        return any(self.counts.get(name) for name in ("added", "updated", "new_members"))


def preview_of(kind: Kind, data: bytes, source: str, options: ImportOptions) -> Preview:
    assert kind.plan
    preview, table, plan = Preview(), None, None
    try:
        options = with_clean_flags(kind, options)
        table = open_file(kind, data, source, options)
        table.most_problems = MOST_PROBLEMS_PREVIEWED
        preview.columns = _columns(table) if table.unit == "row" else []
        table.check_headings()
        plan = kind.plan(table, options)
    except WhichSheet as question:
        preview.sheets = question.sheets
    except WhichDateOrder as question:
        preview.doubtful_date = question.text
    except Refusal as refusal:
        listed = {*(table.problems if table else ()), "Nothing was imported."}
        preview.refusal = [each.message for each in refusal.problems if each.message not in listed]
    preview.strangers = [asdict(each) for each in options.strangers.values()]
    if plan:
        preview.counts = {name: getattr(plan, name) for name in ("added", "already_there", "updated", "new_members")}
    if table:
        _describe(preview, table, plan)
    return preview


def _columns(table: Table) -> list[dict[str, Any]]:
    lines = [cells for _, cells in table.lines[:ROWS_SAMPLED]]
    meanings = {position: name for name, position in table.positions.items()}
    columns = []
    for position in range(max(map(len, [table.header, *lines]))):
        heading = _cell(table.header, position)
        samples = list(dict.fromkeys(filter(None, (_cell(cells, position) for cells in lines))))[:SAMPLES]
        if heading or samples:
            columns.append(
                {"place": position + 1, "heading": heading, "samples": samples, "means": meanings.get(position, "")}
            )
    return columns[:MOST_COLUMNS_SHOWN]


def _describe(preview: Preview, table: Table, plan: Plan | None) -> None:
    preview.headed, preview.sheet, preview.sheets, preview.unit = table.headed, table.sheet, table.sheets, table.unit
    preview.row_count, preview.notes, preview.unusable = len(table.lines), table.notes, table.unusable
    preview.faults = sorted(table.faults, key=lambda fault: fault.row or 0)
    lines = sorted(table.lines, key=lambda line: line[0])[:ROWS_SHOWN]
    filled = {name: at for name, at in table.positions.items() if any(_cell(cells, at) for _, cells in lines)}
    preview.headings = [name.replace("_", " ") for name in sorted(filled, key=filled.__getitem__)]
    at_fault = {fault.row for fault in table.faults}
    preview.rows = [
        {
            "number": number,
            "outcome": "Problem" if number in at_fault else _outcome(number, plan),
            "cells": [_cell(cells, at) for at in sorted(filled.values())],
        }
        for number, cells in lines
    ]


def _outcome(number: int, plan: Plan | None) -> str:
    # A plan need not say which rows it means.
    if plan is None or (plan.already_there and not plan.rows_there) or (plan.updated and not plan.rows_updated):
        return ""
    return "Already there" if number in plan.rows_there else "Update" if number in plan.rows_updated else "New"


def _cell(cells: list[str], position: int) -> str:
    return cells[position][:LONGEST_SHOWN] if position < len(cells) else ""
