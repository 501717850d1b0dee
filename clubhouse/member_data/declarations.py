"""What an app holds about a member. Each app describes it in its `member_data.py`, and registers that in `ready()`.

Every foreign key to `Member` must be in some app's `relations`, and a test fails until it is. That is enough for
the rows to be moved in a merge and to be in the member's download.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Model
from django.utils.functional import Promise

from clubhouse.models import Member
from clubhouse.tables.questions import ImportQuestions


@dataclass(frozen=True)
class RowsAboutMember:
    """Rows about the member. They go in the download as `file`, with the columns `also` and `without` some.

    A member has only one row for each value of `once_per`, so in a merge the kept record's stands. `private` rows
    matter to nobody else, and are deleted when the member is anonymised. The merge page counts the rows under
    `label`, or else under the file's name.
    """

    file: str
    also: Sequence[str] = ()
    without: Sequence[str] = ()
    once_per: Sequence[str] | None = None
    private: bool = False
    label: str | Promise = ""


@dataclass(frozen=True)
class RowsByMember:
    """Rows that say what the member did, perhaps for somebody else. The download lists them, and no more.

    `words` go in that file, which is the same in every language, so they are not translated.
    """

    words: str


@dataclass(frozen=True)
class CachedRows:
    """Rows that the app's `merging` rebuilds."""


def _itself(row: Model) -> Model:
    return row


@dataclass(frozen=True)
class TextWithNames:
    """Fields where a name may be written. `about` and `guests` are lookups to the members and guests of a row.

    Where people `typed` the text, a first name or surname alone may mean a member that it concerns, so the admin is
    asked. They see the text's `label`, and the `place` that a row belongs to, as `describe` puts it. `erased` says
    that the app's `anonymising` erases these fields in the rows about the member. Rows that are `never_edited` are
    searched before any lock is taken, and under it only the new ones are.
    """

    model: type[Model]
    fields: Sequence[str]
    about: Sequence[str] = ()
    typed: bool = False
    guests: Sequence[str] = ()
    label: str | Promise = ""
    place: Callable[[Any], Model] = _itself
    describe: Callable[[Any], str] = str
    erased: bool = False
    never_edited: bool = False


class FigureKey(NamedTuple):
    """`what` names the figure, such as "Handicap"."""

    member_id: int
    what: str


class MemberFigure(NamedTuple):
    """A handicap or a rating, and how it is written."""

    value: Decimal | int
    shown: str


MemberFigures = Mapping[FigureKey, MemberFigure]


@dataclass
class MemberMerge:
    """Two records being made one. `gone` is the record that will be deleted. `notes` are for the admin.

    In `replays` an app keeps what it worked out before any lock was taken, under keys of its own. It puts any
    doubt to `questions`, both in `merged_figures` and in `merging`, and the merge page asks.

    `merged_figures` is asked twice, and the second time is `under_lock`. It must then be quick, or raise `WentStale`.
    If it answers from `replays`, it puts in `before` the figures that it began from then.
    """

    kept: Member
    gone: Member
    by: Member
    notes: list[str] = field(default_factory=list)
    replays: dict[object, Any] = field(default_factory=dict)
    questions: ImportQuestions = field(default_factory=ImportQuestions)
    under_lock: bool = False
    before: dict[FigureKey, MemberFigure] = field(default_factory=dict)


@dataclass
class Erasure:
    """One member being anonymised.

    An app sets `born` or `gender` to as much as other people's results need kept, and says so in `notes`.

    `replays` and `under_lock` are as in a `MemberMerge`. `rewritten` are the places where a mention was replaced, once
    that is done.
    """

    member: Member
    born: date | None = None
    gender: str = ""
    notes: list[str] = field(default_factory=list)
    replays: dict[object, Any] = field(default_factory=dict)
    rewritten: list[Model] = field(default_factory=list)
    under_lock: bool = False


@dataclass(frozen=True)
class DownloadSheet:
    """One CSV file in a member's download."""

    file: str
    columns: Sequence[str]
    rows: Iterable[Mapping[str, object]]


def _nothing(*args: Any) -> Any:
    return ()


def _no_figures(*args: Any) -> MemberFigures:
    return {}


def _no_work(*args: Any) -> Any:
    return nullcontext()


@dataclass(frozen=True)
class MemberData:
    """All that one app holds about members, and its hooks. `relations` are keyed like "handicaps.Round.member".

    `merging` and `anonymising` are context managers around the general work, inside its transaction: they take
    locks before it, and replay after it. `objections` are reasons why two records cannot be one person.
    `replay_ahead` gets members whose new details are about to be saved, and may replay them before any lock is taken.
    `prepare_anonymising` may do the same for an anonymising.

    `figures` are everybody's stored handicaps or ratings that a change to some members could move. `merged_figures`
    gets a merge and the record that it would leave, and gives those same figures as they would be, writing nothing.
    """

    relations: Mapping[str, RowsAboutMember | RowsByMember | CachedRows]
    texts: Sequence[TextWithNames] = ()
    more_sheets: Callable[[Member], Iterable[DownloadSheet]] = _nothing
    objections: Callable[[Member, Member], Iterable[str]] = _nothing
    merging: Callable[[MemberMerge], AbstractContextManager[object]] = _no_work
    anonymising: Callable[[Erasure], AbstractContextManager[object]] = _no_work
    replay_ahead: Callable[[Sequence[Member]], object] = _nothing
    prepare_anonymising: Callable[[Erasure], object] = _nothing
    figures: Callable[[Sequence[Member]], MemberFigures] = _no_figures
    merged_figures: Callable[[MemberMerge, Member], MemberFigures] = _no_figures
