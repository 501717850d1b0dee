"""Admin's delete pages name only what a person would recognise."""

import pytest

from clubhouse.models import Member
from handicaps.services.policies import remember_comparison
from handicaps.systems.policies import parse_policy
from tests.pages import texts

LISTED = "#content li"


def test_a_members_caches_and_settings_are_not_listed(cast, signed_in):
    remember_comparison(member=cast.bob, system=parse_policy("usga"))
    admin, url = signed_in(cast.admin), f"/admin/clubhouse/member/{cast.bob.pk}/delete/"
    assert texts(admin.get(url), LISTED) == ["Members: 1", "Bob Young"]
    admin.post(url, {"post": "yes"})
    assert not Member.objects.filter(pk=cast.bob.pk).exists()


def test_nor_are_they_when_several_are_ticked(cast, signed_in):
    ticked = {"action": "delete_selected", "_selected_action": [cast.ann.pk, cast.bob.pk]}
    page = signed_in(cast.admin).post("/admin/clubhouse/member/", ticked)
    assert texts(page, LISTED) == ["Members: 2", "Ann Lee", "Bob Young"]


def test_a_course_counts_its_tees_and_not_their_holes(cast, signed_in):
    page = signed_in(cast.admin).get(f"/admin/clubhouse/course/{cast.white.course_id}/delete/")
    assert texts(page, LISTED) == ["Courses: 1", "Tees: 1", "Heath"]


@pytest.mark.parametrize("model", ["member", "course", "tee"])
def test_an_action_on_something_that_is_no_id_changes_nothing(cast, signed_in, model):
    admin = signed_in(cast.admin)
    for junk in ["-Infinity", "", "1.5", "\0", "\N{SUPERSCRIPT TWO}", "9" * 30]:
        ticked = {"action": "delete_selected", "_selected_action": [cast.ann.pk, junk], "post": "yes"}
        page = admin.post(f"/admin/clubhouse/{model}/", ticked, follow=True)
        assert "Tick the rows again" in page.text
