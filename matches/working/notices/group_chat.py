"""A competition's news as plain text for a group chat. It has only names, starts and scores."""

from collections.abc import Collection, Iterator, Sequence
from datetime import time

from django.utils.translation import gettext as _

from clubhouse.wording.dates import clock_time, day_name
from clubhouse.wording.lists import all_of, with_commas
from matches.models import Card, Entry, Player, Stage
from matches.models.field_scores import FieldScores
from matches.rules.field import prize_winners
from matches.rules.game import Status
from matches.working.board import division_headings, rows_for_pages
from matches.working.entries import group_name
from matches.working.notices.results import team_result_in_words
from matches.working.play import Commentary

_FEWEST_PLACES_LISTED = 3


def start_sheet_lines(stage: Stage, cards: Sequence[Card], only: Collection[int] | None = None) -> list[str]:
    """A heading, and a line for each group in the order that they go out, or for `only` those of these numbers."""
    competition = stage.competition
    when = _("%(day)s at %(course)s, %(tee)s tee") % {
        "day": day_name(stage.played_on, "weekday-no-year"),
        "course": stage.tee.course,
        "tee": stage.tee.name,
    }
    if competition.has_several_rounds:
        when = _("Round %(number)s: %(sentence)s") % {"number": stage.number, "sentence": when}
    if stage.abandoned:
        return [when, _("It is called off.")]
    names_holes = any(card.starting_hole != 1 for card in cards)
    in_order = sorted(cards, key=lambda card: (card.tee_time or time.max, card.starting_hole, card.number))
    listed = [card for card in in_order if only is None or card.number in only]
    return [when, *(_group_line(stage, card, names_hole=names_holes) for card in listed)]


def _group_line(stage: Stage, card: Card, *, names_hole: bool) -> str:
    competition = stage.competition
    start = clock_time(card.tee_time) if card.tee_time else group_name(card, competition)
    if names_hole:
        start = _("%(time)s from hole %(hole)s") % {"time": start, "hole": card.starting_hole}
    sides: dict[int, list[str]] = {}
    for player in card.group:
        if player.status not in Status.absences():
            sides.setdefault(player.side, []).append(_name_and_tee(player, stage))
    names = [" & ".join(side) for side in sides.values()]
    if competition.kind.shows_opponents and len(names) == 2:
        # Translators: "v" is short for versus.
        return f"{start} – " + _("%(one)s v %(other)s") % {"one": names[0], "other": names[1]}
    return f"{start} – {with_commas(names)}"


def _name_and_tee(player: Player, stage: Stage) -> str:
    return player.name if player.tee.name == stage.tee.name else f"{player.name} ({player.tee.name})"


def no_group_line(entries: Sequence[Entry]) -> str:
    return _("No longer in a group: %(names)s") % {"names": all_of(entries)}


def field_result_lines(field: FieldScores) -> Iterator[str]:
    """The prize winners, overall and in each division."""
    competition = field.competition
    yield from _places(field, max(competition.prizes, _FEWEST_PLACES_LISTED), division=0)
    for division, heading in enumerate(division_headings(competition.tops), 1):
        if places := _places(field, competition.prizes, division):
            yield from ["", heading, *places]


def _places(field: FieldScores, count: int, division: int) -> list[str]:
    standings = field.standings(division=division)
    rows = rows_for_pages(field, standings, gross=False)[: len(prize_winners(standings, count))]
    return [f"{row.place}. {row.name}: {row.score}" + (f" ({row.note})" if row.note else "") for row in rows]


def team_result_lines(field: FieldScores) -> Iterator[str]:
    yield team_result_in_words(field.competition, [float(each) for each in field.team_score().actual])
    yield ""
    for scored in field.counting_cards:
        one, other = (side.players for side in scored.net.sides)
        yield _("%(one)s v %(other)s") % {"one": one, "other": other} + f": {Commentary(scored.net).state()}"
