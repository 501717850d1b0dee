"""Every page in the table of routes: it fits the screen, axe finds nothing serious, and Tab reaches every control."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests import build
from tests.matches import days, games
from tests.routes import ROUTES, things

# Controls that can be seen and used, yet are out of the Tab order. The hole screen's taps repeat its boxes' keys.
UNREACHABLE = """[...document.querySelectorAll("a[href], button, input, select, textarea, summary")]
    .filter((each) => each.checkVisibility())
    .filter((each) => each.tabIndex !== 0 && !each.closest(".taps, .stepper, #keypad"))
    .map((each) => each.outerHTML)"""
# To preload, axe adds inline styles, which the site's policy forbids.
FINDINGS = {"resultTypes": ["violations"], "preload": False}


def fuller_pages(cast):
    """Pages whose look depends on there being something to show."""
    build.post_daily(cast.ann, cast.white, [92, 94, 96, 82], last=2)
    played = build.post(cast.ann, cast.white, [0, 12, 2] + [5] * 15, ago=0, hole_putts=[1] * 18)
    four = [cast.ann, cast.bob, cast.admin, "A Guest"]
    card = games.start(cast.white, four, "match", "betterball", skins="net", nassau=True)
    games.score(card, {"1": [3, 0, 12], "2": [4, 5, 6], "3": [5, 5, 5]})
    day = days.create(cast.carol, cast.white, four[1:], pairing="betterball", division_tops=["9", "18"])
    teams = days.create(cast.carol, cast.white, four[1:3], "match")
    for each in (day, teams):
        days.draw(each, cast.carol)
        days.score(each, cast.carol, {1: [4], 2: [5]})
    return [
        *(f"/rounds/{played.pk}/{page}" for page in ("", "edit/")),
        *(f"/cards/{card.pk}/{view}" for view in ("", "?show=current", "?show=card-0", "?show=player-1", "print/")),
        *(f"/competitions/{day.pk}/{page}" for page in ("", "organise/", "entries/", "close/")),
        f"/competitions/{teams.pk}/",
        "/nowhere/",
    ]


@pytest.mark.parametrize("phone", [True, False], ids=["phone", "desk"])
def test_pages_fit_the_screen_and_have_no_serious_axe_findings(visit, cast, signed_in, phone):
    named, client = things(cast), signed_in(cast.admin)
    answers = {address: client.get(address) for address in (row[0].format_map(named) for row in ROUTES)}
    whole = [address for address, got in answers.items() if not got.streaming and b"<html" in got.content[:99].lower()]
    assert len(whole) > 90
    page, axe, faults = visit(cast.admin, phone=phone), Axe(), []
    for url in [*whole, *fuller_pages(cast)]:
        page.goto(url)
        if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
            faults.append((url, "scrolls sideways"))
        faults += [(url, control) for control in page.evaluate(UNREACHABLE)]
        for finding in axe.run(page, options=FINDINGS).response["violations"]:
            if finding["impact"] in ("serious", "critical"):
                faults.append((url, finding["id"], finding["nodes"][0]["html"][:100]))
    assert faults == [], "\n".join(map(str, faults))
