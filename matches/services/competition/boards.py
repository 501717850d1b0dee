"""Reading a competition's scores. Nothing here writes.

A board is drawn after every score, so each card's result is remembered and only a changed card is played again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, time
from decimal import Decimal
from functools import cached_property, lru_cache

from matches.models import Card, Competition, Entry
from matches.rules.field import Return, Standing, division_of, returns_of, standings
from matches.rules.game import Pairing, Status
from matches.rules.result import Result, play
from matches.services.competition.roster import sides_of, told_apart

COMPETITIONS_KEPT = 8


class Played:
    """One version of one group's card."""

    def __init__(self, card: Card) -> None:
        self.card = card

    @cached_property
    def net(self) -> Result:
        return play(self.card.game())

    @cached_property
    def gross(self) -> Result:
        game = self.card.game()
        return play(replace(game, terms=replace(game.terms, allowance=0)))

    @cached_property
    def net_returns(self) -> dict[int, Return]:
        return self._returns(self.net)

    @cached_property
    def gross_returns(self) -> dict[int, Return]:
        return self._returns(self.gross)

    def _returns(self, result: Result) -> dict[int, Return]:
        """Only in a better-ball can someone play without a partner."""
        returns, sides = returns_of(result), [player.side for player in self.card.group]
        if self.card.pairing not in (Pairing.SINGLES, Pairing.BETTERBALL):
            for side, each in returns.items():
                if sides.count(side) == 1 and each.thru and not each.status:
                    returns[side] = each._replace(status=Status.NO_RETURN)
        return returns


@dataclass(frozen=True)
class Field:
    """`rounds` has each round's groups, in order."""

    competition: Competition
    sides: dict[int, list[Entry]]
    rounds: list[list[Played]]

    def returns(self, *, gross: bool = False) -> list[dict[int, Return]]:
        return [
            {side: each for one in groups for side, each in (one.gross_returns if gross else one.net_returns).items()}
            for groups in self.counting
        ]

    @property
    def counting(self) -> list[list[Played]]:
        """`rounds`, with no groups in any that was abandoned."""
        return [
            [] if stage.abandoned else each for stage, each in zip(self.competition.rounds, self.rounds, strict=True)
        ]

    def division(self, side: int) -> int:
        handicaps = [self.competition.plays_off(each.handicap) or Decimal(0) for each in self.sides[side]]
        return division_of(handicaps, self.competition.tops)

    def tee_times(self, round_index: int) -> dict[int, time | None]:
        return {player.side: each.card.tee_time for each in self.rounds[round_index] for player in each.card.group}

    def standings(self, *, gross: bool = False, division: int = 0) -> list[Standing]:
        """Those yet to start are in the order that they go out."""
        sides = dict.fromkeys([*self.tee_times(0), *self.sides])
        chosen = [side for side in sides if side in self.sides and division in (0, division and self.division(side))]
        return standings(chosen, self.returns(gross=gross), closed=self.competition.closed_at is not None)


@dataclass
class _Kept:
    sides: dict[int, list[Entry]]
    cards: dict[tuple[int, int], Played] = field(default_factory=dict)


@lru_cache(maxsize=COMPETITIONS_KEPT)
def _kept(competition: Competition, created_at: datetime, version: int) -> _Kept:
    """Scores leave the competition's own version alone, and anything else starts afresh."""
    return _Kept(sides_of(told_apart(competition)))


def read_field(competition: Competition) -> Field:
    kept = _kept(competition, competition.created_at, competition.version)
    played = _played(competition, kept)
    rounds = [[each for each in played if each.card.stage_id == stage.pk] for stage in competition.rounds]
    return Field(competition, kept.sides, rounds)


def _played(competition: Competition, kept: _Kept) -> Sequence[Played]:
    listed = Card.objects.filter(stage__in=competition.rounds).order_by("number")
    latest, known = list(listed.values_list("pk", "version")), kept.cards
    stale = [pk for pk, version in latest if (pk, version) not in known]
    fresh = Card.objects.with_players().in_bulk(stale) if stale else {}
    kept.cards = now = {
        key: known.get(key) or Played(fresh[key[0]]) for key in latest if key in known or key[0] in fresh
    }
    return [each for each in now.values() if each.card.group]
