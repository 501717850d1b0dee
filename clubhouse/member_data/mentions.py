"""Finding where a member's name is written out, and replacing the mentions that are theirs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from django.contrib.admin.models import LogEntry
from django.db import IntegrityError, transaction
from django.db.models import CharField, Model, Q, QuerySet, TextField

from clubhouse.member_data.declarations import TextWithNames
from clubhouse.member_data.registered import member_data_in_lock_order
from clubhouse.models import Member
from clubhouse.rules.mentions import NameFinder, Span, replace_spans, words_of
from clubhouse.submissions.stale_edits import fingerprint

# Stands for the name where the new one would push other words out of the field.
NO_ROOM = "…"
# On PostgreSQL a row can be committed after one with a higher id, so this many of the latest are read again.
_IDS_IN_DOUBT = 1000


class StoredText(NamedTuple):
    """Where one text is stored. `position` is its place in a field that holds a list of texts."""

    row: Model
    field: str
    position: int | None


class _Hit(NamedTuple):
    """A mention before its row has been loaded."""

    row_id: Any
    field: str
    position: int | None
    written: str
    span: Span


class _Searched(NamedTuple):
    """Of a text's rows up to `last_id`, only the `candidates` have any of these `names`."""

    names: frozenset[str]
    last_id: int
    candidates: set[Any]


# What an earlier search learnt, by each text's model and fields. Begin with an empty one.
SearchMemory = dict[object, _Searched]


@dataclass
class Mention:
    """Some `words` in a text. The same text in one `place` is one mention, as a side's name is on each of its players.

    It is `sure` if it is a plain whole name, on something that the member was part of and no namesake was.
    """

    text: TextWithNames
    place: Model
    written: str
    span: Span
    sure: bool
    cells: list[StoredText] = field(default_factory=list)

    @property
    def key(self) -> str:
        """It holds the whole text, so a tick never lands on words that have changed since they were shown."""
        identity = (self.place._meta.label, self.place.pk, tuple(self.text.fields), self.written, self.span.start)
        return fingerprint(identity)[:16]

    @property
    def before(self) -> str:
        return self.written[: self.span.start]

    @property
    def words(self) -> str:
        return self.written[self.span.start : self.span.end]

    @property
    def after(self) -> str:
        return self.written[self.span.end :]


def admin_log_of(member: Member) -> QuerySet[LogEntry]:
    return LogEntry.objects.filter(
        content_type__app_label="clubhouse", content_type__model="member", object_id=str(member.pk)
    )


def names_of(member: Member) -> set[str]:
    """Admin's log also has the names that they had before."""
    return {member.name, *admin_log_of(member).values_list("object_repr", flat=True)}


def find_mentions(
    member: Member, names: Collection[str], *, halves: bool, erasing: bool = False, memory: SearchMemory | None = None
) -> list[Mention]:
    """With `halves`, also a first name or a surname alone, in what people typed on something that the member was in.

    `erasing` leaves out the texts that anonymising erases whole. A second search with the same `memory` is quick.
    """
    others = dict(Member.objects.exclude(pk=member.pk).values_list("pk", "name"))
    memory = {} if memory is None else memory
    found: dict[str, Mention] = {}
    for app_data in member_data_in_lock_order():
        for text in app_data.texts:
            for mention in _mentions_in(text, member, names, others, halves, erasing, memory):
                first = found.setdefault(mention.key, mention)
                if first is not mention:
                    first.cells += mention.cells
                    first.sure = first.sure and mention.sure
    return list(found.values())


def replace_mentions(
    member: Member, names: Collection[str], new: str, *, halves: bool, memory: SearchMemory | None = None
) -> None:
    """Only those that are surely the member's, since nobody is asked about the rest."""
    rewrite([mention for mention in find_mentions(member, names, halves=halves, memory=memory) if mention.sure], new)


def rewrite(mentions: Sequence[Mention], new: str) -> list[Mention]:
    """Returns those that were left, because their row would then have the name of another."""
    by_cell: dict[StoredText, list[Mention]] = defaultdict(list)
    for mention in mentions:
        for cell in mention.cells:
            by_cell[cell].append(mention)
    left = []
    for cell, here in by_cell.items():
        written, spans = here[0].written, [mention.span for mention in here]
        replaced = replace_spans(written, spans, new)
        room = getattr(cell.row._meta.get_field(cell.field), "max_length", None)
        if room and len(replaced) > room:
            replaced = replace_spans(written, spans, NO_ROOM)
        try:
            _save(cell, replaced)
        except IntegrityError:
            left += here
    return left


