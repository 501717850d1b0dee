"""What is wrong with a tee's figures, in words, beside the form field or file column at fault."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.errors import Problem
from clubhouse.rules import tee_checks
from clubhouse.rules.golf import HIGHEST_SLOPE, LOWEST_SLOPE, HoleFigures, TeeFigures
from clubhouse.rules.tee_checks import HoleFigure, WhichNine
from clubhouse.wording.lists import all_of, one_of

_MOST_HOLES_LISTED = 3


def tee_problems(tee: TeeFigures, holes: Sequence[HoleFigures]) -> list[Problem]:
    return [problem_of(fault) for fault in tee_checks.tee_faults(tee, holes)]


def hole_problems(holes: Sequence[HoleFigures]) -> Iterator[Problem]:
    """Fields are named `par_7`, `stroke_index_7` and `length_7`."""
    return map(problem_of, tee_checks.hole_faults(holes))


def rating_problems(
    rating: Decimal | None, slope: int | None, holes: int, par: int | None, prefix: str = ""
) -> Iterator[Problem]:
    """`prefix` is "front_" or "back_" for a nine of a longer course."""
    nine = WhichNine(prefix.removesuffix("_")) if prefix else None
    return map(problem_of, tee_checks.rating_faults(rating, slope, holes, par, nine))


def list_of_holes(numbers: Sequence[int]) -> str:
    """For a sentence about holes: "4", "4 and 9" or "2 to 18". The numbers must be in order."""
    if len(numbers) > _MOST_HOLES_LISTED and numbers[-1] - numbers[0] == len(numbers) - 1:
        # Translators: a run of hole numbers, as in "Holes 2 to 18 have no par."
        return _("%(first)s to %(last)s") % {"first": numbers[0], "last": numbers[-1]}
    return all_of(numbers)


def problem_of(fault: tee_checks.TeeFault) -> Problem:
    match fault:
        case tee_checks.SlopeOutOfRange():
            return Problem(_slope_out_of_range(fault), _field(fault.nine, "slope"))
        case tee_checks.RatingOutOfRange():
            return Problem(_rating_out_of_range(fault), _field(fault.nine, "rating"))
        case tee_checks.RatingLooksLikeNineHoles():
            words = _(
                "A rating of %(rating)s looks like nine holes, not 18. Say 9 holes, or give the par of a par-3 course."
            )
            return Problem(words % {"rating": fault.rating}, "rating")
        case tee_checks.HoleFigureMissing():
            return Problem(_figure_missing(fault), f"{fault.figure}_{fault.hole_numbers[0]}")
        case tee_checks.HoleFigureOutOfRange():
            return Problem(_figure_out_of_range(fault), f"{fault.figure}_{fault.hole_number}")
        case tee_checks.StrokeIndexRepeated():
            return Problem(_stroke_index_repeated(fault), f"stroke_index_{fault.hole_numbers[-1]}")
        case tee_checks.NineRatedOnShortCourse():
            return Problem(_nine_on_short_course(fault), _field(fault.nine, "rating"))
        case tee_checks.NineHasOnlySlope(nine=WhichNine.FRONT):
            return Problem(_("The front nine has a slope but no rating."), "front_rating")
        case tee_checks.NineHasOnlySlope():
            return Problem(_("The back nine has a slope but no rating."), "back_rating")
        case tee_checks.OnlyNinesAreRated():
            return Problem(_("A nine has a rating, so the whole tee needs one too."), "rating")
        case tee_checks.NinesDoNotAddUp():
            words = _("The nines' ratings add up to %(total)s, but the rating for 18 holes is %(rating)s.")
            return Problem(words % {"total": fault.total, "rating": fault.rating}, "back_rating")


def _field(nine: WhichNine | None, name: str) -> str:
    return f"{nine}_{name}" if nine else name


def _slope_out_of_range(fault: tee_checks.SlopeOutOfRange) -> str:
    if fault.nine is WhichNine.FRONT:
        # Translators: the front nine is holes 1 to 9 of a golf course.
        words = _("The front nine's slope must be from %(lowest)s to %(highest)s, not %(slope)s.")
    elif fault.nine is WhichNine.BACK:
        # Translators: the back nine is holes 10 to 18 of a golf course.
        words = _("The back nine's slope must be from %(lowest)s to %(highest)s, not %(slope)s.")
    else:
        # Translators: slope is golf's Slope Rating, which says how much harder a course is for a weaker player.
        words = _("The slope must be from %(lowest)s to %(highest)s, not %(slope)s.")
    return words % {"lowest": LOWEST_SLOPE, "highest": HIGHEST_SLOPE, "slope": fault.slope}


def _rating_out_of_range(fault: tee_checks.RatingOutOfRange) -> str:
    if fault.par:
        holes = ngettext("%(count)s hole of par %(par)s", "%(count)s holes of par %(par)s", fault.holes)
    else:
        holes = ngettext("%(count)s hole", "%(count)s holes", fault.holes)
    if fault.nine is WhichNine.FRONT:
        words = _(
            "The front nine's rating of %(rating)s is impossible for %(holes)s: "
            "it must be from %(lowest)s to %(highest)s."
        )
    elif fault.nine is WhichNine.BACK:
        words = _(
            "The back nine's rating of %(rating)s is impossible for %(holes)s: "
            "it must be from %(lowest)s to %(highest)s."
        )
    else:
        # Translators: the rating is golf's Course Rating, an expert's expected score. holes is "9 holes of par 36".
        words = _("The rating of %(rating)s is impossible for %(holes)s: it must be from %(lowest)s to %(highest)s.")
    return words % {
        "rating": fault.rating,
        "holes": holes % {"count": fault.holes, "par": fault.par},
        "lowest": f"{fault.lowest:.1f}",
        "highest": f"{fault.highest:.1f}",
    }


def _figure_missing(fault: tee_checks.HoleFigureMissing) -> str:
    count = len(fault.hole_numbers)
    if fault.figure is HoleFigure.PAR:
        words = ngettext("Hole %(numbers)s has no par.", "Holes %(numbers)s have no par.", count)
    else:
        # Translators: a hole's stroke index is its rank, from 1 to 18, for receiving handicap strokes.
        words = ngettext("Hole %(numbers)s has no stroke index.", "Holes %(numbers)s have no stroke index.", count)
    return words % {"numbers": list_of_holes(fault.hole_numbers)}


def _figure_out_of_range(fault: tee_checks.HoleFigureOutOfRange) -> str:
    if fault.figure is HoleFigure.PAR:
        words = _("Hole %(hole)s's par must be from %(lowest)s to %(highest)s, not %(value)s.")
    elif fault.figure is HoleFigure.STROKE_INDEX:
        words = _("Hole %(hole)s's stroke index must be from %(lowest)s to %(highest)s, not %(value)s.")
    else:
        words = _("Hole %(hole)s's length must be from %(lowest)s to %(highest)s, not %(value)s.")
    return words % {"hole": fault.hole_number, "lowest": fault.lowest, "highest": fault.highest, "value": fault.value}


def _stroke_index_repeated(fault: tee_checks.StrokeIndexRepeated) -> str:
    facts = {"index": fault.stroke_index, "numbers": all_of(fault.hole_numbers)}
    if not fault.unused:
        return _("Stroke index %(index)s is on holes %(numbers)s.") % facts
    facts["unused"] = one_of(fault.unused)
    return _("Stroke index %(index)s is on holes %(numbers)s. No hole has %(unused)s.") % facts


def _nine_on_short_course(fault: tee_checks.NineRatedOnShortCourse) -> str:
    if fault.nine is WhichNine.FRONT:
        words = ngettext(
            "Only 18 holes have a front nine to rate. The tee's own rating is for its %(count)s hole.",
            "Only 18 holes have a front nine to rate. The tee's own rating is for its %(count)s holes.",
            fault.holes,
        )
    else:
        words = ngettext(
            "Only 18 holes have a back nine to rate. The tee's own rating is for its %(count)s hole.",
            "Only 18 holes have a back nine to rate. The tee's own rating is for its %(count)s holes.",
            fault.holes,
        )
    return words % {"count": fault.holes}
