"""A competition in which every side plays the course, and all of them are ranked by score."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from random import Random
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from clubhouse.errors import Refusal
from clubhouse.forms.fields import whole_number
from clubhouse.models import Notice
from clubhouse.registry.notices import Facts
from clubhouse.rules.golf import show_handicap
from clubhouse.wording.lists import all_of
from matches.competition_kinds.base import CompetitionKind
from matches.models import Card, Competition, Entry, Stage
from matches.models.competitions import ALONE
from matches.models.field_scores import FieldScores
from matches.models.sides import names_of, sides_of
from matches.rules.draw import balanced, spread
from matches.rules.field import score_as_counted
from matches.rules.formats import NET_DOUBLE_BOGEY, Format
from matches.rules.game import Pairing, Status
from matches.services.competition.boards import read_field
from matches.services.competition.entries import free_pair, set_pairs
from matches.services.competition.groups import Draw, Order, players_in_order, sides_in_order
from matches.services.competition.roster import Roster
from matches.working.board import BoardRow, rows_for_pages, rows_of
from matches.working.entries import MOST_NAMED
from matches.working.formats import FORMATS
from matches.working.news import news_of_field
from matches.working.notices.group_chat import field_result_lines
from matches.working.notices.results import place_in_field_in_words, places_in_field
from matches.working.outlook import outlooks, where_a_side_came
from matches.working.terms import terms_in_words
from matches.working.wide_board import hole_headings, wide_cells

# A side with no return cannot be placed either, but its players are still there to play.
_OUT_FOR_GOOD = (Status.WITHDRAWN, Status.DISQUALIFIED, Status.NO_SHOW)


class RankedField(CompetitionKind):
    # Setting it up

    each_round_has_its_pairing = False

    def is_played_as(self, format: str) -> bool:
        return True

    def format_choices(self) -> list[tuple[str, str]]:
        return [(each.value, str(words.name)) for each, words in FORMATS.items() if not each.head_to_head]

    def own_terms(self, answers: Mapping[str, Any]) -> dict[str, Any]:
        # The choice of a scramble also holds the size of its teams, as in "scramble-4".
        pairing, _dash, team_size = (answers["pairing"] or Pairing.SINGLES).partition("-")
        usual_size = 1 if pairing == Pairing.SINGLES else 2
        return {
            "pairing": pairing,
            "side_size": int(team_size or usual_size),
            "cap": answers["cap"] or NET_DOUBLE_BOGEY,
            "division_tops": [str(top) for top in answers["divisions"]],
            "prizes": answers["prizes"] or 1,
        }

    def in_words(self, competition: Competition) -> str:
        terms, limit = terms_in_words(competition.terms, competition.side_size), competition.handicap_limit
        if limit is None:
            return terms
        # Translators: the limit is the highest handicap that counts. A higher one is brought down to it.
        return _("%(terms)s · Handicap limit %(limit)s") % {"terms": terms, "limit": show_handicap(limit)}

    def new_terms_in_words(self, was: Competition, now: Competition) -> str:
        # Terms can differ in ways that make no difference to play, such as a cap that the format does not use.
        terms = terms_in_words(now.terms, now.side_size)
        if terms == terms_in_words(was.terms, was.side_size):
            return ""
        return _("The terms are now %(terms)s.") % {"terms": terms}

    # Entries and sides

    sides_heading = gettext_lazy("Team")
    sides_help = gettext_lazy("Give partners the same team number. The draw finds partners for anyone left blank.")
    save_sides_label = gettext_lazy("Save the partners")

    def has_partners(self, competition: Competition) -> bool:
        return competition.side_size > 1

    def side_size(self, competition: Competition, stage: Stage) -> int:
        return competition.side_size

    def side_of(self, entry: Entry) -> int:
        return entry.side

    def side_field(self, competition: Competition, entry: Entry) -> forms.Field | None:
        if not competition.has_partners:
            return None
        label = _("%(name)s's team number") % {"name": entry}
        field = whole_number(label, min_value=1, max_value=ALONE - 1, initial=entry.pair)
        field.widget.attrs["class"] = "form-control"
        return field

    def set_sides(self, roster: Roster, choices: Mapping[int, int | None]) -> None:
        set_pairs(roster, choices)

    # The draw

    has_reserves = False

    def draw_orders(self, stage: Stage) -> list[Order]:
        return [order for order in Order if order is not Order.SCORE or stage.number > 1]

    def smallest_group(self, competition: Competition, stage: Stage) -> int:
        return competition.side_size

    def left_out_of_draw(self, roster: Roster, stage: Stage) -> dict[Entry, Status]:
        """A side that can play on without one of its players stays whole."""
        if stage.number == 1:
            return {}
        sides_out: dict[int, Status] = {}
        for returns in read_field(roster.competition).returns()[: stage.number - 1]:
            sides_out |= {side: each.status for side, each in returns.items() if each.status in _OUT_FOR_GOOD}
        return {entry: sides_out[entry.side] for entry in roster.entries.values() if entry.side in sides_out}

    def draw_groups(
        self, roster: Roster, stage: Stage, playing: Sequence[Entry], draw: Draw, chance: Random
    ) -> list[list[Entry]]:
        competition = roster.competition
        if competition.has_partners and not any(roster.has_scores(each) for each in competition.rounds):
            _find_partners(roster, playing, draw.order, chance)
        sides = sides_in_order(list(sides_of(playing).values()), draw.order, chance)
        if draw.order is Order.SCORE:
            sides = _leaders_last(sides, read_field(competition))
        sides_per_group = max(1, draw.group_size // competition.side_size)
        return [[entry for side in group for entry in side] for group in spread(sides, sides_per_group)]

    # Cards and play

    stored_group_word = "group"
    letters_shared_starts = True
    status_carries_to_later_rounds = True
    hand_in_label = gettext_lazy("The card is finished, so a blank counts as picked up")

    def complete_cards(self, roster: Roster, stage: Stage, cards: Sequence[Card]) -> None:
        """The whole field is measured against one par: that of the tee with the lowest that anyone is playing."""
        drawn = sorted(number for number in roster.seats[stage.number] if number in roster.entries)
        pars = min((roster.players[stage.number][number].pars for number in drawn), key=sum)
        for card in cards:
            card.field_pars = list(pars)

    def closing_early_warning(self, competition: Competition) -> str:
        if competition.has_several_rounds:
            return _("A blank hole will count as picked up, and missing a round that others played as no return.")
        return _("A blank hole will count as picked up, and an empty line as a no-show.")

    # The result

    board_template = "matches/competition/partials/field_board.html"
    has_wide_board = True
    has_prizes = True
    shows_opponents = False
    standings_can_be_kept = True

    def has_gross_result(self, competition: Competition) -> bool:
        return not competition.is_scratch

    def board_context(self, field: FieldScores, *, gross: bool, division: int, wide: bool = False) -> dict[str, Any]:
        standings = field.standings(gross=gross, division=division)
        outlook_by_side = outlooks(field, standings, gross=gross)
        cells_by_side = wide_cells(field, gross=gross) if wide else {}
        rows = []
        for standing, row in zip(standings, rows_for_pages(field, standings, gross=gross), strict=True):
            # A template finds a key much sooner than an attribute, and this one is drawn after every score.
            cells = cells_by_side[standing.side]._asdict() if wide else None
            rows.append(row._asdict() | {"outlook": outlook_by_side.get(standing.side), "wide": cells})
        return {
            "rows": rows,
            "news": news_of_field(field, standings, gross=gross),
            "holes": hole_headings(field) if wide else [],
            "round": field.latest_round + 1,
            "division": division,
            "is_gross": gross or field.competition.is_scratch,
        }

    def own_line(self, field: FieldScores, entry: Entry, *, gross: bool, division: int) -> str:
        if entry.side not in field.sides:
            return ""
        if field.competition.closed_at:
            return where_a_side_came(field, entry.side, gross=gross)
        return outlooks(field, field.standings(gross=gross, division=division), gross=gross).get(entry.side, "")

    def standings_rows(self, field: FieldScores) -> Iterator[Mapping[str, object]]:
        """A row for each side."""
        format = Format(field.competition.format)
        for standing, row in zip(field.standings(), rows_of(field), strict=True):
            yield {
                "position": str(standing.place or ""),
                "players": names_of(field.sides[standing.side]),
                "division": field.division(standing.side) if field.competition.tops else None,
                "holes": standing.thru,
                "score": score_as_counted(format, standing.score) if standing.place else None,
                "status": standing.status.value,
                "note": row.note,
            }

    def result_changes(self, before: FieldScores, after: FieldScores) -> Iterator[str]:
        if _hole_scores(before) != _hole_scores(after):
            # A score came in from the course meanwhile, which is not the organiser's doing.
            return
        earlier, later = _placed_rows(before), _placed_rows(after)
        changed = [side for side, row in later.items() if side in earlier and earlier[side].score != row.score]
        if len(changed) > MOST_NAMED:
            yield ngettext(
                "%(count)s score on the board changed.", "%(count)s scores on the board changed.", len(changed)
            ) % {"count": len(changed)}
        else:
            for side in changed:
                values = {"name": later[side].name, "was": earlier[side].score, "now": later[side].score}
                yield _("The score of %(name)s goes from %(was)s to %(now)s.") % values
        leaders = _leaders(after)
        if 0 < len(leaders) <= MOST_NAMED and set(leaders) != set(_leaders(before)):
            yield _("Now in the lead: %(names)s.") % {"names": all_of(later[side].name for side in leaders)}

    def results_to_tell(self, field: FieldScores) -> Mapping[int, Facts]:
        return places_in_field(field)

    def result_in_words(self, notice: Notice) -> tuple[str, str]:
        return place_in_field_in_words(notice)

    def result_for_chat(self, field: FieldScores) -> Iterator[str]:
        return field_result_lines(field)

    # What the players on one card are called

    group_heading = pgettext_lazy("golfers who play together", "Group")
    groups_heading = pgettext_lazy("golfers who play together", "Groups")
    numbered_group = gettext_lazy("Group %(number)s")
    groups_heading_for_round = gettext_lazy("Groups for round %(number)s")
    card_title = gettext_lazy("%(competition)s, group %(number)s")
    card_title_with_round = gettext_lazy("%(competition)s, round %(round)s, group %(number)s")
    now_in_group = gettext_lazy("%(name)s is now in group %(number)s.")
    undrawn_heading = gettext_lazy("Not in a group")
    new_group_label = gettext_lazy("New group")
    no_group_label = gettext_lazy("No group")

    def groups_counted(self, count: int) -> str:
        return ngettext("%(count)s group.", "%(count)s groups.", count) % {"count": count}

    def draw_made(self, count: int) -> str:
        words = ngettext("The draw is made, with %(count)s group.", "The draw is made, with %(count)s groups.", count)
        return words % {"count": count}

    def player_heading(self, entry: Entry, cards: int) -> str:
        return _("%(name)s's card") % {"name": entry}


def _find_partners(roster: Roster, playing: Sequence[Entry], order: Order, chance: Random) -> None:
    size = roster.competition.side_size
    alone = players_in_order([side[0] for side in sides_of(playing).values() if len(side) == 1], order, chance)
    new_sides = balanced(alone, ceil(len(alone) / size)) if order is Order.HANDICAP else spread(alone, size)
    for side in new_sides:
        if len(side) == 1 and roster.competition.needs_partners:
            words = _("%(name)s would be left without a partner. Add a player, or take one out.")
            raise Refusal(words % {"name": side[0]})
        pair = free_pair(roster) if len(side) > 1 else None
        set_pairs(roster, {entry.number: pair for entry in side})


def _leaders_last(sides: Sequence[Sequence[Entry]], field: FieldScores) -> list[Sequence[Entry]]:
    """Anyone who is out of the competition is left out."""
    best_first = [standing.side for standing in field.standings() if not standing.status]
    ranks = {entry.number: rank for rank, side in enumerate(best_first) for entry in field.sides[side]}
    return sorted((side for side in sides if side[0].number in ranks), key=lambda side: -ranks[side[0].number])


# A side is known by its entries' numbers, which stay the same when the organiser gives a pair another number.
_EntryNumbers = tuple[int, ...]


def _entry_numbers(field: FieldScores, side: int) -> _EntryNumbers:
    return tuple(entry.number for entry in field.sides[side])


def _placed_rows(field: FieldScores) -> dict[_EntryNumbers, BoardRow]:
    return {
        _entry_numbers(field, standing.side): row
        for standing, row in zip(field.standings(), rows_of(field), strict=True)
        if standing.place
    }


def _leaders(field: FieldScores) -> list[_EntryNumbers]:
    return [_entry_numbers(field, each.side) for each in field.standings() if each.place and each.place.number == 1]


def _hole_scores(field: FieldScores) -> dict[int, list[int | None]]:
    cards = (scored.card for groups in field.rounds for scored in groups)
    return {player.pk: player.scores for card in cards for player in card.group if player.has_scores}
