"""Why a member's record changed. A standing keeps these while it is being worked out, so that they can be told."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from clubhouse.models import Member
from handicaps.models.rounds import Round


class CauseKind(StrEnum):
    """Standings and notices store these values."""

    ROUND = "round"
    COMPETITION = "competition"
    CORRECTION = "correction"
    ROUND_DELETED = "round_deleted"
    ROUND_RESTORED = "round_restored"
    COUNTED_ONCE = "counted_once"
    DECISION = "decision"
    DECISION_REVERSED = "decision_reversed"
    PCC = "pcc"
    PCC_REVERSED = "pcc_reversed"
    TEE_CORRECTION = "tee_correction"
    SYSTEM = "system"
    DETAILS = "details"
    MERGE = "merge"
    SIGNED = "signed"
    ACCEPTED = "accepted"
    DISMISSED = "dismissed"
    VERDICT_REVERSED = "verdict_reversed"
    MARKER_RULES = "marker_rules"
    # Such as an import. Alone it is no news, but it explains part of a move that is told for another cause.
    UNTOLD = "untold"


@dataclass(frozen=True)
class Cause:
    """`name` is that of the course, the tee or the competition, and `day` is the round's or the decision's.

    `seen_by` is the id of a member who reads the effect on their own screen, and so needs no email about it.
    """

    kind: CauseKind
    name: str = ""
    day: date | None = None
    seen_by: int | None = field(default=None, compare=False)

    def as_stored(self) -> dict[str, str]:
        """Nobody can be counted on to see a figure that is worked out later, so `seen_by` is not kept."""
        return {"kind": self.kind.value, "name": self.name, "day": self.day.isoformat() if self.day else ""}

    @classmethod
    def from_stored(cls, stored: dict[str, str]) -> "Cause":
        return cls(
            CauseKind(stored["kind"]), stored["name"], date.fromisoformat(stored["day"]) if stored["day"] else None
        )

    @classmethod
    def of_round(cls, kind: CauseKind, played: Round, by: Member) -> "Cause":
        """A round's own pages say what it did to the handicap. A match card's do not."""
        seen_by = None if played.source == Round.Source.CARD else by.pk
        return cls(kind, played.course_name, played.played_on, seen_by)
