"""Glicko-2, as in Mark Glickman's paper "Example of the Glicko-2 system". The steps cited are the paper's.

The paper rates a period at a time. A list rates game by game, with the constants of the chess site Lichess.
`system.py` defines the common terms. These are Glicko-2's:

- The *deviation* (RD) says how unsure a rating is. It shrinks with each game and grows while the player is away.
- The *volatility* says how erratic the player's results have been.
- *Tau* limits how quickly the volatility can change.
- *White's edge* is the advantage of moving first, in rating points.

The short names in the formulas (phi, delta, g, f, a, b and c) are the paper's, so that the two can be read together.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from math import exp, floor, log, pi, sqrt
from typing import NamedTuple

from ratings.rules.arithmetic import within
from ratings.rules.system import (
    Earlier,
    GameWorth,
    Meeting,
    Period,
    PlayerState,
    RatedGame,
    RatingUnit,
    RatingUpdate,
    Sheets,
    StartingFigures,
    States,
    System,
    Weight,
)

# Step 2: rating points to one unit of the scale on which the formulas work.
SCALE = 173.7178
START_RATING = 1500
PROVISIONAL_DEVIATION = 110
TOLERANCE, MOST_STEPS = 1e-6, 1000

# Step 1: the paper's new player, the tau of its example, and the range that it advises for tau.
PAPER_DEVIATION, PAPER_VOLATILITY, PAPER_TAU = 350, 0.06, 0.5
LEAST_TAU, MOST_TAU = 0.3, 1.2

# Lichess's constants, for rating game by game.
LIST_TAU = 0.75
LEAST_DEVIATION, MOST_DEVIATION = 45, 500
START_VOLATILITY, MOST_VOLATILITY = 0.09, 0.1
LEAST_RATING, MOST_CHANGE = 400, 700
PERIODS_A_DAY = 0.21436
WHITES_EDGE = 11.782457


class GlickoFigures(NamedTuple):
    rating: float
    deviation: float
    volatility: float


def rate(
    player: GlickoFigures, meetings: Sequence[Meeting], tau: float, *, whole_period: bool, edge: float = 0
) -> tuple[GlickoFigures, list[GameWorth]]:
    """Steps 2 to 8 of the paper. Only a `whole_period` adds its volatility to the deviation."""
    phi = player.deviation / SCALE
    weights = [1 / sqrt(1 + 3 * (each.deviation / SCALE / pi) ** 2) for each in meetings]
    gaps = [(player.rating + edge * each.colour - (each.rating or 0)) / SCALE for each in meetings]
    expected = [1 / (1 + exp(-g * gap)) for g, gap in zip(weights, gaps, strict=True)]
    # Across a gap of thousands the expected score is 1 to the last bit, and the variance would divide by zero.
    variance = 1 / max(sum(g * g * e * (1 - e) for g, e in zip(weights, expected, strict=True)), 1e-12)
    surprises = [g * (each.score - e) for g, e, each in zip(weights, expected, meetings, strict=True)]
    volatility = _volatility(phi, player.volatility, variance, variance * sum(surprises), tau)
    widened = phi**2 + volatility**2 if whole_period else phi**2
    phi_squared = 1 / (1 / widened + 1 / variance)
    worths = [SCALE * phi_squared * surprise for surprise in surprises]
    lines = [GameWorth(*line) for line in zip(meetings, expected, worths, strict=True)]
    return GlickoFigures(player.rating + sum(worths), SCALE * sqrt(phi_squared), volatility), lines


def _volatility(phi: float, volatility: float, variance: float, delta: float, tau: float) -> float:
    """Step 5: the new volatility is at the root of `f`, which the Illinois method closes in on from both sides."""
    start, spread = log(volatility**2), phi**2 + variance

    def f(x: float) -> float:
        return exp(x) * (delta**2 - spread - exp(x)) / (2 * (spread + exp(x)) ** 2) - (x - start) / tau**2

    a = start
    if delta**2 > spread:
        b = log(delta**2 - spread)
    else:
        b = start - tau
        while f(b) < 0:
            b -= tau
    f_a, f_b = f(a), f(b)
    for _ in range(MOST_STEPS):
        if abs(b - a) <= TOLERANCE or f_a == f_b:
            break
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        if f_c * f_b <= 0:
            a, f_a = b, f_b
        else:
            f_a /= 2
        b, f_b = c, f_c
    return exp(a / 2)


def idle_days(state: PlayerState, day: date) -> int:
    return day.toordinal() - state.day if state.day else 0


def deviation_on(state: PlayerState, day: date) -> float:
    """The deviation once it has grown for the days since the player's last game, as on Lichess."""
    grown = sqrt(state.deviation**2 + idle_days(state, day) * PERIODS_A_DAY * (SCALE * state.volatility) ** 2)
    return within(grown, LEAST_DEVIATION, MOST_DEVIATION)


