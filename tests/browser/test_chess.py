import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ratings.models import Game
from tests.browser.picking import pick
from tests.ratings import club


@pytest.mark.parametrize("scripts", [True, False], ids=["htmx", "no scripts"])
def test_the_calculator_signed_out(visit, scripts):
    page = visit(phone=True, java_script_enabled=scripts)
    page.goto("/chess/calculator/")
    page.get_by_label("USCF 1996").check()
    expect(page.get_by_label("Games played before these")).to_be_hidden()
    expect(page.get_by_label("Game 1: opponent's deviation")).to_be_hidden()
    page.get_by_label("Provisional").check()
    page.get_by_label("Previous rating").fill("1500")
    page.get_by_label("Games played before these").fill("6")
    page.get_by_label("Game 1: opponent's rating").fill("1400")
    page.get_by_label("Game 1: result").select_option("win")
    page.get_by_role("button", name="More rows").click()
    page.wait_for_url("**#game-10")
    page.get_by_label("Game 20: opponent's rating").fill("1550")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator("#problems")).to_contain_text("Game 20: result")
    page.get_by_label("Game 20: result").select_option("loss")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator("#new-rating")).to_have_text("1494")
    expect(page.locator("#new-rating")).to_be_in_viewport()
    page.get_by_role("link", name="Compare all four").click()
    expect(page.locator("#compared tbody tr")).to_have_count(4)

    friend = visit()
    friend.goto(page.url)
    expect(friend.locator("#new-rating")).to_have_text("1494")
    friend.get_by_label("Previous rating").fill("1900")
    expect(friend.locator("#compared strong").first).to_have_text("1794")
    friend.get_by_role("link", name="Reset").click()
    expect(friend.get_by_label("Previous rating")).to_have_value("")


def test_each_system_shows_only_its_own_questions(visit, cast):
    page = visit(cast.carol, java_script_enabled=False)
    page.goto("/chess/calculator/?status=unrated")
    expect(page.get_by_label("Age", exact=True)).to_be_visible()
    expect(page.get_by_text("More options")).to_be_hidden()
    page.get_by_label("Glicko-2").check()
    expect(page.get_by_label("Age", exact=True)).to_be_hidden()
    expect(page.get_by_label("Game 1: opponent's deviation")).to_be_visible()
    expect(page.get_by_text("More options")).to_be_visible()

    page.goto("/chess/lists/new/")
    expect(page.get_by_label("Time control")).to_be_hidden()
    page.get_by_label("FIDE: by the month").check()
    expect(page.get_by_label("Time control")).to_be_visible()
    expect(page.get_by_label("Use the earlier K bands")).to_be_hidden()


def test_opening_a_compared_system_keeps_the_answers(visit):
    page, figures = visit(phone=True), ["1571", "1571", "1526", "1610"]
    page.goto("/chess/calculator/?status=provisional&rating=1,500&games=6&o1=1600&r1=win")
    page.get_by_role("link", name="Compare all four").click()
    expect(page.locator("#compared strong")).to_have_text(figures)
    page.locator("#compared").get_by_role("link", name="Glicko-2").click()
    expect(page.locator("#new-rating")).to_have_text("1610")
    expect(page.locator("#compared strong")).to_have_text(figures)
    expect(page.get_by_label("Games played before these")).to_be_visible()
    page.get_by_label("Unrated").check()
    expect(page.get_by_label("Previous rating")).to_be_hidden()


def test_a_game_is_recorded_confirmed_and_corrected(visit, cast):
    club.rating_list("uscf1996", starts={cast.ann: 1600, cast.bob: 1600})
    ann = visit(cast.ann, phone=True)
    ann.get_by_role("link", name="Record a chess game").click()
    pick(ann, "Your opponent", "Bob Young")
    ann.get_by_label("White").check()
    ann.get_by_label("Won").check()
    ann.get_by_role("button", name="Record the game").click()
    expect(ann.locator("#reason")).to_contain_text("No rating has moved")

    bob = visit(cast.bob, phone=True)
    bob.get_by_role("link", name="Ann Lee v Bob Young").click()
    bob.get_by_role("button", name="Confirm the result").click()
    expect(bob.locator(".after")).to_have_text(["1614", "1586"])

    carol = visit(cast.carol)
    carol.goto(bob.url)
    carol.get_by_role("link", name="Correct it").click()
    carol.get_by_label("Result").select_option(label="Black won")
    carol.get_by_role("button", name="Save the game").click()
    expect(carol.locator(".after")).to_have_text(["1586", "1614"])


def test_pages_fit_a_phone_and_a_crosstable_keeps_itself_up_to_date(visit, cast):
    players = [cast.ann, cast.bob, cast.carol, cast.admin]
    standard = club.rating_list(starts={cast.ann: 1800, cast.bob: 1650, cast.carol: (1500, 4)})
    cup = club.event(standard, players)
    club.play(standard, cast.ann, cast.carol, when=20)
    club.enter(cup, 1, (cast.ann, cast.bob, "1/2-1/2"), (cast.carol, None, "bye"))
    at, event, game = (each.get_absolute_url() for each in (standard, cup, Game.objects.first()))
    page = visit(cast.carol, phone=True)
    for url in (
        *(at, f"{at}settings/", f"/chess/players/{cast.ann.pk}/", "/chess/games/new/", game),
        *("/chess/calculator/?system=glicko2&rating=1500&o1=1600&r1=win&compare=1", f"{event}rounds/1/"),
        *(f"{event}change/", f"{event}withdraw/", event),
    ):
        assert page.goto(url).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], url
        findings = Axe().run(page).response["violations"]
        assert [each["id"] for each in findings if each["impact"] in ("serious", "critical")] == [], url
    club.enter(cup, 2, (cast.bob, cast.carol, "1-0"))
    expect(page.locator(".crosstable tbody tr").first).to_contain_text("Bob Young")


def test_a_late_recalculation_does_not_close_the_comparison(visit):
    page, held = visit(), []
    page.goto("/chess/calculator/")
    page.get_by_label("USCF 1996").check()
    page.get_by_label("Previous rating").fill("1500")
    page.get_by_label("Game 1: opponent's rating").fill("1400")
    page.get_by_label("Game 1: result").select_option("win")
    expect(page.locator("#new-rating")).to_have_text("1511")

    page.clock.install()
    page.route("**/calculator/?*compare=*", lambda route: held.append(route), times=1)
    with page.expect_request("**/calculator/?*compare=*"):
        page.get_by_role("link", name="Compare all four").click()
    page.get_by_label("Previous rating").fill("1400")
    page.clock.run_for(1000)
    held[0].continue_()
    expect(page.locator("#new-rating")).to_have_text("1418")
    expect(page.locator("#compared tbody tr")).to_have_count(4)
