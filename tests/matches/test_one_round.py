"""One round on a match card, a competition's card and "Log a round" makes one record."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing as closing_connection
from itertools import permutations
from threading import Barrier

import pytest
from django.db import connection

from clubhouse.errors import Refusal
from clubhouse.services.distinct_pairs import remember_as_distinct
from handicaps.models import Round, Standing
from handicaps.rules.layout import CoursePart
from handicaps.services.arrivals import AlreadyHere, log_round
from handicaps.services.duplicates import rounds_stored_twice
from handicaps.services.standings import recalculate
from matches.models import Competition, Edit
from matches.rules.game import Status
from matches.services.access import Scorer
from matches.services.competition import closing
from matches.services.finishing import finish_card, reopen_card
from tests import build
from tests.build import PARS
from tests.matches import days, games
from tests.pages import fields, soup, submit, text, texts

BOGEYS = [par + 1 for par in PARS]
CONCEDED = [0, *BOGEYS[1:16]]
NEW = "/rounds/new/"


def record(who):
    """Their rounds' totals, having checked that the stored standing is what a replay gives."""
    figures = Standing.objects.filter(member=who).values_list("handicap", "rounds")
    stored = figures.first()
    recalculate(stale_only=False)
    assert figures.first() == stored
    return [each.gross for each in Round.objects.filter(member=who)]


def side_match(cast, scores=CONCEDED, by=None, **terms):
    card = games.start(cast.white, [cast.ann, cast.bob], format="match", **terms)
    games.score(card, {"1": scores, "2": PARS[: len(scores)]})
    finish(card, by or cast.ann)
    return card


def finish(card, by, store_for=(1,)):
    finish_card(card_id=card.pk, store_for=store_for, scorer=Scorer(by))


def correct(card, by, slot, old, new):
    reopen_card(card_id=card.pk, scorer=Scorer(by))
    days.send(card, games.edit("1", slot, new, saw=old))


def play_and_close(day, cast, scores=BOGEYS):
    days.score(day, cast.carol, {1: scores})
    days.close(day, cast.carol)


def reopen(day, cast):
    closing.reopen_competition(competition_id=day.pk, by=cast.carol)


def log(draft):
    try:
        return log_round(draft=draft, by=draft.member)
    except AlreadyHere as asked:
        return log_round(draft=draft, by=draft.member, answer=asked.likely_answer)


@pytest.mark.parametrize("order", list(permutations(["side", "medal", "typed", "file"]))[::2], ids="-".join)
def test_every_way_in_any_order_leaves_the_competitions_card(day, cast, order):
    ways = {
        "side": lambda: side_match(cast, [0, *BOGEYS[1:]]),
        "medal": lambda: play_and_close(day, cast),
        "typed": lambda: log(build.draft(cast.ann, cast.white, BOGEYS, ago=0)),
        "file": lambda: build.load(
            "rounds", f"member,date,course,tee,score\nAnn Lee,{build.days_ago(0)},Heath,White,90"
        ),
    }
    for way in order:
        ways[way]()
    assert record(cast.ann) == [90]
    assert Round.objects.get().card_player.card.stage_id


def test_a_total_that_was_said_to_be_another_round_than_the_side_match_leaves_two_rounds(day, cast):
    side_match(cast, [0, *BOGEYS[1:]])
    build.load("rounds", f"member,date,course,tee,score\nAnn Lee,{build.days_ago(0)},Heath,White,90")
    remember_as_distinct(Round, [tuple(Round.objects.values_list("pk", flat=True))])
    play_and_close(day, cast)
    assert record(cast.ann) == [None, 90]


@pytest.mark.parametrize("side_first", [True, False])
def test_a_side_match_and_the_medal_stay_one_round_through_corrections(day, cast, side_first):
    side = side_match(cast) if side_first else None
    play_and_close(day, cast)
    side = side or side_match(cast)
    correct(side, cast.ann, 1, 5, 9)
    finish(side, cast.ann)
    assert record(cast.ann) == [90]

    reopen(day, cast)
    days.send(days.cards(day)[0], games.edit("1", 2, 3, saw=4))
    days.close(day, cast.carol)
    assert record(cast.ann) == [89]

    reopen(day, cast)
    days.mark(day, cast.carol, 1, Status.DISQUALIFIED)
    closed = closing.close_competition(competition_id=day.pk, by=cast.carol)
    assert (closed.taken_off, closed.left_to_copies) == (0, 1)
    assert (record(cast.ann), Round.objects.get().scores[:3]) == ([None], [0, 9, 4])

    reopen(day, cast)
    days.mark(day, cast.carol, 1, Status.PLAYING)
    days.close(day, cast.carol)
    assert record(cast.ann) == [89]


