"""Telling members what waits for them on a card, and taking that back once it is done."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from clubhouse.models import Club, Member, Notice, Role
from clubhouse.registry.notices import WAITING, NoticeKind
from clubhouse.services.notices.results import NEWS_FOR
from clubhouse.services.notices.telling import News, tell_each, withdraw_notices, withdraw_untrue
from matches.models import Card, Edit, Player
from matches.services.posting import already_on_record
from matches.working.notices import waiting as words

# A group that is playing sees a dispute on its card, and has usually settled it by the next tee.
_TIME_TO_SETTLE = timedelta(minutes=15)


def cards_to_word() -> QuerySet[Card]:
    return Card.objects.with_players().select_related("stage__competition")


def _cards_with_disputes() -> QuerySet[Card]:
    disputes = Edit.objects.unsettled().filter(card=OuterRef("pk"))
    return Card.objects.select_related("course").annotate(has_dispute=Exists(disputes))


UNFINISHED = NoticeKind("matches.unfinished", WAITING, words.unfinished_words, records=cards_to_word, sport="golf")
ROUND_TO_CONFIRM = NoticeKind(
    "matches.round-to-confirm", WAITING, words.round_to_confirm_words, records=cards_to_word, sport="golf"
)
DISPUTE = NoticeKind("matches.dispute", WAITING, words.dispute_words, records=_cards_with_disputes, sport="golf")
REQUEST_TO_REOPEN = NoticeKind(
    "matches.request-to-reopen", WAITING, words.request_to_reopen_words, records=cards_to_word, sport="golf"
)
TO_CLOSE = NoticeKind("matches.to-close", WAITING, words.to_close_words, sport="golf")


def tell_what_waits(cards: Sequence[Card], by: Member | None) -> None:
    """Bring these cards' notices up to date, once they are saved."""
    if not cards:
        return
    disputed = set(Edit.objects.unsettled().filter(card__in=cards).values_list("card", flat=True))
    asking = [card for card in cards if card.asks_to_reopen and not card.stores_rounds]
    committee = committee_ids() if disputed or asking else []
    to_confirm = _rounds_to_confirm(cards)
    in_dispute = [card for card in cards if card.pk in disputed]
    wanted = {
        # Whoever's score began a dispute may be on a phone that was put away, so they are told too.
        DISPUTE.name: [News(member, about=card) for card in in_dispute for member in _settlers(card, committee)],
        REQUEST_TO_REOPEN.name: [News(member, about=card) for card in asking for member in committee],
        ROUND_TO_CONFIRM.name: [News(player.member_id, about=card) for card, player in to_confirm],
    }
    _withdraw_the_rest(cards, wanted)
    tell_each(DISPUTE, wanted[DISPUTE.name], email_waits=_TIME_TO_SETTLE)
    tell_each(REQUEST_TO_REOPEN, wanted[REQUEST_TO_REOPEN.name], by=by)
    tell_each(ROUND_TO_CONFIRM, wanted[ROUND_TO_CONFIRM.name])
    withdraw_reminders_dealt_with(cards)


def withdraw_reminders_dealt_with(cards: Iterable[Card]) -> None:
    """A competition's card need not be finished for that. Its last score will do, or a player's withdrawal."""
    withdraw_untrue(_notices_about([UNFINISHED.name], cards))


def withdraw_rounds_now_on_record(days: Collection[date]) -> None:
    """One round can be on two cards, as with a side match. Once either stores it, the other has nothing to ask."""
    asking = Notice.objects.filter(kind=ROUND_TO_CONFIRM.name, model=Card._meta.label_lower).values("record_id")
    if cards := list(cards_to_word().filter(played_on__in=days, pk__in=asking)):
        still_asked = [News(player.member_id, about=card) for card, player in _rounds_to_confirm(cards)]
        _withdraw_the_rest(cards, {ROUND_TO_CONFIRM.name: still_asked})


def tell_of_rounds_that_can_now_count(cards: QuerySet[Card], by: Member) -> None:
    """For cards whose tee has been given a rating. That may reach back years, so only recent ones are told."""
    recent = cards.filter(played_on__gte=Club.current().today() - NEWS_FOR)
    tell_what_waits(list(cards_to_word().filter(pk__in=recent.values("pk"))), by)


def committee_ids() -> list[int]:
    return list(Member.objects.active().exclude(role=Role.MEMBER).values_list("pk", flat=True))


def _settlers(card: Card, committee: Sequence[int]) -> Iterable[int | None]:
    """The committee can settle any dispute, but is told only of those that no member of the group can."""
    group = {card.created_by_id, *(player.member_id for player in card.group)} - {None}
    return committee if card.is_held_by_organiser or not group else group


def _rounds_to_confirm(cards: Sequence[Card]) -> list[tuple[Card, Player]]:
    """Nobody is asked to confirm a round that their record has already."""
    finished = (card for card in cards if card.finished_at)
    waiting = [(card, player) for card in finished for player in card.group if player.awaiting_confirmation]
    on_record = already_on_record(waiting) if waiting else {}
    return [
        (card, player)
        for card, player in waiting
        if player not in on_record or not on_record[player].leaves_nothing_to_store
    ]


def _withdraw_the_rest(cards: Sequence[Card], wanted: dict[str, list[News]]) -> None:
    staying = {(kind, each.member, each.about.pk) for kind, news in wanted.items() for each in news if each.about}
    rows = _notices_about(wanted, cards).values_list("pk", "kind", "member", "record_id")
    if done := [pk for pk, *subject in rows if tuple(subject) not in staying]:
        withdraw_notices(Notice.objects.filter(pk__in=done))


def _notices_about(kinds: Collection[str], cards: Iterable[Card]) -> QuerySet[Notice]:
    ids = [card.pk for card in cards]
    return Notice.objects.filter(kind__in=kinds, model=Card._meta.label_lower, record_id__in=ids)


def cards_told_about() -> Any:
    """A subquery, of the ids of the cards that any notice is about."""
    return Notice.objects.filter(model=Card._meta.label_lower).values("record_id")
