"""A member's page: the figure first, the tools below, and what an admin can do from it."""

import pytest
from django.test import Client

from clubhouse.models import Club, Member
from tests import build
from tests.matches import days
from tests.pages import fields, soup, text, texts

TOOLS = ["Rounds", "Analysis", "What do I need?", "Course handicap", "Compare", "Chess"]


@pytest.fixture
def record(cast):
    build.post_daily(cast.ann, cast.white, [90, 95, 100, 92, 97, 99], last=2)
    return f"/members/{cast.ann.pk}/handicap/"


def test_the_figure_comes_first_and_the_odd_ones_are_explained(cast, signed_in, record):
    page = signed_in(cast.bob).get(record)
    assert [each.name for each in soup(page).select("#index, .member-tools")] == ["p", "nav"]
    assert texts(page, ".member-tools a") == TOOLS
    anti, gap = texts(page, ".explained dt")
    assert anti.startswith("Anti-handicap A bad day's golf")
    assert gap.startswith("Gap From the handicap to the anti-handicap")
    assert texts(page, "main > .page-head a") == []


def test_each_tool_has_a_way_back_and_puts_its_choices_after_its_answer(cast, signed_in, record):
    bob = signed_in(cast.bob)
    for name, link in zip(TOOLS, soup(bob.get(record)).select(".member-tools a"), strict=True):
        page = bob.get(link["href"])
        assert (text(page, "h1"), text(page, ".way-back")) == (name, "Ann Lee")
        assert soup(page).select_one(".way-back")["href"] == record
        first = soup(page).select_one("main :is(.index, .figures, .chart, .ledger, .empty, form, .member-tools)")
        assert first.name not in ("form", "nav"), name


@pytest.mark.parametrize("sports", [{"plays_golf": True}, {"plays_golf": False}])
def test_an_admin_edits_and_invites_from_the_page(cast, signed_in, sports):
    Club.objects.update(**sports)
    admin = signed_in(cast.admin)
    edit, invite = soup(admin.get(cast.bob.get_absolute_url(), follow=True)).select("main > .page-head a")
    assert edit["href"] == f"/admin/clubhouse/member/{cast.bob.pk}/change/"
    asked = admin.get(invite["href"])
    assert "will stop working" in text(asked, "main")
    assert Member.objects.get(pk=cast.bob.pk).links_made == 0
    made = admin.post(invite["href"], fields(asked), follow=True)
    link = soup(made).select_one(f"#link-{cast.bob.pk}")["value"]
    assert "new_password1" in fields(Client().get(link, follow=True))


def test_a_former_member_is_not_invited(cast, signed_in):
    Member.objects.filter(pk=cast.bob.pk).update(is_active=False)
    admin = signed_in(cast.admin)
    assert texts(admin.get(f"/members/{cast.bob.pk}/handicap/"), "main > .page-head a") == ["Edit"]
    page = admin.get(f"/members/{cast.bob.pk}/invite/")
    assert "A former member cannot sign in" in text(page, "main")
    assert texts(page, "main form") == []


def test_a_round_from_a_competition_names_it_wherever_it_is_shown(cast, signed_in, record):
    competition = days.create(cast.carol, cast.white, [cast.ann], ago=1)
    days.draw(competition, cast.carol)
    days.score(competition, cast.carol, {1: build.PARS})
    days.close(competition, cast.carol)
    ann, played = signed_in(cast.ann), cast.ann.rounds.last().get_absolute_url()
    for tool, times in (("handicap", 1), ("handicap/table", 1), ("rounds", 1), ("analysis", 1), ("compare", 2)):
        assert texts(ann.get(f"/members/{cast.ann.pk}/{tool}/"), ".from-competition") == ["Spring Cup"] * times, tool
    link = soup(ann.get(played)).select_one("#competition")
    assert (link.text, link["href"]) == ("Spring Cup", competition.get_absolute_url())
    assert "It was played in Spring Cup." in text(ann.get(f"{played}delete/"), "main")
    ann.post(f"{played}delete/")
    assert "Spring Cup" in text(ann.get(f"/members/{cast.ann.pk}/rounds/"), "details")
