"""What a view answers once it has let a viewer in."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse

from clubhouse.live.feeds import Topic, current_frame

# On every true answer, so that a page can tell one from a Wi-Fi portal's or a sign-in form.
VERSION_HEADER = "Live-Version"
HEADERS = {"Cache-Control": "private, no-store", "Vary": "Accept, Accept-Encoding, Cookie"}
STREAM = "text/event-stream"
TICKET = "clubhouse.live.ticket"


@dataclass(frozen=True)
class Ticket:
    """Leave to follow a topic. One that rests on a link holds its `key`, and is good only while the link is."""

    topic: Topic
    key: str = ""


def answer(
    request: HttpRequest, topic: Topic, *, key: str = "", own: Callable[[], HttpResponse] | None = None
) -> HttpResponse:
    """204 while the `version` parameter is the latest. `own` answers a poll where each viewer's fragment differs."""
    wants_stream = request.headers.get("Accept") == STREAM
    if wants_stream or not own:
        request.META.get("asgi.scope", {})[TICKET] = Ticket(topic, key)
    if wants_stream:
        # If nothing takes the request over, 204 tells the browser that there is no stream.
        return HttpResponse(status=204, headers=HEADERS)
    frame = None if own else current_frame(topic)
    latest = topic.feed.stamps([topic.subject]).get(topic.subject) if own else frame
    if latest is None:
        raise Http404
    if request.GET.get("version") == str(latest.version):
        response = HttpResponse(status=204)
    else:
        response = own() if own else HttpResponse(frame and frame.html)
    for name, value in (HEADERS | {VERSION_HEADER: str(latest.version)}).items():
        response[name] = value
    return response
