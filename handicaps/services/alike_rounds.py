"""Correcting many rounds in the same way at once, as when a tee's rating was mistyped."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db.models import Count, JSONField, Max, Model, Q, QuerySet, TextField
from django.db.models.functions import Cast

from clubhouse.database.bulk import among, insert_for_each
from clubhouse.models import Member
from handicaps.models import Round, RoundChange
from handicaps.rules.layout import TeeLayout


class RoundRow(NamedTuple):
    id: int
    member_id: int
    played_on: date
    is_deleted: bool


@dataclass(frozen=True)
class AlikeRounds:
    """Rounds of one part of a course that have the same copy of a tee. `sample` is the first of them."""

    sample: Round
    rows: list[RoundRow]

    @property
    def ids(self) -> list[int]:
        return [row.id for row in self.rows]


def by_tee_figures(rounds: QuerySet[Round]) -> list[AlikeRounds]:
    """Only one round of each group is read whole. Lists are compared as text, which spares decoding them."""
    figures = [
        Cast(name, TextField()) if isinstance(Round._meta.get_field(name), JSONField) else name
        for name in Round.TEE_FIGURES
    ]
    rows = rounds.values_list("pk", "member", "played_on", "deleted_at", "part", *figures)
    groups = defaultdict(list)
    for pk, member_id, played_on, deleted_at, *shared in rows.order_by("pk").iterator():
        groups[tuple(shared)].append(RoundRow(pk, member_id, played_on, deleted_at is not None))
    samples = Round.with_deleted.in_bulk([group[0].id for group in groups.values()])
    return [AlikeRounds(samples[group[0].id], group) for group in groups.values()]


def with_layout(stored: Round, layout: TeeLayout) -> Round:
    draft = copy(stored)
    draft.layout = layout
    return draft


def amend_alike(ids: Collection[int], *, sample: Round, draft: Round, by: Member) -> None:
    """`rounds.amend`, for rounds that all differ from what they should be as `sample` does from `draft`."""
    before, after = sample.differences(draft)
    if after:
        also = {"own_pcc": None} if "pcc" in after else {}
        Round.with_deleted.filter(pk__in=among(ids)).update(**after, **also)
        logged = RoundChange(action=RoundChange.Action.CORRECTED, by=by, before=before, after=after)
        insert_for_each(logged, "round", ids)


def whole_rounds(ids: Iterable[int]) -> QuerySet[Round]:
    return Round.with_deleted.filter(pk__in=among(ids)).select_related("member", "tee__course")


class RoundsSeen:
    """How far rounds and their changes had got when it was made, to find quickly what has been touched since."""

    def __init__(self) -> None:
        self._rounds, self._changes = _count_and_last(Round), _count_and_last(RoundChange)

    def touched_since(self) -> QuerySet[Round] | None:
        """None where there is no telling, since rows have gone, or were committed out of the order of their ids."""
        for model, (count, last) in ((Round, self._rounds), (RoundChange, self._changes)):
            rows = model._base_manager
            if rows.count() - rows.filter(pk__gt=last).count() != count:
                return None
        changed = RoundChange.objects.filter(pk__gt=self._changes[1]).values("round")
        return Round.with_deleted.filter(Q(pk__gt=self._rounds[1]) | Q(pk__in=changed))


def _count_and_last(model: type[Model]) -> tuple[int, int]:
    found = model._base_manager.aggregate(count=Count("pk"), last=Max("pk", default=0))
    return found["count"], found["last"]