def _mentions_in(
    text: TextWithNames,
    member: Member,
    names: Collection[str],
    others: dict[int, str],
    halves: bool,
    erasing: bool,
    memory: SearchMemory,
) -> Iterator[Mention]:
    candidates = _rows_with_a_word_of(names, text, memory)
    if not candidates:
        return
    rows = text.model._base_manager.order_by("pk")
    own = {words_of(name) for name in names}
    theirs = _rows_about(text, [member.pk])
    # These rows also concern a namesake, so no mention in them is sure.
    shared = _rows_about(text, [pk for pk, name in others.items() if words_of(name) in own])
    guests = set()
    for lookup in text.guests:
        for pk, guest in rows.filter(pk__in=theirs, **{f"{lookup}__gt": ""}).values_list("pk", lookup):
            guests.add(guest)
            if words_of(guest) in own:
                shared.add(pk)
    finder = NameFinder(names, [*others.values(), *guests])

    # Most of the site's own sentences are the same on every card.
    @cache
    def spans_in(written: str, single_words: bool) -> list[Span]:
        return list(finder.find(written, typed=text.typed, single_words=single_words))

    hits = []
    for pk, *values in candidates:
        if erasing and text.erased and pk in theirs:
            continue
        single_words = halves and text.typed and pk in theirs
        for name, position, written in _texts_of(text.fields, values):
            hits += [_Hit(pk, name, position, written, span) for span in spans_in(written, single_words)]
    loaded = rows.select_related().in_bulk({hit.row_id for hit in hits})
    for hit in hits:
        row = loaded[hit.row_id]
        sure = hit.span.plain and hit.row_id in theirs and hit.row_id not in shared
        yield Mention(text, text.place(row), hit.written, hit.span, sure, [StoredText(row, hit.field, hit.position)])


def _rows_with_a_word_of(names: Collection[str], text: TextWithNames, memory: SearchMemory) -> list[Any]:
    """The id and the texts of each row that could have a mention. It is a quick sieve, which lets too much through."""
    rows = text.model._base_manager.order_by("pk")
    if all(isinstance(text.model._meta.get_field(name), CharField | TextField) for name in text.fields):
        rows = rows.exclude(**dict.fromkeys(text.fields, ""))
    key = text.model, tuple(text.fields)
    earlier = memory.get(key)
    if earlier and earlier.names == frozenset(names):
        rows = rows.filter(Q(pk__gt=earlier.last_id - _IDS_IN_DOUBT) | Q(pk__in=earlier.candidates))
    may_name = cache(NameFinder(names).may_be_in)
    found, last_id = [], 0
    for row in rows.values_list("pk", *text.fields).iterator():
        last_id = row[0]
        if any(may_name(written) for _name, _position, written in _texts_of(text.fields, row[1:])):
            found.append(row)
    if text.never_edited:
        memory[key] = _Searched(frozenset(names), last_id, {row[0] for row in found})
    return found


def _rows_about(text: TextWithNames, member_ids: Collection[int]) -> set[Any]:
    rows = text.model._base_manager.values_list("pk", flat=True)
    return {pk for lookup in text.about for pk in rows.filter(**{f"{lookup}__in": member_ids})}


def _texts_of(fields: Sequence[str], values: Iterable[Any]) -> Iterator[tuple[str, int | None, str]]:
    for name, value in zip(fields, values, strict=True):
        if isinstance(value, list):
            yield from ((name, position, each) for position, each in enumerate(value))
        elif value:
            yield name, None, value


@transaction.atomic
def _save(cell: StoredText, replaced: str) -> None:
    if cell.position is None:
        setattr(cell.row, cell.field, replaced)
    else:
        getattr(cell.row, cell.field)[cell.position] = replaced
    # A name's key follows it, and must not keep the old one.
    keys = [each.name for each in cell.row._meta.concrete_fields if each.name == "name_key"]
    cell.row.save(update_fields=[cell.field, *keys])
