"""Most likely scores on a match card. They reach the handicap record, and never the result."""

from hashlib import sha256

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clubhouse.errors import Refusal
from handicaps.models import Round
from handicaps.rules.layout import CoursePart
from matches.models import Card, Edit, Player
from matches.rules.formats import Format
from matches.rules.game import Pairing, Terms, arrange
from matches.services.access import Scorer
from matches.services.disputes import settle, settle_late_scores
from matches.services.finishing import finish_card, reopen_card
from matches.services.posting import round_from
from matches.working.scorecard import Scorecard
from tests import build, pages
from tests.build import PARS
from tests.matches import days, games
from tests.regions import play_in

FIRST_PICKED_UP = [0, *PARS[1:]]


@pytest.fixture
def card(cast):
    play_in("usa")
    card = games.start(cast.white, [cast.ann, "Gil"], "match")
    games.score(card, {"1": FIRST_PICKED_UP, "2": FIRST_PICKED_UP})
    return card


def likely(value, **details):
    return games.edit(field="likely", value=value, **details)


def on_the_card(card):
    return Player.objects.get(card=card, position=1).likely


def on_the_record():
    return Round.objects.get().likely_scores


def finish(card):
    finish_card(card_id=card.pk, store_for=[1], scorer=Scorer(card.created_by))


def test_it_never_changes_a_result(cast):
    play_in("usa")
    members = [cast.ann, cast.bob, cast.carol, cast.admin]
    card = games.start(cast.white, members, handicaps=[0, 9, 18, 30])

    def lines(values):
        return st.lists(st.lists(values, min_size=18, max_size=18), min_size=4, max_size=4)

    def outcome():
        scorecard = Scorecard(card)
        totals = [nine["totals"] for nine in scorecard.nines()]
        return scorecard.result, scorecard.words.state(), scorecard.skins(), totals

    @settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(
        format=st.sampled_from(Format),
        pairing=st.sampled_from([Pairing.BETTERBALL, Pairing.ADDITIVE]),
        scores=lines(st.sampled_from([0, 0, 3, 4, 5, 6, 9])),
        likely_scores=lines(st.integers(2, 9)),
    )
    def check(format, pairing, scores, likely_scores):
        card.terms = Terms(format, pairing, skins="net", options=card.options)
        for player, line, place in zip(card.group, scores, arrange(pairing, 4), strict=True):
            player.scores, player.likely, (player.ball, player.side) = line, [], place
        without = outcome()
        for player, line in zip(card.group, likely_scores, strict=True):
            player.likely = line
            expected = [score or each for score, each in zip(player.scores, line, strict=True)]
            assert list(round_from(card, player).played().scores_for_record) == expected
        assert outcome() == without

    check()


def test_a_phone_sends_it_and_it_reaches_the_record(card, cast, signed_in):
    games.send(games.guest(card), card, likely(5))
    finish(card)
    assert on_the_record() == [5, *[None] * 17]
    client = signed_in(cast.ann)
    page = client.get(f"/cards/{card.pk}/?show=card-0")
    assert pages.texts(page, "[data-view=card-0] tbody tr:first-child .mark") == ["Picked up (5)", "Picked up"]
    assert "Hole 1, Ann Lee, most likely score: 5." in pages.text(client.get(f"/cards/{card.pk}/history/"))


def test_a_card_with_none_keeps_its_digest(card, cast):
    finish(card)
    as_released = repr((cast.white.pk, "whole", FIRST_PICKED_UP, []))
    assert Player.objects.get(card=card, position=1).round_digest == sha256(as_released.encode()).hexdigest()


def test_holing_out_drops_it_even_from_a_page_that_knows_nothing_of_it(card):
    phone = games.guest(card)
    games.send(phone, card, likely(5), likely(6, phone="b"))
    assert Edit.objects.unsettled().count() == 1
    games.send(phone, card, games.edit(value=6, saw=0), games.edit(value=0, saw=6))
    assert (on_the_card(card), Edit.objects.unsettled().count()) == ([None], 0)
    games.send(phone, card, likely(4))
    assert on_the_card(card) == [4]


