"""The rows of the Handicap settings page. Each group of settings has a page of its own, which its row leads to."""

from collections.abc import Callable
from dataclasses import dataclass

from clubhouse.pages.requests import Request


@dataclass(frozen=True)
class SettingsRow:
    """`summary` says how the club has it set today. `route` names the page that changes it."""

    title: str
    summary: str
    route: str


# An `apps.py` adds a function for each row.
settings_rows: list[Callable[[Request], SettingsRow]] = []
