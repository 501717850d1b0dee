"""Importing and exporting through HTTP, which is also how it works with JavaScript off."""

import csv
import fcntl
import io
import os
import shutil
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubhouse import registry
from clubhouse.errors import Refusal
from clubhouse.models import Club, Member
from clubhouse.serving.leftovers import clear_away
from clubhouse.tables import limits
from clubhouse.tables.jobs import Job, jobs_folder
from handicaps.models import Round
from tests import build
from tests.clubhouse.workbooks import workbook
from tests.handicaps.test_histories import PAGE
from tests.pages import fields, soup, submit, text, texts

ROUNDS = "Name,Date,Course,Gross\nAnn Lee,2025-05-01,Heath,90\nBob Young,2025-05-02,Heath,95\n"


@pytest.fixture(autouse=True)
def in_this_process(imports_in_this_process):
    """Every test here needs it."""


@pytest.fixture
def carol(cast, signed_in):
    return signed_in(cast.carol)


def send(client, kind, content, **more):
    given = {"file": SimpleUploadedFile("club.xlsx", content)} if isinstance(content, bytes) else {"pasted": content}
    return submit(client, f"/import/{kind}/", **given, **more)


def answer(page, **changes):
    return submit(page.client, page.request["PATH_INFO"], **changes)


def can_import(page):
    return bool(soup(page).select("button[name=store]"))


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def test_the_preview_says_what_is_new_and_stores_nothing_until_asked(cast, carol):
    build.load("rounds", ROUNDS.rsplit("Bob", 1)[0])
    page = send(carol, "rounds", ROUNDS)
    assert texts(page, "#summary .figures div") == ["Rounds to add 1", "Already there 1", "Problems 0"]
    assert texts(page, "#rows tbody th") == ["2 Already there", "3 New"]
    assert [fields(page)[f"column_{n}"] for n in range(1, 5)] == ["member", "date", "course", "score"]
    assert Round.objects.count() == 1

    form, address = fields(page) | {"store": ""}, page.request["PATH_INFO"]
    for _ in range(2):
        assert "Rounds: 1 added, 1 already there." in text(carol.post(address, form, follow=True))
    assert Round.objects.get(member=cast.bob).posted_by == cast.carol
    assert not (jobs_folder() / address.split("/")[2] / "upload").exists()


def test_every_problem_is_listed_by_row_and_column(carol):
    page = send(carol, "rounds", ROUNDS + "Ann Lee,2025-05-03,Heeth,90\n" * 70 + "Ann Lee,soon,Heath,90")
    first, last = texts(page, "#faults li")
    assert first.startswith("Rows 4, 5, 6,")
    assert "and 60 more, column course No course is called 'Heeth'" in first
    assert last.startswith("Row 74, column date 'soon' is not a date")
    assert len(rows_of(carol.get(page.request["PATH_INFO"] + "problems/"))) == 71
    assert not can_import(page)
    answer(page, store="")
    assert not Round.objects.exists()


def test_unknown_headings_can_be_mapped(carol):
    page = send(carol, "rounds", "Wer;Wann;Wo;Brutto;Total\nAnn Lee;2025-05-01;Heath;90;72\n")
    assert "This column is missing" in text(page, "#faults")
    page = answer(page, column_1="member", column_2="date", column_3="course", column_4="score")
    assert fields(page)["column_5"] == ""
    answer(page, store="")
    assert Round.objects.get().total == 90


def test_a_table_with_no_headings_loses_no_row(carol):
    page = send(carol, "members", "Zoe Ray\t31\nYan Wu\t32\n")
    answer(answer(page, no_headings="on", column_1="name", column_2="number"), store="")
    assert Member.objects.filter(number__in=["31", "32"]).count() == 2


def test_a_first_row_of_data_is_kept_without_being_asked_for(carol):
    page = send(carol, "members", "Our members\n31\tZoe Ray\n32\tYan Wu\tpaid\n")
    answer(answer(page, column_1="number", column_2="name"), store="")
    assert Member.objects.filter(number__in=["31", "32"]).count() == 2


