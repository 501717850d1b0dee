"""Choosing the club's system, and looking at a record under another."""

import pytest

from clubhouse.errors import Refusal
from clubhouse.services.club import setup_key
from handicaps.rules.layout import CoursePart
from handicaps.services.records import club_system
from tests import build
from tests.build import export, export_text
from tests.pages import fields, soup, submit, text, texts

SYSTEM = "/handicaps/system/"


@pytest.fixture
def rounds(cast):
    return build.post_daily(cast.ann, cast.white, [93, 87, 100, 90, 96])


@pytest.mark.parametrize(
    ("choice", "handicap"),
    [
        ({"system": "usga"}, "14.4"),
        ({"system": "classic"}, "15.8"),
        ({"system": "Golf Digest"}, "16.5"),
        ({"system": "USGA 1994"}, "15.8"),
        ({"system": "classic", "games": "2", "percent": "50"}, "9.0"),
        ({"system": "classic", "holes": "14"}, None),
    ],
)
def test_changing_the_system_recalculates_and_loses_nothing(cast, signed_in, rounds, choice, handicap):
    admin, before = signed_in(cast.admin), export_text("rounds")
    submit(admin, SYSTEM, **choice)
    assert build.handicap_of(cast.ann) == handicap
    assert fields(admin.get(SYSTEM)).items() >= choice.items()
    submit(admin, SYSTEM, system="whs")
    assert (build.handicap_of(cast.ann), export_text("rounds")) == ("15.0", before)


@pytest.mark.parametrize(
    ("option", "message"),
    [({"holes": "19"}, "from 1 to 18"), ({"percent": ""}, "from 1 to 100"), ({"rule": "4"}, "from 0 to 3")],
)
def test_an_option_out_of_range(cast, signed_in, option, message):
    assert message in text(submit(signed_in(cast.admin), SYSTEM, system="classic", **option))
    assert club_system().policy == "whs"


def test_it_is_asked_at_first_set_up(db, client):
    answers = {"club_name": "Nines", "time_zone": "UTC", "name": "Pat", "system": "classic"}
    passwords = {"password": build.PASSWORD, "password_again": build.PASSWORD}
    assert "from 1 to 18" in text(submit(client, f"/setup/{setup_key()}/", holes="0", **answers, **passwords))
    submit(client, f"/setup/{setup_key()}/", holes="9", **answers, **passwords)
    assert club_system().policy == "classic h9 %96 g20 a3 s-"


def test_side_by_side_and_remembered_for_the_viewer(cast, signed_in, rounds):
    url = f"/members/{cast.ann.pk}/compare/"
    submit(signed_in(cast.bob), url, system="usga")
    page = signed_in(cast.bob).get(url)
    assert texts(page, ".index") == ["15.0", "14.4"]
    assert (texts(page, ".anti"), texts(page, ".gap")) == (["28.0", "26.8"], ["13.0", "12.4"])
    assert len(texts(page, ".bands")) == 2
    assert texts(signed_in(cast.ann).get(url), ".index") == ["15.0", "15.8"]
    assert soup(page).select(".row-link")[-1]["href"] == f"/rounds/{rounds[0].pk}/?policy=usga"


@pytest.mark.parametrize(
    ("policy", "words"),
    [
        ("usga", "The most that counts on a hole is 7."),
        ("classic a0", "This round has no hole limit."),
        ("classic a1", "a handicap of 16 counts at most 1 over par on a hole, and 2 over on any 16 holes."),
        ("classic s%2B", "a handicap of 16 counts at most 7 on a hole."),
        ("classic h9", "Only finished rounds of 9 holes count."),
        ("classic h99", "from 1 to 18. This is the round under the club's system."),
    ],
)
def test_a_rounds_working_under_each_system(cast, signed_in, rounds, policy, words):
    played = build.post(cast.ann, cast.white, [9] + [5] * 17, ago=0)
    assert words in text(signed_in(cast.bob).get(f"/rounds/{played.pk}/?policy={policy}"))


def test_paired_nines_show_their_working(cast, signed_in):
    first, second = (build.post(cast.ann, cast.white, 45, ago, part=CoursePart.FRONT) for ago in (2, 1))
    client = signed_in(cast.ann)
    assert "stands under the later date" in text(client.get(f"/rounds/{first.pk}/?policy=usga"))
    assert "(45 + 45 − 36.0 − 36.0) × 113 ÷ ((113 + 113) ÷ 2) = 18.0" in text(
        client.get(f"/rounds/{second.pk}/?policy=usga")
    )


def test_policy_on_the_command_line(cast, rounds):
    ann = export("handicaps", "--policy", "classic %100")[0]
    assert list(ann.values()) == ["Ann Lee", "16.5", "26.0", "", "5", "", "16.5"]
    assert [row["handicap_after"] for row in export("rounds", "--policy", "usga")] == ["", "", "", "", "14.4"]
    assert build.handicap_of(cast.ann) == "15.0"
    with pytest.raises(Refusal, match=r"--policy: 'g0' is out of range. .* from 1 to 20"):
        export("rounds", "--policy", "classic g0")
    with pytest.raises(Refusal, match="--policy does not apply to members"):
        export("members", "--policy", "usga")


def test_a_round_from_before_1973(cast):
    build.load("rounds", "member,date,rating,score\nAnn Lee,1968-06-01,70,90\n")
    assert export("handicaps", "--policy", "classic")[0]["handicap"] == "19.2"
