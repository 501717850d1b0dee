"""The `members` kind."""

from collections import defaultdict
from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext_lazy

from clubhouse.database.bulk import Batch
from clubhouse.files import pasted_names
from clubhouse.files.directory import Directory
from clubhouse.files.member_matching import MemberMatching
from clubhouse.files.member_rows import COLUMNS, IMPORTED, MemberRow, read_rows
from clubhouse.files.member_updates import MemberUpdates, stated_in
from clubhouse.identity.earlier_names import earlier_name
from clubhouse.member_data.registered import member_data_in_lock_order
from clubhouse.models import Import, ImportChange, Member, OtherMemberName, StatedDetails
from clubhouse.rules.names import fold
from clubhouse.rules.written_names import name_key, split_title
from clubhouse.services.members import lock_and_refresh, lock_as_admin, save_members
from clubhouse.tables.cells import shown
from clubhouse.tables.kinds import ExportOptions, ImportOptions, ImportWords, Kind, Plan, Rows
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.table import Table, TableRow

_STARTING_HANDICAPS = MessageWording(
    "starting-handicaps",
    command_line=gettext_lazy(
        "Each handicap is read as a starting handicap, which rounds here soon replace. "
        "To play off a national body's figures, import them as official-indexes too."
    ),
    browser=gettext_lazy(
        "Each handicap is read as a starting handicap, which rounds here soon replace. "
        "To play off a national body's figures, also paste them under More, Official indexes."
    ),
)


def export(options: ExportOptions) -> Rows:
    for member in Member.objects.all():
        yield {
            column.name: getattr(member, "is_active" if column.name == "active" else column.name) for column in COLUMNS
        }


def plan(table: Table, options: ImportOptions) -> Plan:
    directory = Directory(replace(options, create=False))
    matching = MemberMatching(read_rows(table, options, directory.register), directory)
    new = _new_members(matching, directory)
    _note_starting_handicaps(table)
    updates = MemberUpdates(matching)
    stated = updates.stated + [
        StatedDetails(member=member, details=details, imported_in=options.record)
        for entry, member in new.items()
        if (details := stated_in(entry))
    ]
    batches: list[Batch] = []

    def prepare() -> None:
        batches.append(Batch(StatedDetails, stated))
        for app_data in member_data_in_lock_order():
            app_data.replay_ahead(list(updates.by_member))

    def store() -> None:
        if updates.leavers:
            # Only an admin is asked, and never about themselves, so the club keeps one.
            assert options.by
            lock_as_admin(options.by)
        changed = lock_and_refresh({member: update.before.keys() for member, update in updates.by_member.items()})
        save_members([*changed, *new.values()])
        _record_changes(changed, updates, options.record)
        batch = batches[0] if batches else Batch(StatedDetails, stated)
        batch.insert()

    updated = {update.row for update in updates.by_member.values()}
    there = {entry.row.number for entry in matching.members} - updated
    also = [_("Members who leave: %(count)s.") % {"count": len(updates.leavers)}] if updates.leavers else []
    return Plan(
        store,
        added=len(new),
        already_there=len(there),
        updated=len(updated),
        prepare=prepare,
        rows_there=there,
        rows_updated=updated,
        also=also,
    )


def _note_starting_handicaps(table: Table) -> None:
    """A secretary may expect this file to keep handicaps up to date. The site's own export is plainly not for that."""
    if "starting_handicap" not in table or "username" in table:
        return
    if any(TableRow(table, number, cells).text("starting_handicap") for number, cells in table.lines):
        table.notes.append(_STARTING_HANDICAPS.of())


def _new_members(matching: MemberMatching, directory: Directory) -> dict[MemberRow, Member]:
    titles: dict[str, set[str]] = defaultdict(set)
    for entry in matching.new:
        title, untitled = split_title(name_key(entry.name))
        titles[untitled].add(title)
    new: dict[MemberRow, Member] = {}
    first_rows: dict[str, int] = {}
    for entry in matching.new:
        if "username" in entry.details:
            # The row is from an export, whose names are as that club chose to have them.
            member = Member(name=entry.name, imported_in=directory.options.record)
        else:
            # Only their titles tell Mr A. Lee from Mrs A. Lee.
            _title, untitled = split_title(name_key(entry.name))
            shared = len(titles[untitled]) > 1
            member = directory.new_member(entry.name, keep_title=shared)
        for name, value in entry.details.items():
            if name != "name":
                setattr(member, name, value)
        if not member.is_active and not entry.row.text("active"):
            note = _("%(name)s is added as a former member, since their status is %(status)s.")
            entry.row.note(note % {"name": member.name, "status": shown(entry.row.text("status"))})
        if other := matching.told_apart.get(entry):
            directory.options.names.remember_as_two(member, other)
        _note_namesake(entry, first_rows.setdefault(fold(member.name), entry.row.number), directory)
        new[entry] = member
    return new


def _note_namesake(entry: MemberRow, first_row: int, directory: Directory) -> None:
    called = [] if directory.is_answered(entry.name) else directory.register.called(entry.name)
    if called and directory.has_own_name(entry.name):
        note = _(
            "%(name)s differs from the member of that name, so is a second person. "
            "To update that member instead, give both the same member number."
        )
        entry.row.note(note % {"name": entry.name})
    elif called:
        note = _(
            "%(name)s could mean %(member)s, but is taken for a second person. "
            "To update that member instead, give both the same member number."
        )
        entry.row.note(note % {"name": entry.name, "member": called[0].label})
    elif first_row != entry.row.number:
        note = _("%(name)s is also on row %(row)s. They are taken for two people.")
        entry.row.note(note % {"name": entry.name, "row": first_row})


def _record_changes(changed: list[Member], updates: MemberUpdates, record: Import | None) -> None:
    """For Undo, and so that an older file still finds them by the name or number that they had."""
    changes, names = [], []
    for member in changed:
        before = updates.by_member[member].before
        name, number = before.get("name", member.name), before.get("number", member.number)
        if earlier := earlier_name(member, name=name, number=number, imported_in=record):
            names.append(earlier)
        if record:
            change = ImportChange(
                imported_in=record, model=Member._meta.label_lower, record_id=member.pk, member=member
            )
            change.before, change.after = before, {field: getattr(member, field) for field in before}
            changes.append(change)
    OtherMemberName.objects.bulk_create(names)
    ImportChange.objects.bulk_create(changes)


KIND = Kind(
    "members",
    [column.name for column in COLUMNS],
    export,
    columns=IMPORTED,
    plan=plan,
    label=gettext_lazy("Members"),
    about=gettext_lazy("A row for each person. A name is enough."),
    import_words=ImportWords(
        heading=gettext_lazy("Import members"),
        preview=gettext_lazy("Preview of members"),
        checking=gettext_lazy("Checking members"),
        importing=gettext_lazy("Importing members"),
        to_add=gettext_lazy("Members to add"),
        added=ngettext_lazy("Members: %(count)s added", "Members: %(count)s added", "count"),
    ),
    examples=[
        {
            "name": "Ann Sample",
            "number": "101",
            "email": "ann@example.org",
            "gender": "F",
            "born": "1956-03-09",
            "starting_handicap": "18.4",
            "phone": "07700 900123",
            "category": "Full",
            "national_id": "1000000101",
        },
        {"name": "Bob Sample"},
    ],
    shapes=[pasted_names.SHAPE],
    private_columns=("email", "gender", "born", "username", "phone", "category", "national_id"),
)
