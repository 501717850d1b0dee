"""The regional options in words, and what Australia's formula adds to a course handicap's working."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from clubhouse.wording.steps import Step
from handicaps.rules.regional_strokes import DAILY_MULTIPLIER
from handicaps.rules.regions import (
    APPENDIX_C_ALLOWANCES,
    REGION_PRESETS,
    UNCONFIRMED_OPTIONS,
    AllowanceRounding,
    CourseFormula,
    FourballRounds,
    FourballStrokes,
    Region,
    RegionalOptions,
    UnfinishedHole,
)
from handicaps.rules.scoring import CourseHandicap, DailyScaling
from handicaps.working.steps import figure, joined, share_words

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

REGION_NAMES = {
    Region.STANDARD: gettext_lazy("Standard rules, no region"),
    Region.GBI: gettext_lazy("Britain and Ireland"),
    Region.USA: gettext_lazy("USA"),
    Region.CANADA: gettext_lazy("Canada"),
    Region.AUSTRALIA: gettext_lazy("Australia"),
    Region.EUROPE: gettext_lazy("Continental Europe"),
    Region.SOUTH_AFRICA: gettext_lazy("South Africa"),
    Region.NEW_ZEALAND: gettext_lazy("New Zealand"),
}
REGION_NOTES = {
    Region.GBI: gettext_lazy("England's allowances are fixed. An Irish club may choose its own."),
    Region.AUSTRALIA: gettext_lazy(
        "A Daily Handicap has an allowance built in, so singles take all of it. Its factor for men and women began in "
        "late 2025, on a date that is unconfirmed. How it is taken over nine holes is unconfirmed too."
    ),
    Region.EUROPE: gettext_lazy("These are Germany's options. Other countries differ, so check them against yours."),
}


@dataclass(frozen=True)
class OptionWords:
    """`choices` names each value of an option that is not a percentage."""

    label: "StrOrPromise"
    choices: dict[Any, "StrOrPromise"]


OPTION_WORDS = {
    "formula": OptionWords(
        gettext_lazy("Course handicap"),
        {
            CourseFormula.STANDARD: gettext_lazy("The standard formula"),
            CourseFormula.DAILY: gettext_lazy("Australia's Daily Handicap"),
            CourseFormula.DAILY_NO_FACTOR: gettext_lazy(
                "Australia's Daily Handicap until late 2025, the same for men and women (date unconfirmed)"
            ),
        },
    ),
    "rounding": OptionWords(
        gettext_lazy("Rounding"),
        {
            AllowanceRounding.AFTER: gettext_lazy("Only after the allowance"),
            AllowanceRounding.BEFORE: gettext_lazy("Before the allowance, and again after it"),
        },
    ),
    "singles_allowance": OptionWords(gettext_lazy("Singles allowance"), {}),
    "fourball_allowance": OptionWords(gettext_lazy("Four-ball allowance"), {}),
    "singles_match_allowance": OptionWords(gettext_lazy("Singles match allowance"), {}),
    "fourball_match_allowance": OptionWords(gettext_lazy("Four-ball match allowance"), {}),
    "fourball_strokes": OptionWords(
        gettext_lazy("Strokes in a four-ball match"),
        {
            FourballStrokes.DIFFERENCE: gettext_lazy("The allowance of the difference in rounded handicaps"),
            FourballStrokes.EACH: gettext_lazy("The allowance of each handicap, then the difference"),
            FourballStrokes.UNROUNDED: gettext_lazy("The allowance of the difference in unrounded handicaps"),
        },
    ),
    "match_play_counts": OptionWords(
        gettext_lazy("Match play"),
        {
            True: pgettext_lazy("of match play", "Counts for handicaps"),
            False: pgettext_lazy("of match play", "Does not count for handicaps"),
        },
    ),
    "fourballs_count": OptionWords(
        gettext_lazy("Four-balls"),
        {
            FourballRounds.YES: pgettext_lazy("of four-balls", "Count for handicaps"),
            FourballRounds.EXCEPTIONAL: gettext_lazy("Only an exceptional score in a competition counts"),
            FourballRounds.NO: pgettext_lazy("of four-balls", "Do not count for handicaps"),
        },
    ),
    "unfinished_hole": OptionWords(
        gettext_lazy("An unfinished hole"),
        {
            UnfinishedHole.NET_DOUBLE_BOGEY: gettext_lazy("Counts as net double bogey"),
            UnfinishedHole.MOST_LIKELY: gettext_lazy("Counts as the player's most likely score"),
        },
    ),
}


def region_in_words(options: RegionalOptions) -> str:
    name = str(REGION_NAMES[options.region])
    if options == REGION_PRESETS[options.region]:
        return name
    return _("%(region)s, with the club's own changes") % {"region": name}


def option_in_words(options: RegionalOptions, name: str) -> str:
    value = getattr(options, name)
    if name in APPENDIX_C_ALLOWANCES:
        if value is None:
            return _("As recommended (%(percent)s%%)") % {"percent": APPENDIX_C_ALLOWANCES[name]}
        return _("%(percent)s%%") % {"percent": value}
    return choice_in_words(options.region, name, value)


def choice_in_words(region: Region, name: str, value: object) -> str:
    """It is marked where it is what the region is only thought to do."""
    words = str(OPTION_WORDS[name].choices[value])
    if name in UNCONFIRMED_OPTIONS[region] and value == getattr(REGION_PRESETS[region], name):
        return _("%(option)s (unconfirmed for this region)") % {"option": words}
    return words


def options_in_words(options: RegionalOptions) -> list[tuple[str, str]]:
    """Each option's label, and how it is set."""
    return [(str(words.label), option_in_words(options, name)) for name, words in OPTION_WORDS.items()]


