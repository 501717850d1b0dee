"""What is wrong with a round, in words. Each problem's field is named as the column of a rounds file is."""

from collections.abc import Iterator, Sequence
from datetime import date

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.errors import Problem
from clubhouse.wording.dates import day_name
from clubhouse.working.tees import list_of_holes, rating_problems
from handicaps.rules import checks
from handicaps.rules.most_likely import LOWEST_LIKELY_SCORE, is_possible_likely_score
from handicaps.rules.scoring import HIGHEST_HOLE_SCORE, PICKED_UP, PlayedRound
from handicaps.rules.whs_rounds import PCC_RANGE


def day_problems(day: date, today: date) -> Iterator[Problem]:
    if day > today:
        yield Problem(_("%(day)s is in the future.") % {"day": day_name(day)}, "date")
    elif day < checks.EARLIEST_ROUND:
        years = {"year": day.year, "earliest": checks.EARLIEST_ROUND.year}
        yield Problem(_("The year %(year)s is before %(earliest)s.") % years, "date")


def doubt_about(played: PlayedRound) -> str:
    """Blank unless the total is far likelier to be for the other number of holes, whoever played it."""
    length = checks.likelier_length_for_anyone(played)
    if length == 9:
        return _("%(total)s looks like a score for nine holes, not 18.") % {"total": played.total}
    if length == 18:
        return _("%(total)s looks like a score for 18 holes, not nine.") % {"total": played.total}
    return ""


def holes_with_no_score(numbers: Sequence[int]) -> str:
    words = ngettext("Hole %(holes)s has no score.", "Holes %(holes)s have no score.", len(numbers))
    return words % {"holes": list_of_holes(numbers)}


def round_problems(played: PlayedRound, first_hole: int) -> Iterator[Problem]:
    tee_problems = _tee_problems(played)
    yield from tee_problems
    # A total is judged against the rating, so that has to be right first.
    if not tee_problems:
        yield from _total_problems(played)
    yield from _hole_problems(played, first_hole)
    if played.likely_scores:
        yield from likely_score_problems(played.scores, played.likely_scores, first_hole)
    if played.total is None and not (played.scores and played.holes_played):
        yield Problem(_("The round needs hole scores or a total score."), "score")
    if played.pcc not in PCC_RANGE:
        # Translators: PCC is the playing conditions adjustment, which allows for an easy or a hard day.
        yield Problem(_("PCC must be from -1 to +3, not %(pcc)s.") % {"pcc": played.pcc}, "pcc")
    official = played.official_differential
    if official is not None and not checks.is_possible_differential(official):
        words = _("A differential of %(differential)s is impossible.")
        yield Problem(words % {"differential": official}, "official_differential")


def putt_problems(
    played: PlayedRound, first_hole: int, putts: int | None, hole_putts: Sequence[int | None]
) -> Iterator[Problem]:
    for number, (score, count) in enumerate(zip(played.scores, hole_putts, strict=False), first_hole):
        if count is None:
            continue
        if score is None:
            yield Problem(_("Hole %(hole)s has putts but no score.") % {"hole": number}, f"p{number}")
        elif not checks.are_possible_putts_on_hole(count, score):
            yield Problem(_impossible_putts(number, count, score), f"p{number}")
    if putts is not None and not hole_putts and not checks.are_possible_putts_in_round(putts, played):
        words = ngettext(
            "%(count)s putt is impossible in this round.", "%(count)s putts is impossible in this round.", putts
        )
        yield Problem(words % {"count": putts}, "putts")


def likely_score_problems(
    scores: Sequence[int | None], likely_scores: Sequence[int | None], first_hole: int
) -> Iterator[Problem]:
    """For two lists of one length."""
    for number, (score, likely) in enumerate(zip(scores, likely_scores, strict=True), first_hole):
        if likely is None:
            continue
        values = {"hole": number, "score": likely, "lowest": LOWEST_LIKELY_SCORE, "highest": HIGHEST_HOLE_SCORE}
        if score != PICKED_UP:
            yield Problem(_("Hole %(hole)s has a most likely score, but was not picked up.") % values, f"m{number}")
        elif not is_possible_likely_score(likely):
            words = _("The most likely score for hole %(hole)s must be from %(lowest)s to %(highest)s, not %(score)s.")
            yield Problem(words % values, f"m{number}")


def _tee_problems(played: PlayedRound) -> list[Problem]:
    rating = played.layout.rating
    if rating.unrated:
        return [Problem(_("This tee has no rating, so a round on it cannot count for a handicap."), "tee")]
    if checks.is_possible_par(rating):
        return list(rating_problems(rating.rating, rating.slope, rating.holes, rating.par))
    words = ngettext(
        "A par of %(par)s is impossible for %(count)s hole.",
        "A par of %(par)s is impossible for %(count)s holes.",
        rating.holes,
    )
    return [Problem(words % {"par": rating.par, "count": rating.holes}, "par")]


def _total_problems(played: PlayedRound) -> Iterator[Problem]:
    if played.total is None:
        return
    holes = played.holes_played
    possible = checks.possible_totals(played.layout.rating, holes)
    if played.total not in possible:
        words = ngettext(
            "A score of %(total)s is impossible for %(count)s hole here: it must be from %(lowest)s to %(highest)s.",
            "A score of %(total)s is impossible for %(count)s holes here: it must be from %(lowest)s to %(highest)s.",
            holes,
        )
        values = {"total": played.total, "count": holes, "lowest": possible.start, "highest": possible.stop - 1}
        yield Problem(words % values, "score")


def _hole_problems(played: PlayedRound, first_hole: int) -> Iterator[Problem]:
    for number, score in enumerate(played.scores, first_hole):
        if score == PICKED_UP and not played.layout.pars:
            words = _("Hole %(hole)s was picked up, which needs the course on file for its par.")
            yield Problem(words % {"hole": number}, f"h{number}")
        elif not checks.is_possible_hole_score(score):
            words = _("Hole %(hole)s must be from 1 to %(highest)s, not %(score)s.")
            yield Problem(words % {"hole": number, "highest": HIGHEST_HOLE_SCORE, "score": score}, f"h{number}")


def _impossible_putts(hole: int, putts: int, score: int) -> str:
    if score == PICKED_UP:
        words = ngettext(
            "Hole %(hole)s cannot have %(count)s putt.", "Hole %(hole)s cannot have %(count)s putts.", putts
        )
    else:
        words = ngettext(
            "Hole %(hole)s cannot have %(count)s putt in a score of %(score)s.",
            "Hole %(hole)s cannot have %(count)s putts in a score of %(score)s.",
            putts,
        )
    return words % {"hole": hole, "count": putts, "score": score}
