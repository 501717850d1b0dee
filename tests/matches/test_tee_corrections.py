"""A tee's slope was typed as 113 and is really 140. "Correct past rounds" reaches the cards that copied it."""

from dataclasses import replace

import pytest

from clubhouse.models import Tee
from handicaps.models import Round
from handicaps.services import corrections
from handicaps.services.corrections import plan_correction
from matches.models import Card
from matches.rules.result import play
from matches.services.access import Scorer
from matches.services.competition import closing
from matches.services.finishing import answer_for_round, finish_card, reopen_card
from matches.working.history import event_in_words
from tests import build, pages
from tests.build import PARS
from tests.matches import days, games


@pytest.fixture
def correct(cast, signed_in):
    """Corrects the tee and its copies through the page, and returns what the page said first."""

    def through_the_page(ago=0):
        Tee.objects.filter(pk=cast.white.pk).update(slope=140)
        client, url = signed_in(cast.carol), f"/courses/tees/{cast.white.pk}/correct/?since={build.days_ago(ago)}"
        preview = pages.text(client.get(url), "main")
        pages.submit(client, url, "main form[method=post]")
        assert not plan_correction(Tee.objects.get(pk=cast.white.pk), build.days_ago(ago)).changes_anything
        return preview

    return through_the_page


@pytest.fixture
def card(cast):
    card = games.start(cast.white, [cast.ann, cast.bob], "match", handicaps=["0", "10"])
    games.score(card, {"1": PARS, "2": PARS})
    return card


def read(card):
    return Card.objects.with_players().get(pk=card.pk)


def strokes(card):
    return [line.allowance.strokes for line in play(read(card).game()).lines]


def slopes():
    return list(Round.objects.values_list("slope", flat=True))


def test_a_card_in_play_takes_the_new_strokes_and_posts_the_new_slope(card, cast, correct):
    version = read(card).version
    assert "Bob Young: 12 strokes in place of 10 strokes." in correct()
    assert (strokes(card), read(card).version) == ([0, 12], version + 1)
    assert "worked the strokes out again" in event_in_words(card.events.last())
    finish_card(card_id=card.pk, store_for=[1, 2], scorer=Scorer(cast.carol))
    assert slopes() == [140, 140]


def test_a_finished_card_keeps_its_result_and_its_waiting_round_takes_the_new_slope(card, cast, correct):
    finish_card(card_id=card.pk, store_for=[1, 2], scorer=Scorer(cast.ann))
    assert "its strokes and result stand" in correct()
    assert (strokes(card), slopes()) == ([0, 10], [140])
    answer_for_round(card_id=card.pk, position=2, version=read(card).version, store=True, by=cast.bob)
    assert slopes() == [140, 140]


def test_a_reopened_card_posts_the_new_slope_and_can_be_corrected_in_full(card, cast, correct):
    finish_card(card_id=card.pk, store_for=[], scorer=Scorer(cast.carol))
    correct()
    reopen_card(card_id=card.pk, scorer=Scorer(cast.carol))
    finish_card(card_id=card.pk, store_for=[2], scorer=Scorer(cast.carol))
    assert (strokes(card), slopes()) == ([0, 10], [140])
    reopen_card(card_id=card.pk, scorer=Scorer(cast.carol))
    correct()
    assert (strokes(card), read(card).group[1].corrected_figures) == ([0, 12], {})


def test_moving_to_another_tee_forgets_the_correction(card, cast, correct, signed_in):
    finish_card(card_id=card.pk, store_for=[], scorer=Scorer(cast.carol))
    correct()
    red = build.tee("Heath", "Red", "70.0", 120)
    pages.submit(signed_in(cast.carol), f"/cards/{card.pk}/change/", tee_2=red.pk)
    assert [player.layout_for_record.rating.slope for player in read(card).group] == [140, 120]


def test_earlier_and_imported_cards_are_left(card, cast, correct):
    earlier, imported = (games.start(cast.white, [cast.ann]) for _ in range(2))
    Card.objects.filter(pk=earlier.pk).update(played_on=build.days_ago(2))
    Card.objects.filter(pk=imported.pk).update(imported=True)
    assert "1 match card" in correct(ago=1)
    assert [read(each).group[0].slope for each in (card, earlier, imported)] == [140, 113, 113]


@pytest.fixture
def medal(cast):
    days.give_handicap(cast.bob, "10")
    competition = days.create(cast.carol, cast.white, [cast.bob, "Gil"], allowance=100)
    days.draw(competition, cast.carol, replace(days.IN_TWOS, group_size=1))
    days.score(competition, cast.carol, {1: PARS, 2: PARS})
    return competition


def test_an_open_competition_is_worked_out_again_even_on_a_card_that_is_handed_in(medal, cast, correct):
    finish_card(card_id=days.cards(medal)[0].pk, store_for=[], scorer=Scorer(cast.carol))
    assert days.board(medal, "score")[0] == ("−10",)
    correct()
    assert days.board(medal, "score")[0] == ("−12",)
    days.close(medal, cast.carol)
    assert slopes() == [140]


def test_a_closed_competition_keeps_its_result(medal, cast, correct):
    days.close(medal, cast.carol)
    correct()
    closing.reopen_competition(competition_id=medal.pk, by=cast.carol)
    days.close(medal, cast.carol)
    assert (days.board(medal, "score")[0], slopes()) == (("−10",), [140])


def test_a_corrected_par_reaches_the_groups_on_other_tees(cast, correct):
    red = build.tee("Heath", "Red", "72.0", 113)
    day = days.create(cast.carol, cast.white, [cast.bob, cast.ann], womens_tee=red, allowance=100)
    days.draw(day, cast.carol, replace(days.IN_TWOS, group_size=1))
    days.score(day, cast.carol, {1: [4]})
    cast.white.holes.filter(number=1).update(par=3)
    assert "The lowest par in the field changes" in correct()
    assert [sum(card.field_pars) for card in days.cards(day)] == [71, 71]


@pytest.mark.parametrize(("finishes", "plans_made", "then"), [(False, 1, [0, 12]), (True, 2, [0, 10])])
def test_play_goes_on_while_a_correction_is_planned(card, cast, monkeypatch, finishes, plans_made, then):
    """A score changes nothing that the correction writes. A finished game's strokes stand, so it is planned again."""
    Tee.objects.filter(pk=cast.white.pk).update(slope=140)
    tee, today, plans = Tee.objects.get(pk=cast.white.pk), build.days_ago(0), []
    seen = plan_correction(tee, today).fingerprint

    def plan_and_play(*arguments):
        plans.append(plan_correction(*arguments))
        if len(plans) == 1 and finishes:
            finish_card(card_id=card.pk, store_for=[], scorer=Scorer(cast.carol))
        elif len(plans) == 1:
            games.score(card, {"1": [2]}, field="putts")
        return plans[-1]

    monkeypatch.setattr(corrections, "plan_correction", plan_and_play)
    corrections.apply_correction(tee=tee, since=today, fingerprint=seen, by=cast.carol)
    assert (len(plans), strokes(card)) == (plans_made, then)
    assert [player.layout_for_record.rating.slope for player in read(card).group] == [140, 140]
    assert read(card).group[0].putts[:1] == ([] if finishes else [2])