@dataclass(frozen=True, slots=True)
class GlickoUpdate(RatingUpdate):
    """`deviation` is the one that the games were rated with, after `idle` days. `tau` is given for a whole period."""

    deviation: float
    idle: int
    tau: float | None = None


@dataclass(frozen=True)
class Glicko2(System):
    key = "glicko2"
    unit = RatingUnit.GAME
    keeps_decimals = True
    steps_of_influence = 1

    newcomer: int | None = None

    def start(self, start: StartingFigures) -> PlayerState:
        return PlayerState(
            start.rating or self.newcomer or START_RATING,
            start.games or 0,
            floor=start.floor or 0,
            deviation=start.deviation or MOST_DEVIATION,
            volatility=start.volatility or START_VOLATILITY,
        )

    def provisional(self, state: PlayerState) -> bool:
        return state.deviation >= PROVISIONAL_DEVIATION

    def shown(self, rating: float) -> int:
        """Lichess cuts the decimals off, and does not round."""
        return floor(rating)

    def periods(self, games: Iterable[RatedGame]) -> list[Period]:
        return [Period(game.day, (game,)) for game in sorted(games)]

    def sheets(self, period: Period, states: States, earlier: Earlier) -> Sheets:
        [game] = period.games

        def facing(other: int, score: float, colour: int) -> list[Meeting]:
            state = states[other]
            return [Meeting(game.number, other, score, state.rating, deviation_on(state, game.day), colour)]

        return {game.white: facing(game.black, game.score, 1), game.black: facing(game.white, 1 - game.score, -1)}

    def update(
        self, before: PlayerState, meetings: Sequence[Meeting], day: date, weight: str = Weight.FULL
    ) -> RatingUpdate:
        now = start = GlickoFigures(before.rating or START_RATING, deviation_on(before, day), before.volatility)
        lines, exact = [], now.rating
        for meeting in meetings:
            new, [line] = rate(now, [meeting], LIST_TAU, whole_period=False, edge=WHITES_EDGE)
            rating = within(new.rating, now.rating - MOST_CHANGE, now.rating + MOST_CHANGE)
            lines.append(line)
            exact += new.rating - now.rating
            now = GlickoFigures(
                max(rating, LEAST_RATING, before.floor),
                within(new.deviation, LEAST_DEVIATION, MOST_DEVIATION),
                min(new.volatility, MOST_VOLATILITY),
            )
        return GlickoUpdate(
            before, _after(before, now, meetings, day), lines, exact, start.deviation, idle_days(before, day)
        )


@dataclass(frozen=True)
class PaperGlicko2(Glicko2):
    """All the games as one rating period, with no limits. Only the calculator uses it."""

    tau: float = PAPER_TAU

    def start(self, start: StartingFigures) -> PlayerState:
        deviation, volatility = start.deviation or PAPER_DEVIATION, start.volatility or PAPER_VOLATILITY
        return super().start(start._replace(deviation=deviation, volatility=volatility))

    def update(
        self, before: PlayerState, meetings: Sequence[Meeting], day: date, weight: str = Weight.FULL
    ) -> RatingUpdate:
        start = GlickoFigures(before.rating or START_RATING, before.deviation, before.volatility)
        new, lines = rate(start, meetings, self.tau, whole_period=True)
        return GlickoUpdate(
            before, _after(before, new, meetings, day), lines, new.rating, before.deviation, 0, self.tau
        )


def _after(before: PlayerState, new: GlickoFigures, meetings: Sequence[Meeting], day: date) -> PlayerState:
    games = before.games + len(meetings)
    return PlayerState(
        new.rating, games, floor=before.floor, deviation=new.deviation, volatility=new.volatility, day=day.toordinal()
    )
