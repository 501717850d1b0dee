"""One watcher for each worker. It reads versions from the database, so it needs no broker to hear of other workers."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from time import monotonic

from django.db import connection

from clubhouse.live.answers import Ticket
from clubhouse.live.feeds import Feed, Frame, Stamp, Topic, current_frame

LOOK_EVERY = 0.1
BEAT_EVERY = 5
# Seconds for which a topic is watched after its last viewer or poll.
LINGER = 10
# Viewers woken before the event loop gets a turn, so that a score on its way in does not queue behind them all.
WOKEN_AT_ONCE = 20

log = logging.getLogger("clubhouse.live")


@dataclass(eq=False)
class Viewer:
    ticket: Ticket
    wake: asyncio.Event = field(default_factory=asyncio.Event)
    ended: bool = False

    def end(self, *_: object) -> None:
        self.ended = True
        self.wake.set()


@dataclass
class Channel:
    """`frame` is None until the watcher has looked."""

    viewers: set[Viewer] = field(default_factory=set)
    frame: Frame | None = None
    key: str = ""
    wanted_at: float = 0
    woken_at: float = 0
    looked_at: float = 0

    def admits(self, ticket: Ticket) -> bool:
        return ticket.key in ("", self.key)


class Hub:
    def __init__(self) -> None:
        self.channels: dict[Topic, Channel] = {}
        self.closing = False
        self._thread = ThreadPoolExecutor(1, "watcher")
        self._watcher: asyncio.Task[None] | None = None

    @property
    def audience(self) -> int:
        return sum(len(channel.viewers) for channel in self.channels.values())

    def channel(self, topic: Topic) -> Channel:
        """Have a topic watched."""
        channel = self.channels.get(topic) or self.channels.setdefault(topic, Channel())
        channel.wanted_at = monotonic()
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        return channel

    def close(self) -> None:
        self.closing = True
        for topic in list(self.channels):
            self._drop(topic)

    def _drop(self, topic: Topic) -> None:
        for viewer in self.channels.pop(topic).viewers:
            viewer.end()

    async def _watch(self) -> None:
        while self.channels:
            began, watched = monotonic(), dict(self.channels)
            frames = {topic: channel.frame for topic, channel in watched.items()}
            news = await asyncio.wrap_future(self._thread.submit(_look, frames))
            for topic, channel in watched.items():
                if topic in news and (channel.viewers or began - channel.wanted_at < LINGER):
                    await _tell(channel, *news[topic], began)
                elif topic in self.channels:
                    self._drop(topic)
            await asyncio.sleep(max(0, began + LOOK_EVERY - monotonic()))


async def _tell(channel: Channel, stamp: Stamp, frame: Frame, looked_at: float) -> None:
    """A heartbeat is sent only after a look at the database, so it means that the viewer is up to date."""
    news = frame is not channel.frame or stamp.key != channel.key
    channel.frame, channel.key, channel.looked_at = frame, stamp.key, looked_at
    if news or looked_at - channel.woken_at > BEAT_EVERY:
        channel.woken_at = looked_at
        for n, viewer in enumerate(list(channel.viewers), 1):
            viewer.wake.set()
            if n % WOKEN_AT_ONCE == 0:
                await asyncio.sleep(0)


def _look(frames: Mapping[Topic, Frame | None]) -> dict[Topic, tuple[Stamp, Frame]]:
    """Leaves out a topic that is gone or cannot be read. Its streams then end, and its pages say so."""
    by_feed: dict[Feed, list[Topic]] = defaultdict(list)
    for topic in frames:
        by_feed[topic.feed].append(topic)
    news = {}
    for feed, topics in by_feed.items():
        try:
            stamps = feed.stamps({topic.subject for topic in topics})
            for topic in topics:
                stamp, frame = stamps.get(topic.subject), frames[topic]
                if stamp and (frame is None or frame.version != stamp.version):
                    frame = current_frame(topic)
                if stamp and frame:
                    news[topic] = stamp, frame
        except Exception:
            log.exception("Could not update the live %s", feed.name)
            connection.close()
    return news
