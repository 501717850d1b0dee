"""Judging a player's four-ball, where the club counts only an exceptional score. Nothing here writes."""

from copy import copy

from django.utils.translation import gettext as _

from handicaps.rules.four_ball import FOUR_BALL_HOLES, FourBallScore, score_four_ball
from handicaps.rules.regions import FourballRounds
from handicaps.working.four_ball import four_ball_verdict
from matches.models import Card, Player
from matches.rules.four_ball import four_ball_card
from matches.rules.game import Pairing


def counts_only_if_exceptional(card: Card) -> bool:
    return card.pairing == Pairing.BETTERBALL and card.options.fourballs_count is FourballRounds.EXCEPTIONAL


def why_not_exceptional(card: Card, player: Player) -> str:
    """For a card that counts only if exceptional. Blank where this player's score is."""
    if score := four_ball_score(card, player):
        return four_ball_verdict(score) if score.adjusted is None else ""
    return _why_not_judged(card, player)


def four_ball_score(card: Card, player: Player) -> FourBallScore | None:
    """The working, whether or not it is exceptional. None where the rule does not apply to this player's round.

    It is off the tee as it was played, so correcting the tee afterwards leaves the total as it does a typed one.
    """
    if not counts_only_if_exceptional(card) or _why_not_judged(card, player):
        return None
    handicap = _without_limit(card, player).course_handicap(card.system, card.options)
    assert handicap
    return score_four_ball(four_ball_card(card.game(), str(player.position), handicap.strokes))


def _without_limit(card: Card, player: Player) -> Player:
    """A competition's highest handicap is one of its terms, as its allowance is, so it must not reach a record."""
    limit = card.competition.handicap_limit if card.competition else None
    if limit is None or player.handicap != limit or player.entry is None:
        return player
    unlimited = copy(player)
    unlimited.playing_off = player.entry.playing_off
    return unlimited


def _why_not_judged(card: Card, player: Player) -> str:
    if not card.stage_id:
        return _("This club counts a four-ball only for an exceptional score in a competition.")
    if card.terms.format.head_to_head:
        return _("A four-ball match is never an exceptional score.")
    if card.has_own_system:
        return _(
            "An exceptional four-ball score needs the usual handicaps, and this competition had a system of its own."
        )
    if player.holes != FOUR_BALL_HOLES:
        return _("An exceptional four-ball score needs a round of 18 holes.")
    if player.handicap is None:
        return _("An exceptional four-ball score needs a handicap, and this player had none.")
    return ""
