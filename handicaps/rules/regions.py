"""Where countries differ: the options that say how a handicap becomes strokes, and which rounds count.

Region: a part of the world whose national body has made its own choices within the World Handicap System.
Preset: a region's choices. It only fills in the options, so no rule asks which region a club is in.
Four-ball: a game in which each of two partners plays their own ball, and the better score counts on each hole.
Unfinished hole: one on which the player picked up the ball, or was conceded a putt.
"""

from dataclasses import dataclass, replace
from enum import StrEnum


class Region(StrEnum):
    """`STANDARD` is the Rules of Handicapping with no national choice made."""

    STANDARD = "standard"
    GBI = "gbi"
    USA = "usa"
    CANADA = "canada"
    AUSTRALIA = "australia"
    EUROPE = "europe"
    SOUTH_AFRICA = "south-africa"
    NEW_ZEALAND = "new-zealand"

    @property
    def wants_marker(self) -> bool:
        """Whether a casual round there is usually signed by a marker. Australia and New Zealand are (unconfirmed)."""
        return self in (Region.GBI, Region.AUSTRALIA, Region.EUROPE, Region.NEW_ZEALAND)

    @property
    def wants_registration(self) -> bool:
        """Whether a casual round there is usually registered before play."""
        return self in (Region.GBI, Region.AUSTRALIA, Region.EUROPE, Region.SOUTH_AFRICA)


class CourseFormula(StrEnum):
    """How an index becomes a course handicap. Australia's had no factor for men and women until late 2025."""

    STANDARD = "standard"
    DAILY = "daily"
    DAILY_NO_FACTOR = "daily-no-factor"


class AllowanceRounding(StrEnum):
    """Whether a course handicap is rounded before its allowance is taken, or only after (Rule 6.2)."""

    AFTER = "after"
    BEFORE = "before"


class FourballStrokes(StrEnum):
    """The three readings of Appendix C for a four-ball match. `matches/rules/allowances.py` has their arithmetic."""

    DIFFERENCE = "difference"
    EACH = "each"
    UNROUNDED = "unrounded"


class FourballRounds(StrEnum):
    """Whether a player's own scores in a four-ball go on their handicap record."""

    YES = "yes"
    EXCEPTIONAL = "exceptional"
    NO = "no"


class UnfinishedHole(StrEnum):
    """What an unfinished hole counts as on the handicap record (Rule 3.3)."""

    NET_DOUBLE_BOGEY = "net-double-bogey"
    MOST_LIKELY = "most-likely"


# What each of the club's allowances stands in for. Four-ball par/bogey is the one game that differs, at 90.
APPENDIX_C_ALLOWANCES = {
    "singles_allowance": 95,
    "fourball_allowance": 85,
    "singles_match_allowance": 100,
    "fourball_match_allowance": 90,
}


@dataclass(frozen=True, slots=True)
class RegionalOptions:
    """Only what differs from a default is stored, so a default may never change.

    Each `_allowance` is the club's own percentage for a sort of game, or None for the one in Appendix C.
    """

    region: Region = Region.STANDARD
    formula: CourseFormula = CourseFormula.STANDARD
    rounding: AllowanceRounding = AllowanceRounding.AFTER
    singles_allowance: int | None = None
    fourball_allowance: int | None = None
    singles_match_allowance: int | None = None
    fourball_match_allowance: int | None = None
    fourball_strokes: FourballStrokes = FourballStrokes.DIFFERENCE
    match_play_counts: bool = True
    fourballs_count: FourballRounds = FourballRounds.YES
    unfinished_hole: UnfinishedHole = UnfinishedHole.NET_DOUBLE_BOGEY

    def usual_allowance(self, name: str) -> int:
        """`name` is that of one of the four allowances."""
        own: int | None = getattr(self, name)
        return APPENDIX_C_ALLOWANCES[name] if own is None else own

    def with_record_options_of(self, other: "RegionalOptions") -> "RegionalOptions":
        """These strokes, with the other's say on what goes on a handicap record."""
        return replace(
            self,
            match_play_counts=other.match_play_counts,
            fourballs_count=other.fourballs_count,
            unfinished_hole=other.unfinished_hole,
        )


STANDARD_OPTIONS = RegionalOptions()

_PRESETS = (
    STANDARD_OPTIONS,
    RegionalOptions(Region.GBI, match_play_counts=False, fourballs_count=FourballRounds.EXCEPTIONAL),
    RegionalOptions(Region.USA, fourball_strokes=FourballStrokes.UNROUNDED, unfinished_hole=UnfinishedHole.MOST_LIKELY),
    RegionalOptions(Region.CANADA, unfinished_hole=UnfinishedHole.MOST_LIKELY),
    # A Daily Handicap is a whole number, and has an allowance built in, so singles take all of it.
    RegionalOptions(
        Region.AUSTRALIA,
        formula=CourseFormula.DAILY,
        rounding=AllowanceRounding.BEFORE,
        singles_allowance=100,
        match_play_counts=False,
        fourballs_count=FourballRounds.EXCEPTIONAL,
    ),
    # These are Germany's. Other federations differ.
    RegionalOptions(Region.EUROPE, match_play_counts=False, fourballs_count=FourballRounds.NO),
    RegionalOptions(Region.SOUTH_AFRICA, unfinished_hole=UnfinishedHole.MOST_LIKELY),
    RegionalOptions(Region.NEW_ZEALAND, unfinished_hole=UnfinishedHole.MOST_LIKELY),
)
REGION_PRESETS = {preset.region: preset for preset in _PRESETS}

# The options of each preset that no national body's own text has been found for.
UNCONFIRMED_OPTIONS = {
    Region.STANDARD: (),
    Region.GBI: ("unfinished_hole",),
    Region.USA: ("fourball_strokes",),
    Region.CANADA: ("rounding", "match_play_counts", "fourballs_count"),
    Region.AUSTRALIA: ("rounding",),
    Region.EUROPE: ("rounding",),
    Region.SOUTH_AFRICA: ("rounding", "fourballs_count"),
    Region.NEW_ZEALAND: ("rounding", "match_play_counts", "fourballs_count", "unfinished_hole"),
}
