"""The chess tables and helpers from before each rating system had one definition, in `ratings/systems/`."""

from django.db.models import Q
from django.utils.safestring import SafeString

from clubhouse.models import Member
from clubhouse.wording.figures import with_sign
from ratings.rules.calculator import CalculatedRating, CalculatorInput, calculate
from ratings.rules.fide import KReason
from ratings.rules.system import PlayerState, Skipped, System
from ratings.services.crosstables import Crosstable, EventResult
from ratings.services.names import names_of
from ratings.systems import registry
from ratings.views.crosstables import ColumnForEachOpponent, ColumnForEachRound

SYSTEMS = {key: definition.rules for key, definition in registry.SYSTEMS.items()}
WORDINGS = {key: definition.steps for key, definition in registry.SYSTEMS.items()}
ABOUT = {key: definition.description for key, definition in registry.SYSTEMS.items()}
SETTINGS = {"bands": "uscf1996", "pace": "fide", "minimum": "fide", "newcomer_rating": "uscf1996 fide glicko2"}
FIGURES = {"peak": "uschess fide", "deviation": "glicko2", "volatility": "glicko2"}

ALL, ANYONE, RATED = " ".join(SYSTEMS), "established provisional unrated", "established provisional"
ASKS = {
    "status": (ALL, ANYONE),
    "rating": (ALL, RATED),
    "games": (ALL, "provisional"),
    "deviation": ("glicko2", ANYONE),
    "age": ("uschess", "unrated"),
    "table": ("uscf1996", RATED),
    "share": ("uscf1996", RATED),
    "career": ("uschess", "established"),
    "record": ("uschess", "provisional"),
    "peak": ("uschess fide", RATED),
    "floor": ("uschess", RATED),
    "repeats": ("uschess", RATED),
    "dual": ("uschess", RATED),
    "junior": ("fide", RATED),
    "pace": ("fide", RATED),
    "date": ("uschess fide", RATED),
    "volatility": ("glicko2", ANYONE),
    "period": ("glicko2", ANYONE),
    "tau": ("glicko2", ANYONE),
}

SKIPPED = {
    Skipped.UNRATED_OPPONENT: "the opponent was unrated",
    Skipped.MATCH: "a match with an unrated player is not rated",
    Skipped.WIDE_GAP: "the gap is 600 or more, with a player above 2600",
    Skipped.FIRST_ZERO: "a first event with no score is dropped",
}
REASONS = {
    KReason.MASTER: "for anyone who has ever been rated 2400",
    KReason.JUNIOR: "until the end of the year of the 18th birthday, for anyone never rated 2300",
    KReason.NEW: "until a player has completed 30 games",
    KReason.USUAL: "for an adult with 30 games or more who has never been rated 2400",
}
STREAKS = {
    1: "Every earlier game was a win",
    -1: "Every earlier game was a loss",
    0: "There are 8 earlier games or fewer",
}
FLOORS = (
    "Wins, draws and events so far have earned a floor of {}.",
    "The highest established rating so far has earned a floor of {}.",
    "The floor set for this player is {}.",
)
LIMITS = {
    "rating": ("A rating", 100, 4000),
    "games": ("A count of games", 0, 100_000),
    "floor": ("A floor", 100, 4000),
    "peak": ("A peak rating", 100, 4000),
    "deviation": ("A deviation", 1, 500),
    "volatility": ("A volatility", 0.001, 0.5),
}


class _SystemName:
    """Unlike a property, this answers for the class as well as for its instances."""

    def __get__(self, instance: System | None, owner: type[System]) -> str:
        definition = registry.SYSTEMS.get(getattr(owner, "key", ""))
        return str(definition.name) if definition else ""


system_name = _SystemName()


def systems(question: CalculatorInput) -> dict[str, System]:
    return {key: definition.rules_for_calculator(question) for key, definition in registry.SYSTEMS.items()}


def answer(question: CalculatorInput, key: str) -> CalculatedRating:
    return calculate(systems(question)[key], question)


def is_new(system: System, state: PlayerState) -> bool:
    return system.is_new(state)


def signed(value: float, places: int = 2) -> str:
    return with_sign(value, places=places)


class Cells:
    def __init__(self, table: Crosstable, names: dict[int, str], numbers: dict[int, int], *, grid: bool) -> None:
        layout = ColumnForEachOpponent if grid else ColumnForEachRound
        self._layout = layout(table, names, numbers)

    def of(self, showing: EventResult, headings: list[int]) -> SafeString:
        return self._layout.of(showing, headings)


def members_on_offer(*also: int | None) -> dict[int, str]:
    members = Member.objects.filter(Q(is_active=True) | Q(pk__in=[each for each in also if each]))
    return names_of(members.values_list("pk", flat=True))
