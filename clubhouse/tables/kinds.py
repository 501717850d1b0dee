"""A *kind* of file, such as "members" or "rounds", and the steps that every import and export takes.

An app describes a `Kind` and registers it. The `import` and `export` commands, the browser's import with its preview,
the template to download and the link on the Import and export page all follow from that.

**To add an export,** make a module in the app's `files/` folder:

    from django.utils.translation import gettext_lazy

    from clubhouse.files.directory import Directory
    from clubhouse.tables.kinds import ExportOptions, Kind, Rows

    def export(options: ExportOptions) -> Rows:
        directory = Directory()
        for locker in Locker.objects.select_related("member"):
            yield {"locker": locker.number, "member": directory.reference(locker.member), "paid": locker.paid}

    KIND = Kind("lockers", export_columns=["locker", "member", "paid"], export=export, label=gettext_lazy("Lockers"))

Then register it where the app's `apps.py` registers its other kinds, with `registry.add_kinds(lockers.KIND)`, and
try `clubhouse export lockers`. Yield plain values: a date is written as 2025-05-31, a boolean as yes or no, and None
as a blank. No language is active while an export runs, so the file is the same at every club. Any member may download
it, unless you give `export_role="committee"` or `private_columns`. `Directory.reference` names a member so that
namesakes are told apart. Say anything else to the person with `options.note`. `Kind` lists its other fields.

**To import it too,** list the columns, and write a `plan`. It checks every row and writes nothing, since the preview
calls it as well. One refused row refuses the file, and importing a file twice must add nothing:

    def plan(table: Table, options: ImportOptions) -> Plan:
        directory = Directory(options)
        stored = set(Locker.objects.values_list("number", flat=True))
        new, rows_there = [], []
        for row in table.rows():
            number, member = row.need("locker", cells.integer), directory.member_of(row)
            if number in stored:
                rows_there.append(row.number)
            elif row.sound and not directory.holds_back(table, row.number, member):
                stored.add(number)
                new.append(Locker(number=number, member=member, imported_in=options.record))

        def store() -> None:
            save_members(directory.new)
            Locker.objects.bulk_create(new)

        return Plan(store, len(new), len(rows_there), new_members=len(directory.new), rows_there=rows_there)

Give the `Kind` its `columns=[Column("locker", required=True), MEMBER_COLUMN]`, `plan=plan`, `about`, `examples` and
`import_words`. `Table` and `Column` are in `tables/table.py`, the readers of cells in `tables/cells.py`,
`MEMBER_COLUMN` beside `Directory`, and `save_members` in `services/members.py`. Say what is wrong with
`row.refuse(column, sentence)` or what is worth knowing with `row.note(sentence)`. Translate the sentence only then,
not for every row. So that an import can be undone, the model needs a foreign key `imported_in` and an `UndoPart`
(see `clubhouse/undo`), and `FILES` in `tests/test_undo.py` needs a sample file.

**Options.** List a `FileOption` in `import_options` or `export_options`. It becomes a flag, a form field and a query
parameter, and arrives checked, as text, in `options.flags`. A message that names one is a `MessageWording`.

**A doubt** that a person should settle goes to `options.questions` (`tables/questions.py`).

**A sheet that is not a list,** such as a scorecard, is a `Shape` (`tables/shapes.py`).

**A file that is not a table.** `read(data, source, options)` sees the bytes first, text as UTF-8, and returns None to
leave them to the table reader. Otherwise it returns `Table.of(source, records)`, a record being a line number and its
cells by column, and `plan` treats that like any other table. `text.decode` turns bytes into text, and raising a
`Refusal` turns the whole file down. List the extra file endings in `accepts`.

**Long work.** `store` runs in a transaction, which on SQLite stops every other writer. Compute in `Plan.prepare`, and
write many rows with `clubhouse.database.bulk`. `progress.track` shows any loop in the terminal and the browser. An
export that grows with the club's history counts its work first, and loops with `options.work_through`.

**Another export format.** List an `ExportFormat` in `formats`. It is chosen by `--format trf`, or `?format=trf`.

**Links.** The routes `import` and `export` take the kind's name, and options in the query string. On a list's page:

    {% include "clubhouse/partials/export.html" with kind="games" query=export_query %}

`query` is an optional dict, such as {"list": "Rapid"}, and `label` replaces "Download as CSV". For an option or
two there is also `{% export_url "games" list=rating_list.name format="trf" %}`. Neither is drawn for a visitor who
may not use it.
"""

import io
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from django.db import transaction
from django.db.models import ManyToOneRel
from django.utils import translation
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse import registry
from clubhouse.data_folder.member_lock import keeping_members
from clubhouse.errors import Refusal
from clubhouse.models import Import, Member, SkippedRows
from clubhouse.services import progress
from clubhouse.services.notices.silence import telling_nobody
from clubhouse.tables.encodings import Decoded, decode_file
from clubhouse.tables.import_words import ImportWords
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.options import ExportOptions, FileOption, ImportOptions, clean_flags
from clubhouse.tables.plans import Plan
from clubhouse.tables.reader import check_size, open_table_or_shape
from clubhouse.tables.repeats import note_repeats
from clubhouse.tables.report import report_of
from clubhouse.tables.shapes import Shape
from clubhouse.tables.table import MOST_PROBLEMS_PREVIEWED, Column, Table
from clubhouse.tables.writer import same_at_every_club, write_table
from clubhouse.wording.lists import one_of, with_commas

