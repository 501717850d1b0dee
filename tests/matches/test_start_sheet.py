"""The start sheet has the reader's own start first, and names the tees."""

from datetime import time

from matches.services.competition import entries
from matches.services.competition.groups import Draw, Order, Starting
from tests import build, pages
from tests.matches import days


def sheet(client, day):
    return client.get(f"{day.get_absolute_url()}start-sheet/")


def put_on(tee, day, number, by):
    entries.change_entry(competition_id=day.pk, number=number, details={"tee": tee}, statuses={}, by=by)


def test_my_start_is_pinned_with_its_letter_in_a_shotgun(signed_in, cast):
    days.give_handicap(cast.ann, "20")
    day = days.create(cast.carol, cast.white, [*(f"Guest {n}" for n in range(71)), cast.ann])
    days.draw(day, cast.carol, Draw(time(9), Order.ENTRY, Starting.SHOTGUN, group_size=2))
    page = sheet(signed_in(cast.ann), day)
    assert pages.text(page, ".my-start") == "09:00 from hole 18B White tee · receives 19 Your card"
    assert pages.text(page, ".my-company p").endswith("· Group 36, with Guest 70")
    assert pages.text(page, "tr.mine") == "09:00 Hole 18B Group 36 Guest 70 0 Ann Lee You 19"
    assert pages.text(page, "h2 small") == "Heath · White tee"
    assert not pages.texts(sheet(signed_in(cast.bob), day), ".my-start, .mine, .own-entry")


def test_a_tee_is_named_beside_each_player_who_is_not_on_the_main_one(signed_in, cast):
    day = days.create(cast.carol, cast.white, [cast.ann, "Gil", "Hal", "Ivy"], pairing="foursomes", allowance=0)
    days.draw(day, cast.carol)
    red, ann = build.tee("Heath", "Red", "70.0", 120), signed_in(cast.ann)
    put_on(red, day, 1, cast.carol)
    page = sheet(ann, day)
    assert pages.text(page, "h2 strong") == "White tee, unless marked"
    assert pages.texts(page, ".starters p") == ["Ann Lee You Red tee & Gil 0", "Hal & Ivy 0"]
    assert "Red tee" in pages.text(page, ".my-start")
    for number in (2, 3, 4):
        put_on(red, day, number, cast.carol)
    assert pages.texts(sheet(ann, day), "h2 strong, .starters i") == ["Red tee"]


def test_a_team_day_names_each_players_team(signed_in, cast):
    day = days.create(cast.carol, cast.white, ["Gil", ("Hal", "5")], "match")
    days.draw(day, cast.carol)
    assert (
        pages.text(sheet(signed_in(cast.ann), day), "tbody tr") == "08:00 Hole 1 Match 1 Gil (Greens) 0 Hal (Golds) 5"
    )
