"""A member's phone, category and national ID: in files, in forms, and when records are merged or anonymised."""

import pytest

from clubhouse.errors import Refusal
from clubhouse.identity.sameness import Person, same_person
from clubhouse.member_data.changes import anonymise_member, merge_members
from clubhouse.models import Member
from clubhouse.rules.phones import number_to_dial
from handicaps.models import Round
from tests import build, undoing
from tests.build import export_text, load
from tests.clubhouse.test_member_data import unzipped, whole_database
from tests.pages import fields, submit, text


def details(*columns):
    return list(Member.objects.values_list(*columns or ["name", "number", "national_id"]))


def give(member, **values):
    Member.objects.filter(pk=member.pk).update(**values)
    member.refresh_from_db()
    return member


@pytest.mark.parametrize(
    ("written", "dialled"),
    [
        ("07700 900123", "07700900123"),
        ("+44 (0)7700 900123", "+447700900123"),
        ("(+44) 7700 900123", "+447700900123"),
        ("(202) 555-0142 x12", "2025550142"),
        ("030/1234567", "0301234567"),
        ("+49 30 / 1234567", "+49301234567"),
        ("01632 960123 / 07700 900123", "01632960123"),
        ("020 7946 0123/07700 900123", "02079460123"),
        ("work: 01632 960123, after 6", "01632960123"),
        ("ex-directory", ""),
        ("0", ""),
    ],
)
def test_the_number_to_dial(written, dialled):
    assert number_to_dial(written) == dialled


@pytest.mark.parametrize(
    ("arriving", "stored", "sameness"),
    [
        (Person("Ann Lee", "8", national_id="0055"), Person("Ann Lee", "7", national_id="55"), "SAME"),
        (Person("Ann Imrie", national_id="55"), Person("Ann Lee", national_id="55"), "SAME"),
        (Person("A Lee", national_id="55"), Person("Ann Lee", national_id="55"), "PROBABLY"),
        (Person("Ann Lee", "7", national_id="55"), Person("Ann Lee", "55"), "SAME"),
        (Person("Ann Lee", national_id="56"), Person("Ann Lee", national_id="55"), "DIFFERENT"),
        (Person("Bob Young", national_id="55"), Person("Ann Lee", national_id="55"), "DIFFERENT"),
    ],
)
def test_a_national_id_is_evidence_of_who_somebody_is(arriving, stored, sameness):
    assert same_person(arriving, stored).sameness.name == sameness


