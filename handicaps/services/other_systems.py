"""Members' handicaps under a system that is not the club's, as for a league's competition.

No standing is stored for such a system, so the figures come from `kept_timelines`. Nothing here writes to the database.
"""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from clubhouse.models import Member
from handicaps.rules.official import HandicapToPlayOff
from handicaps.rules.system import System
from handicaps.services.kept_timelines import morning_handicaps
from handicaps.services.playing_off import handicap_to_play_off


def handicap_in_game(member: Member, day: date, system: System, *, is_own: bool) -> HandicapToPlayOff:
    """`is_own` says that the game has this system in place of the players' usual handicaps."""
    if is_own:
        return HandicapToPlayOff(handicaps_under(system, [member], day)[member.pk])
    return handicap_to_play_off(member, day, system)


def handicaps_under(system: System, members: Sequence[Member], day: date) -> dict[int, Decimal | None]:
    """By member id, from their rounds of earlier days. Official indexes play no part."""
    return morning_handicaps(members, day, system) if members else {}
