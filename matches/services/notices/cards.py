"""What one change to one card tells. Every such change comes through `mark_changed`."""

from collections.abc import Collection

from django.utils import timezone

from clubhouse.models import Member
from clubhouse.registry.notices import RESULTS, NoticeKind
from clubhouse.services.notices.results import notices_about, withdraw_unseen
from clubhouse.services.notices.telling import News, tell_each
from clubhouse.submissions.stale_edits import fingerprint
from matches.models import Card, CardEventKind, Player
from matches.rules.result import play
from matches.services.notices.results import tell_competition_result
from matches.services.notices.waiting import (
    ROUND_TO_CONFIRM,
    cards_to_word,
    tell_what_waits,
    withdraw_reminders_dealt_with,
    withdraw_rounds_now_on_record,
)
from matches.working.notices.results import card_result_words

CARD_RESULT = NoticeKind("matches.card-result", RESULTS, card_result_words, records=cards_to_word, sport="golf")

# These tell nobody anything, or happen to many cards at once and are told for all of them together.
_NOT_TOLD_HERE = {
    CardEventKind.LINK_MADE,
    CardEventKind.LINK_SWITCHED_OFF,
    CardEventKind.COMPETITION_CLOSED,
    CardEventKind.COMPETITION_REOPENED,
}
_ANSWERS_FOR_A_ROUND = {CardEventKind.ROUND_CONFIRMED, CardEventKind.ROUND_DECLINED}


def tell_about_card(card: Card, by: Member | None, events: Collection[str]) -> None:
    """`events` are the kinds of those that the change put in its history. A score on the day costs no query here."""
    disputes_changed, card.disputes_changed = card.disputes_changed, False
    if _NOT_TOLD_HERE.intersection(events):
        return
    if not (events or disputes_changed):
        if card.stage_id and card.played_on < timezone.localdate():
            withdraw_reminders_dealt_with([card])
        return
    tell_what_waits([card], by)
    if card.stage_id:
        return
    if card.finished_at:
        withdraw_rounds_now_on_record([card.played_on])
    if CardEventKind.REOPENED in events:
        withdraw_unseen(CARD_RESULT, card)
    elif _ANSWERS_FOR_A_ROUND.intersection(events):
        # They have now seen the result, and need to hear only of a correction to it.
        _tell_result(card, [player for player in card.group if by and player.member_id == by.pk], by)
    elif CardEventKind.FINISHED in events:
        tell_card_result(card, by)


def tell_card_result(card: Card, by: Member | None) -> None:
    """For a card that has just been finished, or corrected since. Its result may be a whole competition's."""
    if not card.stores_rounds:
        return
    if card.competition:
        tell_competition_result(card.competition, by)
        return
    # Being asked to confirm a round gives the result too.
    confirming = set(notices_about(ROUND_TO_CONFIRM, card).values_list("member", flat=True))
    _tell_result(card, [player for player in card.group if player.member_id not in confirming], by)


def _tell_result(card: Card, players: Collection[Player], by: Member | None) -> None:
    if card.imported or not players:
        return
    result = play(card.game())
    outcome = [(side.score, side.place and side.place.number, side.status.value) for side in result.sides]
    facts = {"outcome": fingerprint((card.format, [player.side for player in card.group], outcome, result.match))}
    tell_each(CARD_RESULT, [News(player.member_id, facts, about=card) for player in players], by=by)
