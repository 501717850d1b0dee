"""Making and reversing committee decisions (WHS Rule 7). A draft is an unsaved `Adjustment`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from datetime import date
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Club, Member
from clubhouse.rules.golf import LOWEST_HANDICAP
from clubhouse.services.members import require_committee, require_present
from clubhouse.submissions.records import already_stored
from handicaps.models import Adjustment, Round
from handicaps.models.causes import Cause, CauseKind
from handicaps.rules.replay import ScoringRecord
from handicaps.rules.system import System
from handicaps.rules.whs_rounds import PCC_RANGE
from handicaps.services.alike_rounds import amend_alike
from handicaps.services.effects import Movement
from handicaps.services.forecasts import forecast
from handicaps.services.intake import Intake
from handicaps.services.records import club_system, record_of
from handicaps.services.standings import lock, lock_everyone, records_changed
from handicaps.working.checks import day_problems

Action = Adjustment.Action

LARGEST_ADJUSTMENT = 20
HIGHEST_PENALTY = 99


def applies_under(system: System, action: str) -> bool:
    """Whether the system has the thing that this sort of decision changes."""
    if action == Action.PCC:
        return system.has_pcc
    if action == Action.RESET_LOW:
        return system.has_low_index
    if action == Action.CANCEL_REDUCTION:
        return system.has_reductions
    return True


def problems_with(draft: Adjustment, today: date) -> Iterator[Problem]:
    yield from day_problems(draft.day, today)
    amount = draft.amount
    if not draft.reason:
        yield Problem(_("Give a reason."), "reason")
    if draft.action == Action.PCC and amount not in PCC_RANGE:
        yield Problem(_("A PCC is a whole number from -1 to +3."), "amount")
    if draft.action == Action.ADJUST and not (amount and abs(amount) <= LARGEST_ADJUSTMENT):
        words = _("An adjustment is from -%(most)s to +%(most)s, and not 0.")
        yield Problem(words % {"most": LARGEST_ADJUSTMENT}, "amount")
    if draft.action == Action.PENALTY and (amount is None or not LOWEST_HANDICAP <= amount <= HIGHEST_PENALTY):
        words = _("A penalty score is a differential from %(lowest)s to %(highest)s.")
        yield Problem(words % {"lowest": LOWEST_HANDICAP, "highest": HIGHEST_PENALTY}, "amount")
    if draft.action == Action.CANCEL_REDUCTION and amount is not None:
        yield Problem(_("Cancelling a reduction takes no amount."), "amount")
    if draft.action != Action.PCC and draft.course:
        yield Problem(_("Only a PCC is for a course."), "course")


@transaction.atomic
def decide(*, draft: Adjustment, by: Member, submission: UUID | None = None) -> Adjustment:
    require_committee(by)
    if problems := list(problems_with(draft, Club.current().today())):
        raise Refusal(*problems)
    members = lock_for([draft])
    require_present([draft.member_id, by.pk])
    earlier = already_stored(
        Adjustment.objects.all(),
        submission,
        is_the_same=lambda stored: stored.content == draft.content,
        otherwise=_("This page has already recorded a decision. Send it again to record this one as well."),
    )
    if earlier:
        return earlier
    _check_it_would_matter(draft, members)
    draft.by, draft.submission = by, submission
    draft.save()
    replay_after(draft)
    return draft


@transaction.atomic
def reverse(*, adjustment_id: int, by: Member, reason: str) -> Adjustment:
    require_committee(by)
    adjustment = Adjustment.objects.get(pk=adjustment_id)
    lock_for([adjustment])
    in_force = Adjustment.objects.in_force().filter(pk=adjustment_id)
    if in_force.update(reversed_at=timezone.now(), reversed_by=by, reversed_reason=reason):
        _give_back_own_pcc(adjustment, by)
        replay_after(adjustment, reversed_now=True)
    return adjustment


def add_adjustments(drafts: Sequence[Adjustment]) -> None:
    """Store many checked decisions. They may come before the rounds that they are about."""
    Intake(new_members=(), decisions=drafts).store()


def effects_of_deciding(draft: Adjustment) -> list[Movement]:
    """For a course's PCC. It is refused as `decide` would refuse it."""
    if problems := list(problems_with(draft, Club.current().today())):
        raise Refusal(*problems)
    _check_it_would_matter(draft, locked=[])
    return forecast(dict.fromkeys(_members_reached(draft), draft.day), more_decisions=[draft])


