"""The handicap that each entry plays off. Nothing here writes."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from handicaps.rules.arithmetic import scaled, tenth
from handicaps.rules.official import HandicapToPlayOff
from handicaps.rules.system import System
from handicaps.services.other_systems import handicaps_under
from handicaps.services.playing_off import handicaps_to_play_off
from handicaps.services.records import club_system
from matches.models import Competition, Entry
from matches.services.competition.morning_handicaps import HandicapsAhead
from matches.services.competition.roster import Roster


def system_of(competition: Competition) -> System:
    return competition.own_system or club_system()


def look_up_handicaps(
    entries: Iterable[Entry], day: date, ahead: HandicapsAhead | None = None, own_system: System | None = None
) -> None:
    """Give each member's entry what they play off that day, unless its handicap was typed. Nothing is saved."""
    for entry, found in _to_play_off(entries, day, ahead, own_system):
        entry.playing_off = found


def own_handicaps(
    entries: Iterable[Entry], day: date, ahead: HandicapsAhead | None = None, own_system: System | None = None
) -> list[tuple[Entry, Decimal | None]]:
    """What each member plays off that day, before any limit, leaving out those whose handicap was typed."""
    return [(entry, found.handicap) for entry, found in _to_play_off(entries, day, ahead, own_system)]


def _to_play_off(
    entries: Iterable[Entry], day: date, ahead: HandicapsAhead | None, own_system: System | None
) -> list[tuple[Entry, HandicapToPlayOff]]:
    members = [(entry, entry.member) for entry in entries if entry.member and not entry.handicap_typed]
    known = ahead.still_right(day, own_system) if ahead else {}
    if own_system:
        known |= handicaps_under(own_system, [member for _entry, member in members if member.pk not in known], day)
        return [(entry, HandicapToPlayOff(known[member.pk])) for entry, member in members]
    found = handicaps_to_play_off([member for _entry, member in members], day, known)
    return [(entry, found[member.pk]) for entry, member in members]


def follow_new_system(roster: Roster, was: System) -> None:
    """The competition's system has changed, so no handicap stands, even once play has started. Nothing is saved.

    One that was typed is taken pro rata, if the new system's handicaps are for another number of holes.
    """
    competition, entries = roster.competition, roster.entries.values()
    holes = system_of(competition).holes
    for entry in entries:
        if entry.handicap_typed and entry.handicap is not None:
            entry.type_handicap(tenth(scaled(entry.handicap, holes, was.holes)))
    look_up_handicaps(entries, competition.rounds[0].played_on, roster.handicaps_ahead, competition.own_system)


def handicaps_now(roster: Roster) -> dict[Entry, Decimal | None]:
    """What each would play off, were play to start now. Once it has, that is fixed."""
    competition, entries = roster.competition, roster.entries.values()
    own = {entry: entry.handicap for entry in entries}
    if not competition.started_at:
        own.update(own_handicaps(entries, competition.rounds[0].played_on, own_system=competition.own_system))
    return {entry: competition.plays_off(handicap) for entry, handicap in own.items()}


def changed_since_printing(handicaps: dict[Entry, Decimal | None]) -> list[tuple[Entry, Decimal | None]]:
    return [(entry, now) for entry, now in handicaps.items() if entry.printed and entry.printed_handicap != now]
