"""Closing a competition, and reopening it to correct something.

Closing publishes the result, and *posts* each player's round, which means that it goes on their handicap record. Every
round is checked with no lock held, and then one short transaction writes them all.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.background.long_work import expect_long_work
from clubhouse.database.turns import WentStale, prepare_then_write
from clubhouse.errors import Refusal
from clubhouse.models import Member
from clubhouse.services import progress
from clubhouse.services.members import require_committee
from clubhouse.wording.lists import all_of
from handicaps.models import Round
from handicaps.rules.four_ball import FourBallScore
from handicaps.rules.sameness import RoundLikeness
from handicaps.services.records import MEMBERS_AT_ONCE
from handicaps.services.round_plans import record_versions
from handicaps.services.standings import lock
from matches.models import Card, CardEventKind, Competition, Edit, Player
from matches.rules.game import Status
from matches.services.access import mark_all_changed
from matches.services.competition.closing_effect import ClosingEffect, posted_rounds, what_closing_did
from matches.services.competition.roster import Roster, lock_cards, lock_competition, read_competition
from matches.services.four_balls import four_ball_score
from matches.services.notices.competitions import tell_closed, tell_reopened
from matches.services.on_record import OnRecord
from matches.services.posting import PlayerUpdate, already_on_record, prepare_updates, save_updates, why_no_round

# Closing a field of more players' rounds than this takes a few seconds, mostly to work out their handicaps.
_MOST_ROUNDS_CLOSED_WHILE_WAITING = 250
# And so does checking more than this. A round that its player has logged too costs about ten of them.
_MOST_ROUNDS_CHECKED_WHILE_WAITING = 2000
_COST_OF_A_LOGGED_ROUND = 10
# If more members' cards or records than this change during the checking, it begins again with no lock held.
_MOST_MEMBERS_CHECKED_UNDER_LOCK = 20

_Place = tuple[Card, Player]


@dataclass(frozen=True)
class Posting:
    """A round that could go on a record. One with a `doubt` goes only if the organiser says so.

    One that is not `ready` can still become so, when scores that arrive after closing are accepted. `on_record` is
    a round that the player has already, and which may be this one. `four_ball` is the working, where only an
    exceptional four-ball score counts.
    """

    player: Player
    doubt: str
    ready: bool
    on_record: OnRecord | None = None
    four_ball: FourBallScore | None = None


def expect_to_check_rounds(competition: Competition) -> None:
    """For a page that is about to show what closing would post."""
    players = Player.objects.filter(card__stage__in=competition.rounds)
    days = [stage.played_on for stage in competition.rounds]
    logged = Round.objects.filter(member__in=players.values("member"), played_on__in=days).exclude(
        card_player__in=players
    )
    if players.count() + _COST_OF_A_LOGGED_ROUND * logged.count() > _MOST_ROUNDS_CHECKED_WHILE_WAITING:
        expect_long_work()


def postings(roster: Roster) -> list[Posting]:
    return _postings(roster.competition, _places(roster.every_card))


def _places(cards: Iterable[Card]) -> list[_Place]:
    return [(card, player) for card in cards for player in card.group]


def _postings(competition: Competition, places: Sequence[_Place]) -> list[Posting]:
    if not competition.counts_for_handicaps:
        return []
    came = [(card, player) for card, player in places if player.status != Status.NO_SHOW]
    came = [(card, player) for card, player in came if not player.layout_for_record.rating.unrated]
    ready = [(card, player) for card, player in came if not why_no_round(card, player)]
    ready_players = {player for _card, player in ready}
    on_record = already_on_record(ready)
    return [
        Posting(
            player=player,
            doubt=_("Disqualified.") if player.status == Status.DISQUALIFIED else "",
            ready=player in ready_players,
            on_record=on_record.get(player),
            four_ball=four_ball_score(card, player) if player.member_id and player.has_scores else None,
        )
        for card, player in came
    ]


def whose_rounds_come_off(roster: Roster, ready: Iterable[Posting]) -> list[Player]:
    """Those whose rounds were posted before it was reopened, and no longer count, even through another record."""
    staying = {posting.player for posting in ready}
    others = [player for _card, player in _places(roster.every_card) if player.round_id and player not in staying]
    on_record = posted_rounds(roster.competition) if others else {}
    return [player for player in others if player.round_id in on_record and not on_record[player.round_id].shared]


def rounds_with_no_rating(roster: Roster) -> int:
    """How many members' rounds a competition that counts for handicaps cannot post, for want of a rating."""
    return len(_with_no_rating(roster.competition, _places(roster.every_card)))


