"""One sort of committee decision for several members at once, with one date and one reason.

Each member gets an ordinary `Adjustment`, which is listed, told and reversed as any other is.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from uuid import UUID, uuid5

from django.utils.translation import gettext as _

from clubhouse.database.turns import WentStale, prepare_then_write
from clubhouse.errors import AlreadyUsed, Problem, Refusal
from clubhouse.models import Club, Member
from clubhouse.services.members import require_committee, require_present
from clubhouse.submissions.stale_edits import fingerprint, require_unchanged
from handicaps.models import Adjustment
from handicaps.models.causes import Cause, CauseKind
from handicaps.rules.record import HandicapRevision
from handicaps.rules.replay import ScoringRecord
from handicaps.services.adjustments import problems_with, require_it_applies, why_it_would_not_matter
from handicaps.services.effects import HandicapFigures, Movement
from handicaps.services.intake import FIRST_DRAFT_ID
from handicaps.services.records import club_system
from handicaps.services.replays import expect_to_replay, plan_replays, records_from
from handicaps.services.standings import fingerprints, lock, records_changed

MOST_MEMBERS = 100
# The others are about a round, and so about a different day for each member.
JOINT_ACTIONS = (Adjustment.Action.ADJUST, Adjustment.Action.PENALTY, Adjustment.Action.RESET_LOW)


@dataclass(frozen=True)
class Proposal:
    """What one member's decision would do. `revision` is how their handicap would then be worked out."""

    draft: Adjustment
    movement: Movement
    revision: HandicapRevision | None
    latest_decision: Adjustment | None


@dataclass(frozen=True)
class JointPreview:
    proposals: list[Proposal]
    # The `fingerprints` of the records that it was worked out from.
    records: dict[int, object]

    @property
    def seen(self) -> str:
        """It differs once the preview would show anything else, but not for a round that moves no figure."""
        return fingerprint(
            [
                (each.draft.content, each.movement.before, each.movement.after, getattr(each.latest_decision, "pk", 0))
                for each in self.proposals
            ]
        )


def amount_field(member_id: int | None) -> str:
    """The name of the field that a problem with one member's decision is put against."""
    return f"amount_{member_id}"


def latest_decisions(members: Sequence[Member]) -> dict[int | None, Adjustment]:
    """By member id: the last one made that is still in force, so that nobody is cut twice for one reason."""
    in_force = Adjustment.objects.in_force().filter(member__in=members, action__in=JOINT_ACTIONS)
    return {decision.member_id: decision for decision in in_force.order_by("id")}


def preview_jointly(drafts: Sequence[Adjustment]) -> JointPreview:
    """It is refused as `decide_jointly` would refuse it. Nothing is written."""
    _check_drafts(drafts)
    since = {draft.member.pk: draft.day for draft in drafts if draft.member}
    # These are read first, so that any change after this moment shows.
    records = fingerprints(since)
    members, system = Member.objects.with_namesakes().in_bulk(since), club_system()
    if len(members) < len(since):
        require_present(since)
    require_it_applies(system, drafts[0].action)
    replays = plan_replays([members[member_id] for member_id in since], since, system)
    expect_to_replay(2 * sum(each.rounds_to_replay for each in replays))
    latest = latest_decisions(list(members.values()))
    as_they_are = records_from(replays, system)
    as_they_would_be = records_from(replays, system, more_decisions=[_as_if_stored(draft) for draft in drafts])
    proposals, problems = [], []
    for draft, now, after in zip(drafts, as_they_are, as_they_would_be, strict=True):
        if why_not := why_it_would_not_matter(draft, now.record):
            problems.append(Problem(why_not, amount_field(draft.member_id)))
        movement = Movement(now.member, _figures(now.record), _figures(after.record))
        proposals.append(Proposal(draft, movement, after.record.revision, latest.get(draft.member_id)))
    if problems:
        raise Refusal(*problems)
    return JointPreview(proposals, records)


def decide_jointly(
    *, drafts: Sequence[Adjustment], by: Member, submission: UUID | None = None, seen: str | None = None
) -> list[Movement]:
    """Record them all or none, and say what each did. `seen` is that of the preview that was agreed to.

    The list is empty if this `submission` has recorded them already.
    """
    require_committee(by)
    for draft in drafts:
        draft.by, draft.submission = by, submission and uuid5(submission, str(draft.member_id))

    def write(preview: JointPreview) -> list[Movement]:
        since = {each.movement.member.pk: each.draft.day for each in preview.proposals}
        lock(since)
        require_present([*since, by.pk])
        if _are_recorded(drafts):
            return []
        if fingerprints(since) != preview.records:
            raise WentStale
        changed = _("Nothing was recorded, because a record changed while this page was open. Check the figures again.")
        require_unchanged(seen=seen, now=preview.seen, message=changed)
        Adjustment.objects.bulk_create(drafts)
        records_changed(since, Cause(CauseKind.DECISION, day=drafts[0].day))
        return [each.movement for each in preview.proposals]

    return prepare_then_write(lambda: preview_jointly(drafts), write)


def _check_drafts(drafts: Sequence[Adjustment]) -> None:
    if not 1 <= len(drafts) <= MOST_MEMBERS:
        raise Refusal(_("Choose from 1 to %(most)s members.") % {"most": MOST_MEMBERS})
    today, problems = Club.current().today(), []
    for draft in drafts:
        for problem in problems_with(draft, today):
            if problem.field == "amount":
                words = _("%(name)s: %(problem)s") % {"name": draft.member, "problem": problem.message}
                problems.append(Problem(words, amount_field(draft.member_id)))
            elif problem not in problems:
                problems.append(problem)
    if problems:
        raise Refusal(*problems)


def _as_if_stored(draft: Adjustment) -> Adjustment:
    """With an id, so that it comes after any decision that its day has already."""
    numbered = copy(draft)
    numbered.pk = FIRST_DRAFT_ID
    return numbered


def _figures(record: ScoringRecord) -> HandicapFigures:
    return HandicapFigures(record.handicap, record.state.low.value if record.state.low else None)


def _are_recorded(drafts: Sequence[Adjustment]) -> bool:
    earlier = Adjustment.objects.filter(submission__in=[draft.submission for draft in drafts if draft.submission])
    recorded = {decision.content for decision in earlier}
    if recorded and recorded != {draft.content for draft in drafts}:
        raise AlreadyUsed(_("This page has already recorded decisions. Send it again to record these as well."))
    return bool(recorded)
