"""Registering a casual round before play."""

from datetime import UTC, date, datetime

import pytest

from clubhouse.errors import Refusal
from handicaps.models import Registration, Round
from handicaps.rules.attestation import Outing, rounds_returned
from handicaps.services.markers.registering import cancel_registration
from handicaps.services.rounds import correct_round, delete_round, restore_round
from matches.services.access import Scorer
from matches.services.cards import discard_card
from matches.services.finishing import finish_card
from tests import build, pages, told
from tests.handicaps import markers
from tests.handicaps.markers import LISTED, NEEDED, OFF
from tests.matches import games


def outing(id, hour, golfer=1, day=1, course=1, needs=True):
    return Outing(id, golfer, date(2026, 5, day), course, datetime(2026, 5, 1, hour, tzinfo=UTC), needs)


@pytest.mark.parametrize(
    ("rounds", "returned"),
    [
        ([outing(7, 14)], {1: 7}),
        ([outing(7, 8)], {}),
        ([outing(7, 14, golfer=2), outing(8, 14, day=2), outing(9, 14, course=None)], {}),
        ([outing(7, 18), outing(8, 14)], {1: 8}),
        ([outing(7, 14, needs=False), outing(8, 18)], {1: 8}),
    ],
)
def test_which_round_returns_a_registration(rounds, returned):
    assert rounds_returned([outing(1, 9)], rounds) == returned


@pytest.fixture
def asked(cast):
    markers.ask_for(registration=NEEDED)


def open_for():
    return sorted(each.member.name for each in Registration.objects.open())


def test_it_takes_two_taps_from_home_and_the_round_then_counts(cast, signed_in, asked):
    build.post(cast.ann, cast.white, 95, ago=3)
    ann = signed_in(cast.ann)
    *main, button = pages.soup(ann.get("/")).select("p.main-actions")[0].select("a")
    assert [each.text for each in (*main, button)] == ["Log a round", "Start a game", "Register a round"]
    assert "Your registered round" in pages.text(pages.submit(ann, button["href"]), "#next")
    assert "registered already" in pages.text(pages.submit(ann, button["href"]))

    first, second = build.post(cast.ann, cast.white, 90, ago=0), build.post(cast.ann, cast.white, 80, ago=0)

    assert (markers.hold(first), markers.hold(second), open_for()) == (None, "unregistered", [])
    assert "Not registered" in pages.text(ann.get(f"/members/{cast.ann.pk}/rounds/"))


def test_a_club_that_does_not_ask_offers_nothing(cast, signed_in):
    assert "Register" not in pages.text(signed_in(cast.ann).get("/"))
    with pytest.raises(Refusal, match="does not ask"):
        markers.register(cast.ann, cast.white)


def test_registering_afterwards_does_not_help_and_a_round_from_before_the_rule_needs_none(cast, asked):
    played, earlier = build.post(cast.ann, cast.white, 80, ago=0), build.post(cast.ann, cast.white, 90)
    markers.register(cast.ann, cast.white)
    correct_round(round_id=played.pk, draft=build.draft(cast.ann, cast.white, 81, ago=0), by=cast.ann)
    assert (markers.hold(played), markers.hold(earlier)) == ("unregistered", None)


@pytest.mark.parametrize(("ahead", "problem"), [(-1, "cannot be past"), (8, "You can register up to")])
def test_a_date_out_of_range_is_refused(cast, signed_in, asked, ahead, problem):
    page = pages.submit(signed_in(cast.ann), "/rounds/register/", date=build.days_ago(-ahead))
    assert problem in pages.text(page, "#problems")
    assert open_for() == []


def test_it_follows_its_round_through_deleting_and_correcting(cast, asked):
    markers.register(cast.ann, cast.white)
    played = build.post(cast.ann, cast.white, 90, ago=0)
    delete_round(round_id=played.pk, by=cast.ann)
    assert open_for() == ["Ann Lee"]
    restore_round(round_id=played.pk, by=cast.ann)
    assert (open_for(), markers.hold(played)) == ([], None)
    correct_round(round_id=played.pk, draft=build.draft(cast.ann, cast.white, 90, ago=1), by=cast.ann)
    assert (open_for(), markers.hold(played)) == (["Ann Lee"], "unregistered")


