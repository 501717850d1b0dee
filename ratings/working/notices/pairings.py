"""A player's pairings in an event."""

from datetime import date
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from clubhouse.models import Notice
from clubhouse.registry.notices import Facts, Wording
from clubhouse.rules.before_and_after import after_in, before_in
from clubhouse.wording.dates import day_name


class _Pairing(NamedTuple):
    round: int | None
    has_white: bool
    day: str
    against: int


def pairings_words(notice: Notice) -> Wording | None:
    event = notice.record
    before, after = _pairings_in(before_in(notice.facts)), _pairings_in(after_in(notice.facts))
    off = [pairing for pairing in before if pairing not in after]
    new = [pairing for pairing in after if pairing not in before]
    if not off and not new:
        return None
    values = {"event": event}
    if not after:
        title = _("You have no game to play now in %(event)s") % values
    elif len(after) == 1 and not off:
        title = _("%(pairing)s: %(event)s") % {"pairing": _colour_and_opponent(notice, after[0]), "event": event}
    elif not before:
        title = _("Your pairings in %(event)s are out") % values
    else:
        title = _("Your pairings in %(event)s have changed") % values
    lines = [_line(notice, pairing) for pairing in after]
    # A round that is listed above has been paired again, which says enough.
    rounds_listed = {pairing.round for pairing in after}
    dropped = [pairing for pairing in off if pairing.round not in rounds_listed]
    lines += [_("No longer to be played: %(pairing)s") % {"pairing": _line(notice, pairing)} for pairing in dropped]
    return Wording(title, event.get_absolute_url(), "\n".join(lines))


def _pairings_in(facts: Facts) -> list[_Pairing]:
    return [
        _Pairing(number, has_white, day, against)
        for (number, has_white, day), against in zip(facts["games"], facts["against"], strict=True)
    ]


def _line(notice: Notice, pairing: _Pairing) -> str:
    line, day = _colour_and_opponent(notice, pairing), date.fromisoformat(pairing.day)
    # A round robin's pairings all bear the event's first day, which says nothing of its later rounds.
    is_dated = notice.record.behaviour.plays_rounds_in_order or pairing.round == 1
    if is_dated and day >= timezone.localdate(notice.told_at):
        line = _("%(day)s, %(pairing)s") % {"day": day_name(day, "short-weekday"), "pairing": line}
    if pairing.round:
        return _("Round %(number)s: %(sentence)s") % {"number": pairing.round, "sentence": line}
    return line


def _colour_and_opponent(notice: Notice, pairing: _Pairing) -> str:
    opponent = notice.people.get(pairing.against)
    values = {"name": opponent.name if opponent else _("a former member")}
    return _("White against %(name)s") % values if pairing.has_white else _("Black against %(name)s") % values
