"""Members' handicaps under a system that is not the club's, as for a league's competition. Nothing here writes.

No standing is stored for such a system, so each figure takes a replay of the whole record. A competition asks for its
field's again and again, so this process remembers each one for as long as the record stays as it was.
"""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from clubhouse.models import Member
from handicaps.rules.official import HandicapToPlayOff
from handicaps.rules.system import System
from handicaps.services.playing_off import handicap_to_play_off, handicaps_on
from handicaps.services.standings import fingerprints

_MOST_REMEMBERED = 10_000
# By member id, day and policy: the record's fingerprint, and the handicap that it gave.
_remembered: dict[tuple[int, date, str], tuple[object, Decimal | None]] = {}


def handicap_in_game(member: Member, day: date, system: System, *, is_own: bool) -> HandicapToPlayOff:
    """`is_own` says that the game has this system in place of the players' usual handicaps."""
    if is_own:
        return HandicapToPlayOff(handicaps_under(system, [member], day)[member.pk])
    return handicap_to_play_off(member, day, system)


def handicaps_under(system: System, members: Sequence[Member], day: date) -> dict[int, Decimal | None]:
    """By member id, from their rounds of earlier days. Official indexes play no part."""
    if not members:
        return {}
    policy, now = system.policy, fingerprints([member.pk for member in members])
    handicaps = {}
    for member in members:
        known = _remembered.get((member.pk, day, policy))
        if known and known[0] == now.get(member.pk):
            handicaps[member.pk] = known[1]
    if others := [member.pk for member in members if member.pk not in handicaps]:
        # They are read again after the fingerprints, so that no older starting handicap is remembered under a newer.
        replayed = handicaps_on(list(Member.objects.filter(pk__in=others)), day, system)
        after = fingerprints(others)
        if len(_remembered) > _MOST_REMEMBERED:
            _remembered.clear()
        for member_id in others:
            handicaps[member_id] = replayed.get(member_id)
            if after.get(member_id) == now.get(member_id):
                _remembered[member_id, day, policy] = (now.get(member_id), handicaps[member_id])
    return handicaps
