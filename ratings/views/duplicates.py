"""Chess games on the Possible duplicates page."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.models import Member
from clubhouse.registry.duplicates import Candidate, DuplicateFinder, PossibleDuplicate
from ratings.models import Event, Game
from ratings.rules.sameness import Difference, KeyedGame
from ratings.services import copies
from ratings.services.lookalikes import game_in_words
from ratings.services.missing import still_there
from ratings.services.names import names_of
from ratings.services.outcomes import tracking_changes
from ratings.views.common import address_pattern
from ratings.views.outcome_messages import about_ratings

_DIFFERENCES = {
    Difference.ROUND: gettext_lazy("Only one has a round."),
    Difference.EVENT: gettext_lazy("Only one is in an event."),
    Difference.TWO_EVENTS: gettext_lazy("They are in two events that have the same games."),
    Difference.COLOURS: gettext_lazy("The colours are reversed."),
    Difference.DAY: gettext_lazy("They are a day apart."),
}


def _find() -> Iterator[PossibleDuplicate]:
    found = copies.stored_copies()
    if not found:
        return
    games = [game.facts for copy in found for game in (copy.kept, copy.gone)]
    names = names_of(member for facts in games for member in (facts.white, facts.black, facts.reporter))
    events, address = dict(Event.objects.values_list("pk", "name")), address_pattern("chess-game")

    def candidate(game: KeyedGame) -> Candidate:
        facts = game.facts
        white, black, event = names[facts.white], names.get(facts.black or 0, ""), events.get(int(facts.event), "")
        if not facts.reporter:
            origin = _("Imported")
        elif facts.unconfirmed:
            origin = _("Recorded by %(name)s, and not confirmed") % {"name": names[facts.reporter]}
        else:
            origin = _("Recorded by %(name)s") % {"name": names[facts.reporter]}
        return Candidate(game.key, game_in_words(facts, white, black, event), origin, address.format(game.key))

    for copy in found:
        yield PossibleDuplicate(candidate(copy.kept), candidate(copy.gone), _why(copy.differences))


def _why(found: Difference) -> str:
    if Difference.OUTCOME in found:
        alike = _("The same players, with results that disagree.")
    else:
        alike = _("The same players and the same result.")
    return " ".join([alike, *(str(sentence) for each, sentence in _DIFFERENCES.items() if each in found)])


def _remove_copy(kept_id: int, copy_id: int, by: Member) -> list[str]:
    with tracking_changes(still_there(Game.objects.all(), kept_id).rating_list_id) as outcome:
        kept = copies.remove_copy(kept_id=kept_id, copy_id=copy_id, by=by)
    once = _("%(game)s now counts once. Its copy is under “Deleted games”.") % {"game": kept}
    return [once, about_ratings(outcome, first=(kept.white_id, kept.black_id))]


FINDER = DuplicateFinder(Game, gettext_lazy("Chess games"), _find, _remove_copy, sport="chess")
