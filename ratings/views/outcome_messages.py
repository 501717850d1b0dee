"""An action's outcome in words, for the message that follows it."""

from collections.abc import Collection

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, ngettext_lazy

from ratings.services.names import names_of
from ratings.services.outcomes import GameEffect, ListChanges, RatingMove

MOST_NAMED = 3

_GAMES = {
    GameEffect.ENTERED: ngettext_lazy("%(n)s result is entered.", "%(n)s results are entered.", "n"),
    GameEffect.FORFEITED: ngettext_lazy("%(n)s game is forfeited.", "%(n)s games are forfeited.", "n"),
    GameEffect.DOUBLE_FORFEIT: ngettext_lazy(
        "%(n)s game is a double forfeit, so neither player scores.",
        "%(n)s games are double forfeits, so neither player scores.",
        "n",
    ),
    GameEffect.CORRECTED: ngettext_lazy("%(n)s result is corrected.", "%(n)s results are corrected.", "n"),
    GameEffect.CONFIRMED: ngettext_lazy(
        "%(n)s reported result is confirmed.", "%(n)s reported results are confirmed.", "n"
    ),
    GameEffect.REOPENED: ngettext_lazy("%(n)s game is open to be played.", "%(n)s games are open to be played.", "n"),
    GameEffect.REDATED: ngettext_lazy("%(n)s game has a new date.", "%(n)s games have a new date.", "n"),
    GameEffect.PAIRED: ngettext_lazy("%(n)s pairing is added.", "%(n)s pairings are added.", "n"),
    GameEffect.TAKEN_OFF: ngettext_lazy("%(n)s pairing is taken off.", "%(n)s pairings are taken off.", "n"),
}


def say(request: HttpRequest, *sentences: str) -> None:
    messages.success(request, " ".join(sentence for sentence in sentences if sentence))


def about_games(outcome: ListChanges) -> str:
    """What was done to an event's games."""
    counted = ((sentence, outcome.games[effect]) for effect, sentence in _GAMES.items())
    return " ".join(sentence % {"n": games} for sentence, games in counted if games)


def about_taken_in(games: int) -> str:
    if not games:
        return ""
    return ngettext(
        "%(n)s game had already been recorded. It is now in the event, and counts once.",
        "%(n)s games had already been recorded. They are now in the event, and count once.",
        games,
    ) % {"n": games}


def about_ratings(outcome: ListChanges, first: Collection[int | None] = ()) -> str:
    """A few by name, beginning with those whom the action was about, and a count of the rest."""
    if outcome.being_worked_out:
        return _("The list's ratings are being worked out, and will include this.")
    if outcome.rated_with_another_change:
        return _("The list's ratings are worked out, with this and an earlier change.")
    moves = outcome.moves
    if not moves:
        return _("No rating moved.")
    named = sorted(moves, key=lambda move: move.member_id not in first)[:MOST_NAMED]
    names = names_of(move.member_id for move in named)
    sentences = [_about_one(names[move.member_id], move) for move in named]
    if others := len(moves) - len(named):
        sentences.append(ngettext("%(n)s other rating moved.", "%(n)s other ratings moved.", others) % {"n": others})
    return " ".join(sentences)


def _about_one(name: str, move: RatingMove) -> str:
    figures = {"name": name, "before": move.before, "after": move.after}
    if move.before is None:
        return _("%(name)s is now rated %(after)s.") % figures
    if move.after is None:
        return _("%(name)s goes from %(before)s to unrated.") % figures
    return _("%(name)s goes from %(before)s to %(after)s.") % figures
