"""Whether a round that a club wants vouched for may count yet (Rules of Handicapping, Rules 2.1 and 4.4).

Marker: somebody who played with the golfer, and can say that the scores are right.
Attested: signed for by a marker.
Registration: the golfer's word, given before play, that a casual round is to count. It stops them choosing afterwards.
Returned: a registration is returned when its round is on the record.
Hold: what keeps a round that is on the record from counting.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from enum import IntEnum, StrEnum

from handicaps.rules.scoring import Hold


class Requirement(IntEnum):
    """How much a club makes of a signature, or of a registration. The values are stored, and a higher is stricter."""

    NOT_ASKED = 0
    # A round without one counts at once, and is listed for the committee.
    LISTED = 1
    # A round without one does not count.
    NEEDED = 2


class Verdict(StrEnum):
    """The committee's word on a round or a registration. The values are stored."""

    ACCEPTED = "accepted"
    DISMISSED = "dismissed"


def hold_of(*, verdict: str, lacks_signature: Requirement, lacks_registration: Requirement) -> Hold | None:
    """Each `lacks_` is what the club makes of the thing that is missing, or `NOT_ASKED` if it is not missing."""
    if verdict:
        return Hold.DISMISSED if verdict == Verdict.DISMISSED else None
    # This comes first, since a signature would not put it right.
    if lacks_registration is Requirement.NEEDED:
        return Hold.UNREGISTERED
    return Hold.UNSIGNED if lacks_signature is Requirement.NEEDED else None


@dataclass(frozen=True, slots=True)
class Outing:
    """A registration or a round. `course` is None away from the courses on file. `at` is when the club was told."""

    id: int
    golfer: int
    day: date
    course: int | None
    at: datetime
    needs_registration: bool = False


def rounds_returned(registrations: Iterable[Outing], rounds: Iterable[Outing]) -> dict[int, int]:
    """By the id of each registration that is returned: the id of its round.

    That is the same golfer's, on that course and day, and posted afterwards. A registration is for one round. On a day
    of two, a round that needs it comes before one that does not, and then the earlier (choice).
    """
    waiting: dict[tuple[int, date, int | None], list[Outing]] = {}
    for each in sorted(registrations, key=lambda each: (each.at, each.id)):
        waiting.setdefault((each.golfer, each.day, each.course), []).append(each)
    returned = {}
    for played in sorted(rounds, key=lambda each: (not each.needs_registration, each.at, each.id)):
        queue = waiting.get((played.golfer, played.day, played.course))
        if queue and queue[0].at <= played.at:
            returned[queue.pop(0).id] = played.id
    return returned
