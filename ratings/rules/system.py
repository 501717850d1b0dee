"""What every rating system shares. Each groups games into periods, and updates one player over one period.

The terms that the systems use:

- A *rating* is a number for a player's strength. It rises when they score more than the ratings expected of them.
- *K* is the most that one game can move a rating.
- An *unrated* player has no rating yet. A *provisional* rating rests on few games, and an *established* one on enough.
- A *floor* is a rating below which a player cannot fall. Their *peak* is the highest that they have had.
- *Deviation* and *volatility* belong to Glicko-2, and `glicko2.py` defines them.
- A *period* is the games that are rated together, all from the ratings before any of them. How games are grouped
  changes the answer, and is the project's own decision (choice).
- A *meeting* is one player's side of a game, and a player's *sheet* is their meetings in one period.

"(choice)" marks a point that the governing body leaves open, and "(unconfirmed)" one that no source confirmed.

`PlayerState`, `Pooled` and `Meeting` are stored as JSON lists, by the place of each field. If you change one, raise
`replay.EDITION`. They are named tuples because a replay makes a great many, and those are the quickest to make.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import ClassVar, NamedTuple

from ratings.rules.arithmetic import half_up, linear_performance

LOWEST_RATING, HIGHEST_RATING = 100, 4000
# For a rating that comes with no count of games, as an established one in a crosstable does.
ASSUMED_GAMES = 50


class Weight(StrEnum):
    """How heavily an event counts.

    Half and quarter are USCF 1996's. Dual is US Chess's, for an event that counts on two of its lists at once.
    """

    FULL = ""
    HALF = "half"
    QUARTER = "quarter"
    DUAL = "dual"


class RatingUnit(StrEnum):
    """What a system rates as one period."""

    EVENT = "event"
    MONTH = "month"
    GAME = "game"


class StartingFigures(NamedTuple):
    """What is known of a player before their first game on a list."""

    rating: float | None = None
    games: int | None = None
    floor: int | None = None
    peak: float | None = None
    deviation: float | None = None
    volatility: float | None = None
    born: date | None = None


class Pooled(NamedTuple):
    """A game towards a first FIDE rating. `month` counts from year 0."""

    month: int
    opponent: int
    score: float


class PlayerState(NamedTuple):
    """All that a system remembers of a player.

    `born` and `day` are as `date.toordinal` gives them, or 0 for none. `day` is the last day of their latest period.
    """

    rating: float | None = None
    games: int = 0
    peak: float = 0
    floor: int = 0
    deviation: float = 0
    volatility: float = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    events: int = 0
    born: int = 0
    day: int = 0
    pool: tuple[Pooled, ...] = ()


class RatedGame(NamedTuple):
    """A rated game. Sorting puts games in the order of rating. `score` is White's, and `event` is 0 for none."""

    day: date
    round: int
    number: int
    white: int
    black: int
    score: float
    event: int = 0
    weight: str = Weight.FULL
    # Only FIDE needs to know when an event began and whether it was a match. `Fide.periods` fills these in.
    began: date | None = None
    match: bool = False

    @property
    def players(self) -> tuple[int, int]:
        return self.white, self.black


class Period(NamedTuple):
    """Games that are rated together, from the ratings before any of them. `day` is the last that it covers."""

    day: date
    games: tuple[RatedGame, ...]
    weight: str = Weight.FULL


class Meeting(NamedTuple):
    """One player's side of a game.

    `game` is the game's number. `rating` and `deviation` are what the opponent counts as. `colour` is 1 for White and
    -1 for Black, where it matters. `own` is the player's own rating when the event began, where that matters.
    """

    game: int
    opponent: int
    score: float
    rating: float | None
    deviation: float = 0
    colour: int = 0
    own: float | None = None
    event: int = 0
    match: bool = False


class Skipped(StrEnum):
    """Why a game does not count for one of its players."""

    UNRATED_OPPONENT = "unrated opponent"
    MATCH = "match"
    WIDE_GAP = "wide gap"
    FIRST_ZERO = "first zero"


class GameWorth(NamedTuple):
    """One game in an update. `worth` is the points that it moved the rating by, where it has a share of its own."""

    meeting: Meeting
    expected: float | None = None
    worth: float | None = None
    skipped: Skipped | None = None