def _with_no_rating(competition: Competition, places: Sequence[_Place]) -> list[Player]:
    if not competition.counts_for_handicaps:
        return []
    own_ball = [player for card, player in places if not card.terms.pairing.one_ball]
    return [each for each in own_ball if each.member_id and each.has_scores and each.layout_for_record.rating.unrated]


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

    def prepare() -> _Closing | None:
        competition = read_competition(competition_id)
        if competition.closed_at:
            return None
        if Player.objects.filter(card__stage__in=competition.rounds).count() > _MOST_ROUNDS_CLOSED_WHILE_WAITING:
            expect_long_work()
        return _Closing(competition, despite_doubt, same_round or {}, by)

    return prepare_then_write(prepare, lambda closing: closing.write() if closing else None)


@dataclass(frozen=True)
class _Checked:
    """What closing will do about one player's round."""

    update: PlayerUpdate
    is_held_back: bool
    is_unrated: bool
    is_not_exceptional: bool


class _Closing:
    """Making one reads and checks everything, with no lock. Each version is read before whatever it vouches for."""

    def __init__(
        self, competition: Competition, despite_doubt: Collection[int], same_round: Mapping[int, bool], by: Member
    ) -> None:
        self.competition, self.by = competition, by
        self.despite_doubt, self.same_round = set(despite_doubt), same_round
        self.cards: dict[int, Card] = {}
        self.checked: dict[Player, _Checked] = {}
        self._read_cards(Card.objects.filter(stage__in=competition.rounds).values_list("pk", flat=True))
        members = sorted(_members_on(self.cards.values()))
        self.record_versions = record_versions(members)
        starts = range(0, len(members), MEMBERS_AT_ONCE)
        for start in progress.track(starts, _("Checking the rounds"), len(starts), _("batches")):
            self._check_rounds_of(set(members[start : start + MEMBERS_AT_ONCE]))

    def write(self) -> ClosingEffect | None:
        competition = lock_competition(self.competition.pk, even_if_closed=True)
        if competition.closed_at:
            return None
        self._catch_up_with(competition)
        competition.closed_at = timezone.now()
        competition.started_at = competition.started_at or competition.closed_at
        competition.version += 1
        competition.save()
        groups = Card.objects.filter(pk__in=[card.pk for card in self.cards.values() if card.group])
        groups.in_play().update(finished_at=competition.closed_at)
        mark_all_changed(groups, self.by, CardEventKind.COMPETITION_CLOSED)

        checked = [self.checked[player] for _card, player in self._in_order_of_play() if player.member_id]
        before = posted_rounds(competition)
        save_updates([each.update for each in checked], self.by, competition)
        tell_closed(competition, self.by)
        return replace(
            what_closing_did(before, posted_rounds(competition)),
            held_back=len([each for each in checked if each.is_held_back]),
            unrated=len([each for each in checked if each.is_unrated]),
            not_exceptional=len([each for each in checked if each.is_not_exceptional]),
        )

    def _catch_up_with(self, locked: Competition) -> None:
        """Lock the cards and the members, and check again the rounds of anyone whose card or record has changed."""
        if locked.version != self.competition.version:
            raise WentStale
        changed_cards = [
            self.cards[pk] for pk, version in lock_cards(locked).items() if version != self.cards[pk].version
        ]
        lock(self.record_versions)
        versions = record_versions(self.record_versions)
        changed = _members_on(changed_cards) | {pk for pk in versions if versions[pk] != self.record_versions[pk]}
        if len(changed) > _MOST_MEMBERS_CHECKED_UNDER_LOCK:
            raise WentStale
        if changed_cards:
            self._read_cards([card.pk for card in changed_cards])
        if _members_on(self.cards.values()) != versions.keys():
            # A merge has put another member in somebody's place.
            raise WentStale
        if changed:
            self._check_rounds_of(changed)

    def _read_cards(self, card_ids: Iterable[int]) -> None:
        stages = {stage.pk: stage for stage in self.competition.rounds}
        for card in Card.objects.with_players().filter(pk__in=card_ids):
            assert card.stage_id
            card.stage = stages[card.stage_id]
            self.cards[card.pk] = card
        _check_ready_to_close([card for card in self.cards.values() if card.group])

    def _in_order_of_play(self) -> list[_Place]:
        """Two rounds of one day take their order on a record from the order in which they are posted."""
        return _places(sorted(self.cards.values(), key=lambda card: (card.stage and card.stage.number, card.number)))

    def _check_rounds_of(self, member_ids: Collection[int]) -> None:
        """What becomes of one member's rounds never depends on another's."""
        places = [(card, player) for card, player in self._in_order_of_play() if player.member_id in member_ids]
        despite_doubt = self.despite_doubt
        possible = _postings(self.competition, places)
        allowed = [posting for posting in possible if not posting.doubt or posting.player.pk in despite_doubt]
        second_rounds = [each.player.pk for each in allowed if not each.doubt and each.player.pk in despite_doubt]
        answers = dict.fromkeys(second_rounds, False) | dict(self.same_round)
        answered = {*answers, *despite_doubt}
        held_back = _beside_an_unexplained_round(places, [each for each in allowed if each.player.pk not in answered])
        wanted = {posting.player for posting in allowed} - {posting.player for posting in held_back}
        for _card, player in places:
            player.round_wanted = player in wanted

        ready_but_held = {posting.player for posting in held_back if posting.ready}
        unrated = set(_with_no_rating(self.competition, places))
        not_exceptional = {posting.player for posting in possible if posting.four_ball and not posting.ready}
        for update in prepare_updates(places, self.by, answers):
            player = update.player
            self.checked[player] = _Checked(
                update, player in ready_but_held, player in unrated, player in not_exceptional
            )


