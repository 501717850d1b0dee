"""A card's result laid out for the templates: the standings, the group's table and each player's own."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple, TypedDict

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from clubhouse.models import Tee
from clubhouse.wording.lists import with_commas
from clubhouse.wording.steps import Step
from handicaps.rules.scoring import HoleScores
from matches.models import Card
from matches.models.players import ground_of
from matches.rules.formats import Format
from matches.rules.game import Status
from matches.rules.lines import BallLine
from matches.rules.result import Side, play
from matches.working.disputes import Dispute, disputes_on
from matches.working.handicap_sources import handicaps_with_sources, source_in_full, sources_in_brief
from matches.working.hole_screens import HoleScreens
from matches.working.own_systems import own_system_steps, with_own_system
from matches.working.placings import placing_in_words
from matches.working.play import SHORT_STATUSES, STATUSES, STATUSES_IN_A_SENTENCE, Commentary, HoleInBrief
from matches.working.score_cells import CellTotals, ScoreCell, cells_of, points_of, totals_of
from matches.working.terms import (
    allowance_steps,
    strokes_in_words,
    strokes_received_in_words,
    terms_in_words,
    where_strokes_fall,
)
from matches.working.totals import strokes_so_far


class Stretch(NamedTuple):
    """The holes of one table: a nine, the whole of a short card, or the extra holes. `label` heads its totals."""

    label: str
    slots: range


class BallHeading(NamedTuple):
    name: str
    short_status: str
    status: str


class GroupRow(NamedTuple):
    """One hole, with a cell for each ball."""

    cells: list[ScoreCell]
    brief: HoleInBrief


class GroupTable(TypedDict):
    label: str
    title: str
    rows: list[GroupRow]
    totals: list[CellTotals]


class BallTable(NamedTuple):
    label: str
    cells: list[ScoreCell]
    totals: CellTotals


class BallCard(TypedDict):
    """One ball's own page. `short` is its short name."""

    line: BallLine
    status: str
    short: str
    tee: Tee
    strokes: str
    strokes_in_a_sentence: str
    handicaps: str
    handicaps_are_indexes: bool
    nines: list[BallTable]
    points: int | Decimal | None
    so_far: str


def tee_and_strokes(ball: BallCard) -> str:
    """What follows a ball's name at the top of a printed card."""
    if ball["handicaps"] and ball["handicaps_are_indexes"]:
        words = _("%(tee)s tee, par %(par)s, index %(handicaps)s, %(strokes)s")
    elif ball["handicaps"]:
        words = _("%(tee)s tee, par %(par)s, handicap %(handicaps)s, %(strokes)s")
    else:
        words = _("%(tee)s tee, par %(par)s, %(strokes)s")
    return words % {
        "tee": ball["tee"].name,
        "par": ball["line"].ball.par,
        "handicaps": ball["handicaps"],
        "strokes": ball["strokes_in_a_sentence"],
    }


class SideStanding(TypedDict):
    """`lines` has each ball's line, with its status in words."""

    side: Side
    place: str
    score: str
    countback: str
    lines: list[tuple[BallLine, str]]


class StrokesWorking(NamedTuple):
    """A ball's strokes, the holes that they fall on, and the sums."""

    line: BallLine
    strokes: str
    where: str
    steps: list[Step]
    sources: Sequence[str] = ()

    @property
    def strokes_in_a_sentence(self) -> str:
        return strokes_received_in_words(self.line.allowance.strokes)


