"""Keeping a request waiting for a lock with no thread, so that any number can wait and pages still answer.

The view says which lock it is waiting for. Its answer is dropped, and it is asked again once that lock is free.
"""

import asyncio
from pathlib import Path

from django.http import HttpRequest

from clubhouse.data_folder.background import is_held
from clubhouse.live.route import Application, Message, Receive, Send

_WAITING_FOR = "clubhouse.waiting_for"
_SECONDS_BETWEEN_LOOKS = 0.25


def wait_without_a_thread(request: HttpRequest, lock: Path) -> bool:
    """For a request that has changed nothing. False where the server cannot do it, and the view must wait itself."""
    scope = request.META.get("asgi.scope", {})
    if _WAITING_FOR not in scope:
        return False
    scope[_WAITING_FOR] = lock
    return True


def with_turns(site: Application) -> Application:
    """Only for requests that have no body, since a body can be read just once."""

    async def application(scope: Message, receive: Receive, send: Send) -> None:
        async def send_unless_waiting(message: Message) -> None:
            if not scope[_WAITING_FOR]:
                await send(message)

        while True:
            scope[_WAITING_FOR] = None
            await site(scope, receive, send_unless_waiting)
            if not scope[_WAITING_FOR] or not await _stays_until_free(scope[_WAITING_FOR], receive):
                return

    return application


async def _stays_until_free(lock: Path, receive: Receive) -> bool:
    """False if whoever asked has given up, so that no work is done for nobody."""
    while True:
        try:
            async with asyncio.timeout(_SECONDS_BETWEEN_LOOKS):
                if (await receive())["type"] == "http.disconnect":
                    return False
        except TimeoutError:
            if not is_held(lock):
                return True
