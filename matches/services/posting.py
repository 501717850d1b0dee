"""Putting finished cards' rounds on the players' handicap records.

Only the golfer and the committee can write to a record. When anyone else finishes or corrects a card, the round
waits for one of them to confirm it.

One card and a whole competition go the same way: `prepare_updates` reads and decides, and `save_updates` writes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.database.bulk import update_rows
from clubhouse.models import Member
from handicaps.models import Round
from handicaps.rules.layout import CoursePart, part_of
from handicaps.rules.regions import FourballRounds
from handicaps.services.round_plans import RoundPlan, Withdrawal, carry_out
from handicaps.services.rounds import check_rights
from handicaps.services.sameness import rounds_that_day
from handicaps.services.standings import lock
from handicaps.working.checks import putt_problems
from matches.models import Card, Competition, Player
from matches.rules.game import Pairing, at
from matches.services.four_balls import counts_only_if_exceptional, four_ball_score, why_not_exceptional
from matches.services.on_record import OnRecord, competition_id_of, likeliest
from matches.services.round_planning import CardRound, plan_rounds

FEWEST_HOLES = 9


@dataclass(frozen=True)
class PlayerUpdate:
    """What a player's row is to say about their round, with any `plan` for their record."""

    player: Player
    digest: str
    awaiting_confirmation: bool
    plan: RoundPlan | Withdrawal | None


def why_no_round(card: Card, player: Player, rules: object = None) -> str:
    """Blank where the player's round can be stored. The card's own options decide, so `rules` is not read."""
    if player.member is None:
        return _("A guest has no handicap record here.")
    if card.imported:
        return _("An imported card stores no rounds.")
    if card.terms.pairing.one_ball:
        return _("A round counts only when you play your own ball.")
    if card.terms.format.head_to_head and not card.options.match_play_counts:
        return _("This club does not count match play.")
    if card.terms.pairing is Pairing.BETTERBALL and card.options.fourballs_count is FourballRounds.NO:
        return _("This club does not count four-balls.")
    if counts_only_if_exceptional(card) and (reason := why_not_exceptional(card, player)):
        return reason
    if player.layout_for_record.rating.unrated:
        return _why_no_rating(player)
    if counts_only_if_exceptional(card):
        return ""
    played = len([score for score in player.scores[: player.holes] if score is not None])
    needed = min(FEWEST_HOLES, player.holes)
    if played < needed:
        words = ngettext(
            "A round needs %(needed)s hole, and this has %(played)s.",
            "A round needs %(needed)s holes, and this has %(played)s.",
            needed,
        )
        return words % {"needed": needed, "played": played}
    return ""


def _why_no_rating(player: Player) -> str:
    if player.tee.rating is None:
        return _("This tee has no rating, so the round does not count for a handicap. An admin can add the rating.")
    return _(
        "This tee had no rating when the game began, so the round does not count for a handicap. "
        "The committee can give the card its new rating, with “Correct past rounds”."
    )


def round_from(card: Card, player: Player) -> Round:
    """The gross scores alone. The record works out its own course handicap, so no allowance reaches it.

    An exceptional four-ball score is a total instead.
    """
    assert player.member
    if (four_ball := four_ball_score(card, player)) and four_ball.adjusted is not None:
        draft = Round(member=player.member, played_on=card.played_on, source=Round.Source.CARD)
        draft.put_on(player.tee, CoursePart(card.part), player.layout_for_record)
        draft.put_four_ball(four_ball)
        return draft
    part = CoursePart(card.part)
    layout = player.layout_for_record
    slots = range(player.holes)
    played = [slot for slot in slots if at(player.scores, slot) is not None]
    if player.holes == 18 and played in (list(slots[:9]), list(slots[9:])):
        nine = CoursePart.BACK if played[0] else CoursePart.FRONT
        # One nine of an 18-hole card goes on the record as a nine-hole round.
        part = CoursePart.WHOLE if part is CoursePart.TWICE else nine
        layout = part_of(layout, nine)
        slots = range(played[0], played[0] + 9)
    draft = Round(member=player.member, played_on=card.played_on, source=Round.Source.CARD, holes_played=len(played))
    draft.put_on(player.tee, part, layout)
    draft.scores = [at(player.scores, slot) for slot in slots]
    putts = [at(player.putts, slot) if slot in played else None for slot in slots]
    # A slip in the putts must not keep a score off the record.
    if any(count is not None for count in putts) and not any(putt_problems(draft.played(), 1, None, putts)):
        draft.put_putts(putts)
    draft.put_likely_scores(card.likely_scores_of(player)[slots.start : slots.stop])
    return draft


