"""Django as WSGI in a small thread pool, behind an event loop that holds slow phones at no cost.

Running Django itself under ASGI takes a thread and a database connection for every open request.
"""

from typing import Any, cast

from a2wsgi import WSGIMiddleware

from clubhouse import wsgi

THREADS = 4

application = WSGIMiddleware(cast(Any, wsgi.application), workers=THREADS)
