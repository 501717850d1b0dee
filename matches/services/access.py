"""Who may write on a card, and taking its lock."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.former_names import warn_of_move
from clubhouse.models import Member
from matches.models import Card, CardEventKind, Entry, Event
from matches.services.notices.cards import tell_about_card


@dataclass(frozen=True)
class Scorer:
    """Whoever is holding the phone: a member, the holder of a card's link, or both."""

    member: Member | None = None
    key: str = ""

    def holds_link(self, card: Card) -> bool:
        return bool(card.key) and constant_time_compare(card.key, self.key)

    def manages(self, card: Card) -> bool:
        """Whether their own sign-in lets them write on it. A link cannot give that or take it away."""
        member = self.member
        insiders = [card.created_by_id, *(player.member_id for player in card.group)]
        return member is not None and (member.is_committee or member.pk in insiders)

    def may_write(self, card: Card) -> bool:
        return self.holds_link(card) or self.manages(card)

    def may_decide(self, card: Card) -> bool:
        """Whether they can settle its disputes and reopen it, and need not ask the organiser."""
        if card.is_held_by_organiser:
            return self.member is not None and self.member.is_committee
        return self.may_write(card)

    def why_not(self) -> str:
        """Why they may not write on a card."""
        if self.key:
            return _("The link to this card has been switched off. Ask the group for the new one.")
        if self.member:
            return _("Only the group and the committee can write on this card.")
        return _("You are signed out. Sign in, or open the card's link again.")


def lock_card(card_id: int) -> Card:
    """Lock a card, and read it as it is now. Call it inside a transaction."""
    return Card.objects.select_for_update(of=["self"], no_key=True).with_players().get(pk=card_id)


def open_card(card_id: int, scorer: Scorer) -> Card:
    """Lock a card for someone who may write on it."""
    card = lock_card(card_id)
    if not scorer.may_write(card):
        raise PermissionDenied(scorer.why_not())
    return card


def entry_moved_out(card: Card, member: Member | None) -> Entry | None:
    """The entry of a member who was in this group, and was moved out on the day."""
    if not card.departed or not member or any(player.member_id == member.pk for player in card.group):
        return None
    return Entry.objects.filter(competition__stages=card.stage_id, member=member, number__in=card.departed).first()


def require_open(card: Card) -> None:
    """Closing a competition locks all of its cards, so whoever holds one can trust this."""
    if card.competition and card.competition.closed_at:
        raise Refusal(_("The competition is closed. The organiser can reopen it."))


def require_casual(card: Card) -> None:
    """A casual card is one that is in no competition."""
    if card.stage_id:
        raise Refusal(_("This card is part of a competition, so that is done from the organiser's pages."))


def mark_changed(card: Card, by: Member | None, *events: Event | str) -> None:
    """Save a card as a new version, and add these unsaved events to its history. A sentence is deprecated."""
    card.version += 1
    card.save()
    history = []
    for event in events:
        if isinstance(event, str):
            warn_of_move("A sentence given to mark_changed", "matches.models:Event")
            event = Event(old_words=event)
        event.card, event.by = card, by
        history.append(event)
    Event.objects.bulk_create(history)
    tell_about_card(card, by, [event.kind for event in history])


def mark_all_changed(cards: QuerySet[Card], by: Member, kind: CardEventKind) -> None:
    """As `mark_changed`, for cards whose locks the caller holds but which it need not have read."""
    Event.objects.bulk_create(Event(card_id=pk, by=by, kind=kind) for pk in cards.values_list("pk", flat=True))
    cards.update(version=F("version") + 1)
