"""How an app adds a part to the admin's health page.

    FEED_BROKEN = Trouble("lockers.feed", gettext_lazy("The lockers' list is old"), gettext_lazy("Upload it again."))

    def _look() -> Finding:
        days = days_since_upload()
        return Finding([_("Days since the last upload: %(days)s.") % {"days": days}], [FEED_BROKEN] if days > 7 else [])

    registry.health_checks.append(HealthCheck("lockers", gettext_lazy("Lockers"), _look, [FEED_BROKEN]))

`look` is called for the page, and by a job every hour, so it must be quick and must not use the network or write. That
job tells the admins of each trouble, reminds them while it lasts and takes it back once it is mended.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from django.utils.functional import Promise
    from django_tasks.base import Task


@dataclass(frozen=True)
class Trouble:
    """Something that can be wrong, and what to do. `key` is stored, so it never changes.

    One that `may_pass` by itself, as lateness does when a site has just been switched on, is told only if it lasts.
    """

    key: str
    title: str | Promise
    advice: str | Promise
    may_pass: bool = False


@dataclass(frozen=True)
class Finding:
    """`lines` are whole sentences, and the first is the answer. `template` is drawn below them, with `context`.

    A `caution` is a line about something that may be as the club wants it. It is shown, and nobody is told.
    `cases` tells apart the things that share a trouble, such as failed jobs, so that another one is news.
    """

    lines: Sequence[str]
    troubles: Sequence[Trouble] = ()
    caution: str = ""
    cases: Collection[str] = ()
    template: str = ""
    context: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class HealthCheck:
    """`troubles` lists all that it can find. It reports the failures of its own `jobs`, so no other check does."""

    key: str
    label: str | Promise
    look: Callable[[], Finding]
    troubles: Sequence[Trouble] = ()
    jobs: Sequence[Task[..., Any]] = ()
