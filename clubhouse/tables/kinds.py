"""A kind of file, and the steps that every import takes: read, plan, and only then write."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.db import transaction

from clubhouse import registry
from clubhouse.errors import Refusal
from clubhouse.tables.reader import read_table
from clubhouse.tables.table import Column, Table

MOST_NOTES = 20

Rows = Iterable[Mapping[str, object]]


@dataclass(frozen=True)
class ImportOptions:
    create: bool = False
    member: str | None = None
    date_order: str | None = None


@dataclass(frozen=True)
class ExportOptions:
    """`flags` are those of the kind's own that were given. An export adds what else it has to say to `notes`."""

    flags: Mapping[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Plan:
    """What an import would do. Nothing is written until `store` is called."""

    store: Callable[[], object]
    added: int
    already_there: int
    updated: int = 0
    new_members: int = 0


@dataclass(frozen=True)
class Kind:
    """`export_flags` maps each flag to its help. `things` is what the import counts, if not the kind itself."""

    name: str
    export_columns: Sequence[str]
    export: Callable[[ExportOptions], Rows]
    export_flags: Mapping[str, str] = field(default_factory=dict)
    columns: Sequence[Column] = ()
    plan: Callable[[Table, ImportOptions], Plan] | None = None
    things: str = ""


def find_kind(name: str, *, importing: bool = False) -> Kind:
    offered = {name: kind for name, kind in registry.kinds.items() if kind.plan or not importing}
    if name not in offered:
        raise Refusal(f"Cannot {'import' if importing else 'export'} '{name}'. The kinds are: {', '.join(offered)}.")
    return offered[name]


def import_table(kind: Kind, data: bytes, source: str, options: ImportOptions, *, dry_run: bool = False) -> list[str]:
    """Import all of a file or none of it, and return the lines of the report."""
    assert kind.plan
    columns = kind.columns
    if options.member:
        if all(column.name != "member" for column in columns):
            raise Refusal(f"--member does not apply to {kind.name}.")
        columns = [replace(column, required=False) if column.name == "member" else column for column in columns]
    table = read_table(data, source, columns)
    plan = kind.plan(table, options)
    table.check()
    if not dry_run:
        with transaction.atomic():
            plan.store()

    counts = [f"{plan.added} {'to add' if dry_run else 'added'}", f"{plan.already_there} already there"]
    if plan.updated:
        counts.append(f"{plan.updated} {'to update' if dry_run else 'updated'}")
    report = table.notes[:MOST_NOTES]
    if len(table.notes) > MOST_NOTES:
        report.append(f"And {len(table.notes) - MOST_NOTES} more notes.")
    if plan.new_members:
        report.append(f"New members: {plan.new_members}.")
    report.append(f"{kind.things or kind.name.title()}: {', '.join(counts)}.")
    return [*report, "This was a dry run, so nothing was stored."] if dry_run else report
