"""Run a system over a player's rounds and rulings, a day at a time.

Replay: working a handicap out afresh from what happened, in order of date.
Morning and evening: the record before and after a day's rounds. Every round of a day is played off the morning's
    handicap, and counts from the next day (WHS Rule 5.4).
Anti-handicap: the handicap's sum done on the worst differentials, with no caps (choice). It measures a bad day.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from handicaps.rules.record import HandicapRevision, RecordState, Ruling
from handicaps.rules.scoring import PlayedRound, ScoredRound, held_back
from handicaps.rules.system import System

# Raise this when a rule or the shape of `RecordState` changes: stored handicaps of another edition are rebuilt.
EDITION = 2


@dataclass(frozen=True, slots=True)
class Day:
    """`revision` is None on a day that left the entries alone, or too few for a handicap."""

    day: date
    morning: RecordState
    evening: RecordState
    revision: HandicapRevision | None


@dataclass(frozen=True, slots=True)
class Trend:
    since: date
    change: Decimal

    @property
    def size(self) -> Decimal:
        return abs(self.change)


@dataclass(frozen=True, slots=True)
class ScoringRecord:
    """What a replay found. `scored` has each round by its id."""

    system: System
    start: RecordState
    days: tuple[Day, ...]
    scored: Mapping[int, ScoredRound]

    @property
    def state(self) -> RecordState:
        return self.days[-1].evening if self.days else self.start

    @property
    def handicap(self) -> Decimal | None:
        return self.state.handicap

    @property
    def revision(self) -> HandicapRevision | None:
        return next((day.revision for day in reversed(self.days) if day.revision), None)

    @property
    def anti(self) -> HandicapRevision | None:
        return self.system.calculate(self.state.entries, highest=True)

    @property
    def gap(self) -> Decimal | None:
        """From the handicap to the anti-handicap. The smaller it is, the steadier the player."""
        anti = self.anti
        return None if anti is None or self.handicap is None else anti.handicap - self.handicap

    @property
    def trend(self) -> Trend | None:
        """The change since the oldest entry on the record, or since the first handicap if that came later."""
        revised = [day for day in self.days if day.revision and day.day >= self.state.entries[0].day]
        if len(revised) < 2:
            return None
        first, last = revised[0].revision, revised[-1].revision
        assert first
        assert last
        return Trend(revised[0].day, last.handicap - first.handicap)

    @property
    def checkpoint(self) -> Day | None:
        """The latest day from whose morning a replay still covers every entry now on the record."""
        if not self.state.entries:
            return None
        oldest = self.state.entries[0].day
        return next((day for day in reversed(self.days) if day.day <= oldest and not day.morning.waiting), None)

    def on(self, day: date) -> Day:
        """What happened on a day: its morning's handicap is the one to play off (WHS Rule 5.4)."""
        position = bisect_left(self.days, day, key=lambda each: each.day)
        if position < len(self.days) and self.days[position].day == day:
            return self.days[position]
        state = self.days[position - 1].evening if position else self.start
        return Day(day, state, state, None)


def replay(
    system: System, start: RecordState, rounds: Iterable[PlayedRound], rulings: Iterable[Ruling] = ()
) -> ScoringRecord:
    """Rounds and rulings may come in any order; those of one day are taken in order of id."""
    calendar: dict[date, tuple[list[PlayedRound], list[Ruling]]] = defaultdict(lambda: ([], []))
    for played in sorted(rounds, key=lambda each: each.id):
        calendar[played.day][0].append(played)
    for ruling in sorted(rulings, key=lambda each: each.id):
        calendar[ruling.day][1].append(ruling)

    state, days, scored = start, [], {}
    for day, (todays_rounds, todays_rulings) in sorted(calendar.items()):
        morning = state
        judged = [system.score(played, morning.handicap) for played in todays_rounds]
        judged = [held_back(each) if each.played.hold else each for each in judged]
        state, changed = system.enter(state, judged, todays_rulings)
        # Rulings reach the nines that today's rounds release, and a penalty score can itself release some.
        state, released = system.settle(state)
        state = system.apply_rulings(morning, state, todays_rulings)
        state, released_by_penalty = system.settle(state)
        scored.update({each.played.id: each for each in (*judged, *changed, *released, *released_by_penalty)})

        revision = None
        if state.entries != morning.entries or state.low != morning.low:
            state, revision = system.revise(state, day)
        days.append(Day(day, morning, state, revision))
    return ScoringRecord(system, start, tuple(days), scored)