def test_a_side_card_that_is_taken_off_leaves_the_medal_and_does_not_come_back(day, cast):
    side = side_match(cast)
    play_and_close(day, cast)
    reopen_card(card_id=side.pk, scorer=Scorer(cast.ann))
    finish(side, cast.ann, store_for=())
    assert record(cast.ann) == [90]
    reopen(day, cast)
    days.mark(day, cast.carol, 1, Status.DISQUALIFIED)
    days.close(day, cast.carol)
    assert record(cast.ann) == []


def test_a_typed_round_comes_back_when_its_card_is_taken_off(cast):
    build.post(cast.ann, cast.white, 90, ago=0)
    side = side_match(cast, BOGEYS)
    assert Round.objects.get().scores == BOGEYS
    reopen_card(card_id=side.pk, scorer=Scorer(cast.ann))
    finish(side, cast.ann, store_for=())
    assert (record(cast.ann), Round.objects.get().total) == ([90], 90)


def test_two_nines_give_way_to_the_eighteen_and_both_come_back(day, cast):
    for part in (CoursePart.FRONT, CoursePart.BACK):
        build.post(cast.ann, cast.white, BOGEYS[:9], ago=0, part=part)
    play_and_close(day, cast)
    assert record(cast.ann) == [90]
    reopen(day, cast)
    days.mark(day, cast.carol, 1, Status.DISQUALIFIED)
    days.close(day, cast.carol)
    assert record(cast.ann) == [45, 45]


def test_two_rounds_of_one_competition_are_two_however_alike(day, cast):
    days.add_round(day, cast.carol, cast.white)
    days.draw(day, cast.carol, number=2)
    days.score(day, cast.carol, {1: BOGEYS}, number=2)
    side_match(cast)
    play_and_close(day, cast)
    assert record(cast.ann) == [90, 90]
    assert rounds_stored_twice() == []


@pytest.mark.parametrize(("logged", "expected"), [(90, [90]), (91, [90]), (101, [101, 90])])
def test_closing_asks_about_a_logged_round_with_the_likely_answer(day, cast, signed_in, logged, expected):
    build.post(cast.ann, cast.white, logged, ago=0)
    days.score(day, cast.carol, {1: BOGEYS})
    carol, url = signed_in(cast.carol), f"/competitions/{day.pk}/close/"
    assert f"{logged} at Heath (White)" in text(carol.get(url), ".same-round")
    assert ("counts once" in text(submit(carol, url))) == (len(expected) == 1)
    assert record(cast.ann) == expected


def test_another_round_is_remembered_when_a_card_is_finished(cast, signed_in):
    build.post(cast.ann, cast.white, BOGEYS, ago=0)
    card = games.start(cast.white, [cast.ann])
    games.score(card, {"1": BOGEYS})
    submit(signed_in(cast.ann), f"/cards/{card.pk}/finish/", **{f"same_round_{card.group[0].pk}": "another"})
    for store_for in ((), (1,)):
        reopen_card(card_id=card.pk, scorer=Scorer(cast.ann))
        finish(card, cast.ann, store_for)
    assert record(cast.ann) == [90, 90]


def test_nobody_is_asked_to_confirm_a_round_that_they_have(day, cast, signed_in):
    side, ann = side_match(cast, by=cast.bob), signed_in(cast.ann)
    assert texts(ann.get("/"), "#waiting li")
    play_and_close(day, cast)
    assert not texts(ann.get("/"), "#waiting li")
    assert "on the record already. Posted by the competition" in text(ann.get(side.get_absolute_url()), "#rounds")


