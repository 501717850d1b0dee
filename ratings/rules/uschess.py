"""The system that US Chess, the federation of the United States, has used since 2001.

Its formulas are cited by their names, which are these. `system.py` defines the common terms.

- The *effective games* are how many games a player's past counts as. A stronger player's counts as more.
- The *standard formula* moves a rating by K times the score less the expected score, and pays a *bonus* for an
  unusually large gain.
- The *special formula* is for a player with few games, or with a *streak*: every earlier game won, or every one lost.
  It finds the rating at which their score is just what was expected.
- A *dual-rated* event counts on the regular and the quick list at once, and so counts for less for strong players.
- Of three floors the highest applies: the *absolute* one, the one *earned* by a peak rating, and one set by hand.

An event is rated in two *passes*. The first gives each player the strength that they count as in the second.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import isclose, sqrt
from typing import NamedTuple

from ratings.rules.arithmetic import expected_score, half_up, within
from ratings.rules.system import (
    LOWEST_RATING,
    Earlier,
    GameWorth,
    Meeting,
    Period,
    PlayerState,
    RatingUpdate,
    Sheets,
    StartingFigures,
    States,
    System,
    Weight,
    games_at_start,
    sheets_of,
    strengths,
    worths_at,
)

PROVISIONAL_GAMES = 25
SPECIAL_GAMES = 8
SPECIAL_CAP = 2700
ADULT_START, UNKNOWN_START = 1300, 750
# The bonus multiplier, from each day on. The months in 2008, 2015 and 2017 are (unconfirmed).
BONUS_THRESHOLDS = (
    (date.min, 10),
    (date(2008, 6, 1), 6),
    (date(2012, 8, 1), 8),
    (date(2014, 3, 20), 10),
    (date(2015, 6, 1), 12),
    (date(2017, 5, 1), 14),
    (date(2023, 2, 1), 12),
    (date(2025, 1, 1), 10),
)
# Roots often fall exactly on a corner, where a bare comparison of floats goes either way.
SLACK = 1e-9


def bonus_multiplier(day: date) -> int:
    return next(multiplier for since, multiplier in reversed(BONUS_THRESHOLDS) if day >= since)


def effective_games(rating: float, games: float) -> float:
    most = 50 / sqrt(0.662 + 0.00000739 * (2569 - rating) ** 2) if rating <= 2355 else 50
    return min(games, most)


def k_factor(effective: float, games: int) -> float:
    return 800 / (effective + games)


def dual_rated_share(rating: float) -> float:
    """The share of K that is left. It falls from the whole at 2200 to a quarter at 2500."""
    return within(6.5 - 0.0025 * rating, 0.25, 1)


def may_earn_bonus(meetings: Sequence[Meeting]) -> bool:
    """It takes three games against three opponents, or more games with nobody met more than twice."""
    most_often = max(Counter(each.opponent for each in meetings).values())
    return len(meetings) >= 3 and most_often <= (1 if len(meetings) == 3 else 2)


def straight_expectancy(rating: float, opponent: float) -> float:
    """The special formula's expected score, which is a straight line up to a gap of 400."""
    return within(0.5 + (rating - opponent) / 800, 0, 1)


def special_rating(rating: float, effective: float, opponents: Sequence[float], score: float, streak: int = 0) -> float:
    """The special formula. `streak` is 1 if every earlier game was won, -1 if every one was lost, and otherwise 0.

    The past counts as `effective` games against one opponent, the anchor. The expected score never falls as the rating
    rises, and is straight between corners at 400 either side of each opponent. So this walks from the old rating to
    the first corner at which the target is reached, and interpolates.
    """
    anchor = rating - 400 * streak
    target = score + effective * (1 + streak) / 2

    def excess(at: float) -> float:
        earlier = effective * straight_expectancy(at, anchor)
        return earlier + sum(straight_expectancy(at, opponent) for opponent in opponents) - target

    if abs(excess(rating)) <= SLACK:
        return min(rating, SPECIAL_CAP)
    direction = 1 if excess(rating) < 0 else -1
    corners = {each + side for each in (anchor, *opponents) for side in (-400, 400)}
    path = [rating, *sorted((each for each in corners if direction * (each - rating) > 0), reverse=direction < 0)]
    reached = bisect_left(path, -SLACK, key=lambda at: direction * excess(at))
    near, far = path[reached - 1], path[reached]
    return min(near + (far - near) * excess(near) / (excess(near) - excess(far)), SPECIAL_CAP)


def absolute_floor(wins: int, draws: int, events: int) -> int:
    """`events` counts those in which the player had three games or more."""
    return min(150, LOWEST_RATING + 4 * wins + 2 * draws + events)


def earned_floor(peak: float) -> int:
    """200 below the peak, down to a hundred, from 1200 to at most 2100. It is 0 for a player who has none."""
    floor = (half_up(peak) - 200) // 100 * 100
    return min(floor, 2100) if floor >= 1200 else 0


class Floors(NamedTuple):
    absolute: int
    earned: int
    by_hand: int


class SpecialFormula(NamedTuple):
    streak: int


class StandardFormula(NamedTuple):
    """`threshold` is the gain above which a bonus is paid, or None where the games allow none."""

    k: float
    dual_share: float
    gain: float
    threshold: float | None
    bonus: float


