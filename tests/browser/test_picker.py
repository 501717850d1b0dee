"""The person picker, by thumb and by keyboard."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from selenium.webdriver import ActionChains, Keys

from clubhouse.models import Member
from handicaps.models import Round
from ratings.models import Game
from tests.browser.handset import eventually
from tests.browser.picking import pick
from tests.matches import days
from tests.ratings import club

ACTIVE_OPTION = """const box = document.activeElement;
    const option = document.getElementById(box.getAttribute("aria-activedescendant"));
    const isOpen = box.getAttribute("role") === "combobox" && box.getAttribute("aria-expanded") === "true";
    return isOpen && option?.parentElement.id === box.getAttribute("aria-controls") && option.innerText.trim();"""
COPY_A_BOARD = """const board = document.querySelector(".boards .new:last-child");
    const copy = board.cloneNode(true);
    for (const field of copy.querySelectorAll("[name]")) field.name = field.name.replace(/\\d+/, "9");
    for (const field of copy.querySelectorAll("[id^=id_]")) field.id = field.id.replace(/\\d+/, "9");
    board.after(copy);"""


def test_a_director_pairs_a_round(engine, live_server, transactional_db, cast):
    smiths = [Member.objects.create(username=f"smith{n}", name="John Smith", number=f"70{n}") for n in (1, 2)]
    zoe = Member.objects.create(username="zoe", name="Zoë Ray")
    event = club.event(club.rating_list(), [cast.ann, cast.bob, cast.admin, zoe, *smiths])
    engine.sign_in(live_server.url, cast.carol.name)
    engine.open(f"{live_server.url}{event.get_absolute_url()}rounds/1/")

    def press(*keys):
        ActionChains(engine.driver).send_keys(*keys).perform()

    def holds(name, label):
        eventually(lambda: engine.run(f"return document.querySelector('#id_{name}').value"), label.__eq__)

    # A quick typist does not wait for the list.
    engine.tap("#id_white_1")
    press("zoe", Keys.TAB, "you", Keys.TAB)
    holds("white_1", "Zoë Ray")
    holds("black_1", "Bob Young")

    # Neither namesake is taken unasked.
    press(Keys.TAB, "smi")
    engine.sees("person-picker:has(#id_white_2) ul", r"^John Smith \(701\) John Smith \(702\)$")
    assert not engine.run(ACTIVE_OPTION)
    press(Keys.ARROW_DOWN, Keys.ARROW_DOWN)
    assert engine.run(ACTIVE_OPTION) == "John Smith (702)"
    press(Keys.ENTER, "x", Keys.ESCAPE, Keys.ESCAPE)
    holds("white_2", "John Smith (702)")

    # A thumb is offered only those who have no board yet.
    engine.tap("#id_black_2")
    engine.sees("person-picker:has(#id_black_2) ul", r"^Dave Abbot Ann Lee John Smith \(701\)$")
    engine.tap("[role=option]", "Ann Lee")
    holds("black_2", "Ann Lee")

    engine.run(COPY_A_BOARD)
    for name, label in [("white_9", "Dave Abbot"), ("black_9", "John Smith (701)")]:
        engine.tap(f"#id_{name}")
        engine.tap("[role=option]", label)
        holds(name, label)
    engine.follow("button", "Save round 1")
    pairs = [(game.white, game.black) for game in Game.objects.all()]
    assert pairs == [(zoe, cast.bob), (smiths[1], cast.ann), (cast.admin, smiths[0])]


def test_the_golfer_is_changed_on_a_form_that_the_server_redraws(visit, cast):
    page = visit(cast.carol)
    page.goto("/rounds/new/")
    page.get_by_label("Golfer").fill("a")
    expect(page.get_by_role("option", selected=True, name="Dave Abbot")).to_be_visible()
    assert Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"] == []
    for name in ("Bob Young", "Ann Lee"):
        pick(page, "Golfer", name)
        expect(page.locator("h1")).to_have_text(f"Log a round for {name}")
    page.get_by_label("Golfer").press("Escape")
    page.locator("#id_h1").click()
    page.keyboard.type("5" * 18)
    page.goto(f"/rounds/new/?member={cast.ann.pk}")
    expect(page.locator("#draft-restored")).to_contain_text("Ann Lee")
    page.get_by_role("button", name="Post the round for Ann Lee").click()
    expect(page.locator(".notice.round-saved")).to_be_visible()
    assert (Round.objects.get().member, Round.objects.get().gross) == (cast.ann, 90)


def test_an_organiser_types_ahead_of_the_site_and_then_ticks_everyone(visit, cast):
    Member.objects.bulk_create(Member(username=f"extra{n}", name=f"Extra Person{n}") for n in range(260))
    day = days.create(cast.carol, cast.white)
    page = visit(cast.carol)
    page.goto(f"{day.get_absolute_url()}entries/add/")
    expect(page.locator(".tick-list label")).to_have_count(250)
    page.get_by_label("Find a member").click()
    page.keyboard.type("young\nperson259\ndiaz\n")
    expect(page.locator(".tick-list label:has(:checked)")).to_have_text(["Bob Young", "Extra Person259", "Carol Diaz"])
    page.get_by_role("button", name="Tick all").click()
    expect(page.locator(".tick-tools")).to_contain_text("264 ticked")
    page.get_by_role("button", name="Untick all").click()
    page.get_by_role("checkbox", name="Ann Lee").check()
    page.get_by_label("Find a member").fill("Dave Abbot")
    page.get_by_role("button", name="Add them").click()
    expect(page.get_by_text("2 players added.")).to_be_visible()
    assert {entry.member for entry in day.entries.all()} == {cast.ann, cast.admin}
