"""Putting a finished card's rounds on the players' handicap records.

Only the golfer and the committee can write to a record. When anyone else finishes or corrects a card, the round
waits for one of them to confirm it.

The record may have the round already, typed in, imported or from another card. Each card still keeps a round of its
own, but only one of them counts, and the others are its copies.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.models import Member
from clubhouse.services.distinct_pairs import remember_as_distinct
from handicaps.models import Round
from handicaps.models.causes import Cause, CauseKind
from handicaps.models.rounds import CardOrigin
from handicaps.rules.layout import CoursePart, part_of
from handicaps.rules.sameness import RoundLikeness
from handicaps.services.copies import bring_back, in_order_of_precedence, set_aside, with_its_other_nine
from handicaps.services.notices import told_as_one_move
from handicaps.services.rounds import amend, correct_round, post_round, restore_round, withdraw_round
from handicaps.services.sameness import SimilarRound, precedence, rounds_like, rounds_that_day, said_to_differ
from handicaps.services.standings import lock, refresh
from handicaps.working.checks import putt_problems
from matches.models import Card, MatchRules, Player
from matches.rules.game import at

FEWEST_HOLES = 9


@dataclass(frozen=True)
class OnRecord:
    """A round on a player's record that may be the one on their card. `others` are any more that are like it."""

    match: SimilarRound
    likely_the_same: bool
    card_would_count: bool
    others: Sequence[SimilarRound] = ()

    @property
    def leaves_nothing_to_store(self) -> bool:
        return self.likely_the_same and not self.card_would_count


def why_no_round(card: Card, player: Player, rules: MatchRules) -> str:
    """Blank where the player's round can be stored."""
    if player.member is None:
        return _("A guest has no handicap record here.")
    if card.imported:
        return _("An imported card stores no rounds.")
    if card.terms.pairing.one_ball:
        return _("A round counts only when you play your own ball.")
    if card.terms.format.head_to_head and not rules.match_play_counts:
        return _("This club does not count match play.")
    if player.layout_for_record.rating.unrated:
        return _why_no_rating(player)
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
    """The gross scores alone. The record works out its own course handicap, so no allowance reaches it."""
    assert player.member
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
    return draft


def already_on_record(places: Sequence[tuple[Card, Player]]) -> dict[Player, OnRecord]:
    """For those of these players whose cards have stored nothing yet. Each must have a round that can be stored."""
    places = [(card, player) for card, player in places if not player.round_digest]
    drafts = [round_from(card, player) for card, player in places]
    for draft, (_card, player) in zip(drafts, places, strict=True):
        # The card may have stored this round and taken it off again. Any answer about it is kept under its id.
        draft.pk = player.round_id
    same_day = rounds_that_day(drafts, [_competition_id(card) for card, _player in places])
    found = {
        player: _likeliest(card, player, draft, matches)
        for (card, player), draft, matches in zip(places, drafts, same_day, strict=True)
    }
    return {player: on_record for player, on_record in found.items() if on_record}


def _competition_id(card: Card) -> int | None:
    return card.stage.competition_id if card.stage else None


def _likeliest(card: Card, player: Player, draft: Round, same_day: Sequence[SimilarRound]) -> OnRecord | None:
    alike = [match for match in same_day if match.likeness is not RoundLikeness.NONE]
    if not alike:
        alike = [match for match in same_day if _is_worth_asking_about(card, player, match)]
    if not alike:
        return None
    # A round that somebody typed is the likelier to be wrong, so it is asked about before a card's.
    doubtful = next((each for each in alike if not each.origin), alike[0])
    best = next((each for each in alike if _is_likely_the_same(card, player, each)), doubtful)
    own = precedence(draft, CardOrigin(str(card), "", _competition_id(card)))
    return OnRecord(
        best,
        _is_likely_the_same(card, player, best),
        card_would_count=own > precedence(best.round, best.origin),
        others=[each for each in alike if each is not best],
    )


def _is_worth_asking_about(card: Card, player: Player, match: SimilarRound) -> bool:
    """For a round whose scores are unlike the card's, where one of the two is a competition's.

    The other may still be a mistyped memory of it, or a side match with too few holes putted out to compare.
    """
    on_this_course = match.round.tee is not None and match.round.tee.course_id == card.course_id
    one_is_a_competitions = bool(card.stage_id) != match.is_from_competition
    return on_this_course and one_is_a_competitions and match.round.pk not in player.other_rounds


def _is_likely_the_same(card: Card, player: Player, match: SimilarRound) -> bool:
    if match.round.pk in player.other_rounds:
        # A golfer's "no" settles a total, which two rounds can share. It does not outweigh a whole card in common.
        return bool(match.round.scores) and match.likeness <= RoundLikeness.HOLES_LEFT_OPEN
    if card.stage_id:
        return match.likeness is not RoundLikeness.NONE
    return match.likeness.likely_the_same


@told_as_one_move()
def bring_rounds_up_to_date(
    card: Card, by: Member | None, only: Player | None = None, same_round: Mapping[int, bool] | None = None
) -> None:
    """For a finished card whose lock the caller holds. A round is stored once, and corrected after that.

    `same_round` says, by the player's id, whether their round is the one that `already_on_record` found. With no
    answer, the likely one is taken.
    """
    rules = MatchRules.current()
    lock(player.member_id for player in card.group if player.member_id)
    for player in [only] if only else card.group:
        if player.member:
            _bring_round_up_to_date(card, player, rules, by, (same_round or {}).get(player.pk))


