"""The steps and sums that the systems share."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.rules.golf import show_handicap
from clubhouse.wording.steps import Step
from handicaps.rules.arithmetic import Exact
from handicaps.rules.layout import STANDARD_SLOPE, TeeRating
from handicaps.rules.record import HandicapRevision
from handicaps.rules.scoring import PICKED_UP, CourseHandicap, ScoredRound


def joined(*sentences: str) -> str:
    """Whole sentences, one after another. Any of them may be blank."""
    return " ".join(sentence.strip() for sentence in sentences if sentence)


def figure(value: Exact) -> str:
    """An unrounded value is cut short and marked with "…", so that it never seems to round the other way."""
    text = _as_decimal(value) if isinstance(value, Fraction) else str(value)
    return text.replace("-", "−")


def _as_decimal(value: Fraction) -> str:
    thousandths = value * 1000
    if thousandths.denominator == 1:
        text = f"{Decimal(int(thousandths)).scaleb(-3):f}".rstrip("0")
        return f"{text}0" if text.endswith(".") else text
    sign = "-" if value < 0 else ""
    return f"{sign}{Decimal(int(abs(value) * 100)).scaleb(-2):f}…"


def term(value: Exact) -> str:
    """A value as it is added to a sum: " + 2" or " − 2"."""
    return f" − {figure(-value)}" if value < 0 else f" + {figure(value)}"


def differential_sum(adjusted: int, rating: TeeRating, result: Fraction, pcc: int | Decimal = 0) -> str:
    conditions = term(-pcc) if pcc else ""
    return f"({adjusted} − {rating.rating}{conditions}) × 113 ÷ {rating.slope} = {figure(result)}"


def estimated_rating_note(rating: TeeRating) -> str:
    if not rating.estimated:
        return ""
    return _("This tee has no nine-hole rating, so half of its full rating is used as an estimate.")


def no_rating_note(rating: TeeRating) -> str:
    if rating.slope == STANDARD_SLOPE:
        return _("This tee has no rating, so it is taken as a course of standard difficulty: rated at par, slope 113.")
    return _("This tee has no rating, so its par stands in for one.")


def adjusted_step(scored: ScoredRound, first_hole: int, limit: str) -> Step:
    """`limit` says what the most on a hole is."""
    # Translators: the total once each hole has been cut to the most that may count for a handicap.
    title = _("Adjusted score")
    total = {"total": scored.adjusted.total}
    if not scored.played.scores:
        words = _("The total of %(total)s has no hole scores, so it is taken as already adjusted.")
        return Step(title, words % total)
    if not scored.adjusted.counted:
        words = _("The course's pars are not on file, so the total of %(total)s is taken as already adjusted.")
        return Step(title, words % total)
    cuts = tuple(_holes_cut(scored, first_hole))
    words = limit if cuts else joined(limit, _("No hole was cut."))
    if scored.played.likely_scores:
        words = joined(words, _("A most likely score counts in place of a pick-up, but never for more (Rule 3.3)."))
    return Step(title, words, _("Adjusted score: %(total)s") % total, cuts)


def _holes_cut(scored: ScoredRound, first_hole: int) -> Iterator[str]:
    played = scored.played
    holes = zip(played.scores, played.scores_for_record, scored.adjusted.counted, played.layout.pars, strict=True)
    for number, (on_card, score, counted, par) in enumerate(holes, first_hole):
        if on_card == counted:
            continue
        if score == counted:
            words = _("Hole %(hole)s (par %(par)s): picked up, and its most likely score of %(score)s counts.")
        elif score != on_card:
            words = _(
                "Hole %(hole)s (par %(par)s): picked up, and its most likely score of %(score)s is cut to %(counted)s."
            )
        elif score == PICKED_UP:
            words = _("Hole %(hole)s (par %(par)s): picked up, so it counts as %(counted)s.")
        else:
            words = _("Hole %(hole)s (par %(par)s): %(score)s counts as %(counted)s.")
        yield words % {"hole": number, "par": par, "score": score, "counted": counted}


def average_step(revision: HandicapRevision, why: str = "") -> Step:
    """`why` is a sentence to add."""
    latest, used = len(revision.entries), len(revision.counting)
    if used == 1:
        title = _("Take the best")
        words = ngettext(
            "Of the latest %(count)s differential, the lowest counts.",
            "Of the latest %(count)s differentials, the lowest counts.",
            latest,
        )
    else:
        title = _("Average the best")
        words = ngettext(
            "Of the latest %(count)s differential, the lowest %(used)s count.",
            "Of the latest %(count)s differentials, the lowest %(used)s count.",
            latest,
        )
    return Step(title, joined(words % {"count": latest, "used": used}, why), mean_sum(revision))


def mean_sum(revision: HandicapRevision) -> str:
    first, *rest = (revision.entries[position].value for position in revision.counting)
    if not rest:
        return figure(first)
    return f"({figure(first)}{''.join(map(term, rest))}) ÷ {len(rest) + 1} = {figure(revision.mean)}"


def percentage_step(revision: HandicapRevision, percent: int) -> Step:
    words = _("Everything after the tenths is dropped, not rounded. That gives %(handicap)s.")
    return Step(
        _("Take %(percent)s%%") % {"percent": percent},
        words % {"handicap": show_handicap(revision.calculated)},
        f"{figure(revision.mean)} × {percent}% = {figure(revision.unrounded)}",
    )


def share_words(handicap: CourseHandicap) -> str:
    """How an eighteen-hole index gives a course handicap, with the share of it that fewer holes take."""
    rating = handicap.rating
    values = {
        "index": show_handicap(handicap.handicap),
        "strokes": show_handicap(handicap.strokes),
        "share": figure(handicap.share),
        "holes": rating.holes,
    }
    # Translators: a course handicap is the number of strokes that a handicap is worth on one course.
    sentences = [_("An index of %(index)s gives a course handicap of %(strokes)s here.") % values]
    if rating.holes == 9:
        sentences += [_("Nine holes take half of the index, %(share)s.") % values, estimated_rating_note(rating)]
    elif rating.holes != 18:
        sentences.append(_("The holes take %(holes)s/18 of the index, %(share)s.") % values)
    if handicap.handicap < 0:
        # Translators: a handicap that is better than zero is written with a plus.
        sentences.append(_("A plus handicap is a minus in the sum."))
    return joined(*sentences)


def differential_step(scored: ScoredRound, pcc: int = 0, conditions: str = "") -> Step:
    """`conditions` is a sentence about the `pcc`."""
    assert scored.exact is not None
    assert scored.differential is not None
    # Translators: course rating and slope are the two official measures of how hard a course is.
    words = _("The adjusted score less the course rating, scaled by the slope, is %(differential)s to a tenth.")
    words %= {"differential": figure(scored.differential)}
    working = differential_sum(scored.adjusted.total, scored.played.layout.rating, scored.exact, pcc)
    # Translators: a differential is a round's score, put on a scale that is the same for every course.
    return Step(_("Differential"), joined(words, conditions), working)


def adjustments_step(revision: HandicapRevision) -> Iterator[Step]:
    reduced = sum(1 for entry in revision.entries if entry.reduction)
    adjusted = sum(1 for entry in revision.entries if entry.adjustment)
    causes = []
    if reduced:
        words = ngettext(
            "An exceptional score lowered %(count)s of these differentials.",
            "An exceptional score lowered %(count)s of these differentials.",
            reduced,
        )
        causes.append(words % {"count": reduced})
    if adjusted:
        words = ngettext(
            "The committee adjusted %(count)s of these differentials.",
            "The committee adjusted %(count)s of these differentials.",
            adjusted,
        )
        causes.append(words % {"count": adjusted})
    if causes:
        yield Step(_("Adjusted differentials"), joined(*causes, _("The figures below include that.")))
