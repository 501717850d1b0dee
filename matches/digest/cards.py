"""What the lines about a member's own cards share."""

from collections.abc import Iterator

from django.db.models import QuerySet

from clubhouse.models import Notice
from clubhouse.services.notices.telling import News
from clubhouse.wording.dates import day_name
from matches.models import Card, Player
from matches.rules.game import Status
from matches.working.own_card import OwnCard


def news_for_players_of(cards: QuerySet[Card]) -> Iterator[News]:
    places = Player.objects.filter(card__in=cards, member__isnull=False).exclude(status__in=Status.absences())
    in_order = places.order_by("card__played_on", "card__tee_time", "card_id")
    for member_id, card_id in in_order.values_list("member", "card"):
        yield News(member_id, about=Card(pk=card_id))


def cards_to_word() -> QuerySet[Card]:
    return Card.objects.with_players().select_related("stage__competition")


def own_card(line: Notice) -> OwnCard | None:
    """None if they have since been taken off it."""
    is_theirs = any(player.member_id == line.member_id for player in line.record.group)
    return OwnCard(line.record, line.member_id) if is_theirs else None


def day_and_name(own: OwnCard) -> str:
    return f"{day_name(own.card.played_on, 'short-weekday')} · {own.name}"
