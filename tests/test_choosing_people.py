"""Every page on which a person is chosen, through HTTP and with no JavaScript."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubhouse.models import Member
from handicaps.models import Round
from ratings.models import Game
from tests import build
from tests.matches import days
from tests.pages import fields, offered, soup, submit, text, texts
from tests.ratings import club


@pytest.fixture
def standard(cast):
    return club.rating_list(starts=dict.fromkeys([cast.ann, cast.bob, cast.carol], 1600))


@pytest.fixture
def smiths(cast):
    return [Member.objects.create(username=f"smith{n}", name="John Smith", number=f"70{n}") for n in (1, 2)]


def add_members(count):
    return Member.objects.bulk_create(Member(username=f"extra{n}", name=f"Extra Person{n}") for n in range(count))


def test_no_page_grows_with_the_club(cast, signed_in, standard):
    event = club.event(standard, [cast.ann, cast.bob, cast.carol])
    day = days.create(cast.carol, cast.white, [cast.ann, cast.bob], pairing="betterball")
    addresses = [
        "/rounds/new/",
        f"/rounds/{build.post(cast.ann, cast.white, 90).pk}/edit/",
        "/chess/games/new/",
        "/chess/games/new/?others=1",
        f"{club.play(standard, cast.ann, cast.bob).get_absolute_url()}correct/",
        f"/chess/lists/{standard.pk}/start/",
        f"/chess/lists/{standard.pk}/events/new/",
        *(event.get_absolute_url() + page for page in ("change/", "withdraw/", "rounds/1/")),
        day.get_absolute_url(),
        f"{day.get_absolute_url()}entries/add/",
        f"/members/{cast.ann.pk}/merge/",
        "/import/rounds/",
    ]
    admin = signed_in(cast.admin)

    def cost(address):
        admin.get(address)
        with CaptureQueriesContext(connection) as queries:
            page = admin.get(address)
        assert soup(page).select("person-picker, people-picker"), address
        assert soup(page).select("script[src$='js/picker.js']"), address
        return len(page.content), len(queries)

    before = {address: cost(address) for address in addresses}
    add_members(300)
    assert {address: cost(address) for address in addresses} == before


def test_a_chess_opponent_is_typed_and_a_namesake_is_asked_about(cast, signed_in, standard, smiths):
    ann = signed_in(cast.ann)
    asked = submit(ann, "/chess/games/new/", opponent_name="john smith", colour="white", outcome="won")
    assert "could be more than one person" in text(asked, "#problems")
    assert texts(asked, ".picker-choices label") == ["John Smith (701)", "John Smith (702)"]
    assert not Game.objects.exists()
    ann.post("/chess/games/new/", fields(asked) | {"opponent_choice": smiths[1].pk})
    assert Game.objects.get().black == smiths[1]
    assert offered(ann, "/chess/games/new/", "opponent")[0] == "John Smith (702)"


def test_a_rounds_boards_take_only_the_events_players(cast, signed_in, standard, smiths):
    event = club.event(standard, [cast.ann, smiths[0]])
    carol, address = signed_in(cast.carol), f"{event.get_absolute_url()}rounds/1/"
    refused = submit(carol, address, white_1_name="Bob Young", black_1_name="smith")
    assert "Bob Young cannot be chosen here." in text(refused, "#problems")
    carol.post(address, fields(refused) | {"white_1_name": "lee"})
    assert (Game.objects.get().white, Game.objects.get().black) == (cast.ann, smiths[0])


def test_the_committee_logs_a_round_by_member_number(cast, signed_in, smiths):
    submit(signed_in(cast.carol), "/rounds/new/", member_name="702", **{f"h{hole}": 5 for hole in range(1, 19)})
    assert Round.objects.get().member == smiths[1]


def test_a_round_form_from_before_the_picker_is_redrawn_with_its_list(cast, signed_in):
    carol = signed_in(cast.carol)
    sent = fields(carol.get("/rounds/new/"))
    assert not soup(carol.post("/rounds/new/card/", sent)).select("select[name=member]")
    released = {name: value for name, value in sent.items() if not name.startswith("member_")}
    assert texts(carol.post("/rounds/new/card/", released), "[name=member] [selected]") == ["Carol Diaz"]


def test_a_doubtful_partner_is_asked_about_before_anyone_is_entered(cast, signed_in, smiths):
    day = days.create(cast.carol, cast.white, pairing="betterball")
    ann, address = signed_in(cast.ann), f"{day.get_absolute_url()}enter/"
    asked = ann.post(address, {"partner_1_name": "Smith"})
    assert (fields(asked)["partner_1_name"], day.entries.count()) == ("Smith", 0)
    ann.post(address, fields(asked) | {"partner_1_choice": smiths[0].pk})
    assert {entry.member for entry in day.entries.all()} == {cast.ann, smiths[0]}


def test_a_hundred_players_are_pasted_and_only_the_doubtful_are_asked_about(cast, signed_in, smiths):
    day, crowd = days.create(cast.carol, cast.white), add_members(100)
    carol, address = signed_in(cast.carol), f"{day.get_absolute_url()}entries/add/"
    lines = [*(member.name.upper() for member in crowd), "Young, Bob", "701", "John Smith", "Xq Zv"]
    with CaptureQueriesContext(connection) as queries:
        asked = carol.post(address, {"members_names": "\r\n".join(lines)})
    assert len(queries) < 25
    assert (fields(asked)["members_names"], day.entries.count()) == ("John Smith\nXq Zv", 0)
    ticked = [box["value"] for box in soup(asked).select("[name=members][checked]")]
    carol.post(address, {"members": ticked, "members_names": "John Smith", "members_choice": smiths[1].pk})
    assert {entry.member for entry in day.entries.all()} == {*crowd, cast.bob, *smiths}


def test_too_long_a_list_is_refused_and_kept(cast, signed_in):
    address = f"{days.create(cast.carol, cast.white).get_absolute_url()}entries/add/"
    refused = signed_in(cast.carol).post(address, {"members_names": "Ann Lee\n" * 1001})
    assert "too many names" in text(refused, "#problems")
    assert fields(refused)["members_names"].count("Ann Lee") == 1001


def test_without_a_script_everyone_can_be_listed_to_tick(cast, signed_in):
    address = f"{days.create(cast.carol, cast.white, [cast.bob]).get_absolute_url()}entries/add/"
    carol = signed_in(cast.carol)
    link = soup(carol.get(address)).select_one("people-picker noscript a")["href"]
    assert texts(carol.get(address + link), ".tick-list label") == ["Dave Abbot", "Carol Diaz", "Ann Lee"]


def test_the_other_record_of_a_merge_is_typed_and_may_have_left(cast, signed_in, smiths):
    Member.objects.filter(pk=smiths[1].pk).update(is_active=False)
    page = signed_in(cast.admin).get(f"/members/{smiths[0].pk}/merge/", {"other_name": "john smith"})
    assert {each["value"] for each in soup(page).select("[name=other]")} == {str(smiths[1].pk)}
