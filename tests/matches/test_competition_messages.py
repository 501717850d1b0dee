"""The message after each of a competition's actions says what it did."""

import pytest
from django.test import Client

from clubhouse.wording.dates import day_name
from handicaps.models import Round, Rulebook
from matches.models import Competition
from matches.rules.game import Status
from matches.services.access import Scorer
from matches.services.competition import entries
from matches.services.finishing import finish_card
from tests import build, pages
from tests.build import PARS
from tests.matches import days


@pytest.fixture
def organiser(signed_in, cast):
    return signed_in(cast.carol)


def said(response):
    return pages.text(response, "p.notice[role=status]")


def submit(client, day, page, **changes):
    return said(pages.submit(client, day.get_absolute_url() + page, **changes))


def post(client, day, page, **values):
    return said(client.post(day.get_absolute_url() + page, values, follow=True))


@pytest.mark.parametrize("page", ["change/", "rounds/1/", "rounds/1/groups/", "entries/1/", "entries/3/"])
def test_saving_a_form_as_it_is_says_that_nothing_changed(organiser, day, page):
    assert submit(organiser, day, page).startswith("Nothing changed, because")


@pytest.mark.parametrize(
    ("page", "change", "words"),
    [
        ("change/", {"name": "Vase", "prizes": "5"}, "Changed the name and the number of prizes."),
        ("change/", {"counts_for_handicaps": None}, "The rounds will not count for handicaps."),
        ("change/", {"entries_open": None}, "Members cannot enter themselves."),
        ("rounds/1/", {"abandoned": "on"}, "The round is left out of the result."),
        (
            "rounds/1/",
            {"part": "back"},
            "Changed which holes are played. Group 1 starts at 08:00 from hole 10. "
            "Group 2 starts at 08:10 from hole 10.",
        ),
        ("rounds/1/groups/", {"seat_1": "2"}, "Ann Lee is now in group 2."),
        (
            "rounds/1/groups/",
            {"seat_1": "", "time_2": "09:00"},
            "Now in no group: Ann Lee. Group 2 starts at 09:00 from hole 1.",
        ),
        ("entries/3/", {"handicap": "9"}, "Gil's handicap index here is 9.0, not 0.0."),
        ("entries/3/", {"guest_name": "Gill"}, "Gil is now called Gill."),
        ("entries/3/", {"remove": ""}, "Gil's entry is taken out."),
        ("entries/add/", {}, "Nobody was added, because no member was ticked and no guest was typed."),
        ("entries/add/", {"guests": "gil"}, "Nobody was added. 1 already had an entry under that name."),
    ],
)
def test_a_change_is_named(organiser, day, page, change, words):
    assert submit(organiser, day, page, **change) == words


def test_a_round_is_added_and_removed(organiser, day):
    assert submit(organiser, day, "rounds/new/") == f"Round 2 is added, on {day_name(build.days_ago(-1))}."
    assert submit(organiser, day, "rounds/2/", remove="") == "Round 2 is removed."


def test_a_move_says_that_scores_went_too_only_where_there_were_some(organiser, day, cast):
    days.score(day, cast.carol, {1: [4]})
    assert submit(organiser, day, "rounds/1/groups/", seat_1="2", seat_3="1") == (
        "Ann Lee is now in group 2. Gil is now in group 1. The scores of Ann Lee went with them."
    )


def test_new_terms_say_whose_scores_moved_and_who_leads(organiser, cast):
    day = days.create(cast.carol, cast.white, [("A", "0"), ("B", "18")], "stableford", allowance=0)
    days.draw(day, cast.carol)
    days.score(day, cast.carol, {1: PARS, 2: [5, *PARS[1:]]})
    assert submit(organiser, day, "change/", allowance="100") == (
        "The terms are now Stableford · Singles · Full handicap. "
        "The score of B goes from 35 pts to 53 pts. Now in the lead: B."
    )


def test_disqualifying_a_better_ball_partner(organiser, cast):
    day = days.create(cast.carol, cast.white, list("ABCD"), "stableford", "betterball", allowance=0)
    [card] = days.draw(day, cast.carol)
    days.score(day, cast.carol, {1: [3, 3, None, *PARS[3:]], 2: [None, None, PARS[2]], 3: [5, *PARS[1:]]})
    finish_card(card_id=card.pk, store_for=[], scorer=Scorer(cast.carol))
    assert submit(organiser, day, "entries/2/", status_1="disqualified") == (
        "Marked B as disqualified. The score of A & B goes from 38 pts to 36 pts."
    )
    days.close(day, cast.carol)
    assert days.board(day) == [("1", "A & B", "36 pts"), ("2", "C & D", "35 pts")]


