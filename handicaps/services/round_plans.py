"""Carrying out what has been decided about the rounds of one match card, or of hundreds, in the same few queries.

Deciding takes the time, so it may be done with no lock held. `record_versions` then shows whose plans still hold.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from clubhouse.database.bulk import Batch
from clubhouse.models import Member
from clubhouse.services.distinct_pairs import remember_as_distinct
from clubhouse.services.members import require_present
from handicaps.models import Round
from handicaps.models.causes import Cause, CauseKind
from handicaps.services.copies import copies_of, hand_over, set_aside, those_that_return
from handicaps.services.markers.copies import keep_dismissals
from handicaps.services.markers.following import rounds_posted_by_cards
from handicaps.services.round_writes import amend_rounds, delete_rounds, restore_rounds
from handicaps.services.standings import fingerprints, records_changed


@dataclass(frozen=True)
class RoundPlan:
    """`round` is a stored round, or a checked draft to add. Three of the fields are for any other records of it."""

    round: Round
    is_restored: bool = False
    # The draft whose content it takes.
    correction: Round | None = None
    replaces: Sequence[Round] = ()
    gives_way_to: Round | None = None
    differs_from: Sequence[Round] = ()
    # The id of a member who played with them, to ask if the club wants a new round signed.
    marker_id: int | None = None

    @property
    def rounds_joined(self) -> list[Round]:
        """The other records that this plan takes to be the same round."""
        return [*self.replaces, self.gives_way_to] if self.gives_way_to else list(self.replaces)


@dataclass(frozen=True)
class Withdrawal:
    """A round that its card no longer stands for. Unlike deleting, this leaves any other record of it to count."""

    round: Round
    copies: Sequence[Round]

    @property
    def returning(self) -> list[Round]:
        return those_that_return(self.copies)


def plan_withdrawals(rounds: Sequence[Round]) -> list[Withdrawal]:
    copies = copies_of([each for each in rounds if not each.deleted_at])
    return [Withdrawal(each, copies.get(each.pk, [])) for each in rounds]


def record_versions(member_ids: Collection[int]) -> dict[int, object]:
    """By member: a value that differs once anything has changed on their record that a plan may rest on."""
    replayed = fingerprints(member_ids)
    # Withdrawing a round that is only a copy changes no handicap, so a fingerprint does not show it.
    copies = defaultdict(set)
    stored = Round.with_deleted.filter(member__in=member_ids, copy_of__isnull=False).order_by()
    for member_id, *ids in stored.values_list("member", "pk", "copy_of"):
        copies[member_id].add(tuple(ids))
    return {member_id: (replayed.get(member_id), copies[member_id]) for member_id in member_ids}


def carry_out(plans: Sequence[RoundPlan | Withdrawal], by: Member, competition: str = "") -> None:
    """The caller holds the members' locks. New rounds go on in the order given. `competition` is its name, if any."""
    if not plans:
        return
    require_present([by.pk, *(plan.round.member_id for plan in plans)])
    # This is read first, since the rounds are about to lose their old dates.
    changes = _changes_by_cause(plans, competition)
    _withdraw([plan for plan in plans if isinstance(plan, Withdrawal)], by)
    _store([plan for plan in plans if isinstance(plan, RoundPlan)], by, in_competition=bool(competition))
    for cause, since in changes:
        records_changed(since, cause)


def _withdraw(withdrawals: Sequence[Withdrawal], by: Member) -> None:
    already_off = [each.round.pk for each in withdrawals if each.round.deleted_at]
    Round.with_deleted.filter(pk__in=already_off).update(copy_of=None)
    hand_over([each.copies for each in withdrawals], by)
    delete_rounds([each.round for each in withdrawals if not each.round.deleted_at], by)


def _store(plans: Sequence[RoundPlan], by: Member, *, in_competition: bool) -> None:
    restore_rounds([plan.round for plan in plans if plan.is_restored], by)
    amend_rounds([(plan.round, plan.correction) for plan in plans if plan.correction], by)
    if new := [plan for plan in plans if plan.round.pk is None]:
        for plan in new:
            plan.round.posted_by = by
        Batch(Round, [plan.round for plan in new]).insert()
        rounds_posted_by_cards([(plan.round, plan.marker_id) for plan in new], in_competition=in_competition)
        if not in_competition:
            keep_dismissals([(copy, plan.round) for plan in new for copy in plan.replaces])
    # These come before the copies, each of which passes its answers on to the round that counts for it.
    remember_as_distinct(Round, [(plan.round.pk, other.pk) for plan in plans for other in plan.differs_from])
    copies = [(copy, plan.round) for plan in plans for copy in plan.replaces]
    set_aside(copies + [(plan.round, plan.gives_way_to) for plan in plans if plan.gives_way_to], by)


def _changes_by_cause(plans: Sequence[RoundPlan | Withdrawal], competition: str) -> list[tuple[Cause, dict[int, date]]]:
    """Each member comes once, with the first day that their plans touch, so that nobody is replayed twice."""
    by_member = defaultdict(list)
    for plan in plans:
        by_member[plan.round.member_id].append(plan)
    since: dict[CauseKind, dict[int, date]] = defaultdict(dict)
    rounds: dict[CauseKind, list[Round]] = defaultdict(list)
    for member_id, own in by_member.items():
        kinds = {_kind_of(plan, competition) for plan in own}
        kind = kinds.pop() if len(kinds) == 1 else CauseKind.CORRECTION
        since[kind][member_id] = min(each.played_on for plan in own for each in _rounds_touched(plan))
        rounds[kind] += [_as_it_will_be(plan) for plan in own]
    return [(_cause(kind, rounds[kind], competition), since[kind]) for kind in since]


def _kind_of(plan: RoundPlan | Withdrawal, competition: str) -> CauseKind:
    if isinstance(plan, Withdrawal):
        return CauseKind.ROUND_DELETED
    if plan.round.pk and not plan.is_restored:
        return CauseKind.CORRECTION
    if competition:
        return CauseKind.COMPETITION
    return CauseKind.ROUND_RESTORED if plan.is_restored else CauseKind.ROUND


def _as_it_will_be(plan: RoundPlan | Withdrawal) -> Round:
    return plan.correction if isinstance(plan, RoundPlan) and plan.correction else plan.round


def _rounds_touched(plan: RoundPlan | Withdrawal) -> list[Round]:
    others = plan.returning if isinstance(plan, Withdrawal) else plan.rounds_joined
    return [plan.round, _as_it_will_be(plan), *others]


def _cause(kind: CauseKind, rounds: Sequence[Round], competition: str) -> Cause:
    """It gives a course or a day only where that is true of all these rounds."""
    if kind is CauseKind.COMPETITION:
        return Cause(kind, competition)
    courses, days = {each.course_name for each in rounds}, {each.played_on for each in rounds}
    return Cause(kind, courses.pop() if len(courses) == 1 else "", days.pop() if len(days) == 1 else None)
