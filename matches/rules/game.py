"""A game is a format, a pairing and an allowance, all applied to the same gross scores.

Those choices are its *terms*. `formats.py` and `allowances.py` explain two of them. The *pairing* says how partners
make one *side*:

- *Singles*: each player is a side.
- *Better-ball*: each partner plays their own ball, and the better score counts on each hole.
- *Additive*: each plays their own ball, and both scores count.
- *Foursomes*: two partners hit one ball in turn. In *greensomes* both drive first, and they choose one drive.
- *Scramble*: everyone hits each shot, and the side goes on from the best.

A *ball* is one line of the card, whether one player's or shared. Scores are kept by *slot*: the card's holes in the
course's own order, counted from 0, then any *extra holes* that settle a level match (Rules of Golf, Rule 3.2).
A *field* is everyone in a competition, of which one card holds a group.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from fractions import Fraction

from handicaps.rules.layout import TeeLayout
from handicaps.rules.regions import STANDARD_OPTIONS, RegionalOptions
from handicaps.rules.scoring import PICKED_UP, HoleScores
from matches.rules.formats import NET_DOUBLE_BOGEY, Format

MOST_PLAYERS = 4
MOST_EXTRA_HOLES = 18


class Pairing(StrEnum):
    SINGLES = "singles"
    BETTERBALL = "betterball"
    ADDITIVE = "additive"
    FOURSOMES = "foursomes"
    GREENSOMES = "greensomes"
    SCRAMBLE = "scramble"

    @property
    def one_ball(self) -> bool:
        return self in (Pairing.FOURSOMES, Pairing.GREENSOMES, Pairing.SCRAMBLE)


class Status(StrEnum):
    """Whether a player is in the game. "No return" means that they started, and handed in no complete score."""

    PLAYING = ""
    NO_RETURN = "no_return"
    WITHDRAWN = "withdrawn"
    DISQUALIFIED = "disqualified"
    NO_SHOW = "no_show"
    CONCEDED = "conceded"

    @classmethod
    def absences(cls) -> tuple["Status", ...]:
        """Those that are one player's own, even on a shared ball."""
        return cls.WITHDRAWN, cls.NO_SHOW

    @property
    def in_later_rounds(self) -> "Status":
        """A withdrawal or a disqualification is from the whole competition. The others are for one round."""
        return self if self in (Status.WITHDRAWN, Status.DISQUALIFIED) else Status.PLAYING

    @classmethod
    def gravest(cls, statuses: Iterable[str]) -> "Status":
        """For a side that needs all of its players, and so is out when any one of them is."""
        order = (cls.DISQUALIFIED, cls.CONCEDED, cls.WITHDRAWN, cls.NO_SHOW, cls.NO_RETURN, cls.PLAYING)
        return min(map(cls, statuses), key=order.index)

    @classmethod
    def mildest(cls, statuses: Iterable[str]) -> "Status":
        """For a better-ball side, which is in the game while either partner is, and came if either did."""
        order = (cls.PLAYING, cls.CONCEDED, cls.NO_RETURN, cls.WITHDRAWN, cls.DISQUALIFIED, cls.NO_SHOW)
        return min(map(cls, statuses), key=order.index)


@dataclass(frozen=True, slots=True)
class Terms:
    """`allowance` is a percentage, or None for the usual one. `cap` is the limit on a hole in maximum score.

    `skins` is "gross", "net" or blank. It and `nassau` are explained in `side_games.py`. `options` are the club's
    regional ones, as they stood for this game.
    """

    format: Format
    pairing: Pairing = Pairing.SINGLES
    allowance: int | None = None
    cap: str = NET_DOUBLE_BOGEY
    extra_holes: bool = False
    skins: str = ""
    skins_carry: bool = True
    nassau: bool = False
    options: RegionalOptions = STANDARD_OPTIONS


@dataclass(frozen=True, slots=True)
class Ball:
    """One line of the card. `handicaps` are unrounded course handicaps: each player's, or one for the ball."""

    key: str
    names: tuple[str, ...]
    handicaps: tuple[Fraction, ...]
    layout: TeeLayout
    side: int
    scores: HoleScores = ()
    putts: tuple[int | None, ...] = ()
    side_name: str = ""
    status: Status = Status.PLAYING

    @property
    def name(self) -> str:
        return " & ".join(self.names)

    @property
    def par(self) -> int:
        return sum(self.layout.pars)


