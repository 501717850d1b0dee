"""From one row of a rounds file to a draft round."""

from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.models import Member
from clubhouse.tables import cells
from clubhouse.tables.questions import ImportQuestions
from clubhouse.tables.table import TableRow
from handicaps.files import round_layouts
from handicaps.files.differentials import compare_with_score
from handicaps.files.nines import (
    RoundLengths,
    fit_figures_to_nine,
)
from handicaps.files.round_cells import (
    PUTTS_BY_HOLE_NUMBER,
    Scores,
    StatedHoles,
    complete_nine,
    holes_with_scores,
    read_hole_score,
    read_holes,
    read_numbers,
    read_rating,
)
from handicaps.files.sheets import HOLE_COLUMNS
from handicaps.files.tees import TeeFinder
from handicaps.models import Round
from handicaps.rules.arithmetic import tenth
from handicaps.rules.card import gross
from handicaps.rules.checks import HIGHEST_AVERAGE
from handicaps.rules.layout import CoursePart, TeeLayout, TeeRating, part_of
from handicaps.rules.whs_rounds import PCC_RANGE
from handicaps.working.checks import doubt_about

_course_name = cells.words(100)
_tee_name = cells.words(40)
_any_decimal = cells.decimal(9)


def read_round(
    row: TableRow, member: Member, day: date, tees: TeeFinder, lengths: RoundLengths | None = None
) -> Round | None:
    """None where the row is refused. A file's rows share one `lengths`, which looks at all of them."""
    lengths = lengths or RoundLengths(row.table, tees.options)
    scores: Scores = [
        row.get(column, read_hole_score) if column in row.table.positions else None for column in HOLE_COLUMNS
    ]
    holes = row.get("holes", read_holes)
    rating = row.get("rating", read_rating)
    draft = Round(member=member, played_on=day, source=Round.Source.IMPORTED)
    draft.course_name = row.get("course", _course_name) or ""
    draft.tee_name = row.get("tee", _tee_name) or ""
    tee = tees.find(row, member, rating) if row.sound else None
    pars = row.get("pars", read_numbers)
    if not row.sound:
        return None

    # This is None for an away round.
    whole = tees.layouts[tee.pk] if tee else None
    if holes is None and not row.text("rated_holes"):
        holes = round_layouts.unstated_holes(row, whole, scores, rating, lengths)
        if holes == 9:
            rating = fit_figures_to_nine(row, rating, away=whole is None)
    by_total = not holes_with_scores(scores)
    if holes == 9 and by_total and whole and whole.nines and rating in (None, whole.rating.rating):
        holes = lengths.which_nine(row, whole.nines) or holes
    if not row.sound:
        return None

    course_holes = whole.rating.holes if whole else round_layouts.holes_of_away_course(row, holes, scores, rating, pars)
    part = round_layouts.part_played(holes, scores, course_holes)
    if holes == 9 and part is CoursePart.FRONT and round_layouts.is_back_nine_rating(whole, rating):
        part = CoursePart.BACK
    if whole is None:
        is_a_nine = part in (CoursePart.FRONT, CoursePart.BACK)
        layout = TeeLayout(TeeRating(9 if is_a_nine else course_holes, Decimal(0)))
    elif holes == 9 and course_holes == 18 and by_total:
        layout = round_layouts.either_nine(row, whole, rating)
    elif isinstance(holes, CoursePart) and course_holes not in (9, 18):
        row.refuse("holes", _has_no_such_nine(holes, course_holes) % {"tee": tee, "count": course_holes})
        return None
    else:
        layout = part_of(whole, part)
    draft.tee, draft.part = tee, part.value
    draft.layout = round_layouts.with_own_figures(row, layout, whole, rating, pars)
    if row.sound:
        _read_scores(row, draft, scores, holes)
        _read_pcc(row, draft)
        _read_putts(row, draft, scores)
        if "likely_scores" in row.table.positions:
            _read_likely_scores(row, draft)
        _read_official_differential(row, draft, lengths.options.questions)
    return draft if row.sound else None


def _has_no_such_nine(nine: CoursePart, count: int) -> str:
    if nine is CoursePart.FRONT:
        return ngettext(
            "%(tee)s has %(count)s hole, so it has no front nine.",
            "%(tee)s has %(count)s holes, so it has no front nine.",
            count,
        )
    return ngettext(
        "%(tee)s has %(count)s hole, so it has no back nine.",
        "%(tee)s has %(count)s holes, so it has no back nine.",
        count,
    )


def _read_scores(row: TableRow, draft: Round, scores: Scores, holes: StatedHoles) -> None:
    total = row.get("score", cells.integer)
    stated = holes if isinstance(holes, int) else draft.holes
    if stated > draft.holes:
        message = ngettext(
            "%(count)s hole is more than the %(rated)s that this round is rated for.",
            "%(count)s holes is more than the %(rated)s that this round is rated for.",
            stated,
        )
        row.refuse("holes", message % {"count": stated, "rated": draft.holes})
    if holes_with_scores(scores):
        _read_hole_scores(row, draft, scores, stated, total)
        return
    # In another program's file, the adjusted score is the one that counts.
    adjusted = None if "official_differential" in row.table else row.get("adjusted", cells.integer)
    draft.total = total if adjusted is None else adjusted
    draft.holes_played = 0 if draft.total is None else stated
    if holes is None:
        _check_total_suits_holes(row, draft)


