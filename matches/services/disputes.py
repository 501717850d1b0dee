"""Deciding between what a card holds and what a phone sent for it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid4

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from matches.models import Card, Edit
from matches.models.history import is_one_late_score
from matches.rules.edits import CellHistory, EditOutcome
from matches.services.access import Scorer, mark_changed, open_card
from matches.services.cells import history_of, log_edit
from matches.services.notices.cards import tell_card_result
from matches.services.posting import bring_rounds_up_to_date


@dataclass(frozen=True)
class LateScoresSettled:
    """How many cells were `settled`, and how many of the card's are `left` in dispute."""

    settled: int
    left: int


@transaction.atomic
def settle(
    *, card_id: int, shown: Sequence[int], chosen: int | None, scorer: Scorer, seen_version: int | None = None
) -> None:
    """Of one cell's disputed edits that were `shown`, take the `chosen` one, or with None keep the card's value.

    Nothing is decided unseen. An edit that arrived since is left in dispute, and the choice is refused if the card's
    own value is newer than `seen_version`, which is that of the page.
    """
    card = _open_to_decide(card_id, scorer)
    disputed = list(card.edits.unsettled().filter(pk__in=shown))
    winner = next((edit for edit in disputed if edit.pk == chosen), None)
    if not disputed or (chosen and not winner):
        raise Refusal(_("Someone has already settled that score. The card shows what they chose."))
    rivals = [edit for edit in disputed if _cell_of(edit) == _cell_of(winner or disputed[0])]
    if not _decide(card, rivals, winner, seen_version, scorer):
        raise Refusal(_("That score was entered again while you were choosing, so nothing changed. Choose again."))
    _after_deciding(card, scorer)


@transaction.atomic
def settle_late_scores(
    *, card_id: int, shown: Sequence[int], accept: bool, scorer: Scorer, seen_version: int | None = None
) -> LateScoresSettled:
    """Accept every late score that was `shown`, or keep the card's own. A cell whose phones disagree is left."""
    card = _open_to_decide(card_id, scorer)
    by_cell = defaultdict(list)
    for edit in card.edits.unsettled():
        by_cell[_cell_of(edit)].append(edit)
    settled = 0
    for rivals in by_cell.values():
        if not is_one_late_score(rivals) or any(edit.pk not in shown for edit in rivals):
            continue
        winner = rivals[0] if accept else None
        if _decide(card, rivals, winner, seen_version, scorer):
            settled += 1
    if settled:
        _after_deciding(card, scorer)
    return LateScoresSettled(settled, len(by_cell) - settled)


def _open_to_decide(card_id: int, scorer: Scorer) -> Card:
    card = open_card(card_id, scorer)
    if not scorer.may_decide(card):
        if card.stores_rounds:
            raise PermissionDenied(_("The competition is closed, so only the organiser can change a score."))
        raise PermissionDenied(_("The organiser has typed this card in, so only the organiser can change a score."))
    return card


def _cell_of(edit: Edit) -> tuple[int, int, str]:
    return edit.player_id, edit.slot, edit.field


def _decide(card: Card, rivals: Sequence[Edit], winner: Edit | None, seen_version: int | None, scorer: Scorer) -> bool:
    """Log a verdict on one cell. It is False, and changes nothing, where the scorer has not seen what is there."""
    first = rivals[0]
    player = next(player for player in card.group if player.pk == first.player_id)
    cell = history_of(player, first.slot, first.field)
    if seen_version is None or seen_version > card.version:
        # The page was at least as new as the disputes that it showed.
        seen_version = max(edit.card_version for edit in rivals)
    if _has_unseen_edits(cell, seen_version, replacing=winner is not None):
        return False
    token = uuid4().hex
    verdict = Edit(
        token=token,
        player=player,
        slot=first.slot,
        field=first.field,
        value=winner.value if winner else cell.value,
        outcome=EditOutcome.APPLIED,
        phone=token,
        sequence=0,
        by=scorer.member,
    )
    log_edit(card, verdict, cell)
    Edit.objects.filter(pk__in=[edit.pk for edit in rivals]).update(settled_by=verdict)
    return True


def _has_unseen_edits(cell: CellHistory, seen_version: int, *, replacing: bool) -> bool:
    """A phone that has since agreed with the card is overruled only by replacing the card's value."""
    newer = [edit for edit in cell.standing if edit.card_version > seen_version]
    return any(replacing or edit.outcome is EditOutcome.APPLIED for edit in newer)


def _after_deciding(card: Card, scorer: Scorer) -> None:
    if card.stores_rounds:
        bring_rounds_up_to_date(card, scorer.member)
    card.disputes_changed = True
    mark_changed(card, scorer.member)
    tell_card_result(card, scorer.member)
