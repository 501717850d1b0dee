"""Old notices are cleared away. What they told of stays on its own page."""

from datetime import timedelta

from django.utils import timezone
from django_tasks import task

from clubhouse.database.turns import give_way
from clubhouse.models import Notice

_KEPT_FOR = timedelta(days=90)
_AT_ONCE = 2000


@task(queue_name="upkeep")
def clear_old_notices() -> None:
    old = Notice.objects.filter(told_at__lt=timezone.now() - _KEPT_FOR).order_by()
    while ids := list(old.values_list("pk", flat=True)[:_AT_ONCE]):
        Notice.objects.filter(pk__in=ids).delete()
        give_way()
