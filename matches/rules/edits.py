"""What to do with a score that a phone sends, given all that its cell has been sent before.

A cell is one ball's score, putts or most likely score on one hole. An edit is one phone's word on a cell. Several edits
can stand behind the value that a cell holds: the one that put it there, and any that agreed. A phone may replace that
value only if it had seen all of those that came from other phones. Anything else is a dispute, which keeps both values.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class EditOutcome(StrEnum):
    # It is now the cell's value.
    APPLIED = "applied"
    # The cell had that value already.
    AGREED = "agreed"
    # Another edit from the same phone decides the cell: usually a later one, which arrived first.
    OVERTAKEN = "overtaken"
    # It would replace a value that its phone had not seen, so it is in dispute.
    CONFLICT = "conflict"
    # It arrived after the card was finished, so it is in dispute.
    LATE = "late"


@dataclass(frozen=True)
class LoggedEdit:
    """`found` is what the cell held when it arrived, and `card_version` the first version of the card to show it."""

    id: int
    phone: str
    sequence: int
    value: int | None
    found: int | None
    outcome: EditOutcome
    card_version: int
    settled_by: int | None


@dataclass(frozen=True)
class CellHistory:
    """What a cell holds, and its edits in the order that they arrived."""

    value: int | None
    edits: Sequence[LoggedEdit]

    @property
    def standing(self) -> list[LoggedEdit]:
        """The edits behind the value: the one that wrote it, disputes that it ended, and those that agreed since."""
        writers = [edit.id for edit in self.edits if edit.outcome is EditOutcome.APPLIED]
        if not writers and self.value is None:
            # A cell that has never held anything is anyone's to fill.
            return []
        writer = writers[-1] if writers else 0
        return [
            edit
            for edit in self.edits
            if edit.value == self.value
            and edit.outcome is not EditOutcome.OVERTAKEN
            and (edit.id >= writer or edit.settled_by == writer)
        ]

    def times_given(self, value: int | None) -> int:
        """How often a value has been sent for the cell, counting the one that it began with."""
        first = self.edits[0].found if self.edits else self.value
        return [first, *(edit.value for edit in self.edits)].count(value)


def outcome_of(
    cell: CellHistory,
    *,
    value: int | None,
    saw: int | None,
    seen_version: int | None,
    phone: str,
    sequence: int,
    finished: bool,
) -> EditOutcome:
    """`seen_version` is the version of the card in which the phone last saw the cell, and `saw` what was in it."""
    standing = cell.standing
    others = [edit for edit in standing if edit.phone != phone]
    if seen_version is not None:
        unseen = any(edit.card_version > seen_version for edit in others)
    else:
        # Some senders name no version, and their `saw` may be their own last tap, or a value that has gone and come
        # back. It shows which edit they saw only if the cell has been given that value just once.
        unseen = cell.times_given(saw) > 1
    is_unclaimed = cell.value is None and not standing
    is_only_this_phones = bool(standing) and not others
    return judge(
        value=value,
        saw=saw,
        current=cell.value,
        own_cell=is_unclaimed or is_only_this_phones,
        overtaken=any(edit.phone == phone and edit.sequence > sequence for edit in cell.edits),
        finished=finished,
        unseen=unseen,
    )


def judge(
    *,
    value: int | None,
    saw: int | None,
    current: int | None,
    own_cell: bool,
    overtaken: bool,
    finished: bool,
    unseen: bool = False,
) -> EditOutcome:
    """`saw` is what the phone showed in the cell.

    `own_cell` means that no other phone stands behind the current value, and `unseen` that one does, in an edit that
    this phone may not have seen. `overtaken` means that a later edit of this cell from the same phone has arrived.
    """
    if overtaken:
        return EditOutcome.OVERTAKEN
    if value == current:
        return EditOutcome.AGREED
    if finished:
        return EditOutcome.LATE
    if own_cell or (saw == current and not unseen):
        return EditOutcome.APPLIED
    return EditOutcome.CONFLICT
