"""Giving past rounds a tee's present figures, because the ones they were posted under were mistyped."""

from collections import Counter
from copy import copy
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from hashlib import sha256

from django.db import transaction

from clubhouse.errors import Refusal
from clubhouse.models import Member, Tee
from clubhouse.services.members import require_committee
from handicaps.models import Round
from handicaps.models.tees import layout_of
from handicaps.rules.layout import Layout, part_of, parts_for
from handicaps.services.records import club_system, records_of, standings_of
from handicaps.services.rounds import amend
from handicaps.services.standings import lock_everyone, rebuild


@dataclass(frozen=True)
class Effect:
    member: Member
    rounds: int
    before: Decimal | None
    after: Decimal | None


@dataclass(frozen=True)
class Correction:
    """Each round that would change, with what it would become. `unfit` no longer match the tee's holes."""

    changes: list[tuple[Round, Round]]
    unfit: list[Round]

    @property
    def fingerprint(self) -> str:
        return sha256(repr([(old.pk, new.content) for old, new in self.changes]).encode()).hexdigest()


def plan_correction(tee: Tee, since: date) -> Correction:
    whole = layout_of(tee)
    layouts: dict[str, Layout] = {part: part_of(whole, part) for part in parts_for(whole.rating.holes)}
    plan = Correction([], [])
    for stored in Round.objects.filter(tee=tee, played_on__gte=since).select_related("member"):
        layout = layouts.get(stored.part)
        if layout is None or layout.rating.holes != stored.holes:
            plan.unfit.append(stored)
        elif layout != stored.layout:
            draft = copy(stored)
            draft.layout, draft.tee = layout, tee
            plan.changes.append((stored, draft))
    return plan


def effects_of(plan: Correction) -> list[Effect]:
    rounds = Counter(stored.member_id for stored, _ in plan.changes)
    members, system = list(Member.objects.filter(pk__in=rounds).listed()), club_system()
    now = standings_of(members, system)
    return [
        Effect(each.member, rounds[each.member.pk], now[each.member.pk].handicap, each.record.handicap)
        for each in records_of(members, system, [draft for _, draft in plan.changes])
    ]


@transaction.atomic
def apply_correction(*, tee: Tee, since: date, fingerprint: str, by: Member) -> int:
    """`fingerprint` is that of the plan that was shown, so that nothing unseen is changed."""
    require_committee(by)
    members = lock_everyone()
    plan = plan_correction(tee, since)
    if plan.changes and plan.fingerprint != fingerprint:
        raise Refusal("The tee or its rounds have changed since that list was shown. Check the new list.")
    for stored, draft in plan.changes:
        amend(stored, draft, by)
    golfers = {stored.member_id for stored, _ in plan.changes}
    rebuild([member for member in members if member.pk in golfers])
    return len(plan.changes)
