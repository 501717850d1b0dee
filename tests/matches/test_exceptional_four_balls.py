"""A four-ball's rounds, where only an exceptional score counts."""

from decimal import Decimal

import pytest

from clubhouse.models import Tee
from handicaps.models import Round
from handicaps.rules.four_ball import FourBallCard, FourBallOutcome, score_four_ball
from handicaps.rules.sameness import RoundLikeness
from handicaps.services.sameness import rounds_like
from matches.models import Player
from matches.services.competition.closing import reopen_competition
from matches.services.posting import why_no_round
from tests import build, pages
from tests.build import PARS
from tests.matches import days, games
from tests.regions import play_in


@pytest.mark.parametrize(
    ("own", "partners", "pair", "counted", "total", "outcome", "adjusted"),
    [
        ("333333222000000000", "000000000333222210", 42, 10, "35.5", FourBallOutcome.TOTAL_TOO_LOW, None),
        ("333333322200000000", "000000000033322221", 45, 10, "38.5", FourBallOutcome.EXCEPTIONAL, 83),
        ("333332222222222222", "000000000000000000", 41, 18, "41", FourBallOutcome.PAIR_TOO_LOW, None),
        ("333333222222222222", "333333222222222222", 42, 18, "42", FourBallOutcome.EXCEPTIONAL, 80),
        ("333333330000000000", "000000002222222222", 44, 8, "39", FourBallOutcome.TOO_FEW_HOLES, None),
        ("333333333111111110", "000000000222222221", 44, 9, "40", FourBallOutcome.EXCEPTIONAL, 82),
        ("333333222200000000", "000000000033331111", 42, 10, "36", FourBallOutcome.EXCEPTIONAL, 86),
    ],
)
def test_the_rule(own, partners, pair, counted, total, outcome, adjusted):
    """Each digit is a hole's points, off a handicap of 14 on a par of 72."""
    points = tuple(map(int, own))
    score = score_four_ball(FourBallCard(72, 14, (), points, tuple(map(int, partners)), points))
    assert (score.pair_points, len(score.counted), score.total) == (pair, counted, Decimal(total))
    assert (score.outcome, score.adjusted) == (outcome, adjusted)


# Ann's course handicap of 14 plays as 12. She pars the first ten holes, for 3 points each, and then picks up.
ANNS = [*PARS[:10], *[0] * 8]
# Bob plays off scratch. He birdies the 11th, pars the next six and bogeys the last, for 16 points.
BOBS = [*[0] * 10, PARS[10] - 1, *PARS[11:17], PARS[17] + 1]


def four_ball(cast, format="stableford", anns=ANNS, bobs=BOBS, region="gbi", index="14.0", **terms):
    play_in(region)
    days.give_handicap(cast.ann, index)
    days.give_handicap(cast.bob, "0.0")
    competition = days.create(cast.carol, cast.white, [cast.ann, cast.bob], format, "betterball", **terms)
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: anns, 2: bobs})
    return competition


def posted():
    return [(each.member.name, each.total, each.scores) for each in Round.objects.all()]


def correct(competition, cast, ball, slot, value):
    reopen_competition(competition_id=competition.pk, by=cast.carol)
    days.send(days.cards(competition)[0], games.edit(ball, slot, value))
    days.close(competition, cast.carol)


def test_closing_posts_the_exceptional_score_and_every_page_says_why(cast, signed_in):
    competition = four_ball(cast)
    organiser, close = signed_in(cast.carol), f"/competitions/{competition.pk}/close/"
    preview = organiser.get(close)
    assert "1 round counts for handicaps" in pages.text(preview, "main")
    assert pages.texts(preview, "#four-balls li") == ["Ann Lee, with an adjusted score of 80"]
    message = pages.text(organiser.post(close, follow=True), "main")
    assert (
        "1 round went on a handicap record. 1 four-ball round was not posted, because it is not exceptional." in message
    )
    assert posted() == [("Ann Lee", 80, [])]

    page = organiser.get(Round.objects.get().get_absolute_url())
    assert pages.texts(page, ".steps .sum")[:2] == ["30 + 7 × 1.5 + 1 × 1 = 41.5", "72 + 14 + 36 − 42 = 80"]
    assert "The pair scored 46 points" in pages.text(page, "main")
    anns, bobs = pages.texts(organiser.get(days.cards(competition)[0].get_absolute_url()), "#rounds > ul > li")
    assert anns.startswith("Ann Lee: the round is stored. It is an exceptional four-ball score, worth 41.5 points")
    assert bobs.startswith("Bob Young: not stored. This player's score counted on 8 holes, and an exceptional")


@pytest.mark.parametrize("format", ["stroke", "bogey", "maximum"])
def test_any_format_against_the_course_is_judged_in_points(cast, format):
    days.close(four_ball(cast, format), cast.carol)
    assert posted() == [("Ann Lee", 80, [])]


def test_the_holes_that_counted_are_scored_again_off_the_full_handicap(cast):
    # The 13th and 14th give Ann no stroke off 12, and one each off 14.
    days.close(four_ball(cast, anns=[*PARS[:10], 0, 0, *PARS[12:14], 0, 0, 0, 0]), cast.carol)
    score = Round.objects.get().four_ball_score
    assert (score.pair_points, score.own_points, score.total, score.adjusted) == (46, 36, Decimal("44.5"), 77)


def test_australia_takes_the_daily_handicap(cast):
    days.close(four_ball(cast, region="australia", index="30.0"), cast.carol)
    # For a woman it is 30.0 * 0.93 * 1.0483, which is 29.2.
    assert Round.objects.get().four_ball_score.card.course_handicap == 29


