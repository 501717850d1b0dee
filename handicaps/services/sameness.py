"""Putting stored rounds and drafts to the rule that says whether two are one round. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

from django.db.models import Q

from clubhouse.models import DistinctPair, Member
from clubhouse.rules.names import fold
from handicaps.models import Round
from handicaps.models.rounds import CardOrigin
from handicaps.rules.layout import CoursePart
from handicaps.rules.sameness import PairedPositions, RoundFacts, RoundLikeness, Venue, fullness, likeness_of, pair_off
from handicaps.services.competition_cards import origins_of
from handicaps.services.records import club_system, records_of

# Only here does it matter what the golfer's own hole limits make of the card.
_RESTS_ON_LIMITS = RoundLikeness.TOTAL_COULD_FIT
_Totals = Mapping[int, set[int]]


@dataclass(frozen=True)
class SimilarRound:
    """A stored round that another resembles, with the card that posted it, if one did."""

    round: Round
    likeness: RoundLikeness
    origin: CardOrigin | None = None

    @property
    def is_from_competition(self) -> bool:
        return bool(self.origin and self.origin.competition_id)


@dataclass(frozen=True)
class RoundPair:
    left: Round
    right: Round
    likeness: RoundLikeness


def facts_of(played: Round, *, rating_stated: bool = True, slope_stated: bool = True) -> RoundFacts:
    course, tee = played.names
    place = Venue(
        played.tee.course_id if played.tee else None,
        _folded(course, played.course_name),
        _folded(tee, played.tee_name),
        played.rating,
        played.slope,
        rating_stated,
        slope_stated,
    )
    return RoundFacts(
        day=played.played_on,
        place=place,
        part=CoursePart(played.part),
        holes_played=played.holes_played,
        scores=tuple(played.scores),
        total=played.total,
        pars=tuple(played.pars),
        likely_scores=tuple(played.likely_scores or ()),
        four_ball_scores=tuple(played.four_ball["scores"]) if played.four_ball else (),
    )


@lru_cache(maxsize=1024)
def _folded(*names: str) -> frozenset[str]:
    return frozenset(fold(name) for name in names if name)


def precedence(played: Round, origin: CardOrigin | None) -> tuple[object, ...]:
    """Of two records of one round, the one for which this is greater counts.

    A competition's card is the signed one. After that comes the fuller, and then a card, whose corrections follow.
    """
    from_competition = bool(origin and origin.competition_id)
    return from_competition, fullness(facts_of(played)), played.source == Round.Source.CARD


def compare(pairs: Sequence[tuple[Round, Round]]) -> list[RoundLikeness]:
    """For each pair, with as many queries for a thousand as for one."""
    facts = [(facts_of(first), facts_of(second)) for first, second in pairs]
    unsure = [RoundPair(*pair, likeness_of(*each)) for pair, each in zip(pairs, facts, strict=True)]
    adjusted = _adjusted_totals(unsure)
    return [
        likeness_of(
            _with_adjusted_totals(first, pair.left, adjusted), _with_adjusted_totals(second, pair.right, adjusted)
        )
        if pair.likeness is _RESTS_ON_LIMITS
        else pair.likeness
        for pair, (first, second) in zip(unsure, facts, strict=True)
    ]


def pair_off_rounds(
    groups: Sequence[tuple[Sequence[Round], Sequence[Round]]],
    *,
    facts: Callable[[Round], RoundFacts] = facts_of,
    allowed: Callable[[RoundPair], bool] = lambda pair: True,
) -> list[RoundPair]:
    """Match the two sides of each group one for one. A group is one golfer's rounds."""

    def paired(left: Sequence[Round], right: Sequence[Round], adjusted: _Totals | None) -> list[RoundPair]:
        left_facts, right_facts = (
            [_with_adjusted_totals(facts(each), each, adjusted or {}) for each in side] for side in (left, right)
        )

        def is_allowed(pair: PairedPositions) -> bool:
            # The first try lets these through, to find whose limits need working out.
            undecided = adjusted is None and pair.likeness is _RESTS_ON_LIMITS
            return undecided or allowed(RoundPair(left[pair.left], right[pair.right], pair.likeness))

        pairs = pair_off(left_facts, right_facts, allowed=is_allowed)
        return [RoundPair(left[pair.left], right[pair.right], pair.likeness) for pair in pairs]

    groups = [(left, right) for left, right in groups if left and right]
    first_tries = [paired(left, right, None) for left, right in groups]
    adjusted = _adjusted_totals(chain.from_iterable(first_tries))
    found = []
    for (left, right), pairs in zip(groups, first_tries, strict=True):
        rests_on_limits = any(pair.likeness is _RESTS_ON_LIMITS for pair in pairs)
        found += paired(left, right, adjusted) if rests_on_limits else pairs
    return found


