"""A national body's list: reading it as it comes, saying who it moves, and taking it back."""

from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubhouse.errors import Refusal
from clubhouse.member_data.changes import anonymise_member
from clubhouse.models import Import, Member, Notice
from clubhouse.services.members import save_members
from clubhouse.tables.kinds import ImportOptions, import_table
from handicaps.files.official_indexes import KIND
from handicaps.models import OfficialIndex
from tests import build
from tests.build import days_ago, official
from tests.pages import fields, text, texts
from tests.undoing import latest, undo


@pytest.fixture
def club(cast):
    cast.ann.national_id, cast.bob.national_id = "1012345678", "7654321"
    save_members([cast.ann, cast.bob])
    return cast


def load(content, **options):
    return build.load("official-indexes", content, **options)


def indexes():
    return {row["member"]: row["official"] for row in build.export("handicaps") if row["official"]}


LISTS = {
    "our own columns": "member,index\nAnn Lee,19.3\nBob Young,-2.1",
    "a number and an ID": "member,index\n7,19.3\n7654321,+2.1",
    "IDs alone": "national_id,index\n1012345678,19.3\n7654321,+2.1",
    "GHIN's roster": (
        "Club roster\n\nGHIN #,First Name,Last Name,Gender,H.I.,Low H.I.,Status\n"
        "1012345678,Ann,Lee,F,19.3M,17.0,Active\n7654321,Robert,Young,M,+2.1,+2.5,Active\n,Carol,Diaz,F,NH,-,Active\n"
        "Total golfers: 3"
    ),
    "last name first": "Index\tName\tCDH ID\tHandicap Index\n1\tLEE, Ann\t1012345678\t19.3\n2\tYoung, Bob\t\t+2.1",
    "semicolons": "Name;HCPI\nAnn Lee;19,3\nBob Young;+2,1",
    "lines": "Handicap list\nAnn Lee 19.3\nYoung, Bob +2.1\nCarol Diaz NH",
    "lines from a PDF": "CDH Name Index\n1012345678 Ann Lee 19.3\nBob Young (7654321) +2.1\nPage 1 of 1",
    "cells with no headings": "1012345678\t19.3\nBob Young\t+2.1",
    "commas with no headings": "Ann Lee,19.3\n7654321,+2.1",
    "sections": "Ladies\nAnn Lee 19.3\n\nMen\nBob Young +2.1\nDave Abbot Pending\nCarol Diaz NH",
    "a web page's rows": "1012345678\tAnn Lee\tF\t19.3\n7654321\tBob Young\tM\t+2.1",
    "old and new": "Name,Old Index,New Index\nAnn Lee,19.1,19.3\nBob Young,+2.0,+2.1\nCarol Diaz,N/H,N/H",
    "when each last changed": "Name,Index,Last Updated\nAnn Lee,19.3,2024-05-01\nBob Young,+2.1,2024-09-30",
    "pasted twice": "Name\tIndex\nAnn Lee\t19.3\nBob Young\t+2.1\n" * 2,
    "lines pasted twice": "Seniors\nAnn Lee 19.3\nBob Young +2.1\n" * 2,
}


@pytest.mark.parametrize("content", LISTS.values(), ids=LISTS)
def test_a_list_as_it_comes(club, content):
    assert "Official indexes: 2 added" in load(content)
    assert indexes() == {"Ann Lee": "19.3", "Bob Young": "-2.1"}
    assert {each.day for each in OfficialIndex.objects.all()} == {days_ago(0)}
    assert "Official indexes: 0 added" in load(content)
    assert (Import.objects.count(), Notice.objects.count()) == (1, 0)


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("Ann Lee,,54.1,", "row 3, column index: A handicap must be from +20 to 54, not 54.1."),
        ("Ann Lee,,high,", "row 3, column index: 'high' is not a number."),
        ("Ann Lee,,19.3,2099-01-01", "row 3, column date: 1 January 2099 is in the future."),
        ("Zed Moss,,19.3,", "row 3, column member: No member is called 'Zed Moss'."),
        (",555555,19.3,", "row 3, column national"),
        ("Ann Lee,555555,19.3,", "Ann Lee has another national ID than 555555."),
        ("Ann Lee,7654321,19.3,", "7654321 is the national ID of Bob Young, not of Ann Lee."),
        ("Bob Young,,4.1,", "row 3, column index: Bob Young has 4.1 here, but 4.0 for the same day on row 2."),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(club, rows, problem):
    with pytest.raises(Refusal) as refusal:
        load(f"member,national_id,index,date\nBob Young,,4.0,\n{rows}")
    assert problem in str(refusal.value)
    assert not OfficialIndex.objects.exists()


