"""Dates and times as a person reads them. Files hold them in ISO form, whatever the club's style."""

from datetime import date, datetime, time

from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.dateformat import time_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext, pgettext_lazy

from clubhouse.wording.conventions import Clock, DateStyle, active_conventions

_DAY_FIRST = {
    # Translators: each "date format" is in the letters of Django's `date` filter. This one gives 25 December 2026.
    "long": pgettext_lazy("date format", "j F Y"),
    "short": pgettext_lazy("date format", "j M Y"),
    "no-year": pgettext_lazy("date format", "j M"),
    "weekday": pgettext_lazy("date format", "l j F Y"),
    "weekday-no-year": pgettext_lazy("date format", "l j F"),
    "short-weekday": pgettext_lazy("date format", "D j M"),
    "month": pgettext_lazy("date format", "M Y"),
}
_MONTH_FIRST = {
    "long": pgettext_lazy("date format", "F j, Y"),
    "short": pgettext_lazy("date format", "M j, Y"),
    "no-year": pgettext_lazy("date format", "M j"),
    "weekday": pgettext_lazy("date format", "l, F j, Y"),
    "weekday-no-year": pgettext_lazy("date format", "l, F j"),
    "short-weekday": pgettext_lazy("date format", "D, M j"),
    "month": pgettext_lazy("date format", "M Y"),
}
_DAYS_WITHOUT_A_YEAR = 180


def day_name(day: date, shape: str = "long") -> str:
    """25 December 2026, or another of the shapes above."""
    return format_date(_in_club_time(day) if isinstance(day, datetime) else day, date_pattern(shape))


def nearby_day(day: date, today: date) -> str:
    """As short as is clear from today: "Today", "Sat" within the coming week, "Sat 25 Dec", or "25 Dec 2024"."""
    days_ahead = (day - today).days
    names = {-1: _("Yesterday"), 0: _("Today"), 1: _("Tomorrow")}
    if days_ahead in names:
        return names[days_ahead]
    if 0 < days_ahead < 7:
        return format_date(day, "D")
    return day_name(day, "short-weekday" if abs(days_ahead) < _DAYS_WITHOUT_A_YEAR else "short")


def clock_time(at: time | datetime) -> str:
    """14:30, or 2:30 PM."""
    return time_format(_in_club_time(at) if isinstance(at, datetime) else at, time_pattern())


def day_and_time(moment: datetime, shape: str = "short") -> str:
    # Translators: a date and a time of day, as in "25 Dec 2026, 14:30".
    return _("%(day)s, %(time)s") % {"day": day_name(moment, shape), "time": clock_time(moment)}


def date_pattern(shape: str) -> str:
    if active_conventions().date_style == DateStyle.MONTH_FIRST:
        return str(_MONTH_FIRST[shape])
    return str(_DAY_FIRST[shape])


def time_pattern() -> str:
    if active_conventions().clock == Clock.HOURS_12:
        # A no-break space lets a narrow column keep the time on one line.
        return pgettext("date format", "g:i A").replace(" ", "\N{NO-BREAK SPACE}")
    return pgettext("date format", "H:i")


def _in_club_time(moment: datetime) -> datetime:
    return timezone.localtime(moment) if timezone.is_aware(moment) else moment
