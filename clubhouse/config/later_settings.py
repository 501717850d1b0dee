"""The apps and settings that came after the first release, and that the site cannot start without.

A club may run on its own copy of an earlier `settings.py`, so they are kept here, where they can be added to it.
"""

import os
from typing import Any

from clubhouse.config import variables

LATER_APPS = ["clubhouse.mail", "clubhouse.health", "django_tasks_db"]

BACKUP_FOLDER = variables.folder("CLUBHOUSE_BACKUPS")
# `clubhouse serve` tells its background processes the address that it printed.
SERVED_AT = os.environ.get("CLUBHOUSE_SERVED_AT", "")
# Each queue has a process of its own, so that no download, slow mail server or backup keeps an organiser waiting.
TASKS: dict[str, Any] = {
    "default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": ["default", "downloads", "mail", "upkeep"]},
}
# Whether the site starts those processes. Tests run the jobs in their own.
STARTS_JOBS = True
EMAIL_BACKEND = "clubhouse.serving.mail.EmailBackend"

_NAMES = ["BACKUP_FOLDER", "SERVED_AT", "TASKS", "STARTS_JOBS", "EMAIL_BACKEND"]


def add_those_missing_from(settings: Any) -> None:
    """Django is still going through `INSTALLED_APPS` when this is called, so it loads the added apps too."""
    for app in LATER_APPS:
        if app not in settings.INSTALLED_APPS:
            settings.INSTALLED_APPS.append(app)
    for name in _NAMES:
        if not settings.is_overridden(name):
            setattr(settings, name, globals()[name])
