"""What is held up on a card until a member answers."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from clubhouse.models import Notice
from clubhouse.registry.digest import DigestPart, Section, Week
from clubhouse.registry.notices import Wording
from clubhouse.services.notices.telling import News
from matches.digest.cards import cards_to_word, day_and_name, news_for_players_of, own_card
from matches.models import Card, Edit, Player
from matches.services.posting import already_on_record


def _rounds_to_confirm(week: Week) -> Iterator[News]:
    waiting = Player.objects.filter(awaiting_confirmation=True, card__played_on__gte=week.waiting_since)
    players = list(waiting.select_related("member", "card__course", "card__stage", "tee__course").order_by("card_id"))
    on_record = already_on_record([(player.card, player) for player in players])
    for player in players:
        if player not in on_record or not on_record[player].leaves_nothing_to_store:
            yield News(player.member_id, about=player.card)


def _round_in_words(line: Notice) -> Wording | None:
    own = own_card(line)
    if not (own and own.player.awaiting_confirmation):
        return None
    return Wording(_("Confirm your round"), f"{own.card.get_absolute_url()}#rounds", day_and_name(own))


def _disputed_cards() -> QuerySet[Card]:
    return cards_to_word().filter(Exists(Edit.objects.unsettled().filter(card=OuterRef("pk"))))


def _disputes(week: Week) -> Iterator[News]:
    for card in _disputed_cards().filter(played_on__gte=week.waiting_since):
        if not card.is_held_by_organiser:
            yield from (News(player.member_id, about=card) for player in card.group)


def _dispute_in_words(line: Notice) -> Wording | None:
    own = own_card(line)
    if own is None or own.card.is_held_by_organiser:
        return None
    return Wording(_("Choose between two scores"), own.card.get_absolute_url(), day_and_name(own))


def _left_unfinished(week: Week) -> Iterator[News]:
    """Nobody has to finish a competition's card, since closing the competition does."""
    in_play = Card.objects.casual().in_play()
    return news_for_players_of(in_play.filter(played_on__gte=week.waiting_since, played_on__lt=week.today))


def _unfinished_in_words(line: Notice) -> Wording | None:
    own = own_card(line)
    if own is None or own.card.finished_at:
        return None
    return Wording(_("Finish your card"), own.card.get_absolute_url(), day_and_name(own))


PARTS = (
    DigestPart("matches.confirm", Section.WAITING, _rounds_to_confirm, _round_in_words, cards_to_word, "golf"),
    DigestPart("matches.dispute", Section.WAITING, _disputes, _dispute_in_words, _disputed_cards, "golf"),
    DigestPart("matches.unfinished", Section.WAITING, _left_unfinished, _unfinished_in_words, cards_to_word, "golf"),
)
