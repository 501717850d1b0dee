"""A handicap's working, under any system."""

from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.rules.golf import show_handicap
from clubhouse.wording.steps import Step
from handicaps.rules.record import HandicapRevision, RecordState
from handicaps.rules.replay import Day, ScoringRecord
from handicaps.rules.system import System
from handicaps.systems import definition_of
from handicaps.working.steps import figure, mean_sum, term


def day_steps(day: Day, system: System) -> list[Step]:
    return _revision_steps(day.revision, system) if day.revision else []


def record_steps(record: ScoringRecord, starting_handicap: Decimal | None = None) -> list[Step]:
    """`starting_handicap` is the member's own, as it was entered."""
    if record.revision:
        return _revision_steps(record.revision, record.system)
    system, state = record.system, record.state
    steps = [_too_few_scores_step(system, state)]
    if state.handicap is None:
        return steps
    given = state.handicap if starting_handicap is None else starting_handicap
    words = _("Until then, the starting handicap of %(handicap)s stands.") % {"handicap": show_handicap(given)}
    steps.append(Step(_("Starting handicap"), words))
    if starting_handicap is not None:
        steps += _starting_handicap_steps(starting_handicap, state.handicap, system)
    return steps


def anti_step(record: ScoringRecord) -> Step | None:
    anti, gap = record.anti, record.gap
    if anti is None or gap is None:
        return None
    same_sum = ngettext(
        "The same sum on the highest %(count)s differential gives %(handicap)s: a bad day's golf.",
        "The same sum on the highest %(count)s differentials gives %(handicap)s: a bad day's golf.",
        len(anti.counting),
    ) % {"count": len(anti.counting), "handicap": show_handicap(anti.handicap)}
    if record.system.is_index:
        its_gap = _("Its gap from the handicap index is %(gap)s.")
    else:
        its_gap = _("Its gap from the handicap is %(gap)s.")
    sentences = [same_sum, its_gap % {"gap": figure(gap)}, _("The smaller the gap, the steadier the player.")]
    # Translators: the anti-handicap is worked out like a handicap, but from the worst scores.
    return Step(_("The anti-handicap"), " ".join(sentences), mean_sum(anti))


def _revision_steps(revision: HandicapRevision, system: System) -> list[Step]:
    return list(definition_of(system).working.revision_steps(revision, system))


def _too_few_scores_step(system: System, state: RecordState) -> Step:
    sentences = [_scores_needed(system, len(state.entries))]
    if state.waiting:
        nines = len(state.waiting)
        # Translators: a nine is a round of nine holes.
        words = ngettext("It also has %(count)s nine waiting.", "It also has %(count)s nines waiting.", nines)
        sentences.append(words % {"count": nines})
    return Step(_("Not enough scores yet"), " ".join(sentences))


def _scores_needed(system: System, so_far: int) -> str:
    if system.is_index and so_far:
        words = ngettext(
            "The first handicap index needs %(count)s score, and the record has %(so_far)s.",
            "The first handicap index needs %(count)s scores, and the record has %(so_far)s.",
            system.fewest,
        )
    elif system.is_index:
        words = ngettext(
            "The first handicap index needs %(count)s score, and the record has none.",
            "The first handicap index needs %(count)s scores, and the record has none.",
            system.fewest,
        )
    elif so_far:
        words = ngettext(
            "The first handicap needs %(count)s score, and the record has %(so_far)s.",
            "The first handicap needs %(count)s scores, and the record has %(so_far)s.",
            system.fewest,
        )
    else:
        words = ngettext(
            "The first handicap needs %(count)s score, and the record has none.",
            "The first handicap needs %(count)s scores, and the record has none.",
            system.fewest,
        )
    return words % {"count": system.fewest, "so_far": so_far}


def _starting_handicap_steps(given: Decimal, held: Decimal, system: System) -> list[Step]:
    """How the starting handicap that was entered became the one that is held."""
    steps = []
    share = system.starting_state(given).handicap
    assert share is not None
    if system.holes != 18:
        words = _("It is for 18 holes, and these handicaps are for %(holes)s. That makes it %(share)s.")
        values = {"holes": system.holes, "share": show_handicap(share)}
        steps.append(Step(_("A shorter round"), words % values, f"{figure(given)} × {system.holes} ÷ 18"))
    if held != share:
        words = _("The committee has adjusted it to %(handicap)s.") % {"handicap": show_handicap(held)}
        steps.append(Step(_("Adjusted"), words, f"{figure(share)}{term(held - share)} = {figure(held)}"))
    return steps
