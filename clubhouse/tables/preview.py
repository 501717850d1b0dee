"""Everything that an import would do or ask, found without storing anything."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, TypedDict

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from clubhouse.errors import Refusal
from clubhouse.former_names.arguments import former_argument
from clubhouse.submissions.stale_edits import fingerprint
from clubhouse.tables.encodings import Decoded, decode_file, encodings_that_fit
from clubhouse.tables.kinds import Kind, Plan, open_decoded, plan_table, with_clean_flags
from clubhouse.tables.messages import code_of, for_browser, from_json, options_asked_for, to_json
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.plans import PlannedMove
from clubhouse.tables.questions import ImportQuestions
from clubhouse.tables.reader import check_size
from clubhouse.tables.shapes import Shape
from clubhouse.tables.sheet_choice import WhichSheet
from clubhouse.tables.table import MOST_PROBLEMS_PREVIEWED, NOTHING_IMPORTED, Fault, Table, WhichDateOrder, column_label
from clubhouse.tables.text import Line, NotText

ROWS_SHOWN = 10
SAMPLES = 3
MOST_COLUMNS_SHOWN = 100
LONGEST_SHOWN = 60
ROWS_SAMPLED = 200
# Django takes at most 1,000 fields in a form. Further near misses are asked about once these are answered.
MOST_NAMES_ASKED = 200
# Raised whenever a preview that an older version left on disk must be made again.
_FORMAT = 3
_LISTS_OF_MESSAGES = ("refusal", "notes", "also", "encoding_notes")


class RowOutcome(StrEnum):
    UNKNOWN = ""
    NEW = "new"
    UPDATE = "update"
    ALREADY_THERE = "already-there"
    HELD_BACK = "held-back"
    PROBLEM = "problem"

    @property
    def label(self) -> str:
        return {
            RowOutcome.UNKNOWN: "",
            RowOutcome.NEW: pgettext("what an import does with a row", "New"),
            RowOutcome.UPDATE: pgettext("what an import does with a row", "Update"),
            RowOutcome.ALREADY_THERE: _("Already there"),
            RowOutcome.HELD_BACK: _("Held back"),
            RowOutcome.PROBLEM: _("Problem"),
        }[self]

    @property
    def is_problem(self) -> bool:
        return self is RowOutcome.PROBLEM


class PreviewColumn(TypedDict):
    """One of the file's own columns. `place` counts from 1, and `means` is the name of the kind's column, if any."""

    place: int
    heading: str
    samples: list[str]
    means: str


class PreviewRow(TypedDict):
    number: int
    outcome: RowOutcome
    cells: list[str]


class PreviewName(TypedDict):
    """An `UnknownName` as plain data."""

    name: str
    matches: list[str]
    otherwise: str
    answered: bool
    sort: str
    likely: str | None


class PreviewQuestion(TypedDict):
    """An `ImportQuestion` as plain data, with the answer that the preview was made with."""

    key: str
    topic: str
    text: str
    choices: dict[str, str]
    answer: str
    row: int | None


@former_argument("strangers", now="unknown_names")
@dataclass
class ImportPreview:
    """Plain data, so that another process can hand it over as JSON.

    `columns` are the file's own, and are empty where it is not a table. `refusal` is what is wrong with it as a whole.
    `options_needed` are those that a problem asks for. `remembers` is whether importing would keep a new answer.
    `encodings` are offered where the file is not Unicode. `first_row` is given where no row was taken for headings.
    """

    columns: list[PreviewColumn] = field(default_factory=list)
    headed: bool = True
    unusable: bool = False
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    unit: str = "row"
    row_count: int = 0
    headings: list[str] = field(default_factory=list)
    rows: list[PreviewRow] = field(default_factory=list)
    doubtful_date: str = ""
    unknown_names: list[PreviewName] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    refusal: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    questions: list[PreviewQuestion] = field(default_factory=list)
    also: list[str] = field(default_factory=list)
    remembers: bool = False
    options_needed: list[str] = field(default_factory=list)
    shape: str | None = None
    club_changed: bool = False
    has_more_rows: bool = False
    first_row: list[str] = field(default_factory=list)
    encoding: str = ""
    encodings: dict[str, str] = field(default_factory=dict)
    encoding_notes: list[str] = field(default_factory=list)
    date_labels: dict[str, str] = field(default_factory=dict)
    moves: list[PlannedMove] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "format": _FORMAT,
            "faults": [(row, column, to_json(message)) for row, column, message in self.faults],
            **{name: list(map(to_json, getattr(self, name))) for name in _LISTS_OF_MESSAGES},
        }

    @classmethod
    def from_json(cls, sent: dict[str, Any]) -> "ImportPreview | None":
        """None for one that another version made."""
        if sent.get("format") != _FORMAT:
            return None
        preview = cls(**{name: value for name, value in sent.items() if name != "format"})
        preview.faults = [Fault(row, column, from_json(message)) for row, column, message in preview.faults]
        preview.moves = [PlannedMove(*move) for move in preview.moves]
        for row in preview.rows:
            row["outcome"] = RowOutcome(row["outcome"])
        for name in _LISTS_OF_MESSAGES:
            setattr(preview, name, list(map(from_json, sent[name])))
        return preview

    @property
    def asked(self) -> "AskedInPreview":
        return AskedInPreview.of(self.questions, self.unknown_names)

    @property
    def unanswered(self) -> int:
        names = [each for each in self.unknown_names if each["matches"] and not each["answered"]]
        # A likely answer stands only where it can be shown.
        if len(names) <= MOST_NAMES_ASKED:
            names = [each for each in names if each["likely"] is None]
        count = len(names)
        if self.doubtful_date:
            count += 1
        if self.sheets and not self.sheet:
            count += 1
        return count

    @property
    def likely_answers(self) -> int:
        """How many questions there are that need no answer, because one is chosen."""
        names = [name for name in self.unknown_names if name["likely"] is not None and not name["answered"]]
        return len(self.questions) + len(names)

    @property
    def ready(self) -> bool:
        return bool(self.counts) and not (self.faults or self.refusal or self.unanswered)

    @property
    def changes_something(self) -> bool:
        return bool(self.also) or any(self.counts.get(name) for name in ("added", "updated", "new_members"))

    @property
    def can_be_imported(self) -> bool:
        return self.ready and (self.changes_something or self.remembers)


@dataclass(frozen=True)
class AskedInPreview:
    """What a preview put to the person, as fingerprints: its questions with their answers, and each unknown name."""

    questions: str
    names: list[str]

    @classmethod
    def of(cls, questions: list[PreviewQuestion], unknown_names: list[PreviewName]) -> "AskedInPreview":
        answers = sorted((question["key"], question["answer"]) for question in questions)
        return cls(fingerprint(answers), sorted(map(_fingerprint_of_name, unknown_names)))

    @classmethod
    def in_planning(cls, options: ImportOptions) -> "AskedInPreview":
        return cls.of(_questions(options.questions), _unknown_names(options))

    def covers(self, later: "AskedInPreview") -> bool:
        """A name may have become known meanwhile. A question that has gone may let in a row that was left out."""
        return later.questions == self.questions and set(later.names) <= set(self.names)


def _fingerprint_of_name(name: PreviewName) -> str:
    still_asked = None if name["answered"] else (name["matches"], name["likely"])
    return fingerprint((name["name"], still_asked))


def preview_of(kind: Kind, data: bytes, source: str, options: ImportOptions) -> ImportPreview:
    """Go through an import as far as the file allows, and describe whatever was found by then."""
    options.questions.start_afresh()
    preview = ImportPreview()
    table: Table | None = None
    plan: Plan | None = None
    begun_by_a_shape: list[Table] = []
    kind = replace(kind, shapes=[_noting_its_table(shape, begun_by_a_shape) for shape in kind.shapes])
    try:
        options = with_clean_flags(kind, options)
        table = open_decoded(kind, _decode(preview, data, source, options.encoding), source, options)
        table.most_problems = MOST_PROBLEMS_PREVIEWED
        if table.unit == "row" and table.shape is None:
            preview.columns = _columns(table)
        plan = plan_table(kind, table, options)
    except WhichSheet as question:
        preview.sheets = question.sheets
    except WhichDateOrder as question:
        preview.doubtful_date, preview.date_labels = question.text, question.labels
    except Refusal as refusal:
        _describe_refusal(preview, refusal, [table] if table else begun_by_a_shape)
    if table is None and begun_by_a_shape:
        table = begun_by_a_shape[0]
    if plan:
        _describe_plan(preview, plan, options)
    if table:
        _describe_table(preview, table)
        _show_first_rows(preview, table, kind, plan, set(options.questions.rows_held_back))
    preview.unknown_names = _unknown_names(options)
    preview.notes = [*options.names.notes, *preview.notes]
    preview.questions = _questions(options.questions)
    preview.options_needed = sorted({*preview.options_needed, *_options_needed(preview)})
    return preview


def _describe_refusal(preview: ImportPreview, refusal: Refusal, tables: list[Table]) -> None:
    """The tables' own problems are listed row by row, so they are not repeated here."""
    listed = {problem for table in tables for problem in table.problems}
    problems = [problem for problem in refusal.problems if code_of(problem.message) != NOTHING_IMPORTED.code]
    preview.refusal = [problem.message for problem in problems if problem.message not in listed]
    preview.options_needed = [problem.field for problem in problems if problem.field]