def test_starting_a_card_on_the_day_registers_those_whose_rounds_could_count(cast, asked):
    games.start(cast.white, [cast.carol], ago=1)
    games.start(cast.white, [cast.carol, cast.admin, "Gil", "Hal"], "match", "foursomes")
    card = games.start(cast.white, [cast.ann, cast.bob, "Gil"])
    assert open_for() == ["Ann Lee", "Bob Young"]
    games.score(card, {"1": [5] * 18, "2": [7] * 18})
    finish_card(card_id=card.pk, store_for=[1], scorer=Scorer(cast.ann))
    assert (Round.objects.get().hold, open_for()) == (None, ["Bob Young"])


def test_those_who_are_out_with_a_card_when_the_rule_begins_are_registered(cast):
    done, under_way = games.start(cast.white, [cast.carol]), games.start(cast.white, [cast.ann, cast.bob])
    games.score(done, {"1": [5] * 18})
    finish_card(card_id=done.pk, store_for=[1], scorer=Scorer(cast.carol))
    games.score(under_way, {"1": [5] * 18, "2": [7] * 18})
    finish_card(card_id=under_way.pk, store_for=[1, 2], scorer=Scorer(cast.ann))
    games.score(games.start(cast.white, [cast.admin]), {"1": [5]})
    markers.ask_for(registration=NEEDED)
    # Bob has still to confirm his round.
    assert open_for() == sorted(["Bob Young", cast.admin.name])


def test_discarding_a_card_cancels_only_what_it_alone_registered(cast, asked):
    markers.register(cast.ann, cast.white)
    card = games.start(cast.white, [cast.ann, cast.bob, cast.carol])
    games.start(cast.white, [cast.carol])
    discard_card(card_id=card.pk, scorer=Scorer(cast.ann))
    assert open_for() == ["Ann Lee", "Carol Diaz"]


def test_changing_the_game_before_any_score_registers_or_cancels(cast, signed_in, asked):
    card = games.start(cast.white, [cast.ann, cast.bob, "Gil", "Hal"], "stroke", "foursomes")
    ann, address = signed_in(cast.ann), f"/cards/{card.pk}/change/"
    for pairing, registered in (("betterball", ["Ann Lee", "Bob Young"]), ("foursomes", [])):
        pages.submit(ann, address, pairing=pairing, shown=None)
        assert open_for() == registered


def test_it_can_be_cancelled_only_before_play(cast, asked):
    card = games.start(cast.white, [cast.ann, cast.bob])
    anns, bobs = Registration.objects.order_by("member")
    assert cancel_registration(registration_id=anns.pk, by=cast.ann)
    games.score(card, {"1": [3], "2": [9]})
    with pytest.raises(Refusal, match="card has scores"):
        cancel_registration(registration_id=bobs.pk, by=cast.bob)
    with pytest.raises(Refusal, match="too late to register"):
        markers.register(cast.ann, cast.white)
    Registration.objects.update(day=build.days_ago(1))
    with pytest.raises(Refusal, match="The day has passed"):
        cancel_registration(registration_id=bobs.pk, by=cast.bob)


def test_one_that_is_not_returned_waits_for_the_golfer_and_the_committee(cast, signed_in, asked):
    registration = markers.register(cast.ann, cast.nine)
    ann, carol = signed_in(cast.ann), signed_in(cast.carol)
    assert not pages.texts(carol.get("/decisions/rounds/"), "#registrations")
    Registration.objects.update(day=build.days_ago(2))
    assert "Return the round that you registered" in pages.text(ann.get("/"), "#waiting")
    form = pages.fields(ann.get(pages.soup(ann.get("/rounds/register/")).select_one("#registered a")["href"]))
    assert (form["date"], form["tee"]) == (str(build.days_ago(2)), str(cast.nine.pk))
    assert "Ann Lee" in pages.text(carol.get("/decisions/rounds/"), "#registrations")

    pages.submit(carol, "/decisions/rounds/", registrations=registration.pk, verdict="accepted", reason="Course closed")

    assert (open_for(), told.only(cast.ann).detail) == ([], "Course closed")
    pages.submit(carol, "/decisions/rounds/decided/", registrations=registration.pk, reason="It was open")
    assert (open_for(), told.unread()) == (["Ann Lee"], 0)


def test_easing_the_rule_lets_unregistered_rounds_count_and_ending_it_cancels_the_rest(cast, asked):
    played = build.post(cast.ann, cast.white, 90, ago=0)
    markers.register(cast.bob, None, ahead=2)
    markers.ask_for(registration=LISTED)
    assert (markers.hold(played), markers.attestation(played).is_outstanding, open_for()) == (None, True, ["Bob Young"])
    markers.ask_for(registration=OFF)
    assert (markers.attestation(played).is_outstanding, open_for()) == (False, [])
