"""A competition's cards with their results worked out. These are read from the models, and never stored.

The *field* is everyone in a competition. A *gross* score is the strokes taken, and a *net* one allows for handicaps.
"""

from dataclasses import dataclass, replace
from datetime import time
from decimal import Decimal
from functools import cached_property

from handicaps.rules.layout import CoursePart
from matches.models.cards import Card
from matches.models.competitions import Competition, Entry
from matches.rules.field import FieldStanding, RoundReturn, division_of, returns_of, standings
from matches.rules.game import Pairing, Status
from matches.rules.happenings import Arrivals, Feat, HoleCounted, feats_on, holes_counted
from matches.rules.outlook import added_by_parring_in
from matches.rules.result import GolfResult, play
from matches.rules.teams import TeamPoints, match_points, team_score


class ScoredCard:
    """One version of one group's card. Each result is worked out once, when it is first asked for."""

    def __init__(self, card: Card) -> None:
        self.card = card
        # Only a board's news needs these, so they are None until `boards.read_arrivals` has read them.
        self.arrivals: Arrivals | None = None

    @cached_property
    def net(self) -> GolfResult:
        return play(self.card.game())

    @cached_property
    def gross(self) -> GolfResult:
        game = self.card.game()
        return play(replace(game, terms=replace(game.terms, allowance=0)))

    @cached_property
    def has_begun(self) -> bool:
        return any(side.thru for side in self.net.sides)

    @cached_property
    def newcomers(self) -> dict[int, Decimal | None]:
        return self.card.newcomers_handicaps()

    @cached_property
    def net_returns(self) -> dict[int, RoundReturn]:
        return self._returns(self.net)

    @cached_property
    def gross_returns(self) -> dict[int, RoundReturn]:
        return self._returns(self.gross)

    @cached_property
    def net_par_in(self) -> dict[int, int]:
        return added_by_parring_in(self.net)

    @cached_property
    def gross_par_in(self) -> dict[int, int]:
        return added_by_parring_in(self.gross)

    @cached_property
    def feats(self) -> list[Feat]:
        assert self.arrivals is not None
        return feats_on(self.net, self.arrivals)

    @cached_property
    def net_holes(self) -> list[HoleCounted]:
        assert self.arrivals is not None
        return holes_counted(self.net, self.arrivals)

    @cached_property
    def gross_holes(self) -> list[HoleCounted]:
        assert self.arrivals is not None
        return holes_counted(self.gross, self.arrivals)

    def _returns(self, result: GolfResult) -> dict[int, RoundReturn]:
        """A player who should have a partner and has none makes no return, unless it is a better-ball."""
        returns = returns_of(result)
        if self.card.pairing in (Pairing.SINGLES, Pairing.BETTERBALL):
            return returns
        players_sides = [player.side for player in self.card.group]
        for side, each in returns.items():
            if players_sides.count(side) == 1 and each.thru and not each.status:
                returns[side] = each._replace(status=Status.NO_RETURN)
        return returns


@dataclass(frozen=True)
class FieldScores:
    """`sides` has each side's entries, by its number. `rounds` has each round's cards, in order."""

    competition: Competition
    sides: dict[int, list[Entry]]
    rounds: list[list[ScoredCard]]

    @property
    def counting(self) -> list[list[ScoredCard]]:
        """`rounds`, with no cards in any that was abandoned."""
        stages = self.competition.rounds
        return [[] if stage.abandoned else cards for stage, cards in zip(stages, self.rounds, strict=True)]

    @property
    def counting_cards(self) -> list[ScoredCard]:
        return [scored for cards in self.counting for scored in cards]

    @cached_property
    def rounds_begun(self) -> list[int]:
        """The indexes of the rounds that count, and in which anybody has a score."""
        return [index for index, cards in enumerate(self.counting) if any(scored.has_begun for scored in cards)]

    @property
    def first_round(self) -> int:
        """The index of the first that was not abandoned, if there is one."""
        return next((index for index, stage in enumerate(self.competition.rounds) if not stage.abandoned), 0)

    @property
    def latest_round(self) -> int:
        """The index of the last round that has begun, or else of the first."""
        return self.rounds_begun[-1] if self.rounds_begun else self.first_round

    @property
    def all_scores_are_in(self) -> bool:
        """Whether every round that counts has been drawn, and none of their cards is waiting for a score."""
        to_play = [
            cards for stage, cards in zip(self.competition.rounds, self.rounds, strict=True) if not stage.abandoned
        ]
        cards = self.counting_cards
        return bool(cards) and all(to_play) and all(each.card.finished_at or each.net.complete for each in cards)

    def returns(self, *, gross: bool = False) -> list[dict[int, RoundReturn]]:
        """For each round, every side's return."""
        rounds = []
        for cards in self.counting:
            returns: dict[int, RoundReturn] = {}
            for scored in cards:
                returns |= scored.gross_returns if gross else scored.net_returns
            rounds.append(returns)
        return rounds

    def division(self, side: int) -> int:
        handicaps = [self._first_handicap(entry) or Decimal(0) for entry in self.sides[side]]
        return division_of(handicaps, self.competition.tops)

    def _first_handicap(self, entry: Entry) -> Decimal | None:
        if entry.handicap is not None:
            return self.competition.plays_off(entry.handicap)
        given = (scored.newcomers.get(entry.number) for scored in self.counting_cards)
        return next((handicap for handicap in given if handicap is not None), None)

    def tee_times(self, round_index: int) -> dict[int, time | None]:
        """By side, in the order of the groups."""
        cards = [scored.card for scored in self.rounds[round_index]]
        return {player.side: card.tee_time for card in cards for player in card.group}

    def first_hole(self, round_index: int) -> int:
        """The number of the first hole on that round's cards, which is 10 for a back nine."""
        return CoursePart(self.competition.rounds[round_index].part).first_hole

    def standings(self, *, gross: bool = False, division: int = 0) -> list[FieldStanding]:
        """Division 0 is everyone. Those yet to start are in the order that they go out."""
        in_starting_order = dict.fromkeys([*self.tee_times(self.first_round), *self.sides])
        sides = [side for side in in_starting_order if side in self.sides]
        if division:
            sides = [side for side in sides if self.division(side) == division]
        return standings(sides, self.returns(gross=gross), closed=self.competition.closed_at is not None)

    def team_score(self) -> TeamPoints:
        """Only for cards that are matches."""
        return team_score([match_points(scored.net) for scored in self.counting_cards])
