"""Whether the disks have room. The warning comes well before backups stop, and they stop before scores would."""

from pathlib import Path

from django.conf import settings
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.backups import nightly_files, room, saving
from clubhouse.registry.health import Finding, HealthCheck, Trouble

_BYTES_TO_SPARE = 500 * 2**20

_NEARLY_FULL = Trouble(
    "disk.nearly-full",
    gettext_lazy("The disk is nearly full"),
    gettext_lazy(
        "Ask whoever runs the server to make room or to enlarge the disk. Once it is full, no score can be saved. "
        "Old copies in the data folder's “backups” can be moved to another computer."
    ),
)
_BACKUPS_NEARLY_FULL = Trouble(
    "disk.backups-nearly-full",
    gettext_lazy("The disk for backups is nearly full"),
    gettext_lazy("Make room on it, or have whoever runs the server set CLUBHOUSE_BACKUPS to a folder on a larger one."),
)


def _look() -> Finding:
    data, backups = Path(settings.DATA_FOLDER), nightly_files.folder()
    free, club = room.free_bytes(data), room.database_bytes() + room.picture_bytes()
    lines = [
        _("%(free)s is free. The club takes %(club)s.") % {"free": filesizeformat(free), "club": filesizeformat(club)}
    ]
    # An upgrade and a trial restore each make a whole copy of the club.
    troubles = [_NEARLY_FULL] if free < _BYTES_TO_SPARE + 2 * club else []
    if nightly_files.folder_is_there() and backups.stat().st_dev != data.stat().st_dev:
        free = room.free_bytes(backups)
        lines.append(_("The disk for backups has %(free)s free.") % {"free": filesizeformat(free)})
        if free < _BYTES_TO_SPARE + club:
            troubles.append(_BACKUPS_NEARLY_FULL)
    if copies := room.bytes_in(saving.kept_folder().glob("before-*")):
        words = _(
            "Copies from before upgrades and restores take %(size)s, in %(folder)s. Nothing deletes them for you."
        )
        lines.append(words % {"size": filesizeformat(copies), "folder": saving.kept_folder()})
    if connection.vendor == "postgresql":
        lines.append(_("If PostgreSQL has a disk of its own, the site cannot see how full that is."))
    return Finding(lines, troubles)


CHECK = HealthCheck("disk", gettext_lazy("Disk"), _look, [_NEARLY_FULL, _BACKUPS_NEARLY_FULL])