@dataclass(frozen=True, slots=True)
class RatingUpdate:
    """One player's period. `exact` is the formula's answer before any rounding, floor or limit."""

    before: PlayerState
    after: PlayerState
    lines: Sequence[GameWorth]
    exact: float | None

    @property
    def counted(self) -> list[Meeting]:
        return [line.meeting for line in self.lines if not line.skipped]

    @property
    def score(self) -> float:
        return sum(meeting.score for meeting in self.counted)

    @property
    def expected(self) -> float:
        return sum(line.expected or 0 for line in self.lines)


States = Mapping[int, PlayerState]
# Each player's meetings in one period, by the player's id.
Sheets = dict[int, list[Meeting]]
# A player's state at the start of the period that holds a day.
Earlier = Callable[[int, date], PlayerState]


class System(ABC):
    """A rating system's arithmetic. Its name and its other words are in its definition, in `ratings/systems/`.

    Make each subclass a frozen dataclass of its settings, since a list is rated again when its rules compare unequal.
    """

    # What lists, addresses and files know the system by.
    key: ClassVar[str]
    unit: ClassVar[RatingUnit] = RatingUnit.EVENT
    # Whether a rating keeps its decimals from one period to the next.
    keeps_decimals: ClassVar[bool] = False
    # The weights that an event may have, besides the full one.
    weights: ClassVar[tuple[Weight, ...]] = ()
    # How far through a period's games one player's state can alter a sheet: 1 is their opponents', and 2 those
    # players' opponents' too. A replay leaves out whoever is further from a change. None leaves out nobody.
    steps_of_influence: ClassVar[int | None] = None

    @abstractmethod
    def start(self, start: StartingFigures) -> PlayerState:
        """A player as they are before their first game on a list."""

    @abstractmethod
    def sheets(self, period: Period, states: States, earlier: Earlier) -> Sheets:
        """Each player's games, with what each opponent counts as."""

    @abstractmethod
    def update(
        self, before: PlayerState, meetings: Sequence[Meeting], day: date, weight: str = Weight.FULL
    ) -> RatingUpdate:
        """Rate one player over one period, which ends on `day`."""

    @abstractmethod
    def provisional(self, state: PlayerState) -> bool: ...

    def is_new(self, state: PlayerState) -> bool:
        """Whether the player is one whom the calculator calls provisional."""
        return self.provisional(state)

    def lowest_published(self) -> int | None:
        """The rating below which a player becomes unrated, if there is one."""
        return None

    def periods(self, games: Iterable[RatedGame]) -> list[Period]:
        """An event is one period, placed by its last game, and so are a day's games outside events."""
        units: dict[int | date, list[RatedGame]] = defaultdict(list)
        for game in sorted(games):
            units[game.event or game.day].append(game)
        in_order = sorted(units.values(), key=lambda unit: unit[-1])
        return [Period(unit[-1].day, tuple(unit), unit[-1].weight) for unit in in_order]

    def opening(self, day: date) -> date:
        """The earliest that a game outside events can be, if its period covers this day."""
        return day

    def shown(self, rating: float) -> int:
        """The whole number that a rating is shown as."""
        return half_up(rating)

    def published(self, state: PlayerState) -> int | None:
        return None if state.rating is None else self.shown(state.rating)

    def performance(self, opponents: Sequence[float], score: float) -> int:
        return linear_performance(opponents, score)


def games_at_start(start: StartingFigures) -> int:
    if start.rating is None:
        return 0
    return ASSUMED_GAMES if start.games is None else start.games


def sheets_of(period: Period, strength: Callable[[int, int], float | None]) -> Sheets:
    """`strength` takes a player and their opponent, and says what the opponent counts as."""
    sheets: Sheets = defaultdict(list)
    for game in period.games:
        sheets[game.white].append(Meeting(game.number, game.black, game.score, strength(game.white, game.black)))
        sheets[game.black].append(Meeting(game.number, game.white, 1 - game.score, strength(game.black, game.white)))
    return sheets


def strengths(meetings: Iterable[Meeting]) -> list[float]:
    """What each rated opponent counts as."""
    return [meeting.rating for meeting in meetings if meeting.rating is not None]


def worths_at(
    k: float, rating: float, meetings: Sequence[Meeting], expectancy: Callable[[float, float], float]
) -> list[GameWorth]:
    """Each game is worth K times its score less what `expectancy` gives for the two ratings."""
    lines = []
    for meeting, opponent in zip(meetings, strengths(meetings), strict=True):
        expected = expectancy(rating, opponent)
        lines.append(GameWorth(meeting, expected, k * (meeting.score - expected)))
    return lines
