"""Reading a column of dates. Whether the day or the month comes first is never guessed."""

import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import cache

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.tables.cells import shown
from clubhouse.tables.messages import MessageWording

MONTHS = "january february march april may june july august september october november december"
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
TIME = re.compile(r"(t|,? )\d{1,2}:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(z|utc|[+-]\d\d:?\d\d))?$")
ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b( of\b)?")
YEAR_FIRST = re.compile(r"(\d{4})[-/. ]+(\d\d?|[a-z]+)[-/. ]+(\d\d?)\.?|(\d{4})(\d\d)(\d\d)", re.ASCII)
YEAR_LAST = re.compile(r"(\d\d?|[a-z]+)[-/., ]+(\d\d?|[a-z]+)[-/., ]+(\d{4}|\d\d)\.?", re.ASCII)
PART_OF_A_DATE = re.compile(r"([a-z]+)[-/. ]+\d{1,4}|\d\d?[-/. ]+([a-z]+)\.?", re.ASCII)
# What may be a date among other words: figures in three parts, or a month's name between or before them.
_DATE_IN_WORDS = re.compile(
    r"(?=\b(\d{1,4}([-/.])\d\d?\2\d{2,4}|\d\d?[- ][a-z]{3,9}[-,. ]+(?:\d\d){1,2}|[a-z]{3,9}\.? \d\d?,? \d{4})\b(?!:))",
    re.ASCII,
)
# Excel counts days from here. Five digits are 1927 to 2173.
SERIAL = re.compile(r"(\d{5})([.,]\d+)?", re.ASCII)
EXCEL_EPOCH = date(1899, 12, 30)
# For a column of recent dates. A slip such as 1/1/28 is then refused as the future, rather than taken for 1928.
YEARS_AHEAD = 10
# With fewer dates of each sort than this, the pattern of a swapped column may well be chance.
SIGNS_OF_A_SWAP = 3

_WHICH_ORDER = MessageWording(
    "which-date-order",
    command_line=gettext_lazy(
        "%(text)s could have the day or the month first. Say which with --date-order dmy or mdy."
    ),
    browser=gettext_lazy("%(text)s could have the day or the month first. Say which."),
)


class UnknownOrder(ValueError):
    """`text` is the cell that shows the difficulty. A `mixed` column has dates in both orders."""

    def __init__(self, text: str, message: str, mixed: bool = False) -> None:
        super().__init__(message)
        self.text, self.mixed = text, mixed


def date_reader(column: Iterable[str], order: str | None, latest_year: int) -> Callable[[str], date]:
    """A two-digit year is the latest that is not after `latest_year`."""
    texts = list(dict.fromkeys(column))
    if not order:
        _check_not_swapped(texts)
    day_first = order == "dmy" if order else _day_comes_first(texts)

    @cache
    def read(text: str) -> date:
        plain = _plain(text)
        try:
            if serial := SERIAL.fullmatch(plain):
                return EXCEL_EPOCH + timedelta(int(serial[1]))
            if match := YEAR_FIRST.fullmatch(plain):
                year, month, day = filter(None, match.groups())
                return date(int(year), _month(month), int(day))
            if match := YEAR_LAST.fullmatch(plain):
                day, month, year = match.groups()
                if day.isalpha() or (month.isdigit() and not day_first):
                    day, month = month, day
                full_year = int(year) if len(year) == 4 else latest_year - (latest_year - int(year)) % 100
                return date(full_year, _month(month), int(day))
        except ValueError:
            pass
        if order and YEAR_LAST.fullmatch(plain):
            # Translators: the order is "dmy" or "mdy", as in the command's --date-order.
            problem = _("%(text)s is not a date in the order %(order)s. Write it like 2025-05-31.")
        else:
            problem = _("%(text)s is not a date. Write it like 2025-05-31.")
        raise ValueError(problem % {"text": shown(text), "order": order})

    return read


def looks_like_a_date(text: str) -> bool:
    """What a spreadsheet makes of a result such as 1-0 or 1/2: Jan-00, 02-Jan, a whole date, or its own day number."""
    plain = _plain(text)
    if match := PART_OF_A_DATE.fullmatch(plain):
        return bool(_month(match[1] or match[2]))
    return any(pattern.fullmatch(plain) for pattern in (SERIAL, YEAR_FIRST, YEAR_LAST))


def is_written_date(text: str) -> bool:
    """A day, a month and a year, in any order. A bare number does not count, though Excel may mean a day by it."""
    plain = _plain(text)
    match = YEAR_FIRST.fullmatch(plain) or YEAR_LAST.fullmatch(plain)
    if not match or plain.isdigit():
        return False
    words = [part for part in match.groups() if part and part.isalpha()]
    return len(words) <= 1 and all(map(_month, words))


def dates_written_in(sentence: str) -> list[str]:
    """Those in a title such as "Handicaps as at 3rd May 2025"."""
    found = [match[1] for match in _DATE_IN_WORDS.finditer(ORDINAL.sub("", sentence.lower()[:200]))]
    return list(filter(is_written_date, found))


def _plain(text: str) -> str:
    return ORDINAL.sub("", TIME.sub("", WEEKDAY.sub("", text.lower()[:60])))


def _month(text: str) -> int:
    """Nought for a word that is no month."""
    if text.isdigit():
        return int(text)
    for number, name in enumerate(MONTHS.split(), 1):
        if len(text) > 2 and name.startswith(text):
            return number
    return 0


def _check_not_swapped(texts: list[str]) -> None:
    """A spreadsheet set to the other order makes 1 May into 5 January, and leaves 13/05/2025 as text."""
    converted, left = [], []
    for text in texts:
        plain = _plain(text)
        if (match := YEAR_FIRST.fullmatch(plain)) and match[3]:
            if int(match[3]) > 12:
                return
            converted.append(text)
        elif numbers := _day_and_month_as_written(plain):
            if max(numbers) <= 12:
                return
            left.append(text)
    if min(len(converted), len(left)) >= SIGNS_OF_A_SWAP:
        problem = _(
            "A spreadsheet seems to have swapped the day and month of dates such as %(swapped)s: it has "
            "left every date after the 12th, such as %(left)s, as text. Write them all like 2025-05-31."
        )
        raise UnknownOrder(converted[0], problem % {"swapped": shown(converted[0]), "left": shown(left[0])}, mixed=True)


def _day_and_month_as_written(plain: str) -> tuple[int, int] | None:
    """The first two numbers of a date such as 03/04/2025, whichever is which."""
    match = YEAR_LAST.fullmatch(plain)
    if match and match[1].isdigit() and match[2].isdigit():
        return int(match[1]), int(match[2])
    return None


def _day_comes_first(column: Iterable[str]) -> bool:
    # Each is the first date that can be read only that way, or either way.
    day_first = month_first = either = None
    for text in column:
        numbers = _day_and_month_as_written(_plain(text))
        if not numbers:
            continue
        first, second = numbers
        if 31 >= first > 12 >= second:
            day_first = day_first or text
        elif 31 >= second > 12 >= first:
            month_first = month_first or text
        elif first != second and max(first, second) <= 12:
            either = either or text
    if day_first and month_first:
        problem = _("%(month_first)s has the month first, but %(day_first)s has the day first.")
        facts = {"month_first": shown(month_first), "day_first": shown(day_first)}
        raise UnknownOrder(month_first, problem % facts, mixed=True)
    if either and not day_first and not month_first:
        raise UnknownOrder(either, _WHICH_ORDER.of(text=shown(either)))
    return not month_first
