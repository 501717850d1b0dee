"""Reading and adding to the log of one cell. The caller holds the card's lock, and then raises its version."""

from uuid import uuid4

from handicaps.rules.scoring import PICKED_UP
from matches.models import Card, Edit, Player
from matches.rules.edits import CellHistory, EditOutcome, LoggedEdit
from matches.rules.game import at


def history_of(player: Player, slot: int, field: str) -> CellHistory:
    edits = [
        LoggedEdit(
            id=edit.pk,
            phone=edit.phone,
            sequence=edit.sequence,
            value=edit.value,
            found=edit.found,
            outcome=EditOutcome(edit.outcome),
            card_version=edit.card_version,
            settled_by=edit.settled_by_id,
        )
        for edit in Edit.objects.filter(player=player, slot=slot, field=field)
    ]
    return CellHistory(at(getattr(player, field), slot), edits)


def log_edit(card: Card, edit: Edit, cell: CellHistory) -> None:
    """Store a judged edit, write it on the card if it was applied, and end the disputes that it answers."""
    edit.card, edit.card_version, edit.found = card, card.version + 1, cell.value
    edit.save()
    if edit.outcome == EditOutcome.OVERTAKEN:
        return
    applied = edit.outcome == EditOutcome.APPLIED
    if applied:
        _write(edit)
    # A phone's own second thoughts end its dispute, and so does the card coming round to its value.
    ended = [each.id for each in cell.edits if each.phone == edit.phone or (applied and each.value == edit.value)]
    settled = Edit.objects.unsettled().filter(pk__in=ended).update(settled_by=edit)
    if settled or edit.outcome in (EditOutcome.CONFLICT, EditOutcome.LATE):
        card.disputes_changed = True
    if applied and edit.field == Edit.Field.SCORES and edit.value != PICKED_UP:
        _drop_likely_score(card, edit)


def _drop_likely_score(card: Card, score: Edit) -> None:
    """A hole that is no longer a pick-up loses its most likely score, and any dispute about that."""
    if not score.player.likely:
        return
    cell = history_of(score.player, score.slot, Edit.Field.LIKELY)
    in_dispute = Edit.objects.unsettled().filter(pk__in=[each.id for each in cell.edits])
    if cell.value is None and not in_dispute.exists():
        return
    # It is the same phone's, and overtakes nothing, so that the phone can pick up again and give another.
    drop = Edit(
        token=uuid4().hex,
        player=score.player,
        slot=score.slot,
        field=Edit.Field.LIKELY,
        value=None,
        outcome=EditOutcome.APPLIED,
        phone=score.phone,
        sequence=0,
        by=score.by,
    )
    log_edit(card, drop, cell)
    if in_dispute.update(settled_by=drop):
        card.disputes_changed = True


def _write(edit: Edit) -> None:
    values = getattr(edit.player, edit.field)
    values.extend([None] * (edit.slot + 1 - len(values)))
    values[edit.slot] = edit.value
    edit.player.save(update_fields=[edit.field])
