"""The `clubhouse` command: Django's own, with refusals as plain messages."""

import gc
import os
import sys

from django.core.management import execute_from_command_line
from django.db import OperationalError

from clubhouse import environment
from clubhouse.errors import Refusal


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "clubhouse.settings")
    # These two decide what the settings say, so they cannot wait for the command to parse its flags.
    if sys.argv[1:2] == ["serve"]:
        os.environ.pop("CLUBHOUSE_DEBUG", None)
        if "--demo" in sys.argv:
            environment.use_sample_club()
    if sys.argv[1:2] in (["import"], ["restore"], ["recalculate"]):
        # These keep many objects alive, and by default Python walks them all again and again in search of cycles.
        gc.set_threshold(100_000)
    try:
        execute_from_command_line(sys.argv)
    except Refusal as refusal:
        sys.exit(str(refusal))
    except OperationalError as error:
        sys.exit(f"Cannot use the database: {' '.join(str(error).split())}")
    except BrokenPipeError:
        # The reader (`head`, say) has all it wants. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