def test_the_order_of_day_and_month_is_asked_and_can_be_changed(carol):
    page = send(carol, "rounds", "Name,Date,Course,Gross\nAnn Lee,03/04/2025,Heath,90")
    assert "How is a date such as 03/04/2025 written?" in text(page, "#questions")
    assert "date_order" not in fields(page)
    assert not can_import(page)
    page = answer(answer(page, date_order="dmy"), date_order="mdy", store="")
    assert "checked again" in text(page)
    assert not Round.objects.exists()
    answer(page, store="")
    assert str(Round.objects.get().played_on) == "2025-03-04"


def test_near_misses_are_asked_about_and_new_members_listed(carol):
    names = ("Anne Lee", "Bobb Young", "Zoe Ray", "Zoe Rayy", "Mrs D")
    page = send(carol, "rounds", "Name,Date,Course,Gross\n" + "".join(f"{n},2025-05-01,Heath,90\n" for n in names))
    assert texts(page, ".near-miss legend") == [f"Is “{names[n]}” this member?" for n in (0, 1, 3)]
    assert "a new member: Zoe Ray, Mrs D." in text(page, "#newcomers")
    assert not can_import(page)
    page = answer(page, near_0="Ann Lee", near_1="-", near_2="Zoe Ray", new_1_other="Carol Diaz")
    assert "New members 2" in texts(page, "#summary .figures div")
    answer(page, store="")
    stored = [each.member.name for each in Round.objects.all()]
    assert stored == ["Ann Lee", "Bobb Young", "Zoe Ray", "Zoe Ray", "Carol Diaz"]


def test_a_near_miss_of_a_course_is_asked_about_even_where_the_round_has_its_own_rating(cast, carol):
    page = send(carol, "rounds", "Name,Date,Course,Rating,Gross\nAnn Lee,2025-05-01,Heath GC,72,90")
    assert (text(page, ".near-miss legend"), can_import(page)) == ("Is “Heath GC” this course?", True)
    assert fields(page)["near_0"] == "Heath"
    answer(page, store="")
    assert Round.objects.get().tee == cast.white


def test_a_pasted_table_is_kept_for_mending(carol):
    page = send(carol, "rounds", ROUNDS + "Ann Lee,soon,Heath,90")
    again = carol.get(soup(page).find("a", string="preview it again")["href"])
    assert fields(again)["pasted"] == ROUNDS + "Ann Lee,soon,Heath,90"
    answers = [carol.get(f"/import/rounds/?again={junk}").status_code for junk in ("%01", "..", "x" * 999)]
    assert answers == [200] * 3


def test_a_file_that_is_no_table_gets_the_same_preview_and_its_kinds_options(cast, carol):
    tags = '[White "Lee, Anne"]\n[Black "Young, Bob"]\n[Result "1-0"]\n\n1. e4 e5 1-0\n'
    page = send(carol, "games", tags, option_list="Rapid", option_system="fide")
    assert "--" not in text(page, "main")
    page = answer(answer(page, option_date="2025-05-01"), near_0="Ann Lee")
    assert (texts(page, "#rows tbody th"), texts(page, "#columns")) == (["1 New"], [])
    answer(page, store="")
    assert [(row["date"], row["white"]) for row in rows_of(carol.get("/export/games/?list=Rapid"))] == [
        ("2025-05-01", "Ann Lee")
    ]
    assert "Chess ratings: Rapid" in texts(carol.get("/files/"), ".downloads a")


def test_a_result_that_a_workbook_holds_as_a_date_is_explained(carol):
    rows = [["Date", "White", "Black", "Result"], [date(2025, 5, 1), "Ann Lee", "Bob Young", date(2000, 1, 1)]]
    [fault] = texts(send(carol, "games", workbook(Games=rows), option_list="Rapid", option_system="fide"), "#faults li")
    assert fault.startswith("Row 2, column result")
    assert "spreadsheet" in fault


def test_a_workbook_with_two_likely_sheets_asks_which(carol):
    page = send(carol, "members", workbook(Men=[["Name"], ["Yan Wu"]], Women=[["Name"], ["Zoe Ray"]]))
    assert texts(page, "#div_id_sheet label") == ["Men", "Women"]
    answer(answer(page, sheet="Women"), store="")
    assert Member.objects.last().name == "Zoe Ray"


