"""Changing any number of stored rounds, and logging each change. The caller locks their members, and replays."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from clubhouse.database.bulk import Batch, update_rows
from clubhouse.models import Member
from handicaps.models import Round, RoundChange
from handicaps.services.markers.following import rounds_came_or_went, rounds_corrected


def amend_rounds(corrections: Sequence[tuple[Round, Round]], by: Member) -> list[Round]:
    """Each pair is a stored round, then the draft whose content it takes. Returns those that differed."""
    changes = []
    names: set[str] = set()
    for stored, draft in corrections:
        before, after = stored.differences(draft)
        if not after:
            continue
        values = after | {"own_pcc": None} if "pcc" in after else after
        for name, value in values.items():
            setattr(stored, name, value)
        names.update(values)
        changes.append(
            RoundChange(round=stored, action=RoundChange.Action.CORRECTED, by=by, before=before, after=after)
        )
    amended = [change.round for change in changes]
    update_rows(Round, amended, names)
    _add_to_history(changes)
    rounds_corrected(changes, by)
    return amended


def delete_rounds(rounds: Sequence[Round], by: Member) -> None:
    _set_deleted_at(rounds, timezone.now())
    log_changes(rounds, RoundChange.Action.DELETED, by)


def restore_rounds(rounds: Sequence[Round], by: Member) -> None:
    """A copy among them counts again too."""
    _set_deleted_at(rounds, None)
    log_changes(rounds, RoundChange.Action.RESTORED, by)


def _set_deleted_at(rounds: Sequence[Round], moment: datetime | None) -> None:
    for each in rounds:
        each.deleted_at, each.copy_of = moment, None
    update_rows(Round, rounds, ["deleted_at", "copy_of"])
    rounds_came_or_went(rounds)


def log_changes(rounds: Sequence[Round], action: RoundChange.Action, by: Member) -> None:
    _add_to_history([RoundChange(round_id=each.pk, action=action, by_id=by.pk) for each in rounds])


def _add_to_history(changes: Sequence[RoundChange]) -> None:
    if changes:
        with transaction.atomic(savepoint=False):
            Batch(RoundChange, changes).insert()
