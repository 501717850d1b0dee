"""The `official-indexes` kind: the indexes that a national body has issued, by date."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date

from django.db.models import Count, Max
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext_lazy

from clubhouse.database.bulk import Batch, among, update_rows
from clubhouse.errors import Refusal
from clubhouse.files.directory import Directory
from clubhouse.models import ImportChange, Member
from clubhouse.services.members import save_members
from clubhouse.tables.kinds import ExportOptions, ImportOptions, ImportWords, Kind, Plan, Rows
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.table import Table, TableRow
from handicaps.files.official_list import shape_for
from handicaps.files.official_moves import describe_moves
from handicaps.files.official_rows import COLUMNS, OPTIONS, OfficialRows
from handicaps.models import OfficialIndex, Rulebook
from handicaps.models.official import NO_INDEX
from handicaps.services.intake import with_a_row
from handicaps.services.official_effects import stored_indexes
from handicaps.services.official_indexes import indexes_changed

# About three seconds' worth.
_MOST_ROWS_WHILE_WAITING = 100_000
_OLD_DATES = MessageWording(
    "old-dates",
    command_line=ngettext_lazy(
        "%(count)s index is old enough to be stale. "
        'If the list is new, and its dates only say when each last changed, use --column "#%(place)s=".',
        "%(count)s indexes are old enough to be stale. "
        'If the list is new, and its dates only say when each last changed, use --column "#%(place)s=".',
        "count",
    ),
    browser=ngettext_lazy(
        "%(count)s index is old enough to be stale. "
        "If the list is new, and its dates only say when each last changed, set their column to “Not used”.",
        "%(count)s indexes are old enough to be stale. "
        "If the list is new, and its dates only say when each last changed, set their column to “Not used”.",
        "count",
    ),
)


def export(options: ExportOptions) -> Rows:
    directory = Directory()
    names = {member.pk: directory.reference(member) for member in directory.members}
    rows = OfficialIndex.objects.filter(member__in=among(names)).values_list("member", "index", "day")
    total = rows.count()
    for member_id, index, day in options.work_through(rows, total, is_long=total > _MOST_ROWS_WHILE_WAITING):
        yield {"member": names[member_id], "index": NO_INDEX if index is None else index, "date": day}


def plan(table: Table, options: ImportOptions) -> Plan:
    rows = OfficialRows(table, options)
    drafts = [draft for _row, draft in rows.drafts]
    member_ids = {draft.member_id for draft in drafts if draft.member_id}
    since = min((draft.day for draft in drafts), default=rows.today)
    seen = _state_of(member_ids, since)
    stored = stored_indexes(member_ids, since)
    matching = _Matching(rows.drafts, stored)
    new_members = with_a_row(rows.directory.new, matching.new)
    batches: list[Batch] = []

    def prepare() -> None:
        batches.append(Batch(OfficialIndex, matching.new))
        batches.append(Batch(ImportChange, [_change(was, draft) for was, draft in matching.corrections]))

    def store() -> None:
        if not batches:
            prepare()
        _lock(member_ids)
        if _state_of(member_ids, since) != seen:
            raise Refusal(
                _("Official indexes changed while this file was being checked, so nothing was stored. Import it again.")
            )
        save_members(new_members)
        for batch in batches:
            batch.insert()
        _correct(matching.corrections)
        indexes_changed()

    given = [*matching.new, *(draft for _was, draft in matching.corrections)]
    moves, sentences = describe_moves(given, stored, rows.today)
    if "date" in table and table.shape is None:
        _note_old_dates(table, drafts, rows.today)
    return Plan(
        store,
        added=len(matching.new),
        already_there=len(matching.rows_there),
        updated=len(matching.corrections),
        new_members=len(new_members),
        prepare=prepare,
        rows_there=matching.rows_there,
        rows_updated=matching.rows_updated,
        also=sentences,
        moves=moves,
    )


def _note_old_dates(table: Table, drafts: Sequence[OfficialIndex], today: date) -> None:
    """For a list that has each member once. A file of their past indexes is meant to be old."""
    if len({id(draft.member) for draft in drafts}) < len(drafts):
        return
    most_days = Rulebook.current().official_stale_after
    if count := sum(draft.dated.days_old(today) > most_days for draft in drafts if draft.dated):
        table.notes.append(_OLD_DATES.of(count=count, place=table.positions["date"] + 1))


class _Matching:
    """A member has one official index a day. Another figure for the same day corrects the one that is stored."""

    def __init__(self, drafts: Sequence[tuple[TableRow, OfficialIndex]], stored: Sequence[OfficialIndex]) -> None:
        self.new: list[OfficialIndex] = []
        self.corrections: list[tuple[OfficialIndex, OfficialIndex]] = []
        self.rows_there: set[int] = set()
        self.rows_updated: set[int] = set()
        self._stored = {(each.member_id, each.day): each for each in stored}
        # A new member has no id yet, so the file's own rows go by the identity of their member.
        self._first_rows: dict[tuple[int, date], tuple[TableRow, OfficialIndex]] = {}
        self._days_with_an_index: dict[int, list[date]] = defaultdict(list)
        members = {draft.member_id: draft.member for _row, draft in drafts}
        for each in stored:
            if each.index is not None:
                self._days_with_an_index[id(members[each.member_id])].append(each.day)
        for _row, draft in drafts:
            if draft.index is not None:
                self._days_with_an_index[id(draft.member)].append(draft.day)
        for row, draft in drafts:
            self._match(row, draft)

    def _match(self, row: TableRow, draft: OfficialIndex) -> None:
        first_row, first = self._first_rows.setdefault((id(draft.member), draft.day), (row, draft))
        was = self._stored.get((draft.member_id, draft.day))
        if first.index != draft.index:
            facts = {"name": draft.member.name, "here": row.text("index"), "there": first_row.text("index")}
            problem = _("%(name)s has %(here)s here, but %(there)s for the same day on row %(row)s.")
            row.refuse("index", problem % (facts | {"row": first_row.number}))
        elif first is not draft or (was and was.index == draft.index):
            self.rows_there.add(row.number)
        elif was:
            self.corrections.append((was, draft))
            self.rows_updated.add(row.number)
        elif draft.index is None and not any(day < draft.day for day in self._days_with_an_index[id(draft.member)]):
            # The list says that they have none, and so does the club.
            self.rows_there.add(row.number)
        else:
            self.new.append(draft)


def _state_of(member_ids: Collection[int], since: date) -> object:
    """It changes whenever one of these members' indexes from that day on is added, corrected or removed."""
    indexes = OfficialIndex.objects.filter(member__in=among(member_ids), day__gte=since)
    return indexes.aggregate(Count("pk"), Max("at"))


