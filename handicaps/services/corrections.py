"""Giving past rounds a tee's present figures, because the ones they were posted under were mistyped.

Deleted rounds are corrected too, since they can be restored. So is whatever a higher app keeps with its own copy
of the tee, such as a card that has yet to post its rounds: that app adds a `CopyHolder` to `copy_holders`.

The plan is made with no lock held. It is then written in one transaction, with a statement for all that are alike.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Protocol, cast

from django.db.models import QuerySet
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _

from clubhouse.data_folder.member_lock import keeping_members
from clubhouse.database.turns import WentStale, prepare_then_write
from clubhouse.models import Member, Tee
from clubhouse.services import progress
from clubhouse.services.members import require_committee
from clubhouse.submissions import stale_edits
from handicaps.models import Round
from handicaps.models.causes import Cause, CauseKind
from handicaps.models.tees import layout_of
from handicaps.rules.layout import CoursePart, TeeLayout, part_of, parts_for
from handicaps.services.alike_rounds import (
    AlikeRounds,
    RoundRow,
    RoundsSeen,
    amend_alike,
    by_tee_figures,
    whole_rounds,
    with_layout,
)
from handicaps.services.forecasts import forecast
from handicaps.services.replays import expect_to_replay
from handicaps.services.standings import lock_everyone, records_changed


@dataclass(frozen=True)
class CorrectionEffect:
    member: Member
    rounds: int
    before: Decimal | None
    after: Decimal | None


@dataclass(frozen=True)
class CopyChange:
    """Something of a higher app's whose copy of the tee differs from the tee.

    `key` is the holder's own id for it. `after` is None where it must be left alone. `notes` are whole sentences:
    what the correction would do to it or, where it is left alone, why.
    """

    key: int
    label: str
    url: str
    part: CoursePart
    before: TeeLayout
    after: TeeLayout | None
    notes: tuple[str, ...] = ()


class PlannedCopies(Protocol):
    """What a holder would do. `changes` are in a fixed order, with those that matter most first."""

    @property
    def changes(self) -> Sequence[CopyChange]: ...

    def lock(self) -> None:
        """Lock all that was read, or raise `WentStale`. Members are always locked last, so this locks none."""

    def correct(self, by: Member) -> None:
        """Give each change its `after`, in bulk. Every member is locked, and the rounds are already corrected."""


class CopyHolder(Protocol):
    """A higher app's side of a correction."""

    def count_in_words(self, count: int) -> str:
        """Such as "2 match cards"."""

    def first_day(self, tee: Tee) -> date | None:
        """The date of its earliest copy of this tee."""

    def plan(self, tee: Tee, since: date) -> PlannedCopies:
        """What differs from the tee, from that date on. It writes nothing, and may take long."""


# Each higher app adds its own from its `ready()`.
copy_holders: list[CopyHolder] = []


@dataclass(frozen=True)
class HeldCopies:
    """One holder's part of a plan."""

    holder: CopyHolder
    planned: PlannedCopies

    @property
    def changes(self) -> list[CopyChange]:
        return [each for each in self.planned.changes if each.after]

    @property
    def left_alone(self) -> list[CopyChange]:
        return [each for each in self.planned.changes if not each.after]

    @property
    def count_in_words(self) -> str:
        return self.holder.count_in_words(len(self.changes))


@dataclass(frozen=True)
class Correction:
    """Each round that would change, with what it would become. `unfit` no longer match the tee's holes.

    A plan reads those two lists only if they are used, as they may be very long. `groups` and `unfit_ids` say the same
    in brief: each group comes with the figures that its rounds would take.
    """

    changes: list[tuple[Round, Round]]
    unfit: list[Round]
    copies: list[HeldCopies] = field(default_factory=list)
    groups: list[tuple[AlikeRounds, TeeLayout]] = field(default_factory=list)
    unfit_ids: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.groups:
            for old, new in self.changes:
                row = RoundRow(old.pk, old.member_id, old.played_on, old.deleted_at is not None)
                self.groups.append((AlikeRounds(old, [row]), new.layout))

    @property
    def rows(self) -> list[RoundRow]:
        return [row for alike, _layout in self.groups for row in alike.rows]

    @property
    def changes_anything(self) -> bool:
        return bool(self.groups) or any(held.changes for held in self.copies)

    @property
    def fingerprint(self) -> str:
        rounds = [([(row.id, row.member_id, row.is_deleted) for row in alike.rows], new) for alike, new in self.groups]
        # Notes are left out, since a card in play may change its own with every score.
        copies = [[(change.key, change.after) for change in held.changes] for held in self.copies]
        return stale_edits.fingerprint((rounds, copies))


def corrected_layout(whole: TeeLayout, part: CoursePart, holes: int) -> TeeLayout | None:
    """The tee's figures for a copy of that part, or None where the tee's holes do not match the copy's."""
    if part not in parts_for(whole.rating.holes):
        return None
    layout = part_of(whole, part)
    return layout if layout.rating.holes == holes else None


