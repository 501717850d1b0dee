"""Each member's `Timeline` under a system, kept in the data folder so that only a changed record is replayed again.

A file serves every day and period, and is used only while the record and the code are what it was made from.
"""

import json
import shutil
import time
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from operator import itemgetter
from typing import Any

from django.db.models import Max, Q
from django.utils.translation import gettext as _

from clubhouse.data_folder.code_digest import digest_of_code
from clubhouse.data_folder.kept_files import KeptFiles
from clubhouse.database.bulk import among, reading_in_chunks
from clubhouse.models import Member
from clubhouse.services import progress
from clubhouse.submissions.stale_edits import fingerprint
from handicaps.models import Adjustment, Round, RoundChange
from handicaps.models.standings import details_of
from handicaps.rules.record import Cap
from handicaps.rules.system import System
from handicaps.rules.timeline import Position, Score, Timeline, timeline_of
from handicaps.services.records import records_in_one_pass
from handicaps.services.replays import expect_to_replay
from handicaps.services.standings import fingerprints

# Any member can try any options on a card, and each set of them has a folder.
_UNUSED_SYSTEM_KEPT_FOR = timedelta(days=60)


def timelines_of(members: Sequence[Member], system: System) -> Iterator[tuple[Member, Timeline]]:
    """In no particular order, and in the same number of queries however many there are."""
    return ((member, _from_stored(stored)) for member, stored in _up_to_date(members, system))


def morning_handicaps(members: Sequence[Member], day: date, system: System) -> dict[int, Decimal | None]:
    """By member id. It reads one figure of each timeline, which is several times quicker than `timelines_of`."""
    handicaps = {}
    for member, stored in _up_to_date(members, system):
        earlier = bisect_left(stored["positions"], day.isoformat(), key=itemgetter(0))
        handicap = stored["positions"][earlier - 1][1] if earlier else stored["starting_handicap"]
        handicaps[member.pk] = handicap and Decimal(handicap)
    return handicaps


def _up_to_date(members: Sequence[Member], system: System) -> Iterator[tuple[Member, dict[str, Any]]]:
    """Each timeline as a file holds it."""
    files = KeptFiles("timelines", fingerprint(system.policy))
    # These are read before the rounds, so that any change after this moment shows.
    digests = _digests(members, system)
    changed = []
    for member in members:
        if kept := files.read(member.pk, made_from=digests[member.pk]):
            yield member, kept
        else:
            changed.append(member)
    if not changed:
        return
    texts = _replay(changed, system)
    now = _digests(changed, system)
    _clear_unused(files)
    for member in changed:
        stored = json.loads(texts[member.pk])
        if now[member.pk] == digests[member.pk]:
            files.write(member.pk, stored, made_from=now[member.pk])
        yield member, stored


def _replay(members: Sequence[Member], system: System) -> dict[int, str]:
    """Each member's timeline as JSON. As text, a whole club's take only a few megabytes."""
    expect_to_replay(Round.objects.filter(member__in=among(member.pk for member in members)).count())
    texts = {}
    with reading_in_chunks():
        records = records_in_one_pass(members, system)
        for each in progress.track(records, _("Reading each member's record"), len(members), _("members")):
            texts[each.member.pk] = json.dumps(vars(timeline_of(each.record)), default=str)
    return texts


def _digests(members: Sequence[Member], system: System) -> dict[int, str]:
    """`fingerprints` rest on ids, which are given out again after a restore. The times of the changes are not."""
    member_ids = [member.pk for member in members]
    rounds = Round.with_deleted.filter(member__in=among(member_ids)).order_by().values_list("member")
    changes = RoundChange.objects.filter(round__member__in=among(member_ids)).order_by().values_list("round__member")
    decisions = Adjustment.objects.filter(Q(member__in=among(member_ids)) | Q(member=None))
    times = defaultdict(list)
    for rows in (
        rounds.annotate(Max("posted_at")),
        changes.annotate(Max("at")),
        decisions.values_list("member", "at", "reversed_at"),
    ):
        for member_id, *moments in rows:
            times[member_id].append(moments)
    records = fingerprints(member_ids)
    shared = fingerprint((digest_of_code("clubhouse", "handicaps"), system, times[None]))
    return {
        member.pk: fingerprint((shared, details_of(member, system), records.get(member.pk), times[member.pk]))
        for member in members
    }


def _from_stored(stored: dict[str, Any]) -> Timeline:
    """A figure is stored as text, and None as itself."""
    day_of = date.fromisoformat
    starting = stored["starting_handicap"]
    return Timeline(
        starting_handicap=starting and Decimal(starting),
        days_played=[day_of(day) for day in stored["days_played"]],
        scores=[
            Score(day_of(day), tuple(round_ids), Decimal(differential), handicap and Decimal(handicap), *rest)
            for day, round_ids, differential, handicap, *rest in stored["scores"]
        ],
        positions=[
            Position(
                day_of(day),
                handicap and Decimal(handicap),
                low_index and Decimal(low_index),
                cap and Cap(cap),
                uncapped and Decimal(uncapped),
            )
            for day, handicap, low_index, cap, uncapped in stored["positions"]
        ],
    )


def _clear_unused(files: KeptFiles) -> None:
    """The files of members who have been merged or deleted, and the folders of systems that have gone out of use."""
    files.delete_all_but(Member.objects.values_list("pk", flat=True))
    oldest_kept = time.time() - _UNUSED_SYSTEM_KEPT_FOR.total_seconds()
    with suppress(OSError):
        for folder in files.folder.parent.iterdir():
            if folder != files.folder and folder.stat().st_mtime < oldest_kept:
                shutil.rmtree(folder)
