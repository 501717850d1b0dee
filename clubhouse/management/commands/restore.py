from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from clubhouse.backups.restoring import restore
from clubhouse.backups.uploads import UploadedBackup
from clubhouse.management.base import ClubhouseCommand


class Command(ClubhouseCommand):
    help = gettext_noop("Check a backup, upgrade it, and make it this club. All of it is restored or none.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", "--force", action="store_true", help=_("Overwrite the club that is here, after backing it up.")
        )
        # The file is an upload to the set-up page, which is waiting to hear how it goes.
        parser.add_argument("--job", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if options.get("job"):
            UploadedBackup().work()
            return
        self.stderr.write("\n".join(restore(file, replace=replace)), style_func=str)
