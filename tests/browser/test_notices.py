"""From Home to a notice, into a group chat, and out of the club's emails."""

from playwright.sync_api import expect

from clubhouse import registry
from clubhouse.registry.notices import PAIRINGS
from clubhouse.services.notices.telling import tell
from clubhouse.services.notices.unsubscribing import unsubscribe_path
from tests.browser.conftest import LAN_HOST, sign_in
from tests.notices.kinds import START


def test_reading_a_notice_copying_it_over_plain_http_and_unsubscribing(visit, cast, live_server, settings, monkeypatch):
    monkeypatch.setitem(registry.notice_kinds, START.name, START)
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, LAN_HOST]
    tell(START, [cast.ann], about=cast.white, facts={"time": "9:10"})
    site, page = live_server.url.replace("localhost", LAN_HOST), visit(phone=True)
    page.goto(site)
    sign_in(page, cast.ann.name)
    assert page.evaluate("navigator.clipboard") is None

    expect(page.get_by_role("link", name="1 new notice")).to_be_in_viewport()
    page.get_by_role("link", name="1 new notice").tap()
    page.get_by_text("Copy for a group chat").tap()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    page.goto(f"{site}/members/")
    search = page.locator("main input[name=q]")
    search.press("ControlOrMeta+v")
    expect(search).to_have_value(f"Everyone: Heath at 9:10 {site}/courses/{cast.white.course_id}/")

    inbox = visit(phone=True, java_script_enabled=False)
    inbox.goto(unsubscribe_path(cast.ann, PAIRINGS))
    inbox.get_by_role("button", name="Stop these emails").tap()
    expect(inbox.get_by_role("button", name="Undo")).to_be_visible()
    page.goto(f"{site}/account/emails/")
    expect(page.get_by_label("Tee times and pairings")).not_to_be_checked()
    expect(page.get_by_label("Results")).to_be_checked()
