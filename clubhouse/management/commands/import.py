from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from clubhouse import environment, registry
from clubhouse.services.upkeep import prepare_database
from clubhouse.tables.kinds import ImportOptions, find_kind, import_table
from clubhouse.tables.reader import read_bytes


class Command(BaseCommand):
    help = "Import a CSV file. All of it is stored or none, and rows that are already there are skipped."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", help=", ".join(name for name, kind in registry.kinds.items() if kind.plan))
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="Check the file and store nothing.")
        parser.add_argument("--create", action="store_true", help="Add members that the file names and the club lacks.")
        parser.add_argument("--member", metavar="NAME", help="Whose rounds a file with no member column holds.")
        parser.add_argument("--date-order", choices=["dmy", "mdy"], help="How to read a date such as 03/04/2025.")

    def handle(self, *args: Any, kind: str, file: Path, dry_run: bool, **flags: Any) -> None:
        chosen = find_kind(kind, importing=True)
        data = read_bytes(file)
        options = ImportOptions(create=flags["create"], member=flags["member"], date_order=flags["date_order"])
        prepare_database()
        # Two imports of one file at once would each find its rows missing.
        with environment.locked(settings.DATA_FOLDER, "import"):
            report = import_table(chosen, data, str(file), options, dry_run=dry_run)
        self.stderr.write("\n".join(report), style_func=str)
