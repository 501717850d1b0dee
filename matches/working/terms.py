"""A game's terms, and each ball's strokes, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.errors import Problem
from clubhouse.rules.golf import show_handicap
from clubhouse.wording.lists import all_of
from clubhouse.wording.steps import Step
from handicaps.rules.regions import STANDARD_OPTIONS, AllowanceRounding, FourballStrokes, RegionalOptions
from handicaps.rules.scoring import CourseHandicap
from handicaps.rules.system import System
from handicaps.working.regions import rounding_in_words
from handicaps.working.rounds import course_handicap_step
from handicaps.working.steps import figure, joined, term
from matches.rules.allowances import WEIGHTS, Allowance, percent_of
from matches.rules.formats import NET_DOUBLE_BOGEY, TWICE_PAR, Format
from matches.rules.game import GameFault, Pairing, Terms, game_faults
from matches.working.formats import FORMATS

PAIRINGS = {
    # Translators: golf. Each player is a side alone.
    Pairing.SINGLES: gettext_lazy("Singles"),
    # Translators: golf. The better of two partners' scores counts on each hole.
    Pairing.BETTERBALL: gettext_lazy("Pairs, better-ball"),
    Pairing.ADDITIVE: gettext_lazy("Pairs, scores added"),
    # Translators: golf. Two partners hit one ball in turn.
    Pairing.FOURSOMES: gettext_lazy("Foursomes (2-ball)"),
    # Translators: golf. Both partners drive, and then hit one of the two balls in turn.
    Pairing.GREENSOMES: gettext_lazy("Greensomes"),
    # Translators: golf. Everyone hits each shot, and the team goes on from the best.
    Pairing.SCRAMBLE: gettext_lazy("Scramble"),
}
CAPS = {
    # Translators: golf. Two over par, plus the player's handicap strokes on the hole.
    NET_DOUBLE_BOGEY: gettext_lazy("Net double bogey"),
    TWICE_PAR: gettext_lazy("Twice par"),
}
ALLOWANCES = {
    100: gettext_lazy("Full handicap"),
    75: gettext_lazy("3/4 handicap"),
    # Translators: golf. With no handicap strokes.
    0: gettext_lazy("Scratch"),
}
# For partners who share a ball. Their team handicap is already only a share of each one's.
TEAM_ALLOWANCES = ALLOWANCES | {100: gettext_lazy("Team handicap"), 75: gettext_lazy("3/4 of team handicap")}
_PAIRING_NEEDS = {
    Pairing.SINGLES: gettext_lazy("Singles have one player a side."),
    Pairing.BETTERBALL: gettext_lazy("Better-ball is for pairs, though one player may take on a pair alone."),
    Pairing.ADDITIVE: gettext_lazy("Adding scores needs two players on every side."),
    Pairing.FOURSOMES: gettext_lazy("Foursomes needs two players on each ball."),
    Pairing.GREENSOMES: gettext_lazy("Greensomes needs two players on each ball."),
    Pairing.SCRAMBLE: gettext_lazy("A scramble needs two to four players on each ball."),
}


def terms_in_words(terms: Terms, side_size: int | None = None) -> str:
    """A scramble's allowance depends on `side_size`, so it is spelled out only where that is given."""
    parts = [_format_in_words(terms), str(PAIRINGS[terms.pairing]), _allowance_in_words(terms, side_size)]
    if terms.skins:
        parts.append(_skins_in_words(terms))
    if terms.nassau:
        # Translators: golf. Three matches in one round: the first nine holes, the last nine, and all 18.
        parts.append(_("Nassau"))
    return " · ".join(parts)


def _format_in_words(terms: Terms) -> str:
    if terms.format is Format.MAXIMUM:
        if terms.cap == NET_DOUBLE_BOGEY:
            return _("Maximum score of net double bogey")
        if terms.cap == TWICE_PAR:
            return _("Maximum score of twice par")
        return _("Maximum score of %(strokes)s") % {"strokes": terms.cap}
    if terms.format is Format.MATCH and terms.extra_holes:
        return _("Match play with extra holes")
    return str(FORMATS[terms.format].name)


def _allowance_in_words(terms: Terms, side_size: int | None) -> str:
    percent = percent_of(terms)
    if terms.pairing.one_ball and percent:
        return _team_allowance_in_words(terms.pairing, percent, side_size)
    if percent in ALLOWANCES:
        return str(ALLOWANCES[percent])
    return _("%(percent)s%% handicap") % {"percent": percent}


