"""Whom a member has shared a card with lately, for the person picker."""

from clubhouse.models import Member
from matches.models import Player

_CARDS_LOOKED_AT = 20


def recent_partners(member: Member) -> list[int]:
    latest_first = ("-card__played_on", "-card_id")
    cards = Player.objects.filter(member=member).order_by(*latest_first).values("card")[:_CARDS_LOOKED_AT]
    others = Player.objects.filter(card__in=cards, member__isnull=False).order_by(*latest_first, "position")
    return list(others.values_list("member", flat=True))
