"""Choosing what the club asks of a casual round.

A stricter rule is only for rounds that arrive afterwards. An easier one is for the rounds that are waiting too, and is
not undone by making it strict again. The committee's decisions stand either way.
"""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from clubhouse.models import Club, Member
from clubhouse.services.members import require_admin
from handicaps.models import Attestation, Registration
from handicaps.models.causes import Cause, CauseKind
from handicaps.rules.attestation import Requirement
from handicaps.services.competition_cards import card_keepers
from handicaps.services.effects import Movement
from handicaps.services.forecasts import forecast
from handicaps.services.markers.holds import Ledger
from handicaps.services.records import batches
from handicaps.services.standings import lock, lock_everyone, records_changed


@dataclass(frozen=True)
class MarkerRules:
    marker: Requirement
    registration: Requirement

    @classmethod
    def of(cls, club: Club) -> "MarkerRules":
        return cls(Requirement(club.marker_rule), Requirement(club.registration_rule))


@dataclass(frozen=True)
class RulesEffect:
    """How many rounds would begin to count, and how many registrations would be cancelled."""

    rounds_released: int
    registrations_cancelled: int
    movements: list[Movement]


def effects_of_rules(rules: MarkerRules) -> RulesEffect:
    ledger = _eased(rules)
    holds = ledger.supposed()
    released = [pk for pk, hold in holds.items() if hold is None and not ledger.rounds[pk].deleted_at]
    cancelled = 0 if rules.registration else Registration.objects.open().count()
    return RulesEffect(len(released), cancelled, forecast(ledger.first_days(holds), holds=holds))


@transaction.atomic
def choose_marker_rules(*, rules: MarkerRules, by: Member) -> None:
    require_admin(by)
    lock_everyone()
    club = Club.current()
    today = club.today()
    Club.objects.update_or_create(
        defaults={
            "marker_rule": rules.marker,
            "markers_since": (club.markers_since or today) if rules.marker else None,
            "registration_rule": rules.registration,
            "registrations_since": (club.registrations_since or today) if rules.registration else None,
        }
    )
    since = _eased(rules).save()
    # The rest are signed or decided, so no hold of theirs changes now.
    Attestation.objects.filter(marker_rule__gt=rules.marker).update(marker_rule=rules.marker)
    Attestation.objects.filter(registration_rule__gt=rules.registration).update(registration_rule=rules.registration)
    if not rules.registration:
        Attestation.objects.filter(is_unregistered=True).update(is_unregistered=False)
        Registration.objects.open().update(cancelled_at=timezone.now())
    elif not club.registration_rule:
        for keeper in card_keepers:
            keeper.register_cards_of(day=today)
    records_changed(since, Cause(CauseKind.MARKER_RULES))


def _eased(rules: MarkerRules) -> Ledger:
    """It has deleted rounds too, since they can be restored."""
    unsigned = Q(marker_rule__gt=rules.marker) & ~Q(answer=Attestation.Answer.SIGNED)
    unregistered = Q(registration_rule__gt=rules.registration, is_unregistered=True)
    waiting = Attestation.objects.filter(unsigned | unregistered, verdict="")
    ledger = Ledger.of_days(waiting.values_list("round__member", "round__played_on"))
    for each in ledger.attestations.values():
        each.marker_rule = min(each.marker_rule, rules.marker)
        each.registration_rule = min(each.registration_rule, rules.registration)
    return ledger


def rebuild_holds(*, stale_only: bool) -> int:
    """For `recalculate`. A hold is stored with its cause, so none is ever stale. They are not counted as records."""
    if not stale_only:
        golfers = Member.objects.filter(
            Q(pk__in=Attestation.objects.values("round__member")) | Q(pk__in=Registration.objects.values("member"))
        )
        for batch in batches(list(golfers.only("pk"))):
            member_ids = [member.pk for member in batch]
            # Only a fault needs the lock.
            if Ledger(member_ids).needs_saving():
                with transaction.atomic():
                    lock(member_ids)
                    records_changed(Ledger(member_ids).save(), cause=None)
    return 0