def _team_allowance_in_words(pairing: Pairing, percent: int, side_size: int | None) -> str:
    """Partners who share a ball get only a share of each one's handicap, so theirs is never a full handicap."""
    if percent != 100:
        return _("%(percent)s%% of team handicap") % {"percent": percent}
    if pairing is Pairing.FOURSOMES:
        return _("Half of combined handicaps")
    shares = WEIGHTS.get((pairing, 2 if pairing is Pairing.GREENSOMES else side_size or 0))
    if shares is None:
        return _("Team handicap")
    # Translators: golf. The shares are such as 35/15, and are each partner's percentage from the lowest handicap up.
    return _("%(shares)s%% of handicaps") % {"shares": "/".join(map(str, shares))}


def _skins_in_words(terms: Terms) -> str:
    if terms.skins == "net":
        # Translators: golf. A skin is a prize for the sole lowest score on a hole. A tied one may carry over.
        return _("Net skins") if terms.skins_carry else _("Net skins, no carry-over")
    return _("Gross skins") if terms.skins_carry else _("Gross skins, no carry-over")


def gross_prize_in_words(format: Format) -> str:
    """A golfer takes "best gross" to be a number of strokes, so a format that counts anything else is named."""
    if format.counts_strokes:
        # Translators: the prize for the best golf score before handicaps are taken off.
        return _("Best gross")
    # Translators: the same prize, in a format such as Stableford.
    return _("Best gross %(format)s") % {"format": FORMATS[format].name}


def game_problems(terms: Terms, places: Sequence[tuple[int, int]], holes: int) -> Iterator[Problem]:
    """Why a group cannot play on these terms. `places` has the ball and the side of each player."""
    sides = {"sides": len({side for _ball, side in places})}
    for fault in game_faults(terms, places, holes):
        match fault:
            case GameFault.SIDES_DO_NOT_FIT_PAIRING:
                yield Problem(str(_PAIRING_NEEDS[terms.pairing]), "pairing")
            case GameFault.NEEDS_TWO_SIDES:
                yield Problem(_("Match play needs two sides, and this makes %(sides)s.") % sides, "pairing")
            case GameFault.NEEDS_TWO_TO_FOUR_SIDES:
                yield Problem(_("This format needs two to four sides, and this makes %(sides)s.") % sides, "pairing")
            case GameFault.SKINS_NEED_TWO_BALLS:
                yield Problem(_("Skins need at least two balls."), "skins")
            case GameFault.NASSAU_NEEDS_TWO_SIDES_AND_18_HOLES:
                yield Problem(_("A Nassau needs two sides and 18 holes."), "nassau")


def strokes_in_words(strokes: int) -> str:
    if strokes < 0:
        # Translators: golf. A player who is better than scratch adds strokes to their score.
        return _("Gives back %(count)s") % {"count": -strokes}
    if strokes == 0:
        return _("No strokes")
    return strokes_in_a_sentence(strokes)


def strokes_in_a_sentence(strokes: int) -> str:
    if strokes < 0:
        return _("gives back %(count)s") % {"count": -strokes}
    if strokes == 0:
        return _("no strokes")
    # Translators: golf. The handicap strokes that a player takes off their score.
    return ngettext("%(count)s stroke", "%(count)s strokes", strokes) % {"count": strokes}


def strokes_received_in_words(strokes: int, *, as_a_team: bool = False) -> str:
    """What follows a player's name. "18 strokes" alone could be taken for a score.

    `as_a_team` is for one player's name, where the strokes belong to a ball that they share.
    """
    if strokes <= 0:
        return strokes_in_a_sentence(strokes)
    if as_a_team:
        return _("team receives %(count)s") % {"count": strokes}
    # Translators: golf. The player takes this many handicap strokes off their score for the round.
    return _("receives %(count)s") % {"count": strokes}


def handicap_in_words(handicap: Decimal | None, system: System) -> str:
    """A player's own handicap, named so that it is not taken for the strokes that they receive."""
    if handicap is None:
        return _("No handicap")
    words = _("Index %(handicap)s") if system.is_index else _("Handicap %(handicap)s")
    return words % {"handicap": show_handicap(handicap)}


def where_strokes_fall(by_hole: Sequence[int], first_hole: int) -> str:
    """Strokes are spread evenly, so every hole has one of two amounts."""
    most, fewest = max(by_hole, key=abs), min(by_hole, key=abs)
    if most == fewest:
        return _("%(strokes)s on every hole") % {"strokes": abs(most)} if most else ""
    holes = [number for number, strokes in enumerate(by_hole, first_hole) if strokes == most]
    if fewest:
        words = ngettext(
            "%(strokes)s on hole %(holes)s, and %(fewer)s on the rest",
            "%(strokes)s on holes %(holes)s, and %(fewer)s on the rest",
            len(holes),
        )
    else:
        words = ngettext("%(strokes)s on hole %(holes)s", "%(strokes)s on holes %(holes)s", len(holes))
    return words % {"strokes": abs(most), "holes": all_of(holes), "fewer": abs(fewest)}


