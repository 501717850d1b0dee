"""A competition's kind, and what must not depend on the club's language or its clock."""

from datetime import date, time

import pytest

from clubhouse.models import Club
from matches.competition_kinds.ranked_field import RankedField
from matches.competition_kinds.team_day import TeamDay
from matches.models import Card, Competition, competitions
from matches.rules.formats import Format
from matches.services.competition.boards import read_field
from matches.services.competition.groups import Draw, Order
from matches.services.competition.printing import changes_since_printing
from tests import build, pages
from tests.matches import days
from tests.test_files_in_any_language import another_language

# As a release from before the site had languages stored them, for the card in the test that uses this.
OLDER_DIGESTS = {
    "players": "599d16c8",
    "statuses": "4ece0080",
    "handicaps": "1a1736ce",
    "strokes": "d56d10f5",
    "tees": "a18edea4",
    "terms": "34e52ebf",
    "start": "630dd1e8",
    "heading": "821704f9",
    "link": "0229033a",
}


@pytest.fixture
def organiser(signed_in, cast):
    return signed_in(cast.carol)


def use_twelve_hour_clock():
    club = Club.current()
    club.clock, club.date_style = "12", "month-first"
    club.save()


@pytest.mark.parametrize("format", Format)
def test_only_match_play_makes_a_team_day(format):
    assert type(Competition(format=format).kind) is (TeamDay if format is Format.MATCH else RankedField)


@pytest.mark.parametrize(("format", "expected"), [("match", True), ("stroke", False)])
def test_the_old_property_still_answers(format, expected):
    with pytest.warns(DeprecationWarning, match="is_team_day has moved to"):
        assert Competition(format=format).is_team_day is expected


@pytest.mark.filterwarnings("ignore:.*has moved to")
def test_the_old_name_works_as_an_argument():
    assert isinstance(Competition(is_team_day=True).kind, TeamDay)
    assert Competition(format="stroke", is_team_day=False).format == "stroke"
    with pytest.raises(ValueError, match="another format"):
        Competition(format="match", is_team_day=False)


def test_released_code_can_still_compare_and_print_a_groups_progress(cast):
    day = days.create(cast.carol, cast.white, ["Gil"])
    days.draw(day, cast.carol)
    days.score(day, cast.carol, {1: [4] * 18})
    with pytest.warns(DeprecationWarning, match="has moved to"):
        from matches.rules.progress import Progress
    with pytest.warns(DeprecationWarning, match="has moved to"):
        from matches.services.competition.watching import groups_of
    [[group]] = groups_of(read_field(days.roster(day).competition))
    assert group.progress is Progress.COMPLETE
    assert str(group.progress) == "All scores in"


def test_a_tee_time_stands_under_the_name_and_not_under_holes(cast, organiser):
    use_twelve_hour_clock()
    day = days.create(cast.carol, cast.white, ["Gil"])
    days.draw(day, cast.carol, Draw(time(10, 30)))
    cells = pages.texts(organiser.get(day.get_absolute_url()), "#board tbody tr > *")
    assert cells == ["", "Gil Tees off at 10:30 AM", "", "–"]


def test_a_new_kind_is_one_class_and_one_registration(cast, organiser, monkeypatch):
    class Flights(RankedField):
        has_prizes = False
        groups_heading = "Flights"

        def is_played_as(self, format):
            return format == Format.BOGEY

    monkeypatch.setattr(competitions, "kinds", [*competitions.kinds, Flights()])
    for format, heading, prizes in [("bogey", "Flights", 404), ("stroke", "Groups", 200)]:
        url = days.create(cast.carol, cast.white, ["Gil"], format=format).get_absolute_url()
        assert pages.text(organiser.get(f"{url}rounds/1/groups/"), "h1") == heading
        assert organiser.get(f"{url}prizes/").status_code == prizes


@pytest.mark.parametrize(
    ("format", "rounds", "name"),
    [
        ("stroke", 1, "Spring Cup, group 1"),
        ("stroke", 2, "Spring Cup, round 1, group 1"),
        ("match", 1, "Spring Cup, match 1"),
        ("match", 2, "Spring Cup, round 1, match 1"),
    ],
)
def test_a_cards_name_is_stored_in_english_and_shown_translated(cast, format, rounds, name):
    with another_language():
        day = days.create(cast.carol, cast.white, ["Gil", "Hal"], format=format)
        if rounds == 2:
            days.add_round(day, cast.carol, cast.white)
        [card] = days.draw(day, cast.carol)
        assert (card.name, card.title) == (name, f"«{name}»")
    assert card.title == name


def test_a_casual_cards_name_is_never_translated():
    with another_language():
        assert Card(name="Friday, group 1", format="stroke").title == "Friday, group 1"


def test_a_card_printed_by_an_older_release_is_up_to_date_in_any_language_and_style(cast):
    day = days.create(cast.carol, cast.white, [("Fay", "30"), ("Gil", "4.2"), "Hal", "Ivy"], pairing="foursomes")
    days.add_round(day, cast.carol, cast.white)
    use_twelve_hour_clock()
    with Club.current().conventions.applied(), another_language():
        [card] = days.draw(day, cast.carol)
        card.key, card.played_on, card.as_printed = "key", date(2026, 6, 1), OLDER_DIGESTS
        assert changes_since_printing(card) == ()
        card.tee_time = time(9)
        assert changes_since_printing(card) == ("start",)


def test_a_twelve_hour_clock_changes_neither_the_order_of_the_start_sheet_nor_the_export(cast, organiser):
    day = days.create(cast.carol, cast.white, ["Fay", "Gil", "Hal", "Ivy"])
    days.draw(day, cast.carol, Draw(time(12, 55), Order.ENTRY, group_size=2))
    exported = build.export_text("entries")
    use_twelve_hour_clock()
    sheet = organiser.get(f"{day.get_absolute_url()}start-sheet/")
    assert pages.texts(sheet, ".start-sheet tbody th strong") == ["12:55 PM", "1:05 PM"]
    with Club.current().conventions.applied():
        assert build.export_text("entries") == exported
    assert ",13:05," in exported


def test_a_shared_place_is_translated_on_the_board_and_not_in_the_export(cast, day):
    days.score(day, cast.carol, {1: build.PARS, 2: build.PARS})
    exported = build.export_text("standings")
    with another_language():
        assert days.board(day, "place")[0] == ("«T1»",)
        assert build.export_text("standings") == exported
    assert ",T1," in exported


def test_a_form_of_terms_can_be_sent_after_the_language_changes(cast, organiser):
    day = days.create(cast.carol, cast.white, division_tops=["12.4", "20.4"])
    url = f"{day.get_absolute_url()}change/"
    english = pages.fields(organiser.get(url))
    with another_language():
        translated = pages.fields(organiser.get(url))
        assert translated["seen"] == english["seen"]
        assert translated["divisions"] == "12.4 «and» 20.4"
        organiser.post(url, translated | {"divisions": "10 «and» 18.2"})
    assert [str(top) for top in Competition.objects.get().tops] == ["10.0", "18.2"]
