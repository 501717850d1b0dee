import io
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from clubhouse import registry
from clubhouse.errors import Refusal
from clubhouse.services.upkeep import prepare_database
from clubhouse.tables.kinds import ExportOptions, find_kind
from clubhouse.tables.writer import write_table


class Command(BaseCommand):
    help = "Write one kind of the club's data to standard output as CSV."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", help=", ".join(registry.kinds))
        for name, help_text in self.flags().items():
            parser.add_argument(f"--{name}", help=help_text.replace("%", "%%"))

    def flags(self) -> dict[str, str]:
        return {name: text for kind in registry.kinds.values() for name, text in kind.export_flags.items()}

    def handle(self, *args: Any, kind: str, **options: Any) -> None:
        chosen = find_kind(kind)
        given = {name: options[name] for name in self.flags() if options[name] is not None}
        if stray := sorted(given.keys() - chosen.export_flags.keys()):
            raise Refusal(f"--{stray[0]} does not apply to {chosen.name}.")
        prepare_database()
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        asked = ExportOptions(given)
        write_table(self.stdout, chosen.export_columns, chosen.export(asked))
        for note in asked.notes:
            self.stderr.write(note, style_func=str)
