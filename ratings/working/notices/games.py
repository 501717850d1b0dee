"""One game: that it waits for somebody's word, and that its result counts."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from clubhouse.models import Notice
from clubhouse.registry.notices import Facts, Wording
from clubhouse.rules.before_and_after import after_in, before_in
from clubhouse.wording.dates import day_name
from clubhouse.wording.figures import with_sign
from ratings.models import Game
from ratings.rules.results import points_for
from ratings.working.outcomes import outcome_in_words


def report_of(game: Game) -> dict[str, Any]:
    return {"status": game.status, "result": game.result, "day": game.played_on.isoformat()}


def result_of(game: Game | None, member: int) -> dict[str, Any]:
    """Nothing, unless it is the member's game and has a result that counts."""
    if not game or game.status != Game.Status.CONFIRMED or not game.result:
        return {}
    if member not in (game.white_id, game.black_id):
        return {}
    had_white = game.white_id == member
    return {"result": game.result, "white": had_white, "against": game.black_id if had_white else game.white_id}


def game_waits_words(notice: Notice) -> Wording | None:
    game = notice.record
    if not game.is_unsettled or report_of(game) != notice.facts:
        return None
    values = {"game": game, "result": game.get_result_display()}
    if game.status == Game.Status.DISPUTED:
        title = _("A chess result is disputed: %(game)s, %(result)s") % values
        advice = _("It does not count until it is corrected or confirmed.")
    else:
        title = _("Confirm a chess result: %(game)s, %(result)s") % values
        advice = _("It does not count until it is confirmed.")
        if notice.member_id not in (game.white_id, game.black_id):
            advice = _("The opponent has not answered, and it does not count until it is confirmed.")
    return Wording(title, game.get_absolute_url(), f"{_day_and_event(game)}\n{advice}")


def game_result_words(notice: Notice) -> Wording | None:
    game, before, after = notice.record, before_in(notice.facts), after_in(notice.facts)
    lines, chat = [_day_and_event(game)], ""
    if "result" in after:
        title = _outcome(notice, after)
        if "result" in before:
            title = _("A chess result is corrected: %(outcome)s") % {"outcome": title}
            lines.append(_("It was: %(outcome)s.") % {"outcome": _outcome(notice, before)})
        if game.black_id and game.result == after["result"]:
            chat = _("%(game)s: %(result)s") % {"game": game, "result": game.get_result_display()}
    elif "result" in before:
        title = _("A chess result no longer counts: %(outcome)s") % {"outcome": _outcome(notice, before)}
    else:
        return None
    lines += rating_move_in_words(game.rating_list.name, before["rating"], after["rating"])
    return Wording(title, game.get_absolute_url(), "\n".join(lines), chat=chat)


def _outcome(notice: Notice, facts: Facts) -> str:
    as_told = Game(result=facts["result"], black_id=facts["against"])
    outcome = outcome_in_words(as_told, points_for(facts["result"], white=facts["white"]))
    if opponent := notice.people.get(facts["against"]):
        return _("%(outcome)s against %(name)s") % {"outcome": outcome, "name": opponent.name}
    return outcome


def rating_move_in_words(list_name: str, before: int | None, after: int | None) -> Iterator[str]:
    """A rating is 0 for an unrated player, and None where it was still being worked out."""
    if before is None or after is None or before == after:
        return
    values = {"list": list_name, "before": before, "after": after, "change": with_sign(after - before)}
    if not before:
        yield _("You now have a rating on the %(list)s list: %(after)s.") % values
    elif not after:
        yield _("You no longer have a rating on the %(list)s list.") % values
    else:
        yield _("Your rating on the %(list)s list went from %(before)s to %(after)s (%(change)s).") % values


def _day_and_event(game: Game) -> str:
    parts = [day_name(game.played_on, "short-weekday")]
    if game.event and game.round:
        parts.append(_("%(event)s, round %(number)s") % {"event": game.event, "number": game.round})
    elif game.event:
        parts.append(game.event.name)
    return " · ".join(parts)
