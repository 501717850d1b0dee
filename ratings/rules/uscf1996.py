"""The system of the United States Chess Federation (USCF) in November 1996. Its rules have no clause numbers here.

`system.py` defines the common terms.

- A *provisional* rating, of under 20 games, is an average. Each game counts as the opponent's rating, with 400 more
  for a win and 400 less for a loss.
- An *established* rating moves by K times the score less the expected score. There is no bonus.
- K comes from the *table* of November 1996, or from the three *bands* that the table replaced.

A new rating is rounded to a whole number, with a half going up (choice).
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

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

ESTABLISHED_GAMES = 20
# What two unrated players count as to each other, unless the list has a rating for newcomers (choice).
UNRATED_COUNTS_AS = 1200
TABLE_RATINGS = range(400, 2201, 200)
TABLE_K = (72, 64, 57, 49, 42, 35, 28, 22, 18, 16)
SHARES: dict[str, float] = {Weight.HALF: 0.5, Weight.QUARTER: 0.25}


def table_k(rating: float) -> float:
    """The table's rows lie on a smooth curve, so K is interpolated between them (choice)."""
    rating = within(rating, TABLE_RATINGS[0], TABLE_RATINGS[-1])
    row = min(bisect_right(TABLE_RATINGS, rating), len(TABLE_K) - 1) - 1
    return TABLE_K[row] + (TABLE_K[row + 1] - TABLE_K[row]) * (rating - TABLE_RATINGS[row]) / TABLE_RATINGS.step


def band_k(rating: float) -> float:
    if rating < 2100:
        return 32
    return 24 if rating < 2400 else 16


@dataclass(frozen=True, slots=True)
class ProvisionalUpdate(RatingUpdate):
    """`total` is the sum of the opponents' ratings, and `margin` is wins less losses."""

    total: float
    margin: int


@dataclass(frozen=True, slots=True)
class EstablishedUpdate(RatingUpdate):
    full_k: float
    k: float
    bands: bool


@dataclass(frozen=True)
class Uscf1996(System):
    key = "uscf1996"
    weights = (Weight.HALF, Weight.QUARTER)
    # An unrated opponent counts at the rating that their own opponents give them.
    steps_of_influence = 2

    bands: bool = False
    newcomer: int | None = None

    def start(self, start: StartingFigures) -> PlayerState:
        rating = None if start.rating is None else half_up(start.rating)
        return PlayerState(rating, games_at_start(start), floor=start.floor or 0)

    def provisional(self, state: PlayerState) -> bool:
        return state.games < ESTABLISHED_GAMES

    def sheets(self, period: Period, states: States, earlier: Earlier) -> Sheets:
        """The unrated are rated first, so that a rated player meets them at the rating that they have just earned."""

        def known(opponent: int) -> float:
            return states[opponent].rating or self.newcomer or UNRATED_COUNTS_AS

        first_ratings = {
            player: self.update(states[player], meetings, period.day).after.rating
            for player, meetings in sheets_of(period, lambda _player, opponent: known(opponent)).items()
            if states[player].rating is None
        }

        def strength(player: int, opponent: int) -> float | None:
            if opponent in first_ratings and player not in first_ratings:
                return first_ratings[opponent]
            return known(opponent)

        return sheets_of(period, strength)

    def update(
        self, before: PlayerState, meetings: Sequence[Meeting], day: date, weight: str = Weight.FULL
    ) -> RatingUpdate:
        if self.provisional(before):
            return _average(before, meetings, day)
        rating = before.rating or 0
        full_k = band_k(rating) if self.bands else table_k(rating)
        k = full_k * SHARES.get(weight, 1)
        lines = worths_at(k, rating, meetings, expected_score)
        exact = rating + sum(line.worth or 0 for line in lines)
        return EstablishedUpdate(before, _after(before, exact, meetings, day), lines, exact, full_k, k, self.bands)


def _average(before: PlayerState, meetings: Sequence[Meeting], day: date) -> ProvisionalUpdate:
    rating, games = before.rating or 0, before.games + len(meetings)
    opponents = strengths(meetings)
    # Each is 1 for a win, 0 for a draw and -1 for a loss.
    margins = [2 * meeting.score - 1 for meeting in meetings]
    total, wins_less_losses = sum(opponents), int(sum(margins))
    exact = (before.games * rating + total + 400 * wins_less_losses) / games
    if before.rating:
        lines = [
            GameWorth(meeting, expected_score(rating, opponent), (opponent + 400 * margin - rating) / games)
            for meeting, opponent, margin in zip(meetings, opponents, margins, strict=True)
        ]
    else:
        lines = [GameWorth(meeting) for meeting in meetings]
    return ProvisionalUpdate(before, _after(before, exact, meetings, day), lines, exact, total, wins_less_losses)


def _after(before: PlayerState, exact: float, meetings: Sequence[Meeting], day: date) -> PlayerState:
    new = max(half_up(exact), before.floor, LOWEST_RATING)
    return before._replace(rating=new, games=before.games + len(meetings), day=day.toordinal())