@pytest.mark.django_db(transaction=True)
def test_a_card_and_the_form_at_one_moment_make_one_record(cast):
    card = games.start(cast.white, [cast.ann])
    games.score(card, {"1": BOGEYS})
    drafts, together = [build.draft(cast.ann, cast.white, 90, ago=0) for _ in range(2)], Barrier(3)

    def arrive(draft):
        with closing_connection(connection):
            together.wait()
            try:
                return log_round(draft=draft, by=cast.ann) if draft else finish(card, cast.ann)
            except Refusal as refusal:
                return refusal

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(arrive, [*drafts, None]))
    assert record(cast.ann) == [90]


def typed(client, tee, scores=BOGEYS, **changes):
    """The page that comes of posting these scores."""
    values = fields(client.get(NEW)) | {"tee": tee.pk} | changes
    del values["shown"]
    return client.post(NEW, values | {f"h{n}": score for n, score in enumerate(scores, 1)}, follow=True)


def answer(client, page, **changes):
    return client.post(NEW, fields(page) | changes, follow=True)


def test_log_a_round_leads_to_the_competition_card(day, cast, signed_in):
    ann, card = signed_in(cast.ann), days.cards(day)[0]
    assert soup(ann.get(NEW)).select_one("#own-cards a")["href"] == card.get_absolute_url()
    asked = typed(ann, cast.white)
    assert text(asked, "#question legend") == "Is this your card for the Spring Cup?"
    assert "18 scores went on the card for Spring Cup. The round goes on" in text(answer(ann, asked))
    # With another key, as from a second tab.
    assert "has those scores already" in text(answer(ann, typed(ann, cast.white)))
    assert (games.scores(card)[0], Edit.objects.count(), record(cast.ann)) == (BOGEYS, 18, [])
    assert Competition.objects.get().started_at
    days.close(day, cast.carol)
    assert record(cast.ann) == [90]


def test_a_score_on_the_card_is_never_replaced_unseen(day, cast, signed_in):
    ann = signed_in(cast.ann)
    asked = typed(ann, cast.white)
    days.score(day, cast.carol, {1: [5, 7]})
    assert "a different score for hole 2" in text(answer(ann, asked), ".notice.success")
    assert games.scores(days.cards(day)[0])[0] == [5, 7, *BOGEYS[2:]]
    assert Edit.objects.unsettled().get().value == 5


def test_scores_for_a_finished_card_wait_to_be_accepted(day, cast, signed_in):
    ann, card = signed_in(cast.ann), days.cards(day)[0]
    days.score(day, cast.carol, {1: BOGEYS[:16]})
    finish(card, cast.bob)
    assert "2 scores that it lacks are waiting" in text(answer(ann, typed(ann, cast.white)))
    assert (games.scores(card)[0], record(cast.ann)) == (BOGEYS[:16], [])


def test_no_posts_a_casual_round_that_closing_leaves_alone(day, cast, signed_in):
    ann = signed_in(cast.ann)
    answer(ann, typed(ann, cast.white, [], method="total", score=90), which_card="none")
    assert (record(cast.ann), Edit.objects.count()) == ([90], 0)
    play_and_close(day, cast)
    assert record(cast.ann) == [90, 90]


def test_a_total_is_turned_into_the_cards_holes(day, cast, signed_in):
    ann = signed_in(cast.ann)
    days.score(day, cast.carol, {1: BOGEYS[:2]})
    page = answer(ann, typed(ann, cast.white, [], method="total", score=90))
    assert "enter the holes that make up your 90" in text(page)
    assert [fields(page)[name] for name in ("method", "h2", "h3")] == ["holes", "5", ""]
    holes = {f"h{number}": score for number, score in enumerate(BOGEYS, 1)}
    assert "16 scores went on the card" in text(answer(ann, page, **holes))
    assert record(cast.ann) == []


def test_no_is_chosen_where_the_course_or_the_scores_do_not_fit(day, cast, signed_in):
    ann = signed_in(cast.ann)
    assert fields(typed(ann, cast.nine, BOGEYS[:9]))["which_card"] == "none"
    days.score(day, cast.carol, {1: PARS})
    assert fields(typed(ann, cast.white))["which_card"] == "none"


