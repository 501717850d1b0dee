"""Starting from the last game, and swapping partners afterwards."""

import pytest

from clubhouse.member_data.changes import anonymise_member, merge_members
from clubhouse.models import Course, Member, Tee
from matches.models import Card
from matches.rules.partners import line_ups_for, side_by_side
from tests import build
from tests.matches import days
from tests.matches.games import edit, guest, score, scores, send, start
from tests.pages import fields, soup, submit, text, texts

NEW = "/cards/new/"


@pytest.fixture
def ann(cast, signed_in):
    return signed_in(cast.ann)


def latest():
    return Card.objects.with_players().latest("pk")


def swap(client, card, sides):
    return client.post(f"/cards/{card.pk}/partners/", {"sides": sides}, follow=True)


def test_the_last_game_starts_again_with_todays_handicaps(ann, cast):
    red = build.tee("Orchard", "Red", "36.0", 120, build.PARS[:9], range(1, 10))
    last = start(
        red, [cast.bob, cast.ann, cast.carol, "Gil"], "match", "betterball", ["5", "5", "7", "-2"], ago=7, skins="net"
    )
    build.post_daily(cast.ann, cast.white, [92, 94, 96])
    days.draw(days.create(cast.carol, cast.white, [cast.ann, "Hal"]), cast.carol)
    page = ann.get(NEW)
    assert not soup(page).select("details[open]")
    ann.post(NEW, fields(page))
    card = latest()
    assert (card.terms, card.course, card.played_on) == (last.terms, red.course, build.days_ago(0))
    assert [(each.name, each.handicap, each.tee) for each in card.group] == [
        ("Bob Young", 5, red),
        ("Ann Lee", 18, red),
        ("Carol Diaz", 7, red),
        ("Gil", -2, red),
    ]
    assert "still in play" in text(ann.get(NEW), "#last-game")


def test_with_no_last_game_or_afresh_the_players_are_open(ann, cast):
    first = ann.get(NEW)
    start(cast.nine, [cast.ann, cast.bob])
    for page in (first, ann.get(f"{NEW}?afresh=1")):
        assert [fold["id"] for fold in soup(page).select("details[open]")] == ["players-fold"]
        assert texts(page, ".player-line") == ["Ann Lee no strokes"]


def test_somebody_who_has_left_is_left_out(ann, cast):
    start(cast.white, [cast.ann, cast.bob, "Gil", "Hal"], "match", "foursomes")
    Member.objects.filter(pk=cast.bob.pk).update(is_active=False)
    page = ann.get(NEW)
    assert "Bob Young is no longer a member, and is left out." in text(page, "#last-game")
    ann.post(NEW, fields(page))
    assert ([each.name for each in latest().group], latest().pairing) == (["Ann Lee", "Gil", "Hal"], "betterball")


def test_a_merged_player_is_the_kept_one_and_an_anonymised_one_is_left_out(ann, cast):
    robert, unrated = build.member("Robert Young"), build.tee("Gorse", "Main", None, None)
    card = start(unrated, [cast.ann, robert, cast.carol, "Gil"], "match", "betterball")
    swap(ann, card, "0-1-0-1")
    merge_members(kept=cast.bob, gone=robert, by=cast.admin)
    anonymise_member(member=cast.carol, by=cast.admin)
    page = ann.get(NEW)
    assert [fields(page)[f"player_{row}_name"] for row in (1, 2, 3, 4)] == ["Ann Lee", "Bob Young", "Gil", ""]
    assert "Carol" not in text(page) + text(ann.get(f"/cards/{card.pk}/history/"))


def test_a_tee_or_a_course_that_is_gone(ann, cast):
    old = build.tee("Orchard", "Old", "36.0", 120, build.PARS[:9], range(1, 10))
    start(old, [cast.ann])
    Tee.objects.filter(pk=old.pk).update(retired=True)
    page = ann.get(NEW)
    assert "The Old tee is retired" in text(page, "#last-game")
    assert text(page, "#course-fold .chosen") == "Orchard, Yellow"
    Course.objects.filter(name="Orchard").update(retired=True)
    page = ann.get(NEW)
    assert "Orchard is retired" in text(page, "#last-game")
    assert text(page, "#course-fold .chosen") == "Heath, White"


@pytest.mark.parametrize(("typed", "handicap"), [({}, None), ({"handicap_2": "9"}, 9)])
def test_a_guests_handicap_does_not_pass_to_whoever_replaces_them(ann, cast, typed, handicap):
    start(cast.white, [cast.ann, "Gil"], handicaps=["10", "28"])
    submit(ann, NEW, player_2_name="Bob Young", **typed)
    assert [(each.name, each.handicap) for each in latest().group] == [("Ann Lee", 10), ("Bob Young", handicap)]