def allowance_steps(
    allowance: Allowance,
    players: Sequence[tuple[str, CourseHandicap | None]],
    system: System,
    options: RegionalOptions = STANDARD_OPTIONS,
    formulas: Sequence[System] = (),
) -> Iterator[Step]:
    """`players` is empty where the ball's course handicap was given outright.

    `formulas` has the system that gave each player's, where that may not be the card's.
    """
    if not allowance.percent:
        yield Step(_("Scratch"), _("Nobody gets strokes."))
        return
    if not players:
        yield Step(_("Course handicap"), _("It was given as %(handicap)s.") % {"handicap": figure(allowance.full)})
    for (name, handicap), formula in zip(players, formulas or [system] * len(players), strict=False):
        if handicap:
            step = course_handicap_step(handicap, formula)
        else:
            step = Step(_("Course handicap"), _("With no handicap, it is scratch."))
        if len(players) > 1:
            step = Step(_("%(name)s's course handicap") % {"name": name}, step.words, step.sum)
        yield step
    if len(allowance.weighted) > 1:
        shares = " + ".join(f"{weight}% × {figure(handicap)}" for weight, handicap in allowance.weighted)
        sum_ = f"{shares} = {figure(allowance.full)}"
        rounded = _("This club rounds each one first.") if options.rounding is AllowanceRounding.BEFORE else ""
        yield Step(_("Team handicap"), joined(_("A share of each course handicap, from the lowest."), rounded), sum_)
        # The team's own figure is never rounded before its allowance.
        options = replace(options, rounding=AllowanceRounding.AFTER)
    if allowance.lowest is None:
        yield _playing_handicap_step(allowance, options)
        return
    if allowance.reading:
        yield _fourball_step(allowance, allowance.reading, options)
    yield _off_the_lowest_step(allowance, allowance.lowest)


def _fourball_step(allowance: Allowance, reading: FourballStrokes, options: RegionalOptions) -> Step:
    """Which of the three readings of a four-ball match the club follows."""
    title = _("Four-ball match")
    if reading is FourballStrokes.EACH:
        handicap = allowance.full + allowance.for_par
        words = _("This club takes the allowance of each handicap before they are compared. That gives %(handicap)s.")
        words %= {"handicap": show_handicap(int(allowance.base))}
        sum_ = f"{figure(handicap)} × {allowance.percent}% = {figure(handicap * allowance.percent / 100)}"
        return Step(title, joined(rounding_in_words(options), *_higher_par_sentences(allowance), words), sum_)
    if reading is FourballStrokes.UNROUNDED and options.rounding is AllowanceRounding.AFTER:
        return Step(title, _("This club compares unrounded course handicaps, and takes the allowance of the gap."))
    return Step(title, _("This club compares rounded course handicaps, and takes the allowance of the gap."))


def _own_allowance_sentences(allowance: Allowance) -> list[str]:
    if not allowance.is_clubs_own:
        return []
    return [_("The club's allowance for this sort of game is %(percent)s%%.") % {"percent": allowance.percent}]


def _playing_handicap_step(allowance: Allowance, options: RegionalOptions) -> Step:
    sentences = [
        *_own_allowance_sentences(allowance),
        rounding_in_words(options),
        *_higher_par_sentences(allowance),
        _("That gives %(handicap)s.") % {"handicap": show_handicap(allowance.strokes)},
    ]
    sum_ = f"{figure(allowance.full)} × {allowance.percent}% = {figure(allowance.unrounded)}"
    return Step(_("Playing handicap"), " ".join(sentences), sum_)


def _off_the_lowest_step(allowance: Allowance, lowest: Fraction) -> Step:
    # Translators: golf. Handicap strokes are counted from the lowest handicap in the game.
    title = _("Off the lowest")
    is_allowed_already = allowance.reading is FourballStrokes.EACH
    for_par = [] if is_allowed_already else _higher_par_sentences(allowance)
    if allowance.base == lowest:
        return Step(title, joined(_("The lowest handicap in the game gets no strokes."), *for_par))
    sentences = [
        _("Strokes go by the difference from the lowest handicap in the game."),
        *for_par,
        *_own_allowance_sentences(allowance),
    ]
    gap = figure(allowance.base).removesuffix(".0") + term(-lowest).removesuffix(".0")
    if is_allowed_already:
        return Step(title, " ".join(sentences), f"{gap} = {allowance.strokes}")
    sentences.append(_("That rounds to %(strokes)s.") % {"strokes": allowance.strokes})
    return Step(title, " ".join(sentences), f"({gap}) × {allowance.percent}% = {figure(allowance.unrounded)}")


def _higher_par_sentences(allowance: Allowance) -> list[str]:
    if not allowance.for_par:
        return []
    return [_("This tee's par is %(strokes)s higher, which adds %(strokes)s.") % {"strokes": allowance.for_par}]
