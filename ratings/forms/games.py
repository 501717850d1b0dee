"""Recording one game, and correcting it."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from clubhouse.forms.base import OnceForm
from clubhouse.forms.fields import DayField, whole_number
from clubhouse.models import Member
from ratings.forms.fields import CHOOSE, PlayerIdField, buttons
from ratings.forms.same_game import SameGameForm
from ratings.models import Game, RatingList
from ratings.models.games import RESULTS
from ratings.rules.results import GameResult
from ratings.services.game_checks import MOST_ROUNDS
from ratings.services.names import names_of

COLOURS = {
    "white": pgettext_lazy("a chess player's colour", "White"),
    "black": pgettext_lazy("a chess player's colour", "Black"),
}
WHO_WON = {
    GameResult.WHITE.value: gettext_lazy("White won"),
    GameResult.DRAW.value: pgettext_lazy("a chess game's result", "Draw"),
    GameResult.BLACK.value: gettext_lazy("Black won"),
}
# By the player's colour, and how they say that they did.
_RESULTS_REPORTED = {
    "white": {"won": GameResult.WHITE, "drew": GameResult.DRAW, "lost": GameResult.BLACK},
    "black": {"won": GameResult.BLACK, "drew": GameResult.DRAW, "lost": GameResult.WHITE},
}


class RecordForm(SameGameForm, OnceForm):
    """A game in the player's own terms, or for the committee as White against Black."""

    date = DayField(label=gettext_lazy("Played on"))

    def __init__(self, data: Any, player: Member | None, lists: Sequence[RatingList], **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self.player = player
        self.fields["list"] = buttons(_("Rating list"), [(each.pk, each.name) for each in lists], _("Choose a list."))
        self.fields["list"].error_messages["invalid_choice"] = _("That rating list has been deleted. Choose another.")
        if len(lists) == 1 and (not self.is_bound or self.data.get("list") == str(lists[0].pk)):
            self.fields["list"].widget = forms.HiddenInput()
        if player:
            self._ask_a_player(player)
        else:
            self._ask_the_committee()

    def _ask_a_player(self, player: Member) -> None:
        outcomes = [
            ("won", pgettext("follows “You”, of a chess game", "Won")),
            ("drew", pgettext("follows “You”, of a chess game", "Drew")),
            ("lost", pgettext("follows “You”, of a chess game", "Lost")),
        ]
        self.fields["opponent"] = PlayerIdField(None, label=_("Your opponent"), without=[player.pk])
        # Translators: The choices are White and Black.
        self.fields["colour"] = buttons(_("You had"), list(COLOURS.items()), _("Say which colour."))
        self.fields["outcome"] = buttons(pgettext("before Won, Drew or Lost", "You"), outcomes, _("Say who won."))
        self.order_fields(["opponent", "colour", "outcome", "list", "date"])

    def _ask_the_committee(self) -> None:
        self.fields["white"] = PlayerIdField(None, label=COLOURS["white"])
        self.fields["black"] = PlayerIdField(None, label=COLOURS["black"])
        self.fields["result"] = buttons(_("Result"), list(WHO_WON.items()), _("Say who won."))
        self.order_fields(["white", "black", "result", "list", "date"])

    def draft(self) -> Game:
        data = self.cleaned_data
        if self.player:
            white, black = self.player.pk, data["opponent"]
            if data["colour"] == "black":
                white, black = black, white
            result = _RESULTS_REPORTED[data["colour"]][data["outcome"]].value
        else:
            white, black, result = data["white"], data["black"], data["result"]
        return Game(
            rating_list_id=int(data["list"]),
            played_on=data["date"],
            white_id=white,
            black_id=black,
            result=result,
            submission=data["submission"],
        )


class CorrectionForm(SameGameForm):
    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    date = DayField(label=gettext_lazy("Played on"))

    def __init__(self, data: Any, game: Game, by: Member, today: Any) -> None:
        initial = {"white": game.white_id, "black": game.black_id, "result": game.result, "round": game.round}
        day = today if game.result == GameResult.NOT_YET else game.played_on
        super().__init__(data, initial={**initial, "seen": game.facts, "date": day})
        self.game = game
        if game.overseen_by(by):
            self._ask_an_organiser()
        else:
            self._ask_a_player()
        self.order_fields(["white", "black", "result", "date"])

    def _ask_an_organiser(self) -> None:
        """They can change who played and in which round, and give any result."""
        playing = [self.game.white_id, self.game.black_id]
        self.fields["white"] = PlayerIdField(None, label=COLOURS["white"], also=playing)
        self.fields["black"] = PlayerIdField(None, _("Nobody"), label=COLOURS["black"], also=playing, required=False)
        self._offer_results({**RESULTS, **WHO_WON}, required=False)
        if self.game.event_id:
            self.fields["round"] = whole_number(
                pgettext("of a chess event", "Round"), min_value=1, max_value=MOST_ROUNDS
            )

    def _ask_a_player(self) -> None:
        names = names_of([self.game.white_id, self.game.black_id])
        self.fields["white"] = PlayerIdField(names, label=COLOURS["white"])
        self.fields["black"] = PlayerIdField(names, label=COLOURS["black"])
        self._offer_results({"": CHOOSE, **WHO_WON}, required=True)

    def _offer_results(self, results: Mapping[str, Any], *, required: bool) -> None:
        # Only a game in an event can be without a result.
        offered = [(key, label) for key, label in results.items() if key or self.game.event_id]
        self.fields["result"] = forms.ChoiceField(label=_("Result"), choices=offered, required=required)

    def draft(self) -> Game:
        data = self.cleaned_data
        return Game(
            played_on=data["date"],
            white_id=data["white"],
            black_id=data["black"],
            result=data["result"],
            round=data.get("round", self.game.round),
        )
