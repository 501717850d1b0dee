"""An event's crosstable, drawn once for everyone who is watching it."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext, pgettext_lazy

from clubhouse.live.feeds import Feed, Stamp
from clubhouse.wording.figures import points, with_sign
from ratings.models import Event
from ratings.models.event_kinds import CrosstableColumns
from ratings.rules.crosstable import PlayerGame
from ratings.rules.results import BYES, RATED
from ratings.services.crosstables import Crosstable, EventResult, crosstable
from ratings.services.names import names_of
from ratings.views.common import address_pattern
from ratings.working.periods import OUTCOMES

# Past this, the games would not fit on a sheet, and the table gives only the totals.
MOST_COLUMNS = 30
# By the player's score.
LETTERS = {
    1: pgettext_lazy("one letter for a win at chess", "W"),
    0.5: pgettext_lazy("one letter for a draw at chess", "D"),
    0: pgettext_lazy("one letter for a loss at chess", "L"),
}


class RankingFigures(NamedTuple):
    points: str
    buchholz: str
    sonneborn_berger: str


class CrosstableRow(NamedTuple):
    """`number` is what the other rows call this player, and `showing` is their result in the event."""

    number: int
    name: str
    showing: EventResult
    cells: SafeString
    figures: RankingFigures
    change: str


def stamps(ids: Collection[int]) -> dict[int, Stamp]:
    """Any game on the list can move a rating in the table."""
    versions = Event.objects.filter(pk__in=ids).values_list("pk", "rating_list__version")
    return {pk: Stamp(version) for pk, version in versions}


def render(event_id: int, variant: str) -> str:
    event = Event.objects.select_related("rating_list").get(pk=event_id)
    table = crosstable(event)
    names = names_of(table.players)
    numbers = {result.placing.player: number for number, result in enumerate(table.showings, 1)}
    layout = LAYOUTS[event.behaviour.crosstable_columns](table, names, numbers)
    columns = layout.columns()
    if len(columns) > MOST_COLUMNS:
        columns = []

    def row(result: EventResult) -> CrosstableRow:
        placing = result.placing
        return CrosstableRow(
            number=numbers[placing.player],
            name=names[placing.player],
            showing=result,
            cells=layout.of(result, columns),
            figures=RankingFigures(points(placing.points), points(placing.buchholz), points(placing.sonneborn_berger)),
            change=_change(result),
        )

    context = {
        "event": event,
        "headings": [layout.heading(column) for column in columns],
        "key_to_cells": layout.key(),
        "rows": [row(result) for result in table.showings],
        "no_rating": "–" if event.rating_list.marks else _("Unrated"),
        "has_games": bool(table.games),
        "withdrawn": event.withdrawn_ids(),
    }
    return render_to_string("ratings/partials/crosstable.html", context)


def _change(result: EventResult) -> str:
    if result.change is not None:
        return with_sign(result.change, places=1)
    if result.first_rating:
        # Translators: A chess player's first rating, shown where others have a change in theirs.
        return _("New %(rating)s") % {"rating": result.first_rating}
    return "–"


FEED = Feed("crosstable", stamps, render)


class CrosstableLayout(ABC):
    """The columns of games. Their cells are built here, since a template takes a second over a large event's."""

    def __init__(self, table: Crosstable, names: dict[int, str], numbers: dict[int, int]) -> None:
        """`names` and `numbers` are the players', by their ids."""
        self.table, self.names, self.numbers = table, names, numbers
        self.address = address_pattern("chess-game")
        # These are translated once, because a large event has a thousand cells.
        self.outcomes = {score: str(outcome) for score, outcome in OUTCOMES.items()}
        self.letters = {score: str(letter) for score, letter in LETTERS.items()}
        self.titles = {
            # Translators: The outcome is a label, such as "Win" or "To play".
            "white": _("%(outcome)s with White against %(opponent)s"),
            "black": _("%(outcome)s with Black against %(opponent)s"),
        }

    @abstractmethod
    def columns(self) -> list[int]: ...

    @abstractmethod
    def heading(self, column: int) -> str: ...

    @abstractmethod
    def key(self) -> str:
        """The sentence under the table that explains its cells."""

    @abstractmethod
    def column_of(self, game: PlayerGame, player: int) -> int: ...

    @abstractmethod
    def opponent_mark(self, game: PlayerGame) -> str:
        """What a cell says of the opponent."""

    @abstractmethod
    def score_mark(self, game: PlayerGame) -> str:
        """What a cell says of a game that was played."""

    def own_column(self, player: int) -> int | None:
        """The column that is shaded in a player's row."""
        return None

    def of(self, showing: EventResult, headings: list[int]) -> SafeString:
        """A player's cells, in these columns."""
        player = showing.placing.player
        links: dict[int, list[SafeString]] = {column: [] for column in headings}
        for game in showing.placing.outings:
            column = self.column_of(game, player)
            if column in links:
                links[column].append(self._link(game, player))
        own = self.own_column(player)
        cells = (("game own" if column == own else "game", SafeString("".join(links[column]))) for column in headings)
        return format_html_join("", '<td class="{}">{}</td>', cells)

    def _link(self, game: PlayerGame, player: int) -> SafeString:
        game_id = self.table.games[game.board.number].pk
        colour, title = "", self._outcome(game)
        if game.opponent:
            colour = "white" if game.white else "black"
            title = self.titles[colour] % {"outcome": title, "opponent": self.names[game.opponent]}
        return format_html(
            '<a id="game-{game}-{player}" class="{colour}" href="{address}" title="{title}">{mark}</a>',
            game=game_id,
            player=player,
            colour=colour,
            address=self.address.format(game_id),
            title=title,
            mark=self._mark(game),
        )

    def _mark(self, game: PlayerGame) -> str:
        opponent = self.opponent_mark(game)
        if not game.decided:
            # Translators: "v" is short for versus, before the number of an opponent who is still to be played.
            return pgettext("in a crosstable", "v%(number)s") % {"number": opponent} if opponent else "·"
        if game.board.result in BYES:
            return pgettext("in a crosstable", "%(points)s bye") % {"points": points(game.points)}
        if game.unplayed:
            return f"+{opponent}" if game.points else f"−{opponent}"
        mark = self.score_mark(game) + opponent
        return mark if game.board.result in RATED else f"{mark}*"

    def _outcome(self, game: PlayerGame) -> str:
        stored = self.table.games[game.board.number]
        if not game.decided:
            return _("To confirm") if stored.is_unsettled else _("To play")
        if game.board.result in BYES:
            return stored.get_result_display()
        if game.unplayed:
            return _("Win by forfeit") if game.points else _("Loss by forfeit")
        return self.outcomes[game.points]


