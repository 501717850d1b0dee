"""The home page, the bar and the member list, on a small phone and with large text."""

from clubhouse.models import Club, Course
from tests import build
from tests.matches import days, games

# Each is a width, and the size of the text in pixels: the usual, or 150% of it.
SCREENS = [(390, 18), (390, 27), (320, 18), (320, 27)]
HEIGHT = 664

FIGURE_IS_IN_VIEW = """(() => {
    const figure = document.querySelector("#index");
    const { left, right, top, bottom } = figure.getBoundingClientRect();
    const isOnTop = (y) => document.elementFromPoint((left + right) / 2, y) === figure;
    return scrollY === 0 && [top + 2, bottom - 2].every(isOnTop);
})()"""
FAULTS_IN_THE_BAR = """[...document.querySelectorAll(".site-nav a")].flatMap((link) => {
    const words = document.createRange();
    words.selectNodeContents(link);
    const [place, label] = [link.getBoundingClientRect(), words.getBoundingClientRect()];
    const faults = {
        cut: label.left < place.left || label.right > place.right + 0.5 || place.right > innerWidth + 0.5,
        small: place.width < 48 || parseFloat(getComputedStyle(link).fontSize) < 14,
        tall: place.height > 60 || label.height > 60,
    };
    return Object.keys(faults).filter((fault) => faults[fault]).map((fault) => `${link.innerText}: ${fault}`);
})"""
BROKEN_WORDS = """[...document.querySelectorAll(".row-link")].flatMap((link) =>
    [...link.firstChild.data.matchAll(/[^\\s-]+/g)].filter((word) => {
        const letters = document.createRange();
        letters.setStart(link.firstChild, word.index);
        letters.setEnd(link.firstChild, word.index + word[0].length);
        return letters.getClientRects().length > 1;
    }).map((word) => word[0]))"""


def on_each_screen(page, url, question):
    assert page.goto(url).ok
    answers = []
    for width, text_size in SCREENS:
        page.set_viewport_size({"width": width, "height": HEIGHT})
        page.evaluate(f"document.documentElement.style.fontSize = '{text_size}px'")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, (url, width, text_size)
        answers.append(page.evaluate(question))
    return answers


def test_a_crowded_day_on_a_small_phone(visit, cast):
    Club.objects.update(name="The Honourable Company of Larkspur Heath Golfers and Chess Players")
    Course.objects.filter(pk=cast.white.course_id).update(name="Upper Larkspur Heath Championship Links " * 2)
    partners = [build.member(f"{name} Featherstonehaugh-Cholmondeley") for name in ("Bartholomew", "Wilhelmina")]
    days.give_handicap(cast.ann, "20.0")
    days.give_handicap(partners[0], "36.4")
    for partner in [*partners, cast.bob]:
        games.start(cast.white, [cast.ann, partner])
    days.draw(days.create(cast.carol, cast.white, [cast.ann, *partners], ago=-2), cast.carol)
    page = visit(cast.ann, phone=True)

    assert on_each_screen(page, "/", FIGURE_IS_IN_VIEW) == [True] * 4
    assert page.locator("#now li").count() == 3
    assert page.locator(".masthead").bounding_box()["height"] <= 48
    # The handicap covers nothing for good: the tee time can be scrolled out from under it.
    page.locator("#next a").tap()
    page.wait_for_url("**/cards/*/")

    assert on_each_screen(page, "/members/", BROKEN_WORDS) == [[]] * 4
    for golf, chess in ((True, True), (True, False), (False, True)):
        Club.objects.update(plays_golf=golf, plays_chess=chess)
        assert on_each_screen(page, "/account/", FAULTS_IN_THE_BAR) == [[]] * 4, (golf, chess)
