"""The page for a fault. It uses no database, since that may be the fault."""

import errno
import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse

from clubhouse.guards.limits import refuse

NO_DATABASE = (
    "The site cannot use its database just now, so nothing was saved. Try again in a minute. If this goes on, tell "
    "whoever runs the site: its disk may be full, or its database stopped."
)
NO_ROOM = "The site's disk is full, so nothing was saved. Tell whoever runs the site."
UNKNOWN = (
    "If you were saving something, go back and send it again. If this keeps happening, tell whoever runs the site: "
    "the cause is in its log."
)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if isinstance(error, OperationalError | InterfaceError):
        return refuse(request, 503, "The database is not available", NO_DATABASE)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return refuse(request, 503, "The disk is full", NO_ROOM)
    return refuse(request, 500, "Something went wrong", f"Something went wrong. {UNKNOWN}")
