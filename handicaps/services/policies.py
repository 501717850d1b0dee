from django.db import transaction

from clubhouse.models import Member
from handicaps.models import Comparison, Rulebook
from handicaps.rules.system import System
from handicaps.services.standings import lock, rebuild


@transaction.atomic
def choose_system(*, system: System) -> None:
    """Rounds and decisions are untouched, so choosing the old system again gives the old handicaps."""
    members = lock(Member.objects.values_list("pk", flat=True))
    Rulebook.objects.update_or_create(defaults={"policy": system.policy})
    rebuild(members)


def remember_comparison(*, member: Member, system: System) -> None:
    Comparison.objects.update_or_create(member=member, defaults={"policy": system.policy})
