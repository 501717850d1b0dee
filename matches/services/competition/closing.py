"""Closing a competition, and reopening it to correct something.

Closing publishes the result, and *posts* each player's round, which means that it goes on their handicap record.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.services.members import require_committee
from clubhouse.wording.lists import all_of
from handicaps.models import Round
from handicaps.rules.sameness import RoundLikeness
from handicaps.services.standings import lock
from matches.models import CardEventKind, Competition, Edit, Event, MatchRules, Player
from matches.rules.game import Status
from matches.services.access import mark_changed
from matches.services.competition.roster import Roster, locked_roster
from matches.services.notices.competitions import tell_closed, tell_reopened
from matches.services.posting import OnRecord, already_on_record, bring_rounds_up_to_date, why_no_round


@dataclass(frozen=True)
class Posting:
    """A round that could go on a record. One with a `doubt` goes only if the organiser says so.

    One that is not `ready` can still become so, when scores that arrive after closing are accepted. `on_record` is
    a round that the player has already, and which may be this one.
    """

    player: Player
    doubt: str
    ready: bool
    on_record: OnRecord | None = None


@dataclass(frozen=True)
class ClosingEffect:
    """How many rounds closing put on the handicap records, corrected there, and took off them.

    `counted_once` were there already, and `left_to_copies` came off but still count through another record.
    `held_back` were not posted, because nobody said whether they are rounds that their players had logged.
    `unrated` were not posted, because their tees had no rating.
    """

    posted: int
    corrected: int
    taken_off: int
    counted_once: int = 0
    left_to_copies: int = 0
    held_back: int = 0
    unrated: int = 0


def postings(roster: Roster) -> list[Posting]:
    competition, rules = roster.competition, MatchRules.current()
    if not competition.counts_for_handicaps:
        return []
    came = [(card, player) for card in roster.every_card for player in card.group if player.status != Status.NO_SHOW]
    came = [(card, player) for card, player in came if not player.layout_for_record.rating.unrated]
    ready = [(card, player) for card, player in came if not why_no_round(card, player, rules)]
    ready_players = {player for _card, player in ready}
    on_record = already_on_record(ready)
    return [
        Posting(
            player=player,
            doubt=_("Disqualified.") if player.status == Status.DISQUALIFIED else "",
            ready=player in ready_players,
            on_record=on_record.get(player),
        )
        for _card, player in came
    ]


def rounds_with_no_rating(roster: Roster) -> int:
    """How many members' rounds a competition that counts for handicaps cannot post, for want of a rating."""
    if not roster.competition.counts_for_handicaps:
        return 0
    cards = [card for card in roster.every_card if not card.terms.pairing.one_ball]
    played = [player for card in cards for player in card.group if player.member_id and player.has_scores]
    return len([player for player in played if player.layout_for_record.rating.unrated])


def close_competition(
    *,
    competition_id: int,
    despite_doubt: Collection[int] = (),
    by: Member,
    same_round: Mapping[int, bool] | None = None,
) -> ClosingEffect | None:
    """`despite_doubt` has the ids of players whose rounds count all the same. None where it was already closed.

    `same_round` is as for `bring_rounds_up_to_date`. A player in `despite_doubt` with no other doubt played two rounds
    that day.
    """
    require_committee(by)
    with locked_roster(competition_id, even_if_closed=True) as roster:
        competition = roster.competition
        if competition.closed_at:
            return None
        _check_ready_to_close(roster)
        competition.closed_at = timezone.now()
        competition.started_at = competition.started_at or competition.closed_at
        competition.version += 1
        competition.save()
        effect = _post_rounds(roster, despite_doubt, same_round or {}, by)
        tell_closed(competition, by)
        return effect


def _check_ready_to_close(roster: Roster) -> None:
    cards = [card for card in roster.every_card if card.group]
    if not any(player.has_scores or player.status for card in cards for player in card.group):
        raise Refusal(_("Nobody has a score yet, so there is no result to publish."))
    disputed = sorted({edit.card.number for edit in Edit.objects.unsettled().filter(card__in=cards)})
    if disputed:
        words = ngettext(
            "Settle the disputed scores first, on card %(numbers)s.",
            "Settle the disputed scores first, on cards %(numbers)s.",
            len(disputed),
        )
        raise Refusal(words % {"numbers": all_of(disputed)})