# These describe a kind, so a kind's module can import them all from here.
__all__ = [
    "ExportFormat",
    "ExportOptions",
    "FileOption",
    "ImportOptions",
    "ImportWords",
    "Kind",
    "Plan",
    "Rows",
]

_NO_MEMBER_COLUMN = MessageWording(
    "member-does-not-apply",
    command_line=gettext_lazy("--member does not apply to %(kind)s."),
    browser=gettext_lazy("A file of %(kind)s cannot be imported for one member."),
)
_UNKNOWN_FORMAT = MessageWording(
    "unknown-format",
    command_line=gettext_lazy("--format: %(kind)s can be exported as %(formats)s."),
    browser=gettext_lazy("The file of %(kind)s can be downloaded as %(formats)s."),
)

Rows = Iterable[Mapping[str, object]]


@dataclass(frozen=True)
class ExportFormat:
    """A way to export other than CSV. `name` is also the file's ending."""

    name: str
    write: Callable[[ExportOptions], str]
    content_type: str = "text/plain"


@dataclass(frozen=True)
class Kind:
    """One sort of file. This module's docstring has an example. Words for people are lazy translations."""

    # In commands and addresses. It is never translated.
    name: str
    export_columns: Sequence[str]
    export: Callable[[ExportOptions], Rows]
    # Short for plain `export_options`: each one's name, and its help.
    export_flags: Mapping[str, str | Promise] = field(default_factory=dict)
    # What an import reads. A kind with no `plan` can only be exported.
    columns: Sequence[Column] = ()
    plan: Callable[[Table, ImportOptions], Plan] | None = None
    # What the command's line of counts begins with, in English, if not the name: "Tees" for courses.
    things: str = ""
    import_options: Sequence[FileOption] = ()
    export_options: Sequence[FileOption] = ()
    # For a file that is not a table: its reader, and the endings that such files have.
    read: Callable[[bytes, str, ImportOptions], Table | None] | None = None
    accepts: Sequence[str] = ()
    formats: Sequence[ExportFormat] = ()
    # Its title in the browser, and a sentence about the file to import.
    label: str | Promise = ""
    about: str | Promise = ""
    # The rows of the template that a person can download and fill in.
    examples: Sequence[Mapping[str, object]] = ()
    # "golf" or "chess", if only a club that plays that is offered it.
    sport: str = ""
    # The least role that may use it: "member", "committee" or "admin".
    import_role: str = "committee"
    export_role: str = "member"
    # Only an admin's download has these.
    private_columns: Collection[str] = ()
    shapes: Sequence[Shape] = ()
    # Whether two equal rows make two records. The second then gets a note.
    counts_equal_rows: bool = False
    import_words: ImportWords | None = None

    @property
    def words(self) -> ImportWords:
        return self.import_words or ImportWords.in_english(self.title, self.things or self.title)

    @property
    def title(self) -> str:
        return str(self.label) or self.name.replace("-", " ").capitalize()

    @property
    def every_export_option(self) -> list[FileOption]:
        plain = (FileOption(name, name.capitalize(), help_text) for name, help_text in self.export_flags.items())
        return [*plain, *self.export_options]

    @property
    def names_a_member(self) -> bool:
        return any(column.name == "member" for column in self.columns)

    @property
    def template_columns(self) -> list[str]:
        shown = [name for example in self.examples for name in example] or [column.name for column in self.columns]
        return list(dict.fromkeys(shown))

    def imported_by(self, member: Member) -> bool:
        return self.plan is not None and member.holds(self.import_role)

    def exported_by(self, member: Member) -> bool:
        return member.holds(self.export_role)


def find_kind(name: str, *, importing: bool = False) -> Kind:
    offered = {name: kind for name, kind in registry.kinds.items() if kind.plan or not importing}
    if name not in offered:
        if importing:
            problem = _("Cannot import '%(name)s'. The kinds are: %(kinds)s.")
        else:
            problem = _("Cannot export '%(name)s'. The kinds are: %(kinds)s.")
        raise Refusal(problem % {"name": name, "kinds": with_commas(offered)})
    return offered[name]


def open_file(kind: Kind, data: bytes, source: str, options: ImportOptions) -> Table:
    """The file's table, with any problems in its headings still to be checked."""
    check_size(data, source)
    return open_decoded(kind, decode_file(data, source, options.encoding), source, options)


