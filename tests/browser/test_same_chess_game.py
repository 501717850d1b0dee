"""One game that both players record, on a phone."""

import pytest
from playwright.sync_api import expect

from ratings.models import Game
from tests.browser.picking import pick
from tests.ratings import club


@pytest.mark.parametrize("scripts", [True, False])
def test_the_second_player_is_asked_and_confirms_with_one_tap(visit, cast, scripts):
    club.play(club.rating_list(), cast.ann, cast.bob, when=1, by=cast.ann)
    page = visit(cast.bob, phone=True, java_script_enabled=scripts)
    page.goto("/chess/games/new/")
    if scripts:
        pick(page, "Your opponent", "Ann Lee")
    else:
        page.get_by_label("Your opponent").fill("ann lee")
    page.get_by_label("White").check()
    page.get_by_label("Lost").check()
    page.get_by_role("button", name="Record the game").click()
    expect(page.get_by_role("radio", name="The same game")).to_be_checked()
    save = page.get_by_role("button", name="Save", exact=True)
    expect(save).to_be_in_viewport()
    save.click()
    expect(page.get_by_text("so that report is confirmed")).to_be_visible()
    assert Game.objects.get().is_rated
