"""How a tie on a board was split: briefly for its row, and with the figures for the working.

`matches/rules/ranking.py` explains countback and its stretches.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from handicaps.working.steps import figure
from matches.models.field_scores import FieldScores
from matches.models.sides import names_of
from matches.rules.field import FieldStanding, score_as_counted
from matches.rules.formats import Format
from matches.rules.ranking import ScoreToRank, deciding_stretch, stretches
from matches.working.placings import placing_in_words
from matches.working.play import score_in_words


class TieLine(NamedTuple):
    """One side's figures, with one for each of the table's `headings`."""

    place: str
    name: str
    figures: list[str]
    is_asked_about: bool


class TieTable(NamedTuple):
    """`sums` show how the figures of the side that was asked about were reached, where a handicap comes off them."""

    score: str
    headings: list[str]
    lines: list[TieLine]
    sums: list[str]


def stretch_heading(stretch: range, holes: int, first_hole: int) -> str:
    if stretch.stop == holes:
        return {9: _("Last nine"), 6: _("Last six"), 3: _("Last three"), 1: _("Last hole")}[len(stretch)]
    if len(stretch) == 1:
        return _("Hole %(number)s") % {"number": stretch[0] + first_hole}
    return _("Holes %(first)s to %(last)s") % {"first": stretch[0] + first_hole, "last": stretch[-1] + first_hole}


def better_over(stretch: range | None, holes: int, first_hole: int) -> str:
    """Why a side is placed above the next one with its score. With no stretch, its whole last round was better."""
    if stretch is None:
        # Translators: golf. This and the next few stand under a name on a leaderboard, and say how a tie was won.
        return _("better last round")
    if stretch.stop == holes:
        by_length = {9: _("better last nine"), 6: _("better last six"), 3: _("better last three")}
        return by_length.get(len(stretch)) or _("better last hole")
    if len(stretch) == 1:
        return _("better on hole %(number)s") % {"number": stretch[0] + first_hole}
    numbers = {"first": stretch[0] + first_hole, "last": stretch[-1] + first_hole}
    return _("better on holes %(first)s to %(last)s") % numbers


def figure_over(format: Format, card: ScoreToRank, stretch: range) -> str:
    return _plain(card.over(stretch) if format.counts_strokes else -card.over(stretch))


def _plain(value: Fraction) -> str:
    return figure(value).removesuffix(".0")


def tie_table(field: FieldScores, side: int, *, gross: bool, division: int) -> TieTable | None:
    """Everyone who has this side's score, as far as the stretch that split the last of them. None with no such tie."""
    placed = [each for each in field.standings(gross=gross, division=division) if each.place]
    own = next((each for each in placed if each.side == side), None)
    tied = [each for each in placed if own and each.score == own.score]
    last_round = field.returns(gross=gross)[field.latest_round]
    returns = [last_round.get(each.side) for each in tied]
    cards = [each.entrant for each in returns if each and each.is_complete]
    if len(tied) < 2 or len(cards) < len(tied):
        return None

    format, holes = Format(field.competition.format), len(cards[0].holes)
    first_hole = field.first_hole(field.latest_round)
    compared = _stretches_compared(cards)
    headings = [stretch_heading(stretch, holes, first_hole) for stretch in compared]
    lines = [
        _tie_line(field, standing, card, compared, is_asked_about=standing is own)
        for standing, card in zip(tied, cards, strict=True)
    ]
    own_card = last_round[side].entrant
    sums = [_sum(own_card, stretch, heading) for stretch, heading in zip(compared, headings, strict=True)]
    return TieTable(
        score=score_in_words(format, score_as_counted(format, tied[0].score)),
        headings=[_("Last round"), *headings] if len(field.rounds_begun) > 1 else headings,
        lines=lines,
        sums=sums if own_card.handicap else [],
    )


def _stretches_compared(cards: Sequence[ScoreToRank]) -> Sequence[range]:
    """`cards` are in the order of their places. Cards that stay level have been compared over every stretch."""
    every = stretches(len(cards[0].holes))
    needed = 0
    for better, worse in pairwise(cards):
        if better.score == worse.score:
            deciding = deciding_stretch(better, worse)
            needed = max(needed, every.index(deciding) + 1 if deciding else len(every))
    return every[:needed]


def _tie_line(
    field: FieldScores, standing: FieldStanding, card: ScoreToRank, compared: Sequence[range], *, is_asked_about: bool
) -> TieLine:
    assert standing.place
    format = Format(field.competition.format)
    figures = [figure_over(format, card, stretch) for stretch in compared]
    if len(field.rounds_begun) > 1:
        figures.insert(0, score_in_words(format, score_as_counted(format, card.score)))
    return TieLine(placing_in_words(standing.place), names_of(field.sides[standing.side]), figures, is_asked_about)


def _sum(card: ScoreToRank, stretch: range, heading: str) -> str:
    values = {
        "stretch": heading,
        "gross": sum(card.holes[slot] for slot in stretch),
        "share": Fraction(len(stretch), len(card.holes)),
        "strokes": abs(card.handicap),
        "net": _plain(card.over(stretch)),
    }
    if card.handicap < 0:
        return _("%(stretch)s: %(gross)s + %(share)s of %(strokes)s = %(net)s") % values
    return _("%(stretch)s: %(gross)s − %(share)s of %(strokes)s = %(net)s") % values
