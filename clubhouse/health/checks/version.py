"""Which release this is. The site never asks anybody whether there is a newer one."""

from django.db import connection
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.backups.saving import installed_release
from clubhouse.registry.health import Finding, HealthCheck


def _look() -> Finding:
    database = {"database": connection.display_name, "number": ".".join(map(str, connection.get_database_version()))}
    if release := installed_release():
        words = _("This is Clubhouse %(release)s, on %(database)s %(number)s.") % {"release": release, **database}
    else:
        words = _("This is Clubhouse, run from its source, on %(database)s %(number)s.") % database
    return Finding([words, _("The site does not look for newer releases.")])


CHECK = HealthCheck("version", gettext_lazy("Version"), _look)
