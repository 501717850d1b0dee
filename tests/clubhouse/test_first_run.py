"""A new club's first steps, and adding its members by pasting their names."""

import pytest

from clubhouse.models import Club, Member
from clubhouse.rules.golf import show_handicap
from tests import build
from tests.pages import fields, soup, submit, text, texts

pytestmark = pytest.mark.usefixtures("imports_in_this_process")
BOTH = {"Ann Ashdown": "18.4", "Ben Okafor": "+1.2"}


@pytest.fixture
def founder(db, signed_in):
    Club.objects.create(name="Kea Valley")
    return signed_in(build.member("David Kerr", role="admin"))


def paste(client, pasted):
    return submit(client, "/members/add/", pasted=pasted)


def store(client, preview):
    return client.post(preview.request["PATH_INFO"], fields(preview, "#answers") | {"store": ""}, follow=True)


def handicaps(members):
    return {
        each.name: None if each.starting_handicap is None else show_handicap(each.starting_handicap) for each in members
    }


@pytest.mark.parametrize(
    ("pasted", "added"),
    [
        ("Ann Ashdown 18.4\r\nBen Okafor +1.2", BOTH),
        ("Ann Ashdown\t18.4\t\nBen Okafor\t+1.2\t", BOTH),
        ("Ann Ashdown,18.4\nBen Okafor,+1.2", BOTH),
        ("Ann Ashdown;18,4\nBen Okafor;+1,2", BOTH),
        ("Ashdown, Ann, 18.4\nOkafor, Ben, plus 1.2", BOTH),
        ("Spring report,\nPrinted 2025-03-01,\n\nAnn Ashdown,18.4\nBen Okafor,+1.2", BOTH),
        ("Ann Ashdown 18.4\nCount me in\nBen Okafor +1.2", BOTH),
        ("**Ann Ashdown**,18.4\n_Ben Okafor_ +1.2", BOTH),
        ("Ann Ashdown 18.4, Ben Okafor +1.2", BOTH),
        ("Name\tHandicap\nAnn Ashdown\t18.4\nBen Okafor\t+1.2", BOTH),
        ("Name,Email,Hcp\nAnn Ashdown,ann@example.org,18.4\nBen Okafor,,+1.2", BOTH),
        ("*Saturday swindle* ⛳\n\n1. Ann Ashdown - 18.4 👍🏽\n2. Ben Okafor (+1.2) 🏌️‍♂️", BOTH),
        ("[12/03/2025, 18:02] Tom Fox: Ann Ashdown 18.4\n[18:05, 12/03/2025] Ben Okafor: +1.2", BOTH),
        ("3/12/25, 6:02 PM - Tom Fox: Ann Ashdown 18.4\nBen Okafor +1.2", BOTH),
        (
            "Ann Ashdown\t18\nBen Okafor\t+1\nCara Voss",
            {"Ann Ashdown": "18.0", "Ben Okafor": "+1.0", "Cara Voss": None},
        ),
        ("Ann Ashdown, Ben Okafor, Cara Voss", dict.fromkeys(["Ann Ashdown", "Ben Okafor", "Cara Voss"])),
        ("van der Berg, Mary Ann", {"Mary Ann van der Berg": None}),
        ("Smudger\nZoë O’Neil 7", {"Smudger": None, "Zoë O’Neil": "7.0"}),
    ],
)
def test_what_a_paste_adds(founder, pasted, added):
    store(founder, paste(founder, pasted))
    assert handicaps(Member.objects.filter(role="member")) == added


@pytest.mark.parametrize("written", ["David Kerr", "KERR, David", "Dave Kerr"])
def test_the_founder_is_not_doubled(founder, written):
    done = store(founder, paste(founder, f"Ann Ashdown 18.4\n{written} 9.1"))
    assert handicaps(Member.objects.all()) == {"David Kerr": "9.1", "Ann Ashdown": "18.4"}
    assert "Share the join link" in text(done)


@pytest.mark.parametrize("pasted", ["101\tAnn Ashdown\t18.4\n102\tBen Okafor\t2", "Ann\tAshdown\t18.4\nBen\tOkafor\t2"])
def test_other_columns_are_asked_about(founder, pasted):
    assert "What does each column hold?" in text(paste(founder, pasted))


@pytest.mark.parametrize("line", ["Ben Okafor 99", "Ben Okafor 18.45", "Ben Okafor 12 14"])
def test_a_line_that_cannot_be_read_is_named_and_the_paste_comes_back_to_be_mended(founder, line):
    pasted = f"Ann Ashdown 18.4\n{line}\nCara Voss 3"
    preview = paste(founder, pasted)
    assert "row 2" in text(preview, "#faults").lower()
    again = founder.get(soup(preview).select_one("#summary a")["href"])
    assert (again.request["PATH_INFO"], fields(again)["pasted"]) == ("/members/add/", pasted)
    assert Member.objects.count() == 1


@pytest.mark.parametrize(
    ("pasted", "problem"), [(" \n", "at least one name"), ("Ann Lee\n" * 40_000, "at most")], ids=len
)
def test_too_little_or_too_much_is_refused(founder, pasted, problem):
    assert problem in text(paste(founder, pasted), ".invalid-feedback")


def test_talk_that_is_left_out_is_pointed_out(founder):
    preview = paste(founder, "Ann Ashdown 18.4\nCount me in\ntom fox")
    assert "'Count me in' does not look like a name" in text(preview)
    assert "tom fox" in text(preview, "#rows").lower()


def test_nothing_but_emoji_adds_nobody(founder):
    assert not soup(paste(founder, "⛳\n👍")).select("[name=store]")


def steps_left(client):
    return [each["href"] for each in soup(client.get("/")).select("#get-started li:not(.done) a")]


def test_home_leads_through_the_steps_and_then_drops_them(founder):
    assert steps_left(founder) == ["/admin/clubhouse/course/add/", "/members/add/", "/members/join-link/"]
    build.tee("Heath", "White", "72.0", 113)
    store(founder, paste(founder, "Ann Ashdown 18.4"))
    assert steps_left(founder) == ["/members/join-link/"]
    assert texts(founder.get("/"), "#get-started .done small") == ["Done", "Done"]
    submit(founder, "/members/join-link/")
    assert not texts(founder.get("/"), "#get-started")


def test_a_club_that_wants_no_link_or_whose_members_sign_in_is_not_asked_for_one(founder):
    Club.objects.update(plays_golf=False)
    member = build.member("Ann Ashdown")
    assert steps_left(founder) == []
    Member.objects.filter(pk=member.pk).update(password="!")
    assert steps_left(founder) == ["/members/join-link/"]
    submit(founder, "/members/join-link/", revoke="")
    assert steps_left(founder) == []
