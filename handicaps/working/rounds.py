"""One round's working, under any system."""

from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from clubhouse.rules.golf import show_handicap
from clubhouse.wording.steps import Step
from handicaps.rules.regional_strokes import before_allowance, playing_handicap
from handicaps.rules.regions import STANDARD_OPTIONS, RegionalOptions
from handicaps.rules.scoring import CourseHandicap, Hold, RoundOutcome, ScoredRound
from handicaps.rules.system import System
from handicaps.systems import definition_of
from handicaps.working.markers import HOLD_REASONS, HOLD_STATUSES
from handicaps.working.regions import daily_handicap_step, rounding_in_words
from handicaps.working.steps import figure, joined, no_rating_note

# A round with any other outcome will never count, unless it is only held.
STATUSES = {
    RoundOutcome.COUNTS: "",
    RoundOutcome.WAITING: pgettext_lazy("a nine-hole round that does not count yet", "Waiting"),
    RoundOutcome.FIRST_OF_PAIR: pgettext_lazy("a nine-hole round that counts with another", "Paired"),
}
_NEVER_COUNTS = gettext_lazy("Does not count")


def course_handicap_step(handicap: CourseHandicap, system: System) -> Step:
    if handicap.daily:
        step = daily_handicap_step(handicap, handicap.daily)
    else:
        step = definition_of(system).working.course_handicap_step(handicap, system)
    if not handicap.rating.unrated:
        return step
    return replace(step, words=joined(no_rating_note(handicap.rating), step.words))


def playing_handicap_steps(
    handicap: CourseHandicap, percent: int, system: System, options: RegionalOptions = STANDARD_OPTIONS
) -> list[Step]:
    gives = _("That gives %(handicap)s.") % {"handicap": show_handicap(playing_handicap(handicap, percent, options))}
    words, full = joined(rounding_in_words(options), gives), before_allowance(handicap.exact, options)
    working = f"{figure(full)} × {percent}% = {figure(full * percent / 100)}"
    return [course_handicap_step(handicap, system), Step(_("Playing handicap"), words, working)]


def _hold_on(scored: ScoredRound) -> Hold | None:
    return scored.played.hold if scored.outcome is RoundOutcome.HELD else None


def status_of(scored: ScoredRound) -> str:
    if hold := _hold_on(scored):
        return str(HOLD_STATUSES[hold])
    return str(STATUSES.get(scored.outcome, _NEVER_COUNTS))


def reason_not_counted(scored: ScoredRound, system: System) -> str:
    if scored.outcome is RoundOutcome.COUNTS:
        return ""
    if hold := _hold_on(scored):
        return str(HOLD_REASONS[hold])
    return definition_of(system).working.reason_not_counted(scored, system)


def round_steps(scored: ScoredRound, system: System, first_hole: int) -> list[Step]:
    # A round that is held shows the working that it would have.
    worked = system.score(scored.played, scored.handicap) if _hold_on(scored) else scored
    steps = list(definition_of(system).working.round_steps(worked, system, first_hole))
    if scored.outcome is not RoundOutcome.COUNTS:
        sentences = [reason_not_counted(scored, system)]
        if scored.outcome not in STATUSES:
            sentences.append(_("The round is kept."))
        steps.append(Step(status_of(scored), " ".join(sentences)))
    return steps
