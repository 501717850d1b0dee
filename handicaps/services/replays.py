"""Replaying only as much of each record as a change can reach. Nothing here writes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Count, F, Q

from clubhouse.background.long_work import expect_long_work
from clubhouse.models import Member
from handicaps.models import Round, Standing
from handicaps.rules.system import System
from handicaps.services.records import ReplayedRecord, records_of

# Replaying this many takes two or three seconds.
MOST_ROUNDS_WHILE_WAITING = 9000


@dataclass(frozen=True)
class Replay:
    """What one member's standing needs. `since` allows for any mark that it has already."""

    member: Member
    stored: Standing | None
    since: date
    resumes: bool
    rounds_in_all: int
    rounds_to_replay: int


def plan_replays(members: Sequence[Member], since: Mapping[int, date], system: System) -> list[Replay]:
    """`since` has, by member id, the first day that has changed."""
    stored = Standing.objects.in_bulk([member.pk for member in members])
    recent = Count("id", filter=Q(played_on__gte=F("member__standing__resume_on")))
    rows = Round.objects.filter(member__in=members).order_by().values_list("member").annotate(Count("id"), n=recent)
    counts = {member_id: (in_all, since_checkpoint) for member_id, in_all, since_checkpoint in rows}
    replays = []
    for member in members:
        standing, day = stored.get(member.pk), since[member.pk]
        if standing and standing.replay_from:
            day = min(day, standing.replay_from)
        resumes = standing is not None and standing.can_resume(system, day)
        in_all, since_checkpoint = counts.get(member.pk, (0, 0))
        replays.append(Replay(member, standing, day, resumes, in_all, since_checkpoint if resumes else in_all))
    return replays


def records_from(replays: Sequence[Replay], system: System, **supposing: Any) -> Iterator[ReplayedRecord]:
    """In the same order. `supposing` is for `records_of`: what to add, change or leave out."""
    resuming = {each.member.pk: each.stored for each in replays if each.stored and each.resumes}
    return records_of([each.member for each in replays], system, resuming=resuming, **supposing)


def expect_to_replay(rounds: int) -> None:
    """Call it before anything is committed, so that a page can go to the background if that is many."""
    if rounds > MOST_ROUNDS_WHILE_WAITING:
        expect_long_work()
