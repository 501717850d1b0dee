"""The most likely score on a hole that was not finished: Rules of Handicapping (2024), Rule 3.3.

Most likely score: the strokes and penalties taken so far, plus those that the golfer would probably have needed to
    finish the hole. It stands in for a pick-up on a handicap record, up to the hole's limit, and never in a result.

The hole's score stays a pick-up. Most likely scores are a second list beside the scores, with None for any other hole.
"""

from collections.abc import Sequence
from itertools import chain, repeat

from handicaps.rules.scoring import HIGHEST_HOLE_SCORE, PICKED_UP, HoleScores

# A ball that is picked up has been hit at least once, and needed at least one stroke more.
LOWEST_LIKELY_SCORE = 2


def is_possible_likely_score(score: int) -> bool:
    return LOWEST_LIKELY_SCORE <= score <= HIGHEST_HOLE_SCORE


def on_pick_ups(scores: Sequence[int | None], likely_scores: Sequence[int | None]) -> HoleScores:
    """An item for each of the scores, without those of holes that have since been holed out. Empty if none is left."""
    holes = zip(scores, chain(likely_scores, repeat(None)), strict=False)
    kept = tuple(likely if score == PICKED_UP else None for score, likely in holes)
    return kept if any(kept) else ()
