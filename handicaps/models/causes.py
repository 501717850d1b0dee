"""Why a member's record changed. A standing keeps these while it is being worked out, so that they can be told."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum


class CauseKind(StrEnum):
    """Standings store these values."""

    ROUND = "round"
    COMPETITION = "competition"
    COMPETITION_REOPENED = "competition_reopened"
    CORRECTION = "correction"
    ROUND_DELETED = "round_deleted"
    ROUND_RESTORED = "round_restored"
    DECISION = "decision"
    DECISION_REVERSED = "decision_reversed"
    PCC = "pcc"
    PCC_REVERSED = "pcc_reversed"
    TEE_CORRECTION = "tee_correction"
    SYSTEM = "system"
    DETAILS = "details"
    MERGE = "merge"


@dataclass(frozen=True)
class Cause:
    """`name` is that of the course, the tee or the competition, and `day` is the round's or the decision's.

    `seen_by` is the id of a member who reads the effect on their own screen, and so needs no email about it.
    """

    kind: CauseKind
    name: str = ""
    day: date | None = None
    seen_by: int | None = field(default=None, compare=False)

    def as_stored(self) -> list[str]:
        """Nobody can be counted on to see a figure that is worked out later, so `seen_by` is not kept."""
        return [self.kind.value, self.name, self.day.isoformat() if self.day else ""]

    @classmethod
    def from_stored(cls, stored: list[str]) -> "Cause":
        kind, name, day = stored
        return cls(CauseKind(kind), name, date.fromisoformat(day) if day else None)
