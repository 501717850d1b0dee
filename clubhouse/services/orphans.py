"""Some rows name a record by its model and id, with no foreign key, so they stay when it is deleted.

That is harmless while its id is never given again. A restore, or a migration that rebuilds one of SQLite's tables,
carries on numbering from the highest id that is left. Both end with `migrate`, so that is when such rows must go.
"""

from typing import Any

from django.apps import apps as installed_apps
from django.apps.registry import Apps

# By model: its fields that hold the id of a record, whose own model is in the field `model`.
_IDS_HELD = {
    "clubhouse.DistinctPair": ("first_id", "second_id"),
    "clubhouse.ImportChange": ("record_id",),
    "clubhouse.Notice": ("record_id",),
}


def delete_orphans(apps: Apps = installed_apps, **kwargs: Any) -> None:
    """`apps` has the models as a migration has left them."""
    for holder, fields in _IDS_HELD.items():
        try:
            rows = apps.get_model(holder)._base_manager.order_by()
        except LookupError:
            # The database has been migrated only as far as an earlier release.
            return
        for label in list(rows.exclude(model="").values_list("model", flat=True).distinct()):
            records = apps.get_model(label)._base_manager.values("pk")
            rows.filter(model=label).exclude(**{f"{field}__in": records for field in fields}).delete()
