"""Giving past rounds a tee's present figures, because the ones they were posted under were mistyped.

Deleted rounds are corrected too, since they can be restored. So is whatever a higher app keeps with its own copy
of the tee, such as a card that has yet to post its rounds: that app adds a `CopyHolder` to `copy_holders`.
"""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Protocol

from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.models import Member, Tee
from clubhouse.services.members import require_committee
from clubhouse.submissions import stale_edits
from handicaps.models import Round
from handicaps.models.causes import Cause, CauseKind
from handicaps.models.tees import layout_of
from handicaps.rules.layout import CoursePart, TeeLayout, part_of, parts_for
from handicaps.services.records import club_system, records_of, standings_of
from handicaps.services.rounds import amend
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


class CopyHolder(Protocol):
    """A higher app's side of a correction."""

    def count_in_words(self, count: int) -> str:
        """Such as "2 match cards"."""

    def first_day(self, tee: Tee) -> date | None:
        """The date of its earliest copy of this tee."""

    def plan(self, tee: Tee, since: date) -> Sequence[CopyChange]:
        """What differs from the tee, from that date on, in a fixed order. It writes nothing."""

    def lock(self, tee: Tee, since: date) -> None:
        """Lock all that `plan` reads. Members are always locked last, so this comes first and locks none."""

    def correct(self, tee: Tee, changes: Sequence[CopyChange], by: Member) -> None:
        """Give each its `after`. Every member is locked, and the rounds are already corrected."""


# Each higher app adds its own from its `ready()`.
copy_holders: list[CopyHolder] = []


@dataclass(frozen=True)
class HeldCopies:
    """One holder's part of a plan."""

    holder: CopyHolder
    changes: list[CopyChange]
    left_alone: list[CopyChange]

    @property
    def count_in_words(self) -> str:
        return self.holder.count_in_words(len(self.changes))


@dataclass(frozen=True)
class Correction:
    """Each round that would change, with what it would become. `unfit` no longer match the tee's holes."""

    changes: list[tuple[Round, Round]]
    unfit: list[Round]
    copies: list[HeldCopies] = field(default_factory=list)

    @property
    def changes_anything(self) -> bool:
        return bool(self.changes) or any(held.changes for held in self.copies)

    @property
    def fingerprint(self) -> str:
        rounds = [(old.pk, old.deleted_at is None, new.content) for old, new in self.changes]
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
    whole = layout_of(tee)
    plan = Correction([], [])
    rounds = Round.with_deleted.filter(tee=tee, played_on__gte=since).select_related("member")
    # Undoing an import can take a tee's rating away again. A round needs one, so it keeps its own.
    for stored in rounds.none() if whole.rating.unrated else rounds:
        layout = corrected_layout(whole, CoursePart(stored.part), stored.holes)
        if layout is None:
            plan.unfit.append(stored)
        elif layout != stored.layout:
            draft = copy(stored)
            draft.layout, draft.tee = layout, tee
            plan.changes.append((stored, draft))
    for holder in copy_holders:
        found = holder.plan(tee, since)
        changes = [each for each in found if each.after]
        plan.copies.append(HeldCopies(holder, changes, left_alone=[each for each in found if not each.after]))
    return plan


def effects_of(plan: Correction) -> list[CorrectionEffect]:
    rounds = Counter(stored.member_id for stored, draft in plan.changes)
    members, system = list(Member.objects.filter(pk__in=rounds).listed()), club_system()
    now = standings_of(members, system)
    return [
        CorrectionEffect(each.member, rounds[each.member.pk], now[each.member.pk].handicap, each.record.handicap)
        for each in records_of(members, system, [draft for stored, draft in plan.changes])
    ]


def apply_correction(*, tee: Tee, since: date, fingerprint: str, by: Member) -> int:
    """`carry_out_correction`, for a caller that wants only the number of rounds."""
    return len(carry_out_correction(tee=tee, since=since, fingerprint=fingerprint, by=by).changes)


@transaction.atomic
def carry_out_correction(*, tee: Tee, since: date, fingerprint: str, by: Member) -> Correction:
    """`fingerprint` is that of the plan that was shown, so that nothing unseen is changed."""
    require_committee(by)
    for holder in copy_holders:
        holder.lock(tee, since)
    lock_everyone()
    plan = plan_correction(tee, since)
    if plan.changes_anything:
        changed = _("The tee or its rounds have changed since that list was shown. Check the new list.")
        stale_edits.require_unchanged(seen=fingerprint, now=plan.fingerprint, message=changed)
    for stored, draft in plan.changes:
        amend(stored, draft, by)
    golfers = {stored.member_id for stored, draft in plan.changes}
    records_changed(dict.fromkeys(golfers, since), Cause(CauseKind.TEE_CORRECTION, str(tee)))
    for held in plan.copies:
        if held.changes:
            held.holder.correct(tee, held.changes, by)
    return plan
