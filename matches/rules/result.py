"""Play a game from its gross scores. Nothing is remembered, so any change of terms or score starts from hole one.

`formats.py`, `game.py` and `match_play.py` define the terms, and cite the Rules of Golf for each format. *To par* is a
total less the pars of the holes played. *Countback* separates equal totals by their last holes: see `ranking.py`.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from matches.rules.allowances import allowances
from matches.rules.formats import Format, stableford
from matches.rules.game import MOST_EXTRA_HOLES, GolfGame, Pairing, Status, Terms, closed
from matches.rules.lines import (
    BallLine,
    SideHole,
    counting_holes,
    hole_winner,
    line_of,
    scores_that_count,
    settled_nets,
    side_hole,
    total,
)
from matches.rules.match_play import HALVED, Match, after_disqualification, play_match
from matches.rules.ranking import Placing, ScoreToRank, rank
from matches.rules.side_games import Nassau, Skins, play_nassau, play_skins

_UNPLAYED = SideHole(net=None, gross=None, points=None, open=True)
_PICKED_UP = SideHole(net=None, gross=None, points=None, open=False, picked_up=True)


@dataclass(frozen=True, slots=True)
class Side:
    """`values` are by slot: the net or the points that each hole gave, and None while it is pending.

    `score` is what the side is ranked on: net to par, points, or holes up.
    """

    name: str
    lines: tuple[BallLine, ...]
    holes: tuple[SideHole, ...]
    values: tuple[int | None, ...]
    status: Status
    thru: int
    gross: int | None
    net: int | None
    score: int | None
    place: Placing | None = None

    @property
    def players(self) -> str:
        return " & ".join(line.ball.name for line in self.lines)


@dataclass(frozen=True, slots=True)
class GolfResult:
    """`slots` are in playing order, with extra holes as far as they are needed. `winners` are by slot."""

    game: GolfGame
    slots: tuple[int, ...]
    lines: tuple[BallLine, ...]
    sides: tuple[Side, ...]
    winners: tuple[int | None, ...]
    match: Match | None
    skins: Skins | None
    nassau: Nassau | None

    @property
    def standings(self) -> list[Side]:
        """Unplaced sides come last: those yet to start, then those out of the game."""
        placed = [side for side in self.sides if side.place]
        placed.sort(key=lambda side: side.place.number if side.place else 0)
        to_start = [side for side in self.sides if not side.place and not side.status]
        out = [side for side in self.sides if not side.place and side.status]
        return [*placed, *to_start, *out]

    @property
    def complete(self) -> bool:
        if self.match:
            return self.match.over
        playing = [side for side in self.sides if not side.status]
        unopposed = self.game.terms.format.head_to_head and len(playing) == 1
        return unopposed or all(side.thru == self.game.holes for side in playing)

    def points(self, line: BallLine, slot: int) -> int | Decimal | None:
        """What a hole was worth to a ball. Stroke play shows Stableford points; a match, 1 or a half."""
        hole, format = line.holes[slot], self.game.terms.format
        if format.counts_strokes:
            return None if hole.score is None else stableford(hole.par, hole.net)
        if not format.head_to_head:
            return hole.points
        side = next(n for n, each in enumerate(self.sides) if each.lines[0].ball.side == line.ball.side)
        if self.match is None:
            return self.sides[side].values[slot]
        if slot not in self.slots[: self.match.thru]:
            return None
        if self.winners[slot] == HALVED:
            return Decimal("0.5")
        return 1 if self.winners[slot] == side else 0

    @property
    def next_slot(self) -> int:
        """The hole to score next: the furthest reached, or the one after it once that has every score."""
        reached = [n for n, slot in enumerate(self.slots) if _begun(self.lines, slot)]
        step = reached[-1] if reached else 0
        slot = self.slots[step]
        decided = self.match is not None and self.winners[slot] is not None
        done = decided or not any(line.holes[slot].awaited for line in self.lines)
        if done and step + 1 < len(self.slots):
            return self.slots[step + 1]
        return slot


def play(game: GolfGame) -> GolfResult:
    game = closed(game)
    if game.terms.format is not Format.MATCH or not game.terms.extra_holes:
        return _play(game, game.holes)
    scored = [slot + 1 for ball in game.balls for slot, score in enumerate(ball.scores) if score is not None]
    slot_count = max([game.holes, *scored])
    result = _play(game, slot_count)
    match = result.match
    still_level = match and not match.over and not match.up and match.thru == slot_count
    if still_level and slot_count < game.holes + MOST_EXTRA_HOLES:
        return _play(game, slot_count + 1)
    return result


def _play(game: GolfGame, slot_count: int) -> GolfResult:
    terms = game.terms
    slots = (*game.order, *range(game.holes, slot_count))
    lines = [
        line_of(game, ball, allowance, slots)
        for ball, allowance in zip(game.balls, allowances(terms, game.balls, sum(game.field_pars)), strict=True)
    ]
    lines_by_side = [
        tuple(line for line in lines if line.ball.side == side)
        for side in dict.fromkeys(ball.side for ball in game.balls)
    ]
    statuses = [_status(own_lines, terms) for own_lines in lines_by_side]
    disqualified = [number for number, status in enumerate(statuses) if status is Status.DISQUALIFIED]
    sides = _sides(game, lines_by_side, slot_count, disqualified)

    # A side that has left the game gives the match away, and loses no holes by it.
    left = [number for number, status in enumerate(statuses) if status]
    conceded_by = left[0] if len(left) == 1 else None
    winners: tuple[int | None, ...] = ()
    if terms.format is Format.MATCH or terms.nassau:
        winners = tuple(_winner(terms, sides, slot) if _begun(lines, slot) else None for slot in range(slot_count))
    nassau = None
    if terms.nassau:
        matches = play_nassau(winners, game.order, conceded_by)
        nassau = Nassau(*(after_disqualification(each, disqualified) for each in matches))
    match = None
    if terms.format is Format.MATCH:
        in_order = [winners[slot] for slot in slots]
        match = play_match(in_order, game.holes, extra_holes=terms.extra_holes, conceded_by=conceded_by)
        match = after_disqualification(match, disqualified)
    return GolfResult(
        game=game,
        slots=slots,
        lines=tuple(lines),
        sides=tuple(_placed_by_match(sides, match) if match else _placed_by_score(game, sides)),
        winners=winners,
        match=match,
        skins=_skins(game, lines),
        nassau=nassau,
    )


def _sides(
    game: GolfGame, lines_by_side: Sequence[tuple[BallLine, ...]], slot_count: int, disqualified: Collection[int]
) -> list[Side]:
    terms = game.terms
    holes_by_slot = [
        [side_hole(terms.pairing, counting_holes(terms, lines, slot)) for lines in lines_by_side]
        for slot in range(slot_count)
    ]
    values_by_slot = [_values(terms.format, holes, disqualified) for holes in holes_by_slot]
    sides = []
    for number, lines in enumerate(lines_by_side):
        own_holes = tuple(holes[number] for holes in holes_by_slot)
        own_values = tuple(values[number] for values in values_by_slot)
        sides.append(_side(game, lines, own_holes, own_values))
    return sides


def _winner(terms: Terms, sides: Sequence[Side], slot: int) -> int | None:
    """A hole that a side did not play because it had left the game stays undecided. It was not picked up."""

    def as_played(side: Side) -> SideHole:
        blanks = [line.holes[slot].score is None for line in side.lines]
        unplayed = all(blanks) if terms.pairing is Pairing.BETTERBALL else any(blanks)
        if unplayed and _status(side.lines, terms):
            return _UNPLAYED
        return side.holes[slot]

    return hole_winner([as_played(side) for side in sides])


def _begun(lines: Sequence[BallLine], slot: int) -> bool:
    return any(line.holes[slot].score is not None for line in lines)


def _values(format: Format, sides: Sequence[SideHole], disqualified: Collection[int]) -> Sequence[int | None]:
    """What one hole gave each side."""
    if points_against_opponents := format.definition.points_against_opponents:
        # A disqualified side takes no points from the others.
        nets = settled_nets([_PICKED_UP if number in disqualified else side for number, side in enumerate(sides)])
        if nets is None:
            return [None for _side in sides]
        return points_against_opponents(nets)
    if format.definition.points_against_par:
        return [None if side.open else side.points for side in sides]
    return [None if side.open else side.net for side in sides]


def _status(lines: Sequence[BallLine], terms: Terms) -> Status:
    statuses = [line.ball.status for line in lines]
    if Status.CONCEDED in statuses and terms.format.head_to_head:
        return Status.CONCEDED
    # A concession outlasts a change of format, but means nothing against the course.
    statuses = [Status.PLAYING if each is Status.CONCEDED else each for each in statuses]
    return Status.mildest(statuses) if terms.pairing is Pairing.BETTERBALL else Status.gravest(statuses)


def _side(
    game: GolfGame, lines: tuple[BallLine, ...], holes: tuple[SideHole, ...], values: tuple[int | None, ...]
) -> Side:
    format = game.terms.format
    played = [slot for slot in range(game.holes) if not holes[slot].open and _begun(lines, slot)]
    gross = total([holes[slot].gross for slot in played])
    net = total([holes[slot].net for slot in played])
    status = _status(lines, game.terms)

    if format.counts_strokes:
        if not status and played and net is None:
            status = Status.NO_RETURN
        # A higher par was paid for in strokes, so every side is measured against the lowest par in use.
        pars = game.lowest_pars
        balls = scores_that_count(game.terms.pairing, len(lines))
        score = None if net is None else net - balls * sum(pars[slot] for slot in played)
    else:
        if format.definition.points_against_opponents:
            played = [slot for slot in range(game.holes) if values[slot] is not None]
        score = total([values[slot] for slot in played])
    name = lines[0].ball.side_name or " & ".join(line.ball.name for line in lines)
    return Side(
        name=name,
        lines=lines,
        holes=holes,
        values=values,
        status=status,
        thru=len(played),
        gross=gross,
        net=net,
        score=score,
    )


def entrant_of(game: GolfGame, key: int, side: Side) -> ScoreToRank:
    """Ranking puts the lowest first, so points are given to it with their sign changed."""
    format = game.terms.format
    sign = 1 if format.counts_strokes else -1
    entrant = ScoreToRank(key, sign * (side.score or 0))
    # A contest that ends level is halved, not counted back.
    if side.thru < game.holes or format.head_to_head:
        return entrant
    if format.counts_strokes and game.terms.pairing not in (Pairing.BETTERBALL, Pairing.ADDITIVE):
        return entrant._replace(
            holes=[hole.gross or 0 for hole in side.holes], handicap=side.lines[0].allowance.strokes
        )
    return entrant._replace(holes=[sign * (value or 0) for value in side.values])


def _placed_by_score(game: GolfGame, sides: Sequence[Side]) -> list[Side]:
    places = rank(
        [entrant_of(game, number, side) for number, side in enumerate(sides) if side.thru and not side.status]
    )
    return [replace(side, place=places.get(number)) for number, side in enumerate(sides)]


def _placed_by_match(sides: Sequence[Side], match: Match) -> list[Side]:
    places = {}
    if match.over or (match.thru and not all(side.status for side in sides)):
        # Ranking puts the lowest first, so only a side that is behind is given a point.
        places = rank([ScoreToRank(number, 0 if match.leader in (None, number) else 1) for number in (0, 1)])
    lead = match.leads[-1] if match.leads else 0
    return [
        replace(side, thru=match.thru, score=lead if number == 0 else -lead, place=places.get(number))
        for number, side in enumerate(sides)
    ]


def _skins(game: GolfGame, lines: Sequence[BallLine]) -> Skins | None:
    if not game.terms.skins:
        return None
    holes: list[list[int | None] | None] = []
    for slot in game.order:
        if _begun(lines, slot) and not any(line.holes[slot].awaited for line in lines):
            holes.append([_score_for_skins(game.terms, line, slot) for line in lines])
        else:
            holes.append(None)
    return play_skins(holes, len(lines), carry=game.terms.skins_carry)


def _score_for_skins(terms: Terms, line: BallLine, slot: int) -> int | None:
    """The score as it was played, since a cap belongs to the main game."""
    hole = line.holes[slot]
    if not hole.score or line.ball.status is Status.DISQUALIFIED:
        return None
    return hole.score - hole.strokes if terms.skins == "net" else hole.score
