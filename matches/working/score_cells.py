"""One ball's score on each hole as a card shows it, and the totals under them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TypedDict

from django.utils.translation import gettext as _

from handicaps.rules import card as marks
from handicaps.rules.scoring import PICKED_UP, HoleScores
from handicaps.working.card import score_name
from matches.rules.game import at
from matches.rules.lines import BallHole, BallLine, total
from matches.rules.result import GolfResult
from matches.working.totals import strokes_so_far


@dataclass(frozen=True)
class ScoreCell:
    """`label` is the hole's number, and `running` the net total so far, in playing order.

    `likely` is a pick-up's most likely score, which is shown and never added up.

    A page has up to 144 cells, so their words are made here, which is far quicker than in a template.
    """

    ball: str
    hole: BallHole
    label: str
    running: int | None
    points: int | Decimal | None
    likely: int | None = None

    @property
    def mark(self) -> str:
        """The class that draws a circle or a box round the score."""
        return marks.mark(self.hole.score, self.hole.par)

    @property
    def text(self) -> str:
        return marks.write_score(self.hole.score)

    @property
    def shown(self) -> str:
        if self.likely:
            # Translators: golf. The figure is what the player would most likely have scored.
            return _("Picked up (%(score)s)") % {"score": self.likely}
        # Translators: golf. The player gave the hole up without finishing it.
        return _("Picked up") if self.hole.score == PICKED_UP else self.text

    @property
    def name(self) -> str:
        return score_name(self.hole.score, self.hole.par)

    @cached_property
    def for_screen_readers(self) -> str:
        # Translators: golf. The score is a name such as "Birdie".
        return _("Hole %(number)s, %(score)s") % {"number": self.label, "score": self.name}

    @property
    def par_in_words(self) -> str:
        return _("Par %(par)s") % {"par": self.hole.par}

    @property
    def dots(self) -> str:
        return marks.dots(self.hole.strokes)


class CellTotals(TypedDict):
    """`so_far` is shown where a pick-up leaves no `gross`."""

    gross: int | None
    so_far: str
    net: int | None
    par: int
    points: int | Decimal | None


def cells_of(result: GolfResult, line: BallLine, likely_scores: HoleScores = ()) -> dict[int, ScoreCell]:
    """By slot."""
    game = result.game
    nets = []
    cells = {}
    for slot in result.slots:
        hole = line.holes[slot]
        running = None
        if hole.score is not None and slot < game.holes:
            nets.append(hole.net)
            running = total(nets)
        label, points = str(game.hole_number(slot)), result.points(line, slot)
        cells[slot] = ScoreCell(line.ball.key, hole, label, running, points, at(likely_scores, slot))
    return cells


def points_of(cells: Iterable[ScoreCell]) -> int | Decimal | None:
    points = [cell.points for cell in cells if cell.points is not None]
    return sum(points) if points else None


def totals_of(cells: Sequence[ScoreCell]) -> CellTotals:
    holes = [cell.hole for cell in cells]
    played = [hole for hole in holes if hole.score is not None]
    return CellTotals(
        gross=total([hole.gross for hole in played]),
        so_far=strokes_so_far(holes),
        net=total([hole.net for hole in played]),
        par=sum(hole.par for hole in holes),
        points=points_of(cells),
    )
