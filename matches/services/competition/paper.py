"""Typing in a group's paper card."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.services.members import require_committee
from matches.models import Card
from matches.services.access import Scorer, mark_changed, open_card, require_open
from matches.services.competition.running import start_play
from matches.services.scoring import Sent, record_on


def type_card(*, card: Card, edits: Sequence[Sent], hand_in: bool, by: Member) -> bool:
    """Whether it all went on the card. A score that a phone has changed meanwhile is left in dispute, as any is."""
    require_committee(by)
    assert card.stage
    if not card.stage.competition.started_at:
        start_play(competition_id=card.stage.competition_id)
    with transaction.atomic():
        card = open_card(card.pk, Scorer(by))
        require_open(card)
        card.finished_at = None
        if refused := record_on(card, edits, Scorer(by)).refused:
            raise Refusal(*dict.fromkeys(refused.values()))
        agreed = not card.edits.unsettled().exists()
        card.finished_at = timezone.now() if hand_in and agreed else None
        mark_changed(card, by, "Typed in the paper card")
    return agreed
