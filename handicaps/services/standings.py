"""Keeping each member's stored standing equal to a replay of their record."""

from collections.abc import Iterable, Sequence
from datetime import date

from django.db import transaction
from tqdm import tqdm

from clubhouse.models import Member
from handicaps.models import Round, Standing
from handicaps.models.standings import edition_of
from handicaps.services.records import batches, club_system, record_of, records_of


def lock(member_ids: Iterable[int]) -> list[Member]:
    """Make other writers of these records wait, and return the members as they are now.

    Always in order of id, so that two writers cannot each hold what the other needs. SQLite has only one
    writer anyway.
    """
    return list(Member.objects.select_for_update(no_key=True).filter(pk__in=set(member_ids)).order_by("pk"))


def refresh(member: Member, *, since: date) -> None:
    """Replay from the date that a change touched. The caller holds the member's lock."""
    record = record_of(member, since=since).record
    _store([Standing.of(member, record, Round.objects.filter(member=member).count())])


def rebuild(members: Sequence[Member]) -> None:
    """Replay from nothing."""
    ordered = sorted(members, key=lambda member: member.pk)
    with tqdm(total=len(ordered), unit=" members", delay=1, leave=False, disable=None) as progress:
        for batch in batches(ordered):
            with transaction.atomic():
                replayed = records_of(lock(member.pk for member in batch), club_system())
                _store([Standing.of(each.member, each.record, len(each.rounds)) for each in replayed])
            progress.update(len(batch))


def recalculate(*, stale_only: bool) -> int:
    members = Member.objects.all()
    if stale_only:
        members = members.exclude(standing__edition=edition_of(club_system()))
    rebuild(list(members))
    return len(members)


def _store(standings: list[Standing]) -> None:
    figures = [field.name for field in Standing._meta.concrete_fields if not field.primary_key]
    Standing.objects.bulk_create(standings, update_conflicts=True, unique_fields=["member"], update_fields=figures)
