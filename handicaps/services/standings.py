"""Keeping each member's stored standing equal to a replay of their record, or marked as being worked out.

Whatever changes records calls `records_changed` in its transaction, and that alone decides when they are replayed.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from functools import partial

from django.db import transaction
from django.db.models import Count, Max, Q
from django.utils.translation import gettext as _

from clubhouse.background.catching_up import work_out_later
from clubhouse.database.turns import give_way
from clubhouse.models import Member
from clubhouse.services import progress
from clubhouse.services.notices.silence import is_telling
from handicaps.models import Adjustment, Round, RoundChange, Standing
from handicaps.models.causes import Cause, CauseKind
from handicaps.models.standings import details_of
from handicaps.rules.system import System
from handicaps.services.notices import HandicapMove, tell_of_moves
from handicaps.services.records import EVER, LATEST, MEMBERS_AT_ONCE, club_system
from handicaps.services.replays import Replay, expect_to_replay, plan_replays, records_from

# Among `fingerprints`, the key for what every replay reads: the club's system, and each course's PCC.
ANYONE = 0
# The most rounds that are replayed with the write lock held. They take about a third of a second.
FEW_ROUNDS = 1500
# As many as can be on one card.
_FEW_MEMBERS = 4


def lock(member_ids: Iterable[int]) -> list[Member]:
    """Make other writers of these records wait, and return the members as they are now.

    Always in order of id, so that two writers cannot each hold what the other needs. SQLite has only one
    writer anyway.
    """
    return list(Member.objects.select_for_update(no_key=True).filter(pk__in=set(member_ids)).order_by("pk"))


def lock_everyone() -> list[Member]:
    return lock(Member.objects.values_list("pk", flat=True))


@transaction.atomic(savepoint=False)
def records_changed(since: Mapping[int, date], cause: Cause | None) -> None:
    """Call this in the transaction that changed these members' records, once it has written the facts.

    `since` has, by member id, the first day that the change touches, or `EVER`. Few rounds are replayed at once.
    Otherwise the standings are marked, and worked out as soon as the transaction commits. Each member whose handicap
    moves is told the `cause`. With None, as for an import, nobody is.
    """
    if since:
        _replay_or_mark(lock(since), since, cause)


def refresh(member: Member, *, since: date, cause: Cause | None = None) -> None:
    """`records_changed` for one member, whose lock the caller holds. With no `cause`, it was a correction."""
    _replay_or_mark([member], {member.pk: since}, cause or Cause(CauseKind.CORRECTION))


def rebuild(members: Sequence[Member]) -> None:
    """Replay from nothing, and tell nobody."""
    records_changed({member.pk: EVER for member in members}, cause=None)


def members_saved(members: Sequence[Member]) -> None:
    """Only a new member, or a change to a detail that the club's system reads, needs a replay."""
    system = club_system()
    used = dict(Standing.objects.filter(member__in=members).values_list("member", "details"))
    changed = [member for member in members if used.get(member.pk) != details_of(member, system)]
    records_changed({member.pk: EVER for member in changed if member.pk in used}, Cause(CauseKind.DETAILS))
    rebuild([member for member in changed if member.pk not in used])


def _replay_or_mark(locked: Sequence[Member], since: Mapping[int, date], cause: Cause | None) -> None:
    system, told = club_system(), _as_told(cause)
    replays = plan_replays(locked, since, system)
    rounds = sum(each.rounds_to_replay for each in replays)
    if rounds <= FEW_ROUNDS:
        _store(_replayed(replays, system), [each.stored for each in replays if each.stored], told)
    else:
        expect_to_replay(rounds)
        _mark(replays, told)
        is_small = len(replays) <= _FEW_MEMBERS
        work_out_later(partial(_work_out_all, [each.member.pk for each in replays], LATEST) if is_small else None)


def _as_told(cause: Cause | None) -> Cause:
    """It is settled now, since the standing may be stored later by a job that knows nothing of an import."""
    return cause if cause and is_telling() else Cause(CauseKind.UNTOLD)


def _replayed(replays: Sequence[Replay], system: System) -> list[Standing]:
    records = records_from(replays, system)
    return [
        Standing.of(each.member, replayed.record, each.rounds_in_all)
        for each, replayed in zip(replays, records, strict=True)
    ]


