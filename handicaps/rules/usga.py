"""The USGA Handicap System as it stood before 2020, with the hole limits of 1998.

USGA: the United States Golf Association. "Section" cites its handicap manual.
Index: 96% of the mean of the lowest differentials among the latest 20, cut to a tenth (section 10-2).
Equitable Stroke Control: this system's hole limit, which goes by the course handicap (section 4-3).

A nine-hole round waits for the next one, and the two make one entry (unconfirmed).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from handicaps.rules.arithmetic import cut, scaled
from handicaps.rules.layout import STANDARD_SLOPE, TeeRating
from handicaps.rules.record import (
    HandicapRevision,
    RecordEntry,
    RecordState,
    Ruling,
    entry_of,
    mean_of,
    ranked,
    with_entries,
)
from handicaps.rules.scoring import (
    CourseHandicap,
    PlayedRound,
    RoundOutcome,
    ScoredRound,
    counting,
    differential,
    index_share,
    unadjusted,
    within_limits,
)
from handicaps.rules.system import System

PERCENT = 96
MAXIMUM_FOR_MEN, MAXIMUM_FOR_WOMEN = Decimal("36.4"), Decimal("40.4")
# Section 10-2: from this many scores, this many of the lowest are used.
LOWEST_USED = ((20, 10), (19, 9), (18, 8), (17, 7), (15, 6), (13, 5), (11, 4), (9, 3), (7, 2), (5, 1))


def hole_limit(par: int, course_handicap: int) -> int:
    """Equitable Stroke Control, section 4-3."""
    return par + 2 if course_handicap <= 9 else min(6 + course_handicap // 10, 10)


@dataclass(frozen=True)
class Usga(System):
    key = "usga"
    fewest = 5
    highest_listed = MAXIMUM_FOR_WOMEN

    maximum: Decimal = MAXIMUM_FOR_MEN

    def for_player(self, *, woman: bool) -> Self:
        return replace(self, maximum=MAXIMUM_FOR_WOMEN if woman else MAXIMUM_FOR_MEN)

    def at_most_maximum(self, handicap: Decimal) -> Decimal:
        return min(handicap, self.maximum)

    def course_handicap(self, handicap: Decimal, rating: TeeRating) -> CourseHandicap:
        share = index_share(handicap, rating.holes)
        return CourseHandicap(handicap, share, rating, scaled(share, rating.slope, STANDARD_SLOPE))

    def score(self, played: PlayedRound, handicap: Decimal | None) -> ScoredRound:
        rating = played.layout.rating
        strokes = self.course_handicap(self.maximum if handicap is None else handicap, rating)
        adjusted = unadjusted(played)
        if played.limitable:
            # The table's bands for a nine are half as wide as those for eighteen.
            banded = strokes.strokes * (2 if rating.holes == 9 else 1)
            limits = [hole_limit(par, banded) for par in played.layout.pars]
            adjusted = within_limits(played.scores_for_record, limits)
        scored = ScoredRound(played, handicap, strokes, adjusted, RoundOutcome.WAITING)
        if rating.holes not in (9, 18):
            return replace(scored, outcome=RoundOutcome.OTHER_LENGTH)
        if not played.complete:
            return replace(scored, outcome=RoundOutcome.UNFINISHED)
        return scored if rating.holes == 9 else counting(scored, differential(adjusted.total, rating))

    def enter(
        self, state: RecordState, rounds: Sequence[ScoredRound], rulings: Sequence[Ruling]
    ) -> tuple[RecordState, Sequence[ScoredRound]]:
        changed = []
        for scored in rounds:
            if scored.outcome is RoundOutcome.WAITING and state.waiting:
                first = replace(state.waiting[0], outcome=RoundOutcome.FIRST_OF_PAIR)
                scored = _paired(first, scored)
                state = replace(state, waiting=())
                changed += [first, scored]
            if scored.outcome is RoundOutcome.WAITING:
                state = replace(state, waiting=(scored,))
            elif scored.outcome is RoundOutcome.COUNTS:
                state = with_entries(state, [entry_of(scored)], self.window)
        return state, changed

    def calculate(self, entries: tuple[RecordEntry, ...], *, highest: bool = False) -> HandicapRevision | None:
        used = next((used for scores, used in LOWEST_USED if len(entries) >= scores), None)
        if used is None:
            return None
        positions = ranked(entries, highest=highest)[:used]
        mean = mean_of(entries, positions)
        exact = mean * PERCENT / 100
        index = cut(exact)
        return HandicapRevision(
            entries, positions, mean, exact, index, min(index, self.maximum), at_maximum=index > self.maximum
        )


def _paired(first: ScoredRound, second: ScoredRound) -> ScoredRound:
    """Two nines make one entry: summed scores and ratings, and the mean slope."""
    one, two = first.played.layout.rating, second.played.layout.rating
    over = first.adjusted.total + second.adjusted.total - one.rating - two.rating
    return counting(replace(second, paired_with=first), scaled(over, 2 * STANDARD_SLOPE, one.slope + two.slope))
