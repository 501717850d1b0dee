"""What an action did to handicaps, in words. Where a figure stays as it was, they say why."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from clubhouse.models import Club, Member
from clubhouse.rules.golf import show_handicap
from clubhouse.wording.lists import with_commas
from handicaps.models import Round
from handicaps.rules.replay import ScoringRecord
from handicaps.rules.scoring import RoundOutcome
from handicaps.rules.system import System
from handicaps.services.effects import Movement, Snapshot
from handicaps.services.playing_off import official_to_play_off, officials_to_play_off
from handicaps.services.records import record_of
from handicaps.working.official import forecast_in_words
from handicaps.working.rounds import reason_not_counted
from handicaps.working.shortfall import shortfall_in_words
from handicaps.working.steps import joined

MOST_NAMED = 5


def effect_of_round(before: Snapshot, played: Round) -> str:
    """For a round that was posted, corrected, deleted or restored."""
    record = record_of(played.member, since=played.played_on).record
    movement = before.movement_of(played.member)
    scored = record.scored.get(played.pk)
    if scored and scored.outcome is not RoundOutcome.COUNTS:
        not_counted = reason_not_counted(scored, record.system)
        still_needed = shortfall_in_words(record) if record.handicap is None else ""
        return _in_words(movement, record, joined(not_counted, still_needed))
    reason = _reason_for_standing_still(movement, record, played.played_on)
    if scored and not reason and not movement.handicap_moved and not _is_counting(played, record):
        reason = _("This round is not among the best scores, which are the ones that count.")
    return _in_words(movement, record, reason, with_forecast=True)


def effect_on_member(before: Snapshot, member: Member, day: date) -> str:
    """For a decision about that day."""
    record = record_of(member, since=day).record
    movement = before.movement_of(member)
    reason = _reason_for_standing_still(movement, record, day)
    if not (reason or movement.handicap_moved or movement.low_index_moved):
        reason = _("The scores that count come to the same figure as before.")
    return _in_words(movement, record, reason)


def effect_on_club(movements: Sequence[Movement]) -> str:
    if not movements:
        return _("Nobody's handicap moved.")
    named = [
        # Translators: a member's handicap moved from one figure to another.
        _("%(name)s %(before)s to %(after)s")
        % {"name": each.member.label, "before": _shown(each.before.handicap), "after": _shown(each.after.handicap)}
        for each in movements[:MOST_NAMED]
    ]
    others = len(movements) - len(named)
    if others:
        named.append(ngettext("and %(count)s other", "and %(count)s others", others) % {"count": others})
    sentence = ngettext("%(count)s handicap moved: %(who)s.", "%(count)s handicaps moved: %(who)s.", len(movements))
    return joined(sentence % {"count": len(movements), "who": with_commas(named)}, note_on_official(movements))


def note_on_official(movements: Sequence[Movement]) -> str:
    """Blank unless some of those whose own figures moved do not play off them."""
    moved = [each.member.pk for each in movements if each.handicap_moved]
    count = len(officials_to_play_off(Club.current().today(), moved)) if moved else 0
    if not count:
        return ""
    if len(moved) == 1:
        return _("That is the club's own figure. They play off an official index, which stays as it is.")
    return ngettext(
        "Those are the club's own figures. %(count)s of them plays off an official index, which stays as it is.",
        "Those are the club's own figures. %(count)s of them play off official indexes, which stay as they are.",
        count,
    ) % {"count": count}


def _in_words(movement: Movement, record: ScoringRecord, reason: str, *, with_forecast: bool = False) -> str:
    today = Club.current().today()
    official = official_to_play_off(movement.member, today)
    if official is None:
        return joined(_figures(movement, record), reason)
    stands = _("The official index stays at %(index)s.") % {"index": show_handicap(official.value)}
    if with_forecast and (forecast := forecast_in_words(record, official, today)):
        return joined(stands, forecast)
    return joined(stands, _own_figure(movement), reason)


def _own_figure(movement: Movement) -> str:
    before, after = movement.before.handicap, movement.after.handicap
    if movement.handicap_moved:
        words = _("The club's own figure goes from %(before)s to %(after)s.")
    elif after is None:
        words = _("The club has no figure of its own yet.")
    else:
        words = _("The club's own figure stays at %(after)s.")
    return words % {"before": _shown(before), "after": _shown(after)}


def _figures(movement: Movement, record: ScoringRecord) -> str:
    handicap = _handicap_sentence(movement, record.system)
    before, after = movement.before.low_index, movement.after.low_index
    if not movement.low_index_moved or before is None:
        return handicap
    low_index = _("Low index %(before)s to %(after)s.") % {"before": _shown(before), "after": _shown(after)}
    return joined(handicap, low_index)


def _handicap_sentence(movement: Movement, system: System) -> str:
    before, after = movement.before.handicap, movement.after.handicap
    if before is None and after is None:
        return ""
    if before is None:
        words = _("The first handicap is %(after)s.")
    elif movement.handicap_moved:
        words = _("Index %(before)s to %(after)s.") if system.is_index else _("Handicap %(before)s to %(after)s.")
    else:
        words = _("Index stays at %(after)s.") if system.is_index else _("Handicap stays at %(after)s.")
    return words % {"before": _shown(before), "after": _shown(after)}


def _reason_for_standing_still(movement: Movement, record: ScoringRecord, day: date) -> str:
    """Blank where the handicap moved, or where the only reason is that the sum comes out the same."""
    if record.handicap is None:
        return shortfall_in_words(record)
    if movement.handicap_moved:
        return ""
    revision, system = record.revision, record.system
    if revision is None:
        return ngettext(
            "The starting handicap stands until there is %(count)s score.",
            "The starting handicap stands until there are %(count)s scores.",
            system.fewest,
        ) % {"count": system.fewest}
    if revision.at_maximum:
        return _("That is the highest allowed.")
    if revision.cap:
        return _("The cap on a rise above the low index holds it there.")
    if len(revision.entries) == system.window and day < revision.entries[0].day:
        return ngettext(
            "That date is before the latest %(count)s score, which is all that counts.",
            "That date is before the latest %(count)s scores, which are all that count.",
            system.window,
        ) % {"count": system.window}
    return ""


def _is_counting(played: Round, record: ScoringRecord) -> bool:
    revision = record.revision
    counting = [revision.entries[position] for position in revision.counting] if revision else []
    return any(entry.source == played.pk and not entry.penalty for entry in counting)


def _shown(handicap: Decimal | None) -> str:
    return pgettext("no handicap", "none") if handicap is None else show_handicap(handicap)
