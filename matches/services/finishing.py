"""Finishing and reopening a card, and answering for the rounds that it stores."""

from collections.abc import Collection, Mapping
from enum import Enum, auto

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.submissions.stale_edits import require_unchanged
from handicaps.services.rounds import check_rights
from matches.models import CardEventKind, Event
from matches.models.cards import ReopenRequest
from matches.services.access import Scorer, mark_changed, open_card, require_casual, require_open
from matches.services.posting import bring_rounds_up_to_date


class Reopening(Enum):
    OPENED = auto()
    WAS_OPEN = auto()
    ASKED = auto()


@transaction.atomic
def finish_card(
    *, card_id: int, store_for: Collection[int], scorer: Scorer, same_round: Mapping[int, bool] | None = None
) -> None:
    """Lock the card. `store_for` has the positions of the players whose rounds should go on their records.

    `same_round` is as for `bring_rounds_up_to_date`.
    """
    card = open_card(card_id, scorer)
    if card.finished_at:
        return
    if card.edits.unsettled().exists():
        raise Refusal(_("Two scores for one hole are waiting for someone to pick. Settle them on the card first."))
    card.finished_at, card.reopen_request = timezone.now(), ""
    if card.stores_rounds:
        for player in card.group:
            player.round_wanted = player.position in store_for
        bring_rounds_up_to_date(card, scorer.member, same_round=same_round)
    mark_changed(card, scorer.member, Event(kind=CardEventKind.FINISHED))


@transaction.atomic
def reopen_card(*, card_id: int, scorer: Scorer) -> Reopening:
    """Stored rounds stand as they are until the card is finished again.

    For a card that the organiser has typed in, the group's reopening is a request.
    """
    card = open_card(card_id, scorer)
    require_open(card)
    if not card.finished_at:
        return Reopening.WAS_OPEN
    if not scorer.may_decide(card):
        if not card.asks_to_reopen:
            card.reopen_request = ReopenRequest.WAITING
            mark_changed(card, scorer.member, Event(kind=CardEventKind.REOPENING_ASKED))
        return Reopening.ASKED
    card.finished_at, card.reopen_request = None, ""
    card.players.update(awaiting_confirmation=False)
    mark_changed(card, scorer.member, Event(kind=CardEventKind.REOPENED))
    return Reopening.OPENED


@transaction.atomic
def decline_reopening(*, card_id: int, scorer: Scorer) -> bool:
    """The organiser keeps a card as it was typed in. Returns whether there was a request to decline."""
    card = open_card(card_id, scorer)
    if not scorer.may_decide(card):
        raise PermissionDenied(_("Only the organiser can answer a request to reopen a card."))
    if not card.asks_to_reopen:
        return False
    card.reopen_request = ReopenRequest.DECLINED
    mark_changed(card, scorer.member, Event(kind=CardEventKind.REOPENING_DECLINED))
    return True


@transaction.atomic
def answer_for_round(
    *, card_id: int, position: int, version: int, store: bool, by: Member, same_round: Mapping[int, bool] | None = None
) -> None:
    """The golfer or the committee says whether a round goes on the record, having seen this `version` of the card."""
    card = open_card(card_id, Scorer(by))
    require_casual(card)
    player = next((player for player in card.group if player.position == position), None)
    if player is None or player.member is None or not card.finished_at:
        raise Refusal(_("A round can be stored only for a member, from a finished card."))
    check_rights(by, player.member)
    changed = _("The card has changed since you opened it. Check it, and answer again.")
    require_unchanged(seen=version, now=card.version, message=changed)
    if store:
        # What awaits confirmation may be taking the round off, and confirming that must not put it back.
        if not (player.awaiting_confirmation and player.round_digest):
            player.round_wanted = True
        bring_rounds_up_to_date(card, by, only=player, same_round=same_round)
    else:
        # The record stays as it is, so a round is wanted only if one is stored already.
        player.round_wanted = bool(player.round_digest)
        player.awaiting_confirmation = False
        player.save()
    kind = CardEventKind.ROUND_CONFIRMED if store else CardEventKind.ROUND_DECLINED
    mark_changed(card, by, Event(kind=kind, names=[player.name]))