@dataclass(frozen=True, slots=True)
class GolfGame:
    """`start` is the slot played first, and `first_hole` the number of slot 0.

    A group that is part of a field has `field_pars`: those of the tee with the lowest par that anyone is playing.
    """

    terms: Terms
    balls: tuple[Ball, ...]
    start: int = 0
    first_hole: int = 1
    finished: bool = False
    field_pars: tuple[int, ...] = ()

    @property
    def lowest_pars(self) -> tuple[int, ...]:
        if self.field_pars:
            return self.field_pars
        return min(self.balls, key=lambda ball: ball.par).layout.pars

    @property
    def tees_differ(self) -> bool:
        """In the par or the stroke index of any hole."""
        return len({(ball.layout.pars, ball.layout.stroke_indexes) for ball in self.balls}) > 1

    @property
    def holes(self) -> int:
        return len(self.balls[0].layout.pars)

    @property
    def order(self) -> list[int]:
        """The scheduled slots, as they are played."""
        return [(self.start + step) % self.holes for step in range(self.holes)]

    def hole_number(self, slot: int) -> int:
        """The number that players know a slot by. Extra holes are counted on, as in "the 19th"."""
        return slot + self.first_hole if slot < self.holes else slot + 1

    def ground(self, slot: int) -> int:
        """The hole that a slot is played on. Extra holes start where the match did."""
        return slot if slot < self.holes else (self.start + slot) % self.holes


def at(values: Sequence[int | None], slot: int) -> int | None:
    """A list of scores or putts is only as long as the last hole entered, so any slot beyond it is blank."""
    return values[slot] if slot < len(values) else None


def closed(game: GolfGame) -> GolfGame:
    """On a finished card, a hole that a side skipped and others played is a pick-up, so that skipping gains nothing.

    In a field that goes for every hole. A match needs no such rule: it stops counting at the first missing score.
    """
    if not game.finished or game.terms.format is Format.MATCH:
        return game

    reached = set(range(game.holes)) if game.field_pars else _slots_scored(game, game.balls)
    return replace(game, balls=tuple(_with_skips_picked_up(game, ball, reached) for ball in game.balls))


def _slots_scored(game: GolfGame, balls: Iterable[Ball]) -> set[int]:
    return {slot for ball in balls for slot, score in enumerate(ball.scores[: game.holes]) if score is not None}


def _with_skips_picked_up(game: GolfGame, ball: Ball, reached: set[int]) -> Ball:
    if game.terms.pairing is Pairing.BETTERBALL:
        scored = _slots_scored(game, (other for other in game.balls if other.side == ball.side))
    else:
        scored = _slots_scored(game, [ball])
    skipped = reached - scored
    if ball.status or not scored or not skipped:
        return ball
    slots = range(max(len(ball.scores), game.holes))
    return replace(ball, scores=tuple(PICKED_UP if slot in skipped else at(ball.scores, slot) for slot in slots))


def arrange(pairing: Pairing, players: int, *, one_team: bool = False) -> list[tuple[int, int]]:
    """The ball and the side of each player, in the order entered: 1 and 2 play 3 and 4."""
    if pairing is Pairing.SCRAMBLE and (one_team or players == 3):
        return [(0, 0)] * players
    if pairing.one_ball:
        return [(player // 2, player // 2) for player in range(players)]
    if pairing is Pairing.SINGLES:
        return [(player, player) for player in range(players)]
    return [(player, player // 2) for player in range(players)]


class GameFault(Enum):
    """Why a group cannot play on some terms."""

    SIDES_DO_NOT_FIT_PAIRING = auto()
    NEEDS_TWO_SIDES = auto()
    NEEDS_TWO_TO_FOUR_SIDES = auto()
    SKINS_NEED_TWO_BALLS = auto()
    NASSAU_NEEDS_TWO_SIDES_AND_18_HOLES = auto()


def game_faults(terms: Terms, places: Sequence[tuple[int, int]], holes: int) -> Iterator[GameFault]:
    """`places` has the ball and the side of each player."""
    balls_by_side: dict[int, list[int]] = {}
    for ball, side in places:
        balls_by_side.setdefault(side, []).append(ball)
    sides = list(balls_by_side.values())
    if not _fit_pairing(terms.pairing, sides):
        yield GameFault.SIDES_DO_NOT_FIT_PAIRING
    elif terms.format is Format.MATCH and len(sides) != 2:
        yield GameFault.NEEDS_TWO_SIDES
    elif terms.format.head_to_head and not 2 <= len(sides) <= MOST_PLAYERS:
        yield GameFault.NEEDS_TWO_TO_FOUR_SIDES
    if terms.skins and len({ball for ball, _side in places}) < 2:
        yield GameFault.SKINS_NEED_TWO_BALLS
    if terms.nassau and (len(sides) != 2 or holes != 18):
        yield GameFault.NASSAU_NEEDS_TWO_SIDES_AND_18_HOLES


_PLAYERS_A_SIDE = {
    Pairing.SINGLES: {1},
    Pairing.BETTERBALL: {1, 2},
    Pairing.ADDITIVE: {2},
    Pairing.FOURSOMES: {2},
    Pairing.GREENSOMES: {2},
    Pairing.SCRAMBLE: {2, 3, 4},
}


def _fit_pairing(pairing: Pairing, sides: Sequence[Sequence[int]]) -> bool:
    """Each side is given as the ball of each of its players."""
    sizes = {len(side) for side in sides}
    if not sizes <= _PLAYERS_A_SIDE[pairing]:
        return False
    if pairing is Pairing.BETTERBALL and 2 not in sizes:
        return False
    if pairing.one_ball:
        return all(len(set(side)) == 1 for side in sides)
    return all(len(set(side)) == len(side) for side in sides)
