"""The organiser finds a player and changes the groups, on a phone."""

from playwright.sync_api import expect

from tests.matches import days


def groups(day):
    return [[player.name for player in card.group] for card in days.cards(day)]


def test_finding_a_player_and_swapping_names(visit, cast):
    day = days.create(cast.carol, cast.white, [*(f"Guest {number}" for number in range(1, 39)), "Zoë Last"])
    days.draw(day, cast.carol)
    drawn, page = groups(day), visit(cast.carol, phone=True)

    def name(text):
        return page.get_by_role("checkbox", name=f"{text} Index")

    page.goto(f"{day.get_absolute_url()}organise/")
    page.get_by_label("Find a player's card").fill("zoe")
    expect(page.locator("#found")).to_contain_text("Group 10 · 09:30 from hole 1")
    page.get_by_role("link", name="Move").click()
    expect(page.locator("#prompt")).to_contain_text("Zoë Last: tap another")
    name("Guest 33").tap()
    expect(page.locator(".said")).to_contain_text("Zoë Last is now in group 9.")
    for shown in (page.locator(".said"), name("Zoë Last"), name("Guest 33")):
        expect(shown).to_be_in_viewport()
    page.get_by_role("button", name="Swap back").tap()
    expect(page.locator(".said")).to_contain_text("Zoë Last is now in group 10.")
    assert groups(day) == drawn

    page.get_by_label("Find a name").fill("ZOE")
    expect(page.locator(".group:visible")).to_have_count(1)
    name("Zoë Last").tap()
    name("Guest 38").tap()
    page.get_by_role("button", name="New group").tap()
    expect(page.locator(".said")).to_contain_text("Group 11 starts at 09:40 from hole 1.")
    assert groups(day)[-1] == ["Guest 38", "Zoë Last"]

    plain = visit(cast.carol, phone=True, java_script_enabled=False)
    plain.goto(f"{day.get_absolute_url()}rounds/1/groups/")
    for each in ("Guest 1", "Guest 4"):
        plain.get_by_role("checkbox", name=f"{each} Index").check()
    plain.get_by_role("button", name="Swap").click()
    expect(plain.locator(".said")).to_contain_text("Guest 4 is now in group 1.")