def _describe_plan(preview: ImportPreview, plan: Plan, options: ImportOptions) -> None:
    preview.counts = {
        "added": plan.added,
        "already_there": plan.already_there,
        "updated": plan.updated,
        "new_members": plan.new_members,
        "held_back": len(options.questions.rows_held_back),
    }
    preview.also, preview.moves = list(plan.also), list(plan.moves)
    preview.remembers = options.questions.has_answers_to_remember or options.names.changes_something


def _noting_its_table(shape: Shape, begun: list[Table]) -> Shape:
    """A shape that refuses a file may have mistaken it, so the preview must still say which sheet and shape it was."""

    def read(lines: Sequence[Line], table: Table, options: ImportOptions) -> None:
        begun.append(table)
        table.most_problems = MOST_PROBLEMS_PREVIEWED
        shape.read(lines, table, options)

    return replace(shape, read=read)


def _decode(preview: ImportPreview, data: bytes, source: str, chosen: str | None) -> Decoded:
    check_size(data, source)
    try:
        decoded = decode_file(data, source, chosen)
    except NotText:
        preview.encodings = encodings_that_fit(data)
        raise
    if decoded.encoding:
        preview.encoding, preview.encodings = decoded.encoding, encodings_that_fit(data)
        preview.encoding_notes = decoded.notes
    return decoded