@pytest.mark.parametrize(("pick_up_wins", "kept"), [(True, [5]), (False, [None])])
def test_it_waits_with_a_pick_up_that_is_in_dispute(cast, pick_up_wins, kept):
    play_in("usa")
    card = games.start(cast.white, [cast.ann, cast.bob])
    games.send(games.guest(card), card, games.edit(value=6), games.edit(value=0, phone="b"), likely(5, phone="b"))
    rival = Edit.objects.unsettled().get()
    settle(card_id=card.pk, shown=[rival.pk], chosen=rival.pk if pick_up_wins else None, scorer=Scorer(cast.ann))
    assert on_the_card(card) == kept


def test_one_that_arrives_after_the_finish_is_asked_about_and_corrects_the_round(card, cast, signed_in):
    finish(card)
    games.send(games.guest(card), card, likely(5))
    assert "Ann Lee, most likely score, hole 1" in pages.text(signed_in(cast.ann).get(f"/cards/{card.pk}/"), ".dispute")
    assert on_the_record() is None
    settle_late_scores(card_id=card.pk, shown=[Edit.objects.unsettled().get().pk], accept=True, scorer=Scorer(cast.ann))
    assert on_the_record()[0] == 5


def test_a_disputed_score_does_not_take_it_away(card):
    phone = games.guest(card)
    games.send(phone, card, likely(5))
    seen = {"seen_version": Card.objects.get().version, "phone": "c"}
    games.send(phone, card, games.edit(value=0, phone="b"))
    # A phone that holes out clears the most likely score as well.
    late = [games.edit(value=6, saw=0) | seen, likely(None, saw=5) | seen]
    days.send(card, *late)
    assert (on_the_card(card), [each.field for each in Edit.objects.unsettled()]) == ([5], ["scores"])
    rival = Edit.objects.unsettled().get()
    settle(card_id=card.pk, shown=[rival.pk], chosen=rival.pk, scorer=Scorer(card.created_by))
    assert on_the_card(card) == [None]


@pytest.mark.parametrize(
    ("correction", "kept"),
    [
        ({"slot": 5, "value": 9}, [5, 6]),
        ({"slot": 1, "value": 7}, [5, None]),
        ({"slot": 1, "value": 7, "field": "likely"}, [5, 7]),
        ({"slot": 0, "value": None, "field": "likely"}, [None, 6]),
    ],
)
def test_correcting_the_card_keeps_one_that_was_given_on_the_round(card, cast, signed_in, correction, kept):
    days.send(card, games.edit(slot=1, value=0), likely(5))
    finish(card)
    pages.submit(signed_in(cast.ann), f"{Round.objects.get().get_absolute_url()}edit/", "#round-form", m2="6")
    reopen_card(card_id=card.pk, scorer=Scorer(cast.ann))
    days.send(card, games.edit(**correction))
    finish(card)
    assert on_the_record() == [*kept, *[None] * 16]


def test_one_that_was_given_on_the_round_is_among_the_scores_to_post(cast, signed_in):
    play_in("usa")
    competition = days.create(cast.carol, cast.white, [cast.ann], "stableford")
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: FIRST_PICKED_UP})
    days.close(competition, cast.carol)
    pages.submit(signed_in(cast.ann), f"{Round.objects.get().get_absolute_url()}edit/", "#round-form", m1="5")
    assert [(row["likely_scores"], row["adjusted"]) for row in build.export("scores-to-post")] == [("h1=5", "73")]


def test_an_impossible_one_or_one_for_a_card_that_takes_none_is_refused(cast):
    before = games.start(cast.white, [cast.ann, cast.bob], ago=3)
    play_in("usa", since=build.days_ago(1))
    since = games.start(cast.white, [cast.ann, cast.bob])
    answers = [games.send(games.guest(card), card, likely(value)) for card, value in ((before, 5), (since, 1))]
    assert [list(answer.json()["refused"].values()) for answer in answers] == [
        ["This card takes no most likely scores, so a pick-up counts as the hole's limit."],
        ["A most likely score is from 2 to 30."],
    ]


