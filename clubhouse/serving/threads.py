"""Giving Django its threads, so that no slow or stalled connection can take them from everyone else."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.http import StreamingHttpResponse
from django.urls import reverse

from clubhouse.live.route import Application, Message, Receive, Send
from clubhouse.middleware.limits import MOST_BYTES_FROM_A_GUEST
from clubhouse.serving import bodies
from clubhouse.serving.turns import with_turns

_DOWNLOAD = "clubhouse.download"
_BYTES_AT_ONCE = 64 * 1024


def in_threads(site: WSGIHandler, threads: int) -> Application:
    """Each sort of request that can be held up has a pool of its own. A pool starts a thread only when it needs one.

    A writer may wait for a lock, a large upload holds its thread while it arrives, and a health check must answer when
    pages cannot.
    """
    pages, writers, uploads, health_checks = (_pool(site, threads) for _ in range(4))
    pages_in_turn = with_turns(pages)
    health_path = reverse("health")

    async def application(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await pages(scope, receive, send)
        elif int(dict(scope["headers"]).get(b"content-length", 0)) > MOST_BYTES_FROM_A_GUEST:
            await uploads(scope, receive, send)
        elif scope["path"] == health_path:
            await health_checks(scope, receive, send)
        elif scope["method"] in ("GET", "HEAD"):
            await pages_in_turn(scope, receive, send)
        else:
            await writers(scope, receive, send)

    return application


def _pool(site: WSGIHandler, threads: int) -> Application:
    """A thread makes a download and is then free. The event loop sends it, at the pace of whoever is reading."""

    def without_downloads(environ: Any, start_response: Any) -> Iterable[bytes]:
        response: Any = site(environ, start_response)
        if not response.streaming:
            return cast(Iterable[bytes], response)
        environ["asgi.scope"][_DOWNLOAD] = response
        # Closing the response does this too, but in another thread.
        close_old_connections()
        return []

    threaded = cast(Application, WSGIMiddleware(without_downloads, workers=threads))

    async def application(scope: Message, receive: Receive, send: Send) -> None:
        async def send_unless_download_ends(message: Message) -> None:
            if _DOWNLOAD not in scope or message["type"] == "http.response.start":
                await send(message)

        try:
            await threaded(scope, receive, send_unless_download_ends)
            if _DOWNLOAD in scope:
                await _send_download(scope[_DOWNLOAD], send)
        finally:
            if _DOWNLOAD in scope:
                await asyncio.to_thread(scope.pop(_DOWNLOAD).close)

    return application


async def _send_download(response: StreamingHttpResponse, send: Send) -> None:
    """One that stalls is left unfinished, which the server tells the browser by closing the connection."""
    chunks, more = iter(response), True
    with suppress(TimeoutError):
        while more:
            piece = await asyncio.to_thread(_next_piece, chunks)
            more = len(piece) >= _BYTES_AT_ONCE
            async with asyncio.timeout(bodies.PATIENCE):
                await send({"type": "http.response.body", "body": piece, "more_body": more})


def _next_piece(chunks: Iterator[bytes]) -> bytes:
    piece = bytearray()
    for chunk in chunks:
        piece += chunk
        if len(piece) >= _BYTES_AT_ONCE:
            break
    return bytes(piece)
