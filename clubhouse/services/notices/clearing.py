"""Old notices are cleared away, and so are untrue ones. What they told of stays on its own page."""

from datetime import timedelta

from django.utils import timezone
from django_tasks import task

from clubhouse import registry
from clubhouse.database.turns import give_way
from clubhouse.models import Notice
from clubhouse.registry.notices import WAITING
from clubhouse.services.notices.telling import withdraw_untrue

_KEPT_FOR = timedelta(days=90)
_AT_ONCE = 2000
_WORDED_AT_ONCE = 100


@task(queue_name="upkeep")
def clear_old_notices() -> None:
    old = Notice.objects.filter(told_at__lt=timezone.now() - _KEPT_FOR).order_by()
    while ids := list(old.values_list("pk", flat=True)[:_AT_ONCE]):
        Notice.objects.filter(pk__in=ids).delete()
        give_way()


@task(queue_name="upkeep")
def clear_untrue_notices() -> None:
    """For what was dealt with in a way that tells nobody, such as an import. Only what waits can cease to be true."""
    kinds = [name for name, kind in registry.notice_kinds.items() if kind.topic is WAITING]
    ids = list(Notice.objects.filter(kind__in=kinds, read_at=None).values_list("pk", flat=True))
    for start in range(0, len(ids), _WORDED_AT_ONCE):
        withdraw_untrue(Notice.objects.filter(pk__in=ids[start : start + _WORDED_AT_ONCE]))