def test_partners_are_named_when_they_change(organiser, cast):
    day = days.create(cast.carol, cast.white, list("ABCD"), pairing="foursomes")
    assert submit(organiser, day, "entries/").startswith("Nothing changed")
    assert submit(organiser, day, "entries/", side_1="1", side_3="1") == "Now partners: A & C."
    assert submit(organiser, day, "rounds/1/draw/") == "The draw is made, with 1 group. Now partners: B & D."
    assert submit(organiser, day, "entries/1/", remove="") == "A's entry is taken out. Now with no partner: C."
    assert "Now with no partner: B and D." in submit(organiser, day, "change/", pairing="singles")


def test_a_team_day_names_teams_reserves_and_matches_that_are_undone(organiser, cast):
    day = days.create(cast.carol, cast.white, list("ABC"), "match")
    assert submit(organiser, day, "entries/", side_1="0", side_2="1", side_3="0") == (
        "Now playing for Greens: A and C. Now playing for Golds: B."
    )
    assert submit(organiser, day, "rounds/1/draw/", order="entry") == "The draw is made, with 1 match. In reserve: C."
    assert submit(organiser, day, "rounds/1/", match_pairing="greensomes") == (
        "The matches are now greensomes. Now in no group: A and B."
    )


def test_entering_and_leaving_twice(signed_in, cast):
    day, ann = days.create(cast.carol, cast.white, pairing="betterball"), signed_in(cast.ann)
    assert post(ann, day, "enter/", partner_1=cast.bob.pk) == "Your entry is in, with Bob Young."
    assert post(ann, day, "enter/", partner_1=cast.bob.pk) == "Nothing changed, because you were already entered."
    assert post(ann, day, "enter/", withdraw="") == "Your entry is taken out. Still entered: Bob Young."
    assert post(ann, day, "enter/", withdraw="") == "Nothing changed, because you were not entered."


def test_starting_closing_and_reopening_say_what_they_did(organiser, day, cast):
    assert post(organiser, day, "start/") == "Play has started, so the handicaps are fixed."
    assert post(organiser, day, "start/") == "Nothing changed, because play had already started."
    assert post(organiser, day, "reopen/") == "Nothing changed, because the competition was already open."
    days.score(day, cast.carol, {1: PARS, 2: PARS})
    assert post(organiser, day, "close/").endswith("published. 2 rounds went on the handicap records.")
    assert post(organiser, day, "close/") == "Nothing changed, because the competition was already closed."
    assert post(organiser, day, "reopen/").startswith("The competition is open.")
    assert post(organiser, day, "close/").endswith("published. No handicap record changed.")

    post(organiser, day, "reopen/")
    days.mark(day, cast.carol, 2, Status.DISQUALIFIED)
    pages.submit(organiser, f"{day.get_absolute_url()}rounds/1/groups/1/", form="#paper", **{"1_0": "5"})
    words = "published. 1 posted round was corrected. 1 round came off a handicap record."
    assert (post(organiser, day, "close/").endswith(words), Round.objects.count()) == (True, 1)


def test_closing_names_the_hole_that_a_match_is_waiting_for(organiser, cast):
    day = days.create(cast.carol, cast.white, list("AB"), "match")
    entries.arrange_sides(competition_id=day.pk, choices={1: 0, 2: 1}, by=cast.carol)
    days.draw(day, cast.carol)
    days.score(day, cast.carol, {1: PARS, 2: [*PARS[:6], None, *PARS[7:]]})
    page = organiser.get(f"{day.get_absolute_url()}close/")
    assert pages.text(page, ".notice.warning li") == "Card 1: No score for B on hole 7. A, B"


def test_switching_the_link_off_tells_its_pages_to_stop_showing_the_board(organiser, day, cast):
    days.share(day, cast.carol)
    public, url, polling = Client(), f"{day.get_absolute_url()}live/", {"HX-Request": "true"}
    public.get(f"/b/{day.key}/")
    assert "Live-Withdrawn" not in public.get(url, headers=polling)
    assert post(organiser, day, "share/", revoke="").startswith("The link is off.")
    assert post(organiser, day, "share/", revoke="") == "Nothing changed, because the link was already off."
    assert "Live-Withdrawn" in public.get(url, headers=polling)
    post(organiser, day, "delete/")
    gone = organiser.get(url, headers=polling)
    assert (gone.status_code, "Live-Withdrawn" in gone, Competition.objects.count()) == (404, True, 0)


def test_a_club_with_nine_hole_handicaps_says_so_where_one_is_typed(organiser, day):
    urls = [day.get_absolute_url() + page for page in ("entries/add/", "entries/3/")]
    assert not any("for 9 holes" in pages.text(organiser.get(url)) for url in urls)
    Rulebook.objects.update_or_create(defaults={"policy": "classic h9"})
    assert all("for 9 holes" in pages.text(organiser.get(url)) for url in urls)
