"""Taking scores from phones, and settling those in dispute."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import uuid4

from django.core.exceptions import PermissionDenied
from django.db import transaction

from clubhouse.errors import Refusal
from clubhouse.models import Club
from clubhouse.rules.words import day_name
from handicaps.rules.checks import MOST_PUTTS
from handicaps.rules.scoring import HIGHEST_HOLE_SCORE
from matches.models import Card, Competition, Edit, Player
from matches.rules.edits import Outcome, judge
from matches.rules.game import MOST_EXTRA_HOLES, at
from matches.services.access import Scorer, lock_card, mark_changed, moved_on, open_card
from matches.services.competition.running import start_play
from matches.services.posting import bring_rounds_up_to_date

MOST_EDITS_AT_ONCE = 200
# Far more than any game needs. It stops a shared link from filling the disk.
MOST_EDITS_ON_A_CARD = 5000
PASSED_ON = "passed_on"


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


def record_scores(*, card_id: int, edits: Sequence[Sent], scorer: Scorer) -> Receipt:
    with transaction.atomic():
        card = lock_card(card_id)
        if not (insider := scorer.may_write(card)) and not moved_on(card, scorer.member):
            raise PermissionDenied(scorer.why_not())
        strays = [sent for sent in edits if sent.ball not in card.balls and _position(sent) in card.departed]
        # Someone who was scoring this group when they were moved can fill its blanks, but replace nobody's score.
        own = [sent if insider else replace(sent, saw=None) for sent in edits if sent not in strays]
        receipt = record_on(card, own, scorer)
    # Each of these takes other locks, so this card's is let go first.
    if strays:
        receipt = _pass_on(card, strays, scorer, receipt)
    if card.stage_id and receipt.stored:
        waiting = Competition.objects.filter(stages=card.stage_id, started_at=None)
        for competition_id in waiting.values_list("pk", flat=True):
            start_play(competition_id=competition_id)
    return receipt


def _position(sent: Sent) -> int | None:
    first = sent.ball.partition("-")[0]
    return int(first) if first.isdigit() else None


def _pass_on(card: Card, strays: Sequence[Sent], scorer: Scorer, receipt: Receipt) -> Receipt:
    """Scores for players who have changed groups follow them. They fill a blank, but replace nobody else's score."""
    now_on = dict(Player.objects.filter(card__stage=card.stage_id).values_list("position", "card_id"))
    for sent in strays:
        with transaction.atomic():
            new = lock_card(now_on.get(_position(sent) or 0, card.pk))
            passed = record_on(new, [replace(sent, saw=None)], scorer)
        # Not "applied", which would have the phone wait for its own card to show the score.
        receipt.stored.update(dict.fromkeys(passed.stored, PASSED_ON))
        receipt.refused.update(passed.refused)
    return receipt


def record_on(card: Card, edits: Sequence[Sent], scorer: Scorer) -> Receipt:
    """The caller holds the card's lock."""
    early = card.stage_id and card.played_on > Club.current().today()
    barred = f"Scoring opens on {day_name(card.played_on)}, the day of the round." if early else ""
    stored = dict(card.edits.filter(token__in=[sent.token for sent in edits]).values_list("token", "outcome"))
    refused, already, room = {}, len(stored), MOST_EDITS_ON_A_CARD - card.edits.count()
    for sent in (_readdressed(each, card) for each in edits):
        if sent.token in stored:
            continue
        if reason := barred or _fault_in(sent, card) or ("This card has had too many edits." if room <= 0 else ""):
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
    if card.stage_id and card.stores_rounds and not (scorer.member and scorer.member.is_committee):
        raise PermissionDenied("The competition is closed, so only the organiser can change a score.")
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
    if card.stores_rounds:
        bring_rounds_up_to_date(card, scorer.member)
    mark_changed(card, scorer.member)


def _readdressed(sent: Sent, card: Card) -> Sent:
    """A team that gains or loses a player before its first score arrives is still the same team."""
    if sent.ball in card.balls or not (card.stage_id and card.terms.pairing.one_ball):
        return sent
    was = set(sent.ball.split("-"))
    same = [key for key in card.balls if was >= set(key.split("-")) or was <= set(key.split("-"))]
    return replace(sent, ball=same[0]) if len(same) == 1 else sent


def _fault_in(sent: Sent, card: Card) -> str:
    if sent.ball not in card.balls:
        return f"The {'group' if card.stage_id else 'pairing'} has changed, so this score has no line on the card."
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
