from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from clubhouse.errors import Refusal
from clubhouse.models import Member
from handicaps.services.rounds import check_rights
from matches.models import MatchRules
from matches.services.access import Scorer, mark_changed, open_card, require_casual, require_open
from matches.services.posting import bring_rounds_up_to_date


@transaction.atomic
def finish_card(*, card_id: int, store_for: Collection[int], scorer: Scorer) -> None:
    """Lock the card. `store_for` has the positions of the players whose rounds should go on their records."""
    card = open_card(card_id, scorer)
    if card.finished_at:
        return
    if card.edits.unsettled().exists():
        raise Refusal("Two scores for one hole are waiting for someone to pick. Settle them on the card first.")
    card.finished_at = timezone.now()
    if card.stores_rounds:
        for player in card.group:
            player.round_wanted = player.position in store_for
        bring_rounds_up_to_date(card, scorer.member)
    mark_changed(card, scorer.member, "Finished the card")


@transaction.atomic
def reopen_card(*, card_id: int, scorer: Scorer) -> None:
    """Stored rounds stand as they are until the card is finished again."""
    card = open_card(card_id, scorer)
    require_open(card)
    if card.finished_at:
        card.finished_at = None
        card.players.update(awaiting_confirmation=False)
        mark_changed(card, scorer.member, "Reopened the card")


@transaction.atomic
def answer_for_round(*, card_id: int, position: int, version: int, store: bool, by: Member) -> None:
    """The golfer or the committee says whether a round goes on the record, having seen this `version` of the card."""
    card = open_card(card_id, Scorer(by))
    require_casual(card)
    player = next((player for player in card.group if player.position == position), None)
    if player is None or player.member is None or not card.finished_at:
        raise Refusal("A round can be stored only for a member, from a finished card.")
    check_rights(by, player.member)
    if version != card.version:
        raise Refusal("The card has changed since you opened it. Check it, and answer again.")
    if store:
        player.round_wanted = player.round_wanted or not player.awaiting_confirmation
        bring_rounds_up_to_date(card, by, only=player)
    else:
        player.round_wanted, player.awaiting_confirmation = bool(player.round_digest), False
        player.save()
    mark_changed(card, by, f"{'Confirmed' if store else 'Declined'} the handicap round for {player.name}")


def choose_match_rules(*, match_play_counts: bool) -> None:
    MatchRules.objects.update_or_create(defaults={"match_play_counts": match_play_counts})
