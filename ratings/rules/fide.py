"""FIDE's Rating Regulations of 1 March 2024, as amended on 1 October 2025. FIDE is the world chess federation.

Clause numbers are those of the regulations for standard games, in chapter B.02 of FIDE's Handbook. "Rapid and Blitz"
marks a clause of the separate regulations for quicker games. `system.py` defines the common terms. These are FIDE's:

- The *pace* is how much time each player has: standard, rapid or blitz. Each pace has its own list.
- The *gap* is a player's rating less their opponent's.
- The *pool* is the games that an unrated player has gathered towards a first rating.
- A *match* is an event of two or more games between the same two players and no others.

Sums are in whole hundredths of a point, so that a half is exact when it is rounded.
"""

from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from ratings.rules.arithmetic import divide_half_up, half_up, hundredths_half_away, within
from ratings.rules.fide_tables import difference, expected_percent
from ratings.rules.system import (
    Earlier,
    GameWorth,
    Meeting,
    Period,
    PlayerState,
    Pooled,
    RatedGame,
    RatingUnit,
    RatingUpdate,
    Sheets,
    Skipped,
    StartingFigures,
    States,
    System,
    Weight,
    games_at_start,
)

# 7.1.4 and 7.2.1: no rating below this is published. A club's list may set its own (choice).
MINIMUM = 1400
# 8.3.1: a wider gap counts as this, except for the strongest players since the amendment.
WIDEST_GAP = 400
NO_LIMIT_RATING, NO_LIMIT_SINCE = 2650, date(2025, 10, 1)
# Rapid and Blitz 7.3.1: a game across this gap is not rated if either player is above this rating.
FAST_GAP, FAST_RATING, FAST_GAP_SINCE = 600, 2600, date(2024, 12, 1)
# 8.3.3: the thresholds that set K.
MOST_K_TIMES_GAMES = 700
NEW_PLAYER_GAMES = 30
MASTER_RATING = 2400
JUNIOR_AGE, JUNIOR_RATING = 18, 2300
# 7.1.4: a first rating needs this many games against rated players, within this many months.
FIRST_RATING_GAMES, POOL_MONTHS = 5, 26
# 8.2.2 and 8.2.3.
IMAGINARY_DRAWS, IMAGINARY_OPPONENT = 2, 1800
HIGHEST_FIRST_RATING = 2200


class Pace(StrEnum):
    STANDARD = "standard"
    RAPID = "rapid"
    BLITZ = "blitz"


class KReason(StrEnum):
    """Which line of 8.3.3 sets a player's K."""

    MASTER = "master"
    JUNIOR = "junior"
    NEW = "new"
    USUAL = "usual"


K = {KReason.MASTER: 10, KReason.JUNIOR: 40, KReason.NEW: 40, KReason.USUAL: 20}


def pace_of(minutes: float, strongest: float = 0) -> Pace | None:
    """1.1, and Rapid and Blitz 1.1. `minutes` is one player's time for 60 moves.

    None means that the game is too fast to rate, or too fast for the standard list at the stronger player's rating.
    """
    if minutes >= _least_standard_minutes(strongest):
        return Pace.STANDARD
    if minutes >= 60:
        return None
    if minutes > 10:
        return Pace.RAPID
    return Pace.BLITZ if minutes > 3 else None


def _least_standard_minutes(strongest: float) -> int:
    if strongest >= 2400:
        return 120
    return 90 if strongest >= 1800 else 60


def is_junior(state: PlayerState, day: date) -> bool:
    """8.3.3: until the end of the year of their 18th birthday."""
    return bool(state.born) and day.year <= date.fromordinal(state.born).year + JUNIOR_AGE


def why_k(state: PlayerState, day: date) -> KReason:
    """8.3.3 gives its lines in no order, so the first of these that fits is taken (choice)."""
    if state.peak >= MASTER_RATING:
        return KReason.MASTER
    if is_junior(state, day) and state.peak < JUNIOR_RATING:
        return KReason.JUNIOR
    return KReason.NEW if state.games < NEW_PLAYER_GAMES else KReason.USUAL


def percent_of(score: float, games: int) -> int:
    return divide_half_up(int(100 * score), games)


class FirstRating(NamedTuple):
    """The average and the percentage include the two imaginary draws."""

    average: float
    percent: int
    difference: int
    uncapped: int
    rating: int