def open_decoded(kind: Kind, decoded: Decoded, source: str, options: ImportOptions) -> Table:
    data = decoded.data
    if options.member and not kind.names_a_member:
        raise Refusal(_NO_MEMBER_COLUMN.of(kind=kind.name))
    # An option stands in for the column of the same name.
    given = {*options.flags, "member"} if options.member else set(options.flags)
    columns = [replace(column, required=False) if column.name in given else column for column in kind.columns]
    if kind.read and (table := kind.read(data, source, options)):
        return table
    return open_table_or_shape(data, source, columns, kind.shapes, options, kind.name)


def with_clean_flags(kind: Kind, options: ImportOptions) -> ImportOptions:
    return replace(options, flags=clean_flags(kind.name, kind.import_options, options.flags))


def plan_table(kind: Kind, table: Table, options: ImportOptions) -> Plan:
    """The table's rows may still have problems, which `table.check` raises."""
    assert kind.plan
    table.check_headings()
    plan = kind.plan(table, options)
    if kind.counts_equal_rows:
        note_repeats(table, plan, options)
    return plan


@keeping_members()
@telling_nobody()
def import_table(
    kind: Kind,
    data: bytes,
    source: str,
    options: ImportOptions,
    *,
    dry_run: bool = False,
    before_storing: Callable[[ImportOptions], None] | None = None,
    file_name: str = "",
) -> list[str]:
    """Import all of a file or none of it, and return the lines of the report.

    `source` is what messages call the file. The import is remembered under that, unless `file_name` is given.
    `before_storing` sees what the plan has asked, and may still refuse. The `record` that it is shown ends with an id
    only if the import changes something.
    """
    record = Import(kind=kind.name, file_name=PurePath(file_name or source).name[:200], by=options.by)
    options = replace(with_clean_flags(kind, options), record=record)
    options.questions.start_afresh()
    check_size(data, source)
    decoded = decode_file(data, source, options.encoding)
    try:
        table = open_decoded(kind, decoded, source, options)
        if dry_run:
            table.most_problems = MOST_PROBLEMS_PREVIEWED
        plan = plan_table(kind, table, options)
        table.check()
    except Refusal as refusal:
        # A wrong encoding may be the very reason why a name is not known.
        refusal.explain(*decoded.notes)
        raise
    if not dry_run:
        if before_storing:
            before_storing(options)
        _store(plan, record, options)
    things = kind.things or kind.name.title()
    report = report_of(table, plan, options, things=things, words=kind.words, dry_run=dry_run)
    return [*decoded.notes, *report]


def _store(plan: Plan, record: Import, options: ImportOptions) -> None:
    if plan.prepare:
        plan.prepare()
    progress.announce(_("Storing"))
    with transaction.atomic():
        record.added, record.updated = plan.added, plan.updated
        record.save()
        plan.store()
        options.names.store(record)
        if not plan.changes_something and not _is_pointed_at(record):
            record.delete()
        options.questions.remember(record if record.pk else None)
        _remember_skipped(plan.already_there + len(options.questions.rows_held_back), record)


def _remember_skipped(count: int, record: Import) -> None:
    """So that Undo can say that this file relied on what an earlier one added."""
    if count and Import.objects.filter(at__lt=record.at).exists():
        SkippedRows.objects.create(
            kind=record.kind,
            file_name=record.file_name,
            at=record.at,
            count=count,
            imported_in=record if record.pk else None,
        )


def _is_pointed_at(record: Import) -> bool:
    """Whether anything was stored under this import, such as a remembered name, which Undo could take back."""
    return any(
        link.field.model._base_manager.filter(**{link.field.name: record}).exists()
        for link in Import._meta.get_fields(include_hidden=True)
        if isinstance(link, ManyToOneRel)
    )


def find_format(kind: Kind, name: str) -> ExportFormat | None:
    """None for CSV."""
    formats: dict[str, ExportFormat | None] = {"csv": None, **{each.name: each for each in kind.formats}}
    if name.lower() not in formats:
        raise Refusal(_UNKNOWN_FORMAT.of(kind=kind.name, formats=one_of(formats)))
    return formats[name.lower()]


def export_file(kind: Kind, out: Any, options: ExportOptions, format: ExportFormat | None = None) -> None:
    """Write the file, which is the same whatever the club's language."""
    flags = clean_flags(kind.name, kind.every_export_option, options.flags)
    options = replace(options, flags=flags, language=translation.get_language())
    try:
        # The rows are made lazily, but all of them are written before this block ends.
        with same_at_every_club():
            _write_export(kind, out, options, format)
    except Refusal:
        # A person reads the refusal, so it is made again in their language. It comes before any row, so this is quick.
        _write_export(kind, io.StringIO(), replace(options, notes=[]), format)
        raise


def _write_export(kind: Kind, out: Any, options: ExportOptions, format: ExportFormat | None) -> None:
    if format:
        out.write(format.write(options))
        return
    hidden = kind.private_columns if options.by and not options.by.is_admin else ()
    rows = kind.export(options)
    if hidden:
        rows = ({name: value for name, value in row.items() if name not in hidden} for row in rows)
    write_table(out, [name for name in kind.export_columns if name not in hidden], rows)
