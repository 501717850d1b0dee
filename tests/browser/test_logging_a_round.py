import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from handicaps.models import Round
from tests import build
from tests.browser.conftest import sign_in


def press(page, keys):
    for key in keys.split() if isinstance(keys, str) else keys:
        page.keyboard.press(key)


def card(page, holes):
    return [page.locator(f"#id_h{number}").input_value() for number in range(1, holes + 1)]


@pytest.fixture
def entry(visit, cast):
    page = visit(cast.ann)
    page.goto("/rounds/new/")
    return page


def test_by_keyboard_and_then_by_phone_and_the_index_moves(visit, cast):
    build.post_daily(cast.ann, cast.white, [92, 94, 96])
    desk = visit(cast.ann)
    expect(desk.locator("#index")).to_have_text("18.0")
    desk.get_by_role("main").get_by_role("link", name="Log a round").click()
    expect(desk.locator("#id_h1")).to_be_focused()
    keys = [str(par + (n >= 2)) for n, par in enumerate(build.PARS)] + ["Enter", "Enter"]
    assert len(keys) == 20
    press(desk, keys)
    expect(desk.get_by_text("The round is posted")).to_be_visible()
    desk.goto("/")
    expect(desk.locator("#index")).to_have_text("15.0")

    phone = visit(cast.ann, phone=True)
    phone.get_by_role("navigation").get_by_role("link", name="Play").tap()
    phone.wait_for_url("**/cards/")
    phone.get_by_role("link", name="Log a round").tap()
    keypad = phone.locator("#keypad")
    expect(keypad).to_be_visible()
    assert phone.locator("#id_h6").bounding_box()["y"] + 60 < phone.locator(".dock").bounding_box()["y"]
    assert (
        min(min(box["width"], box["height"]) for box in (key.bounding_box() for key in keypad.locator("button").all()))
        >= 48
    )
    keypad.get_by_text("Picked up").tap()
    keypad.get_by_text("10+").tap()
    keypad.get_by_text("Next").tap()
    for n, par in enumerate(build.PARS[2:]):
        keypad.locator(f"[data-number='{par + (n < 7)}']").tap()
    expect(phone.locator("#adjusted")).to_have_text("85")
    expect(phone.locator("#differential")).to_have_text("13.0")
    phone.wait_for_timeout(700)  # The button ignores a tap that follows the keypad's too closely.
    phone.get_by_role("button", name="Post the round").tap()
    expect(phone.locator("#movement")).to_have_text("18.0 → 13.0")
    assert Round.objects.last().scores[:3] == [0, 10, 4]


def test_the_keys(entry):
    press(
        entry,
        "Enter ArrowUp Enter ArrowDown Enter 1 2 Enter 5 Enter Enter 1 Enter x 2 0 7 Backspace 6 ArrowLeft ArrowUp",
    )
    assert card(entry, 11) == ["4", "5", "2", "12", "5", "4", "1", "x", "21", "6", ""]
    expect(entry.locator("#mark-3 .mark")).to_have_class("mark under")
    expect(entry.locator("#side-in strong")).to_have_text("6")


def test_a_space_ends_a_number(entry):
    entry.keyboard.type("5 4 1 6 10  2,0")
    assert card(entry, 7) == ["5", "4", "1", "6", "10", "2", ""]


@pytest.mark.parametrize("typed", ["5 2 3 0 12 2", "5230122"])
def test_a_three_with_no_putts_is_not_a_thirty(entry, typed):
    entry.get_by_label("Add putts").check()
    entry.locator("#id_h1").click()
    entry.keyboard.type(typed)
    assert card(entry, 3) == ["5", "3", "12"]
    assert [entry.locator(f"#id_p{number}").input_value() for number in (1, 2, 3)] == ["2", "0", "2"]


