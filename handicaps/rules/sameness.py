"""Whether two records of one golfer are of the same round. Every way that a round arrives asks this.

A round may be recorded hole by hole or as a total, and that total may be gross (every stroke) or adjusted (each hole
cut to a limit). A hole that was picked up, or conceded in a match, has no number. Two real rounds on one day often
share a total, but almost never agree hole after hole.

No rule book covers this, so every threshold is ours (choice).
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import IntEnum, auto

from clubhouse.rules.sameness import Sameness
from handicaps.rules.layout import CoursePart
from handicaps.rules.scoring import PICKED_UP, HoleScores

NINE = 9
# Two markers of one round may disagree on one hole in this many.
HOLES_FOR_EACH_SLIP = 6
# How far out a total can be through a slip in adding up.
SLIP_IN_ADDING = 2
# Strokes over par. No system limits a hole to less than the first, and a hole with no number seldom took over the last.
LOWEST_LIMIT, HIGHEST_GUESS = 1, 4


@dataclass(frozen=True, slots=True)
class Venue:
    """`course_id` is None away from the courses on file. Names are folded, and include any that it was posted under.

    `rating_stated` and `slope_stated` are off where a file left that figure to the tee, which may have changed since.
    """

    course_id: int | None
    course_names: frozenset[str]
    tee_names: frozenset[str]
    rating: Decimal
    slope: int
    rating_stated: bool = True
    slope_stated: bool = True


@dataclass(frozen=True, slots=True)
class RoundFacts:
    """`adjusted` has what the hole scores come to after the golfer's limits, where the caller has worked that out.

    `four_ball_scores` are the golfer's own, where the `total` was worked out from a four-ball.
    """

    day: date
    place: Venue
    part: CoursePart
    holes_played: int
    scores: HoleScores = ()
    total: int | None = None
    pars: tuple[int, ...] = ()
    adjusted: frozenset[int] = frozenset()
    likely_scores: HoleScores = ()
    four_ball_scores: HoleScores = ()


class RoundLikeness(IntEnum):
    """What two records have in common, from the surest. So `max` of two is the weaker likeness."""

    EQUAL = auto()
    TOTAL_OF_THE_HOLES = auto()
    HOLES_LEFT_OPEN = auto()
    TOTAL_COULD_FIT = auto()
    OTHER_TEE_OR_RATING = auto()
    FEW_HOLES_DIFFER = auto()
    NINE_OF_THE_EIGHTEEN = auto()
    OTHER_COURSE = auto()
    TOTAL_NEARLY_FITS = auto()
    NONE = auto()

    @property
    def sameness(self) -> Sameness:
        if self in (RoundLikeness.EQUAL, RoundLikeness.TOTAL_OF_THE_HOLES):
            return Sameness.SAME
        return Sameness.DIFFERENT if self is RoundLikeness.NONE else Sameness.PROBABLY

    @property
    def likely_the_same(self) -> bool:
        """The answer to offer, and to take where nobody can be asked."""
        return self < RoundLikeness.TOTAL_NEARLY_FITS


@dataclass(frozen=True, slots=True)
class PairedPositions:
    """A position in each of two lists."""

    left: int
    right: int
    likeness: RoundLikeness


def likeness_of(first: RoundFacts, second: RoundFacts) -> RoundLikeness:
    if first.day != second.day:
        return RoundLikeness.NONE
    scores = _likeness_of_scores(first, second)
    if first.four_ball_scores or second.four_ball_scores:
        scores = _likeness_with_four_ball(first, second, scores)
    if not _could_be_one_course(first.place, second.place):
        # Only a whole card in common outweighs the course, which is easily left at the last one played.
        whole_card = scores is RoundLikeness.EQUAL and first.scores and first.holes_played >= NINE
        return RoundLikeness.OTHER_COURSE if whole_card else RoundLikeness.NONE
    if _is_one_tee(first.place, second.place):
        return scores
    if scores is RoundLikeness.TOTAL_COULD_FIT:
        # Neither the tee nor the total is the same, so little is left in favour.
        return RoundLikeness.TOTAL_NEARLY_FITS
    return max(scores, RoundLikeness.OTHER_TEE_OR_RATING)


def fullness(facts: RoundFacts) -> tuple[int, int, int, bool]:
    """Of two records of one round, the one for which this is greater says more."""
    holed_out = sum(1 for score in facts.scores if score)
    with_likely_score = sum(1 for score in facts.likely_scores if score)
    return facts.holes_played, holed_out, with_likely_score, facts.place.course_id is not None


def pair_off(
    left: Sequence[RoundFacts],
    right: Sequence[RoundFacts],
    *,
    allowed: Callable[[PairedPositions], bool] = lambda pair: True,
) -> list[PairedPositions]:
    """Match two lists one for one, the surest first, so that two equal rounds on one side need two on the other."""
    pairs, unpaired = [], defaultdict(list)
    for position, facts in enumerate(right):
        unpaired[_lookup_key(facts)].append(position)
    # Equal records are looked up, which keeps a long file quick. Only what is left is compared each with each.
    left_over = []
    for position, facts in enumerate(left):
        written_alike = unpaired[_lookup_key(facts)]
        tried = (PairedPositions(position, other, likeness_of(facts, right[other])) for other in written_alike)
        pair = next((each for each in tried if each.likeness is RoundLikeness.EQUAL and allowed(each)), None)
        if pair:
            pairs.append(pair)
            written_alike.remove(pair.right)
        else:
            left_over.append(position)

    by_day = defaultdict(list)
    for position in sorted(position for positions in unpaired.values() for position in positions):
        by_day[right[position].day].append(position)
    compared = (
        PairedPositions(position, other, likeness_of(left[position], right[other]))
        for position in left_over
        for other in by_day[left[position].day]
    )
    alike = [pair for pair in compared if pair.likeness is not RoundLikeness.NONE and allowed(pair)]
    left_taken, right_taken = set(), set()
    for pair in sorted(alike, key=lambda each: each.likeness):
        if pair.left not in left_taken and pair.right not in right_taken:
            pairs.append(pair)
            left_taken.add(pair.left)
            right_taken.add(pair.right)
    return pairs


def _lookup_key(facts: RoundFacts) -> tuple[object, ...]:
    return facts.day, facts.total, _scores_played(facts)


def _scores_played(facts: RoundFacts) -> HoleScores:
    return tuple(score for score in facts.scores if score is not None)


def _could_be_one_course(first: Venue, second: Venue) -> bool:
    if first.course_id and second.course_id:
        return first.course_id == second.course_id
    rated_alike = (first.rating, first.slope) == (second.rating, second.slope)
    return rated_alike or bool(first.course_names & second.course_names)


def _is_one_tee(first: Venue, second: Venue) -> bool:
    """For two places that could be one course."""
    both_on_file = first.course_id and second.course_id
    unnamed = not first.course_names or not second.course_names
    if not (both_on_file or unnamed or first.course_names & second.course_names):
        return False
    if first.tee_names and second.tee_names and not first.tee_names & second.tee_names:
        return False
    ratings_differ = first.rating_stated and second.rating_stated and first.rating != second.rating
    slopes_differ = first.slope_stated and second.slope_stated and first.slope != second.slope
    return not ratings_differ and not slopes_differ


def _likeness_of_scores(first: RoundFacts, second: RoundFacts) -> RoundLikeness:
    if first.scores and second.scores:
        return _holes_against_holes(first, second)
    if first.scores or second.scores:
        card, total = (first, second) if first.scores else (second, first)
        return _holes_against_total(card, total)
    if (first.total, first.holes_played) != (second.total, second.holes_played):
        return RoundLikeness.NONE
    return _likeness_of_parts(first, second)


def _likeness_with_four_ball(first: RoundFacts, second: RoundFacts, by_total: RoundLikeness) -> RoundLikeness:
    """A four-ball's total is not the sum of any holes, so the scores behind it are compared as well.

    Only the same total is surely the same round, since hole scores must never take its place unasked.
    """
    if by_total is RoundLikeness.EQUAL:
        return by_total
    as_played = [
        replace(each, scores=each.four_ball_scores, total=None) if each.four_ball_scores else each
        for each in (first, second)
    ]
    return max(min(by_total, _likeness_of_scores(*as_played)), RoundLikeness.HOLES_LEFT_OPEN)


def _likeness_of_parts(first: RoundFacts, second: RoundFacts) -> RoundLikeness:
    """For two records of as many holes. An away round does not say which nine it was, and nor may a total."""
    if first.part == second.part or not (first.place.course_id and second.place.course_id):
        return RoundLikeness.EQUAL
    return (
        RoundLikeness.NONE
        if {first.part, second.part} == {CoursePart.FRONT, CoursePart.BACK}
        else RoundLikeness.OTHER_TEE_OR_RATING
    )


def _holes_against_holes(first: RoundFacts, second: RoundFacts) -> RoundLikeness:
    shorter, longer = sorted((first, second), key=lambda facts: len(facts.scores))
    away = not (first.place.course_id and second.place.course_id)
    if away and _scores_played(first) == _scores_played(second):
        return RoundLikeness.EQUAL
    if len(shorter.scores) == len(longer.scores):
        return max(_hole_for_hole(first.scores, second.scores), _likeness_of_parts(first, second))
    if any(_hole_for_hole(shorter.scores, longer.scores[nine]).likely_the_same for nine in _nines(longer, shorter)):
        return RoundLikeness.NINE_OF_THE_EIGHTEEN
    return RoundLikeness.NONE


def _hole_for_hole(first: HoleScores, second: HoleScores) -> RoundLikeness:
    if first == second:
        return RoundLikeness.EQUAL
    numbers = [(one, other) for one, other in zip(first, second, strict=True) if one and other]
    if 3 * len(numbers) <= len(first):
        # A third of the holes, or fewer, could agree by chance.
        return RoundLikeness.NONE
    differing = sum(1 for one, other in numbers if one != other)
    if not differing:
        return RoundLikeness.HOLES_LEFT_OPEN
    return RoundLikeness.FEW_HOLES_DIFFER if differing * HOLES_FOR_EACH_SLIP <= len(numbers) else RoundLikeness.NONE


def _nines(eighteen: RoundFacts, nine: RoundFacts) -> Iterator[slice]:
    """The halves of the longer card that the shorter round could be."""
    if len(eighteen.scores) == 2 * NINE and (len(nine.scores) or nine.holes_played) == NINE:
        if nine.part is not CoursePart.BACK:
            yield slice(0, NINE)
        if nine.part is not CoursePart.FRONT:
            yield slice(NINE, 2 * NINE)


def _holes_against_total(card: RoundFacts, other: RoundFacts) -> RoundLikeness:
    assert other.total is not None
    if other.holes_played not in (card.holes_played, len(card.scores)):
        fits = any(other.total in _possible_totals(card.scores[nine], card.pars[nine]) for nine in _nines(card, other))
        return RoundLikeness.NINE_OF_THE_EIGHTEEN if fits else RoundLikeness.NONE
    scores, pars = card.scores, card.pars
    if other.holes_played == card.holes_played:
        scores = _scores_played(card)
        pars = tuple(par for par, score in zip(card.pars, card.scores, strict=False) if score is not None)
        gross = None if PICKED_UP in scores else sum(filter(None, scores))
        if other.total == gross or other.total in card.adjusted:
            return max(RoundLikeness.TOTAL_OF_THE_HOLES, _likeness_of_parts(card, other))
    possible = _possible_totals(scores, pars)
    if card.likely_scores and possible:
        # The range allows each pick-up no better than a par, and a most likely score may be better.
        under_par = sum(
            max(par - likely, 0) for likely, par in zip(card.likely_scores, card.pars, strict=True) if likely
        )
        possible = range(possible.start - under_par, possible.stop)
    below_own_limits = all(scores) and other.total < min(card.adjusted, default=0)
    if other.total in possible and not below_own_limits:
        return max(RoundLikeness.TOTAL_COULD_FIT, _likeness_of_parts(card, other))
    if possible and possible.start - SLIP_IN_ADDING <= other.total < possible.stop + SLIP_IN_ADDING:
        return max(RoundLikeness.TOTAL_NEARLY_FITS, _likeness_of_parts(card, other))
    return RoundLikeness.NONE


def _possible_totals(scores: HoleScores, pars: tuple[int, ...]) -> range:
    """From the lowest that the holes could be adjusted to, up to the most that they are likely to have taken."""
    if not pars:
        gross = sum(filter(None, scores))
        return range(gross, gross + 1) if all(scores) else range(0)
    lowest = highest = 0
    for score, par in zip(scores, pars, strict=True):
        # A hole that was conceded or never reached may have been a par.
        lowest += min(score, par + LOWEST_LIMIT) if score else par
        highest += score or par + HIGHEST_GUESS
    return range(lowest, highest + 1)