def already_on_record(places: Sequence[tuple[Card, Player]]) -> dict[Player, OnRecord]:
    """For those of these players whose cards have stored nothing yet. Each must have a round that can be stored."""
    places = [(card, player) for card, player in places if not player.round_digest]
    drafts = [round_from(card, player) for card, player in places]
    for draft, (_card, player) in zip(drafts, places, strict=True):
        # The card may have stored this round and taken it off again. Any answer about it is kept under its id.
        draft.pk = player.round_id
    same_day = rounds_that_day(drafts, [competition_id_of(card) for card, _player in places])
    found = {
        player: likeliest(card, player, draft, matches)
        for (card, player), draft, matches in zip(places, drafts, same_day, strict=True)
    }
    return {player: on_record for player, on_record in found.items() if on_record}


def bring_rounds_up_to_date(
    card: Card, by: Member | None, only: Player | None = None, same_round: Mapping[int, bool] | None = None
) -> None:
    """For a finished card whose lock the caller holds. A round is stored once, and corrected after that.

    `same_round` says, by the player's id, whether their round is the one that `already_on_record` found. With no
    answer, the likely one is taken.
    """
    lock(player.member_id for player in card.group if player.member_id)
    places = [(card, player) for player in ([only] if only else card.group)]
    save_updates(prepare_updates(places, by, same_round or {}), by, card.competition)


def prepare_updates(
    places: Sequence[tuple[Card, Player]], by: Member | None, same_round: Mapping[int, bool]
) -> list[PlayerUpdate]:
    """One for each member among these players, in order. It needs no lock, and changes nothing."""
    decided, changed = [], []
    for card, player in places:
        if player.member is None:
            continue
        draft = round_from(card, player) if player.round_wanted and not why_no_round(card, player) else None
        digest = _round_digest(card, draft) if draft else ""
        if digest != player.round_digest and by and by.may_act_for(player.member):
            changed.append(CardRound(card, player, draft, same_round.get(player.pk)))
            decided.append((player, digest, False))
        else:
            decided.append((player, player.round_digest, digest != player.round_digest))
    plans = plan_rounds(changed) if changed else {}
    return [PlayerUpdate(player, digest, awaiting, plans.get(player)) for player, digest, awaiting in decided]


def save_updates(updates: Sequence[PlayerUpdate], by: Member | None, competition: Competition | None) -> None:
    """The caller holds the locks of the cards and the members, and neither has changed since these were prepared."""
    if by:
        carry_out([each.plan for each in updates if each.plan], by, competition.name if competition else "")
    for each in updates:
        each.player.round_digest, each.player.awaiting_confirmation = each.digest, each.awaiting_confirmation
        if each.plan:
            each.player.round = each.plan.round
    fields = ["round", "round_wanted", "round_digest", "awaiting_confirmation"]
    update_rows(Player, [each.player for each in updates], fields)


def take_back_round(player: Player, by: Member) -> None:
    """For a player whose card no longer stands for a round. Any other record of it counts again."""
    if player.round_digest and player.member:
        check_rights(by, player.member)
        with transaction.atomic():
            lock([player.member.pk])
            carry_out(list(plan_rounds([CardRound(player.card, player, draft=None)]).values()), by)


def _round_digest(card: Card, draft: Round) -> str:
    """Digests are stored, so what goes into one may never change."""
    facts: list[object] = [draft.tee_id, draft.part, draft.scores, draft.hole_putts]
    if card.stage_id:
        # Only a competition's date can change.
        facts.append(card.played_on)
    # These two come last, and only where a round has them, so that every other round keeps its digest.
    if draft.likely_scores:
        facts.append(draft.likely_scores)
    if draft.four_ball:
        facts.append(sorted(draft.four_ball.items()))
    return sha256(repr(tuple(facts)).encode()).hexdigest()