@dataclass(frozen=True, slots=True)
class UsChessUpdate(RatingUpdate):
    """`rating` is the one that the formula began from, which for an unrated player goes by `age`."""

    rating: float
    age: float | None
    effective: float
    formula: SpecialFormula | StandardFormula
    floors: Floors


@dataclass(frozen=True)
class UsChess(System):
    key = "uschess"
    keeps_decimals = True
    weights = (Weight.DUAL,)
    # One for the rough strengths, and one for each pass.
    steps_of_influence = 3

    def start(self, start: StartingFigures) -> PlayerState:
        games = games_at_start(start)
        peak = start.peak or 0
        if games > PROVISIONAL_GAMES:
            peak = max(peak, start.rating or 0)
        # Age matters only for a first rating.
        born = start.born.toordinal() if start.born and start.rating is None else 0
        return PlayerState(start.rating, games, peak, start.floor or 0, born=born)

    def provisional(self, state: PlayerState) -> bool:
        return state.games <= PROVISIONAL_GAMES

    def sheets(self, period: Period, states: States, earlier: Earlier) -> Sheets:
        """The first pass. What it gives each player is what they count as in the second."""
        strength = {player: _rating_on(state, period.day) for player, state in states.items()}

        def current() -> Sheets:
            return sheets_of(period, lambda _player, opponent: strength[opponent])

        # Players with no games get a rough strength first, as if their past were one game.
        if any(not state.games for state in states.values()):
            for player, meetings in current().items():
                if not states[player].games:
                    score = sum(each.score for each in meetings)
                    estimate = special_rating(strength[player], 1, strengths(meetings), score)
                    strength[player] = max(estimate, LOWEST_RATING)
        for player, meetings in current().items():
            exact = self.update(states[player], meetings, period.day, period.weight).exact
            strength[player] = max(exact or 0, LOWEST_RATING)
        return current()

    def update(
        self, before: PlayerState, meetings: Sequence[Meeting], day: date, weight: str = Weight.FULL
    ) -> RatingUpdate:
        rating = _rating_on(before, day)
        effective = effective_games(rating, before.games)
        streak = _streak(before)
        formula: SpecialFormula | StandardFormula
        if streak or before.games <= SPECIAL_GAMES:
            formula = SpecialFormula(streak)
            exact, lines = _special(before, rating, effective, meetings, streak)
        else:
            formula, lines = _standard(rating, effective, meetings, day, weight)
            exact = rating + formula.gain + formula.bonus

        scores = [each.score for each in meetings]
        games = before.games + len(scores)
        events = before.events + 1 if len(scores) >= 3 else before.events
        wins, draws = before.wins + scores.count(1), before.draws + scores.count(0.5)
        floors = Floors(absolute_floor(wins, draws, events), earned_floor(before.peak), before.floor)
        new = max(exact, *floors)
        after = before._replace(
            rating=new,
            games=games,
            peak=max(before.peak, new) if games > PROVISIONAL_GAMES else before.peak,
            wins=wins,
            draws=draws,
            losses=before.losses + scores.count(0),
            events=events,
            day=day.toordinal(),
        )
        return UsChessUpdate(before, after, lines, exact, rating, _age(before, day), effective, formula, floors)


def _streak(state: PlayerState) -> int:
    if not state.games:
        return 0
    if state.wins == state.games:
        return 1
    return -1 if state.losses == state.games else 0


def _age(state: PlayerState, day: date) -> float | None:
    return (day.toordinal() - state.born) / 365.25 if state.born else None


def _rating_on(state: PlayerState, day: date) -> float:
    """An unrated player starts from 50 times their age."""
    if state.rating is not None:
        return state.rating
    age = _age(state, day)
    return UNKNOWN_START if age is None else within(50 * age, LOWEST_RATING, ADULT_START)


def _special(
    before: PlayerState, rating: float, effective: float, meetings: Sequence[Meeting], streak: int
) -> tuple[float, list[GameWorth]]:
    opponents = strengths(meetings)
    exact = special_rating(rating, effective, opponents, sum(each.score for each in meetings), streak)
    k = k_factor(effective, len(meetings))
    lines = worths_at(k, rating, meetings, straight_expectancy)
    # Once a gap passes 400 the games act together, and none has a worth of its own.
    adds_up = isclose(rating + sum(line.worth or 0 for line in lines), exact, abs_tol=1e-6)
    return exact, lines if adds_up and before.rating else [line._replace(worth=None) for line in lines]


def _standard(
    rating: float, effective: float, meetings: Sequence[Meeting], day: date, weight: str
) -> tuple[StandardFormula, list[GameWorth]]:
    share = dual_rated_share(rating) if weight == Weight.DUAL else 1
    k = k_factor(effective, len(meetings)) * share
    lines = worths_at(k, rating, meetings, expected_score)
    gain = sum(line.worth or 0 for line in lines)
    threshold = bonus_multiplier(day) * sqrt(max(len(meetings), 4)) if may_earn_bonus(meetings) else None
    bonus = 0 if threshold is None else max(0, gain - threshold)
    return StandardFormula(k, share, gain, threshold, bonus), lines
