"""Each member's `Timeline`, kept in the data folder so that the review replays only the records that have changed.

A file holds no name, serves every period, and is used only while the record and the code are what it was made from.
So no writer need know of it, reading takes no lock, and any of the files can be deleted.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Max, Q
from django.utils.translation import gettext as _

from clubhouse.data_folder.code_digest import digest_of_code
from clubhouse.data_folder.json_files import read_json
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


def timelines_of(members: Sequence[Member], system: System) -> Iterator[tuple[Member, Timeline]]:
    """In no particular order, and in the same number of queries however many there are."""
    # These are read before the rounds, so that any change after this moment shows.
    digests = _digests(members, system)
    changed = []
    for member in members:
        kept = _read(member.pk)
        if kept.get("made_from") == digests[member.pk]:
            yield member, _from_stored(kept)
        else:
            changed.append(member)
    if changed:
        texts = _replay(changed, system, digests)
        now = _digests(changed, system)
        _keep({member_id: text for member_id, text in texts.items() if now[member_id] == digests[member_id]})
        for member in changed:
            yield member, _from_stored(json.loads(texts[member.pk]))


def _replay(members: Sequence[Member], system: System, digests: dict[int, str]) -> dict[int, str]:
    """What each member's file should hold. As text, a whole club's take a few megabytes."""
    expect_to_replay(Round.objects.filter(member__in=among(member.pk for member in members)).count())
    texts = {}
    with reading_in_chunks():
        records = records_in_one_pass(members, system)
        for each in progress.track(records, _("Reading each member's record"), len(members), _("members")):
            content = {"made_from": digests[each.member.pk], **vars(timeline_of(each.record))}
            texts[each.member.pk] = json.dumps(content, default=str, separators=(",", ":"))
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


def _read(member_id: int) -> dict[str, Any]:
    try:
        return read_json(_file_of(member_id))
    except OSError:
        return {}


def _keep(texts: dict[int, str]) -> None:
    """The review is right without them, so a full disk does not stop it. One that is cut short is not read."""
    wanted = {_file_of(member_id) for member_id in Member.objects.values_list("pk", flat=True)}
    with suppress(OSError):
        _folder().mkdir(exist_ok=True)
        # These are of members who have been merged or deleted.
        for path in set(_folder().glob("*.json")) - wanted:
            path.unlink(missing_ok=True)
        for member_id, text in texts.items():
            _file_of(member_id).write_text(text)


def _folder() -> Path:
    return Path(settings.DATA_FOLDER) / "review"


def _file_of(member_id: int) -> Path:
    return _folder() / f"{member_id}.json"