def test_a_member_pastes_their_own_history_and_nobody_elses(cast, signed_in):
    ann = signed_in(cast.ann)
    answer(send(ann, "rounds", PAGE, member=cast.bob.tag), store="")
    assert Round.objects.filter(member=cast.ann).count() == 5
    page = send(ann, "rounds", ROUNDS + "Zoe Ray,2025-05-02,Heath,95")
    assert [line[:40] for line in texts(page, "#faults li")] == [
        "Row 3, column member This row is for 'Bo",
        "Row 4, column member This row is for 'Zo",
    ]
    answer(page, store="")
    assert (Round.objects.count(), Member.objects.count()) == (5, 4)


def test_the_committee_says_whose_history_it_is(cast, carol):
    assert fields(carol.get(f"/import/rounds/?member={cast.bob.pk}"))["member"] == str(cast.bob.pk)
    answer(send(carol, "rounds", PAGE, member=cast.bob.tag), store="")
    assert Round.objects.filter(member=cast.bob).count() == 5


def test_the_committee_cannot_send_an_admins_password_link_to_themselves(cast, carol, signed_in):
    file = "name,email\nDave Abbot,carol@example.org"
    assert "only an admin can change their email" in text(send(carol, "members", file), "#faults")
    assert can_import(send(signed_in(cast.admin), "members", file))


def test_a_club_that_changed_since_the_preview_is_previewed_again(cast, carol):
    page = send(carol, "rounds", ROUNDS)
    build.member("Ann Lee")
    assert "2 members are called Ann Lee" in text(answer(page, store=""), "#faults")
    assert not Round.objects.exists()


def test_progress_while_it_runs_and_a_way_on_if_it_is_killed(cast, carol):
    address = send(carol, "rounds", ROUNDS).request["PATH_INFO"]
    job = Job.find(address.split("/")[2], cast.carol)
    job._write("outcome", {})
    job._write("progress", {"storing": True, "step": "Checking the rows", "done": 1500, "total": 9000})
    with (job.folder / "lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "Checking the rows: 1,500 of 9,000" in text(carol.get(address))
        assert "still being worked on" in text(send(carol, "rounds", ROUNDS))
    assert carol.get(address, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "nothing is half done" in text(page := carol.get(address))
    assert can_import(answer(page))


def test_uploads_do_not_stay(cast, carol):
    old, cancelled = (jobs_folder() / send(carol, "rounds", ROUNDS).request["PATH_INFO"].split("/")[2] for _ in "12")
    submit(carol, f"/imports/{cancelled.name}/", discard="")
    assert (old.exists(), cancelled.exists()) == (True, False)
    os.utime(old / "job.json", (0, 0))
    clear_away.call()
    assert not old.exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" ", "Choose a file, or paste a table."),
        (b"", "That file is empty."),
        ("a\0b", "Null characters"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "club.xlsx is not text"),
        (b"x" * (limits.MOST_BYTES + 1), "limit of 20 MB"),
        ("x" * 3 * 2**20, "too much to paste"),
    ],
    ids=["nothing", "empty", "nul", "picture", "large file", "large paste"],
)
def test_what_cannot_be_read_gets_a_message(carol, content, message):
    form = {"file": SimpleUploadedFile("club.xlsx", content)} if isinstance(content, bytes) else {"pasted": content}
    assert message in text(carol.post("/import/members/", form, follow=True))


def test_every_template_imports_as_it_is(cast, carol):
    for kind in registry.kinds.values():
        if kind.plan:
            template = carol.get(f"/import/{kind.name}/template/").getvalue()
            chess = {"option_list": "Sample", "option_system": "fide"} if kind.sport == "chess" else {}
            page = send(carol, kind.name, template, **chess)
            assert can_import(page), text(page)
            assert "0 already there" in text(answer(page, store=""), "[role=status]:not([hidden])")


