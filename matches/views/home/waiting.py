"""What is held up on a card until a member answers: a round to confirm, a dispute, or a request to reopen it."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from clubhouse.models import Member
from clubhouse.pages.requests import Request
from clubhouse.registry.home import HomeItem, Urgency
from clubhouse.wording.dates import nearby_day
from matches.models import Card, Edit, Player
from matches.models.cards import ReopenRequest
from matches.views.reading import rounds_to_confirm

# Finding a dispute means reading a card's whole log, so older cards are left to say so on their own pages.
_DAYS_LOOKED_BACK = 14


def waiting_items(request: Request) -> Iterator[HomeItem]:
    today, member = request.club.today(), request.user
    for player in rounds_to_confirm(request, everyone=False):
        yield _item(_("Confirm your round"), player.card, today, "#rounds")
    for card in _cards_with_a_question(member, since=today - timedelta(_DAYS_LOOKED_BACK)):
        if card.is_held_by_organiser and not member.is_committee:
            continue
        if card.has_dispute:
            yield _item(_("Choose between two scores"), card, today)
        if card.asks_to_reopen and member.is_committee:
            yield _item(_("A group asks to reopen its card"), card, today)


def _cards_with_a_question(member: Member, since: date) -> Any:
    """Of their own cards and, for the committee, every competition's."""
    theirs = Q(Exists(Player.objects.filter(card=OuterRef("pk"), member=member))) | Q(created_by=member)
    if member.is_committee:
        theirs |= Q(stage__isnull=False)
    return (
        Card.objects.filter(theirs, played_on__gte=since)
        .annotate(has_dispute=Exists(Edit.objects.unsettled().filter(card=OuterRef("pk"))))
        .filter(Q(has_dispute=True) | Q(reopen_request=ReopenRequest.WAITING))
        .select_related("course", "stage__competition")
    )


def _item(title: str, card: Card, today: date, part_of_page: str = "") -> HomeItem:
    detail = f"{nearby_day(card.played_on, today)} · {card.title or card.course}"
    return HomeItem(Urgency.WAITING, card.played_on, title, card.get_absolute_url() + part_of_page, detail)
