"""Deciding what becomes of the rounds of cards that have changed. Nothing here writes.

The record may have a card's round already, typed in, imported or from another card. Each card still keeps a round of
its own, but only one of them counts, and the others are its copies.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from clubhouse.errors import Refusal
from clubhouse.models import Club
from handicaps.models import Round
from handicaps.rules.sameness import RoundLikeness
from handicaps.services.copies import in_order_of_precedence
from handicaps.services.round_plans import RoundPlan, Withdrawal, plan_withdrawals
from handicaps.services.rounds import problems_with
from handicaps.services.sameness import SimilarRound, rounds_that_day
from matches.models import Card, Player
from matches.services.likely_scores import keep_rounds_likely_scores
from matches.services.on_record import OnRecord, competition_id_of, likeliest, replaced_by


@dataclass(frozen=True)
class CardRound:
    """What a player's card now stands for, which is no round if there is no `draft`.

    `same_round` is a person's answer to whether the record has it already.
    """

    card: Card
    player: Player
    draft: Round | None
    same_round: bool | None = None


def plan_rounds(changed: Sequence[CardRound]) -> dict[Player, RoundPlan | Withdrawal]:
    """One player's cards must come together, in the order of play. A player is left out if there is nothing to do."""
    stored = _stored_rounds([each.player for each in changed])
    leaving = [each.player for each in changed if not each.draft and each.player in stored]
    withdrawals = dict(zip(leaving, plan_withdrawals([stored[player] for player in leaving]), strict=True))
    storing = [each for each in changed if each.draft]
    drafts = [_keeping_corrections(each, stored.get(each.player)) for each in storing]
    returning = [copy for withdrawal in withdrawals.values() for copy in withdrawal.returning]
    same_days = rounds_that_day(drafts, [competition_id_of(each.card) for each in storing], returning)
    alike_before = _alike_before([each for each in storing if _is_a_correction(each, stored)], stored)

    plans: dict[Player, RoundPlan | Withdrawal] = dict(withdrawals)
    # A record is of one round. So on a day of two, what the first card accounts for is not put to the second.
    accounted_for: set[Round] = set()
    today = Club.current().today()
    for each, draft, same_day in zip(storing, drafts, same_days, strict=True):
        own = stored.get(each.player)
        others = [match for match in same_day if match.round not in accounted_for]
        if own and _is_a_correction(each, stored):
            if own.deleted_at and not own.copy_of:
                # A round that the golfer deleted stays deleted.
                continue
            plan = _correction(each, own, draft, [match for match in others if match.round not in alike_before[own]])
        else:
            plan = _arrival(each, own, draft, others)
        if problems := problems_with(draft, today):
            raise Refusal(*problems)
        plans[each.player] = plan
        accounted_for.update(plan.rounds_joined)
    return plans


def _stored_rounds(players: Sequence[Player]) -> dict[Player, Round]:
    """One that has since been moved to another golfer is no longer the card's to change."""
    rounds = Round.with_deleted.select_related("tee__course", "copy_of__tee__course")
    by_id = rounds.in_bulk([player.round_id for player in players if player.round_id])
    found = {player: by_id[player.round_id] for player in players if player.round_id in by_id}
    return {player: stored for player, stored in found.items() if stored.member_id == player.member_id}


def _is_a_correction(changed: CardRound, stored: dict[Player, Round]) -> bool:
    """A stored round with no digest is one that the card took off."""
    return changed.player in stored and bool(changed.player.round_digest)


def _keeping_corrections(changed: CardRound, stored: Round | None) -> Round:
    """The card has the last word on scores, but not on a date or a rating that has since been put right."""
    draft = changed.draft
    assert draft
    if stored:
        # Any answer about whether it is another round is kept under this id.
        draft.pk = stored.pk
        if not changed.player.entry_id:
            draft.played_on = stored.played_on
        if (stored.tee_id, stored.part) == (draft.tee_id, draft.part):
            draft.layout = stored.layout
        keep_rounds_likely_scores(changed.card, changed.player, draft, stored)
    return draft


def _alike_before(corrected: Sequence[CardRound], stored: dict[Player, Round]) -> dict[Round, set[Round]]:
    """Only a likeness that a correction brings about is acted on."""
    rounds = [stored[each.player] for each in corrected]
    same_days = rounds_that_day(rounds, [competition_id_of(each.card) for each in corrected])
    return {own: {match.round for match in _alike(day)} for own, day in zip(rounds, same_days, strict=True)}


def _alike(same_day: Sequence[SimilarRound]) -> list[SimilarRound]:
    return [match for match in same_day if match.likeness is not RoundLikeness.NONE]


def _arrival(changed: CardRound, taken_off: Round | None, draft: Round, others: Sequence[SimilarRound]) -> RoundPlan:
    """For a new round, or one that the card took off and which now comes back."""
    plan = RoundPlan(draft, marker_id=_marker_of(changed))
    if taken_off:
        plan = RoundPlan(taken_off, is_restored=bool(taken_off.deleted_at), correction=draft)
    on_record = likeliest(changed.card, changed.player, draft, others)
    if on_record is None:
        return plan
    if changed.same_round is False:
        return replace(plan, differs_from=[each.round for each in (on_record.match, *on_record.others)])
    return _counting_once(plan, draft, on_record) if changed.same_round or on_record.likely_the_same else plan


def _marker_of(changed: CardRound) -> int | None:
    """The next member on the card, as when paper cards are passed round (choice)."""
    if changed.card.stage_id:
        return None
    group = changed.card.group
    after = group.index(changed.player) + 1
    others = [*group[after:], *group[: after - 1]]
    return next((each.member_id for each in others if each.member and each.member.is_active), None)


def _correction(changed: CardRound, stored: Round, draft: Round, others: Sequence[SimilarRound]) -> RoundPlan:
    """Two records that were taken for one round stay so, though the correction may change which of them counts."""
    plan = RoundPlan(stored, correction=draft)
    if kept := stored.copy_of:
        now_counts = not kept.deleted_at and in_order_of_precedence([kept, draft])[0] is draft
        return replace(plan, is_restored=True, replaces=[kept]) if now_counts else plan
    on_record = likeliest(changed.card, changed.player, draft, _alike(others))
    return _counting_once(plan, draft, on_record) if on_record and on_record.likely_the_same else plan


def _counting_once(plan: RoundPlan, draft: Round, on_record: OnRecord) -> RoundPlan:
    if on_record.card_would_count:
        return replace(plan, replaces=replaced_by(draft, on_record))
    return replace(plan, gives_way_to=on_record.match.round)