def first_day_on(tee: Tee) -> date | None:
    """The date of the earliest round, or other copy of the tee."""
    first_round = Round.with_deleted.filter(tee=tee).values_list("played_on", flat=True).first()
    days = [first_round, *(holder.first_day(tee) for holder in copy_holders)]
    return min(filter(None, days), default=None)


def plan_correction(tee: Tee, since: date) -> Correction:
    progress.announce(_("Finding the rounds that differ from the tee"))
    groups, unfit_ids = _differing(Round.with_deleted.all(), tee, since)
    copies = [HeldCopies(holder, holder.plan(tee, since)) for holder in copy_holders]

    def changes() -> list[tuple[Round, Round]]:
        layouts = _layouts_by_round(groups)
        return [(stored, with_layout(stored, layouts[stored.pk])) for stored in whole_rounds(layouts)]

    return Correction(
        cast(list[tuple[Round, Round]], SimpleLazyObject(changes)) if groups else [],
        cast(list[Round], SimpleLazyObject(lambda: list(whole_rounds(unfit_ids)))) if unfit_ids else [],
        copies,
        groups,
        unfit_ids,
    )


def _differing(rounds: QuerySet[Round], tee: Tee, since: date) -> tuple[list[tuple[AlikeRounds, TeeLayout]], list[int]]:
    """A plan's `groups` and `unfit_ids`, among these rounds."""
    whole, groups, unfit_ids = layout_of(tee), [], []
    # Undoing an import can take a tee's rating away again. A round needs one, so it keeps its own.
    for alike in [] if whole.rating.unrated else by_tee_figures(rounds.filter(tee=tee, played_on__gte=since)):
        layout = corrected_layout(whole, CoursePart(alike.sample.part), alike.sample.holes)
        if layout is None:
            unfit_ids += alike.ids
        elif layout != alike.sample.layout:
            groups.append((alike, layout))
    return groups, unfit_ids


def _layouts_by_round(groups: Sequence[tuple[AlikeRounds, TeeLayout]]) -> dict[int, TeeLayout]:
    return {row.id: layout for alike, layout in groups for row in alike.rows}


def _first_days(rows: Sequence[RoundRow]) -> dict[int, date]:
    days: dict[int, date] = {}
    for row in rows:
        days[row.member_id] = min(row.played_on, days.get(row.member_id, row.played_on))
    return days


def effects_of(plan: Correction) -> list[CorrectionEffect]:
    rounds = Counter(row.member_id for row in plan.rows)
    return [
        CorrectionEffect(each.member, rounds[each.member.pk], each.before.handicap, each.after.handicap)
        for each in forecast(_first_days(plan.rows), layouts=_layouts_by_round(plan.groups))
    ]


def apply_correction(*, tee: Tee, since: date, fingerprint: str, by: Member) -> int:
    """`carry_out_correction`, for a caller that wants only the number of rounds."""
    return len(carry_out_correction(tee=tee, since=since, fingerprint=fingerprint, by=by).rows)


@dataclass(frozen=True)
class _Prepared:
    plan: Correction
    seen: RoundsSeen
    round_ids: set[int]
    first_days: dict[int, date]


@keeping_members()
def carry_out_correction(*, tee: Tee, since: date, fingerprint: str, by: Member) -> Correction:
    """`fingerprint` is that of the plan that was shown, so that nothing unseen is changed."""
    require_committee(by)

    def prepare() -> _Prepared:
        seen = RoundsSeen()
        plan = plan_correction(tee, since)
        if plan.changes_anything:
            changed = _("The tee or its rounds have changed since that list was shown. Check the new list.")
            stale_edits.require_unchanged(seen=fingerprint, now=plan.fingerprint, message=changed)
        expect_to_replay(len(plan.rows))
        progress.announce(_("Correcting the rounds"))
        return _Prepared(plan, seen, {row.id for row in plan.rows}, _first_days(plan.rows))

    def write(prepared: _Prepared) -> Correction:
        plan = prepared.plan
        for held in plan.copies:
            held.planned.lock()
        lock_everyone()
        if _rounds_went_stale(prepared, tee, since):
            raise WentStale
        for alike, layout in plan.groups:
            amend_alike(alike.ids, sample=alike.sample, draft=with_layout(alike.sample, layout), by=by)
        records_changed(prepared.first_days, Cause(CauseKind.TEE_CORRECTION, str(tee)))
        for held in plan.copies:
            held.planned.correct(by)
        return plan

    return prepare_then_write(prepare, write)


def _rounds_went_stale(prepared: _Prepared, tee: Tee, since: date) -> bool:
    """A round that was posted meanwhile with the right figures does not hold the correction up."""
    touched = prepared.seen.touched_since()
    if touched is None:
        return True
    ids = list(touched.order_by().values_list("pk", flat=True))
    if not prepared.round_ids.isdisjoint(ids):
        return True
    groups, _unfit_ids = _differing(Round.with_deleted.filter(pk__in=ids), tee, since)
    return bool(groups)