def _bring_round_up_to_date(
    card: Card, player: Player, rules: MatchRules, by: Member | None, same_round: bool | None
) -> None:
    assert player.member
    draft = None
    if player.round_wanted and not why_no_round(card, player, rules):
        draft = round_from(card, player)
    digest = _round_digest(card, draft) if draft else ""
    player.awaiting_confirmation = digest != player.round_digest
    if player.awaiting_confirmation and by and by.may_act_for(player.member):
        if draft:
            _store(card, player, draft, by, same_round)
        else:
            take_back_round(player, by)
        player.round_digest = digest
        player.awaiting_confirmation = False
    player.save()


def take_back_round(player: Player, by: Member) -> None:
    """For a player whose card no longer stands for a round. Any other record of it counts again."""
    if player.round_digest and (stored := _stored_round(player)):
        withdraw_round(round_id=stored.pk, by=by)


def _round_digest(card: Card, draft: Round) -> str:
    """Digests are stored, so what goes into one may never change."""
    facts: list[object] = [draft.tee_id, draft.part, draft.scores, draft.hole_putts]
    if card.stage_id:
        # Only a competition's date can change.
        facts.append(card.played_on)
    return sha256(repr(tuple(facts)).encode()).hexdigest()


def _stored_round(player: Player) -> Round | None:
    return Round.with_deleted.filter(pk=player.round_id, member=player.member).first() if player.round_id else None


def _store(card: Card, player: Player, draft: Round, by: Member, same_round: bool | None) -> None:
    stored = _stored_round(player)
    if stored and player.round_digest:
        _correct(card, player, stored, _keeping_corrections(player, stored, draft), by)
        return
    if stored:
        # A round that the card took off comes back.
        restore_round(round_id=stored.pk, by=by)
        saved = correct_round(round_id=stored.pk, draft=_keeping_corrections(player, stored, draft), by=by)
    else:
        saved = player.round = post_round(draft=draft, by=by)
    [same_day] = rounds_that_day([saved], [_competition_id(card)])
    on_record = _likeliest(card, player, saved, same_day)
    if on_record is None:
        return
    if same_round is False:
        remember_as_distinct(Round, [(saved.pk, each.round.pk) for each in (on_record.match, *on_record.others)])
    elif same_round or on_record.likely_the_same:
        _count_once(saved, on_record, by)


def _correct(card: Card, player: Player, stored: Round, draft: Round, by: Member) -> None:
    """Two records that were taken for one round stay so. A round that the golfer deleted stays deleted."""
    if stored.copy_of:
        amend(stored, draft, by)
        kept = stored.copy_of
        if not kept.deleted_at and in_order_of_precedence([kept, stored])[0] is stored:
            bring_back(stored, by)
            set_aside([(kept, stored)], by)
            _replay(stored, kept)
    elif not stored.deleted_at:
        alike_before = {match.round for match in rounds_like(stored, _competition_id(card))}
        saved = correct_round(round_id=stored.pk, draft=draft, by=by)
        newly_alike = [match for match in rounds_like(saved, _competition_id(card)) if match.round not in alike_before]
        on_record = _likeliest(card, player, saved, newly_alike)
        if on_record and on_record.likely_the_same:
            _count_once(saved, on_record, by)


def _count_once(saved: Round, on_record: OnRecord, by: Member) -> None:
    other = on_record.match.round
    if on_record.card_would_count:
        replaced = with_its_other_nine(other, [each.round for each in on_record.others], within=saved)
        replaced += [each for each in _further_records(on_record) if each not in replaced]
        set_aside([(copy, saved) for copy in replaced], by)
    else:
        set_aside([(saved, other)], by)
    _replay(saved, other)


def _further_records(on_record: OnRecord) -> list[Round]:
    """A side match and an imported total may both be counting, until a full card agrees with each of them.

    Two records that arrived the same way, or that somebody has said are two rounds, stay two.
    """
    first = on_record.match.round
    agreeing = [
        each.round
        for each in on_record.others
        if each.likeness <= RoundLikeness.HOLES_LEFT_OPEN
        and each.round.source != first.source
        and not each.is_from_competition
    ]
    if not agreeing:
        return []
    distinct = said_to_differ([first.pk])[first.pk]
    return [each for each in agreeing if each.pk not in distinct][:1]


def _replay(first: Round, second: Round) -> None:
    [member] = lock([first.member_id])
    cause = Cause(CauseKind.COUNTED_ONCE, first.course_name, first.played_on)
    refresh(member, since=min(first.played_on, second.played_on), cause=cause)


def _keeping_corrections(player: Player, stored: Round, draft: Round) -> Round:
    """The card has the last word on scores, but not on a date or a rating that has since been put right."""
    if not player.entry_id:
        draft.played_on = stored.played_on
    if (stored.tee_id, stored.part) == (draft.tee_id, draft.part):
        draft.layout = stored.layout
    return draft
