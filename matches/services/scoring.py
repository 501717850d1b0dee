"""Taking scores from phones, and settling those in dispute."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid4

from django.db import transaction

from clubhouse.errors import Refusal
from handicaps.rules.checks import MOST_PUTTS
from handicaps.rules.scoring import HIGHEST_HOLE_SCORE
from matches.models import Card, Edit, Player
from matches.rules.edits import Outcome, judge
from matches.rules.game import MOST_EXTRA_HOLES, at
from matches.services.access import Scorer, mark_changed, open_card
from matches.services.posting import bring_rounds_up_to_date

MOST_EDITS_AT_ONCE = 200
# Far more than any game needs. It stops a shared link from filling the disk.
MOST_EDITS_ON_A_CARD = 5000


@dataclass(frozen=True)
class Sent:
    """An edit as a phone sends it. `sequence` orders one phone's edits, whatever order they arrive in."""

    token: str
    ball: str
    slot: int
    field: str
    value: int | None
    saw: int | None
    phone: str
    sequence: int


@dataclass(frozen=True)
class Receipt:
    """Each edit's token is in `stored`, with its outcome, or in `refused`, with the reason."""

    version: int
    stored: dict[str, str]
    refused: dict[str, str]


@transaction.atomic
def record_scores(*, card_id: int, edits: Sequence[Sent], scorer: Scorer) -> Receipt:
    card = open_card(card_id, scorer)
    stored = dict(card.edits.filter(token__in=[sent.token for sent in edits]).values_list("token", "outcome"))
    refused, already, room = {}, len(stored), MOST_EDITS_ON_A_CARD - card.edits.count()
    for sent in edits:
        if sent.token in stored:
            continue
        if reason := _fault_in(sent, card) or ("This card has had too many edits." if room <= 0 else ""):
            refused[sent.token] = reason
        else:
            stored[sent.token] = _record(card, sent, scorer).outcome
            room -= 1
    if len(stored) > already:
        mark_changed(card, scorer.member)
    return Receipt(card.version, stored, refused)


@transaction.atomic
def settle(*, card_id: int, shown: Sequence[int], chosen: int | None, scorer: Scorer) -> None:
    """Of one cell's disputed edits that were `shown`, take the `chosen` one, or with None keep the card's value.

    One that arrived since is left in dispute, so nothing is decided unseen.
    """
    card = open_card(card_id, scorer)
    disputed = list(card.edits.unsettled().filter(pk__in=shown))
    winner = next((edit for edit in disputed if edit.pk == chosen), None)
    if not disputed or (chosen and not winner):
        raise Refusal("Someone has already settled that score. The card shows what they chose.")
    first = winner or disputed[0]
    player = next(player for player in card.group if player.pk == first.player_id)
    current = at(getattr(player, first.field), first.slot)
    token = uuid4().hex
    verdict = Edit.objects.create(
        token=token,
        card=card,
        player=player,
        slot=first.slot,
        field=first.field,
        value=winner.value if winner else current,
        found=current,
        outcome=Outcome.APPLIED,
        phone=token,
        sequence=0,
        by=scorer.member,
    )
    _write(player, verdict)
    Edit.objects.filter(pk__in=shown, player=player, slot=first.slot, field=first.field).update(settled_by=verdict)
    if card.finished_at:
        bring_rounds_up_to_date(card, scorer.member)
    mark_changed(card, scorer.member)


def _fault_in(sent: Sent, card: Card) -> str:
    if sent.ball not in card.balls:
        return "The pairing has changed, so this score has no line on the card."
    if not 0 <= sent.slot < card.group[0].holes + MOST_EXTRA_HOLES or sent.field not in Edit.Field.values:
        return "The card has no such hole."
    highest = HIGHEST_HOLE_SCORE if sent.field == Edit.Field.SCORES else MOST_PUTTS
    if sent.value is not None and not 0 <= sent.value <= highest:
        return f"{sent.field.title()} go up to {highest}."
    return ""


def _record(card: Card, sent: Sent, scorer: Scorer) -> Edit:
    player = card.balls[sent.ball][0]
    current = at(getattr(player, sent.field), sent.slot)
    earlier = list(Edit.objects.filter(player=player, slot=sent.slot, field=sent.field))
    writers = [edit.phone for edit in earlier if edit.outcome == Outcome.APPLIED]
    own = [edit for edit in earlier if edit.phone == sent.phone]
    outcome = judge(
        value=sent.value,
        saw=sent.saw,
        current=current,
        own_cell=writers[-1] == sent.phone if writers else current is None,
        overtaken=any(edit.sequence > sent.sequence for edit in own),
        finished=card.finished_at is not None,
    )
    edit = Edit.objects.create(
        token=sent.token,
        card=card,
        player=player,
        slot=sent.slot,
        field=sent.field,
        value=sent.value,
        found=current,
        outcome=outcome,
        phone=sent.phone,
        sequence=sent.sequence,
        by=scorer.member,
    )
    if outcome is Outcome.APPLIED:
        _write(player, edit)
    if outcome is not Outcome.OVERTAKEN:
        # A phone's own second thoughts end its dispute, and so does the card coming round to its value.
        ended = [
            each.pk
            for each in earlier
            if each.outcome in (Outcome.CONFLICT, Outcome.LATE)
            and (each in own or (outcome is Outcome.APPLIED and each.value == sent.value))
        ]
        Edit.objects.unsettled().filter(pk__in=ended).update(settled_by=edit)
    return edit


def _write(player: Player, edit: Edit) -> None:
    values = getattr(player, edit.field)
    values.extend([None] * (edit.slot + 1 - len(values)))
    values[edit.slot] = edit.value
    player.save(update_fields=[edit.field])
