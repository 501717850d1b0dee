"""A competition in which two teams play matches against each other, and each match is worth a point."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Notice
from clubhouse.registry.notices import Facts
from matches.competition_kinds.base import CompetitionKind
from matches.models import Card, Competition, Entry, Stage
from matches.models.field_scores import FieldScores
from matches.rules.formats import Format
from matches.rules.game import Pairing, Status, game_faults
from matches.rules.teams import AWAY, HOME, match_points
from matches.services.competition.groups import Draw, Order, players_in_order
from matches.services.competition.roster import Roster
from matches.working.news import news_of_matches
from matches.working.notices.group_chat import team_result_lines
from matches.working.notices.results import points_on_team_day, team_day_in_words
from matches.working.play import match_result_in_words
from matches.working.team_board import team_day, team_totals


class TeamDay(CompetitionKind):
    # Setting it up

    each_round_has_its_pairing = True

    def is_played_as(self, format: str) -> bool:
        return format == Format.MATCH

    def format_choices(self) -> list[tuple[str, str]]:
        return [(Format.MATCH.value, _("Team day: matches between two teams"))]

    def own_terms(self, answers: Mapping[str, Any]) -> dict[str, Any]:
        return {"team_names": [answers["home"], answers["away"]]}

    def terms_problems(self, answers: Mapping[str, Any]) -> Iterator[Problem]:
        if "home" not in answers or "away" not in answers:
            return
        home, away = answers["home"], answers["away"]
        if not home or not away or home == away:
            yield Problem(_("Give each team a name of its own."), "away" if home else "home")

    def in_words(self, competition: Competition) -> str:
        home, away = competition.team_names
        return _("Team day: %(home)s against %(away)s") % {"home": home, "away": away}

    # Entries and sides

    sides_heading = gettext_lazy("Team")
    sides_help = gettext_lazy("The draw shares out anyone who has no team.")
    save_sides_label = gettext_lazy("Save the teams")

    def has_partners(self, competition: Competition) -> bool:
        return False

    def side_size(self, competition: Competition, stage: Stage) -> int:
        return 1 if stage.pairing == Pairing.SINGLES else 2

    def side_of(self, entry: Entry) -> int:
        if entry.team is None:
            raise Refusal(_("%(name)s needs a team before they can be in a match.") % {"name": entry})
        return entry.team

    def side_field(self, competition: Competition, entry: Entry) -> forms.Field:
        return forms.TypedChoiceField(
            label=_("%(name)s's team") % {"name": entry},
            choices=[("", _("No team yet")), *enumerate(competition.team_names)],
            coerce=int,
            empty_value=None,
            required=False,
            initial=entry.team,
            widget=forms.Select({"class": "form-select"}),
        )

    def set_sides(self, roster: Roster, choices: Mapping[int, int | None]) -> None:
        for number, team in choices.items():
            roster.entries[number].team = team

    def why_entry_must_stay(self, roster: Roster, entry: Entry) -> str:
        if any(entry.number in seats for seats in roster.seats.values()):
            return _("%(name)s is in a match. The organiser must first put someone else in it.") % {"name": entry}
        return ""

    # The draw

    has_reserves = True

    def draw_orders(self, stage: Stage) -> list[Order]:
        return [order for order in Order if order is not Order.SCORE]

    def smallest_group(self, competition: Competition, stage: Stage) -> int:
        return 2 * self.side_size(competition, stage)

    def largest_group(self, competition: Competition, stage: Stage) -> int:
        return self.smallest_group(competition, stage)

    def left_out_of_draw(self, roster: Roster, stage: Stage) -> dict[Entry, Status]:
        """Only a withdrawal outlasts its match."""
        return {
            entry: Status.WITHDRAWN
            for entry in roster.entries.values()
            if roster.lasting_status(entry, stage) is Status.WITHDRAWN
        }

    def draw_groups(
        self, roster: Roster, stage: Stage, playing: Sequence[Entry], draw: Draw, chance: Random
    ) -> list[list[Entry]]:
        """Whoever is left over in the larger team is a reserve."""
        _share_between_teams(playing, draw.order, chance)
        home = players_in_order([entry for entry in playing if entry.team == HOME], draw.order, chance)
        away = players_in_order([entry for entry in playing if entry.team == AWAY], draw.order, chance)
        size = roster.side_size(stage)
        matches = min(len(home), len(away)) // size
        return [home[first : first + size] + away[first : first + size] for first in range(0, matches * size, size)]

    def cards_per_start(self, competition: Competition, stage: Stage, draw: Draw) -> int:
        """Two singles matches go out as one group of four."""
        return draw.group_size // 2 if stage.pairing == Pairing.SINGLES else 1

    # Cards and play

    stored_group_word = "match"
    letters_shared_starts = False
    # Marking a later card would give away a match that a reserve could still play.
    status_carries_to_later_rounds = False
    hand_in_label = gettext_lazy("The card is finished, so a blank counts as picked up, as far as the last hole played")

    def complete_cards(self, roster: Roster, stage: Stage, cards: Sequence[Card]) -> None:
        for card in cards:
            self._check_match(roster, stage, card)

    def _check_match(self, roster: Roster, stage: Stage, card: Card) -> None:
        balls_and_sides = [(player.ball, player.side) for player in card.group]
        if not list(game_faults(card.terms, balls_and_sides, card.group[0].holes)):
            return
        counts = Counter(player.side for player in card.group)
        home, away = roster.competition.team_names
        words = _(
            "Match %(number)s would have %(home_players)s from %(home)s and %(away_players)s from %(away)s. "
            "It needs %(needed)s from each team."
        )
        values = {
            "number": card.number,
            "home": home,
            "home_players": counts[HOME],
            "away": away,
            "away_players": counts[AWAY],
            "needed": roster.side_size(stage),
        }
        raise Refusal(words % values)

    def advice_after_withdrawal(self, roster: Roster, stage: Stage, entries: Sequence[Entry]) -> Iterator[str]:
        for later in roster.rounds_after(stage):
            for entry in entries:
                player = roster.players[later.number].get(entry.number)
                if player and not player.status and not player.has_scores:
                    values = {"name": entry, "match": roster.seats[later.number][entry.number], "round": later.number}
                    yield _("%(name)s is still in match %(match)s of round %(round)s. Put someone else in it.") % values

    def closing_early_warning(self, competition: Competition) -> str:
        return _(
            "A match that is waiting for a hole will have no result, and give no points. "
            "Choose a card to type the hole in."
        )

    # The result

    board_template = "matches/competition/partials/team_board.html"
    has_wide_board = False
    has_prizes = False
    shows_opponents = True

    def has_gross_result(self, competition: Competition) -> bool:
        return False

    def board_context(self, field: FieldScores, *, gross: bool, division: int, wide: bool = False) -> dict[str, Any]:
        score, rounds = team_day(field)
        home, away = team_totals(field.competition, score)
        return {
            "teams": [home, away],
            "home": home,
            "away": away,
            # The round that is being played comes first, and the others follow in order.
            "rounds": sorted(enumerate(rounds, 1), key=lambda each: each[0] != field.latest_round + 1),
            "news": news_of_matches(field),
            "is_drawn": any(field.rounds),
            "is_undecided": score.actual != score.projected,
        }

    def standings_rows(self, field: FieldScores) -> Iterator[Mapping[str, object]]:
        """A row for each side of each match."""
        for scored in field.counting_cards:
            result = scored.net
            won = match_points(result).actual
            for team, side, points in zip(field.competition.team_names, result.sides, won, strict=True):
                yield {
                    "date": scored.card.played_on,
                    "players": side.players,
                    "team": team,
                    "holes": side.thru,
                    "score": points,
                    "status": side.status.value,
                    "note": match_result_in_words(result.match) if result.match and points else "",
                }

    def result_changes(self, before: FieldScores, after: FieldScores) -> Iterator[str]:
        score = after.team_score()
        if score.actual != before.team_score().actual:
            home, away = team_totals(after.competition, score)
            values = {"home": home.name, "away": away.name, "home_points": home.actual, "away_points": away.actual}
            yield _("The score is now %(home)s %(home_points)s, %(away)s %(away_points)s.") % values

    def results_to_tell(self, field: FieldScores) -> Mapping[int, Facts]:
        return points_on_team_day(field)

    def result_in_words(self, notice: Notice) -> tuple[str, str]:
        return team_day_in_words(notice)

    def result_for_chat(self, field: FieldScores) -> Iterator[str]:
        return team_result_lines(field)

    # What the players on one card are called

    group_heading = pgettext_lazy("one side against another at golf", "Match")
    groups_heading = pgettext_lazy("one side against another at golf", "Matches")
    numbered_group = gettext_lazy("Match %(number)s")
    groups_heading_for_round = gettext_lazy("Matches for round %(number)s")
    card_title = gettext_lazy("%(competition)s, match %(number)s")
    card_title_with_round = gettext_lazy("%(competition)s, round %(round)s, match %(number)s")
    now_in_group = gettext_lazy("%(name)s is now in match %(number)s.")
    undrawn_heading = gettext_lazy("In reserve")
    new_group_label = gettext_lazy("New match")
    no_group_label = gettext_lazy("To reserve")

    def groups_counted(self, count: int) -> str:
        return ngettext("%(count)s match.", "%(count)s matches.", count) % {"count": count}

    def draw_made(self, count: int) -> str:
        words = ngettext("The draw is made, with %(count)s match.", "The draw is made, with %(count)s matches.", count)
        return words % {"count": count}

    def player_heading(self, entry: Entry, cards: int) -> str:
        return ngettext("%(name)s's match", "%(name)s's matches", cards) % {"name": entry}


def _share_between_teams(playing: Sequence[Entry], order: Order, chance: Random) -> None:
    """Whoever has no team joins the smaller one.

    While they are level, the teams take turns at first pick, so that a draw by handicap gives neither the better of
    every two players.
    """
    without_team = players_in_order([entry for entry in playing if entry.team is None], order, chance)
    for pick, entry in enumerate(without_team):
        sizes = Counter(each.team for each in playing)
        if sizes[HOME] == sizes[AWAY]:
            entry.team = (HOME, HOME, AWAY, AWAY)[pick % 4]
        else:
            entry.team = HOME if sizes[HOME] < sizes[AWAY] else AWAY
