"""Whose strokes a change of the regional options would move. Nothing here writes."""

from collections import Counter
from copy import copy
from dataclasses import dataclass
from datetime import date

from clubhouse.models import Club, Member, Tee
from handicaps.models import Round
from handicaps.models.regions import sex_of
from handicaps.models.tees import layout_of
from handicaps.rules.regional_strokes import in_region, playing_handicap
from handicaps.rules.regions import RegionalOptions
from handicaps.services.playing_off import handicaps_to_play_off
from handicaps.services.records import club_system
from handicaps.services.regions import OptionsTimeline
from matches.models import Competition
from matches.services.competition.entry_strokes import cards_now, strokes_on
from matches.services.competition.many_rosters import read_rosters
from matches.services.competition.roster import Roster
from matches.services.options import GamesReached, games_reached

# How many of the latest rounds decide which tees are the club's usual ones.
_ROUNDS_LOOKED_AT = 500


@dataclass(frozen=True)
class StrokesMove:
    """`where` is a tee or a round of a competition."""

    name: str
    where: str
    before: int
    after: int

    @property
    def size(self) -> int:
        return abs(self.after - self.before)


@dataclass(frozen=True)
class OptionsEffects:
    """`members` are their strokes in a singles competition from a usual tee, off today's handicaps.

    Each list has its largest moves first.
    """

    games: GamesReached
    members: list[StrokesMove]
    competitions: dict[Competition, list[StrokesMove]]


def effects_of_options(before: OptionsTimeline, after: OptionsTimeline, day: date) -> OptionsEffects:
    """`day` is the first on which the two differ."""
    games = games_reached(before, after)
    return OptionsEffects(
        games=games,
        members=_largest_first(_members_moves(before.on(day), after.on(day))),
        competitions={
            roster.competition: _largest_first(_entrants_moves(roster, games.planned[roster.competition]))
            for roster in read_rosters(list(games.planned))
        },
    )


def _largest_first(moves: list[StrokesMove]) -> list[StrokesMove]:
    return sorted((move for move in moves if move.size), key=lambda move: -move.size)


def _entrants_moves(roster: Roster, options: RegionalOptions) -> list[StrokesMove]:
    moves = []
    for stage in roster.competition.rounds if roster.entries else []:
        where = str(stage) if roster.competition.has_several_rounds else ""
        for card in cards_now(roster, stage):
            changed = copy(card)
            changed.options = options
            before, after = strokes_on(card), strokes_on(changed)
            moves += [StrokesMove(each.name, where, before[each.position], after[each.position]) for each in card.group]
    return moves


def _members_moves(before: RegionalOptions, after: RegionalOptions) -> list[StrokesMove]:
    tees, system = _most_played_tees(), club_system()
    if not tees:
        return []
    ratings = {tee: layout_of(tee).rating for tee in tees}
    members = list(Member.objects.active().listed())
    handicaps = handicaps_to_play_off(members, Club.current().today())
    moves = []
    for member in members:
        tee = next((each for each in tees if each.gender in ("", member.gender)), tees[0])
        if standard := handicaps[member.pk].course_handicap(system, ratings[tee]):
            formula, sex = handicaps[member.pk].formula(system), sex_of(member.gender, tee)
            was, will_be = (
                playing_handicap(
                    in_region(standard, formula, each, sex), each.usual_allowance("singles_allowance"), each
                )
                for each in (before, after)
            )
            moves.append(StrokesMove(member.label, str(tee), was, will_be))
    return moves


def _most_played_tees() -> list[Tee]:
    played = Counter(Round.objects.order_by("-pk").values_list("tee", flat=True)[:_ROUNDS_LOOKED_AT])
    return sorted(Tee.objects.in_use().rated().with_card(), key=lambda tee: -played[tee.pk])