def first_rating(opponents: Sequence[int], score: float) -> FirstRating:
    """8.2.2 and 8.2.3. They do not say which way a half goes, so it goes up, as in FIDE's title rules (choice)."""
    games = len(opponents) + IMAGINARY_DRAWS
    total = sum(opponents) + IMAGINARY_DRAWS * IMAGINARY_OPPONENT
    percent = percent_of(score + IMAGINARY_DRAWS / 2, games)
    rating = divide_half_up(total, games) + difference(percent)
    return FirstRating(total / games, percent, difference(percent), rating, min(rating, HIGHEST_FIRST_RATING))


@dataclass(frozen=True, slots=True)
class FideUpdate(RatingUpdate):
    """A rated player's month. `limited` counts the games whose gap was cut to 400, and `change` is the rounded one."""

    why: KReason
    k: int
    limited: int
    change: int
    minimum: int


@dataclass(frozen=True, slots=True)
class FirstRatingUpdate(RatingUpdate):
    """An unrated player's month. `first` is None until the pool has enough games."""

    pool: tuple[Pooled, ...]
    first: FirstRating | None
    minimum: int


@dataclass(frozen=True)
class Fide(System):
    """`newcomer` is a rating for those who have none, which keeps a club's beginners rated (choice)."""

    key = "fide"
    unit = RatingUnit.MONTH
    steps_of_influence = 1

    pace: str = Pace.STANDARD
    minimum: int = MINIMUM
    newcomer: int | None = None

    def start(self, start: StartingFigures) -> PlayerState:
        rating = self.newcomer if start.rating is None else half_up(start.rating)
        peak = max(start.peak or 0, rating or 0)
        born = start.born.toordinal() if start.born else 0
        return PlayerState(rating, games_at_start(start), peak, start.floor or 0, born=born)

    def provisional(self, state: PlayerState) -> bool:
        return state.rating is None

    def is_new(self, state: PlayerState) -> bool:
        """FIDE has no provisional ratings, so in the calculator that word stands for a new player's K."""
        return state.games < NEW_PLAYER_GAMES

    def lowest_published(self) -> int:
        return self.minimum

    def opening(self, day: date) -> date:
        return day.replace(day=1)

    def periods(self, games: Iterable[RatedGame]) -> list[Period]:
        """7.1: there is a new list each month."""
        in_order = sorted(games)
        events: dict[int, list[RatedGame]] = defaultdict(list)
        for game in in_order:
            events[game.event].append(game)
        matches = {event for event, event_games in events.items() if _is_match(event_games)}
        marked = (
            game._replace(began=self.opening(events[game.event][0].day), match=game.event in matches)
            if game.event
            else game
            for game in in_order
        )
        return [
            Period(date(year, month, monthrange(year, month)[1]), tuple(month_games))
            for (year, month), month_games in groupby(marked, lambda game: (game.day.year, game.day.month))
        ]

    def sheets(self, period: Period, states: States, earlier: Earlier) -> Sheets:
        """An event that began in an earlier month keeps that month's ratings, even for someone rated since (8.2.4)."""
        sheets: Sheets = defaultdict(list)
        opening = self.opening(period.day)
        for game in period.games:
            if game.began and game.began < opening:
                white, black = earlier(game.white, game.began), earlier(game.black, game.began)
            else:
                white, black = states[game.white], states[game.black]
            sheets[game.white].append(_meeting(game, game.black, game.score, white.rating, black.rating))
            sheets[game.black].append(_meeting(game, game.white, 1 - game.score, black.rating, white.rating))
        return sheets

    def update(
        self, before: PlayerState, meetings: Sequence[Meeting], day: date, weight: str = Weight.FULL
    ) -> RatingUpdate:
        """8.3: the change is K times the sum of each score less its expected score."""
        if before.rating is None:
            return self._towards_first_rating(before, meetings, day)
        rating, why = int(before.rating), why_k(before, day)
        skips = [self._skipped(rating, meeting, day) for meeting in meetings]
        games = skips.count(None)
        # 8.3.3 cuts K for a player who has a great many games in the month.
        k = min(K[why], MOST_K_TIMES_GAMES // max(games, 1))
        lines, hundredths, limited = [], 0, 0
        for meeting, skipped in zip(meetings, skips, strict=True):
            if skipped:
                lines.append(GameWorth(meeting, skipped=skipped))
                continue
            own = int(meeting.own or rating)
            gap = own - int(meeting.rating or 0)
            if abs(gap) > WIDEST_GAP and not self._has_no_limit(own, day):
                gap = int(within(gap, -WIDEST_GAP, WIDEST_GAP))
                limited += 1
            expected = expected_percent(gap)
            worth = k * (int(100 * meeting.score) - expected)
            hundredths += worth
            lines.append(GameWorth(meeting, expected / 100, worth / 100))

        # 8.3.4: the month's change is rounded once, with a half going away from zero.
        change = hundredths_half_away(hundredths)
        new = max(rating + change, before.floor)
        after = before._replace(rating=new, games=before.games + games, peak=max(before.peak, new), day=day.toordinal())
        if games and new < self.minimum:
            # 7.2.1: they start again like any other unrated player.
            after = after._replace(rating=None, games=0, events=0)
        return FideUpdate(before, after, lines, rating + hundredths / 100, why, k, limited, change, self.minimum)

    def performance(self, opponents: Sequence[float], score: float) -> int:
        """The average opponent plus the difference from table 8.1.1, with no limit on any gap."""
        return half_up(sum(opponents) / len(opponents)) + difference(percent_of(score, len(opponents)))

    def _has_no_limit(self, own: int, day: date) -> bool:
        """8.3.1, as amended. The rapid and blitz regulations have no such exception."""
        return self.pace == Pace.STANDARD and own >= NO_LIMIT_RATING and day >= NO_LIMIT_SINCE

    def _skipped(self, rating: int, meeting: Meeting, day: date) -> Skipped | None:
        """Only games against rated players count (8.3.1), and not all quick ones (Rapid and Blitz 7.3.1)."""
        if meeting.rating is None:
            return Skipped.UNRATED_OPPONENT
        low, high = sorted((meeting.own or rating, meeting.rating))
        too_wide = self.pace != Pace.STANDARD and day >= FAST_GAP_SINCE and high - low >= FAST_GAP
        return Skipped.WIDE_GAP if too_wide and high > FAST_RATING else None

    def _towards_first_rating(self, before: PlayerState, meetings: Sequence[Meeting], day: date) -> FirstRatingUpdate:
        """7.1.4 and 8.2. The state's `events` becomes 1 once the player's first event is behind them."""
        lines = [GameWorth(meeting, skipped=_skipped_while_unrated(meeting)) for meeting in meetings]
        usable = [line.meeting for line in lines if not line.skipped]
        # 8.2.1 drops a first event with no score. A month's games outside events count as one event (choice).
        debut = {meeting for meeting in usable if meeting.event == usable[0].event}
        if not before.events and not any(meeting.score for meeting in debut):
            lines = [line._replace(skipped=Skipped.FIRST_ZERO) if line.meeting in debut else line for line in lines]

        month = 12 * day.year + day.month
        pool = (
            *(each for each in before.pool if month - each.month < POOL_MONTHS),
            *(Pooled(month, int(line.meeting.rating or 0), line.meeting.score) for line in lines if not line.skipped),
        )
        after = before._replace(
            games=len(pool), pool=pool, events=1 if before.events or usable else 0, day=day.toordinal()
        )
        first = None
        if len(pool) >= FIRST_RATING_GAMES:
            first = first_rating([each.opponent for each in pool], sum(each.score for each in pool))
            new = max(first.rating, before.floor)
            if new >= self.minimum:
                after = after._replace(rating=new, peak=max(before.peak, new), pool=())
        return FirstRatingUpdate(before, after, lines, first.rating if first else None, pool, first, self.minimum)


def _meeting(game: RatedGame, opponent: int, score: float, own: float | None, theirs: float | None) -> Meeting:
    return Meeting(game.number, opponent, score, theirs, own=own, event=game.event, match=game.match)


def _skipped_while_unrated(meeting: Meeting) -> Skipped | None:
    """7.1.4 counts only rated opponents, and 6.1 rates no match that has an unrated player."""
    if meeting.rating is None:
        return Skipped.UNRATED_OPPONENT
    return Skipped.MATCH if meeting.match else None


def _is_match(games: Sequence[RatedGame]) -> bool:
    return len(games) > 1 and len({player for game in games for player in game.players}) == 2
