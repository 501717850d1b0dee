"""Whom a member has played lately, for the person picker."""

from clubhouse.models import Member
from ratings.models import Game

_GAMES_LOOKED_AT = 60


def recent_opponents(member: Member) -> list[int]:
    games = Game.objects.decided().of(member, black__isnull=False).order_by("-played_on", "-number", "-pk")
    pairs = games.values_list("white", "black")[:_GAMES_LOOKED_AT]
    return [black if white == member.pk else white for white, black in pairs]
