"""Swapping and moving players by tapping their names, as a browser with no JavaScript does it."""

from datetime import time

import pytest

from matches.models import Player
from matches.rules.draw import TeeStart, next_start
from matches.services.access import Scorer
from matches.services.competition import entries
from matches.services.finishing import finish_card
from tests import pages
from tests.build import PARS
from tests.matches import days


class GroupsPage:
    """The page as one organiser opened it."""

    def __init__(self, client, day, number=1):
        self.client, self.url = client, f"{day.get_absolute_url()}rounds/{number}/groups/"
        self.page = client.get(self.url)

    def code(self, name):
        [tile] = [each for each in pages.soup(self.page).select("label.tile") if each.b.text.strip() == name]
        return tile.input["value"]

    def tap(self, *names, **button):
        """It sends no key, so a repeat reaches the service."""
        return self.client.post(f"{self.url}move/", {"names": [*map(self.code, names)], **button}, follow=True)


@pytest.fixture
def opened(signed_in, cast):
    return lambda day, number=1: GroupsPage(signed_in(cast.carol), day, number)


def said(response):
    return pages.text(response, "p.notice[role=status]")


def drawn(cast, names, how=days.IN_TWOS, **terms):
    day = days.create(cast.carol, cast.white, names, **terms)
    days.draw(day, cast.carol, how)
    return day


def groups(day, number=1):
    return ["".join(player.name[0] for player in card.group) for card in days.cards(day, number)]


def press(client, page, form, **button):
    element = pages.soup(page).select_one(form)
    values = pages.values_of(element) | {"names": [each["value"] for each in element.select("[name=names]")]}
    return client.post(element["action"], values | button, follow=True)


def test_names_have_their_handicap_and_strokes(opened, cast):
    page = opened(drawn(cast, [("A", "20"), ("B", "-2")])).page
    assert pages.texts(page, "label.tile") == ["A Index 20.0 · receives 19", "B Index +2.0 · gives back 2"]
    assert pages.text(page, "legend") == "Group 1 08:00 from hole 1"


def test_a_swap_sent_twice_does_not_swap_back_but_the_button_does(opened, day):
    page = opened(day)
    done = page.tap("Ann Lee", "Gil")
    assert said(done) == "Ann Lee is now in group 2. Gil is now in group 1."
    again = page.tap("Ann Lee", "Gil")
    assert said(again) == "Nothing changed, because those two have already been swapped."
    assert (groups(day), pages.texts(again, "#swap-back")) == (["BG", "AH"], [])
    press(page.client, done, "#swap-back")
    assert groups(day) == ["AB", "GH"]


def test_two_organisers_clash_only_over_the_same_player(opened, cast):
    day = drawn(cast, list("ABCDEF"))
    mine, theirs = opened(day), opened(day)
    theirs.tap("A", "C")
    mine.tap("B", "E")
    assert said(mine.tap("A", "F")).startswith("Nothing changed, because A has been moved since you opened the page.")
    entries.remove_entry(competition_id=day.pk, number=4, by=cast.carol)
    assert said(mine.tap("D", "F")) == "That player is no longer in the competition."
    assert groups(day) == ["CE", "A", "BF"]


def test_moving_to_a_group_with_room_a_new_one_and_none(opened, day):
    assert said(opened(day).tap("Gil", to="1")) == "Gil is now in group 1."
    page = opened(day)
    assert said(page.tap("Ann Lee", "Gil", to="new")).endswith("Group 3 starts at 08:20 from hole 1.")
    assert said(page.tap("Ann Lee", "Gil", to="new")).startswith("Nothing changed, because Ann Lee and Gil have been")
    assert said(page.tap("Hal", to="0")) == "Now in no group: Hal."
    assert said(page.tap("Hal", to="0")) == "Nothing changed, because they are there already."
    assert "everyone has left that group" in said(page.tap("Bob Young", to="2"))
    opened(day).tap("Hal", "Bob Young")
    assert groups(day) == ["H", "AG"]


