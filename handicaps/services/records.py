"""Replaying members' records from what is stored. Nothing here writes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from clubhouse.models import Gender, Member, Tee
from handicaps.models import Round, Standing
from handicaps.models.standings import edition_of
from handicaps.rules.record import State
from handicaps.rules.replay import Record, replay
from handicaps.rules.system import System
from handicaps.rules.whs import Whs

# Values for `since`: the whole record, or only as much as explains today's handicap.
EVER, LATEST = date.min, date.max
MEMBERS_AT_ONCE = 100


@dataclass(frozen=True)
class Replayed:
    """A record with the rounds that were replayed, by id and in the order played."""

    member: Member
    record: Record
    rounds: dict[int, Round]


def club_system() -> System:
    return Whs()


def record_of(
    member: Member, *, since: date = LATEST, system: System | None = None, draft: Round | None = None
) -> Replayed:
    """Covers every day from `since` and every entry that is on the record now.

    A `draft` is replayed as if it were saved, in place of the stored round with its id.
    """
    system = system or club_system()
    if draft:
        since = min(since, draft.played_on)
    standing = Standing.objects.filter(member=member, edition=edition_of(system), resume_on__lte=since).first()
    if standing and standing.resume_on:
        resumed = _from_day(member, system, standing.resume_on, standing.resume_state(), draft)
        # Deleting rounds can bring entries from before that morning back on to the record.
        if resumed.record.checkpoint:
            return resumed
    return _from_day(member, system, EVER, State(member.starting_handicap), draft)


def records_of(members: Sequence[Member], system: System) -> Iterator[Replayed]:
    """Whole records, a batch of members at a time to bound the memory."""
    tees = Tee.objects.select_related("course").in_bulk()
    for batch in batches(members):
        rounds = defaultdict(list)
        for each in Round.objects.filter(member__in=batch):
            each.tee = tees.get(each.tee_id)
            rounds[each.member_id].append(each)
        for member in batch:
            yield _replay(member, system, State(member.starting_handicap), rounds[member.pk])


def batches(members: Sequence[Member]) -> Iterator[Sequence[Member]]:
    for start in range(0, len(members), MEMBERS_AT_ONCE):
        yield members[start : start + MEMBERS_AT_ONCE]


def _from_day(member: Member, system: System, day: date, start: State, draft: Round | None) -> Replayed:
    stored = Round.objects.filter(member=member, played_on__gte=day).select_related("tee__course")
    rounds = [*stored.exclude(pk=draft.pk), draft] if draft else list(stored)
    return _replay(member, system, start, rounds)


def _replay(member: Member, system: System, start: State, rounds: list[Round]) -> Replayed:
    played = [each.played() for each in rounds]
    record = replay(system.for_player(woman=member.gender == Gender.FEMALE), start, played)
    return Replayed(member, record, {each.id: stored for each, stored in zip(played, rounds, strict=True)})
