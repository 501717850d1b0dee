"""From the digest's job to a real mail server, and back by one click, through the real `clubhouse serve`."""

from urllib.request import ProxyHandler, build_opener

import pytest

from clubhouse.models import Club
from clubhouse.services.notices.digest import send_digests
from clubhouse.services.notices.silence import telling_nobody
from tests import build
from tests.mail.smtp import MailServer, parsed
from tests.mail.test_serving import wait_until
from tests.process import Installation

pytestmark = pytest.mark.filterwarnings("ignore:::aiosmtpd")


def a_club_whose_digest_is_due():
    cast = build.small_club()
    with telling_nobody():
        build.post(cast.ann, cast.white, 90, ago=Club.current().today().weekday() + 1)
    send_digests.enqueue()


@pytest.fixture
def server():
    started = MailServer(encryption=None)
    yield started
    started.close()


def test_a_digest_is_delivered_and_one_click_stops_the_next(tmp_path, server):
    club = Installation(tmp_path, CLUBHOUSE_SMTP_URL=server.url(), CLUBHOUSE_MAIL_FROM="golf@example.org")
    club.call(f"{__name__}.a_club_whose_digest_is_due")
    with club.start("--workers", "1") as site:
        wait_until(lambda: server.received, site)
        email = parsed(server.received[0])
        assert "90 at Heath" in email.get_content()
        link, mail_program = email["List-Unsubscribe"].strip("<>"), build_opener(ProxyHandler({}))
        assert link.startswith(f"{site.address}/unsubscribe/")
        with mail_program.open(link, data=email["List-Unsubscribe-Post"].encode()) as answer:
            assert (answer.status, answer.url) == (200, link)
        with mail_program.open(link) as page:
            assert b"These emails are stopped" in page.read()
    assert server.recipients == ["ann@example.org"]