@dataclass(frozen=True)
class OptionDifference:
    label: str
    before: str
    after: str


def differences_in_words(before: RegionalOptions, after: RegionalOptions) -> list[OptionDifference]:
    differences = [
        OptionDifference(str(words.label), option_in_words(before, name), option_in_words(after, name))
        for name, words in OPTION_WORDS.items()
        if getattr(before, name) != getattr(after, name)
    ]
    if before.region is not after.region:
        names = str(REGION_NAMES[before.region]), str(REGION_NAMES[after.region])
        differences.insert(0, OptionDifference(_("Region"), *names))
    return differences


def usual_allowances_in_words(options: RegionalOptions) -> str:
    # Translators: stroke play, Stableford, match and four-ball are forms of golf competition.
    words = _(
        "The usual allowances are %(singles_allowance)s%% for singles stroke play and Stableford, "
        "%(singles_match_allowance)s%% for a singles match, %(fourball_allowance)s%% for a four-ball and "
        "%(fourball_match_allowance)s%% for a four-ball match."
    )
    return words % {name: options.usual_allowance(name) for name in APPENDIX_C_ALLOWANCES}


def rounding_in_words(options: RegionalOptions) -> str:
    if options.rounding is AllowanceRounding.AFTER:
        return _("The allowance applies to the unrounded figure, and the result is rounded.")
    return _("This club rounds the course handicap first. The allowance applies to that, and the result is rounded.")


def daily_handicap_step(handicap: CourseHandicap, daily: DailyScaling) -> Step:
    rating = handicap.rating
    working = f"({figure(handicap.share)} × {rating.slope} ÷ 113 + ({rating.rating} − {rating.par}))"
    factors = "".join(f" × {each}" for each in (DAILY_MULTIPLIER, daily.factor) if each)
    sentences = [share_words(handicap), daily_formula_in_words(daily, rating.holes)]
    if daily.factor and not daily.sex.is_known:
        sentences.append(_("This player's gender is not given, so it goes by whether the tee is a women's."))
    return Step(_("Course handicap"), joined(*sentences), f"{working}{factors} = {figure(handicap.exact)}")


def daily_formula_in_words(daily: DailyScaling, holes: int) -> str:
    if daily.factor is None:
        words = _("This is Australia's Daily Handicap until late 2025: the standard figure times %(multiplier)s.")
    elif daily.sex.is_woman:
        words = _(
            "This is Australia's Daily Handicap: the standard figure times %(multiplier)s, and %(factor)s for women."
        )
    else:
        words = _(
            "This is Australia's Daily Handicap: the standard figure times %(multiplier)s, and %(factor)s for men."
        )
    doubt = "" if holes == 18 else _("That it is the same over fewer holes is unconfirmed.")
    return joined(words % {"multiplier": DAILY_MULTIPLIER, "factor": daily.factor}, doubt)
