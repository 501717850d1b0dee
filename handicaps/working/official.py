"""Where a handicap comes from and how old it is, and the club's own figure as a forecast of the official one."""

from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from clubhouse.rules.golf import show_handicap
from clubhouse.tables.plans import PlannedMove
from clubhouse.wording.dates import day_name
from handicaps.rules.official import DatedIndex
from handicaps.rules.replay import ScoringRecord
from handicaps.rules.system import System
from handicaps.rules.whs import Whs
from handicaps.working.steps import joined

_DAYS_WITHOUT_A_YEAR = 300
# A round seldom moves an established index by more than this, so a wider gap comes from a short record (choice).
_WIDEST_GAP_TO_FORECAST = 2


def age_in_words(official: DatedIndex, on: date) -> str:
    """Such as "3 Jan, 5 days old". `on` is today, or the day of a card."""
    days = official.days_old(on)
    day = _date_of(official, on)
    if days <= 0:
        return day
    return ngettext("%(day)s, %(count)s day old", "%(day)s, %(count)s days old", days) % {"day": day, "count": days}


def dated_in_words(official: DatedIndex, today: date) -> str:
    """A sentence to go under the figure."""
    if official.day == today:
        return _("Dated today.")
    return _("Dated %(age)s.") % {"age": age_in_words(official, today)}


def source_in_words(official: DatedIndex | None, on: date) -> str:
    """A phrase to go beside a handicap."""
    if official is None:
        return _("club's own")
    # Translators: as in "official, 3 Jan".
    return _("official, %(day)s") % {"day": _date_of(official, on)}


def _date_of(official: DatedIndex, on: date) -> str:
    """On one line, since it is often in a narrow column."""
    shape = "no-year" if official.days_old(on) < _DAYS_WITHOUT_A_YEAR else "short"
    return day_name(official.day, shape).replace(" ", "\N{NO-BREAK SPACE}")


def cards_left_in_words(count: int) -> str:
    return ngettext(
        "%(count)s card has already started or finished, and keeps the handicaps that it has.",
        "%(count)s cards have already started or finished, and keep the handicaps that they have.",
        count,
    ) % {"count": count}


def move_between(
    name: str, before: DatedIndex | None, after: DatedIndex | None, own: Decimal | None, system: System
) -> tuple[Decimal, PlannedMove]:
    """With its size. `own` is the club's figure, which stands wherever there is no official one."""
    was, now = (own if each is None else each.value for each in (before, after))
    size, change, doubt = Decimal(0), "", ""
    # A handicap for nine holes cannot be taken from an index for eighteen.
    if was is not None and now is not None and was != now and (system.holes == 18 or (before and after)):
        size = abs(now - was)
        # The direction is a word, since a plus before a handicap means better than scratch.
        change = (_("up %(amount)s") if now > was else _("down %(amount)s")) % {"amount": size}
    if before and after and before.value <= -1 and abs(before.value + after.value) < 1:
        doubt = _("Has a spreadsheet dropped the plus sign?")
    sources = [_("club's own") if each is None and own is not None else "" for each in (before, after)]
    return size, PlannedMove(name, _figure(was), _figure(now), change, doubt, *sources)


def _figure(handicap: Decimal | None) -> str:
    return pgettext("no handicap", "none") if handicap is None else show_handicap(handicap)


def forecast_in_words(record: ScoringRecord, official: DatedIndex, today: date) -> str:
    """The club's own figure as a forecast of the next official index, or blank where it has nothing to add.

    An index comes into force in the morning, so it has no round from its own day or later. The club's figure is a
    forecast only if it has such a round, and was worked out from scores by the same rules. One that is far off, from
    a short record, is given with a warning that it is none.
    """
    if record.handicap is None or record.revision is None or not isinstance(record.system, Whs):
        return ""
    latest = max(entry.day for entry in record.revision.entries)
    if latest < official.day:
        return ""
    if _is_too_short_to_forecast(record, official):
        if latest != today:
            return own_figure_in_words(record, official)
        words = _("After today, the club's own figure is %(handicap)s.")
    elif latest == today:
        words = _("After today, about %(handicap)s.")
    else:
        words = _("After the round of %(day)s, about %(handicap)s.")
    forecast = words % {"handicap": show_handicap(record.handicap), "day": day_name(latest, "no-year")}
    return joined(forecast, _caution(record, official))


def own_figure_in_words(record: ScoringRecord, official: DatedIndex) -> str:
    """For somebody who plays off an official index, when the club's figure is no forecast."""
    if record.handicap is None or record.revision is None:
        return _("The club has too few scores to forecast the next one.")
    values = {"handicap": show_handicap(record.handicap)}
    if not isinstance(record.system, Whs):
        return _("The club's own handicap is %(handicap)s. It follows other rules, so it is no forecast.") % values
    return joined(_("The club's own figure is %(handicap)s.") % values, _caution(record, official))


def _is_too_short_to_forecast(record: ScoringRecord, official: DatedIndex) -> bool:
    """A few scores can put the club's figure many strokes from an index that rests on twenty."""
    assert record.handicap is not None
    is_short = len(record.state.entries) < record.system.window
    return is_short and abs(record.handicap - official.value) > _WIDEST_GAP_TO_FORECAST


def _caution(record: ScoringRecord, official: DatedIndex) -> str:
    """The national body may well have rounds that the club lacks."""
    held, window = len(record.state.entries), record.system.window
    if held >= window:
        return ""
    if _is_too_short_to_forecast(record, official):
        return ngettext(
            "It comes from only %(count)s score, so it is no forecast of the official index.",
            "It comes from only %(count)s scores, so it is no forecast of the official index.",
            held,
        ) % {"count": held}
    return ngettext(
        "That is a rough guide: the club has only %(count)s score, and an official index uses up to %(most)s.",
        "That is a rough guide: the club has only %(count)s scores, and an official index uses up to %(most)s.",
        held,
    ) % {"count": held, "most": window}
