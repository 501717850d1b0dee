"""The classic club handicap in words."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.rules.golf import show_handicap
from clubhouse.wording.lists import with_commas
from clubhouse.wording.steps import Step
from handicaps.rules.classic import (
    BY_DATE,
    NO_RULE,
    PICK_UP_OVER_PAR,
    RULE_OF_1973,
    RULE_OF_1993,
    Classic,
    allowance_1973,
    limit_1993,
    whole_handicap,
)
from handicaps.rules.record import HandicapRevision
from handicaps.rules.scoring import CourseHandicap, ScoredRound
from handicaps.working.steps import (
    adjusted_step,
    adjustments_step,
    average_step,
    differential_sum,
    estimated_rating_note,
    figure,
    joined,
    percentage_step,
)

HOLE_LIMIT_NAMES = {
    NO_RULE: gettext_lazy("no hole limits"),
    RULE_OF_1973: gettext_lazy("the hole limits of 1973"),
    RULE_OF_1993: gettext_lazy("the hole limits of 1993"),
    BY_DATE: gettext_lazy("hole limits by the round's date"),
}


def options_in_words(system: Classic) -> str:
    holes = ngettext("%(count)s hole", "%(count)s holes", system.holes) % {"count": system.holes}
    average = ngettext(
        "%(percent)s%% of the better half of %(count)s game",
        "%(percent)s%% of the better half of %(count)s games",
        system.games,
    ) % {"percent": system.percent, "count": system.games}
    slope = _("with slope") if system.slope else _("no slope")
    return with_commas([holes, average, HOLE_LIMIT_NAMES[system.rule], slope])


def reason_not_counted(scored: ScoredRound, system: Classic) -> str:
    return ngettext(
        "Only finished rounds of %(count)s hole count.", "Only finished rounds of %(count)s holes count.", system.holes
    ) % {"count": system.holes}


def course_handicap_step(handicap: CourseHandicap, system: Classic) -> Step:
    rating = handicap.rating
    words = _("A handicap of %(handicap)s gives a course handicap of %(strokes)s here.")
    words %= {"handicap": show_handicap(handicap.handicap), "strokes": show_handicap(handicap.strokes)}
    scaling = ""
    if rating.holes != system.holes:
        scaling += f" × {rating.holes} ÷ {system.holes}"
    if system.slope:
        scaling += f" × {rating.slope} ÷ 113"
    working = f"{figure(handicap.handicap)}{scaling} = {figure(handicap.exact)}" if scaling else ""
    return Step(_("Course handicap"), words, working)


def round_steps(scored: ScoredRound, system: Classic, first_hole: int) -> Iterator[Step]:
    if scored.course_handicap:
        yield course_handicap_step(scored.course_handicap, system)
    yield adjusted_step(scored, first_hole, hole_limit_in_words(scored, system))
    if scored.exact is None:
        return
    total, rating = scored.adjusted.total, scored.played.layout.rating
    if system.slope:
        words = _("The adjusted score less the course's rated par, scaled by the slope. It is not rounded.")
        working = differential_sum(total, rating, scored.exact)
    else:
        words = _("The adjusted score less the course's rated par. It is not rounded.")
        working = f"{total} − {rating.rating} = {figure(scored.exact)}"
    yield Step(_("Differential"), joined(words, estimated_rating_note(rating)), working)


def hole_limit_in_words(scored: ScoredRound, system: Classic) -> str:
    rule = system.rule_on(scored.played.day)
    if scored.handicap is None or not scored.adjusted.limits:
        if scored.handicap is None and rule != NO_RULE:
            no_limit = _("A first round has no hole limit.")
        else:
            no_limit = _("This round has no hole limit.")
        return joined(no_limit, _("A hole picked up counts as par plus %(over)s.") % {"over": PICK_UP_OVER_PAR})
    handicap = whole_handicap(scored.handicap)
    if rule == RULE_OF_1993:
        words = _("By the 1993 rule, a handicap of %(handicap)s counts at most %(limit)s on a hole.")
        return words % {"handicap": handicap, "limit": limit_1993(handicap)}
    over, extras = allowance_1973(handicap, system.holes)
    if extras:
        words = ngettext(
            "By the 1973 rule, a handicap of %(handicap)s counts at most %(over)s over par on a hole, "
            "and %(more)s over on any %(count)s hole.",
            "By the 1973 rule, a handicap of %(handicap)s counts at most %(over)s over par on a hole, "
            "and %(more)s over on any %(count)s holes.",
            extras,
        )
    else:
        words = _("By the 1973 rule, a handicap of %(handicap)s counts at most %(over)s over par on a hole.")
    return words % {"handicap": handicap, "over": over, "more": over + 1, "count": extras}


def revision_steps(revision: HandicapRevision, system: Classic) -> Iterator[Step]:
    yield from adjustments_step(revision)
    yield average_step(revision)
    yield percentage_step(revision, system.percent)