def _mark(replays: Sequence[Replay], cause: Cause) -> None:
    """The old figure stays beside the mark, to say afterwards what it moved from."""
    Standing.objects.bulk_create(Standing(member=each.member, rounds=0) for each in replays if each.stored is None)
    alike = defaultdict(list)
    for each in replays:
        causes = each.stored.causes_with(cause) if each.stored else ()
        alike[each.since, causes].append(each.member.pk)
    for (since, causes), member_ids in alike.items():
        Standing.objects.filter(member__in=member_ids).update(
            replay_from=since, causes=[each.as_stored() for each in causes]
        )


def store(standings: list[Standing], cause: Cause | None = None) -> None:
    """For standings that are replays of the records as they now are. The caller holds the members' locks."""
    _store(standings, _stored_for(standings), _as_told(cause))


def _stored_for(standings: Sequence[Standing]) -> list[Standing]:
    return list(Standing.objects.filter(member__in=[each.pk for each in standings]).defer("resume_from"))


def _store(standings: list[Standing], before: Sequence[Standing], cause: Cause | None) -> None:
    """This clears any marks, so it tells their causes too."""
    figures = [field.name for field in Standing._meta.concrete_fields if not field.primary_key]
    Standing.objects.bulk_create(standings, update_conflicts=True, unique_fields=["member"], update_fields=figures)
    after = {each.pk: each for each in standings}
    tell_of_moves([HandicapMove.of(old, after[old.pk], old.causes_with(cause)) for old in before])


def recalculate(*, stale_only: bool) -> int:
    """Replays with no lock held, so that scores can be posted meanwhile. Says how many members that was."""
    members = Member.objects.order_by("pk")
    if stale_only:
        members = members.exclude(pk__in=Standing.objects.up_to_date(club_system()).values("member"))
    member_ids = list(members.values_list("pk", flat=True))
    starts = range(0, len(member_ids), MEMBERS_AT_ONCE)
    for start in progress.track(starts, _("Working out handicaps"), len(starts), _("batches")):
        if start:
            give_way()
        _work_out_all(member_ids[start : start + MEMBERS_AT_ONCE], since=LATEST if stale_only else EVER)
    return len(member_ids)


def _work_out_all(member_ids: list[int], since: date) -> None:
    while member_ids:
        member_ids = _work_out(member_ids, since)


def _work_out(member_ids: list[int], since: date) -> list[int]:
    """Returns those whose records changed while they were being replayed, and so were not stored."""
    members, system = list(Member.objects.filter(pk__in=member_ids)), club_system()
    # These are read before the rounds and the marks, so that any change after this moment shows.
    seen = _fingerprints(members, system)
    standings = _replayed(plan_replays(members, dict.fromkeys(member_ids, since), system), system)
    with transaction.atomic():
        locked = lock(member_ids)
        now = _fingerprints(locked, club_system())
        still_right = [each for each in standings if now.get(each.pk) == seen[each.pk]]
        _store(still_right, _stored_for(still_right), cause=None)
    return [member.pk for member in locked if now[member.pk] != seen[member.pk]]


def fingerprints(member_ids: Collection[int]) -> dict[int, object]:
    """By member: a value that differs once anything has changed that their replay reads.

    Rounds are never removed, and every change to one but its hold is logged, so counts and highest ids are enough.
    """
    return _fingerprints(list(Member.objects.filter(pk__in=member_ids)), club_system())


def _fingerprints(members: Sequence[Member], system: System) -> dict[int, object]:
    member_ids = [member.pk for member in members]
    rounds = Round.with_deleted.filter(member__in=member_ids).order_by().values_list("member")
    changes = RoundChange.objects.filter(round__member__in=member_ids).order_by().values_list("round__member")
    decisions = Adjustment.objects.in_force().filter(Q(member__in=member_ids) | Q(member=None))
    held = Round.with_deleted.filter(member__in=member_ids, hold__isnull=False)
    # One query does for both, since most clubs have no held rounds.
    decided_or_held = (
        decisions.order_by()
        .values_list("member", "id", "action")
        .union(held.order_by().values_list("member", "id", "hold"), all=True)
    )
    parts = defaultdict(list)
    for rows in (
        rounds.annotate(Count("id"), Max("id")),
        changes.annotate(Count("id"), Max("id")),
        sorted(decided_or_held, key=lambda row: row[1:]),
    ):
        for member_id, *figures in rows:
            parts[member_id].append(figures)
    shared = system.policy, parts[None]
    return {ANYONE: shared} | {
        each.pk: (shared, each.gender, each.starting_handicap, parts[each.pk]) for each in members
    }
