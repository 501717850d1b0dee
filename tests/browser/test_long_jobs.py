"""A long job's progress page ends in its answer, which is given only once."""

import pytest
from playwright.sync_api import expect

from handicaps.services import replays
from matches.files import results
from tests import build
from tests.background import run_jobs
from tests.browser.test_importing import check_look
from tests.matches import games

# Several times the interval at which the progress bar asks.
SLOW_PAGE_MS = 1500


@pytest.fixture
def large_club(transactional_db, cast, monkeypatch):
    build.post_daily(cast.ann, cast.white, [92, 92, 92], last=1)
    games.score(games.start(cast.white, [cast.ann, cast.bob]), {"1": [4, 5]}, by=cast.bob)
    monkeypatch.setattr(replays, "MOST_ROUNDS_WHILE_WAITING", 0)
    monkeypatch.setattr(results, "MOST_ROUNDS_WHILE_WAITING", 0)


def test_the_page_reloads_once_into_its_answer_even_if_that_is_slow(visit, cast, large_club):
    decision = build.decision(cast.carol, "pcc", 3, ago=1, course=cast.white.course)
    page, reloads = visit(cast.carol, phone=True), []
    page.goto(f"/decisions/{decision.pk}/reverse/")
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    check_look(page)

    def slowly(route):
        if route.request.is_navigation_request():
            reloads.append(route.request.url)
            page.wait_for_timeout(SLOW_PAGE_MS)
        route.continue_()

    page.route("**/jobs/**", slowly)
    run_jobs()
    expect(page.locator("#forecast")).to_contain_text("Ann Lee")
    assert len(reloads) == 1
    assert "/reverse/?job=" in page.url


def test_with_no_javascript_the_page_ends_in_a_file_to_download(visit, cast, large_club):
    page = visit(cast.ann, phone=True, java_script_enabled=False)
    page.goto("/export/results/")
    expect(page.get_by_role("heading", name="Making your file")).to_be_visible()
    run_jobs()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert "Ann Lee" in download.value.path().read_text()
