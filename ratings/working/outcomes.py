"""A game's result from one player's side."""

from django.utils.translation import gettext as _

from ratings.models import Game
from ratings.rules.results import FORFEITS, RATED
from ratings.working.periods import OUTCOMES


def outcome_in_words(game: Game, score: float) -> str:
    if not game.black_id:
        return game.get_result_display()
    if game.result in RATED:
        return str(OUTCOMES[score])
    if game.result in FORFEITS:
        return _("Win by forfeit") if score else _("Loss by forfeit")
    return {1: _("Win, not rated"), 0.5: _("Draw, not rated"), 0: _("Loss, not rated")}[score]
