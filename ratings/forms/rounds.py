"""One round of an event as a form. A *board* is one pair's place in the round.

A stored game has the fields `result_<id>` and `seen_<id>`. A blank board has `white_<n>`, `black_<n>` and `new_<n>`.
"""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.forms.fields import DayField
from clubhouse.forms.picker import id_list
from clubhouse.pages.parameters import number_in
from ratings.forms.fields import PlayerIdField, QuickSelect
from ratings.forms.games import COLOURS
from ratings.forms.same_game import SameGameForm
from ratings.models import Game
from ratings.models.games import RESULTS, players_in_words
from ratings.rules.results import BYES, MAY_BE_ALONE, UNRATED, GameResult
from ratings.services.rounds import NewResult

# There are a few more boards than pairs of players, since a bye takes a board to itself.
SPARE_BOARDS, MOST_NEW_BOARDS = 2, 80


@dataclass(frozen=True)
class StoredBoard:
    game: Game
    white: str
    black: str
    result: forms.BoundField
    seen: forms.BoundField

    @property
    def players(self) -> str:
        return players_in_words(self.white, self.black)

    def __iter__(self) -> Iterator[Any]:
        """A board was released as a tuple, so it can still be unpacked."""
        return iter((self.game, self.white, self.black, self.result, self.seen))


def result_field(label: str, offered: Sequence[str]) -> forms.ChoiceField:
    choices = [(key, RESULTS[key]) for key in offered if key != GameResult.NOT_YET]
    choices.insert(0, ("", RESULTS[GameResult.NOT_YET]))
    return forms.ChoiceField(label=label, choices=choices, required=False, widget=QuickSelect)


class EventRoundForm(SameGameForm):
    """A result for each board that the round has, and blank boards for the players who have none."""

    date = DayField(label=gettext_lazy("Played on"), help_text=gettext_lazy("For the results that you enter now."))
    redate = forms.BooleanField(label=gettext_lazy("Move the round's earlier results to this date too"), required=False)

    def __init__(
        self, data: Any, games: Sequence[Game], names: Mapping[int, str], withdrawn: set[int], day: datetime.date
    ) -> None:
        super().__init__(data, initial={"date": day})
        self.games, self.names = games, names
        for game in games:
            self._add_stored_board(game)

        taken = withdrawn | {each for game in games for each in (game.white_id, game.black_id)}
        self.free = {member: name for member, name in names.items() if member not in taken}
        sent = [number_in(name.removeprefix("white_")) or 0 for name in self.data if name.startswith("white_")]
        wanted = max([min(len(self.free), len(self.free) // 2 + SPARE_BOARDS), *sent])
        self.blanks = range(1, min(wanted, MOST_NEW_BOARDS) + 1)
        # Another organiser may have paired these players since the form was drawn.
        on_offer = names if self.is_bound else self.free
        for n in self.blanks:
            self._add_blank_board(n, on_offer)

    def _add_stored_board(self, game: Game) -> None:
        white = self.names[game.white_id]
        if game.black_id:
            label = _("%(white)s against %(black)s") % {"white": white, "black": self.names[game.black_id]}
            offered = [result for result in RESULTS if result not in BYES]
        else:
            label = _("%(white)s against nobody") % {"white": white}
            offered = list(MAY_BE_ALONE)
        result, seen = f"result_{game.pk}", f"seen_{game.pk}"
        self.fields[result] = result_field(label, offered)
        self.fields[seen] = forms.CharField(widget=forms.HiddenInput, required=False)
        self.initial.update({result: game.result, seen: game.facts})
        if self.is_bound and seen not in self.data:
            # Somebody else added this board after the form was drawn.
            self.fields[result].disabled = self.fields[seen].disabled = True

    def _add_blank_board(self, n: int, players: Mapping[int, str]) -> None:
        board = {"board": len(self.games) + n}
        # Translators: A board is one pair's place in a round of chess. White and Black are its two players.
        white, black = _("Board %(board)s: White") % board, _("Board %(board)s: Black") % board
        results = [result for result in RESULTS if result not in UNRATED]
        for colour, label in (("white", white), ("black", black)):
            picker = PlayerIdField(players, COLOURS[colour], label=label, required=False)
            # The page lists the free players once, for all of its boards.
            picker.widget.lists_who_is_among = False
            self.fields[f"{colour}_{n}"] = picker
        self.fields[f"new_{n}"] = result_field(_("Board %(board)s: result") % board, results)

    @property
    def free_ids(self) -> str:
        return id_list(self.free)

    def has_results(self) -> bool:
        return any(game.result for game in self.games)

    def boards(self) -> Iterator[StoredBoard]:
        for game in self.games:
            white, black = self.names[game.white_id], self.names.get(game.black_id or 0, "")
            yield StoredBoard(game, white, black, self[f"result_{game.pk}"], self[f"seen_{game.pk}"])

    def new_boards(self) -> list[list[forms.BoundField]]:
        return [[self[f"{part}_{n}"] for part in ("white", "black", "new")] for n in self.blanks]

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        for n in self.blanks:
            white_is_blank = f"white_{n}" in data and not data[f"white_{n}"]
            if white_is_blank and (data.get(f"black_{n}") or data.get(f"new_{n}")):
                no_white = _("Board %(board)s has no White. A bye's player goes there too.")
                self.add_error(f"white_{n}", no_white % {"board": len(self.games) + n})

    def results(self) -> list[NewResult]:
        """Those that this organiser changed, so that two can share a round, and the reports that they let stand."""
        data, results = self.cleaned_data, []
        for game in self.games:
            typed = NewResult(game.pk, data[f"seen_{game.pk}"], data[f"result_{game.pk}"])
            was_shown = f"seen_{game.pk}" in self.data and typed.seen == game.facts
            if typed.result != Game.result_in(typed.seen) or (was_shown and game.status == Game.Status.WAITING):
                results.append(typed)
        return [*results, *self._results_with_no_board()]

    def _results_with_no_board(self) -> Iterator[NewResult]:
        """Typed for boards that have left the round since the form was drawn. They are not dropped in silence."""
        for name in self.data:
            game_id = number_in(name.removeprefix("seen_")) if name.startswith("seen_") else None
            if game_id and name not in self.fields:
                typed = NewResult(game_id, self.data[name], self.data.get(f"result_{game_id}", ""))
                if typed.result != Game.result_in(typed.seen):
                    yield typed

    def has_reports(self) -> bool:
        return any(game.status == Game.Status.WAITING for game in self.games)

    def has_disputes(self) -> bool:
        return any(game.status == Game.Status.DISPUTED for game in self.games)

    def pairings(self) -> list[Game]:
        data = self.cleaned_data
        return [
            Game(
                white_id=data[f"white_{n}"], black_id=data[f"black_{n}"], result=data[f"new_{n}"] or GameResult.NOT_YET
            )
            for n in self.blanks
            if data[f"white_{n}"]
        ]