def effects_of_reversing(adjustment: Adjustment) -> list[Movement]:
    drafts = [_with_own_pcc(stored) for stored in _rounds_written_on(adjustment).select_related("tee")]
    since = dict.fromkeys(_members_reached(adjustment), adjustment.day)
    return forecast(since, drafts=drafts, without_decisions={adjustment.pk})


def _rounds_written_on(decision: Adjustment) -> QuerySet[Round]:
    """An imported round may have come with this decision's PCC written on it."""
    if decision.action != Action.PCC:
        return Round.objects.none()
    rounds = Round.with_deleted.filter(played_on=decision.day, own_pcc__isnull=False)
    subject = {"member": decision.member_id, "tee__course": decision.course_id}
    return rounds.filter(**{name: pk for name, pk in subject.items() if pk})


def _with_own_pcc(stored: Round) -> Round:
    draft = copy(stored)
    draft.pcc = stored.own_pcc or 0
    return draft


def _give_back_own_pcc(decision: Adjustment, by: Member) -> None:
    alike = defaultdict(list)
    for pk, pcc, own_pcc in _rounds_written_on(decision).values_list("pk", "pcc", "own_pcc"):
        alike[pcc, own_pcc].append(pk)
    for (pcc, own_pcc), ids in alike.items():
        sample = Round(pcc=pcc, own_pcc=own_pcc)
        amend_alike(ids, sample=sample, draft=_with_own_pcc(sample), by=by)


def lock_for(adjustments: Sequence[Adjustment]) -> list[Member]:
    # Anyone may be posting a round at that course just now, so a course's PCC waits for everyone.
    if any(each.member is None for each in adjustments):
        return lock_everyone()
    return lock(each.member.pk for each in adjustments if each.member)


def replay_after(adjustment: Adjustment, *, reversed_now: bool = False) -> None:
    """The caller holds the locks of `lock_for`."""
    if adjustment.action == Action.PCC:
        kind = CauseKind.PCC_REVERSED if reversed_now else CauseKind.PCC
    else:
        kind = CauseKind.DECISION_REVERSED if reversed_now else CauseKind.DECISION
    cause = Cause(kind, adjustment.course.name if adjustment.course else "", adjustment.day)
    records_changed(dict.fromkeys(_members_reached(adjustment), adjustment.day), cause)


def _members_reached(adjustment: Adjustment) -> set[int]:
    """A course's PCC reaches only those who played there that day."""
    if adjustment.member_id:
        return {adjustment.member_id}
    there = Round.objects.filter(played_on=adjustment.day, tee__course=adjustment.course)
    return set(there.order_by().values_list("member_id", flat=True))


def require_it_applies(system: System, action: str) -> None:
    if not applies_under(system, action):
        raise Refusal(_("That belongs to the World Handicap System, which the club does not use."))


def _check_it_would_matter(draft: Adjustment, locked: list[Member]) -> None:
    system = club_system()
    require_it_applies(system, draft.action)
    if draft.member is None:
        return
    if why_not := why_it_would_not_matter(draft, record_of(locked[0], since=draft.day, system=system).record):
        raise Refusal(Problem(why_not, "date"))


def why_it_would_not_matter(draft: Adjustment, record: ScoringRecord) -> str:
    """Blank unless the member's record, which must cover the decision's day, has nothing for it to change."""
    evening = record.on(draft.day).evening
    rounds = [scored for scored in record.scored.values() if scored.played.day == draft.day]
    has_reduction = any(each.reduction and not each.reduction_cancelled for each in rounds)
    if draft.action == Action.ADJUST and not evening.entries and evening.handicap is None:
        words = _("%(name)s has no differentials to adjust on that date.")
    elif draft.action == Action.RESET_LOW and len(evening.entries) < record.system.window:
        words = _("%(name)s has no low index on that date, which takes 20 scores.")
    elif draft.action == Action.CANCEL_REDUCTION and not has_reduction:
        words = _("%(name)s has no reduction from a score on that date.")
    elif draft.action == Action.PCC and not rounds:
        words = _("%(name)s has no round on that date.")
    else:
        return ""
    return words % {"name": draft.member}