def test_an_old_browser_keeps_the_plain_boxes(entry):
    entry.add_init_script("delete Array.prototype.findLast; delete Array.prototype.at")
    entry.reload()
    entry.locator("#id_h1").fill("5")
    expect(entry.locator("#adjusted")).to_have_text("5")
    expect(entry.locator("#keypad")).to_be_hidden()
    expect(entry.locator("#id_h1")).not_to_have_attribute("inputmode", "none")


def test_new_totals_do_not_interrupt_a_slow_typist(entry):
    for key, total in (("1", "1"), ("0", "9"), ("5", "14")):
        press(entry, key)
        expect(entry.locator("#adjusted")).to_have_text(total)
    assert card(entry, 2) == ["10", "5"]


def test_escape_asks_before_abandoning(entry):
    press(entry, "5 Enter")
    entry.once("dialog", lambda dialog: dialog.dismiss())
    press(entry, "Escape")
    assert card(entry, 1) == ["5"]
    entry.once("dialog", lambda dialog: dialog.accept())
    press(entry, "Escape")
    entry.wait_for_url("**/", wait_until="load")
    expect(entry.get_by_role("heading", name="Ann Lee")).to_be_visible()
    entry.goto("/rounds/new/")
    expect(entry.locator("#draft-restored")).to_be_hidden()


def test_changing_the_tee_keeps_the_scores(entry):
    press(entry, "5 6 Enter")
    entry.get_by_label("Course and tee").select_option(label="Orchard, Yellow")
    expect(entry.locator("input[data-par]")).to_have_count(9)
    assert card(entry, 3) == ["5", "6", ""]


def test_a_lapsed_sign_in_loses_nothing_and_leaks_nothing(entry, cast):
    entry.get_by_label("Course and tee").select_option(label="Links, Blue")
    expect(entry.locator("input[data-par]")).to_have_count(14)
    entry.locator("#id_h1").click()
    press(entry, "5")
    expect(entry.locator("#adjusted")).to_have_text("5")
    Session.objects.all().delete()
    press(entry, "6")
    sign_in(entry, cast.bob.name)
    expect(entry.locator("#keypad")).to_be_visible()
    expect(entry.locator("#draft-restored")).to_be_hidden()

    Session.objects.all().delete()
    entry.reload()
    sign_in(entry, cast.ann.name)
    expect(entry.locator("input[data-par]")).to_have_count(14)
    assert card(entry, 3) == ["5", "6", ""]


def test_a_double_tap_on_the_last_hole_does_not_post(visit, cast):
    phone = visit(cast.ann, phone=True)
    phone.goto("/rounds/new/")
    for _ in range(18):
        phone.locator("[data-number='5']").tap()
    phone.locator("[data-number='5']").evaluate("""key => {
        key.click();
        const tap = new MouseEvent("click", {detail: 1, bubbles: true, cancelable: true});
        document.getElementById("post-round").dispatchEvent(tap);
    }""")
    expect(phone.locator("#adjusted")).to_have_text("90")
    assert not Round.objects.exists()


def test_a_draft_for_one_golfer_is_not_offered_for_another(visit, cast):
    page = visit(cast.carol)
    page.goto(f"/rounds/new/?member={cast.ann.pk}")
    press(page, "5")
    page.goto(f"/rounds/new/?member={cast.bob.pk}")
    expect(page.locator("#draft-restored")).to_be_hidden()


def test_no_signal_is_said_out_loud(entry):
    entry.context.set_offline(True)
    press(entry, "5")
    expect(entry.locator("#trouble")).to_contain_text("not answering")


def test_with_javascript_off(visit, cast):
    page = visit(cast.ann, java_script_enabled=False)
    page.goto("/rounds/new/")
    page.locator("#id_extent").select_option("back")
    page.get_by_role("button", name="Show the card").click()
    for number in range(10, 19):
        page.locator(f"#id_h{number}").fill("5")
    page.get_by_role("button", name="Update the card and totals").click()
    expect(page.locator("#adjusted")).to_have_text("45")
    page.get_by_role("button", name="Post the round").click()
    expect(page.get_by_text("The round is posted")).to_be_visible()
    assert Round.objects.get().extent == "Back nine"
