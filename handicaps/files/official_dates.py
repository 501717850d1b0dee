"""The day of a national body's list, for the rows that have none of their own."""

from contextlib import suppress
from datetime import date

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.tables.dates import YEARS_AHEAD, date_reader, dates_written_in
from clubhouse.tables.messages import MessageWording
from clubhouse.tables.options import ImportOptions
from clubhouse.tables.table import Table, TableRow
from clubhouse.wording.dates import day_name
from handicaps.services.official_indexes import date_problems

_FROM_THE_TITLE = MessageWording(
    "dated-by-title",
    command_line=gettext_lazy("The list is dated %(day)s, from its title. To give another day, use --date."),
    browser=gettext_lazy("The list is dated %(day)s, from its title. To give another day, fill in “Date of the list”."),
)


def day_of_list(table: Table, options: ImportOptions, today: date) -> date:
    """The one that the person gave, or else the one in the list's title, or else today."""
    if "date" in options.flags:
        return date.fromisoformat(options.flags["date"])
    if "date" in table and all(TableRow(table, *line).text("date") for line in table.lines):
        return today
    if titled := _day_in_title(table, options.date_order, today):
        table.notes.append(_FROM_THE_TITLE.of(day=day_name(titled)))
        return titled
    if table.lines:
        table.notes.append(_("Indexes that have no date of their own are dated today."))
    return today


def _day_in_title(table: Table, order: str | None, today: date) -> date | None:
    """Of several, the latest. One in the future is of something else, such as the next revision."""
    days = []
    for number, title in table.titles:
        for text in dates_written_in(title):
            possible = _possible_days(text, order, today)
            if len(possible) > 1 and today not in possible:
                # As in a column of dates, the person is asked whether the day or the month comes first.
                Table.of(table.source, [(number, {"date": text})], table.unit).dates("date", order, today.year)
            if possible:
                days.append(max(possible))
    return max(days, default=None)


def _possible_days(text: str, order: str | None, today: date) -> set[date]:
    days = set()
    for each in [order] if order else ["dmy", "mdy"]:
        with suppress(ValueError):
            days.add(date_reader([], each, today.year + YEARS_AHEAD)(text))
    return {day for day in days if not any(date_problems(day, today))}
