"""News, parring in, and how a tie was won."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matches.rules.field import RoundReturn, returns_of, standings, ties_won
from matches.rules.formats import Format
from matches.rules.game import Ball, GolfGame, Pairing, Status, Terms
from matches.rules.happenings import FeatKind, HoleCounted, Progress, feat_kind, holes_counted, lead_taken_at
from matches.rules.outlook import added_by_parring_in
from matches.rules.ranking import ScoreToRank
from matches.rules.result import play
from tests.build import PARS
from tests.handicaps.cards import layout

AGAINST_THE_COURSE = [each for each in Format if not each.head_to_head]


def played(format, pairing, *lines):
    """Each line is a course handicap and its scores. They are one side, off their full handicaps."""
    balls = [
        Ball(str(key), ("Ann",), (Fraction(handicap),), layout(), 1, tuple(scores))
        for key, (handicap, scores) in enumerate(lines)
    ]
    return play(GolfGame(Terms(Format(format), Pairing(pairing), 100), tuple(balls), field_pars=PARS))


@pytest.mark.parametrize(
    ("score", "par", "kind"),
    [
        (1, 3, FeatKind.HOLE_IN_ONE),
        (1, 4, FeatKind.HOLE_IN_ONE),
        (2, 3, FeatKind.TWO),
        (2, 4, FeatKind.EAGLE_TWO),
        (2, 5, FeatKind.ALBATROSS),
        (3, 5, FeatKind.EAGLE),
        (3, 4, FeatKind.BIRDIE),
        (3, 3, None),
        (0, 4, None),
        (None, 4, None),
    ],
)
def test_what_is_worth_telling(score, par, kind):
    assert feat_kind(score, par) is kind


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-2, 2)), min_size=1, max_size=25))
def test_the_lead_was_taken_when_playing_forwards_says_it_was(holes):
    now, leader, since = {}, None, None
    for arrival, (side, added) in enumerate(holes):
        was = now.get(side, Progress(0, 0))
        now[side] = Progress(was.score + added, was.thru + 1)
        best = min(each.score for each in now.values())
        in_front = [side for side, each in now.items() if each.score == best]
        if in_front != [leader]:
            leader, since = (in_front[0] if len(in_front) == 1 else None), arrival
    if leader is not None:
        newest_first = [HoleCounted(arrival, *hole) for arrival, hole in enumerate(holes)][::-1]
        assert lead_taken_at(leader, now, newest_first) == since
        assert lead_taken_at(leader, now, newest_first[: len(holes) - since - 1]) is None


@given(
    st.sampled_from(AGAINST_THE_COURSE),
    st.sampled_from(["betterball", "additive"]),
    st.lists(st.tuples(st.integers(-4, 40), st.lists(st.integers(1, 9), max_size=18)), min_size=2, max_size=2),
)
def test_the_holes_counted_add_up_to_the_score_on_the_board(format, pairing, lines):
    result = played(format, pairing, *lines)
    counted, returned = holes_counted(result, {}), returns_of(result)[1]
    assert (sum(hole.added for hole in counted), len(counted)) == (returned.entrant.score, returned.thru)


@pytest.mark.parametrize(
    ("format", "pairing", "lines", "added"),
    [
        ("stableford", "singles", [(28, [9] * 13)], -10),
        ("stableford", "singles", [(-3, PARS[:1])], -34),
        ("stroke", "singles", [(18, [7] * 5)], 0),
        ("modified", "singles", [(18, [7] * 5)], 0),
        ("bogey", "singles", [(9, [7] * 5)], 0),
        ("stableford", "additive", [(10, PARS[:16]), (20, PARS[:16])], -8),
        # The partner's blank on the first hole is settled, and does not become a par.
        ("stableford", "betterball", [(0, [9, 4]), (20, [None, 4])], -32),
        ("stableford", "singles", [(10, [])], -36),
    ],
)
def test_parring_in(format, pairing, lines, added):
    assert added_by_parring_in(played(format, pairing, *lines)) == {1: added}


@pytest.mark.parametrize(("format", "scores"), [("stableford", PARS), ("stroke", [4, 0])])
def test_a_side_that_has_finished_or_is_out_cannot_par_in(format, scores):
    assert added_by_parring_in(played(format, "singles", (10, scores))) == {}


def test_each_side_in_a_tie_is_compared_with_the_next_one_down():
    def birdie_at(side, *holes):
        scores = [-1 if number in holes else 0 for number in range(1, 19)]
        return RoundReturn(ScoreToRank(side, sum(scores), scores), 18, 18, None, Status.PLAYING)

    holes = {1: [18], 2: [16], 3: [16], 4: [10], 5: [9], 6: [1], 7: []}
    returns = {side: birdie_at(side, *birdies) for side, birdies in holes.items()}
    won = ties_won(standings(list(returns), [returns], closed=True), returns)
    assert won == {1: range(17, 18), 2: range(12, 18), 3: range(12, 18), 4: range(9, 18), 5: range(3, 9)}