@pytest.mark.parametrize(
    ("page", "column", "values"),
    [
        ("/members/", "name", ["Ann Lee", "Bob Young", "Carol Diaz", "Dave Abbot"]),
        ("/handicaps/", "rounds", ["1", "1", "0", "0"]),
        ("/courses/", "course", ["Heath"] * 18 + ["Orchard"] * 9 + ["Links"] * 14),
        ("/members/{ann}/rounds/", "score", ["90"]),
        ("/decisions/", "action", ["penalty"]),
    ],
)
def test_each_list_downloads_from_its_page(cast, carol, page, column, values):
    build.load("rounds", ROUNDS)
    build.decision(cast.carol, "penalty", 20, member=cast.ann)
    download = carol.get(soup(carol.get(page.format(ann=cast.ann.pk))).find("a", string="Download as CSV")["href"])
    assert download["Content-Disposition"].startswith("attachment")
    assert [row[column] for row in rows_of(download)] == values


def test_only_an_admins_download_has_private_details(cast, carol, signed_in):
    assert list(rows_of(carol.get("/export/members/"))[0]) == ["name", "number", "starting_handicap", "active"]
    assert signed_in(cast.admin).get("/export/members/").getvalue().decode("utf-8-sig") == build.export_text("members")


@pytest.mark.parametrize("query", ["policy=x", "member=%01x", "member=" + "9" * 300, "format=pdf"])
def test_a_bad_export_address_gets_a_message(carol, query):
    response = carol.get(f"/export/rounds/?{query}")
    assert (response.status_code, text(response, "h1")) == (400, "Nothing to download")


def test_a_sport_that_is_off_has_no_files(carol):
    Club.objects.update(plays_golf=False)
    assert "Rounds" not in text(carol.get("/files/"), "main")
    assert [carol.get(f"/{way}/rounds/").status_code for way in ("import", "export")] == [404, 404]


def test_previewing_takes_no_more_queries_for_a_longer_file(carol):
    def queries(rows):
        with CaptureQueriesContext(connection) as made:
            send(carol, "rounds", ROUNDS + "".join(f"Player {n},2025-05-01,Heath,90\n" for n in range(rows)))
        return len(made)

    assert queries(2) == queries(60)


def test_a_sheet_for_each_season_is_uploaded_once_and_its_names_are_asked_once(cast, carol):
    head = ["Name", "Date", "Course", "Gross"]
    book = workbook(**{year: [head, ["Anne Lee", f"{year}-05-01", "Heath", 90]] for year in ("2023", "2024")})
    page = answer(answer(answer(send(carol, "rounds", book), sheet="2024"), near_0="Ann Lee"), store="")
    assert texts(page, "[name=next_sheet]") == ["Preview 2023"]
    page = answer(answer(page, next_sheet="2023"), store="")
    assert (texts(page, "[name=next_sheet]"), Round.objects.filter(member=cast.ann).count()) == ([], 2)
    assert book not in [upload.read_bytes() for upload in jobs_folder().glob("*/upload")]


@pytest.mark.parametrize("name", ["upload", "job.json", "answers.json", "outcome.json", "progress.json", "lock", ""])
@pytest.mark.parametrize("cut_short", [False, True])
def test_losing_a_file_of_an_import_breaks_no_page(carol, name, cut_short):
    page = send(carol, "rounds", ROUNDS)
    address = page.request["PATH_INFO"]
    lost = jobs_folder() / address.split("/")[2] / name
    if not name:
        shutil.rmtree(lost)
    elif cut_short and name.endswith(".json"):
        lost.write_text("")
    else:
        lost.unlink()
    after = carol.post(address, fields(page) | {"store": ""}, follow=True)
    assert text(after, "h1") in ("Imported", "Preview of rounds", "That upload is no longer here")
    assert Round.objects.count() == (2 if text(after, "h1") == "Imported" else 0)
    assert "Imported" in text(answer(send(carol, "rounds", ROUNDS), store=""), "h1")


def test_an_import_whose_owner_has_gone_is_refused(cast):
    owner = build.member("Gail Gone", role="committee")
    job = Job.create(kind=registry.kinds["rounds"], source="rounds.csv", chunks=[ROUNDS.encode()], by=owner)
    owner.delete()
    with pytest.raises(Refusal, match="merged or deleted"):
        job.work(dry_run=False)
    assert not Round.objects.exists()