def _with_adjusted_totals(facts: RoundFacts, played: Round, adjusted: _Totals) -> RoundFacts:
    return replace(facts, adjusted=frozenset(adjusted[id(played)])) if id(played) in adjusted else facts


def _adjusted_totals(pairs: Iterable[RoundPair]) -> _Totals:
    """What the hole scores in each pair come to off that morning's handicap, by `id()`, since a draft has no key.

    In a merge the two rounds are on two records, and the total may have been worked out from either.
    """
    cards = defaultdict(list)
    for pair in pairs:
        if pair.likeness is _RESTS_ON_LIMITS:
            for member_id in {pair.left.member_id, pair.right.member_id}:
                cards[member_id].append(pair.left if pair.left.scores else pair.right)
    totals: dict[int, set[int]] = defaultdict(set)
    if cards:
        for replayed in records_of(list(Member.objects.filter(pk__in=cards)), club_system()):
            record = replayed.record
            for card in cards[replayed.member.pk]:
                handicap = record.on(card.played_on).morning.handicap
                totals[id(card)].add(record.system.score(card.played(), handicap).adjusted.total)
    return totals


def rounds_that_day(
    drafts: Sequence[Round], competition_ids: Sequence[int | None] = (), returning: Iterable[Round] = ()
) -> list[list[SimilarRound]]:
    """For each draft or stored round, the golfer's other rounds of its day, the likeliest to be the same first.

    Those that somebody has said are another round are left out. So are those that the competition which a draft is
    from has posted, since each of its cards is for a round of its own. `returning` are deleted rounds that are
    about to count again.
    """
    on_record = Round.objects.filter(
        member__in={each.member_id for each in drafts}, played_on__in={each.played_on for each in drafts}
    )
    by_day = defaultdict(list)
    for stored in sorted([*on_record.select_related("tee__course"), *returning], key=lambda each: -each.pk):
        by_day[stored.member_id, stored.played_on].append(stored)
    others = [[each for each in by_day[draft.member_id, draft.played_on] if each.pk != draft.pk] for draft in drafts]
    pairs = [(draft, stored) for draft, rounds in zip(drafts, others, strict=True) for stored in rounds]
    if not pairs:
        return [[] for _draft in drafts]
    origins = origins_of(stored for _draft, stored in pairs)
    distinct = said_to_differ({draft.pk for draft, _stored in pairs if draft.pk})
    likenesses = iter(compare(pairs))
    found = []
    for draft, rounds, competition_id in zip(drafts, others, competition_ids or [None] * len(drafts), strict=True):
        matches = [SimilarRound(stored, next(likenesses), origins.get(stored.pk)) for stored in rounds]
        matches = [match for match in matches if match.round.pk not in distinct[draft.pk]]
        if competition_id:
            matches = [each for each in matches if not each.origin or each.origin.competition_id != competition_id]
        found.append(sorted(matches, key=lambda match: match.likeness))
    return found


def rounds_like(draft: Round, competition_id: int | None = None) -> list[SimilarRound]:
    """Those of `rounds_that_day` that are, or may be, this round."""
    [matches] = rounds_that_day([draft], [competition_id])
    return [match for match in matches if match.likeness is not RoundLikeness.NONE]


def said_to_differ(round_ids: Collection[int]) -> dict[int, set[int]]:
    """By round: those that somebody has said are another round."""
    answers = DistinctPair.objects.filter(model=Round._meta.label_lower)
    answers = answers.filter(Q(first_id__in=round_ids) | Q(second_id__in=round_ids))
    others = defaultdict(set)
    for first, second in answers.values_list("first_id", "second_id"):
        others[first].add(second)
        others[second].add(first)
    return others
