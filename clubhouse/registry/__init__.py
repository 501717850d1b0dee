"""Where each app plugs itself in, from its `ready()`, so that this package never imports an app.

Hooks that take locks or write are called in the order that `order.py` states. Links and panels are shown as added.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from clubhouse.registry.home import HomeSource

if TYPE_CHECKING:
    from django.db.models import Expression, F
    from django.utils.functional import Promise

    from clubhouse.member_data.declarations import MemberData
    from clubhouse.models import Club, Member
    from clubhouse.pages.requests import Request
    from clubhouse.registry.background import Job
    from clubhouse.registry.digest import DigestPart
    from clubhouse.registry.duplicates import DuplicateFinder
    from clubhouse.registry.health import HealthCheck
    from clubhouse.registry.mail import MailKind
    from clubhouse.registry.notices import NoticeKind
    from clubhouse.tables.kinds import Kind
    from clubhouse.undo.plan import UndoPart


@dataclass(frozen=True)
class Link:
    label: str | Promise
    route: str
    icon: str = ""
    role: str = "member"
    about: str | Promise = ""
    sport: str = ""
    # For a page that only some clubs use. It is asked on every visit, so it makes no query.
    only_if: Callable[[Club], object] | None = None
    # Among Home's buttons, one that is not comes after the others, and is only outlined.
    is_main: bool = True

    def offered_to(self, member: Member) -> bool:
        return member.holds(self.role)


@dataclass(frozen=True)
class Panel:
    template: str
    context: Callable[[Request], dict[str, Any]]
    sport: str = ""


@dataclass(frozen=True)
class MemberColumn:
    """A figure in the member list. `template` draws its cell, from the `related` row of `member`.

    `read_more` gets one page's members and today's date, and may give each member whatever else the cell needs.
    """

    key: str
    label: str | Promise
    order: F | Expression
    related: str
    template: str
    sport: str = ""
    read_more: Callable[[Sequence[Member], date], None] | None = None
    # A sentence to go under the list.
    note: str | Promise = ""


ForOneSport = TypeVar("ForOneSport", Link, Panel, MemberColumn, HomeSource)


def in_use(parts: Sequence[ForOneSport], club: Club) -> list[ForOneSport]:
    """Those that belong to a sport that the club plays, or to none, less any link that the club has no use for."""
    return [part for part in parts if club.plays(part.sport) and _is_of_use(part, club)]


def _is_of_use(part: object, club: Club) -> bool:
    return not isinstance(part, Link) or part.only_if is None or bool(part.only_if(club))


class Recalculate(Protocol):
    def __call__(self, *, stale_only: bool) -> int:
        """Rebuild an app's stored figures, and say how many records that was."""


class SetupQuestions(Protocol):
    """A form with an app's own questions for a new club. It draws itself."""

    def is_valid(self) -> bool: ...
    def save(self) -> None: ...


kinds: dict[str, Kind] = {}
setup_questions: list[Callable[[Any], SetupQuestions]] = []
navigation: list[Link] = []
# Pages that are in a place of the bar without being under its address: how their paths begin, and the place's route.
paths_within: dict[str, str] = {}
more_links: list[Link] = []
# Shown with each tee. Each route takes the tee's id.
tee_links: list[Link] = []
# The part of the manual that explains each screen, by the name of its route or of its namespace.
help_topics: dict[str, str] = {}
# What each app has to say about a member's day: see `home.py`.
home_sources: list[HomeSource] = []
# Buttons on the home page, for what a member does most often.
home_actions: list[Link] = []
# Drawn whole, below the member's day.
home_panels: list[Panel] = []
# What members can be told, by name: see `notices.py`.
notice_kinds: dict[str, NoticeKind] = {}
# What the site sends by email, by name: see `mail.py`.
mail_kinds: dict[str, MailKind] = {}
# What each app adds to the weekly digest, by name: see `digest.py`.
digest_parts: dict[str, DigestPart] = {}
member_columns: list[MemberColumn] = []
# Tabs of a member's page. Each route takes the member's id.
member_sections: list[Link] = []
# What each app holds about a member, by the app's name.
member_data: dict[str, MemberData] = {}
# Called inside the transaction that added or changed these members.
member_watchers: list[Callable[[Sequence[Member]], None]] = []
duplicate_finders: list[DuplicateFinder] = []
# Of one app's parts, the last to be added chooses first.
undo_parts: list[type[UndoPart]] = []
recalculators: list[Recalculate] = []
# Every sort of background job: see `background.py`.
jobs: list[Job] = []
# Called with the dotted path of a job's task, once its failure is on record.
job_failure_watchers: list[Callable[[str], None]] = []
# The parts of the health page, in order: see `health.py`.
health_checks: list[HealthCheck] = []
# Each adds its part of the sample club, unless that part is already there.
samples: list[Callable[[], None]] = []
# Each tells the sample's members a few things, once the whole club is there.
sample_notices: list[Callable[[], None]] = []


def add_kinds(*new: Kind) -> None:
    kinds.update({kind.name: kind for kind in new})


def add_notice_kinds(*new: NoticeKind) -> None:
    notice_kinds.update({kind.name: kind for kind in new})


def add_mail_kinds(*new: MailKind) -> None:
    mail_kinds.update({kind.name: kind for kind in new})


def add_digest_parts(*new: DigestPart) -> None:
    digest_parts.update({part.name: part for part in new})
