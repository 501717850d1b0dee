"""Taking one's own entry out asks first, and can be undone."""

from datetime import time
from decimal import Decimal

import pytest

from matches.models import Entry, Player
from matches.rules.game import Status
from matches.services.competition import entries
from matches.services.competition.groups import Draw, Order
from tests import build, pages
from tests.matches import days


@pytest.fixture
def ann(signed_in, cast):
    return signed_in(cast.ann)


@pytest.fixture
def pairs(cast):
    """Ann and Bob are team 1, in a group with team 2."""
    day = days.create(cast.carol, cast.white, [cast.ann, cast.bob, "Gil", "Hal"], pairing="betterball")
    days.draw(day, cast.carol)
    return day


def take_out(client, day):
    return pages.submit(client, f"{day.get_absolute_url()}my-entry/")


def put_back(client, day):
    page = client.post(f"{day.get_absolute_url()}my-entry/back/", follow=True)
    return pages.text(page, "p.notice[role=status]")


def stored(day):
    fields = ("number", "member", "tee", "pair", "team", "handicap", "handicap_typed", "printed", "printed_handicap")
    places = Player.objects.order_by("position", "card").values_list("position", "card", "tee", "handicap", "status")
    return list(day.entries.values_list(*fields)), list(places)


def test_the_board_and_the_start_sheet_lead_to_a_question(ann, cast):
    day = days.create(cast.carol, cast.white, [cast.ann, cast.bob], pairing="betterball")
    url, link = day.get_absolute_url(), "a[href$='/my-entry/']"
    assert pages.texts(ann.get(url), link) == pages.texts(ann.get(f"{url}start-sheet/"), link) == ["Take my entry out"]
    days.draw(day, cast.carol)
    assert pages.texts(ann.get(f"{url}start-sheet/"), link) == ["Take my entry out"]
    question = pages.text(ann.get(f"{url}my-entry/"), ".sheet")
    assert "Your place: Group 1 · 08:00 from hole 1. Bob Young will stay entered, without you." in question
    assert day.entries.count() == 2
    days.score(day, cast.carol, {2: [4]})
    assert not pages.texts(ann.get(f"{url}start-sheet/"), link)
    assert not pages.texts(ann.get(f"{url}my-entry/"), "main form")


def test_undoing_brings_everything_back_and_the_printed_card_is_right_again(ann, pairs, cast, signed_in):
    organiser, url = signed_in(cast.carol), pairs.get_absolute_url()
    details = {"tee": build.tee("Heath", "Blue", "70.0", 120), "handicap": Decimal("9.5"), "handicap_typed": True}
    entries.change_entry(competition_id=pairs.pk, number=1, details=details, statuses={}, by=cast.carol)
    organiser.post(f"{url}rounds/1/cards/")
    before = stored(pairs)
    assert pages.text(take_out(ann, pairs), "main button") == "Put my entry back"
    assert pages.texts(organiser.get(f"{url}organise/"), "#changed")
    assert pages.text(ann.get(f"{url}start-sheet/"), ".own-entry button") == "Put my entry back"
    assert put_back(ann, pairs) == (
        "Your entry is back in, with Bob Young. Your place: Group 1 · 08:00 from hole 1. "
        "You play from the Blue tee, as before. The committee's handicap of 9.5 for you stands."
    )
    assert put_back(ann, pairs) == "Nothing changed, because you were already entered."
    assert stored(pairs) == before
    assert not pages.texts(organiser.get(f"{url}organise/"), "#changed")


