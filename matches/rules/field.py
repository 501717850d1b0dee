"""Placing a whole field, over one round or several.

The *field* is everyone in a competition. A *side* is one player, or partners who share a result. A side's *return* is
the score that it hands in for a round, and *no return* means that it played but has no score that stands. A *no-show*
never came. *Thru* is how many holes a side has played so far. A *division* is the part of the field whose handicaps
are in one range, and has prizes of its own. `ranking.py` explains *countback*.

These are ours (choice): a side that misses a round is not placed, a round that nobody played is left out, a tie over
several rounds goes to the better last round, and partners go in the division of their average handicap.
"""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import groupby, pairwise
from typing import NamedTuple

from matches.rules.formats import Format
from matches.rules.game import Status
from matches.rules.ranking import Placing, ScoreToRank, deciding_stretch, rank
from matches.rules.result import GolfResult, entrant_of


class RoundReturn(NamedTuple):
    """What one side has made of one round. `entrant.score` is the one to rank on, lower being better."""

    entrant: ScoreToRank
    thru: int
    holes: int
    net: int | None
    status: Status

    @property
    def is_complete(self) -> bool:
        return self.thru == self.holes


# One round's returns, by the number of each side.
_Round = Mapping[int, RoundReturn]


class FieldStanding(NamedTuple):
    """`score` is the total, lower being better. `last_round` is set where that alone told it from a neighbour."""

    side: int
    score: int
    thru: int
    status: Status
    place: Placing | None = None
    last_round: bool = False


def score_as_counted(format: Format, lower_is_better: int) -> int:
    """Points are negated so that every format ranks the lowest first. This turns them back."""
    return lower_is_better if format.counts_strokes else -lower_is_better


def returns_of(result: GolfResult) -> dict[int, RoundReturn]:
    """By the number of each side."""
    returns = {}
    for side in result.sides:
        number = side.lines[0].ball.side
        returns[number] = RoundReturn(
            entrant=entrant_of(result.game, number, side),
            thru=side.thru,
            holes=result.game.holes,
            net=side.net,
            status=side.status,
        )
    return returns


def rounds_begun(rounds: Sequence[_Round]) -> list[int]:
    """The indexes of the rounds in which anybody has a score."""
    return [index for index, returns in enumerate(rounds) if any(each.thru for each in returns.values())]


def standings(sides: Sequence[int], rounds: Sequence[_Round], *, closed: bool) -> list[FieldStanding]:
    """The placed, then those yet to start, then those who are out. `sides` gives the order where nothing else does.

    A round that nobody has begun is left out, so a day lost to the weather costs nothing.
    """
    begun = [rounds[index] for index in rounds_begun(rounds)]
    # Before anyone has a score, a side can already be marked as out of the first round.
    with_statuses = begun or rounds[:1]
    totals = [
        _total(side, begun, _marked_status(side, with_statuses) or _status_for_missing(side, begun, closed=closed))
        for side in sides
    ]
    best_first = sorted((each for each in totals if each.thru and not each.status), key=lambda each: each.score)
    placed: list[FieldStanding] = []
    for _score, tied in groupby(best_first, lambda each: each.score):
        placed += _split_tie(list(tied), last_round=begun[-1], ahead=len(placed))
    waiting = [each for each in totals if not each.thru and not each.status]
    out = sorted((each for each in totals if each.status), key=lambda each: list(Status).index(each.status))
    return [*placed, *waiting, *out]


def _total(side: int, begun: Sequence[_Round], status: Status) -> FieldStanding:
    own = [returns[side] for returns in begun if side in returns]
    return FieldStanding(
        side=side, score=sum(each.entrant.score for each in own), thru=sum(each.thru for each in own), status=status
    )


def _marked_status(side: int, rounds: Sequence[_Round]) -> Status:
    """The first status on any of the side's cards that puts it out."""
    for returns in rounds:
        if side in returns and returns[side].status:
            return returns[side].status
    return Status.PLAYING


def _status_for_missing(side: int, begun: Sequence[_Round], *, closed: bool) -> Status:
    """Missing a round must never be a way to a better total.

    A side has missed a round once it has begun a later one, or once the competition has closed.
    """
    played = [side in returns and returns[side].thru > 0 for returns in begun]
    not_played = [index for index, has_played in enumerate(played) if not has_played]
    if not any(closed or any(played[index:]) for index in not_played):
        return Status.PLAYING
    return Status.NO_RETURN if any(played) else Status.NO_SHOW


def _split_tie(tied: list[FieldStanding], *, last_round: _Round, ahead: int) -> list[FieldStanding]:
    """Place sides with the same total, by their last round and then its countback. `ahead` sides are above them."""
    returns = [last_round.get(each.side) for each in tied]
    scores = [each.entrant for each in returns if each and each.is_complete]
    if len(scores) < len(tied):
        # They share the place until every card in the tie is complete.
        scores = [ScoreToRank(each.side, 0) for each in tied]
    placings = rank(scores)
    last_rounds_differ = len({each.score for each in scores}) > 1
    placed = []
    for standing in sorted(tied, key=lambda each: (placings[each.side].number, -each.thru)):
        within_tie = placings[standing.side]
        in_field = within_tie._replace(number=ahead + within_tie.number)
        placed.append(standing._replace(place=in_field, last_round=last_rounds_differ and not within_tie.stretch))
    return placed


def ties_won(best_first: Sequence[FieldStanding], last_round: _Round) -> dict[int, range | None]:
    """Each side that is placed above another with its score, and the stretch that put it above the next of them.

    That is None where its whole last round was the better.
    """
    places = [list(sharing) for number, sharing in groupby(best_first, _place_number) if number]
    won: dict[int, range | None] = {}
    for above, below in pairwise(places):
        if above[0].score == below[0].score:
            better, worse = last_round[above[0].side].entrant, last_round[below[0].side].entrant
            stretch = deciding_stretch(better, worse) if better.score == worse.score else None
            won |= {standing.side: stretch for standing in above}
    return won


def _place_number(standing: FieldStanding) -> int | None:
    return standing.place.number if standing.place else None


def division_of(handicaps: Sequence[Decimal], tops: Sequence[Decimal]) -> int:
    """Counting from 1. `tops` has the highest handicap in each division but the last. Partners take their average."""
    # Multiplying the top, in place of dividing the total, keeps an average of three exact.
    tops_below = [top for top in tops if top * len(handicaps) < sum(handicaps)]
    return len(tops_below) + 1


def prize_winners(placed: Sequence[FieldStanding], prizes: int) -> list[FieldStanding]:
    """Everyone who shares a winning place is among them."""
    return [each for each in placed if each.place and each.place.number <= prizes]
