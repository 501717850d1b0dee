"""What a card's pages say about each player's round and their handicap record."""

from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext as _

from clubhouse.wording.steps import Step
from handicaps.models import Round
from handicaps.rules.four_ball import FourBallScore
from handicaps.rules.scoring import Hold
from handicaps.services.records import club_system
from handicaps.views.playing_off import forecast_for
from handicaps.working.four_ball import four_ball_steps, four_ball_verdict
from handicaps.working.markers import HOLD_REASONS
from handicaps.working.rounds import reason_not_counted
from matches.models import Card, Player
from matches.services.access import Scorer
from matches.services.four_balls import four_ball_score
from matches.services.posting import already_on_record, round_from, why_no_round
from matches.views.same_round import SameRoundQuestion, question_for


@dataclass(frozen=True)
class RoundFate:
    """What has become of a player's round. `words` follow their name and a colon, and link to any `url`."""

    words: str
    url: str = ""
    note: str = ""


@dataclass(frozen=True)
class PlayerRound:
    """`caution` says why a round that can be stored will not move the handicap.

    `question` is about a round that the record has already. `counts_as` is the one that counts for a stored copy.
    `four_ball` is the working, where only an exceptional four-ball score counts.
    """

    player: Player
    why_not: str
    caution: str
    may_store: bool
    stored: Round | None
    question: SameRoundQuestion | None = None
    counts_as: Round | None = None
    is_viewers_own: bool = False
    four_ball: FourBallScore | None = None

    @property
    def why_exceptional(self) -> str:
        return four_ball_verdict(self.four_ball) if self.four_ball and not self.why_not else ""

    @property
    def four_ball_steps(self) -> list[Step]:
        return list(four_ball_steps(self.four_ball)) if self.four_ball else []

    @property
    def may_answer(self) -> bool:
        """Whether the viewer is offered a button to confirm the round, or to store it."""
        could_be_stored = not self.why_not and not self.player.round_digest
        return self.may_store and (self.player.awaiting_confirmation or could_be_stored)

    @property
    def fate(self) -> RoundFate:
        if self.question and self.question.on_record.leaves_nothing_to_store:
            return RoundFate(_("the round is on the record already."), self.question.url, self.question.origin)
        if self.player.awaiting_confirmation:
            return RoundFate(self._what_is_waiting())
        if self.stored and not self.stored.deleted_at:
            note = self.caution or (str(HOLD_REASONS[Hold(self.stored.hold)]) if self.stored.hold else "")
            return RoundFate(_("the round is stored."), self.stored.get_absolute_url(), note)
        if self.counts_as:
            note = _("It was also recorded another way, and that record is the one that counts.")
            return RoundFate(_("the round is stored, and counts once."), self.counts_as.get_absolute_url(), note)
        if self.player.round_digest:
            return RoundFate(_("the round was stored, and has since been deleted."))
        return RoundFate(_("not stored."), note=self.why_not)

    def _what_is_waiting(self) -> str:
        if not self.player.round_digest:
            if self.is_viewers_own:
                return _("the round is waiting for you to confirm it.")
            return _("the round is waiting for them or the committee to confirm it.")
        if self.why_not or not self.player.round_wanted:
            if self.is_viewers_own:
                return _("taking the round off the record is waiting for you to confirm it.")
            return _("taking the round off the record is waiting for them or the committee to confirm it.")
        if self.is_viewers_own:
            return _("the corrected round is waiting for you to confirm it.")
        return _("the corrected round is waiting for them or the committee to confirm it.")


def round_lines(card: Card, scorer: Scorer) -> list[PlayerRound]:
    system = club_system()
    round_ids = [player.round_id for player in card.group if player.round_id]
    stored = Round.with_deleted.select_related("copy_of").in_bulk(round_ids)
    storable = [(card, player) for player in card.group if not why_no_round(card, player)]
    # Someone with only the card's link is not shown what is on a member's record.
    on_record = already_on_record(storable) if scorer.member else {}
    lines = []
    for player in card.group:
        why_not = why_no_round(card, player)
        caution = ""
        if not why_not:
            caution = reason_not_counted(system.score(round_from(card, player).played(), player.handicap), system)
        may_store = bool(
            not card.stage_id and player.member and scorer.member and scorer.member.may_act_for(player.member)
        )
        own = stored.get(player.round_id)
        question = question_for(player, on_record[player]) if player in on_record else None
        counts_as = own.copy_of if own and own.copy_of and not own.copy_of.deleted_at else None
        lines.append(
            PlayerRound(
                player=player,
                why_not=why_not,
                caution=caution,
                may_store=may_store,
                stored=own,
                question=question,
                counts_as=counts_as,
                is_viewers_own=player.member is not None and player.member == scorer.member,
                four_ball=four_ball_score(card, player) if player.member else None,
            )
        )
    return lines


def forecast_after(card: Card, scorer: Scorer, today: date) -> str:
    """What the club's own figure expects of the scorer's official index. Blank unless this card's round bears on it."""
    own = next((line for line in round_lines(card, scorer) if line.is_viewers_own), None)
    if own is None or scorer.member is None or own.why_not or own.caution:
        return ""
    if own.stored and not own.stored.deleted_at:
        return forecast_for(scorer.member, today)
    # A competition's rounds wait until it closes, so this one is counted as if it were stored.
    if card.stage_id and not own.question:
        return forecast_for(scorer.member, today, draft=round_from(card, own.player))
    return ""
