"""A round laid out as a card, for the entry form and the round's page."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from django.utils.translation import ngettext, pgettext

from clubhouse.wording.figures import with_sign
from handicaps.models import Round
from handicaps.rules import card
from handicaps.rules.layout import TeeLayout
from handicaps.rules.scoring import PICKED_UP, HoleScores, ScoredRound
from handicaps.working.card import score_name, short_score_name


@dataclass(frozen=True)
class CardHole:
    """`strokes` are the handicap strokes on the hole, and `counted` is its score after the hole limit."""

    number: int
    par: int | None
    stroke_index: int | None
    score: int | None
    putts: int | None
    strokes: int | None
    counted: int | None
    likely: int | None = None

    @property
    def mark(self) -> str:
        return card.mark(self.score, self.par)

    @property
    def name(self) -> str:
        return score_name(self.score, self.par)

    @property
    def short_name(self) -> str:
        return short_score_name(self.score, self.par)

    @property
    def dots(self) -> str:
        return card.dots(self.strokes or 0)

    @property
    def strokes_in_words(self) -> str:
        """What a screen reader says in place of the dots."""
        strokes = self.strokes or 0
        words = ngettext("%(count)s handicap stroke", "%(count)s handicap strokes", abs(strokes))
        return words % {"count": with_sign(strokes)}

    @property
    def cut(self) -> bool:
        return self.counted is not None and self.counted != (self.likely or self.score)


@dataclass(frozen=True)
class CardHalf:
    """Up to nine holes, with their totals."""

    label: str
    cells: Sequence[CardHole]

    @property
    def key(self) -> str:
        """For its element's id, which is the same in every language."""
        return "in" if self.cells[0].number > 9 else "out"

    @property
    def par(self) -> int:
        return sum(cell.par or 0 for cell in self.cells)

    @property
    def gross(self) -> int | None:
        return card.gross(tuple(cell.score for cell in self.cells))

    @property
    def holed(self) -> int:
        return card.strokes_holed(tuple(cell.score for cell in self.cells))

    @property
    def pick_ups(self) -> int:
        return sum(1 for cell in self.cells if cell.score == PICKED_UP)

    @property
    def picked_up(self) -> bool:
        return self.pick_ups > 0

    @property
    def counted(self) -> int:
        return sum(cell.counted or 0 for cell in self.cells)

    @property
    def putts(self) -> int:
        return sum(cell.putts or 0 for cell in self.cells)


def sides(
    layout: TeeLayout,
    first_hole: int,
    scores: HoleScores = (),
    putts: Sequence[int | None] = (),
    strokes: Sequence[int] = (),
    counted: HoleScores = (),
    likely_scores: HoleScores = (),
) -> list[CardHalf]:
    columns = zip_longest(layout.pars, layout.stroke_indexes, scores, putts, strokes, counted, likely_scores)
    cells = [CardHole(number, *column) for number, column in enumerate(columns, first_hole)]
    front, back = pgettext("the first nine holes of a card", "Out"), pgettext("the last nine holes of a card", "In")
    if len(cells) > 9:
        return [CardHalf(front, cells[:9]), CardHalf(back, cells[9:])]
    return [CardHalf(back if first_hole > 1 else front, cells)]


def card_of(shown: Round, scored: ScoredRound | None = None) -> dict[str, Any]:
    """The context for `partials/round_card.html`. With no `scored`, it shows nothing of the golfer's handicap."""
    if not shown.scores:
        return {}
    strokes, counted = (scored.adjusted.strokes, scored.adjusted.counted) if scored else ((), ())
    played = shown.played()
    return {
        "sides": sides(
            played.layout, shown.first_hole, played.scores, shown.hole_putts, strokes, counted, played.likely_scores
        ),
        "holed": card.strokes_holed(tuple(shown.scores)),
        "pick_ups": shown.scores.count(PICKED_UP),
    }
