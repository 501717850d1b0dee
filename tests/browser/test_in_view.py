"""What has to stay on a phone's screen, in each engine: a nine, a four-ball, and a crosstable's names."""

import pytest
from PIL import Image

from clubhouse.services.pictures import store_pictures
from tests import build
from tests.browser.handset import eventually
from tests.browser.screens import HEIGHT, WIDTH
from tests.matches import days, games
from tests.ratings import club

LONGEST_NAME = "Bartholomew-Maximilian Featherstonehaugh-Cholmondeley " + "W" * 46
# Of those that match, the ones that are partly off the screen or under something else. It gives how many matched too.
OUT_OF_SIGHT = """const all = [...document.querySelectorAll(arguments[0])];
    const isSeen = (each) => {
        const { top, bottom, left, right } = each.getBoundingClientRect();
        const [x, y] = [(left + right) / 2, (top + bottom) / 2];
        return [[x, top + 2], [x, bottom - 2], [left + 2, y], [right - 2, y]]
            .every((point) => each.contains(document.elementFromPoint(...point)));
    };
    return [all.length, all.filter((each) => !isSeen(each)).map((each) => each.outerHTML.slice(0, 90))];"""
CENTRE = """const box = document.querySelector(arguments[0]).getBoundingClientRect();
    return [Math.round(box.left + box.width / 2), Math.round(box.top + box.height / 2)];"""
OVERFLOW = """const page = document.documentElement;
    return [page.scrollWidth - page.clientWidth, page.scrollHeight - page.clientHeight];"""
NINES = (".hole:nth-child(-n+10)", ".hole:nth-child(n+11)")


@pytest.fixture(autouse=True)
def usual_screen_afterwards(engine):
    yield
    engine.resize(WIDTH, HEIGHT)


def enlarge_text(engine, times):
    engine.run("document.documentElement.style.fontSize = `${112.5 * arguments[0]}%`", times)


def all_in_sight(engine, selector, count):
    eventually(lambda: engine.run(OUT_OF_SIGHT, selector), [count, []].__eq__)


def tap_without_scrolling(engine, selector):
    engine.tap_at(*engine.run(CENTRE, selector))


def test_the_nine_being_entered_stays_above_the_keypad(engine, live_server, transactional_db, cast):
    build.post_daily(cast.ann, cast.white, [92, 94, 96])
    engine.sign_in(live_server.url, cast.ann.name)
    for screen, times, with_putts in [((WIDTH, HEIGHT), 1, False), ((WIDTH, HEIGHT), 1.5, True), ((320, 568), 2, True)]:
        engine.resize(*screen)
        engine.run("localStorage.clear()")
        engine.open(f"{live_server.url}/rounds/new/")
        engine.find("#keypad")
        if with_putts:
            engine.run("document.querySelector('[name=with_putts]').click()")
        enlarge_text(engine, times)
        # The hole may be anywhere after the text has grown. It is the page that has to bring it into view.
        engine.run("document.querySelector('#id_h9').click()")
        engine.sees("#keypad-hole", "^Hole 9 ")
        all_in_sight(engine, f"{NINES[0]}, #keypad button", 24)
        for _tap in range(2 if with_putts else 1):
            tap_without_scrolling(engine, "#keypad [data-number='5']")
        engine.sees("#total", r"^5\b")
        engine.sees("#keypad-hole", "^Hole 10 ")
        all_in_sight(engine, f"{NINES[1]}, #keypad button", 24)
        tap_without_scrolling(engine, "#keypad [data-key=back]")
        all_in_sight(engine, f"{NINES[0]}, #keypad button", 24)
        assert engine.run(OVERFLOW)[0] == 0


def test_a_four_balls_score_screen_needs_no_scrolling(engine, live_server, transactional_db, cast):
    store_pictures(cast.white.course, {number: Image.new("RGB", (400, 900)) for number in (1, 2)})
    players = [cast.ann, cast.bob, "Gil", LONGEST_NAME]
    day = days.create(cast.carol, cast.white, players)
    days.draw(day, cast.carol)
    friendly = games.start(cast.white, players, "match", "betterball", handicaps=(4, 12, 20, 36))
    engine.sign_in(live_server.url, cast.ann.name)
    for card in (friendly, *days.cards(day)):
        games.score(card, {ball: [5] for ball in "1234"}, by=cast.ann)
        engine.open(f"{live_server.url}{card.get_absolute_url()}?show=hole-0")
        engine.sees("#sync", "All scores saved")
        for width, times in [(320, 1), (320, 2), (WIDTH, 1), (WIDTH, 1.5), (WIDTH, 2)]:
            engine.resize(width, HEIGHT)
            enlarge_text(engine, times)
            all_in_sight(engine, ".ball > label, .taps[data-field=scores] button, #hole-title, #hole-after", 30)
            assert engine.run(OVERFLOW) == [0, 0]
            assert engine.run("return document.querySelector('.tabs').offsetHeight") < 50

    tap_without_scrolling(engine, "#hole-view summary")
    eventually(lambda: engine.run("return document.querySelector('#hole-picture').naturalHeight"))
    all_in_sight(engine, "#hole-title, #hole-after", 2)
    assert engine.run(OUT_OF_SIGHT, ".ball")[1]
    tap_without_scrolling(engine, "#hole-after")
    engine.sees("#hole-title", "Hole 2")
    tap_without_scrolling(engine, "[data-ball='4'] [data-over='1']")
    eventually(lambda: games.scores(card)[3], lambda scores: len(scores) == 2)


def test_a_crosstable_keeps_its_names_and_says_that_it_slides(engine, live_server, transactional_db, cast):
    event = club.event(club.rating_list(), [cast.ann, build.member(LONGEST_NAME, password=None)])
    for number in range(1, 5):
        club.enter(event, number, (cast.ann, None, "bye"))
    engine.sign_in(live_server.url, cast.ann.name)
    engine.open(live_server.url + event.get_absolute_url())
    for times in (1, 1.5):
        enlarge_text(engine, times)
        engine.find(".slide-hint", "Slide sideways")
        engine.run(
            """const frame = document.querySelector(".scrolls");
            frame.querySelector("tbody tr").scrollIntoView({block: "center"});
            frame.scrollLeft = frame.scrollWidth;"""
        )
        all_in_sight(engine, ".crosstable tbody tr:first-child > :is(.number, .name, :last-child)", 3)
        assert engine.run("return document.querySelector('.crosstable .name').getBoundingClientRect().right") < 195
        assert engine.run(OVERFLOW)[0] == 0
