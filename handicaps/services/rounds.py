"""Posting, correcting and deleting rounds. A draft is an unsaved `Round`."""

from collections.abc import Sequence
from datetime import date
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Club, Member
from clubhouse.services.members import require_present
from clubhouse.submissions.records import already_stored
from clubhouse.submissions.stale_edits import require_unchanged
from handicaps.models import Round
from handicaps.models.causes import Cause, CauseKind
from handicaps.services.copies import hand_over_to_copies
from handicaps.services.intake import Intake
from handicaps.services.markers.following import round_typed
from handicaps.services.notices import told_as_one_move
from handicaps.services.round_writes import amend_rounds, delete_rounds, restore_rounds
from handicaps.services.standings import lock, refresh
from handicaps.working.checks import day_problems, putt_problems, round_problems


def problems_with(draft: Round, today: date) -> list[Problem]:
    played = draft.played()
    problems = list(round_problems(played, draft.first_hole))
    # Putts are judged against the scores, so those have to be right first.
    if not problems:
        problems += putt_problems(played, draft.first_hole, draft.putts, draft.hole_putts)
    return [*day_problems(draft.played_on, today), *problems]


def check_rights(by: Member, member: Member) -> None:
    if not by.may_act_for(member):
        raise PermissionDenied(_("Only the golfer and the committee can change a golfer's rounds."))


@transaction.atomic
def post_round(*, draft: Round, by: Member, submission: UUID | None = None) -> Round:
    """Posting the same `submission` again returns the round that it posted the first time.

    It does not ask whether the record has the round already: `arrivals.log_round` does.
    """
    _check(draft, by)
    locked = lock([draft.member_id])
    require_present([draft.member_id, by.pk])
    [member] = locked
    earlier = already_stored(
        Round.with_deleted.all(),
        submission,
        is_the_same=lambda stored: stored.content == draft.content and not stored.deleted_at,
        otherwise=_("This page has already posted a round. Post again to add this one as well."),
    )
    if earlier:
        return earlier
    draft.submission, draft.posted_by = submission, by
    draft.save()
    round_typed(draft, by)
    refresh(member, since=draft.played_on, cause=Cause.of_round(CauseKind.ROUND, draft, by))
    return draft


@transaction.atomic
@told_as_one_move()
def correct_round(
    *, round_id: int, draft: Round, by: Member, changes_seen: int | None = None, restore: bool = False
) -> Round:
    """`changes_seen` is how many changes the round had had when the draft was begun.

    A deleted round is refused, unless `restore` asks for it to come back as corrected.
    """
    _check(draft, by)
    stored, members = open_round(round_id, by, draft.member_id)
    require_present([draft.member_id, by.pk])
    if stored.deleted_at and not restore:
        raise Refusal(_("This round has been deleted. To keep your changes, restore it and save them."))
    latest = stored.changes.last() if stored.content != draft.content else None
    if latest:
        changed = _("%(name)s changed this round while you had it open. Look at it, then save again to replace that.")
        require_unchanged(seen=changes_seen, now=stored.changes.count(), message=changed % {"name": latest.by})
    if stored.deleted_at:
        stored = restore_round(round_id=round_id, by=by)
    since = min(stored.played_on, draft.played_on)
    owner = stored.member_id
    if amend(stored, draft, by):
        if stored.member_id != owner:
            since = min([since, *(copy.played_on for copy in hand_over_to_copies(stored, by))])
        for member in members:
            refresh(member, since=since, cause=Cause.of_round(_what_it_was_to(member, owner, stored), stored, by))
    return stored


def _what_it_was_to(member: Member, former_owner: int, corrected: Round) -> CauseKind:
    if corrected.member_id == former_owner:
        return CauseKind.CORRECTION
    return CauseKind.ROUND_DELETED if member.pk == former_owner else CauseKind.ROUND


def amend(stored: Round, draft: Round, by: Member) -> bool:
    """Give a round the draft's content and log the difference, if any. The caller locks and replays."""
    return bool(amend_rounds([(stored, draft)], by))


def delete_round(*, round_id: int, by: Member) -> Round:
    """The round leaves the record but is kept, so that it can be restored."""
    return _set_deleted(round_id, by, deleted=True)


def restore_round(*, round_id: int, by: Member) -> Round:
    return _set_deleted(round_id, by, deleted=False)


def add_rounds(drafts: Sequence[Round]) -> None:
    """Store many checked rounds, in the order given."""
    Intake(new_members=(), rounds=drafts).store()


@transaction.atomic
def _set_deleted(round_id: int, by: Member, *, deleted: bool) -> Round:
    stored, [member] = open_round(round_id, by)
    if bool(stored.deleted_at) != deleted:
        write = delete_rounds if deleted else restore_rounds
        write([stored], by)
        kind = CauseKind.ROUND_DELETED if deleted else CauseKind.ROUND_RESTORED
        refresh(member, since=stored.played_on, cause=Cause.of_round(kind, stored, by))
    return stored


def _check(draft: Round, by: Member) -> None:
    check_rights(by, draft.member)
    if problems := problems_with(draft, Club.current().today()):
        raise Refusal(*problems)


def open_round(round_id: int, by: Member, *other_member_ids: int) -> tuple[Round, list[Member]]:
    """Lock a round's member, then read the round as it is now. Every writer of a round holds that lock."""
    owner = Round.with_deleted.values_list("member_id", flat=True).get(pk=round_id)
    members = lock([owner, *other_member_ids])
    stored = Round.with_deleted.get(pk=round_id)
    if stored.member_id != owner:
        raise Refusal(_("Someone has just moved this round to another golfer. Open it again."))
    check_rights(by, stored.member)
    return stored, members
