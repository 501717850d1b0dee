"""What waits for a member on a card or in a competition. Each gives None once the record shows that it is done."""

from datetime import date

from django.urls import reverse
from django.utils.translation import gettext as _

from clubhouse.models import Notice
from clubhouse.registry.notices import Wording
from clubhouse.wording.dates import day_name
from matches.models import Card, Player
from matches.rules.game import Status
from matches.rules.result import play
from matches.working.notices.results import card_and_day, result_of_card
from matches.working.own_card import OwnCard


def left_to_finish(card: Card) -> list[Player]:
    """Who should finish a card whose day has gone. A competition's needs only its scores, since closing finishes it."""
    if card.finished_at:
        return []
    if not card.stage:
        return [player for player in card.group if player.member_id]
    if card.stage.abandoned or not any(player.has_scores for player in card.group) or play(card.game()).complete:
        return []
    return [player for player in card.group if player.member_id and player.status not in Status.absences()]


def unfinished_words(notice: Notice) -> Wording | None:
    card = notice.record
    if notice.member_id not in [player.member_id for player in left_to_finish(card)]:
        return None
    if card.stage:
        detail = _("Some holes have no score. Enter them, or give the paper card to the organiser.")
    else:
        detail = _("It has no result, and counts for no handicap, until one of the group finishes it.")
    return Wording(_("Finish your card: %(card)s") % {"card": card_and_day(card)}, card.get_absolute_url(), detail)


def round_to_confirm_words(notice: Notice) -> Wording | None:
    card = notice.record
    if not any(player.member_id == notice.member_id and player.awaiting_confirmation for player in card.group):
        return None
    lines = [*result_of_card(OwnCard(card, notice.member_id)), _("Your handicap record waits for your answer.")]
    title = _("Confirm your round: %(card)s") % {"card": card_and_day(card)}
    return Wording(title, card.get_absolute_url() + "#rounds", "\n".join(lines))


def dispute_words(notice: Notice) -> Wording | None:
    card = notice.record
    if not card.has_dispute:
        return None
    title = _("Choose between two scores: %(card)s") % {"card": card_and_day(card)}
    return Wording(title, card.get_absolute_url(), _("Both are kept until someone picks the right one."))


def request_to_reopen_words(notice: Notice) -> Wording | None:
    card = notice.record
    if not card.asks_to_reopen:
        return None
    title = _("A group asks to reopen its card: %(card)s") % {"card": card_and_day(card)}
    return Wording(title, card.get_absolute_url(), _("It was typed in from the paper, so only the committee can."))


def to_close_words(notice: Notice) -> Wording | None:
    competition = notice.record
    if competition.closed_at:
        return None
    title = _("%(competition)s is still to be closed") % {"competition": competition}
    day = day_name(date.fromisoformat(notice.facts["day"]), "short-weekday")
    detail = _("It ended on %(day)s. Its players have no result until it is closed.") % {"day": day}
    return Wording(title, reverse("desk", args=[competition.pk]), detail)
