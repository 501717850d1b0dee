"""What undoing an import would do. The apps' parts fill it in, and write nothing while they do."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from django.db.models import Model, QuerySet

from clubhouse.database.bulk import delete_rows, delete_with_dependants, with_ids
from clubhouse.member_data.declarations import FigureKey, MemberFigure
from clubhouse.member_data.effects import Move
from clubhouse.models import Import, ImportChange, Member
from clubhouse.submissions.stale_edits import fingerprint

# Deleting reads the rows, so this bounds the memory.
_IDS_AT_ONCE = 10_000
MOST_ITEMS_SHOWN = 500


@dataclass(frozen=True)
class UndoLine:
    """Something to tell the person undoing, such as "3 rounds". `items` name its records, where that helps.

    `words` are listed in the middle of a sentence. If they do not begin with a count, give `heading` too: the same
    phrase as it stands alone. `unnamed` counts any records beyond those in `items`.
    """

    words: str
    items: Sequence[str] = ()
    heading: str = ""
    unnamed: int = 0

    @property
    def first_items(self) -> Sequence[str]:
        return self.items[:MOST_ITEMS_SHOWN]

    @property
    def items_not_shown(self) -> int:
        return len(self.items[MOST_ITEMS_SHOWN:]) + self.unnamed


@dataclass
class UndoPlan:
    """`going` has the ids of the rows to delete. They are deleted a model at a time, in the order they were chosen.

    `members` are those whose details are put back, as they will be, and `reversed_changes` are all that is put back.
    In `replays` a part keeps what it worked out before any lock was taken, under keys of its own. When the plan is
    made again `under_lock`, a part must be quick, or raise `WentStale`.
    """

    record: Import
    by: Member
    replays: dict[object, Any] = field(default_factory=dict)
    under_lock: bool = False
    parts: list["UndoPart"] = field(default_factory=list)

    going: dict[type[Model], set[int]] = field(default_factory=dict)
    members: dict[int, Member] = field(default_factory=dict)
    reversed_changes: set[int] = field(default_factory=set)

    removed: list[UndoLine] = field(default_factory=list)
    put_back: list[UndoLine] = field(default_factory=list)
    lost: list[UndoLine] = field(default_factory=list)
    staying: list[UndoLine] = field(default_factory=list)
    before: dict[FigureKey, MemberFigure] = field(default_factory=dict)
    after: dict[FigureKey, MemberFigure] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)

    _deleted: set[type[Model]] = field(default_factory=set)
    _disregarded_keys: set[str] = field(default_factory=set)
    _disregarded_rows: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))

    @property
    def does_anything(self) -> bool:
        return any(self.going.values()) or bool(self.put_back)

    @property
    def digest(self) -> str:
        """A fingerprint of all that the person is told, so that nothing is undone which they have not seen."""
        moves = [(move.member.pk, move.what, move.before, move.after) for move in self.moves]
        return fingerprint((self.removed, self.put_back, self.lost, self.staying, moves))

    def added(self, model: type[Model]) -> QuerySet[Any]:
        """The rows that the import added."""
        return model._base_manager.filter(imported_in=self.record)

    def count_unmarked(self, kind: str, marked: int) -> int:
        """How many of the things that an import of this kind added no longer point at it.

        A record loses its `imported_in` when it comes to stand for another too, so that it is never undone.
        """
        if self.record.kind != kind or self.record.undone_at:
            return 0
        return max(self.record.added - marked, 0)

    def changes_to(self, model: type[Model]) -> list[ImportChange]:
        return list(self.record.changes.filter(model=model._meta.label_lower))

    def take(self, model: type[Model], ids: Iterable[int]) -> None:
        """Choose these rows to be deleted."""
        self.going.setdefault(model, set()).update(ids)

    def take_rows(self, rows: QuerySet[Any]) -> None:
        self.take(rows.model, ids_of(rows))

    def taken(self, model: type[Model]) -> set[int]:
        """The ids of the rows that have been chosen to be deleted."""
        return self.going.get(model, set())

    def delete_unread(self, model: type[Model]) -> None:
        """Delete the chosen rows now, in one statement. The caller has seen to whatever points at them."""
        delete_rows(model, self.taken(model))
        self._deleted.add(model)

    def delete_the_rest(self) -> None:
        for model, ids in self.going.items():
            if model not in self._deleted:
                for some in _some_at_a_time(ids):
                    delete_with_dependants(model, some)

    def disregard(self, key: str, ids: Iterable[int] | None = None) -> None:
        """These rows, or all, are no reason to keep what they point at. `key` is like "ratings.Change.member"."""
        if ids is None:
            self._disregarded_keys.add(key)
        else:
            self._disregarded_rows[key].update(ids)

    def used_since(self, model: type[Model]) -> set[int]:
        """Of the records that the import added, those that a row which is not going points at.

        It asks the models, so a foreign key that is added later keeps its record until a part says otherwise.
        """
        count = self.added(model).count()
        used: set[int] = set()
        # Where many rows are going, it takes longest to find one that is not, and there may be no need by then.
        for holder, name in sorted(_foreign_keys_to(model), key=lambda key: len(self.taken(key[0]))):
            key = f"{holder._meta.label}.{name}"
            if len(used) == count:
                return used
            if key not in self._disregarded_keys:
                rows = holder._base_manager.filter(**{f"{name}__imported_in": self.record}).order_by()
                rows = rows.exclude(with_ids(self.taken(holder))).exclude(with_ids(self._disregarded_rows[key]))
                used.update(rows.values_list(name, flat=True).distinct())
        later = ImportChange.objects.filter(
            model=model._meta.label_lower, record_id__in=self.added(model).values("pk"), imported_in__undone_at=None
        )
        return used | set(later.exclude(imported_in=self.record).values_list("record_id", flat=True))


class UndoPart:
    """One app's share of an undo. Each step is taken for every part before the next, with the last app first."""

    # Every model with an `imported_in` whose rows this part takes back.
    models: ClassVar[Collection[type[Model]]] = ()

    def __init__(self, plan: UndoPlan) -> None:
        self.plan = plan

    def choose(self) -> None:
        """Say in the plan what goes, what is put back and what stays."""

    def rehearse(self) -> None:
        """Put the figures that could move in `before` and `after`. Reuse what still holds of `replays`."""

    def clear_caches(self) -> None:
        """No lock is held yet. Cached rows that would take long to delete can be marked, and deleted in short turns.

        The undo may still be refused or killed, so change no fact, and leave a job to work them out again.
        """

    def before_deleting(self) -> None:
        """The transaction has begun. Take locks, and put back whatever points at a row that goes."""

    def after_deleting(self) -> None:
        """Put back the rest."""

    def store_figures(self) -> None:
        """Everything else is written."""


def ids_of(rows: QuerySet[Any]) -> set[int]:
    return set(rows.order_by().values_list("pk", flat=True))


def in_batches(model: type[Model], ids: Collection[int]) -> Iterator[QuerySet[Any]]:
    for some in _some_at_a_time(ids):
        yield model._base_manager.filter(with_ids(some))


def _some_at_a_time(ids: Collection[int]) -> Iterator[set[int]]:
    ordered = sorted(ids)
    for start in range(0, len(ordered), _IDS_AT_ONCE):
        yield set(ordered[start : start + _IDS_AT_ONCE])


def values_in(model: type[Model], stored: Mapping[str, Any]) -> dict[str, Any]:
    """The `before` or `after` of an `ImportChange`, with dates and decimals in place of their text."""
    fields: dict[str, Any] = {each.attname: each for each in model._meta.concrete_fields}
    return {name: fields[name].to_python(value) for name, value in stored.items()}


def _foreign_keys_to(model: type[Model]) -> Iterator[tuple[type[Model], str]]:
    relations: Iterable[Any] = model._meta.get_fields(include_hidden=True)
    for relation in relations:
        if relation.auto_created and not relation.concrete:
            yield relation.related_model, relation.field.name
