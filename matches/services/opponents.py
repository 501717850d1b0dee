"""Whom a member has yet to finish a match against, which lets them see each other's phone and email."""

from datetime import date, timedelta

from django.db.models import Exists, F, OuterRef, Q

from clubhouse.models import Member, Role
from matches.models import Card, Edit, Player
from matches.rules.formats import Format
from matches.rules.game import Status

# A match that nobody finished is not still being played after this.
_LONGEST_UNFINISHED = timedelta(days=7)


def current_opponents(member: Member, today: date) -> list[int]:
    """Anybody can start a card against anybody, so a card counts only once the opponent, or the club, is behind it."""
    playing = Player.objects.exclude(status__in=Status.absences())
    own = playing.filter(
        member=member,
        card__finished_at=None,
        card__played_on__gte=today - _LONGEST_UNFINISHED,
        card__format__in=[each.value for each in Format if each.head_to_head],
    )
    on_the_same_side = own.filter(card=OuterRef("card"), side=OuterRef("side"))
    others = playing.filter(~Exists(on_the_same_side), card__in=own.values("card"), member__isnull=False)
    drawn = Q(card__stage__abandoned=False)
    by_the_committee = Q(card__stage=None, card__created_by__role__in=[Role.COMMITTEE, Role.ADMIN])
    set_up_by_them = Q(card__stage=None, card__created_by=F("member"))
    scored_by_them = Q(card__stage=None) & Exists(Edit.objects.filter(card=OuterRef("card"), by=OuterRef("member")))
    agreed = others.filter(drawn | by_the_committee | set_up_by_them | scored_by_them)
    return list(agreed.values_list("member", flat=True))


def opponents_on(card: Card, member: Member | None) -> list[Member]:
    """The members on the other side of an unfinished match. It takes no query, and does not say what may be seen."""
    own = next((player for player in card.group if member and player.member_id == member.pk), None)
    if own is None or card.finished_at or not card.terms.format.head_to_head:
        return []
    return [player.member for player in card.group if player.member and player.side != own.side]
