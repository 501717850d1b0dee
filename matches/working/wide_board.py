"""What a board adds where there is room: each side's holes, and its gross, handicap and net together."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from clubhouse.rules.golf import show_handicap
from handicaps.rules import card as marks
from handicaps.rules.scoring import PICKED_UP
from matches.models.field_scores import FieldScores, ScoredCard
from matches.rules.game import Pairing
from matches.rules.lines import BallHole, total
from matches.rules.result import GolfResult, Side
from matches.working.totals import NOTHING


class HoleHeading(NamedTuple):
    number: int
    par: int


class WideCells(NamedTuple):
    """`holes` is a row of table cells for the latest round. The totals are for the rounds that the side has begun."""

    holes: SafeString
    gross: str
    handicap: str
    net: str


class _SideRound(NamedTuple):
    """`strokes` are those taken on the holes that were finished. `received` has each ball's handicap strokes."""

    holes: SafeString
    strokes: int
    has_pick_up: bool
    received: list[int]
    net: int | None


# A board has thousands of holes, and a score changes those of only one card. A new version is a new `ScoredCard`.
_drawn: WeakKeyDictionary[ScoredCard, dict[bool, dict[int, _SideRound]]] = WeakKeyDictionary()


def hole_headings(field: FieldScores) -> list[HoleHeading]:
    """For the latest round, with the pars that the field is measured against. There are none before the draw."""
    cards = field.counting[field.latest_round]
    if not cards:
        return []
    game = cards[0].net.game
    return [HoleHeading(game.hole_number(slot), par) for slot, par in enumerate(game.lowest_pars)]


def wide_cells(field: FieldScores, *, gross: bool) -> dict[int, WideCells]:
    """By side."""
    rounds = [
        {side: each for scored in cards for side, each in _sides_on(scored, gross=gross).items()}
        for cards in field.counting[: field.latest_round + 1]
    ]
    no_holes = _cells([("", "")] * len(hole_headings(field)))
    cells = {}
    for side in field.sides:
        own = [each[side] for each in rounds if side in each]
        begun = [each for each in own if each.strokes or each.has_pick_up]
        cells[side] = WideCells(
            holes=rounds[-1][side].holes if side in rounds[-1] else no_holes,
            gross=_gross(begun),
            handicap=_handicap(begun or own[-1:]),
            net=str(total([each.net for each in begun]) or NOTHING),
        )
    return cells


def _gross(rounds: Sequence[_SideRound]) -> str:
    """A plus sign says that a pick-up keeps this from being the whole total."""
    strokes = sum(each.strokes for each in rounds)
    if not strokes:
        return NOTHING
    return f"{strokes}+" if any(each.has_pick_up for each in rounds) else str(strokes)


def _handicap(rounds: Sequence[_SideRound]) -> str:
    """Partners who play their own balls have one each."""
    by_ball = zip(*(each.received for each in rounds), strict=False)
    return "/".join(show_handicap(sum(received)) for received in by_ball) or NOTHING


def _sides_on(scored: ScoredCard, *, gross: bool) -> dict[int, _SideRound]:
    drawn = _drawn.setdefault(scored, {})
    if gross not in drawn:
        shown = scored.gross if gross else scored.net
        drawn[gross] = {
            side.lines[0].ball.side: _side_round(shown, side, with_handicaps)
            for side, with_handicaps in zip(shown.sides, scored.net.sides, strict=True)
        }
    return drawn[gross]


def _side_round(result: GolfResult, side: Side, with_handicaps: Side) -> _SideRound:
    holes = [_score_and_par(result, side, slot) for slot in range(result.game.holes)]
    scores = tuple(score for score, _par in holes)
    return _SideRound(
        holes=_cells([(marks.mark(score, par), marks.write_score(score)) for score, par in holes]),
        strokes=marks.strokes_holed(scores),
        has_pick_up=PICKED_UP in scores,
        received=[line.allowance.strokes for line in with_handicaps.lines],
        net=with_handicaps.net,
    )


def _score_and_par(result: GolfResult, side: Side, slot: int) -> tuple[int | None, int]:
    """The gross score that counts for the side: in a better-ball that of the better net, and if added, their sum."""
    hole = side.holes[slot]
    balls: list[BallHole] = [line.holes[slot] for line in side.lines]
    if hole.open or all(ball.score is None for ball in balls):
        return None, 0
    if hole.gross is None:
        return PICKED_UP, 0
    if result.game.terms.pairing is Pairing.ADDITIVE:
        return hole.gross, sum(ball.par for ball in balls)
    return hole.gross, next(ball.par for ball in balls if (ball.gross, ball.net) == (hole.gross, hole.net))


def _cells(marks_and_scores: Sequence[tuple[str, str]]) -> SafeString:
    return format_html_join("", '<td class="by-hole"><b class="mark {}">{}</b></td>', marks_and_scores)
