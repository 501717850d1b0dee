"""Running every registered check."""

import logging
from typing import NamedTuple

from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse import registry
from clubhouse.registry.health import Finding, HealthCheck, Trouble

_CANNOT_TELL = Trouble(
    "health.cannot-tell",
    gettext_lazy("Part of the site's health cannot be checked"),
    gettext_lazy("Ask whoever runs the server to look in the site's log, which has the cause."),
)

_log = logging.getLogger(__name__)


class HealthPart(NamedTuple):
    check: HealthCheck
    finding: Finding


def look_at_everything() -> list[HealthPart]:
    return [HealthPart(check, _finding_of(check)) for check in registry.health_checks]


def _finding_of(check: HealthCheck) -> Finding:
    """One broken check must not hide what the others find."""
    try:
        return check.look()
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        _log.exception("The health check %s failed", check.key)
        return Finding([_("This could not be checked.")], [_CANNOT_TELL])


def trouble_with_key(key: str) -> Trouble | None:
    known = [_CANNOT_TELL, *(trouble for check in registry.health_checks for trouble in check.troubles)]
    return next((trouble for trouble in known if trouble.key == key), None)
