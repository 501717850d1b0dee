"""A competition's headings, and the board of a ranked field, in words."""

from collections.abc import Sequence
from datetime import time
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from clubhouse.rules.golf import show_handicap
from clubhouse.wording.dates import clock_time
from clubhouse.wording.lists import with_commas
from matches.models import Competition
from matches.models.field_scores import FieldScores
from matches.models.sides import names_of
from matches.rules.field import FieldStanding, RoundReturn, score_as_counted, ties_won
from matches.rules.formats import Format
from matches.working.countback import better_over
from matches.working.own_systems import with_own_system
from matches.working.placings import placing_in_words
from matches.working.play import STATUSES, countback_in_words, score_in_words

_NO_SCORE = "–"


class BoardRow(NamedTuple):
    """One side on the board of a ranked field."""

    # The number of its first player's entry, and any partners' with spaces between.
    entry: str
    partners: str
    place: str
    name: str
    # Each round's score, and what decided a tie.
    note: str
    # How many it has played in the latest round. Only `rows_of` gives its tee time here until then.
    holes: str
    score: str
    # Its net strokes, once every round is complete.
    total: str
    # Whether it is out of the competition.
    out: bool


def clock(at: time | None) -> str:
    return clock_time(at) if at else ""


def competition_in_words(competition: Competition) -> str:
    return with_own_system(competition.kind.in_words(competition), competition.own_system)


def division_headings(tops: Sequence[Decimal]) -> list[str]:
    if not tops:
        return []
    headings = [
        _("Division %(number)s: handicaps up to %(top)s") % {"number": number, "top": show_handicap(top)}
        for number, top in enumerate(tops, 1)
    ]
    last = _("Division %(number)s: handicaps over %(top)s") % {"number": len(tops) + 1, "top": show_handicap(tops[-1])}
    return [*headings, last]


def rows_of(field: FieldScores, *, gross: bool = False, division: int = 0) -> list[BoardRow]:
    """A row for each of `field.standings`, in the same order, with the notes that the `standings` export has."""
    writer = _RowWriter(field, gross=gross)
    return [writer.row(standing) for standing in field.standings(gross=gross, division=division)]


def rows_for_pages(field: FieldScores, standings: Sequence[FieldStanding], *, gross: bool) -> list[BoardRow]:
    """A row for each standing. A note gives a tee time, or says how a tie was won and leaves out the figures."""
    writer = _PageRowWriter(field, standings, gross=gross)
    return [writer.row(standing) for standing in standings]


class _RowWriter:
    """A board is drawn after every score, so what its rows share is worked out once."""

    between_notes = ". "

    def __init__(self, field: FieldScores, *, gross: bool) -> None:
        every_round = field.returns(gross=gross)
        begun = field.rounds_begun or [field.first_round]
        self.sides = field.sides
        self.format = Format(field.competition.format)
        self.rounds = [every_round[index] for index in begun]
        self.tee_times = field.tee_times(begun[-1])
        self.first_hole = field.first_hole(begun[-1])
        # Many rows have the same words, and translating them again for each would be slow.
        self.score = cache(self._score)
        self.clock = cache(clock)
        self.place = cache(placing_in_words)

    def row(self, standing: FieldStanding) -> BoardRow:
        first, *partners = entries = self.sides[standing.side]
        returns = [each.get(standing.side) for each in self.rounds]
        return BoardRow(
            entry=str(first.number),
            partners=" ".join(str(partner.number) for partner in partners),
            place=self.place(standing.place) if standing.place else "",
            name=names_of(entries),
            note=self._note(standing, returns),
            holes=self._holes(standing, returns[-1]),
            score=self._standing_score(standing),
            total=self._total(returns) if standing.place else "",
            out=bool(standing.status),
        )

    def _score(self, lower_is_better: int) -> str:
        return score_in_words(self.format, score_as_counted(self.format, lower_is_better))

    def _standing_score(self, standing: FieldStanding) -> str:
        if standing.status:
            return str(STATUSES[standing.status])
        return self.score(standing.score) if standing.place else _NO_SCORE

    def _round_score(self, returned: RoundReturn | None) -> str:
        if returned and returned.status:
            return str(STATUSES[returned.status])
        return self.score(returned.entrant.score) if returned and returned.thru else _NO_SCORE

    def _holes(self, standing: FieldStanding, latest: RoundReturn | None) -> str:
        if standing.status:
            return ""
        return str(latest.thru) if latest and latest.thru else self._holes_before_starting(standing)

    def _holes_before_starting(self, standing: FieldStanding) -> str:
        return self.clock(self.tee_times.get(standing.side))

    def _total(self, returns: Sequence[RoundReturn | None]) -> str:
        nets = [each.net for each in returns if each and each.is_complete and each.net]
        return str(sum(nets)) if self.format.counts_strokes and len(nets) == len(returns) else ""

    def _note(self, standing: FieldStanding, returns: Sequence[RoundReturn | None]) -> str:
        notes = []
        if len(returns) > 1 and standing.thru:
            notes.append(with_commas(self._round_score(each) for each in returns))
        if remark := self._remark(standing, returns[-1]):
            notes.append(remark)
        return self.between_notes.join(notes)

    def _remark(self, standing: FieldStanding, latest: RoundReturn | None) -> str:
        if standing.place and standing.place.stretch:
            return countback_in_words(self.format, standing.place, self.first_hole)
        # Translators: countback is how a tie is split. Here the better last round split it.
        return _("Countback: last round") if standing.last_round else ""


def _newcomers_awaiting_strokes(field: FieldScores) -> set[int]:
    """Their sides, in the latest round. Until then, a net score is really a gross one."""
    return {
        player.side
        for scored in field.counting[field.latest_round]
        if scored.newcomers and scored.card.allowance != 0 and not scored.card.finished_at
        for player in scored.card.group
        if player.position in scored.newcomers and scored.newcomers[player.position] is None
    }


class _PageRowWriter(_RowWriter):
    between_notes = " · "

    def __init__(self, field: FieldScores, standings: Sequence[FieldStanding], *, gross: bool) -> None:
        super().__init__(field, gross=gross)
        self.ties_won = ties_won(standings, self.rounds[-1])
        self.better_over = cache(better_over)
        self.tees_off = _("Tees off at %(time)s")
        self.awaiting_strokes = set() if gross else _newcomers_awaiting_strokes(field)

    def _holes_before_starting(self, standing: FieldStanding) -> str:
        return ""

    def _remark(self, standing: FieldStanding, latest: RoundReturn | None) -> str:
        if latest and standing.side in self.ties_won:
            return self.better_over(self.ties_won[standing.side], latest.holes, self.first_hole)
        tee_time = self.tee_times.get(standing.side)
        if tee_time and not standing.status and not (latest and latest.thru):
            return self.tees_off % {"time": self.clock(tee_time)}
        if standing.side in self.awaiting_strokes and not standing.status:
            return _("Newcomer: strokes come after the last hole")
        return ""
