"""A casual card that is started on the day registers its members' rounds, where the club asks for that."""

from collections.abc import Collection
from copy import copy
from datetime import date

from django.db.models import Exists, OuterRef

from clubhouse.models import Club
from handicaps.services.markers.registering import cancel_for_card, register_for_card
from handicaps.services.standings import lock
from matches.models import Card, Player
from matches.services.posting import why_no_round


def members_on(card: Card) -> list[int]:
    return [player.member_id for player in card.group if player.member_id]


def follow_card(card: Card, *, is_discarded: bool = False) -> None:
    """For a saved card that has had no score, when it is started, its game is changed, or it is about to go."""
    club = Club.current()
    if not club.registration_rule or card.played_on != club.today():
        return
    lock(members_on(card))
    playing = set() if is_discarded else {player.member_id or 0 for player in _who_could_post([card])}
    register_for_card(playing, card.played_on, card.course_id)
    if not_playing := set(members_on(card)) - playing:
        others = [each for each in _casual_cards(not_playing, card.played_on, card.course_id) if each.pk != card.pk]
        on_another = {player.member_id for player in _who_could_post(others) if not player.round_digest}
        cancel_for_card(not_playing - on_another, card.played_on, card.course_id)


def register_cards_of(day: date) -> None:
    """For those who are out playing when the club begins to ask, and so could not register first."""
    for card in Card.objects.casual().with_players().filter(played_on=day):
        could_post = [each for each in _who_could_post([card]) if not each.round_digest]
        to_come = [each.member_id or 0 for each in could_post if not card.finished_at or each.awaiting_confirmation]
        register_for_card(to_come, day, card.course_id)


def has_begun(member_id: int, day: date, course_id: int) -> bool:
    players = _who_could_post(_casual_cards([member_id], day, course_id))
    return any(each.member_id == member_id and each.has_scores and not each.round_digest for each in players)


def _casual_cards(member_ids: Collection[int], day: date, course_id: int) -> list[Card]:
    theirs = Exists(Player.objects.filter(card=OuterRef("pk"), member__in=member_ids))
    return list(Card.objects.casual().with_players().filter(theirs, played_on=day, course=course_id))


def _who_could_post(cards: Collection[Card]) -> list[Player]:
    """Those whose round could go on their record, if they played every hole."""
    players = []
    for card in cards:
        for player in card.group:
            played_out = copy(player)
            played_out.scores = list(player.pars)
            if not why_no_round(card, played_out):
                players.append(player)
    return players
