import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from handicaps.models import Round
from matches.models import Card, Edit
from tests.browser.conftest import LAN_HOST, PHONE, sign_in
from tests.browser.phones import lose_signal, tap, wait_until_kept
from tests.build import PARS
from tests.matches import games
from tests.process import Installation
from tests.regions import play_in

# The test server has no streams, so the page polls and does not claim to be live.
SAVED = re.compile(r"^All scores saved\. Updated \d s ago\.$")


def choose_player(page, row, name):
    """A whole name needs no suggestion, and one that is no member's is a guest's."""
    page.locator(f"#id_player_{row}").fill(name)
    page.locator(f"#id_player_{row}").blur()


def play_holes(page, slots, overs):
    """Each ball scores its own number over par on every hole."""
    for slot in slots:
        expect(page.locator("#hole-title")).to_have_text(f"Hole {slot + 1}")
        for ball, over in overs.items():
            tap(page, ball, PARS[slot] + over)
        page.locator("#hole-after").tap()


def test_a_four_ball_on_two_phones_through_no_signal_a_reload_and_a_conflict(visit, cast):
    ann = visit(cast.ann, phone=True)
    ann.get_by_role("link", name="Play", exact=True).tap()
    ann.get_by_role("link", name="Start a game").tap()
    for row, name in enumerate(("Bob Young", "Carol Diaz", "Gil"), 2):
        choose_player(ann, row, name)
        expect(ann.locator("#strokes summary")).to_have_count(row)
    ann.locator("#terms-fold > summary").tap()
    ann.locator("#id_format").select_option("match")
    expect(ann.locator("#id_pairing")).to_have_value("betterball")
    ann.get_by_role("button", name="Start scoring").tap()
    expect(ann.locator("#sync")).to_have_text(SAVED)
    card = Card.objects.get()
    sizes = [button.bounding_box() for button in ann.locator("#hole button:visible").all()]
    assert min(min(size["width"], size["height"]) for size in sizes) >= 48

    gil = visit(phone=True)
    gil.goto(f"/c/{card.key}/")
    wait_until_kept(gil)
    ours, theirs = {"1": 0, "2": 1}, {"3": 1, "4": 2}
    play_holes(ann, range(4), ours)
    play_holes(gil, range(4), theirs)
    expect(gil.locator("#said")).to_have_text("Ann & Bob 4 up after 4")

    gil.context.set_offline(True)
    play_holes(gil, range(4, 6), theirs)
    gil.reload()
    expect(gil.locator("#sync")).to_have_text("4 scores not sent yet. No signal.")
    # Gil also writes a 5 for Ann on the 7th, where she has a 3.
    play_holes(gil, [6], theirs | {"1": 2})
    gil.get_by_role("link", name="Card", exact=True).tap()
    expect(gil.locator("[data-view=card-0] [data-cell='4 3']")).to_have_text("7")
    expect(gil.locator("[data-view=card-0] .unsent")).to_have_count(7)
    play_holes(ann, range(4, 7), ours)
    expect(ann.locator("#sync")).to_have_text(SAVED)

    gil.context.set_offline(False)
    for page in (ann, gil):
        expect(page.locator(".dispute")).to_contain_text("Ann Lee, hole 7: two phones disagree")
    gil.get_by_role("button", name="3 on the card").tap()
    expect(ann.locator(".dispute")).to_have_count(0)
    play_holes(ann, range(7, 10), ours)
    play_holes(gil, range(7, 10), theirs)
    for page in (ann, gil):
        expect(page.locator("#standing")).to_have_text("Ann & Bob win 10&8")
        expect(page.locator("#sync")).to_have_text(SAVED)

    assert games.scores(card) == [[par + over for par in PARS[:10]] for over in (0, 1, 1, 2)]
    # Forty scores, the one that disagreed, and the pick.
    assert Edit.objects.count() == 42
    ann.get_by_role("link", name="Current").tap()
    ann.get_by_role("link", name="Finish the card").tap()
    ann.get_by_role("button", name="Finish the card").tap()
    expect(gil.locator("#rounds")).to_contain_text("Ann Lee: the round is stored")
    assert Round.objects.get().holes_played == 10


@pytest.fixture
def card(cast):
    return games.start(cast.white, [cast.ann, "Gil"], "match")