def test_a_competitions_limit_is_no_part_of_the_full_handicap(cast):
    days.close(four_ball(cast, index="20.0", handicap_limit=14), cast.carol)
    score = Round.objects.get().four_ball_score
    # Off 20 she has two strokes on each of the first two holes.
    assert (score.pair_points, score.card.course_handicap, score.own_points, score.adjusted) == (46, 20, 32, 84)


def test_a_leagues_handicaps_put_no_total_on_the_record(cast):
    for member, score in ((cast.ann, 100), (cast.bob, 72)):
        build.post_daily(member, cast.white, [score] * 5)
    competition = four_ball(cast, policy="league")
    days.close(competition, cast.carol)
    [card] = days.cards(competition)
    assert not Round.objects.filter(source=Round.Source.CARD).exists()
    assert "this competition had a system of its own" in why_no_round(card, card.group[0])


def test_correcting_the_tee_leaves_one_total_on_the_record_and_among_the_scores_to_post(cast, signed_in):
    competition = four_ball(cast)
    days.close(competition, cast.carol)
    Tee.objects.filter(pk=cast.white.pk).update(slope=140)
    address = f"/courses/tees/{cast.white.pk}/correct/?since={build.days_ago(0)}"
    pages.submit(signed_in(cast.carol), address, "main form[method=post]")
    assert [(each.slope, each.total) for each in Round.objects.all()] == [(140, 80)]
    assert [(row["slope"], row["adjusted"]) for row in build.export("scores-to-post")] == [("140", "80")]


def test_a_correction_to_the_partners_score_corrects_removes_and_restores_the_round(cast):
    competition = four_ball(cast)
    days.close(competition, cast.carol)
    correct(competition, cast, "2", 11, PARS[11] + 1)
    assert posted() == [("Ann Lee", 81, [])]
    correct(competition, cast, "2", 10, 0)
    assert posted() == [("Ann Lee", 82, [])]
    correct(competition, cast, "2", 12, 0)
    assert posted() == []
    correct(competition, cast, "2", 12, PARS[12])
    assert (posted(), Round.with_deleted.count()) == ([("Ann Lee", 82, [])], 1)
    changes = Round.objects.get().changes.count()
    correct(competition, cast, "2", 12, PARS[12])
    assert Round.objects.get().changes.count() == changes


def test_closing_again_first_says_whose_round_comes_off(cast, signed_in):
    competition = four_ball(cast)
    organiser, close = signed_in(cast.carol), f"/competitions/{competition.pk}/close/"
    days.close(competition, cast.carol)
    reopen_competition(competition_id=competition.pk, by=cast.carol)
    assert not pages.texts(organiser.get(close), "#coming-off")
    days.mark(competition, cast.carol, 2, "disqualified")
    assert pages.text(organiser.get(close), "#coming-off") == (
        "1 round that was posted no longer counts, and will come off the record of Ann Lee."
    )
    days.close(competition, cast.carol)
    reopen_competition(competition_id=competition.pk, by=cast.carol)
    assert not pages.texts(organiser.get(close), "#coming-off")


def test_a_disqualified_partners_points_do_not_help(cast):
    competition = four_ball(cast)
    days.mark(competition, cast.carol, 2, "disqualified")
    days.close(competition, cast.carol)
    assert posted() == []


def test_the_round_that_the_player_logged_counts_once(cast):
    competition = four_ball(cast)
    # She holed out where the card has pick-ups, so her own total is nowhere near the one that is worked out.
    own_card = [*PARS[:10], *(par + 4 for par in PARS[10:])]
    logged = build.post(cast.ann, cast.white, own_card, ago=0)
    days.close(competition, cast.carol)
    assert posted() == [("Ann Lee", 80, [])]
    [match] = rounds_like(build.draft(cast.ann, cast.white, own_card, ago=0))
    assert match.likeness is RoundLikeness.HOLES_LEFT_OPEN
    assert "1 already there" in build.load("rounds", build.export_text("rounds"))
    correct(competition, cast, "1", 0, 0)
    correct(competition, cast, "1", 1, 0)
    assert list(Round.objects.all()) == [logged]


def test_correcting_the_total_by_hand_drops_the_working(cast, signed_in):
    days.close(four_ball(cast), cast.carol)
    client, form = signed_in(cast.ann), f"{Round.objects.get().get_absolute_url()}edit/"
    pages.submit(client, form, "#round-form", putts="30")
    assert Round.objects.get().four_ball
    page = pages.submit(client, form, "#round-form", score="85")
    assert "No longer worked out from a four-ball" in pages.text(page, ".history")
    assert "The pair scored" not in pages.text(page, "main")


def test_what_cannot_be_exceptional_says_so(cast):
    competition = four_ball(cast)
    [card] = days.cards(competition)
    card.group[0].handicap = None
    casual = games.start(cast.white, [cast.ann, cast.bob, "Gil", "Hal"], "stableford", "betterball")
    nine = days.create(cast.carol, cast.nine, [cast.ann, cast.bob], "stableford", "betterball")
    assert [why_no_round(each, each.group[0]) for each in (card, casual, *days.draw(nine, cast.carol))] == [
        "An exceptional four-ball score needs a handicap, and this player had none.",
        "This club counts a four-ball only for an exceptional score in a competition.",
        "An exceptional four-ball score needs a round of 18 holes.",
    ]
    assert not Player.objects.exclude(round=None)
