"""Taking scores from phones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from clubhouse.models import Club
from clubhouse.wording.dates import day_name
from handicaps.rules.checks import MOST_PUTTS
from handicaps.rules.most_likely import LOWEST_LIKELY_SCORE, is_possible_likely_score
from handicaps.rules.scoring import HIGHEST_HOLE_SCORE, PICKED_UP
from matches.models import Card, Competition, Edit, Player
from matches.rules.edits import EditOutcome, outcome_of
from matches.rules.game import MOST_EXTRA_HOLES
from matches.services.access import Scorer, entry_moved_out, lock_card, mark_changed
from matches.services.cells import history_of, log_edit
from matches.services.competition.running import start_play

MOST_EDITS_AT_ONCE = 200
# Far more than any game needs. It stops a shared link from filling the disk.
MOST_EDITS_ON_A_CARD = 5000
PASSED_ON = "passed_on"


@dataclass(frozen=True)
class SentEdit:
    """An edit as a phone sends it. `sequence` orders one phone's edits, whatever order they arrive in.

    `seen_version` is the version of the card in which the phone last saw the cell, and `saw` what was in it.
    """

    token: str
    ball: str
    slot: int
    field: str
    value: int | None
    saw: int | None
    phone: str
    sequence: int
    seen_version: int | None = None


@dataclass(frozen=True)
class ScoreReceipt:
    """Each edit's token is in `stored`, with its outcome, or in `refused`, with the reason."""

    version: int
    stored: dict[str, str]
    refused: dict[str, str]


def record_scores(*, card_id: int, edits: Sequence[SentEdit], scorer: Scorer) -> ScoreReceipt:
    with transaction.atomic():
        card = lock_card(card_id)
        may_write = scorer.may_write(card)
        if not may_write and not entry_moved_out(card, scorer.member):
            raise PermissionDenied(scorer.why_not())
        for_moved_players = [sent for sent in edits if sent.ball not in card.balls and _position(sent) in card.departed]
        own = [sent for sent in edits if sent not in for_moved_players]
        if not may_write:
            # Someone who was scoring this group when they were moved can fill its blanks, but replace nobody's score.
            own = [_only_filling_a_blank(sent) for sent in own]
        receipt = record_on(card, own, scorer)
    # Each of these takes other locks, so this card's is let go first.
    if for_moved_players:
        receipt = _pass_on(card, for_moved_players, scorer, receipt)
    if card.stage_id and receipt.stored:
        waiting = Competition.objects.filter(stages=card.stage_id, started_at=None)
        for competition_id in waiting.values_list("pk", flat=True):
            start_play(competition_id=competition_id)
    return receipt


def _only_filling_a_blank(sent: SentEdit) -> SentEdit:
    """An edit that claims to have seen nothing can replace nobody else's score."""
    return replace(sent, saw=None, seen_version=None)


def _position(sent: SentEdit) -> int | None:
    """The position of the first player on an edit's ball."""
    first = sent.ball.partition("-")[0]
    return int(first) if first.isdigit() else None


def _pass_on(card: Card, for_moved_players: Sequence[SentEdit], scorer: Scorer, receipt: ScoreReceipt) -> ScoreReceipt:
    """Scores for players who have changed groups follow them. They fill a blank, but replace nobody else's score."""
    card_by_position = dict(Player.objects.filter(card__stage=card.stage_id).values_list("position", "card_id"))
    for sent in for_moved_players:
        with transaction.atomic():
            new = lock_card(card_by_position.get(_position(sent) or 0, card.pk))
            passed = record_on(new, [_only_filling_a_blank(sent)], scorer)
        # A phone that was told "applied" would wait for its own card to show the score.
        receipt.stored.update(dict.fromkeys(passed.stored, PASSED_ON))
        receipt.refused.update(passed.refused)
    return receipt


