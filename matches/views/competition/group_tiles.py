"""A round's groups laid out as names to tap."""

from collections.abc import Sequence
from dataclasses import dataclass

from matches.forms.competition.regrouping import code_of
from matches.models import Card, Entry, Stage
from matches.models.sides import sides_of
from matches.services.competition.entry_handicaps import system_of
from matches.services.competition.entry_strokes import strokes_now
from matches.services.competition.regrouping import Chosen
from matches.services.competition.roster import Roster
from matches.working.handicap_sources import sources_in_field
from matches.working.terms import handicap_in_words, strokes_received_in_words


@dataclass(frozen=True)
class _NameTile:
    """`code` is what the form sends for it. `strokes` is blank where they are the team's, or not yet known."""

    entry: Entry
    code: str
    handicap: str
    strokes: str
    team: str
    status: str


@dataclass(frozen=True)
class _TeamTiles:
    """Partners, or one player with none. Where nobody has partners, a whole group is one of these with no `code`."""

    names: list[_NameTile]
    code: str = ""
    number: int | None = None
    strokes: str = ""
    has_room: bool = False


@dataclass(frozen=True)
class _GroupTiles:
    """Those who are in no group have no card."""

    card: Card | None
    heading: str
    teams: list[_TeamTiles]
    has_room: bool = False
    has_scores: bool = False


class GroupSheet:
    def __init__(self, roster: Roster, stage: Stage) -> None:
        self.roster, self.stage, self.competition = roster, stage, roster.competition
        self.figures = strokes_now(roster, stage)
        self.system = system_of(self.competition)
        self.largest_group = self.competition.kind.largest_group(self.competition, stage)
        self.smallest_side = min(map(len, sides_of(roster.entries.values()).values()), default=1)

    def handicap_sources(self) -> str:
        return sources_in_field(self.competition, list(self.roster.entries.values()))

    def undrawn(self) -> _GroupTiles | None:
        entries = sorted(self.roster.undrawn(self.stage), key=lambda entry: entry.name)
        return _GroupTiles(None, "", self._teams(entries, room=0)) if entries else None

    def groups(self) -> list[_GroupTiles]:
        return [self._group(card) for card in self.roster.groups(self.stage)]

    def _group(self, card: Card) -> _GroupTiles:
        entries = [self.roster.entries[player.position] for player in card.group]
        room = self.largest_group - len(entries)
        teams = self._teams(entries, room=room)
        # Where nobody can play alone, a team's empty places are not room for anyone else.
        short = len(teams) * self.competition.side_size - len(entries) if self.competition.needs_partners else 0
        return _GroupTiles(
            card=card,
            heading=self.competition.kind.numbered_group % {"number": card.number},
            teams=teams,
            has_room=room - short >= self.smallest_side,
            has_scores=any(player.has_scores for player in card.group),
        )

    def _teams(self, entries: Sequence[Entry], *, room: int) -> list[_TeamTiles]:
        if not self.competition.has_partners:
            return [_TeamTiles([self._name(entry) for entry in entries])]
        return [self._team(side, room=room) for side in sides_of(entries).values()]

    def _team(self, side: Sequence[Entry], *, room: int) -> _TeamTiles:
        return _TeamTiles(
            names=[self._name(entry) for entry in side],
            code=code_of(Chosen.as_now(self.roster, self.stage, side[0], with_partners=True)),
            number=side[0].pair,
            strokes=self._strokes(side[0]) if self.stage.terms.pairing.one_ball else "",
            has_room=room > 0 and len(side) < self.competition.side_size,
        )

    def _name(self, entry: Entry) -> _NameTile:
        player = self.roster.players[self.stage.number].get(entry.number)
        strokes_are_the_teams = self.competition.has_partners and self.stage.terms.pairing.one_ball
        return _NameTile(
            entry=entry,
            code=code_of(Chosen.as_now(self.roster, self.stage, entry)),
            handicap=handicap_in_words(self.figures[entry.number].handicap, self.system),
            strokes="" if strokes_are_the_teams else self._strokes(entry),
            team=self.competition.team_of(entry),
            status=player.status if player else "",
        )

    def _strokes(self, entry: Entry) -> str:
        strokes = self.figures[entry.number].strokes
        return "" if strokes is None or self.competition.is_scratch else strokes_received_in_words(strokes)
