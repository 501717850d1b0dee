"""Swapping partners on a card. Scores go by position, which does not change, so even unsent ones keep their player."""

from copy import copy

from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from matches.models import Card, CardEventKind, Event
from matches.rules.game import Status
from matches.rules.partners import LineUp, line_up_of, line_ups_for
from matches.services.access import Scorer, mark_changed, open_card, require_casual
from matches.services.notices.cards import tell_card_result
from matches.working.line_up import names_by_side


def why_partners_stay(card: Card) -> str:
    """Blank where they can be swapped."""
    if not card.has_partners_to_swap:
        return _("This game has no partners to swap. To play in pairs, change the game.")
    if any(player.status == Status.CONCEDED for player in card.group):
        return _("One side has conceded the match. Take that back first.")
    if card.terms.pairing.one_ball and (any(each.has_scores for each in card.group) or card.edits.unsettled().exists()):
        return _(
            "Each side has played one ball, so its scores belong to the pair and cannot go with either player. "
            "Start a new game for the new partners."
        )
    return ""


def with_line_up(card: Card, line_up: LineUp) -> Card:
    """An unsaved copy of the card, with these sides."""
    draft = copy(card)
    draft.group = [copy(player) for player in card.group]
    if line_up == line_up_of([player.side for player in card.group]):
        return draft
    for player, side in zip(draft.group, line_up, strict=True):
        player.side, player.side_name = side, ""
        if card.terms.pairing.one_ball:
            player.ball, player.ball_handicap = side, None
    return draft


@transaction.atomic
def swap_partners(*, card_id: int, line_up: LineUp, scorer: Scorer) -> Card | None:
    """Returns the card as it now is, or None where those were the partners already."""
    card = open_card(card_id, scorer)
    require_casual(card)
    sides = [player.side for player in card.group]
    if line_up == line_up_of(sides):
        return None
    if reason := why_partners_stay(card):
        raise Refusal(reason)
    if line_up not in line_ups_for(sides):
        raise Refusal(_("Choose who plays with whom."))
    card.group = with_line_up(card, line_up).group
    for player in card.group:
        player.save(update_fields=["side", "side_name", "ball", "ball_handicap"])
    first, second = names_by_side(card)
    event = Event(kind=CardEventKind.PARTNERS_SWAPPED, names=[*first, *second], figures={"first_side": len(first)})
    mark_changed(card, scorer.member, event)
    tell_card_result(card, scorer.member)
    return card