def test_a_column_that_counts_the_rows_is_not_taken_for_indexes(club):
    with pytest.raises(Refusal, match="This column only counts the rows"):
        load("Index,Name,Handicap\n1,Ann Lee,19.3\n2,Bob Young,4.0\n3,Carol Diaz,9.9")


def test_nh_ends_an_index_and_a_blank_leaves_it(club):
    official(club.ann, "19.3", ago=7)
    official(club.bob, "4.0", ago=7)
    report = load("member,index\nAnn Lee,NH\nBob Young,\nCarol Diaz,NH")
    assert "'Bob Young' has no index on this list, so nothing changes." in report
    assert "Ann Lee: 19.3 to none." in report
    assert indexes() == {"Bob Young": "4.0"}
    exported = build.export_text("official-indexes")
    assert exported.splitlines()[-1] == f"Ann Lee,NH,{days_ago(0)}"
    OfficialIndex.objects.all().delete()
    load(exported)
    assert build.export_text("official-indexes") == exported


def test_an_older_list_is_kept_and_moves_nobody(club):
    official(club.ann, "19.3", ago=1)
    report = load("member,index\nAnn Lee,21.0", flags={"date": str(days_ago(8))})
    assert "Nobody's official index moves.\n1 member already has a later index, which stays in force." in report
    assert (indexes(), OfficialIndex.objects.count()) == ({"Ann Lee": "19.3"}, 2)


@pytest.mark.parametrize("rows", ["Name,Index\nAnn Lee,19.3\nBob Young,4.0", "Ann Lee 19.3\nBob Young 4.0"])
@pytest.mark.parametrize(
    ("title", "flags", "day"),
    [
        ("Heath Golf Club\nHandicaps as at 23rd May 2025", {}, date(2025, 5, 23)),
        ("Roster of May 23, 2025", {}, date(2025, 5, 23)),
        ("Printed 23/05/25 09:15", {}, date(2025, 5, 23)),
        ("Changes from 16-May-25 to 23-May-25", {}, date(2025, 5, 23)),
        ("2025-05-23", {"date": "2025-05-24"}, date(2025, 5, 24)),
        ("Next revision 23 May 2099", {}, None),
        ("Handicaps 2025", {}, None),
    ],
)
def test_a_date_in_the_title_dates_the_list(club, title, flags, day, rows):
    report = load(f"{title}\n{rows}", flags=flags)
    assert [each.day for each in OfficialIndex.objects.all()] == [day or days_ago(0)] * 2
    assert ("from its title" in report) == bool(day and not flags)


def test_the_order_of_a_titles_day_and_month_is_not_guessed(club):
    content = "Handicaps at 03/05/2025\nName,Index\nAnn Lee,19.3"
    with pytest.raises(Refusal, match=r"row 1.*could have the day or the month first"):
        load(content)
    load(content, date_order="dmy")
    assert OfficialIndex.objects.get().day == date(2025, 5, 3)


def test_dates_that_leave_indexes_stale_are_pointed_out(club):
    content = f"Name,Index,Rev Date\nAnn Lee,19.3,{days_ago(15)}\nBob Young,4.0,{days_ago(14)}"
    assert "1 index is old enough to be stale. If the list is new, and its dates" in load(content)
    assert "stale" not in load(f"{content}\nAnn Lee,19.0,{days_ago(30)}")


def test_people_who_are_not_members(club):
    content = "name,ghin,index\nAnn Lee,,19.3\nZed Moss,888888,7.0\n,999999,3.0"
    assert load(content, flags={"non-members": "skip"}).count("is not a member here, and is left out.") == 2
    assert indexes() == {"Ann Lee": "19.3"}
    assert "Zed Moss: none to 7.0." in load(content.rpartition("\n")[0], create=True)
    assert Member.objects.get(name="Zed Moss").national_id == "888888"


