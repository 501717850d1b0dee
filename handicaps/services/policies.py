"""Choosing the club's handicap system, or the one that a member compares it with."""

from django.db import transaction

from clubhouse.models import Member
from handicaps.models import Comparison, Rulebook
from handicaps.models.causes import Cause, CauseKind
from handicaps.rules.system import System
from handicaps.services.effects import Movement
from handicaps.services.forecasts import forecast
from handicaps.services.records import EVER
from handicaps.services.standings import lock_everyone, records_changed


@transaction.atomic
def choose_system(*, system: System) -> None:
    """Rounds and decisions are untouched, so choosing the old system again gives the old handicaps."""
    members = lock_everyone()
    Rulebook.objects.update_or_create(defaults={"policy": system.policy})
    records_changed({member.pk: EVER for member in members}, Cause(CauseKind.SYSTEM))


def effects_of_choosing(system: System) -> list[Movement]:
    return forecast(dict.fromkeys(Member.objects.values_list("pk", flat=True), EVER), system)


def remember_comparison(*, member: Member, system: System) -> None:
    Comparison.objects.update_or_create(member=member, defaults={"policy": system.policy})
