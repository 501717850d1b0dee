"""Clearing away rows that have expired. Nothing reads them by then, so this can be as late as it likes."""

from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from clubhouse.database.turns import give_way
from clubhouse.models import JoinRequest

ROWS_AT_ONCE = 500


def clear_expired_rows() -> None:
    now = timezone.now()
    delete_in_turns(Session.objects.filter(expire_date__lt=now))
    delete_in_turns(AccessAttempt.objects.filter(attempt_time__lt=now - settings.AXES_COOLOFF_TIME))
    delete_in_turns(JoinRequest.objects.lapsed())


def delete_in_turns(rows: QuerySet[Any]) -> None:
    """Each transaction is short, and with nothing to delete there is none."""
    while keys := list(rows.order_by().values_list("pk", flat=True)[:ROWS_AT_ONCE]):
        rows.filter(pk__in=keys).delete()
        if len(keys) == ROWS_AT_ONCE:
            give_way()