class ColumnForEachRound(CrosstableLayout):
    def columns(self) -> list[int]:
        return sorted(set(self.table.columns.values()))

    def heading(self, column: int) -> str:
        # Translators: "R" is short for round.
        return pgettext("in a crosstable", "R%(round)s") % {"round": column}

    def key(self) -> str:
        return _("W, D and L are a win, draw and loss against that number, and v is still to play.")

    def column_of(self, game: PlayerGame, player: int) -> int:
        return self.table.columns[game.board.number]

    def opponent_mark(self, game: PlayerGame) -> str:
        return str(self.numbers[game.opponent]) if game.opponent else ""

    def score_mark(self, game: PlayerGame) -> str:
        return self.letters[game.points]


class ColumnForEachOpponent(CrosstableLayout):
    def columns(self) -> list[int]:
        return list(self.numbers.values())

    def heading(self, column: int) -> str:
        return str(column)

    def key(self) -> str:
        return _("Each row gives that player's score against each number, and a dot is still to play.")

    def column_of(self, game: PlayerGame, player: int) -> int:
        """A bye goes in the player's own column."""
        return self.numbers[game.opponent or player]

    def opponent_mark(self, game: PlayerGame) -> str:
        return ""

    def score_mark(self, game: PlayerGame) -> str:
        return points(game.points)

    def own_column(self, player: int) -> int:
        return self.numbers[player]


LAYOUTS: dict[CrosstableColumns, type[CrosstableLayout]] = {
    CrosstableColumns.ROUNDS: ColumnForEachRound,
    CrosstableColumns.OPPONENTS: ColumnForEachOpponent,
}
