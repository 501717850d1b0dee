"""The league handicap in words."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.rules.golf import show_handicap
from clubhouse.wording.lists import with_commas
from clubhouse.wording.steps import Step
from handicaps.rules.arithmetic import scaled
from handicaps.rules.league import (
    DROP_NONE,
    KEEP_AS_MANY,
    NET_DOUBLE_BOGEY_RULE,
    NO_MAXIMUM,
    League,
    par_or_rating,
)
from handicaps.rules.record import HandicapRevision, ranked
from handicaps.rules.scoring import CourseHandicap, ScoredRound
from handicaps.working import classic
from handicaps.working.steps import (
    adjusted_step,
    adjustments_step,
    estimated_rating_note,
    figure,
    joined,
    mean_sum,
)

_HOLE_LIMIT_NAMES = {**classic.HOLE_LIMIT_NAMES, NET_DOUBLE_BOGEY_RULE: gettext_lazy("at most net double bogey")}
_SHORT_RECORD_NAMES = {
    KEEP_AS_MANY: gettext_lazy("a short record keeps as many scores"),
    DROP_NONE: gettext_lazy("a short record drops none"),
}


def options_in_words(system: League) -> str:
    phrases = [ngettext("%(count)s hole", "%(count)s holes", system.holes) % {"count": system.holes}]
    phrases.append(_average_in_words(system))
    if system.short_record in _SHORT_RECORD_NAMES:
        phrases.append(str(_SHORT_RECORD_NAMES[system.short_record]))
    if system.maximum != NO_MAXIMUM:
        phrases.append(_("a maximum of %(maximum)s") % {"maximum": system.maximum})
    phrases += [str(_HOLE_LIMIT_NAMES[system.rule]), _("with slope") if system.slope else _("no slope")]
    if system.other_lengths:
        phrases.append(_("nines and eighteens both count"))
    return with_commas(phrases)


def _average_in_words(system: League) -> str:
    if system.drop_lowest:
        words = _("%(percent)s%% of the last %(games)s without the highest %(highest)s and the lowest %(lowest)s")
    elif system.drop_highest:
        words = _("%(percent)s%% of the best %(kept)s of the last %(games)s")
    else:
        words = _("%(percent)s%% of the average of the last %(games)s")
    return words % {
        "percent": system.percent,
        "games": system.games,
        "kept": system.kept,
        "highest": system.drop_highest,
        "lowest": system.drop_lowest,
    }


def conflict_in(system: League) -> tuple[str, str] | None:
    if system.kept > 0:
        return None
    words = _(
        "Dropping the highest %(highest)s and the lowest %(lowest)s of the last %(games)s leaves no score to count."
    )
    values = {"highest": system.drop_highest, "lowest": system.drop_lowest, "games": system.games}
    return "drop_highest", words % values


def reason_not_counted(scored: ScoredRound, system: League) -> str:
    if not system.other_lengths:
        return classic.reason_not_counted(scored, system)
    if system.holes in (9, 18):
        return _("Only finished rounds of 9 or 18 holes count.")
    return _("Only finished rounds of %(holes)s, 9 or 18 holes count.") % {"holes": system.holes}


def course_handicap_step(handicap: CourseHandicap, system: League) -> Step:
    unlimited = system.before_maximum(handicap.handicap, handicap.rating)
    step = classic.course_handicap_step(unlimited, system)
    words = _("A handicap of %(handicap)s gives a course handicap of %(strokes)s here.")
    sentences = [words % {"handicap": show_handicap(handicap.handicap), "strokes": show_handicap(handicap.strokes)}]
    if step.sum:
        sentences.append(_("The sum drops everything after the hundredths."))
    if handicap.exact < unlimited.exact:
        most = scaled(system.maximum, handicap.rating.holes, system.holes)
        sentences.append(_("The league's maximum holds it at %(maximum)s.") % {"maximum": figure(most)})
    return Step(step.title, joined(*sentences), step.sum)


def round_steps(scored: ScoredRound, system: League, first_hole: int) -> Iterator[Step]:
    if scored.course_handicap:
        yield course_handicap_step(scored.course_handicap, system)
    yield adjusted_step(scored, first_hole, _hole_limit(scored, system))
    if scored.exact is not None:
        yield _differential_step(scored, scored.exact, system)


def _hole_limit(scored: ScoredRound, system: League) -> str:
    if system.rule == NET_DOUBLE_BOGEY_RULE and scored.adjusted.limits:
        return _("The most that counts on a hole is net double bogey: par, plus 2, plus the handicap strokes there.")
    return classic.hole_limit_in_words(scored, system)


def _differential_step(scored: ScoredRound, exact: Fraction, system: League) -> Step:
    total, rating = scored.adjusted.total, scored.played.layout.rating
    assert scored.differential is not None
    if system.slope:
        words = _("The adjusted score less the course rating, scaled by the slope, is %(differential)s to a tenth.")
    elif rating.par is None:
        words = _("The par is not on file. The adjusted score less the course rating is %(differential)s to a tenth.")
    else:
        words = _("The adjusted score less par is %(differential)s.")
    sentences = [words % {"differential": figure(scored.differential)}]
    scaling = ""
    if system.slope:
        scaling += f" × 113 ÷ {rating.slope}"
        sentences.append(estimated_rating_note(rating))
    if rating.holes != system.holes:
        scaling += f" × {system.holes} ÷ {rating.holes}"
        words = _("That is in proportion: the round had %(played)s holes, and the handicap is for %(holes)s.")
        sentences.append(words % {"played": rating.holes, "holes": system.holes})
    over = f"{total} − {rating.rating if system.slope else par_or_rating(rating)}"
    working = f"({over}){scaling}" if scaling else over
    return Step(_("Differential"), joined(*sentences), f"{working} = {figure(exact)}")


def revision_steps(revision: HandicapRevision, system: League) -> Iterator[Step]:
    yield from adjustments_step(revision)
    yield _dropping_step(revision, system)
    if len(revision.counting) > 1:
        words = _("The handicap comes from the average of the differentials that count.")
        yield Step(_("Average them"), words, mean_sum(revision))
    words = _("Everything after the hundredths is dropped, not rounded. That gives %(handicap)s.")
    yield Step(
        _("Take %(percent)s%%") % {"percent": system.percent},
        words % {"handicap": show_handicap(revision.calculated)},
        f"{figure(revision.mean)} × {system.percent}% = {figure(revision.unrounded)}",
    )
    if revision.at_maximum:
        yield Step(_("Maximum"), _("The league's maximum holds it at %(maximum)s.") % {"maximum": system.maximum})
    elif system.maximum != NO_MAXIMUM and revision.handicap > system.maximum:
        words = _("Once a course's slope is allowed for, the league gives at most %(maximum)s.")
        yield Step(_("Maximum"), words % {"maximum": system.maximum})


def _dropping_step(revision: HandicapRevision, system: League) -> Step:
    scores = len(revision.entries)
    dropped = system.dropped(scores)
    best_first = [figure(revision.entries[position].value) for position in ranked(revision.entries)]
    words = ngettext("The record has %(count)s differential.", "The record has %(count)s differentials.", scores)
    sentences = [words % {"count": scores}]
    if dropped.highest:
        words = ngettext(
            "The highest is dropped: %(values)s.", "The highest %(count)s are dropped: %(values)s.", dropped.highest
        )
        sentences.append(words % _listed(best_first[-dropped.highest :]))
    if dropped.lowest:
        words = ngettext(
            "The lowest is dropped: %(values)s.", "The lowest %(count)s are dropped: %(values)s.", dropped.lowest
        )
        sentences.append(words % _listed(best_first[: dropped.lowest]))
    if not any(dropped):
        sentences.append(_("None is dropped."))
    if scores < system.games:
        words = ngettext("With %(games)s, %(count)s will count.", "With %(games)s, %(count)s will count.", system.kept)
        sentences.append(words % {"games": system.games, "count": system.kept})
    return Step(_("Choose the scores"), joined(*sentences))


def _listed(values: Sequence[str]) -> dict[str, object]:
    return {"count": len(values), "values": with_commas(values)}
