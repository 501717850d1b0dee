from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from clubhouse.backups.saving import save_backup


class Command(BaseCommand):
    help = "Write the whole club, with its pictures, to one file. The site can stay in use."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        manifest = save_backup(file)
        members, pictures = manifest["tables"]["clubhouse.member"]["rows"], len(manifest["pictures"])
        self.stderr.write(f"Saved {file}. Members: {members:,}. Pictures: {pictures:,}.", style_func=str)