@pytest.mark.usefixtures("db")
class TestAListOfMembers:
    @pytest.mark.parametrize(
        ("content", "expected"),
        [
            ("Name,GHIN Number\nIan Roe,0123456", ("0123456", "0123456")),
            ("Name,CDH ID\nIan Roe,1234567.0", ("1234567", "1234567")),
            ("Name,Member No,CDH ID\nIan Roe,31,555", ("31", "555")),
            ("Name,Member No,CDH ID\nIan Roe,,555", ("555", "555")),
            ("name,national_id\nIan Roe,555", ("", "555")),
            ("Name,GHIN\nIan Roe,Pending", ("", "")),
        ],
    )
    def test_where_the_id_goes(self, content, expected):
        load("members", content)
        assert details("number", "national_id") == [expected]
        assert "0 added, 1 already there" in load("members", content)

    def test_an_id_never_replaces_the_clubs_own_number(self):
        load("members", "Name,Number\nIan Roe,31\nUna Kerr,32\nAbe Fox,")
        for _twice in range(2):
            load("members", "Name,GHIN\nIan Roe,551\nAbe Fox,552\nEve Hart,553")
        load("members", "Name,GHIN\nUna Kerr,554\nIan Roe,551\nEve Hart,553")
        assert details() == [
            ("Ian Roe", "31", "551"),
            ("Una Kerr", "32", "554"),
            ("Abe Fox", "552", "552"),
            ("Eve Hart", "553", "553"),
        ]

    def test_newcomers_who_are_numbered_by_their_ids_do_not_hide_the_clubs_own_numbers(self):
        load("members", "Name,Number,GHIN\nUna Kerr,32,\nAbe Fox,,5550002")
        assert "0 added" in load("members", "Name,GHIN\nUna Kerr,5550001\nAbe Fox,5550002")
        assert details()[0] == ("Una Kerr", "32", "5550001")

    def test_a_club_whose_numbers_were_its_ids(self):
        load("members", "Name,Number\nIan Roe,551\nIan Roe,552")
        assert "0 added" in load("members", "Name,GHIN\nIan Roe,552")
        load("members", "Name,Member No,GHIN\nIan Roe,2,552\nIan Roe,1,551")
        assert details() == [("Ian Roe", "1", "551"), ("Ian Roe", "2", "552")]

    def test_the_id_finds_a_new_surname_whatever_a_spreadsheet_did_to_its_zeros(self):
        load("members", "name,national_id,phone\nUna Kerr,00551,07700 900123")
        load("members", "name,national_id,phone\nUna Fox,551,7700900123")
        assert details("name", "national_id", "phone") == [("Una Fox", "00551", "07700 900123")]

    @pytest.mark.parametrize(
        ("rows", "problem"),
        [
            ("Abe Fox,1,777\nEve Hart,2,0777", "row 3, column national_id: 0777 is also on row 2"),
            ("Abe Fox,1,551", "row 2, column national_id: 551 is the national ID of Ian Roe, not of Abe Fox"),
            ("Una Kerr,32,551", "row 2, column national_id: 551 already belongs to Ian Roe"),
            ("Abe Fox,1,1.23457E+09", "row 2, column national_id: A spreadsheet has shortened"),
            (f"Abe Fox,1,{'7' * 21}", "row 2, column national_id: .* is longer than 20"),
        ],
    )
    def test_a_bad_id_changes_nothing(self, rows, problem):
        load("members", "Name,Number,GHIN\nIan Roe,31,551\nUna Kerr,32,")
        before = details()
        with pytest.raises(Refusal, match=problem):
            load("members", f"Name,Number,GHIN\n{rows}")
        assert details() == before

    def test_phones_and_categories(self):
        report = load(
            "members",
            "Name,Home Phone,Mobile,Membership Type\n"
            "Ian Roe,01632 960123,+44 7700 900123,Full\n"
            "Una Kerr,01632 960124,,=Five-day\n"
            "Abe Fox,ex-directory,4.477E+11,\n"
            "Eve Hart,01632 960125 (home) or else 07700 900125 (son),,\n",
        )
        expected = [("+44 7700 900123", "Full"), ("01632 960124", "=Five-day"), ("", ""), ("01632 960125", "")]
        assert details("phone", "category") == expected
        assert "Row 4: 'ex-directory' is not a phone number" in report
        assert "Row 4: A spreadsheet has shortened the phone number" in report
        exported = export_text("members")
        assert exported.splitlines()[0].endswith(",active,phone,category,national_id")
        assert ",'+44 7700 900123," in exported
        Member.objects.all().delete()
        load("members", exported)
        assert details("phone", "category") == expected


def test_only_an_admin_downloads_them(cast, signed_in):
    give(cast.ann, phone="07700 900123", category="Country", national_id="5550123")
    for who, sees in ((cast.ann, False), (cast.carol, False), (cast.admin, True)):
        download = signed_in(who).get("/export/members/").getvalue().decode()
        assert [each in download for each in ("900123", "Country", "5550123")] == [sees] * 3


def test_an_older_list_does_not_put_back_a_phone_that_the_member_changed(cast, signed_in):
    content = "Name,Phone\nBob Young,01632 960123"
    load("members", content)
    submit(signed_in(cast.bob), f"/members/{cast.bob.pk}/details/", phone="07700 900123")
    assert "corrected here since" in load("members", content)
    assert give(cast.bob).phone == "07700 900123"


def test_undoing_an_import(cast):
    give(cast.ann, national_id="551")
    before = undoing.everything()
    load("members", "Name,Number,GHIN,Phone,Category\nAnn Lee,7,552,07700 900123,Full\nBob Young,,553,,")
    undoing.undo(undoing.latest(), cast.admin)
    assert undoing.everything() == before
    load("members", "Name,Number,GHIN\nAnn Lee,7,552")
    give(cast.bob, national_id="0551")
    undoing.undo(undoing.latest(), cast.admin)
    assert give(cast.ann).national_id == "552"


