"""A script that asks for several long files at once gets each in turn, and takes only one of the site's threads."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from queue import Queue
from threading import Event

import pytest
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse

from clubhouse.background.long_work import expect_long_work
from clubhouse.models import Member
from clubhouse.pages.long_requests import may_take_long
from clubhouse.serving import threads
from tests.test_slow_connections import scope_for

PATIENCE = 30


class Site:
    """Any path that begins `/long` is a long file, and `/long-first` is not finished until `may_finish` is set."""

    def __init__(self):
        self.asked, self.made, self.first_begun, self.may_finish = Queue(), [], Event(), Event()
        self.view = may_take_long("Making the file", one_at_a_time=True)(self._make)

    def _make(self, request):
        if request.path.startswith("/long"):
            self.asked.put(request.path)
            expect_long_work()
        if request.path == "/long-first":
            self.first_begun.set()
            assert self.may_finish.wait(PATIENCE)
        self.made.append(request.path)
        return HttpResponse(request.path)

    def __call__(self, environ, start_response):
        request = WSGIRequest(environ)
        request.user = Member(pk=1)
        response = self.view(request)
        start_response(f"{response.status_code} OK", [])
        return response

    def wait_until_asked_for(self, path):
        while self.asked.get(timeout=PATIENCE) != path:
            pass


async def fetch(application, path, *, gives_up=False):
    """The status and the body that are sent, if any are."""
    sent = []

    async def receive():
        if not gives_up:
            await asyncio.Event().wait()
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message.get("status") or message.get("body"))

    await asyncio.wait_for(application(scope_for(path), receive, send), PATIENCE)
    return [each for each in sent if each]


@pytest.fixture
def site():
    return Site()


def test_those_that_wait_hold_no_thread_and_one_that_is_given_up_is_not_made(site):
    application, later = threads.in_threads(site, 2), ["/long-second", "/long-third"]

    async def ask():
        files = [asyncio.create_task(fetch(application, "/long-first"))]
        await asyncio.to_thread(site.first_begun.wait, PATIENCE)
        for path in later:
            files.append(asyncio.create_task(fetch(application, path)))
            await asyncio.to_thread(site.wait_until_asked_for, path)
        assert await fetch(application, "/page") == [200, b"/page"]
        assert await fetch(application, "/long-unwanted", gives_up=True) == []
        assert site.made == ["/page"]
        site.may_finish.set()
        return await asyncio.gather(*files)

    assert asyncio.run(ask()) == [[200, path.encode()] for path in ["/long-first", *later]]
    assert sorted(site.made) == ["/long-first", *later, "/page"]


def test_under_a_plain_wsgi_server_the_second_waits_in_its_thread(site, rf):
    def get(path):
        return site(rf.get(path).environ, lambda status, headers: None).text

    with ThreadPoolExecutor() as pool:
        first = pool.submit(get, "/long-first")
        site.first_begun.wait(PATIENCE)
        second = pool.submit(get, "/long-second")
        site.wait_until_asked_for("/long-second")
        site.may_finish.set()
    assert site.made == [first.result(), second.result()] == ["/long-first", "/long-second"]
