import pytest
from axe_playwright_python.sync_playwright import Axe

from tests import build
from tests.matches import days, games


@pytest.mark.parametrize("phone", [True, False], ids=["phone", "desk"])
def test_pages_fit_the_screen_and_have_no_serious_axe_findings(visit, cast, phone):
    build.post_daily(cast.ann, cast.white, [92, 94, 96, 82], last=2)
    played = build.post(cast.ann, cast.white, [0, 12, 2] + [5] * 15, ago=0, hole_putts=[1] * 18)
    member = f"/members/{cast.ann.pk}"
    card = games.start(
        cast.white, [cast.ann, cast.bob, cast.carol, "A Guest"], "match", "betterball", skins="net", nassau=True
    )
    games.score(card, {"1": [3, 0, 12], "2": [4, 5, 6], "3": [5, 5, 5]})
    day = days.create(
        cast.carol, cast.white, [cast.ann, cast.carol, "A Guest"], pairing="betterball", division_tops=["9", "18"]
    )
    teams = days.create(cast.carol, cast.white, [cast.ann, cast.carol], "match")
    for each in (day, teams):
        days.draw(each, cast.carol)
        days.score(each, cast.carol, {1: [4], 2: [5]})
    organising = ("organise/", "entries/", "entries/add/", "rounds/1/groups/", "rounds/1/groups/1/", "close/")
    page = visit(cast.carol, phone=phone)
    for url in (
        *("/", "/account/", "/members/", f"{member}/handicap/", f"{member}/rounds/"),
        *(f"{member}/{tab}/" for tab in ("analysis", "what-do-i-need", "course-handicap", "compare", "decide")),
        *("/cards/", "/cards/new/", "/cards/help/"),
        *(
            f"/cards/{card.pk}/{view}"
            for view in ("", "?show=current", "?show=card-0", "?show=player-1", "finish/", "print/")
        ),
        *("/competitions/", "/competitions/new/", f"/competitions/{teams.pk}/"),
        *(f"/competitions/{day.pk}/{part}" for part in ("", "tv/", "start-sheet/", "players/1/", *organising)),
        *("/handicaps/", "/decisions/", f"/courses/tees/{cast.white.pk}/table/"),
        *("/courses/", f"/courses/{cast.white.course_id}/", f"/rounds/{played.pk}/", f"/rounds/{played.pk}/edit/"),
    ):
        assert page.goto(url).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], url
        findings = Axe().run(page).response["violations"]
        assert [each["id"] for each in findings if each["impact"] in ("serious", "critical")] == [], url
