"""Rounds and decisions that are stored twice: finding them, and making them count once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.rules.sameness import Sameness
from clubhouse.services.distinct_pairs import distinct_pairs
from clubhouse.services.members import require_committee
from handicaps.models import Adjustment, Round
from handicaps.models.adjustments import COPY_REASON
from handicaps.models.causes import Cause, CauseKind
from handicaps.models.rounds import CardOrigin
from handicaps.services import adjustments
from handicaps.services.competition_cards import origins_of
from handicaps.services.copies import set_aside
from handicaps.services.rounds import open_round
from handicaps.services.sameness import RoundPair, compare, precedence
from handicaps.services.standings import refresh

# Nobody plays more in a day, and comparing each with each would be slow where a file gave one date to everything.
_MOST_COMPARED_IN_A_DAY = 20


def rounds_stored_twice() -> list[RoundPair]:
    """The latest first. The left is the one to keep, and a round is the right of only one pair that is not answered."""
    others = Round.objects.filter(member=OuterRef("member"), played_on=OuterRef("played_on")).exclude(pk=OuterRef("pk"))
    sharing_a_day = Round.objects.filter(Exists(others)).prefetch_related("member", "posted_by", "tee__course")
    rounds = list(sharing_a_day.order_by("-played_on", "member_id", "id"))
    origins, distinct = origins_of(rounds), distinct_pairs(Round)
    candidates = []
    for _day, of_one_day in groupby(rounds, key=lambda each: (each.played_on, each.member_id)):
        ranked = sorted(of_one_day, key=lambda each: precedence(each, origins.get(each.pk)), reverse=True)
        candidates += [
            (kept, copy)
            for kept, copy in combinations(ranked[:_MOST_COMPARED_IN_A_DAY], 2)
            if not _of_one_competition(origins.get(kept.pk), origins.get(copy.pk))
        ]
    pairs, copies = [], set()
    for (kept, copy), likeness in zip(candidates, compare(candidates), strict=True):
        if likeness.likely_the_same and copy.pk not in copies:
            pairs.append(RoundPair(kept, copy, likeness))
            if frozenset((kept.pk, copy.pk)) not in distinct:
                copies.add(copy.pk)
    return pairs


def _of_one_competition(first: CardOrigin | None, second: CardOrigin | None) -> bool:
    return bool(first and second and first.competition_id and first.competition_id == second.competition_id)


@transaction.atomic
def count_round_once(*, kept_id: int, copy_id: int, by: Member) -> Round:
    """Returns the copy, which is set aside."""
    require_committee(by)
    gone = Refusal(_("Nothing changed, because one of those rounds has just been changed or deleted."))
    if Round.objects.filter(pk__in=[kept_id, copy_id]).count() != 2:
        raise gone
    copy, [member] = open_round(copy_id, by)
    kept = Round.objects.filter(pk=kept_id, member=member).first()
    if not kept or copy.deleted_at or compare([(kept, copy)])[0].sameness is Sameness.DIFFERENT:
        raise gone
    set_aside([(copy, kept)], by)
    refresh(member, since=copy.played_on, cause=Cause.of_round(CauseKind.COUNTED_ONCE, copy, by))
    return copy


def decisions_stored_twice() -> Iterator[tuple[Adjustment, Adjustment]]:
    """The latest first, each with the earlier one before its copy. A PCC given twice does no harm, so is left out."""
    in_force = Adjustment.objects.in_force().exclude(action=Adjustment.Action.PCC).select_related("member", "by")
    earlier: dict[object, list[Adjustment]] = defaultdict(list)
    distinct = distinct_pairs(Adjustment)
    for decision in in_force.order_by("-day", "id"):
        alike = earlier[decision.member_id, decision.effect]
        for first in alike:
            yield first, decision
            if frozenset((first.pk, decision.pk)) not in distinct:
                break
        alike.append(decision)


@transaction.atomic
def count_decision_once(*, kept_id: int, copy_id: int, by: Member) -> Adjustment:
    """Returns the copy, which is reversed."""
    require_committee(by)
    both = Adjustment.objects.in_force().filter(pk__in=[kept_id, copy_id])
    adjustments.lock_for(list(both))
    now = both.in_bulk()
    kept, copy = now.get(kept_id), now.get(copy_id)
    if not kept or not copy or kept == copy or (kept.member_id, kept.effect) != (copy.member_id, copy.effect):
        raise Refusal(_("Nothing changed, because one of those decisions has just been reversed."))
    reverse_copies([(copy, kept)], by)
    adjustments.replay_after(copy, reversed_now=True)
    return copy


def reverse_copies(copies: Sequence[tuple[Adjustment, Adjustment]], by: Member) -> None:
    """Each pair is a copy, then the decision that stands. The caller locks and replays."""
    Adjustment.objects.filter(pk__in=[copy.pk for copy, _kept in copies]).update(
        reversed_at=timezone.now(), reversed_by=by, reversed_reason=COPY_REASON
    )
    # Undoing an import must not take away a decision that also arrived another way.
    also_elsewhere = [kept.pk for copy, kept in copies if kept.imported_in_id != copy.imported_in_id]
    Adjustment.objects.filter(pk__in=also_elsewhere).update(imported_in=None)