def test_the_weekly_paste_shows_who_moves(club, signed_in, imports_in_this_process):
    build.post_daily(club.carol, club.white, [90, 91, 92])
    for who, index in ((club.ann, "19.1"), (club.bob, "-2.1"), (club.admin, "9.0")):
        official(who, index, ago=7)
    client = signed_in(club.carol)
    pasted = "Ann Lee 19.3\nBob Young 2.1\nCarol Diaz 17.0\nDave Abbot 9.0\nZed Moss 3.3"
    form = fields(client.get("/handicaps/official/")) | {"pasted": pasted}
    preview = client.post("/import/official-indexes/", form, follow=True)
    assert texts(preview, "#moves tbody tr") == [
        "Bob Young Has a spreadsheet dropped the plus sign? +2.1 2.1 up 4.2",
        "Carol Diaz 16.0 club's own 17.0 up 1.0",
        "Ann Lee 19.1 19.3 up 0.2",
    ]
    assert "This is no member, and is left out: Zed Moss." in text(preview, "#newcomers")
    assert OfficialIndex.objects.count() == 3
    done = client.post(preview.request["PATH_INFO"], fields(preview, "#answers") | {"store": ""}, follow=True)
    assert "Official indexes: 4 added" in text(done)
    assert indexes() == {"Ann Lee": "19.3", "Bob Young": "2.1", "Carol Diaz": "17.0", "Dave Abbot": "9.0"}


def test_a_long_list_takes_no_more_queries(cast):
    counts = []
    for first, size in ((0, 3), (3, 60)):
        save_members([Member(name=f"Player {n}x", number=f"m{n}") for n in range(first, first + size)])
        with CaptureQueriesContext(connection) as queries:
            load("member,index\n" + "".join(f"m{n},12.{n % 10}\n" for n in range(first, first + size)))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_an_index_that_arrives_during_the_import_is_not_overwritten(club):
    with pytest.raises(Refusal, match="Official indexes changed while this file was being checked"):
        import_table(
            KIND,
            b"member,index\nAnn Lee,19.3",
            "list.csv",
            ImportOptions(),
            before_storing=lambda options: official(club.ann, "18.0", ago=0),
        )
    assert indexes() == {"Ann Lee": "18.0"}


def test_a_second_list_for_a_day_corrects_the_first_and_each_can_be_undone(club):
    load("member,index\nAnn Lee,1.9\nBob Young,4.0")
    first = latest()
    assert "Ann Lee: 1.9 to 19.3.\nOfficial indexes: 0 added, 1 already there, 1 updated." in load(
        "member,index\nAnn Lee,19.3\nBob Young,4.0"
    )
    second = latest()
    assert undo(first, club.carol).staying[0].items == ["A later import has corrected each."]
    assert indexes() == {"Ann Lee": "19.3"}
    [move] = undo(second, club.carol).moves
    assert (move.what, move.before.shown, move.after.shown) == ("Official index", "19.3", "1.9")
    undo(first, club.carol)
    assert indexes() == {}


def test_a_merge_keeps_one_a_day_and_anonymising_keeps_none(cast, signed_in):
    twin = build.member("Annie Lee")
    for who, index, ago in ((cast.ann, "19.3", 8), (twin, "19.9", 8), (twin, "18.8", 1)):
        official(who, index, ago)
    client, warning = signed_in(cast.admin), "The two records have different official indexes for 1 day"
    preview = client.get(f"/members/{cast.ann.pk}/merge/?other={twin.pk}")
    assert warning in text(preview, "main")
    done = client.post(f"/members/{cast.ann.pk}/merge/", fields(preview, "main form[method=post]"), follow=True)
    assert "is merged into Ann Lee" in text(done, "main")
    assert warning not in text(done, "main")
    assert [(row["member"], row["index"]) for row in build.export("official-indexes")] == [
        ("Ann Lee", "19.3"),
        ("Ann Lee", "18.8"),
    ]
    anonymise_member(member=cast.ann, by=cast.admin)
    assert build.export("official-indexes") == []


def test_a_members_file_gives_starting_handicaps_and_points_here(cast):
    assert "import them as official-indexes" in build.load("members", "name,handicap index\nAnn Lee,19.1")
    [ann] = [row for row in build.export("handicaps") if row["member"] == "Ann Lee"]
    assert (ann["handicap"], ann["official"], ann["plays_off"]) == ("19.1", "", "19.1")