def test_a_full_group_offers_no_room_and_takes_nobody(opened, cast):
    page = opened(day := drawn(cast, list("ABCDEFG"), days.IN_ORDER))
    assert [button["value"] for button in pages.soup(page.page).select(".room")] == ["1"]
    assert said(page.tap("A", to="2")) == "Group 2 would have 5 players. The most is 4."
    assert groups(day) == ["ABC", "DEFG"]


@pytest.mark.parametrize(
    ("sent", "why"),
    [
        ({}, "a swap needs exactly two names"),
        ({"names": ["1-1-0", "2-1-0", "3-2-0"]}, "a swap needs exactly two names"),
        ({"names": ["1-1-0", "2-1-0"]}, "each would stay where they are"),
        ({"to": "2"}, "nobody was chosen"),
        ({"names": "Ann", "to": "2"}, "could not read"),
        ({"names": "1-1-0", "to": "-1"}, "could not read"),
        ({"names": "1-1-0", "join": "3-2-0"}, "Nobody has a partner"),
    ],
)
def test_a_choice_that_makes_no_sense_changes_nothing(opened, day, sent, why):
    page = opened(day)
    assert why in said(page.client.post(f"{page.url}move/", sent, follow=True))
    assert groups(day) == ["AB", "GH"]


def test_once_there_are_scores_a_swap_says_what_it_will_do_and_waits(opened, day, cast):
    days.score(day, cast.carol, {1: [5], 3: PARS, 4: PARS})
    finish_card(card_id=days.cards(day)[1].pk, store_for=[], scorer=Scorer(cast.carol))
    page = opened(day)
    asked = page.tap("Ann Lee", "Gil")
    assert pages.texts(asked, "main strong, main li") == [
        "Swap Ann Lee and Gil?",
        "Cards 1 and 2 have scores.",
        "The scores of Ann Lee and Gil will go with them.",
        "Card 2 has been handed in, and will be open again for its group to score.",
    ]
    assert groups(day) == ["AB", "GH"]
    assert days.cards(day)[1].finished_at
    assert "Card 2 had been handed in" in said(press(page.client, asked, "main form", confirmed="on"))
    assert (groups(day), Player.objects.get(member=cast.ann).scores) == (["BG", "AH"], [5])
    assert "must stay in a group" in said(opened(day).tap("Ann Lee", to="0"))


def test_groups_that_have_not_gone_out_swap_at_once_during_play(opened, cast):
    day = drawn(cast, list("ABCDEF"))
    days.score(day, cast.carol, {1: [4]})
    opened(day).tap("C", "E")
    assert groups(day) == ["AB", "DE", "CF"]


def test_a_swap_outdates_the_printed_cards_until_it_is_undone(opened, day):
    page, desk = opened(day), f"{day.get_absolute_url()}organise/"
    page.client.post(f"{day.get_absolute_url()}rounds/1/cards/")
    done = page.tap("Ann Lee", "Gil")
    assert said(done).endswith("2 cards need printing again, under Organise.")
    assert "printing" not in said(press(page.client, done, "#swap-back"))
    assert not pages.texts(page.client.get(desk), "#changed")


def test_whole_teams_swap_in_one_round_and_two_players_change_partners_in_all(opened, cast):
    day = drawn(cast, list("ABCDEFGH"), days.IN_ORDER, pairing="betterball")
    days.add_round(day, cast.carol, cast.white)
    days.draw(day, cast.carol, number=2)
    opened(day).tap("Team 1", "Team 3")
    assert (groups(day), groups(day, 2)) == (["CDEF", "ABGH"], ["ABCD", "EFGH"])
    page = opened(day)
    assert said(page.tap("A", "E")).startswith("Now partners: A & F, B & E.")
    assert "already been swapped" in said(page.tap("A", "E"))
    assert (groups(day), groups(day, 2)) == (["CDAF", "BEGH"], ["BECD", "AFGH"])
    opened(day).tap("C", to="new")
    assert groups(day) == ["AF", "BEGH", "CD"]