def _check_total_suits_holes(row: TableRow, draft: Round) -> None:
    doubt = doubt_about(draft.played())
    if not doubt:
        return
    # A beginner really can take that many for nine, but nobody takes that few for eighteen.
    if draft.holes == 9:
        # Translators: %(doubt)s is a whole sentence. "holes" is a column's heading, and stays in English.
        row.note(_("%(doubt)s It is taken as nine, since the holes column does not say otherwise.") % {"doubt": doubt})
    else:
        # Translators: %(doubt)s is a whole sentence. "holes" at the end is a column's heading, and stays in English.
        row.refuse("score", _("%(doubt)s Give the number of holes in a column called holes.") % {"doubt": doubt})


def _read_hole_scores(row: TableRow, draft: Round, scores: Scores, stated: int, total: int | None) -> None:
    """`stated` and `total` are the number of holes and the score that the row gives beside them."""
    played = holes_with_scores(scores)
    # A back nine may be written in h10 to h18, or in h1 to h9.
    in_second_half = draft.holes == 9 and draft.part != CoursePart.FRONT and not holes_with_scores(scores[:9])
    start = 9 if in_second_half else 0
    draft.scores, draft.holes_played = scores[start : start + draft.holes], played
    outside = [at for at, score in enumerate(scores) if score is not None and not start <= at < start + draft.holes]
    if outside:
        message = ngettext(
            "This hole has a score, but the round is of %(count)s other hole.",
            "This hole has a score, but the round is of %(count)s other holes.",
            draft.holes,
        )
        row.refuse(HOLE_COLUMNS[outside[0]], message % {"count": draft.holes})
        return
    if stated not in (played, draft.holes):
        message = ngettext(
            # Translators: %(stated)s is a number of holes.
            "This says %(stated)s holes, but %(count)s has a score.",
            "This says %(stated)s holes, but %(count)s have scores.",
            played,
        )
        row.refuse("holes", message % {"stated": stated, "count": played})
        return
    if total is not None and not _may_add_up_to(total, draft):
        message = _("The score is %(total)s, but the holes add up to %(sum)s.")
        row.refuse("score", message % {"total": total, "sum": sum(filter(None, scores))})
    if not draft.pars:
        # Translators: a hole's limit is the most strokes that it can count for towards a handicap.
        row.note(_("The course's pars are not on file, so no hole is cut to its limit."))


def _may_add_up_to(total: int, draft: Round) -> bool:
    if draft.pars:
        return total in _totals_after_limits(draft)
    return total == gross(tuple(draft.scores))


def _totals_after_limits(draft: Round) -> range:
    """No hole limit is ever lower than par + 1. A hole picked up may have been written as anything up to 12."""
    holes = [(score, par) for score, par in zip(draft.scores, draft.pars, strict=True) if score is not None]
    lowest = sum(min(score, par + 1) for score, par in holes)
    return range(lowest, sum(score or HIGHEST_AVERAGE for score, _par in holes) + 1)


def _read_pcc(row: TableRow, draft: Round) -> None:
    """An export's `pcc` is the one that counted, and its `own_pcc` is what the round had before any decision."""
    draft.pcc = row.get("pcc", cells.integer) or 0
    own_pcc = row.get("own_pcc", cells.integer)
    if own_pcc is not None and own_pcc not in PCC_RANGE:
        # Translators: PCC is golf's playing conditions calculation, a correction to a day's scores.
        row.refuse("own_pcc", _("PCC must be from -1 to +3, not %(pcc)s.") % {"pcc": own_pcc})
    draft.own_pcc = None if own_pcc == draft.pcc else own_pcc


def _read_putts(row: TableRow, draft: Round, scores: Scores) -> None:
    draft.putts = row.get("putts", cells.integer)
    draft.hole_putts = row.get("hole_putts", read_numbers) or []
    if draft.hole_putts and len(draft.hole_putts) != len(draft.scores):
        row.refuse("hole_putts", _("This needs hole scores, and a number or a dot for each hole."))
    if by_number := row.get(PUTTS_BY_HOLE_NUMBER, read_numbers):
        start = 9 if draft.holes == 9 and complete_nine(scores) is CoursePart.BACK else 0
        draft.put_putts(by_number[start : start + len(draft.scores)])


def _read_likely_scores(row: TableRow, draft: Round) -> None:
    likely_scores = row.get("likely_scores", read_numbers) or []
    if likely_scores and len(likely_scores) != len(draft.scores):
        row.refuse("likely_scores", _("This needs hole scores, and a number or a dot for each hole."))
    elif any(score is not None for score in likely_scores):
        draft.likely_scores = likely_scores


def _read_official_differential(row: TableRow, draft: Round, questions: ImportQuestions) -> None:
    if "official_differential" in row.table:
        column = "official_differential"
    elif draft.holes_played > 9:
        column = "differential"
    else:
        # In another program's file, a nine's differential may be for nine holes, so it is worked out afresh.
        return
    official = row.get(column, lambda text: tenth(_any_decimal(text)))
    # Some services write a differential below the rating with a plus, as they do a handicap.
    if official and row.text(column).startswith("+") and draft.gross and draft.gross < draft.rating + draft.pcc:
        official = -official
    draft.official_differential = official
    if official is not None and draft.holes_played == 18 and draft.slope > 0:
        total = draft.gross or 0
        totals = _totals_after_limits(draft) if draft.scores and draft.pars else range(total, total + 1)
        compare_with_score(row, draft, totals, questions)
