import re

from playwright.sync_api import expect

from clubhouse.models import Tee
from matches.models import Card
from tests import build
from tests.browser.phones import lose_signal, tap
from tests.matches import games

# What Safari leaves visible on a phone.
SMALL_PHONE = {"width": 390, "height": 664}
IS_IN_VIEW = """element => {
    const { x, y, width, height, bottom } = element.getBoundingClientRect();
    const isOnTop = (at) => element.contains(document.elementFromPoint(x + width / 2, at));
    return scrollY === 0 && isOnTop(y + 2) && isOnTop(bottom - 2);
}"""


def test_the_usual_game_in_three_taps_and_then_other_partners(visit, cast):
    group = [cast.ann, cast.bob, cast.carol, "Gil"]
    last = games.start(cast.white, group, "match", "betterball", ["5", "9", "14", "20"], ago=7, nassau=True)
    build.post_daily(cast.ann, cast.white, [92, 94, 96])
    ann = visit(cast.ann, phone=True)
    ann.set_viewport_size(SMALL_PHONE)

    # The three taps are counted from Home.
    ann.get_by_role("link", name="Play", exact=True).tap()
    ann.get_by_role("link", name="Start a game").tap()
    expect(ann.locator("#players-fold .player-line")).to_have_text(
        [re.compile(name) for name in ("Ann Lee 18.0", "Bob", "Carol", "Gil 20.0")], use_inner_text=True
    )
    start = ann.get_by_role("button", name="Start scoring")
    for part in (*ann.locator(".folds > details > summary:has(.fold-name)").all(), start):
        assert part.evaluate(IS_IN_VIEW), part
    start.tap()
    expect(ann.locator("#hole-title")).to_have_text("Hole 1")
    card = Card.objects.with_players().latest("pk")
    assert (card.terms, card.played_on) == (last.terms, build.days_ago(0))

    gil = visit(phone=True)
    gil.goto(f"/c/{card.key}/")
    reconnect = lose_signal(gil)
    tap(gil, "2", 3)
    expect(gil.locator("#sync")).to_contain_text("1 score not sent yet")
    tap(ann, "1", 5)
    expect(ann.locator("#sync")).to_contain_text("All scores saved")
    ann.get_by_role("link", name="Current").tap()
    ann.get_by_role("link", name="Swap partners").tap()
    ann.get_by_role("button", name="Ann Lee & Carol Diaz v Bob Young & Gil").tap()
    expect(ann.locator(".notice.success")).to_contain_text("It is now Ann Lee & Carol Diaz v")
    reconnect()
    expect(gil.locator("#sync")).to_contain_text("All scores saved")
    assert games.scores(card) == [[5], [3], [], []]


def test_a_course_is_added_on_the_first_tee(visit, cast):
    ann = visit(cast.ann, phone=True)
    ann.goto("/cards/new/")
    ann.get_by_role("combobox", name="Player 2").fill("Bob")
    ann.get_by_role("option", name="Bob Young").tap()
    expect(ann.locator("#players-fold .player-line")).to_have_count(2)
    ann.locator("#course-fold > summary").tap()
    ann.get_by_text("Add a course that is not listed").tap()
    ann.get_by_label("Course name").fill("Gorse Hill")
    ann.get_by_label("Par of each hole").fill("443545344")
    ann.get_by_label("Stroke index of each hole").fill("7.1.17.9.3.11.15.5.13")
    ann.get_by_role("button", name="Add this course").tap()
    expect(ann.locator("#unrated")).to_be_visible()
    ann.get_by_role("button", name="Start scoring").tap()
    expect(ann.locator("#hole-title")).to_have_text("Hole 1")
    tee = Tee.objects.get(course__name="Gorse Hill")
    assert [(each.name, each.tee) for each in Card.objects.with_players().get().group] == [
        ("Ann Lee", tee),
        ("Bob Young", tee),
    ]