def test_a_scramble_is_balanced_by_swapping_and_a_latecomer_joins_a_short_team(opened, cast):
    day = drawn(cast, [*zip("ABCDE", ("0", "10", "20", "30", "40"), strict=True)], pairing="scramble", side_size=3)
    assert pages.texts(opened(day).page, ".team") == ["Team 1 receives 2", "Team 2 receives 16"]
    assert said(opened(day).tap("A", "E")).endswith("B & E receive 10. A & C & D receive 7.")
    days.add(day, cast.carol, "Late")
    page = opened(day)
    [button] = pages.soup(page.page).select("[name=join]")
    assert button.text.strip() == "Add to team 1"
    assert said(page.tap("Late", join=button["value"])).startswith(
        "Now partners: B & E & Late. Late is now in group 1."
    )
    assert said(page.tap("Late", join=button["value"])) == "Nothing changed, because they are there already."
    days.score(day, cast.carol, {"1-3-4": [4]})
    assert "who plays it cannot change" in said(opened(day).tap("A", "B"))


def test_a_team_day_swaps_within_a_team_and_makes_a_match_from_reserves(opened, cast):
    day = days.create(cast.carol, cast.white, list("ABCDE"), "match")
    entries.arrange_sides(competition_id=day.pk, choices={1: 0, 2: 0, 3: 1, 4: 1, 5: 1}, by=cast.carol)
    opened(day).tap("A", "C", to="new")
    opened(day).tap("B", "D", to="new")
    assert said(opened(day).tap("A", "D")) == "A plays for Greens and D for Golds. Swap two players of the same team."
    opened(day).tap("D", "E")
    assert (groups(day), pages.texts(opened(day).page, ".undrawn b, .room")) == (["AC", "BE"], ["D"])
    days.score(day, cast.carol, {1: [4], 3: [5]})
    assert "can change who won each hole" in pages.text(opened(day).tap("C", "E"), "main")


def test_a_closed_competition_is_left_alone(opened, day, cast):
    page = opened(day)
    days.score(day, cast.carol, {1: PARS})
    days.close(day, cast.carol)
    assert (
        said(page.tap("Ann Lee", "Gil", confirmed="on")) == "The competition is closed. Reopen it to change anything."
    )


def test_times_saved_over_anothers_change_keep_the_group_that_they_made(opened, day):
    mine = opened(day)
    opened(day).tap("Hal", to="new")
    held_back = mine.client.post(mine.url, pages.fields(mine.page) | {"time_1": "07:30", "seat_1": "2"})
    assert "Someone changed the groups" in pages.text(held_back, "details[open] #problems")
    mine.client.post(mine.url, pages.fields(held_back))
    assert [card.tee_time for card in days.cards(day)] == [time(7, 30), time(8, 10), time(8, 20)]
    assert groups(day) == ["B", "AG", "H"]


@pytest.mark.parametrize(
    ("starts", "expected"),
    [
        ([], None),
        ([(8, 0, 1)], (8, 10, 1)),
        ([(8, 0, 1), (8, 8, 1), (8, 16, 1), (13, 0, 1)], (13, 8, 1)),
        ([(8, 0, 1), (8, 0, 10), (8, 9, 1), (8, 9, 10)], (8, 18, 1)),
        ([(9, 0, 1), (9, 0, 2), (9, 0, 4)], (9, 0, 3)),
        ([(23, 55, 1)], None),
    ],
)
def test_when_a_new_group_starts(starts, expected):
    def start(hour, minute, hole):
        return TeeStart(time(hour, minute), hole)

    assert next_start([start(*each) for each in starts], range(1, 19)) == (expected and start(*expected))


@pytest.mark.parametrize("terms", [{}, {"pairing": "foursomes"}, {"pairing": "betterball"}, {"format": "match"}])
def test_a_later_round_is_grouped_by_hand_from_nothing(opened, cast, terms):
    day = drawn(cast, list("ABCD"), days.IN_ORDER, **terms)
    days.add_round(day, cast.carol, cast.white, pairing="foursomes" if "format" in terms else "singles")
    days.score(day, cast.carol, {1: [4], "1-2": [4]})
    opened(day, 2).tap(*"ABCD", to="new")
    assert [sorted(group) for group in groups(day, 2)] == [list("ABCD")]
