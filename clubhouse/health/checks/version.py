"""Which release this is. The site never asks anybody whether there is a newer one."""

from django.db import connection
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.backups.saving import installed_release
from clubhouse.registry.health import Finding, HealthCheck


def _look() -> Finding:
    if release := installed_release():
        product = _("This is Clubhouse %(release)s.") % {"release": release}
    else:
        product = _("This is Clubhouse, run from its source.")
    if connection.vendor == "postgresql":
        database = _("Its database is PostgreSQL %(number)s.")
    else:
        database = _("Its database is SQLite %(number)s.")
    number = ".".join(map(str, connection.get_database_version()))
    return Finding([product, database % {"number": number}, _("The site does not look for newer releases.")])


CHECK = HealthCheck("version", gettext_lazy("Version"), _look)
