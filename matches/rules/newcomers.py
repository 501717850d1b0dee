"""A *newcomer* is a player with no handicap. A league gives them one from the very round that they are playing.

It waits until every hole has a score or a pick-up, and until then they play off scratch (choice).
"""

from datetime import date

from handicaps.rules.layout import TeeLayout
from handicaps.rules.record import RecordState
from handicaps.rules.replay import ScoringRecord, replay
from handicaps.rules.scoring import DRAFT_ID, HoleScores, PlayedRound
from handicaps.rules.system import System


def record_of_one_round(system: System, day: date, layout: TeeLayout, scores: HoleScores) -> ScoringRecord | None:
    """None until the round gives a handicap. Scores on extra holes are no part of it."""
    holes = len(layout.pars)
    scores = scores[:holes]
    if len(scores) < holes or None in scores:
        return None
    record = replay(system, RecordState(), [PlayedRound(DRAFT_ID, day, layout, holes, scores)])
    return None if record.handicap is None else record
