"""Which of a competition's scores have still to be keyed into the national system, and ticking them off.

A score is what the card would put on the player's handicap record here. Nothing that changes a card need know of the
ticks, since each tick keeps the score that it was for.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.models import Member
from clubhouse.services.members import require_committee
from clubhouse.submissions.stale_edits import fingerprint
from handicaps.models import Round
from handicaps.rules.regions import UnfinishedHole
from matches.models import Card, Competition, NationalPosting, Player
from matches.rules.game import Status, at
from matches.services.competition.roster import Roster, lock_competition, read_competition
from matches.services.likely_scores import keep_rounds_likely_scores
from matches.services.posting import round_from, why_no_round

_TOKEN_DIGEST_LENGTH = 12
_NATIONAL_COURSE_LENGTHS = (9, 18)


class PostingState(StrEnum):
    """The values are those of the export."""

    TO_POST = "to post"
    POST_AGAIN = "post again"
    TAKE_OUT = "take out"
    POSTED = "posted"
    TAKEN_OUT = "taken out"
    NOT_FOR_POSTING = "not for posting"


@dataclass(frozen=True)
class ScoreToPost:
    """One player's round of a competition. It has either a `round` or a reason `why_not`. `tick` is its latest."""

    card: Card
    player: Player
    round: Round | None
    why_not: str
    tick: NationalPosting | None

    @cached_property
    def figures(self) -> dict[str, Any] | None:
        """What is keyed in. Ticks store this, so nothing may be added to it for a round that has one already.

        The adjusted score is not here, because the national system works out its own from the holes.
        """
        if self.round is None:
            return None
        return {
            "date": self.round.played_on.isoformat(),
            "tee": self.round.tee_id,
            "part": self.round.part,
            "rating": f"{self.round.layout.rating.rating:.2f}",
            "slope": self.round.slope,
            "scores": list(self.round.scores),
            "likely_scores": list(self.round.likely_scores or ()),
            "total": self.round.total,
        }

    @cached_property
    def state(self) -> PostingState:
        keyed_in = self.tick.score if self.tick else None
        if self.figures is None:
            if keyed_in:
                return PostingState.TAKE_OUT
            return PostingState.TAKEN_OUT if self.tick else PostingState.NOT_FOR_POSTING
        if keyed_in is None:
            return PostingState.TO_POST
        return PostingState.POSTED if keyed_in == self.figures else PostingState.POST_AGAIN

    @property
    def is_left(self) -> bool:
        return self.state in (PostingState.TO_POST, PostingState.POST_AGAIN, PostingState.TAKE_OUT)

    @property
    def token(self) -> str:
        """A form sends this back, so that nobody ticks a score other than the one that they saw."""
        return f"{self.player.pk}-{fingerprint(self.figures)[:_TOKEN_DIGEST_LENGTH]}"


@dataclass(frozen=True)
class TicksMade:
    """`changed` were not ticked, since their scores are no longer those that were seen."""

    ticked: list[ScoreToPost]
    changed: list[ScoreToPost]


def latest_ticks(competitions: Collection[Competition]) -> dict[int, NationalPosting]:
    """By the player's id."""
    ticks = NationalPosting.objects.filter(player__card__stage__competition__in=competitions).select_related("by")
    return {tick.player_id: tick for tick in ticks}


def scores_to_post(roster: Roster, ticks: Mapping[int, NationalPosting] | None = None) -> list[ScoreToPost]:
    """Every player of every round, by round and then by surname. None of them before play starts."""
    competition = roster.competition
    if not competition.started_at:
        return []
    ticks = latest_ticks([competition]) if ticks is None else ticks
    found = []
    for stage in competition.rounds:
        places = [(card, player) for card in roster.groups(stage) for player in card.group]
        for card, player in sorted(places, key=lambda place: _by_surname(place[1])):
            tick = ticks.get(player.pk)
            why_not = _why_not(competition, card, player, tick)
            found.append(ScoreToPost(card, player, None if why_not else round_from(card, player), why_not, tick))
    if competition.options.unfinished_hole is UnfinishedHole.MOST_LIKELY:
        _add_likely_scores_from_records(found)
    return found


def _add_likely_scores_from_records(scores: Sequence[ScoreToPost]) -> None:
    round_ids = [each.player.round_id for each in scores if each.player.round_id]
    stored = Round.objects.filter(likely_scores__isnull=False).in_bulk(round_ids)
    for each in scores:
        own = stored.get(each.player.round_id)
        if each.round and own and own.member_id == each.player.member_id:
            keep_rounds_likely_scores(each.card, each.player, each.round, own)


def _by_surname(player: Player) -> tuple[str, int]:
    return (player.member.surname_key if player.member else ""), player.position


def _why_not(competition: Competition, card: Card, player: Player, tick: NationalPosting | None) -> str:
    """A score need not wait for the competition to close, since a national body wants it on the day of play."""
    if not competition.counts_for_handicaps:
        return _("This competition does not count for handicaps.")
    if player.layout_for_record.rating.holes not in _NATIONAL_COURSE_LENGTHS:
        return _("The World Handicap System takes no scores from a course with this number of holes.")
    if player.status == Status.NO_SHOW:
        return _("They did not play.")
    if player.status == Status.DISQUALIFIED and not player.round_wanted:
        return _("They were disqualified. Closing the competition asks whether such a round counts.")
    has_every_hole = all(at(player.scores, slot) is not None for slot in range(player.holes))
    # Reopening a competition opens its cards again, which must not withdraw a score that has been posted.
    if player.member and not (card.finished_at or player.status or has_every_hole or tick):
        return _("Their card is not finished yet.")
    return why_no_round(card, player)


def count_left(scores: Iterable[ScoreToPost]) -> int:
    return sum(score.is_left for score in scores)


def tick_as_posted(*, competition_id: int, tokens: Sequence[str], by: Member) -> TicksMade:
    """One that somebody has ticked meanwhile stays theirs. No card is locked, so no scorer waits."""
    require_committee(by)
    seen, seen_players = set(tokens), {token.partition("-")[0] for token in tokens}
    scores = scores_to_post(Roster.read(read_competition(competition_id)))
    left = [score for score in scores if score.is_left and str(score.player.pk) in seen_players]
    with transaction.atomic():
        competition = lock_competition(competition_id, even_if_closed=True)
        ticks = latest_ticks([competition])
        present = set(Player.objects.filter(card__stage__competition=competition).values_list("pk", flat=True))
        left = [each for each in left if each.player.pk in present and ticks.get(each.player.pk) == each.tick]
        ticked = [score for score in left if score.token in seen]
        now = timezone.now()
        NationalPosting.objects.bulk_create(
            NationalPosting(player=score.player, score=score.figures, by=by, at=now) for score in ticked
        )
    return TicksMade(ticked, changed=[score for score in left if score.token not in seen])


@transaction.atomic
def take_back_ticks(*, competition_id: int, tick_ids: Collection[int], by: Member) -> int:
    """Returns how many there were. Only a player's latest can be taken back, and any earlier one then stands again."""
    require_committee(by)
    competition = lock_competition(competition_id, even_if_closed=True)
    latest = [tick.pk for tick in latest_ticks([competition]).values() if tick.pk in tick_ids]
    NationalPosting.objects.filter(pk__in=latest).delete()
    return len(latest)


def ticked_together_last(scores: Iterable[ScoreToPost]) -> list[int]:
    """The ids of the ticks that the latest press made, so that one slip of a finger takes one press to put right."""
    ticks = [score.tick for score in scores if score.tick]
    latest = max((tick.at for tick in ticks), default=None)
    return [tick.pk for tick in ticks if tick.at == latest]