def record_on(card: Card, edits: Sequence[SentEdit], scorer: Scorer) -> ScoreReceipt:
    """The caller holds the card's lock."""
    too_early = ""
    if card.stage_id and card.played_on > Club.current().today():
        too_early = _("Scoring opens on %(day)s, the day of the round.") % {"day": day_name(card.played_on)}
    stored = dict(card.edits.filter(token__in=[sent.token for sent in edits]).values_list("token", "outcome"))
    stored_before = len(stored)
    refused = {}
    room = MOST_EDITS_ON_A_CARD - card.edits.count()
    for sent in (_readdressed(each, card) for each in sorted(edits, key=lambda each: each.sequence)):
        if sent.token in stored:
            continue
        if too_early:
            refused[sent.token] = too_early
        elif reason := _why_refused(sent, card):
            refused[sent.token] = reason
        elif room <= 0:
            refused[sent.token] = _("This card has had too many edits.")
        else:
            stored[sent.token] = _record(card, sent, scorer).outcome
            room -= 1
    if len(stored) > stored_before:
        mark_changed(card, scorer.member)
    return ScoreReceipt(card.version, stored, refused)


def _readdressed(sent: SentEdit, card: Card) -> SentEdit:
    """A team that gains or loses a player before its first score arrives is still the same team."""
    if sent.ball in card.balls or not (card.stage_id and card.terms.pairing.one_ball):
        return sent
    was = set(sent.ball.split("-"))
    same = [key for key in card.balls if was >= set(key.split("-")) or was <= set(key.split("-"))]
    return replace(sent, ball=same[0]) if len(same) == 1 else sent


def _why_refused(sent: SentEdit, card: Card) -> str:
    if sent.ball not in card.balls:
        if card.stage_id:
            return _("The group has changed, so this score has no line on the card.")
        return _("The pairing has changed, so this score has no line on the card.")
    if not 0 <= sent.slot < card.group[0].holes + MOST_EXTRA_HOLES or sent.field not in Edit.Field.values:
        return _("The card has no such hole.")
    if sent.value is None:
        return ""
    if sent.field == Edit.Field.SCORES and not 0 <= sent.value <= HIGHEST_HOLE_SCORE:
        return _("Scores go up to %(highest)s.") % {"highest": HIGHEST_HOLE_SCORE}
    if sent.field == Edit.Field.PUTTS and not 0 <= sent.value <= MOST_PUTTS:
        return _("Putts go up to %(highest)s.") % {"highest": MOST_PUTTS}
    if sent.field == Edit.Field.LIKELY and not is_possible_likely_score(sent.value):
        words = _("A most likely score is from %(lowest)s to %(highest)s.")
        return words % {"lowest": LOWEST_LIKELY_SCORE, "highest": HIGHEST_HOLE_SCORE}
    if sent.field == Edit.Field.LIKELY and not card.takes_likely_scores:
        return _("This card takes no most likely scores, so a pick-up counts as the hole's limit.")
    return ""


def _record(card: Card, sent: SentEdit, scorer: Scorer) -> Edit:
    player = card.balls[sent.ball][0]
    cell = history_of(player, sent.slot, sent.field)
    # A phone can be ahead of a card that was restored from a backup, and then its version says nothing.
    known_version = sent.seen_version is not None and sent.seen_version <= card.version
    outcome = outcome_of(
        cell,
        value=sent.value,
        saw=sent.saw,
        seen_version=sent.seen_version if known_version else None,
        phone=sent.phone,
        sequence=sent.sequence,
        finished=card.finished_at is not None,
    )
    if _goes_with_a_disputed_score(sent, player):
        outcome = EditOutcome.OVERTAKEN
    edit = Edit(
        token=sent.token,
        player=player,
        slot=sent.slot,
        field=sent.field,
        value=sent.value,
        outcome=outcome,
        phone=sent.phone,
        sequence=sent.sequence,
        by=scorer.member,
    )
    log_edit(card, edit, cell)
    return edit


def _goes_with_a_disputed_score(sent: SentEdit, player: Player) -> bool:
    """A phone that holes out clears the most likely score too. That must wait until the card takes its score."""
    if sent.field != Edit.Field.LIKELY or sent.value is not None:
        return False
    disputed = Edit.objects.unsettled().filter(player=player, slot=sent.slot, field=Edit.Field.SCORES, phone=sent.phone)
    return disputed.exclude(value=PICKED_UP).exists()
