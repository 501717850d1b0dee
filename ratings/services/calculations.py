from django.db import transaction

from clubhouse.errors import Refusal
from clubhouse.models import Member
from ratings.models import Calculation

MOST_KEPT = 200


@transaction.atomic
def keep_calculation(*, member: Member, name: str, summary: str, query: str, next_query: str) -> Calculation:
    """Keeping the same one again only renames it."""
    Member.objects.select_for_update().get(pk=member.pk)
    if member.chess_calculations.exclude(query=query).count() >= MOST_KEPT:
        raise Refusal(f"You have kept {MOST_KEPT} calculations, which is the limit. Remove one first.")
    details = {"name": name, "summary": summary, "next_query": next_query}
    return Calculation.objects.update_or_create(member=member, query=query, defaults=details)[0]