def test_on_plain_http_an_edit_made_while_the_last_is_sending_wins(visit, card, live_server, settings):
    settings.ALLOWED_HOSTS = [LAN_HOST]
    page, held = visit(phone=True), []
    page.goto(f"{live_server.url.replace('localhost', LAN_HOST)}/c/{card.key}/")
    assert not page.evaluate("isSecureContext")
    page.route("**/scores/", lambda route: held.append(route), times=1)
    with page.expect_request("**/scores/"):
        tap(page, "1", 5)
    tap(page, "1", 6)
    expect(page.locator("#sync")).to_contain_text("2 scores not sent yet")
    # What a Wi-Fi portal or a sign-in page would answer.
    held[0].fulfill(status=200, body="<html>Please sign in</html>")
    expect(page.locator("#sync")).to_have_text(SAVED)
    assert (games.scores(card)[0], Edit.objects.count()) == ([6], 2)


def test_an_expired_sign_in_loses_nothing_and_the_next_user_sends_nothing(visit, card, cast):
    page = visit(cast.ann, phone=True)
    page.goto(card.get_absolute_url())
    Session.objects.all().delete()
    tap(page, "1", 5)
    expect(page.locator("#unsent")).to_contain_text("1 score on this phone not sent yet. Sign in again")
    page.reload()
    sign_in(page, cast.carol.name)
    expect(page.locator("#unsent")).to_contain_text("when Ann Lee signs in")
    expect(page.locator("#sync")).to_have_text(SAVED)
    assert not Edit.objects.exists()

    Session.objects.all().delete()
    page.goto("/")
    sign_in(page, cast.ann.name)
    expect(page.locator("#unsent")).to_be_hidden()
    page.goto(card.get_absolute_url())
    expect(page.locator("#id_scores_1")).to_have_value("5")
    assert Edit.objects.get().by == cast.ann


def test_a_score_refused_by_a_revoked_link_stays_in_view(visit, card):
    page = visit(phone=True)
    page.goto(f"/c/{card.key}/")
    Card.objects.update(key="")
    tap(page, "2", 0)
    expect(page.locator("#unsent")).to_contain_text("switched off")
    expect(page.locator("#unsent")).to_contain_text("Hole 1, Gil: picked up")
    Card.objects.update(key="a-new-key")
    page.goto("/c/a-new-key/")
    expect(page.locator("#standing")).to_have_text("Ann 1 up after 1")


def test_tapping_the_score_that_another_phone_entered_keeps_it(visit, card, cast):
    games.score(card, {"1": [4]})
    page = visit(cast.ann, phone=True)
    page.goto(card.get_absolute_url())
    tap(page, "1", 4)
    tap(page, "2", 5)
    expect(page.locator("#said")).to_contain_text("Ann wins the hole")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear").tap()
    expect(page.locator("#said")).to_have_text("Not started")


def test_a_choice_made_before_the_scripts_arrive_is_not_missed(visit, cast):
    page, held = visit(cast.ann), []
    page.route("**/live-form.js", lambda route: held.append(route))
    with page.expect_request("**/live-form.js"):
        page.goto("/cards/new/", wait_until="commit")
    page.locator("#terms-fold > summary").click()
    page.locator("#id_format").select_option("bogey")
    held[0].continue_()
    expect(page.locator("#terms-fold .chosen")).to_contain_text("Par/bogey")


def test_the_format_survives_swapping_an_opponent(visit, cast):
    page = visit(cast.ann)
    page.goto("/cards/new/")
    page.locator("#terms-fold > summary").click()
    for name, players in (("Bob Young", 2), ("", 1), ("Carol Diaz", 2)):
        choose_player(page, 2, name)
        expect(page.locator("#strokes summary")).to_have_count(players)
        if name == "Bob Young":
            page.locator("#id_format").select_option("match")
            expect(page.get_by_label("Extra holes if level")).to_be_visible()
    expect(page.locator("#id_format")).to_have_value("match")


