"""Mail through the real `clubhouse serve`, with two workers and a kill."""

import time
from collections import Counter

import pytest

from clubhouse.mail.queue import queue_mail
from clubhouse.services.links import LINK_FROM_ADMIN
from tests import build
from tests.mail.letters import people
from tests.mail.smtp import HANG, OK, MailServer, parsed
from tests.process import Installation

pytestmark = pytest.mark.filterwarnings("ignore:::aiosmtpd")


def a_club_with_invitations_waiting(count):
    build.small_club()
    queue_mail(LINK_FROM_ADMIN, [(member.pk, str(member.pk)) for member in people(count)])


def wait_until(is_so, site):
    give_up_at = time.monotonic() + 120
    while not is_so():
        assert time.monotonic() < give_up_at, site.log
        time.sleep(0.05)


@pytest.fixture
def server():
    started = MailServer(encryption=None)
    yield started
    started.close()


def test_a_kill_in_the_middle_of_a_batch_loses_nothing(tmp_path, server):
    server.replies["DATA"] = [OK] * 10 + [HANG]
    club = Installation(tmp_path, CLUBHOUSE_SMTP_URL=server.url(), CLUBHOUSE_MAIL_FROM="golf@example.org")
    club.call(f"{__name__}.a_club_with_invitations_waiting", 30)
    with club.start("--workers", "2") as site:
        wait_until(lambda: len(server.seen) == 11, site)
        site.kill()
        site.start()
        wait_until(lambda: len(server.received) == 30, site)
    assert sorted(server.recipients) == sorted(f"m{number}@example.org" for number in range(30))
    copies = Counter(parsed(envelope)["Message-ID"] for envelope in server.seen)
    assert sorted(copies.values()) == [1] * 29 + [2]
    # With no CLUBHOUSE_URL, links begin with the address that the site printed.
    assert f"{site.address}/password/" in parsed(server.received[-1]).get_content()
