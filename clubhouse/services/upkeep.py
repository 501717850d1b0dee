from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from clubhouse import environment, registry


def prepare_database() -> None:
    """Create or upgrade the database, and rebuild any figures that other rules left behind."""
    with environment.locked(settings.DATA_FOLDER, "migrate"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)
        recalculate(stale_only=True)


def recalculate(*, stale_only: bool = False) -> int:
    return sum(rebuild(stale_only=stale_only) for rebuild in registry.recalculators)
