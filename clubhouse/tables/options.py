"""What a person can say about an import or an export, from the command line or the browser."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TypeVar

from django.utils import translation
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.background.long_work import expect_long_work
from clubhouse.errors import Problem, Refusal
from clubhouse.former_names.arguments import former_argument
from clubhouse.models import Import, Member
from clubhouse.rules.names import tidy
from clubhouse.services import progress
from clubhouse.tables.cells import shown, words
from clubhouse.tables.matched_names import MatchedNames
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.questions import ImportQuestions
from clubhouse.tables.unknown_names import UnknownName
from clubhouse.wording.lists import one_of

_Item = TypeVar("_Item")

LONGEST_VALUE = 200
_DOES_NOT_APPLY = MessageWording(
    "option-does-not-apply",
    command_line=gettext_lazy("--%(name)s does not apply to %(kind)s."),
    browser=gettext_lazy("“%(name)s” does not apply to %(kind)s."),
)
_BAD_VALUE = MessageWording(
    "bad-option", command_line=gettext_lazy("--%(name)s: %(why)s"), browser=gettext_lazy("“%(label)s”: %(why)s")
)


@dataclass(frozen=True)
class FileOption:
    """One of a kind's own options: `--name` on the command line, a field in the form, `?name=` in a link.

    `choices` maps each allowed value to its label. `suggest` gives likely values, though others are allowed.
    Where it gives only one, the form starts with that, unless `presumed` is off. A date arrives as ISO text.
    """

    name: str
    label: str | Promise
    help: str | Promise = ""
    choices: Mapping[str, str | Promise] = field(default_factory=dict)
    suggest: Callable[[], Iterable[str]] | None = None
    is_date: bool = False
    presumed: bool = True

    def clean(self, typed: str) -> str:
        text = words(LONGEST_VALUE)(tidy(typed))
        if self.choices and text not in self.choices:
            raise ValueError(_("%(text)s is not %(choices)s.") % {"text": shown(text), "choices": one_of(self.choices)})
        try:
            return date.fromisoformat(text).isoformat() if self.is_date else text
        except ValueError:
            raise ValueError(_("%(text)s is not a date. Write it like 2025-05-31.") % {"text": shown(text)}) from None

    def refusal(self, why: str) -> Refusal:
        """It names the option as the person gave it: by its flag, or by its label."""
        return Refusal(Problem(_BAD_VALUE.of(name=self.name, label=self.label, why=why), self.name))


def clean_flags(kind: str, offered: Sequence[FileOption], given: Mapping[str, str]) -> dict[str, str]:
    options = {option.name: option for option in offered}
    flags = {}
    for name, typed in sorted(given.items()):
        if name not in options:
            raise Refusal(_DOES_NOT_APPLY.of(name=name, kind=kind))
        try:
            flags[name] = options[name].clean(typed)
        except ValueError as error:
            raise options[name].refusal(str(error)) from None
    return flags


@dataclass(frozen=True)
class Arrangement:
    """Where a table is, for a file that the reader cannot work out alone.

    `columns` maps a heading, or a place such as "#3", to a column's name, or to "" to leave it out. `as_table` reads
    the file as a list under headings, even if it looks like one of the kind's shapes. `expects_shape` says that the
    person was asked for such a shape.
    """

    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    no_headings: bool = False
    as_table: bool = False
    expects_shape: bool = False


@former_argument("strangers", now="unknown_names")
@dataclass(frozen=True)
class ImportOptions:
    """`flags` are the kind's own options that were given. `by` is who is importing, or None on the command line.

    `same` maps a name in the file to the member or course that it means, or to "" for somebody else.

    Three fields fill up as the file is planned: `unknown_names`, for the preview to ask about, `questions`, with any
    other doubt, and `names`, with the names that were matched. `record` is what the import is remembered by. It is
    saved just before the plan is stored.
    """

    create: bool = False
    member: str | None = None
    date_order: str | None = None
    flags: Mapping[str, str] = field(default_factory=dict)
    arrangement: Arrangement = field(default_factory=Arrangement)
    same: Mapping[str, str] = field(default_factory=dict)
    by: Member | None = None
    unknown_names: dict[str, UnknownName] = field(default_factory=dict)
    questions: ImportQuestions = field(default_factory=ImportQuestions)
    record: Import | None = None
    encoding: str | None = None
    names: MatchedNames = field(default_factory=MatchedNames)


@dataclass(frozen=True)
class ExportOptions:
    """`flags` are those of the kind's own that were given. `by` is who is asking, or None on the command line.

    `notes` are what else the export has to say. They are not part of the file, so they are in the asker's `language`.
    """

    flags: Mapping[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    by: Member | None = None
    language: str | None = None

    def note(self, sentence: str | Promise, **facts: object) -> None:
        """Give a lazy sentence, since no language is active while an export runs."""
        with translation.override(self.language):
            self.notes.append(str(sentence % facts))

    def work_through(self, items: Iterable[_Item], total: int, *, is_long: bool) -> Iterator[_Item]:
        """Yield the items, with progress. If that `is_long`, a browser's download is made in the background."""
        if is_long:
            expect_long_work()
        if self.language is None:
            # It is part of a larger file, which reports its own progress.
            return iter(items)
        with translation.override(self.language):
            return progress.track(items, _("Writing the file"), total, _("records"))
