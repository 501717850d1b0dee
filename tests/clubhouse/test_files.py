import pytest

from clubhouse.errors import Refusal
from clubhouse.models import Course, Member, Tee
from tests import build
from tests.build import export, export_text, load

MEMBERS = """name,number,email,gender,born,starting_handicap
Ann Lee,7,lees@example.org,F,1956-03-09,+2.1
Tom Lee,,lees@example.org,male,,NH
John Marlow,,,,,
John Marlow,,,,,18.4
=Cmd(),,,,,
"""


def course_file(holes=9, rating="35.1", index=lambda n: n):
    rows = (f"Downs,Red,{rating},120,{n},4,{index(n)},300,meters,women" for n in range(1, holes + 1))
    return "\n".join(["course,tee,rating,slope,hole,par,stroke_index,length,unit,gender", *rows])


class TestMembers:
    def test_real_clubs_import_once(self, db):
        assert "5 added" in load("members", MEMBERS)
        assert "0 added, 5 already there" in load("members", MEMBERS)
        assert [(row["name"], row["gender"], row["starting_handicap"]) for row in export("members")] == [
            ("Ann Lee", "F", "-2.1"),
            ("Tom Lee", "M", ""),
            ("John Marlow", "", ""),
            ("John Marlow", "", "18.4"),
            ("'=Cmd()", "", ""),
        ]
        assert [row["handicap"] for row in export("handicaps")] == ["-2.1", "", "", "18.4", ""]

    def test_an_export_imports_as_the_same_club(self, db):
        load("members", MEMBERS)
        Member.objects.filter(name="Tom Lee").update(is_active=False)
        exported = export_text("members")
        assert "0 added, 5 already there." in load("members", exported)
        Member.objects.all().delete()
        load("members", exported)
        assert export_text("members") == exported

    def test_new_details_update_a_member_and_blanks_wipe_nothing(self, cast):
        report = load("members", "name,number,email,born\nAnn Lee,7,,1956-03-09\nBob Young,8,bob@example.org,\n")
        assert "0 added, 0 already there, 2 updated" in report
        assert [(row["number"], row["email"]) for row in export("members")[:2]] == [
            ("7", "ann@example.org"),
            ("8", "bob@example.org"),
        ]

    def test_the_same_name_with_another_number_is_another_person(self, cast):
        assert "second person" in load("members", "name,number\nAnn Lee,70\n")
        assert Member.objects.filter(name="Ann Lee").count() == 2

    @pytest.mark.parametrize(
        ("row", "message"),
        [
            ("Zed,7,,,", "row 3, column number: 7 already belongs to Ann Lee"),
            ("Zed,1,,,", "row 3, column number: 1 is also on row 2"),
            (",2,,,", "row 3, column name: The name is blank"),
            ("Zed,,zed,,", "row 3, column email: 'zed' is not an email address"),
            ("Zed,,,3/4/1950,", "row 3, column born: .* --date-order"),
            ("Zed,,,,60", "row 3, column starting_handicap: A handicap must be"),
        ],
    )
    def test_one_bad_row_stores_nothing(self, cast, row, message):
        with pytest.raises(Refusal, match=f"file.csv, {message}"):
            load("members", f"name,number,email,born,starting_handicap\nGood Row,1,,,\n{row}\n")
        assert Member.objects.count() == 4

    @pytest.mark.parametrize("header", ["First Name,Last Name", "Name,Surname"])
    def test_a_name_in_two_columns_and_a_total_at_the_foot(self, db, header):
        load("members", f"{header}\nAnn,Lee\nPiet,van der Wal\nTotal,2\n")
        assert [row["name"] for row in export("members")] == ["Ann Lee", "Piet van der Wal"]

    @pytest.mark.parametrize("number", ["1013.0", '"1,013"', "1 013"])
    def test_a_number_that_a_spreadsheet_dressed_up(self, db, number):
        load("members", f"name,number\nAnn Lee,{number}")
        assert Member.objects.get().number == "1013"
        Member.objects.update(number=number.strip('"'))
        assert "0 added, 1 already there." in load("members", f"name,number\nAnn Lee,{number}")

    def test_a_dry_run_stores_nothing(self, db):
        assert "5 to add" in load("members", MEMBERS, dry_run=True)
        assert not Member.objects.exists()


class TestCourses:
    def test_imports_once(self, db):
        assert "1 added" in load("courses", course_file())
        assert "0 added, 1 already there." in load("courses", course_file())
        tee = Tee.objects.get()
        assert (str(tee), tee.unit, tee.par, tee.length) == ("Downs, Red (women)", "metres", 36, 2700)

    def test_an_export_imports_as_the_same_courses(self, cast):
        build.tee("Heath", "White", "76.0", 130, gender="F", front_rating=38, front_slope=131, retired=True)
        Course.objects.filter(name="Links").update(retired=True)
        exported = export_text("courses")
        Course.objects.all().delete()
        load("courses", exported)
        assert export_text("courses") == exported
        assert [course.name for course in Course.objects.filter(retired=True)] == ["Links"]

    def test_a_new_rating_updates_the_tee(self, db):
        load("courses", course_file())
        assert "1 updated" in load("courses", course_file(rating="35.4"))
        assert str(Tee.objects.get().rating) == "35.4"

    def test_a_new_rating_clears_the_old_nines(self, db):
        load("courses", course_file(18, "70.2"))
        Tee.objects.update(front_rating=35, back_rating=35)
        assert "nine-hole ratings are cleared" in load("courses", course_file(18, "73.8"))
        assert Tee.objects.get().front_rating is None

    def test_no_stroke_indexes_at_all_is_said_out_loud(self, db):
        assert "has no stroke indexes" in load("courses", course_file(index=lambda n: ""))

    @pytest.mark.parametrize(
        ("content", "message"),
        [
            (course_file(index=lambda n: min(n, 8)), "row 10, column stroke_index: .* 8 is on holes 8 and 9"),
            (course_file(index=lambda n: "" if n == 2 else n), "row 3, column stroke_index: .* has no stroke index"),
            (course_file(rating="70.2"), "row 2, column rating: .* impossible for 9 holes"),
            (course_file().replace("35.1,120,3", "35.2,120,3"), "row 4, column rating: .* but 35.1 on row 2"),
            (course_file().replace("120,3,", "120,2,"), "row 4, column hole: Hole 2 .* also on row 3"),
            (course_file().replace("120,3,", "120,10,"), "column hole: .* no row for hole 3"),
        ],
    )
    def test_refusals(self, db, content, message):
        with pytest.raises(Refusal, match=message):
            load("courses", content)
        assert not Course.objects.exists()
