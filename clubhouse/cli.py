"""The `clubhouse` command: Django's own, with refusals as plain messages."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from django.core.management import BaseCommand, ManagementUtility
from django.db import DatabaseError, OperationalError, connection
from django.utils.translation import gettext as _

from clubhouse.backups.claims import share_club
from clubhouse.data_folder import disk, opening
from clubhouse.errors import Refusal
from clubhouse.garbage_collection import collect_garbage_seldom, skip_last_garbage_collection
from clubhouse.mail.troubles import MailFailure

# Every other command may use the club's data, so it cannot run beside a restore.
_NEED_NO_SHARE = {
    "check",
    "collectstatic",
    "compilemessages",
    "diffsettings",
    "findstatic",
    "help",
    "makemessages",
    "makemigrations",
    "restore",
    "sendtestemail",
}


class _Commands(ManagementUtility):
    def fetch_command(self, subcommand: str) -> BaseCommand:
        command = super().fetch_command(subcommand)
        if self.argv[1] not in _NEED_NO_SHARE and not {"-h", "--help"}.intersection(self.argv):
            share_club()
            _use_club_conventions()
        return command


def _use_club_conventions() -> None:
    """For the rest of the command, and for the workers that `serve` forks until they read the club themselves."""
    # This needs Django to be set up, which it is not when this module is imported.
    from clubhouse.middleware.club import read_club

    # Connecting to SQLite would create the file.
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return
    # A database that is new, not yet upgraded or not answering is for the command itself to deal with.
    with suppress(DatabaseError):
        read_club()
    connection.close()


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "clubhouse.settings")
    # These two decide what the settings say, so they cannot wait for the command to parse its flags.
    if sys.argv[1:2] == ["serve"]:
        os.environ.pop("CLUBHOUSE_DEBUG", None)
        if "--demo" in sys.argv:
            opening.use_sample_club()
    collect_garbage_seldom()
    if sys.argv[1:2] in (["backup"], ["restore"], ["work"]):
        # Python's default is to die at once, which would leave their unfinished files behind.
        signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        _Commands(sys.argv).execute()
        # A full disk may refuse only the last of an export, so that is written here, where the error is caught.
        print(end="", flush=True)
        skip_last_garbage_collection()
    except (Refusal, MailFailure) as refusal:
        sys.exit(str(refusal))
    except OperationalError as error:
        sys.exit(_database_fault(error))
    except BrokenPipeError:
        # The reader (`head`, say) has all it wants.
        _discard_output()
        sys.exit(1)
    except OSError as error:
        if not disk.is_full(error):
            raise
        _discard_output()
        sys.exit(_("The disk is full, so the command could not finish. Make room, and run it again."))
    except KeyboardInterrupt:
        sys.exit(130)


def _database_fault(error: OperationalError) -> str:
    cause = " ".join(str(error).split())
    if disk.may_be_full(error):
        return _("Cannot use the database: %(cause)s. Check that its disk has room.") % {"cause": cause.rstrip(".")}
    return _("Cannot use the database: %(cause)s") % {"cause": cause}


def _discard_output() -> None:
    """Python would complain again when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