def test_the_plain_form_takes_it_and_drops_it(card, cast, signed_in):
    client, hole = signed_in(cast.ann), f"/cards/{card.pk}/?show=hole-1"
    assert [name for name in pages.fields(client.get(hole), "#hole") if name.startswith("likely")] == ["likely_1_1"]
    page = pages.submit(client, hole, "#hole", likely_1_1="5")
    assert "Ann Lee's most likely score for hole 2 is only for a hole that was picked up." in pages.text(
        page, "#problems"
    )
    pages.submit(client, hole, "#hole", scores_1="x", likely_1_1="5")
    assert on_the_card(card) == [None, 5]
    pages.submit(client, hole, "#hole", scores_1="6")
    assert on_the_card(card) == [None, None]


def test_the_finish_page_asks_about_each_pick_up_of_a_member(cast, signed_in):
    play_in("usa")
    card = games.start(cast.white, [cast.ann, "Gil"], part=CoursePart.BACK)
    games.score(card, dict.fromkeys("12", (4, 0, 3, 5, 0, 4, 3, 4, 5)))
    client, url = signed_in(cast.ann), f"/cards/{card.pk}/finish/"
    page = client.get(url)
    assert pages.texts(page, ".likely .fw-bold, .likely label") == ["Ann Lee", "Hole 11 par 4", "Hole 14 par 4"]
    assert "add 1 from within 5 feet on the green" in pages.text(page, ".likely")

    page = pages.submit(client, url, likely_1_1="5", likely_1_4="99", store=None)
    assert pages.texts(page, "#problems li") == ["Ann Lee's most likely score for hole 14 must be from 2 to 30."]
    assert (pages.fields(page)["likely_1_1"], "store" in pages.fields(page)) == ("5", False)
    assert (Card.objects.get().finished_at, on_the_card(card)) == (None, [])
    pages.submit(client, url, likely_1_1="5")
    assert on_the_record() == [None, 5, *[None] * 7]


def test_the_finish_page_replaces_no_answer_that_it_had_not_shown(card, cast, signed_in):
    client, url = signed_in(cast.ann), f"/cards/{card.pk}/finish/"
    drawn = pages.fields(client.get(url))
    games.send(games.guest(card), card, likely(6))
    page = client.post(url, drawn | {"likely_1_0": "5"}, follow=True)
    assert "Ann Lee, most likely score, hole 1: two phones disagree" in pages.text(page, ".dispute")
    assert Card.objects.get().finished_at is None


def test_one_nine_of_a_card_takes_its_own(cast):
    play_in("usa")
    card = games.start(cast.white, [cast.ann, "Gil"])
    games.score(card, {"1": [None] * 9 + FIRST_PICKED_UP[:9]})
    games.send(games.guest(card), card, likely(5, slot=9))
    finish(card)
    assert on_the_record() == [5, *[None] * 8]


def test_a_paper_card_and_a_logged_round_bring_theirs_to_a_competition(cast, signed_in):
    play_in("usa")
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob], "stableford")
    [card] = days.draw(competition, cast.carol)
    organiser, paper = signed_in(cast.carol), f"/competitions/{competition.pk}/rounds/1/groups/1/"
    holes = {f"1_{slot}": score or "x" for slot, score in enumerate(FIRST_PICKED_UP)}
    pages.submit(organiser, paper, "#paper", **holes, likely_1_0="6", hand_in=None)
    logged = {f"h{number}": score or "x" for number, score in enumerate(FIRST_PICKED_UP, 1)}
    pages.submit(signed_in(cast.bob), "/rounds/new/", "#round-form", **logged, m1="3", which_card=card.group[1].pk)
    pages.submit(organiser, paper, "#paper", likely_1_0="5")
    days.close(competition, cast.carol)
    assert [each.likely_scores[0] for each in Round.objects.order_by("member")] == [5, 3]
    assert days.board(competition, "score") == [("34 pts",), ("34 pts",)]


def test_it_survives_an_export_and_an_import_of_cards(card):
    games.send(games.guest(card), card, likely(5))
    rows, text = build.export("cards"), build.export_text("cards")
    assert [(row["h1"], row["likely_scores"]) for row in rows] == [("x", "5" + " ." * 17), ("x", "")]
    Card.objects.all().delete()
    with pytest.raises(Refusal, match="Hole 2 has a most likely score, but was not picked up"):
        build.load("cards", text.replace("5 . .", ". 5 ."))
    build.load("cards", text)
    assert [row["likely_scores"] for row in build.export("cards")] == [row["likely_scores"] for row in rows]