def _post_rounds(
    roster: Roster, despite_doubt: Collection[int], same_round: Mapping[int, bool], by: Member
) -> ClosingEffect:
    """Finish every card, and bring its players' handicap records up to date."""
    competition = roster.competition
    lock(entry.member_id for entry in roster.entries.values() if entry.member_id)
    possible = postings(roster)
    allowed = [posting for posting in possible if not posting.doubt or posting.player.pk in despite_doubt]
    second_rounds = [each.player.pk for each in allowed if not each.doubt and each.player.pk in despite_doubt]
    answers = dict.fromkeys(second_rounds, False) | dict(same_round)
    answered = {*answers, *despite_doubt}
    held_back = _beside_an_unexplained_round(roster, [each for each in allowed if each.player.pk not in answered])
    wanted = {posting.player for posting in allowed} - {posting.player for posting in held_back}

    before = _posted_rounds(competition)
    # Two rounds of one day take their order on a record from the order in which they are posted.
    for stage in competition.rounds:
        for card in roster.groups(stage):
            card.finished_at = card.finished_at or competition.closed_at
            for player in card.group:
                player.round_wanted = player in wanted
            bring_rounds_up_to_date(card, by, same_round=answers)
            mark_changed(card, by, Event(kind=CardEventKind.COMPETITION_CLOSED))
    effect = _what_closing_did(before, _posted_rounds(competition))
    ready_but_held = len([posting for posting in held_back if posting.ready])
    return replace(effect, held_back=ready_but_held, unrated=rounds_with_no_rating(roster))


def _beside_an_unexplained_round(roster: Roster, possible: Sequence[Posting]) -> list[Posting]:
    """Those whose players logged a round on that course that day, which the card's scores do not account for.

    It may be a second round, or this one mistyped. Only a person can tell, so until one has, the card posts nothing.
    """
    days = [each.played_on for each in roster.competition.rounds]
    logged: dict[object, set[int]] = defaultdict(set)
    rounds = Round.objects.filter(played_on__in=days, card_player=None)
    for pk, member_id, day, course_id in rounds.values_list("pk", "member", "played_on", "tee__course"):
        logged[member_id, day, course_id].add(pk)
    have_logged = {
        player
        for card in roster.every_card
        for player in card.group
        if logged[player.member_id, card.played_on, card.course_id].difference(player.other_rounds)
    }
    return [posting for posting in possible if posting.player in have_logged and _fits_no_logged_round(posting)]


def _fits_no_logged_round(posting: Posting) -> bool:
    """A card that is not ready has too few scores to be compared."""
    if not posting.ready:
        return True
    return posting.on_record is not None and posting.on_record.match.likeness is RoundLikeness.NONE


@dataclass(frozen=True)
class _Posted:
    """`digest` is of what the card posted. `shared` is set where the round has another record too."""

    digest: str
    shared: bool


def _posted_rounds(competition: Competition) -> dict[int, _Posted]:
    """The rounds of its cards that count on a record, by themselves or through another record."""
    rounds = Round.with_deleted.filter(card_player__card__stage__competition=competition)
    rounds = rounds.filter(Q(deleted_at=None) | Q(copy_of__isnull=False, copy_of__deleted_at=None))
    rounds = rounds.annotate(has_copies=Exists(Round.with_deleted.filter(copy_of=OuterRef("pk"))))
    rows = rounds.values_list("pk", "card_player__round_digest", "copy_of", "has_copies")
    return {pk: _Posted(digest, shared=bool(copy_of or has_copies)) for pk, digest, copy_of, has_copies in rows}


def _what_closing_did(before: Mapping[int, _Posted], after: Mapping[int, _Posted]) -> ClosingEffect:
    arrived, left = after.keys() - before.keys(), before.keys() - after.keys()
    corrected = {pk for pk in before.keys() & after.keys() if before[pk].digest != after[pk].digest}
    counted_once = {pk for pk in arrived if after[pk].shared}
    left_to_copies = {pk for pk in left if before[pk].shared}
    return ClosingEffect(
        posted=len(arrived - counted_once),
        corrected=len(corrected),
        taken_off=len(left - left_to_copies),
        counted_once=len(counted_once),
        left_to_copies=len(left_to_copies),
    )


def reopen_competition(*, competition_id: int, by: Member) -> bool:
    """Whether it was closed. Cards that had not been handed in are open again, and posted rounds stand for now."""
    require_committee(by)
    with locked_roster(competition_id, even_if_closed=True) as roster:
        competition = roster.competition
        if not competition.closed_at:
            return False
        for card in roster.every_card:
            if card.finished_at == competition.closed_at:
                card.finished_at = None
            mark_changed(card, by, Event(kind=CardEventKind.COMPETITION_REOPENED))
        competition.closed_at = None
        competition.version += 1
        competition.save()
        tell_reopened(competition, by)
        return True