def test_the_released_form_takes_it_out_at_once_and_that_can_be_undone_in_every_round(ann, day, cast):
    days.add_round(day, cast.carol, cast.white)
    days.draw(day, cast.carol, number=2)
    days.move(day, cast.carol, {1: 5}, number=2)
    days.mark(day, cast.carol, 1, Status.DISQUALIFIED)
    before = stored(day)
    assert ann.post(f"{day.get_absolute_url()}enter/", {"withdraw": ""})["Location"] == day.get_absolute_url()
    assert not Entry.objects.filter(member=cast.ann)
    ann.get(day.get_absolute_url())
    assert "Round 2: Your place: Group 5" in put_back(ann, day)
    assert stored(day) == before


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda day, by: days.move(day, by, {3: 1}),
        lambda day, by: days.move(day, by, {2: 2, 3: 1}),
        lambda day, by: days.draw(day, by, Draw(time(9), Order.ENTRY)),
    ],
)
def test_a_place_that_has_gone_is_not_taken_from_anyone(ann, day, cast, meanwhile):
    take_out(ann, day)
    meanwhile(day, cast.carol)
    assert put_back(ann, day) == (
        "Your entry is back in. Your place in the draw has been filled or redrawn, so ask the organiser for a group."
    )
    assert not Player.objects.filter(member=cast.ann)


@pytest.mark.parametrize(
    ("meanwhile", "words"),
    [
        (
            lambda day, by: entries.arrange_sides(competition_id=day.pk, choices={2: 2, 4: None}, by=by),
            "There is no longer room for you to partner Bob Young.",
        ),
        (
            lambda day, by: (days.add(day, by, "Ivy"), days.move(day, by, {5: 1})),
            "There is no longer room for you to partner Bob Young.",
        ),
        (
            lambda day, by: entries.remove_entry(competition_id=day.pk, number=2, by=by),
            "A partner that you had is no longer entered.",
        ),
        (lambda day, by: days.move(day, by, {2: 7}), "back in, with Bob Young. Your place: Group 7"),
    ],
)
def test_what_became_of_a_partner_is_said(ann, pairs, cast, meanwhile, words):
    take_out(ann, pairs)
    meanwhile(pairs, cast.carol)
    assert words in put_back(ann, pairs)
    assert Entry.objects.filter(member=cast.ann).exists()


def test_it_cannot_be_put_back_from_another_browser_or_once_play_has_started(ann, day, cast, signed_in):
    take_out(ann, day)
    assert "no entry of yours to put back" in put_back(signed_in(cast.admin), day)
    days.score(day, cast.carol, {2: [4]})
    assert put_back(ann, day) == "Entries have closed, so your entry cannot be put back. Ask the organiser."
    assert day.entries.count() == 3


def test_a_player_in_a_match_is_told_why_they_must_stay(ann, cast):
    day = days.create(cast.carol, cast.white, [cast.ann, cast.bob], "match")
    days.draw(day, cast.carol)
    page = ann.get(f"{day.get_absolute_url()}my-entry/")
    assert "must first put someone else in it" in pages.text(page, ".sheet")
    assert not pages.texts(page, "main form")


def test_the_board_offers_to_put_it_back(ann, day):
    board = day.get_absolute_url()
    ann.post(f"{board}my-entry/")
    assert pages.texts(ann.get(board), "#my-part button") == ["Put my entry back", "Enter"]


def test_the_organiser_is_asked_before_taking_an_entry_out(signed_in, cast, pairs):
    carol, entry_page = signed_in(cast.carol), f"{pairs.get_absolute_url()}entries/1/"
    address = pages.soup(carol.get(entry_page)).select_one("main .actions a")["href"]
    asked = pages.text(carol.get(address), "main .sheet")
    assert "Take Ann Lee out? Their place: Group 1" in asked
    assert f"{cast.bob.name} will stay entered." in asked
    assert pairs.entries.count() == 4
    assert "Ann Lee's entry is taken out." in pages.text(pages.submit(carol, address), "main")
    for again in (carol.post(address, follow=True), carol.get(address, follow=True)):
        assert "That player is no longer in the competition." in pages.text(again, "main")
    assert pairs.entries.count() == 3


def test_the_organiser_is_not_asked_about_a_player_who_has_scores(signed_in, cast, pairs):
    days.score(pairs, cast.carol, {1: [4]})
    page = signed_in(cast.carol).get(f"{pairs.get_absolute_url()}entries/1/take-out/")
    assert "Mark them as withdrawn instead." in pages.text(page, "main")
    assert not pages.soup(page).select("main form")
