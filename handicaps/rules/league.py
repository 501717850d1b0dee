"""A league's own handicap: a percentage of the mean of the latest scores, once the highest and lowest are dropped.

League: golfers who play each other every week, often over nine holes. No rule book governs their handicaps, so
    everything here is a choice. It has the classic handicap's options and hole limits, and some more.
Differential: the adjusted score less par. With slope it is the usual one, from the course rating, to a tenth.
Short record: one with fewer scores than the window holds.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from handicaps.rules.arithmetic import cut_to_hundredths, scaled, tenth, whole
from handicaps.rules.classic import NO_RULE, Classic
from handicaps.rules.layout import TeeRating, strokes_received
from handicaps.rules.policy import NumberOption, SwitchOption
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
    Adjusted,
    CourseHandicap,
    PlayedRound,
    RoundOutcome,
    ScoredRound,
    counting,
    differential,
    within_limits,
)
from handicaps.rules.whs_rounds import NET_DOUBLE_BOGEY

# The value of the `rule` option that the classic handicap lacks.
NET_DOUBLE_BOGEY_RULE = 4
# The values of the `short_record` option: drop a like share, drop only scores too many to count, or drop none.
IN_PROPORTION, KEEP_AS_MANY, DROP_NONE = range(3)
NO_MAXIMUM = 0


class Dropped(NamedTuple):
    """How many scores are left out at each end."""

    highest: int
    lowest: int


@dataclass(frozen=True)
class League(Classic):
    key = "league"
    options = (
        NumberOption("h", "holes", lowest=1, highest=18),
        NumberOption("%", "percent", lowest=1, highest=100),
        NumberOption("g", "games", lowest=1, highest=20),
        NumberOption("d", "drop_highest", lowest=0, highest=19),
        NumberOption("l", "drop_lowest", lowest=0, highest=19),
        NumberOption("f", "short_record", lowest=IN_PROPORTION, highest=DROP_NONE),
        NumberOption("m", "maximum", lowest=NO_MAXIMUM, highest=54),
        NumberOption("a", "rule", lowest=NO_RULE, highest=NET_DOUBLE_BOGEY_RULE),
        SwitchOption("s", "slope"),
        SwitchOption("o", "other_lengths"),
    )
    rates_newcomers = True
    smallest_step = Decimal("0.01")

    percent: int = 90
    games: int = 5
    rule: int = NET_DOUBLE_BOGEY_RULE
    drop_highest: int = 2
    drop_lowest: int = 0
    short_record: int = IN_PROPORTION
    maximum: int = NO_MAXIMUM
    other_lengths: bool = False

    @property
    def kept(self) -> int:
        """How many scores of a full record count. Options that leave none are refused before they get here."""
        return self.games - self.drop_highest - self.drop_lowest

    def dropped(self, scores: int) -> Dropped:
        """For a record with so many scores. At least one is always left."""
        if scores >= self.games:
            return Dropped(self.drop_highest, self.drop_lowest)
        if self.short_record == DROP_NONE:
            return Dropped(0, 0)
        if self.short_record == KEEP_AS_MANY:
            too_many = max(scores - self.kept, 0)
            highest = min(too_many, self.drop_highest)
            return Dropped(highest, too_many - highest)
        highest = min(whole(scaled(self.drop_highest, scores, self.games)), scores - 1)
        lowest = min(whole(scaled(self.drop_lowest, scores, self.games)), scores - 1 - highest)
        return Dropped(highest, lowest)

    def at_most_maximum(self, handicap: Decimal) -> Decimal:
        """With slope, the maximum waits for the course handicap, since an easy course may bring a player under it."""
        if self.maximum == NO_MAXIMUM or self.slope:
            return handicap
        return min(handicap, tenth(self.maximum))

    def before_maximum(self, handicap: Decimal, rating: TeeRating) -> CourseHandicap:
        strokes = super().course_handicap(handicap, rating)
        return replace(strokes, exact=Fraction(cut_to_hundredths(strokes.exact)))

    def course_handicap(self, handicap: Decimal, rating: TeeRating) -> CourseHandicap:
        strokes = self.before_maximum(handicap, rating)
        if self.maximum == NO_MAXIMUM:
            return strokes
        return replace(strokes, exact=min(strokes.exact, scaled(self.maximum, rating.holes, self.holes)))

    def takes_rounds_of(self, holes: int) -> bool:
        return holes == self.holes or (self.other_lengths and holes in (9, 18))

    def score(self, played: PlayedRound, handicap: Decimal | None) -> ScoredRound:
        rating = played.layout.rating
        strokes = None if handicap is None else self.course_handicap(handicap, rating)
        if not self.takes_rounds_of(rating.holes):
            return ScoredRound(played, handicap, strokes, self._adjust(played, None), RoundOutcome.OTHER_LENGTH)
        scored = ScoredRound(played, handicap, strokes, self._limited(played, strokes), RoundOutcome.UNFINISHED)
        if not played.complete:
            return scored
        total = scored.adjusted.total
        over = differential(total, rating) if self.slope else Fraction(total - par_or_rating(rating))
        return counting(scored, scaled(over, self.holes, rating.holes))

    def _limited(self, played: PlayedRound, strokes: CourseHandicap | None) -> Adjusted:
        if strokes is None or not played.limitable:
            return self._adjust(played, None)
        if self.rule != NET_DOUBLE_BOGEY_RULE:
            return self._adjust(played, strokes.handicap)
        received = strokes_received(strokes.strokes, played.layout.stroke_indexes)
        limits = [par + NET_DOUBLE_BOGEY + each for par, each in zip(played.layout.pars, received, strict=True)]
        return within_limits(played.scores_for_record, limits, received)

    def enter(
        self, state: RecordState, rounds: Sequence[ScoredRound], rulings: Sequence[Ruling]
    ) -> tuple[RecordState, Sequence[ScoredRound]]:
        entries = [entry_of(each) for each in rounds if each.outcome is RoundOutcome.COUNTS]
        return with_entries(state, entries, self.window), ()

    def calculate(self, entries: tuple[RecordEntry, ...], *, highest: bool = False) -> HandicapRevision | None:
        if not entries:
            return None
        dropped = self.dropped(len(entries))
        used = len(entries) - dropped.highest - dropped.lowest
        first = 0 if highest else dropped.lowest
        positions = ranked(entries, highest=highest)[first : first + used]
        mean = mean_of(entries, positions)
        exact = mean * self.percent / 100
        calculated = cut_to_hundredths(exact)
        handicap = calculated if highest else self.at_most_maximum(calculated)
        return HandicapRevision(entries, positions, mean, exact, calculated, handicap, at_maximum=handicap < calculated)


def par_or_rating(rating: TeeRating) -> int | Decimal:
    """What a score is measured from without slope. An away round may not know its par."""
    return rating.rating if rating.par is None else rating.par
