"""A crowd of viewers on loopback, in a process of its own. Each notes when it first had each version of its board."""

import asyncio
import gzip
import re
import resource
import zlib
from functools import lru_cache
from multiprocessing import get_context
from time import monotonic

POLL_EVERY = 3
CONNECTING_AT_ONCE = 40


@lru_cache(maxsize=256)
def read_event(chunk):
    """The version and HTML in one chunk of a stream, or None. The crowd shares this work, as it shares the cores."""
    found = re.match(r"event: frame\nid: (\d+)\ndata: (.*)\n\n", zlib.decompressobj(-15).decompress(chunk).decode())
    return found and (int(found[1]), found[2])


class Viewer(asyncio.Protocol):
    def __init__(self, path, session, streams):
        self.path, self.session, self.streams = path, session, streams
        self.buffer, self.headers, self.chunks = b"", None, 0
        self.version, self.body, self.seen, self.largest, self.errors = 0, None, [], 0, 0
        self.ready, self.waiting = asyncio.Event(), False

    def connection_made(self, transport):
        self.transport = transport
        self.ask()

    def connection_lost(self, error):
        self.fail()

    def fail(self):
        self.errors += 1
        self.ready.set()

    def ask(self):
        if not self.waiting:
            self.waiting, accept = True, "text/event-stream" if self.streams else "*/*"
            self.transport.write(
                f"GET {self.path}version={self.version} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept: {accept}\r\n"
                f"Accept-Encoding: gzip\r\nCookie: sessionid={self.session}\r\n\r\n".encode()
            )

    def poll(self):
        self.ask()
        asyncio.get_running_loop().call_later(POLL_EVERY, self.poll)

    def data_received(self, data):
        self.buffer += data
        if self.headers is None:
            head, ended, rest = self.buffer.partition(b"\r\n\r\n")
            if not ended:
                return
            self.status, self.buffer = int(head[9:12]), rest
            self.headers = dict(line.lower().split(b": ", 1) for line in head.split(b"\r\n")[1:])
            if self.status not in ((200,) if self.streams else (200, 204)):
                return self.fail()
        return self.read_chunks() if self.streams else self.read_answer()

    def read_chunks(self):
        while (end := self.buffer.find(b"\r\n")) > 0 and len(self.buffer) >= end + 4 + int(self.buffer[:end], 16):
            size = int(self.buffer[:end], 16)
            chunk, self.buffer = self.buffer[end + 2 : end + 2 + size], self.buffer[end + 4 + size :]
            self.chunks += 1
            if not size:
                self.fail()
            # The first is the gzip header.
            elif self.chunks > 1 and (frame := read_event(chunk)):
                self.take(*frame, end + 4 + size)

    def read_answer(self):
        if len(self.buffer) >= int(self.headers.get(b"content-length", 0)):
            if self.status == 200:
                self.take(int(self.headers[b"live-version"]), self.buffer, len(self.buffer))
            self.buffer, self.headers, self.waiting = b"", None, False

    def take(self, version, body, size):
        self.version, self.body, self.largest = version, body, max(self.largest, size)
        self.seen.append((monotonic(), version))
        self.ready.set()

    def outcome(self):
        html = self.body if self.streams or not self.body else gzip.decompress(self.body).decode()
        return {"seen": self.seen, "html": hash_of(html or ""), "largest": self.largest, "errors": self.errors}


def hash_of(html):
    return zlib.crc32(html.encode())


async def _watch(port, wanted, streams, pipe):
    loop, gate = asyncio.get_running_loop(), asyncio.Semaphore(CONNECTING_AT_ONCE)

    async def arrive(n, path, session):
        async with gate:
            _, viewer = await loop.create_connection(lambda: Viewer(path, session, streams), "127.0.0.1", port)
            await viewer.ready.wait()
        if not streams:
            # Evenly through the interval.
            loop.call_later((POLL_EVERY * n / len(wanted) - loop.time()) % POLL_EVERY, viewer.poll)
        return viewer

    viewers = await asyncio.gather(*(arrive(n, *each) for n, each in enumerate(wanted)))
    pipe.send("watching")
    await loop.run_in_executor(None, pipe.recv)
    pipe.send([viewer.outcome() for viewer in viewers])


def _main(*args):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 50_000), hard))
    asyncio.run(_watch(*args))


class Crowd:
    """`wanted` has each viewer's address and session. It is ready when every one of them has a board."""

    def __init__(self, port, wanted, streams):
        context = get_context("fork")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_main, args=(port, wanted, streams, theirs), daemon=True)
        self.process.start()
        theirs.close()
        self.pipe.recv()

    def leave(self):
        self.pipe.send("leave")
        outcomes = self.pipe.recv()
        self.process.join()
        return outcomes
