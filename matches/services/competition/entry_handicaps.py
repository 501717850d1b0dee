"""The handicap that each entry plays off. Nothing here writes."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from matches.models import Entry
from matches.services.competition.morning_handicaps import HandicapsAhead, handicaps_on
from matches.services.competition.roster import Roster


def own_handicaps(
    entries: Iterable[Entry], day: date, ahead: HandicapsAhead | None = None
) -> list[tuple[Entry, Decimal | None]]:
    """What each member's record says on the morning of a day, leaving out those whose handicap was typed."""
    from_records = [(entry, entry.member) for entry in entries if entry.member and not entry.handicap_typed]
    handicaps = ahead.still_right(day) if ahead else {}
    handicaps |= handicaps_on([member for _entry, member in from_records if member.pk not in handicaps], day)
    return [(entry, handicaps[member.pk]) for entry, member in from_records]


def handicaps_now(roster: Roster) -> dict[Entry, Decimal | None]:
    """What each would play off, were play to start now. Once it has, that is fixed."""
    competition, entries = roster.competition, roster.entries.values()
    own = {entry: entry.handicap for entry in entries}
    if not competition.started_at:
        own.update(own_handicaps(entries, competition.rounds[0].played_on))
    return {entry: competition.plays_off(handicap) for entry, handicap in own.items()}


def changed_since_printing(handicaps: dict[Entry, Decimal | None]) -> list[tuple[Entry, Decimal | None]]:
    return [(entry, now) for entry, now in handicaps.items() if entry.printed and entry.printed_handicap != now]