class Scorecard:
    """A card must have its `group`. It need not be saved, except for `disputes`."""

    def __init__(self, card: Card) -> None:
        self.card = card
        self.game = card.game()
        self.result = play(self.game)
        self.words = Commentary(self.result)
        sizes = {len(ball.handicaps) for ball in self.game.balls}
        terms = terms_in_words(self.game.terms, sizes.pop() if len(sizes) == 1 else None)
        self.terms = with_own_system(terms, card.own_system)
        format = self.game.terms.format
        self.in_points = not format.counts_strokes and format is not Format.MATCH
        self.points_label = _("Stableford") if format.counts_strokes else _("Points")

    @cached_property
    def cells(self) -> dict[str, dict[int, ScoreCell]]:
        """By ball and slot."""
        likely = self.likely_scores
        return {line.ball.key: cells_of(self.result, line, likely.get(line.ball.key, ())) for line in self.result.lines}

    @cached_property
    def likely_scores(self) -> dict[str, HoleScores]:
        """For each ball that has any."""
        by_ball = {key: self.card.likely_scores_of(players[0]) for key, players in self.card.balls.items()}
        return {key: scores for key, scores in by_ball.items() if scores}

    @cached_property
    def statuses(self) -> dict[str, str]:
        """By ball: who is out of the game, and how."""
        return {line.ball.key: self._status_of(line) for line in self.result.lines}

    def _status_of(self, line: BallLine) -> str:
        if line.ball.status:
            return str(STATUSES[line.ball.status])
        # A team can play its ball on without one of its players.
        absent = [player for player in self.card.balls[line.ball.key] if player.status]
        return with_commas(
            _("%(name)s: %(status)s") % {"name": player.name, "status": STATUSES_IN_A_SENTENCE[Status(player.status)]}
            for player in absent
        )

    def columns(self) -> list[BallHeading]:
        return [
            BallHeading(
                name=self.words.balls[ball.key],
                short_status=str(SHORT_STATUSES.get(ball.status, "")),
                status=str(STATUSES.get(ball.status, "")),
            )
            for ball in self.game.balls
        ]

    @cached_property
    def stretches(self) -> list[Stretch]:
        holes = self.game.holes
        if holes > 9:
            stretches = [
                Stretch(pgettext("total of the first nine holes", "Out"), range(9)),
                Stretch(pgettext("total of the last nine holes", "In"), range(9, holes)),
            ]
        else:
            stretches = [Stretch(_("Total"), range(holes))]
        if extra_holes := range(holes, len(self.result.slots)):
            stretches.append(Stretch(pgettext("total of the extra holes", "Extra"), extra_holes))
        return stretches

    def nines(self) -> list[GroupTable]:
        return [self._group_table(stretch) for stretch in self.stretches]

    def _group_table(self, stretch: Stretch) -> GroupTable:
        slots = stretch.slots
        if slots[0] >= self.game.holes:
            title = _("Extra holes")
        else:
            numbers = {"first": self.game.hole_number(slots[0]), "last": self.game.hole_number(slots[-1])}
            title = _("Holes %(first)s to %(last)s") % numbers
        by_ball = self.cells.values()
        return GroupTable(
            label=stretch.label,
            title=title,
            rows=[GroupRow([cells[slot] for cells in by_ball], self.words.hole_in_brief(slot)) for slot in slots],
            totals=[totals_of([cells[slot] for slot in slots]) for cells in by_ball],
        )

    def players(self) -> list[BallCard]:
        return [self._ball_card(line) for line in self.result.lines]

    def _ball_card(self, line: BallLine) -> BallCard:
        key = line.ball.key
        players = self.card.as_rated(self.card.balls[key])
        tables = []
        for stretch in self.stretches:
            cells = [self.cells[key][slot] for slot in stretch.slots]
            tables.append(BallTable(stretch.label, cells, totals_of(cells)))
        return BallCard(
            line=line,
            status=self.statuses[key],
            short=self.words.balls[key],
            tee=ground_of(players).tee,
            strokes=strokes_in_words(line.allowance.strokes),
            strokes_in_a_sentence=strokes_received_in_words(line.allowance.strokes),
            handicaps=handicaps_with_sources(self.card, players),
            handicaps_are_indexes=self.card.system.is_index,
            nines=tables,
            points=points_of(self.cells[key].values()),
            so_far=strokes_so_far(line.played),
        )

    def standings(self) -> list[SideStanding]:
        return [
            SideStanding(
                side=side,
                place=placing_in_words(side.place) if side.place else "–",
                score=self.words.score(side),
                countback=self.words.countback(side),
                lines=[(line, self.statuses[line.ball.key]) for line in side.lines],
            )
            for side in self.result.standings
        ]

    def skins(self) -> list[tuple[str, int]]:
        """Each ball's name, and how many it has won."""
        if not self.result.skins:
            return []
        return [(line.ball.name, won) for line, won in zip(self.result.lines, self.result.skins.won, strict=True)]

    def nassau(self) -> list[tuple[str, str]]:
        """Each of its matches, and how that stands."""
        nassau = self.result.nassau
        if not nassau:
            return []
        return [
            (_("Front nine"), self.words.match(nassau.front)),
            (_("Back nine"), self.words.match(nassau.back)),
            (_("All eighteen"), self.words.match(nassau.overall)),
        ]

    def working(self) -> list[StrokesWorking]:
        return [self._strokes_working(line) for line in self.result.lines]

    def _strokes_working(self, line: BallLine) -> StrokesWorking:
        system = self.card.system
        players = self.card.balls[line.ball.key]
        course_handicaps = []
        if players[0].ball_handicap is None:
            course_handicaps = [
                (player.name, player.course_handicap(system, self.card.options))
                for player in self.card.as_rated(players)
            ]
        formulas = [player.playing_off.formula(system) for player in players]
        # A game's own system has steps of its own for this.
        sources = [] if self.card.has_own_system else [source_in_full(self.card, player) for player in players]
        return StrokesWorking(
            line=line,
            strokes=strokes_in_words(line.allowance.strokes),
            where=where_strokes_fall(line.allowance.by_hole, self.game.first_hole),
            steps=[
                *own_system_steps(self.card, players),
                *allowance_steps(line.allowance, course_handicaps, system, self.card.options, formulas),
            ],
            sources=list(filter(None, sources)) if course_handicaps and line.allowance.percent else [],
        )

    def handicap_sources(self) -> str:
        return "" if self.card.allowance == 0 or self.card.has_own_system else sources_in_brief(self.card.group)

    def disputes(self) -> list[Dispute]:
        return disputes_on(self.card, self.words)

    def screens(self) -> list[dict[str, Any]]:
        return HoleScreens(self.card, self.words, self.statuses).in_playing_order()
