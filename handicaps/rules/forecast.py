"""What each score in the next round would do to a handicap. It replays the record once for each score.

Playing to handicap: scoring par plus the course handicap.
Dropping off: a full record loses its oldest entry to each new one (WHS Rule 5.2), so even a good score can raise it.
"""

from bisect import bisect_right
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import groupby

from handicaps.rules.arithmetic import whole
from handicaps.rules.checks import possible_totals
from handicaps.rules.layout import TeeLayout
from handicaps.rules.record import RecordEntry
from handicaps.rules.replay import ScoringRecord, replay
from handicaps.rules.scoring import DRAFT_ID, PlayedRound, RoundOutcome, ScoredRound

# Over eighteen holes, the likely scores are within this many strokes of playing to handicap.
LIKELY = 12
# With no handicap to go by, a bogey a hole and this much either way.
LIKELY_UNKNOWN = 18


@dataclass(frozen=True, slots=True)
class Prospect:
    """Adjusted scores from `scored`'s up to `highest` that all give one handicap."""

    scored: ScoredRound
    highest: int
    handicap: Decimal | None
    change: Decimal | None


@dataclass(frozen=True, slots=True)
class Forecast:
    """`to_lower` and `to_hold` are the highest scores that do so, or None where no possible score does.

    `always_lowers` means that even the worst possible score does, so that `to_lower` is no target.
    `drops` is the entry that the round would push off. `compared` is off while there is no handicap to beat.
    """

    prospects: tuple[Prospect, ...]
    drops: RecordEntry | None = None
    compared: bool = False
    to_lower: int | None = None
    to_hold: int | None = None
    can_rise: bool = False
    always_lowers: bool = False


def day_of_next_round(record: ScoringRecord, today: date) -> date:
    """A later day than the record's last, so that the round plays off the latest handicap."""
    if not record.days:
        return today
    return max(today, record.days[-1].day + timedelta(1))


def forecast(record: ScoringRecord, layout: TeeLayout, today: date, pcc: int = 0) -> Forecast:
    """`pcc` is that of the course on the day of the next round."""
    day = day_of_next_round(record, today)
    system, now, holes = record.system, record.handicap, layout.rating.holes

    def attempt(total: int) -> Prospect:
        after = replay(system, record.state, [PlayedRound(DRAFT_ID, day, layout, holes, total=total, pcc=pcc)])
        handicap = after.handicap
        change = None if handicap is None or now is None else handicap - now
        return Prospect(after.scored[DRAFT_ID], total, handicap, change)

    possible = possible_totals(layout.rating, holes)
    shown = [attempt(total) for total in _likely(record, layout, possible)]
    if shown[0].scored.outcome is not RoundOutcome.COUNTS:
        return Forecast((shown[0],))

    runs = [list(run) for _, run in groupby(shown, lambda each: each.handicap)]
    entries = record.state.entries
    drops = entries[0] if len(entries) == system.window else None
    result = Forecast(tuple(replace(run[0], highest=run[-1].highest) for run in runs), drops)
    # A starting handicap that will still stand after this round is nothing to beat.
    if now is None or len(entries) + 1 < system.fewest:
        return result

    def highest_with(limit: Decimal) -> int | None:
        # The handicap never falls as the score rises, so the answer can be found by halving.
        found = bisect_right(possible, limit, key=lambda total: attempt(total).handicap or Decimal(0))
        return possible[found - 1] if found else None

    to_hold, to_lower = highest_with(now), highest_with(now - system.smallest_step)
    return replace(
        result,
        compared=True,
        to_lower=to_lower,
        to_hold=to_hold,
        can_rise=to_hold != possible[-1],
        always_lowers=to_lower == possible[-1],
    )


def _likely(record: ScoringRecord, layout: TeeLayout, possible: range) -> range:
    rating = layout.rating
    strokes = None if record.handicap is None else record.system.course_handicap(record.handicap, rating)
    over, spread = (rating.holes, LIKELY_UNKNOWN) if strokes is None else (strokes.strokes, LIKELY)
    centre = min(max(sum(layout.pars) + over, possible[0]), possible[-1])
    spread = max(whole(Fraction(spread * rating.holes, 18)), 2)
    return range(max(centre - spread, possible[0]), min(centre + spread, possible[-1]) + 1)