class TestOtherFiles:
    def rounds(self, *rows, **options):
        lines = [f"{row},2025-05-{day:02},Heath,{80 + day}" for day, row in enumerate(rows, 1)]
        load("rounds", "\n".join(["Name,GHIN,Date,Course,Gross", *lines]), **options)
        return [each.member for each in Round.objects.all()]

    def test_the_id_says_whose_round_it_is(self, cast):
        give(cast.ann, national_id="551")
        namesake = build.member("Ann Lee", number="8", national_id="552")
        found = self.rounds("Ann Lee,552", "Ann Imrie,551", ",0551", "Bob Young,553", "Ian Roe,554", create=True)
        assert found == [namesake, cast.ann, cast.ann, cast.bob, Member.objects.get(national_id="554")]

    @pytest.mark.parametrize(
        ("row", "problem"),
        [("Bob Young,551", "551 is the national ID of Ann Lee, not of Bob"), ("Ann Lee,552", "another national ID")],
    )
    def test_a_name_and_an_id_that_clash(self, cast, row, problem):
        give(cast.ann, national_id="551")
        with pytest.raises(Refusal, match=problem):
            self.rounds(row)

    def test_a_member_imports_only_their_own(self, cast):
        give(cast.ann, national_id="551")
        with pytest.raises(Refusal, match="only your own") as refusal:
            self.rounds(",551", by=cast.bob)
        assert "Ann" not in str(refusal.value)
        assert self.rounds(",551", by=cast.ann) == [cast.ann]


class TestForms:
    def test_each_changes_only_what_is_theirs_to_change(self, cast, signed_in):
        url = f"/members/{cast.bob.pk}/details/"
        everything = {"phone": "+44 7700 900123", "contact_shown_to": "admins", "category": "Life", "national_id": "55"}
        page = submit(signed_in(cast.bob), url, **everything)
        assert "Changed for Bob Young: phone and who sees the phone and email." in text(page)
        assert "900123" not in signed_in(cast.carol).get(url).text
        submit(signed_in(cast.carol), url, **everything | {"phone": "01632 960123", "contact_shown_to": "opponents"})
        assert Member.objects.values(*everything).get(pk=cast.bob.pk) == everything

    @pytest.mark.parametrize("url", ["/members/{}/details/", "/admin/clubhouse/member/{}/change/"])
    @pytest.mark.parametrize(
        ("answer", "problem"),
        [
            ({"national_id": "0551"}, "0551 already belongs to Ann Lee."),
            ({"national_id": "none"}, "'none' is not a national ID."),
            ({"phone": "ask Ann"}, "'ask Ann' is not a phone number."),
        ],
    )
    def test_bad_input(self, cast, signed_in, url, answer, problem):
        give(cast.ann, national_id="551")
        form = "form:has([name=phone])"
        page = submit(signed_in(cast.admin), url.format(cast.bob.pk), form, category="Life", **answer)
        assert problem in text(page)
        assert fields(page, form).items() >= answer.items()
        assert give(cast.bob).category == ""


def test_a_merge_keeps_the_details_and_the_wish_for_privacy(cast):
    gone = build.member("Bob Young", phone="07700 900123", national_id="551", contact_shown_to="committee")
    merge_members(kept=give(cast.bob, category="Full"), gone=gone, by=cast.admin)
    bob = give(cast.bob)
    assert (bob.phone, bob.category, bob.national_id) == ("07700 900123", "Full", "551")
    assert bob.contact_shown_to == "committee"


def test_they_are_downloaded_and_then_erased(cast, signed_in):
    content = "Name,Phone,Category,National ID\nBob Young,07700 900123,Country,5550123"
    load("members", content)
    download = str(unzipped(signed_in(cast.bob).get(f"/members/{cast.bob.pk}/data/").getvalue()))
    assert all(each in download for each in ("07700 900123", "Country", "5550123"))
    anonymise_member(member=cast.bob, by=cast.admin)
    load("members", content)
    assert not any(each in str(whole_database()) for each in ("900123", "Country", "5550123"))
    assert signed_in(cast.carol).get(f"/members/{cast.bob.pk}/details/").status_code == 403