def test_the_keys_and_tapping_a_cell(visit, card, cast):
    page = visit(cast.ann)
    page.goto(card.get_absolute_url())
    expect(page.locator("#id_scores_1")).to_be_focused()
    for key in ("Enter", "1", "2", "Enter", "5", "x", "3", "ArrowUp", "k"):
        page.keyboard.press(key)
    expect(page.locator("#sync")).to_have_text(SAVED)
    assert games.scores(card) == [[4, 5, 4], [12, 0]]
    page.locator("[data-view=card-0] [data-cell='2 0']").click()
    page.keyboard.press("3")
    for key, view in (("c", "current"), ("p", "player-1"), ("p", "player-2")):
        page.keyboard.press(key)
        expect(page.locator(f"[data-view={view}]")).to_be_visible()
    expect(page.locator("#standing")).to_have_text("All square after 2")
    page.keyboard.press("?")
    expect(page.get_by_role("heading", name="On a keyboard")).to_be_visible()


@pytest.mark.parametrize("query", ["", "?blank=1"])
def test_the_card_prints_on_one_page(visit, cast, query):
    card = games.start(cast.white, [cast.ann, cast.bob, "Gil", "Hal"], "match", "betterball", skins="net", nassau=True)
    games.score(card, dict.fromkeys("1234", PARS))
    page = visit(cast.ann)
    page.goto(f"/cards/{card.pk}/print/{query}")
    assert [len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=size))) for size in ("A4", "Letter")] == [1, 1]


def test_a_most_likely_score_is_given_with_no_signal_and_another_at_the_finish(visit, cast):
    play_in("usa")
    card = games.start(cast.white, [cast.ann, cast.bob, "Gil"])
    games.score(card, dict.fromkeys("123", PARS[:17]))
    page = visit(cast.ann, phone=True)
    page.goto(f"/cards/{card.pk}/")
    reconnect = lose_signal(page)

    def pick_up(ball, answer):
        tap(page, ball, 0)
        # A tap that follows at once is taken for the second half of a double tap.
        page.wait_for_timeout(450)
        page.get_by_role("dialog").get_by_role("button", name=answer).tap()

    tap(page, "3", 0)
    expect(page.get_by_role("dialog")).to_have_count(0)
    pick_up("1", "6")
    pick_up("2", "7")
    tap(page, "2", 5)
    tap(page, "2", 0)
    page.keyboard.press("Escape")
    expect(page.locator("#hole .words")).to_have_text(["Picked up (6)", "Picked up", "Picked up"])
    reconnect()
    expect(page.locator("#sync")).to_have_text(SAVED)

    page.goto(f"/cards/{card.pk}/finish/")
    expect(page.get_by_label("Ann Lee's most likely score for hole 18")).to_have_value("6")
    page.get_by_label("Bob Young's most likely score for hole 18").fill("4")
    page.get_by_role("button", name="Finish the card").tap()
    expect(page.locator("#rounds")).to_contain_text("the round is stored")
    assert [player.likely[17:] for player in card.players.all()] == [[6], [4], []]

    page.goto(f"{Round.objects.get().get_absolute_url()}edit/")
    expect(page.locator(".likely input:visible")).to_have_count(1)
    page.locator("#id_h2").tap()
    page.get_by_role("button", name="Picked up").tap()
    page.get_by_label("Hole 2 most likely score").fill("3")
    expect(page.locator("#adjusted")).to_have_text("72")


def test_the_first_load_is_at_most_120_kb(browser, tmp_path):
    site = Installation(tmp_path)
    with site.serving("--demo") as (address, _), browser.new_context(viewport=PHONE) as context:
        code = "from matches.models import Card; print(Card.objects.in_play().get(stage=None).key)"
        site.env["CLUBHOUSE_DATA"] += "/sample-club"
        found = site.run("shell", "--verbosity=0", "--command", code)
        assert found.returncode == 0, found.stderr
        page = context.new_page()
        page.goto(f"{address}/c/{found.stdout.strip()}/")
        expect(page.locator("#hole .ball")).to_have_count(4)
        wait_until_kept(page)
        sizes = page.evaluate(
            "Object.fromEntries(performance.getEntries().filter(e => e.transferSize).map(e => [e.name "
            "+ e.startTime, e.transferSize]))"
        )
        manifest = context.request.get(f"{address}/manifest.webmanifest").json()
        assert [context.request.get(address + icon["src"]).ok for icon in manifest["icons"]] == [True, True]
    assert any("bootstrap" in name for name in sizes)
    assert any("/js/hole-screen." in name for name in sizes)
    assert sum(size for name, size in sizes.items() if "/pictures/" not in name) <= 120_000
