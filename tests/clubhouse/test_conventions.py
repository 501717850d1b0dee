"""The club's language, date style and clock."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pytest
from django import forms
from django.contrib.admin.models import CHANGE, LogEntry
from django.db import connections
from django.template import Context, Template
from django.test import Client
from django.utils import timezone, translation

from clubhouse.live.answers import Ticket
from clubhouse.live.feeds import Feed, Stamp, Topic, current_frame
from clubhouse.live.hub import Hub, Viewer
from clubhouse.live.whitespace import on_one_line
from clubhouse.models import Club
from clubhouse.wording.conventions import Conventions, active_conventions
from clubhouse.wording.dates import clock_time, day_and_time, day_name
from clubhouse.wording.languages import languages_in
from tests.pages import soup, submit, text, texts
from tests.process import Installation

CHRISTMAS = datetime(2026, 12, 25, 19, 30, tzinfo=UTC)
AMERICAN = Conventions(date_style="month-first", clock="12", time_zone="America/New_York")
SETTINGS = "/admin/clubhouse/club/1/change/"
CLOCKS = Topic(Feed("clock", lambda ids: {1: Stamp(1)}, lambda subject, variant: day_and_time(CHRISTMAS)), 1)


@pytest.fixture
def german(settings, cast):
    """Django has German for its own words and formats, though the project has none."""
    settings.LANGUAGES = [*settings.LANGUAGES, ("de", "Deutsch")]
    Club.objects.update(language="de")


@pytest.mark.parametrize(
    ("shape", "day_first", "month_first"),
    [
        ("long", "25 December 2026", "December 25, 2026"),
        ("short", "25 Dec 2026", "Dec 25, 2026"),
        ("no-year", "25 Dec", "Dec 25"),
        ("weekday", "Friday 25 December 2026", "Friday, December 25, 2026"),
        ("weekday-no-year", "Friday 25 December", "Friday, December 25"),
        ("month", "Dec 2026", "Dec 2026"),
    ],
)
def test_date_styles(shape, day_first, month_first):
    with AMERICAN.applied():
        assert day_name(CHRISTMAS, shape) == month_first
    assert day_name(CHRISTMAS, shape) == day_first


def test_clocks():
    times = [time(0, 5), time(12), CHRISTMAS]
    with AMERICAN.applied():
        assert [clock_time(each) for each in times] == ["12:05\xa0AM", "12:00\xa0PM", "2:30\xa0PM"]
    assert [clock_time(each) for each in times] == ["00:05", "12:00", "19:30"]


def test_a_language_is_offered_once_its_catalogue_is_compiled(tmp_path):
    for name in ("de/LC_MESSAGES/django.mo", "pt_BR/LC_MESSAGES/django.mo", "fr/LC_MESSAGES/django.po"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    assert languages_in(tmp_path) == [("en-gb", "English"), ("de", "Deutsch"), ("pt-br", "Português Brasileiro")]


def test_the_settings_keep_what_an_old_script_does_not_send(cast, signed_in):
    admin = signed_in(cast.admin)
    submit(admin, SETTINGS, date_style="month-first", clock="12")
    submit(admin, SETTINGS, name="Renamed", language=None, date_style=None, clock=None)
    club = Club.current()
    assert (club.name, club.conventions) == ("Renamed", Conventions("en-gb", "month-first", "12", "Europe/London"))


def test_a_language_that_is_not_offered_is_refused_and_never_used(cast, signed_in):
    assert texts(submit(signed_in(cast.admin), SETTINGS, language="de"), ".errorlist")
    Club.objects.update(language="de")
    assert soup(Client().get("/sign-in/")).html["lang"] == "en"


def test_the_browser_has_no_say(german):
    Club.objects.update(language="en-gb")
    assert soup(Client().get("/sign-in/", headers={"Accept-Language": "de"})).html["lang"] == "en"


def test_pages_and_error_pages_are_in_the_clubs_language(german, cast, signed_in):
    pages = [
        Client().get("/nowhere/"),
        Client(enforce_csrf_checks=True).post("/sign-in/"),
        Client().get("/sign-in/", headers={"Host": "wrong.example"}),
        Client().post("/sign-in/", {"username": "x" * 300_000}),
        signed_in(cast.ann).get("/files/backup/"),
        signed_in(cast.admin).get("/admin/"),
    ]
    assert [(page.status_code, soup(page).html["lang"]) for page in pages] == [
        (status, "de") for status in (404, 403, 400, 413, 403, 200)
    ]
    left_behind = translation.get_language(), timezone.get_current_timezone_name(), active_conventions()
    assert left_behind == ("en-gb", "UTC", Conventions())


def test_the_admins_dates_follow_the_club(cast, signed_in):
    admin = signed_in(cast.admin)
    LogEntry.objects.log_actions(cast.admin.pk, [Club.current()], CHANGE)
    LogEntry.objects.update(action_time=CHRISTMAS)
    assert text(admin.get("/admin/clubhouse/club/1/history/"), "tbody th") == "25 Dec 2026, 19:30"
    Club.objects.update(date_style="month-first", clock="12")
    assert text(admin.get("/admin/clubhouse/club/1/history/"), "tbody th") == "Dec 25, 2026, 7:30 PM"
    assert admin.get("/admin/jsi18n/").status_code == 200


def test_numbers_and_iso_dates_are_not_localised(german):
    page = Template('{{ x }} {{ index }} {{ x|floatformat:2 }} {{ id }} {{ day|date:"Y-m-d" }}')
    values = {"x": 1234.5, "index": Decimal("12.4"), "id": 12345, "day": date(2026, 12, 25)}
    with Club.current().conventions.applied():
        assert day_name(values["day"]) == "25 Dezember 2026"
        assert page.render(Context(values)) == "1234.5 12.4 1234.50 12345 2026-12-25"
        assert forms.DateInput().format_value(values["day"]) == "2026-12-25"
        assert forms.DecimalField(localize=True).widget.format_value(values["index"]) == "12.4"


def test_a_change_of_style_redraws_a_cached_frame():
    assert current_frame(CLOCKS).html == "25 Dec 2026, 19:30"
    with AMERICAN.applied():
        assert current_frame(CLOCKS).html == "Dec 25, 2026, 2:30\xa0PM"


def test_the_watcher_draws_frames_for_the_club(transactional_db):
    Club(date_style="month-first", clock="12", time_zone="America/New_York").save()

    async def first_frame():
        hub, viewer = Hub(), Viewer(Ticket(CLOCKS))
        channel = hub.channel(CLOCKS)
        channel.viewers.add(viewer)
        await asyncio.wait_for(viewer.wake.wait(), 30)
        hub.close()
        await asyncio.wrap_future(hub._thread.submit(connections.close_all))
        return channel.frame.html

    with ThreadPoolExecutor(1) as thread:
        # A browser test may have left an event loop running in this thread.
        assert thread.submit(asyncio.run, first_frame()).result() == "Dec 25, 2026, 2:30\xa0PM"


def test_a_command_follows_the_club(tmp_path):
    site = Installation(tmp_path).migrated()
    site.run("shell", "--command", "Club(clock='12').save()")
    code = "import datetime; from clubhouse.wording import dates; print(dates.clock_time(datetime.time(14, 30)))"
    assert site.run("shell", "--verbosity=0", "--command", code).stdout.split() == ["2:30", "PM"]


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("<tr>\n  <td>\n    4\n  </td>\r\n  <td>5</td>\n</tr>\n", "<tr><td>4</td><td>5</td></tr>"),
        ("<p>\n  <b>Ann</b>\n\n  <span>wins</span>\n</p>", "<p><b>Ann</b> <span>wins</span></p>"),
        (
            '<td\n  class="a"\n  title="b  c"\n>\n  <a\n    href="/"\n  >x</a>',
            '<td class="a" title="b  c"><a href="/">x</a>',
        ),
        ("a\n<progress></progress>\n<label>b</label>\n\xa0", "a <progress></progress> <label>b</label> \xa0"),
        ("\n  \n", ""),
    ],
)
def test_a_frame_keeps_only_the_spaces_that_show(written, sent):
    assert on_one_line(written) == sent


def test_only_the_current_script_catalogue_is_kept_by_a_browser(pseudo_language):
    address = soup(Client().get("/sign-in/")).select_one("#script-catalogue")["src"]
    assert "immutable" in Client().get(address)["Cache-Control"]
    Club.objects.update(language="en-gb")
    assert Client().get(address)["Cache-Control"] == "no-store"
