from datetime import date
from decimal import Decimal

import pytest

from clubhouse.models import Member
from clubhouse.rules.names import first_name_first, sign_in_name, surname_first
from clubhouse.services.members import save_members
from tests import build
from tests.pages import fields, submit, text, texts

ADMIN = "/admin/clubhouse/member/"


def listed(client, query=""):
    return texts(client.get(f"/members/?{query}"), "tbody th a")


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Ann Lee", "lee ann"),
        ("Piet van der Berg Jr.", "van der berg piet jr."),
        ("Van Ness", "ness van"),
        ("Émile Øster", "oster emile"),
        ("Pelé", "pele"),
    ],
)
def test_surname_order(name, key):
    assert surname_first(name) == key


@pytest.mark.parametrize(
    ("typed", "name"), [("Lee, Ann", "Ann Lee"), ("Tom Lee, Jr.", "Tom Lee, Jr."), ("Lee, Tom, Jr", "Tom Lee Jr")]
)
def test_last_comma_first(typed, name):
    assert first_name_first(typed) == name


def test_sign_in_names():
    assert sign_in_name("Siobhán O’Dowd", {"siobhan.odowd"}) == "siobhan.odowd2"
    assert sign_in_name("???", set()) == "member"


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("entry", ["Ann", "Bob", "Carol", "Dave", "Ágnes"]),
        ("name", ["Ágnes", "Ann", "Bob", "Carol", "Dave"]),
        ("surname", ["Dave", "Carol", "Ann", "Ágnes", "Bob"]),
        ("handicap", ["Ágnes", "Bob", "Dave", "Carol", "Ann"]),
    ],
)
def test_sorting(cast, signed_in, sort, expected):
    build.member("Ágnes Varga", starting_handicap=Decimal("-1.5"))
    build.post_daily(cast.bob, cast.white, [80, 85, 90])
    assert [name.split()[0] for name in listed(signed_in(cast.ann), f"sort={sort}")] == expected


def test_search_ignores_case_and_accents_and_finds_numbers(cast, signed_in):
    build.member("Émile Rousset")
    client = signed_in(cast.ann)
    assert listed(client, "q=rousset,+EMI") == ["Émile Rousset"]
    assert listed(client, "q=7") == ["Ann Lee"]
    assert listed(client, "q=%25%00") == []
    fragment = client.get("/members/?q=bob", headers={"HX-Request": "true"})
    assert b"<html" not in fragment.content
    assert "HX-Request" in fragment["Vary"]


def test_two_of_one_name_can_be_told_apart(cast, signed_in):
    build.member("Ann Lee")
    assert listed(signed_in(cast.bob), "q=ann") == ["Ann Lee (7)", "Ann Lee (ann.lee2)"]


def test_there_is_no_limit_of_255(cast, signed_in):
    save_members([Member(name=f"Player {n:03}") for n in range(300)])
    assert listed(signed_in(cast.ann), "sort=entry&page=4")[-1] == "Player 299"


def test_other_members_never_see_gender_birth_or_email(cast, signed_in):
    Member.objects.filter(pk=cast.ann.pk).update(born=date(1956, 3, 9))
    played = build.post(cast.ann, cast.white, 90)
    for url in ("/members/", f"/members/{cast.ann.pk}/", f"/members/{cast.ann.pk}/rounds/", f"/rounds/{played.pk}/"):
        page = signed_in(cast.bob).get(url, follow=True).content.decode()
        assert "Ann Lee" in page
        assert not any(private in page for private in ("1956", "Female", "ann@example.org"))


def test_an_admin_adds_a_member_by_name_alone(cast, signed_in):
    submit(signed_in(cast.admin), f"{ADMIN}add/", "#member_form", name="Ann Lee", somebody_else=cast.ann.pk)
    added = Member.objects.last()
    assert (added.username, added.has_usable_password()) == ("ann.lee2", False)


def test_a_starting_handicap_is_typed_with_a_plus_and_replays_the_record(cast, signed_in):
    admin, url = signed_in(cast.admin), f"{ADMIN}{cast.bob.pk}/change/"
    submit(admin, url, "#member_form", starting_handicap="+2,1")
    assert build.handicap_of(cast.bob) == "-2.1"
    assert fields(admin.get(url), "#member_form")["starting_handicap"] == "+2.1"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"role": "member"}, "only admin"),
        ({"is_active": None}, "only admin"),
        ({"number": "7"}, "already belongs to Ann Lee"),
        ({"username": "ANN.LEE"}, "already signs in as ann.lee"),
        ({"born": "2999-01-01"}, "from 1880 to today"),
        ({"starting_handicap": "54.1"}, "from +20 to 54"),
    ],
)
def test_admin_refusals(cast, signed_in, change, message):
    before = list(Member.objects.values("role", "is_active", "number", "username", "born", "starting_handicap"))
    assert message in text(submit(signed_in(cast.admin), f"{ADMIN}{cast.admin.pk}/change/", "#member_form", **change))
    assert list(Member.objects.values(*before[0])) == before


def test_leaving_keeps_the_history(cast, signed_in):
    build.post_daily(cast.bob, cast.white, [80, 85, 90])
    admin, bob = signed_in(cast.admin), signed_in(cast.bob)
    assert "Untick “Active” instead" in text(admin.post(f"{ADMIN}{cast.bob.pk}/delete/", {"post": "yes"}))
    submit(admin, f"{ADMIN}{cast.bob.pk}/change/", "#member_form", is_active=None)
    assert bob.get("/").status_code == 302
    assert "Bob Young" not in listed(admin)
    assert listed(admin, "former=1") == ["Bob Young"]
    assert text(admin.get(f"/members/{cast.bob.pk}/", follow=True), "#index") == "6.0"
