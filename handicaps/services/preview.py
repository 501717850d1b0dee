"""What a round would come to, while it is still being entered."""

from dataclasses import dataclass, replace
from decimal import Decimal

from handicaps.models import Round
from handicaps.rules.scoring import Scored
from handicaps.rules.system import System
from handicaps.services.records import record_of


@dataclass(frozen=True)
class Preview:
    """`finished` is the whole round: as entered, or with its remaining holes played to handicap."""

    system: System
    so_far: Scored
    finished: Scored
    projected: bool
    handicap_after: Decimal | None


def preview(draft: Round, *, unfinished: bool) -> Preview:
    record = record_of(draft.member, draft=draft).record
    so_far = finished = record.scored[draft.played().id]
    if unfinished:
        played = so_far.played
        strokes = so_far.adjusted.strokes or (0,) * len(played.scores)
        scores = tuple(
            max(1, par + stroke) if score is None else score
            for score, par, stroke in zip(played.scores, played.layout.pars, strokes, strict=True)
        )
        finished = record.system.score(replace(played, scores=scores, holes_played=len(scores)), so_far.handicap)
    return Preview(record.system, so_far, finished, unfinished, record.handicap)