def _members_on(cards: Iterable[Card]) -> set[int]:
    return {player.member_id for card in cards for player in card.group if player.member_id}


def _check_ready_to_close(cards: Sequence[Card]) -> None:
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


def _beside_an_unexplained_round(places: Sequence[_Place], possible: Sequence[Posting]) -> list[Posting]:
    """Those whose players logged a round on that course that day, which the card's scores do not account for.

    It may be a second round, or this one mistyped. Only a person can tell, so until one has, the card posts nothing.
    """
    days, members = {card.played_on for card, _player in places}, {player.member_id for _card, player in places}
    logged: dict[object, set[int]] = defaultdict(set)
    rounds = Round.objects.filter(member__in=members, played_on__in=days, card_player=None)
    for pk, member_id, day, course_id in rounds.values_list("pk", "member", "played_on", "tee__course"):
        logged[member_id, day, course_id].add(pk)
    have_logged = {
        player
        for card, player in places
        if logged[player.member_id, card.played_on, card.course_id].difference(player.other_rounds)
    }
    return [posting for posting in possible if posting.player in have_logged and _fits_no_logged_round(posting)]


def _fits_no_logged_round(posting: Posting) -> bool:
    """A card that is not ready has too few scores to be compared."""
    if not posting.ready:
        return True
    return posting.on_record is not None and posting.on_record.match.likeness is RoundLikeness.NONE


@transaction.atomic
def reopen_competition(*, competition_id: int, by: Member) -> bool:
    """Whether it was closed. Cards that had not been handed in are open again, and posted rounds stand for now."""
    require_committee(by)
    competition = lock_competition(competition_id, even_if_closed=True)
    if not competition.closed_at:
        return False
    cards = Card.objects.filter(pk__in=list(lock_cards(competition)))
    cards.filter(finished_at=competition.closed_at).update(finished_at=None)
    mark_all_changed(cards, by, CardEventKind.COMPETITION_REOPENED)
    competition.closed_at = None
    competition.version += 1
    competition.save()
    tell_reopened(competition, by)
    return True
