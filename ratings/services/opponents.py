"""Whom a member has played lately, for the person picker, and whom they have yet to play."""

from datetime import date

from clubhouse.models import Member
from ratings.models import Game

_GAMES_LOOKED_AT = 60


def recent_opponents(member: Member) -> list[int]:
    games = Game.objects.decided().of(member, black__isnull=False).order_by("-played_on", "-number", "-pk")
    pairs = games.values_list("white", "black")[:_GAMES_LOOKED_AT]
    return [black if white == member.pk else white for white, black in pairs]


def current_opponents(member: Member, today: date) -> list[int]:
    """Only an event's organiser can make a pairing. It stands, whatever its date, until the event is finished."""
    games = Game.objects.to_play().of(member, black__isnull=False).filter(event__finished=False)
    return [black if white == member.pk else white for white, black in games.values_list("white", "black")]