def _lock(member_ids: Collection[int]) -> None:
    """As `standings.lock`, without reading the members, of whom there may be thousands."""
    list(Member.objects.select_for_update(no_key=True).filter(pk__in=among(member_ids)).order_by("pk").values("pk"))


def _change(was: OfficialIndex, draft: OfficialIndex) -> ImportChange:
    """For Undo."""
    return ImportChange(
        imported_in=draft.imported_in,
        model=OfficialIndex._meta.label_lower,
        record_id=was.pk,
        member=draft.member,
        before={"index": was.index},
        after={"index": draft.index},
    )


def _correct(corrections: Sequence[tuple[OfficialIndex, OfficialIndex]]) -> None:
    now = timezone.now()
    rows = [OfficialIndex(pk=was.pk, index=draft.index, by=draft.by, at=now) for was, draft in corrections]
    if rows:
        update_rows(OfficialIndex, rows, ["index", "by", "at"])


KIND = Kind(
    "official-indexes",
    ["member", "index", "date"],
    export,
    columns=COLUMNS,
    plan=plan,
    things="Official indexes",
    import_options=OPTIONS,
    shapes=[shape_for(COLUMNS)],
    label=gettext_lazy("Official indexes"),
    about=gettext_lazy("Your national body's list as it comes: a name, member number or national ID, and an index."),
    import_words=ImportWords(
        heading=gettext_lazy("Import official indexes"),
        preview=gettext_lazy("Preview of official indexes"),
        checking=gettext_lazy("Checking official indexes"),
        importing=gettext_lazy("Importing official indexes"),
        to_add=gettext_lazy("Indexes to add"),
        added=ngettext_lazy("Official indexes: %(count)s added", "Official indexes: %(count)s added", "count"),
    ),
    examples=[
        {"member": "Ann Sample", "index": "18.4", "date": "2025-06-02"},
        {"member": "Bob Sample", "index": "-1.2", "date": "2025-06-02"},
    ],
    sport="golf",
)