def test_the_second_round_of_the_day_is_offered_once_the_first_is_full(day, cast, signed_in):
    days.add_round(day, cast.carol, cast.white)
    [second] = days.draw(day, cast.carol, number=2)
    days.score(day, cast.carol, {1: PARS})
    ann = signed_in(cast.ann)
    answer(ann, typed(ann, cast.white))
    assert games.scores(second)[0] == BOGEYS


def test_a_partners_scores_go_on_the_shared_ball(cast, signed_in):
    foursomes = days.create(cast.carol, cast.white, [cast.ann, cast.bob], pairing="foursomes")
    [card] = days.draw(foursomes, cast.carol)
    bob = signed_in(cast.bob)
    assert "only when you play your own ball" in text(answer(bob, typed(bob, cast.white)))
    assert (games.scores(card), record(cast.bob)) == ([BOGEYS, []], [])


def test_a_card_that_cannot_be_written_on_is_mentioned(day, cast, signed_in):
    play_and_close(day, cast)
    days.create(cast.carol, cast.white, [cast.bob])
    said = text(typed(signed_in(cast.bob), cast.white))
    assert "is closed, so this is not in its result" in said
    assert "has drawn no card for this golfer yet" in said
    assert record(cast.bob) == [90]


def test_closing_with_no_answer_holds_back_a_round_beside_a_different_total(day, cast, signed_in):
    carol, url = signed_in(cast.carol), f"/competitions/{day.pk}/close/"
    days.score(day, cast.carol, {1: BOGEYS})
    opened_before = fields(carol.get(url))
    build.post(cast.ann, cast.white, 99, ago=0)
    assert "1 round was not posted" in text(carol.post(url, opened_before, follow=True))
    assert record(cast.ann) == [99]
    reopen(day, cast)
    submit(carol, url, **{f"same_round_{days.cards(day)[0].group[0].pk}": "same"})
    assert record(cast.ann) == [90]


@pytest.mark.parametrize(("ticked", "expected"), [(False, [99]), (True, [99, 90])])
def test_a_program_that_closes_posts_beside_a_logged_round_only_despite_the_doubt(day, cast, ticked, expected):
    build.post(cast.ann, cast.white, 99, ago=0)
    days.score(day, cast.carol, {1: BOGEYS})
    days.close(day, cast.carol, despite_doubt=[days.cards(day)[0].group[0].pk] if ticked else [])
    assert record(cast.ann) == expected


def test_a_different_total_logged_after_closing_is_asked_about(day, cast, signed_in):
    play_and_close(day, cast)
    ann = signed_in(cast.ann)
    asked = typed(ann, cast.white, [], method="total", score=99)
    assert "Posted by the competition “Spring Cup”. The scores differ." in text(asked, "#question")
    assert record(cast.ann) == [90]
    answer(ann, asked)
    assert record(cast.ann) == [90, 99]


@pytest.mark.parametrize("side_first", [True, False])
def test_a_side_match_with_few_holes_putted_out_is_asked_about(day, cast, signed_in, side_first):
    side = games.start(cast.white, [cast.ann, cast.bob], format="match")
    games.score(side, {"1": [0] * 5 + BOGEYS[5:10], "2": PARS[:10]})
    if side_first:
        finish(side, cast.ann)
        days.score(day, cast.carol, {1: BOGEYS})
        client, url, player = signed_in(cast.carol), f"/competitions/{day.pk}/close/", days.cards(day)[0].group[0]
    else:
        play_and_close(day, cast)
        client, url, player = signed_in(cast.ann), f"/cards/{side.pk}/finish/", side.group[0]
    assert "Is this the round that Ann Lee has already?" in text(client.get(url), ".same-round")
    submit(client, url, **{f"same_round_{player.pk}": "same"})
    assert record(cast.ann) == [90]


@pytest.mark.parametrize("status", [Status.NO_SHOW, Status.DISQUALIFIED])
def test_no_round_is_promised_to_a_player_who_is_out(day, cast, signed_in, status):
    days.mark(day, cast.carol, 1, status)
    ann, key = signed_in(cast.ann), days.cards(day)[0].group[0].pk
    assert "only if the organiser allows it" in text(answer(ann, typed(ann, cast.white), which_card=key))
    days.close(day, cast.carol)
    assert record(cast.ann) == []