def _unknown_names(options: ImportOptions) -> list[PreviewName]:
    return [
        PreviewName(
            name=unknown.name,
            matches=list(unknown.matches),
            otherwise=str(unknown.otherwise),
            answered=unknown.answered,
            sort=unknown.sort,
            likely=unknown.likely,
        )
        for unknown in options.unknown_names.values()
    ]


def _questions(questions: ImportQuestions) -> list[PreviewQuestion]:
    return [
        {
            "key": each.key,
            "topic": str(each.topic),
            "text": for_browser(str(each.text)),
            "choices": {str(answer): str(label) for answer, label in each.choices.items()},
            "answer": str(questions.answer_to(each)),
            "row": each.row,
        }
        for each in questions.asked.values()
    ]


def _options_needed(preview: ImportPreview) -> list[str]:
    messages = [*preview.refusal, *(fault.message for fault in preview.faults)]
    needed = [name for message in messages for name in options_asked_for(message)]
    # An option of the same name stands in for a missing column.
    return needed + [fault.column for fault in preview.faults if preview.unusable and fault.column]


def _columns(table: Table) -> list[PreviewColumn]:
    lines = [cells for _number, cells in table.lines[:ROWS_SAMPLED]]
    columns = []
    for position in range(max(map(len, [table.header, *lines]))):
        heading = _shortened_cell(table.header, position)
        samples = list(dict.fromkeys(filter(None, (_shortened_cell(cells, position) for cells in lines))))[:SAMPLES]
        if heading or samples:
            columns.append(PreviewColumn(place=position + 1, heading=heading, samples=samples, means=""))
    return columns[:MOST_COLUMNS_SHOWN]


def _describe_table(preview: ImportPreview, table: Table) -> None:
    preview.shape = table.shape
    # Planning may have changed a meaning, as when "#" turns out only to count the rows.
    meanings = {position + 1: name for name, position in table.positions.items()}
    for column in preview.columns:
        column["means"] = meanings.get(column["place"], "")
    if preview.columns and table.lines and not any(table.header):
        preview.first_row = table.lines[0][1][:MOST_COLUMNS_SHOWN]
    preview.headed, preview.unusable = table.headed, table.unusable
    preview.sheet, preview.sheets = table.sheet, table.sheets
    preview.unit = table.unit
    preview.notes = table.notes_in_order
    preview.row_count = len(table.lines)
    if table.shape is not None:
        # One row of a grid gives several records.
        preview.row_count = len({number for number, _cells in table.lines})
    preview.faults = sorted(table.faults, key=lambda fault: fault.row or 0)


def _show_first_rows(preview: ImportPreview, table: Table, kind: Kind, plan: Plan | None, held_back: set[int]) -> None:
    lines = sorted(table.lines, key=lambda line: line[0])[:ROWS_SHOWN]
    filled = {
        name: at for name, at in table.positions.items() if any(_shortened_cell(cells, at) for _number, cells in lines)
    }
    preview.has_more_rows = len(table.lines) > len(lines)
    # A shape's records have no order of their own.
    order = filled if table.shape is None else {column.name: place for place, column in enumerate(kind.columns)}
    names = sorted(filled, key=lambda name: order.get(name, len(order)))
    preview.headings = [column_label(name) for name in names]
    at_fault = {fault.row for fault in table.faults}
    preview.rows = [
        {
            "number": number,
            "outcome": RowOutcome.PROBLEM if number in at_fault else _outcome(number, plan, held_back),
            "cells": [_shortened_cell(cells, filled[name]) for name in names],
        }
        for number, cells in lines
    ]


def _outcome(number: int, plan: Plan | None, held_back: set[int]) -> RowOutcome:
    if number in held_back:
        return RowOutcome.HELD_BACK
    # A plan need not say which rows it means.
    if plan is None or (plan.already_there and not plan.rows_there) or (plan.updated and not plan.rows_updated):
        return RowOutcome.UNKNOWN
    if number in plan.rows_there:
        return RowOutcome.ALREADY_THERE
    return RowOutcome.UPDATE if number in plan.rows_updated else RowOutcome.NEW


def _shortened_cell(cells: list[str], position: int) -> str:
    return cells[position][:LONGEST_SHOWN] if position < len(cells) else ""