def test_a_post_from_the_released_form_takes_nothing_from_the_last_game(ann, cast):
    start(cast.nine, [cast.ann, cast.carol, "Hal"], skins="net")
    players = {"player_1": cast.bob.pk, "player_2": "guest", "guest_2": "Gil", "player_3": "", "guest_3": "Stale"}
    game = {"course": cast.white.course_id, "date": build.days_ago(0), "format": "match", "pairing": "singles"}
    ann.post(NEW, players | game | {"submission": fields(ann.get(NEW))["submission"]})
    assert ([each.name for each in latest().group], latest().skins) == (["Bob Young", "Gil"], "")


@pytest.mark.parametrize(
    ("sides", "choices", "order"),
    [
        ([0, 0, 1, 1], 3, [0, 1, 2, 3]),
        ([4, 2, 2, 4], 3, [0, 3, 1, 2]),
        ([0, 1, 1], 3, [1, 2, 0]),
        ([0, 1], 0, [0, 1]),
        ([0, 0, 0, 0], 0, [0, 1, 2, 3]),
        ([0, 1, 2, 3], 0, [0, 1, 2, 3]),
    ],
)
def test_who_can_swap(sides, choices, order):
    assert (len(line_ups_for(sides)), side_by_side(sides)) == (choices, order)


def test_every_score_stays_with_its_player_even_one_not_yet_sent(ann, cast):
    card = start(cast.white, [cast.ann, cast.bob, cast.carol, "Gil"], "match", "betterball")
    score(card, {"1": [5], "2": [3], "3": [4], "4": [6]})
    phone, unsent = guest(card), edit("2", slot=1, value=7)
    assert texts(ann.get(f"/cards/{card.pk}/partners/"), ".line-ups button") == [
        "Ann Lee & Bob Young v Carol Diaz & Gil As it is now Ann & Bob 1 up after 1",
        "Ann Lee & Carol Diaz v Bob Young & Gil Bob & Gil 1 up after 1",
        "Ann Lee & Gil v Bob Young & Carol Diaz Bob & Carol 1 up after 1",
    ]
    page = swap(ann, card, "0-1-0-1")
    assert text(page, ".notice.success") == "It is now Ann Lee & Carol Diaz v Bob Young & Gil."
    assert text(page, "#standing") == "Bob & Gil 1 up after 1"
    assert send(phone, card, unsent).json()["refused"] == {}
    assert scores(card) == [[5], [3, 7], [4], [6]]
    assert "Nothing changed" in text(swap(ann, card, "0-1-0-1"), ".notice.info")
    assert "Choose who plays with whom." in text(swap(ann, card, "0-0-0-1"), ".notice.error")
    assert "Swapped partners, to make it Ann Lee & Carol Diaz v" in text(ann.get(f"/cards/{card.pk}/history/"))


def test_swapped_partners_last_through_a_change_an_export_and_the_next_game(ann, cast):
    card = start(cast.white, [cast.ann, cast.bob, cast.carol, "Gil"], "match", "betterball")
    swap(ann, card, "0-1-1-0")
    for pairing in ("foursomes", "additive"):
        submit(ann, f"/cards/{card.pk}/change/", pairing=pairing)
        assert (latest().pairing, [each.side for each in latest().group]) == (pairing, [0, 1, 1, 0])
    exported = build.export_text("cards")
    submit(ann, NEW)
    assert [each.name for each in latest().group] == ["Ann Lee", "Gil", "Bob Young", "Carol Diaz"]
    Card.objects.all().delete()
    build.load("cards", exported)
    assert [each.side for each in latest().group] == [0, 1, 1, 0]


def test_one_ball_sides_swap_only_before_they_score(ann, cast):
    card = start(cast.white, [cast.ann, cast.bob, cast.carol, "Gil"], "match", "foursomes")
    swap(ann, card, "0-1-0-1")
    score(card, {"1-3": [4], "2-4": [5]})
    assert "its scores belong to the pair" in text(ann.get(f"/cards/{card.pk}/partners/"), "#why-not")
    assert "its scores belong to the pair" in text(swap(ann, card, "0-0-1-1"), ".notice.error")
    submit(ann, f"/cards/{card.pk}/change/", pairing="greensomes")
    assert (list(latest().balls), latest().pairing, scores(card)) == (["1-3", "2-4"], "greensomes", [[4], [5], [], []])


def test_a_concession_is_taken_back_first_and_singles_have_no_partners(ann, cast):
    card = start(cast.white, [cast.ann, cast.bob, "Gil"], "match", "betterball")
    assert soup(ann.get(card.get_absolute_url())).select("#to-partners")
    ann.post(f"/cards/{card.pk}/concede/", {"side": "1"})
    assert "Take that back first." in text(swap(ann, card, "0-1-0"), ".notice.error")
    singles = start(cast.white, [cast.ann, cast.bob, "Gil", "Hal"])
    assert not soup(ann.get(singles.get_absolute_url())).select("#to-partners")
    assert "no partners to swap" in text(swap(ann, singles, "0-1-0-1"), ".notice.error")
