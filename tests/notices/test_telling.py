"""Who is told, and what a newer notice does to an older one."""

from dataclasses import replace

import pytest
from django.utils import timezone

from clubhouse.models import Club, Member, Notice
from clubhouse.registry.notices import HEALTH
from clubhouse.services.notices.silence import telling_nobody
from clubhouse.services.notices.telling import tell, withdraw, withdraw_all_about
from tests.notices.kinds import START, titles


def start(cast, time, members=None, kind=START, **more):
    return tell(kind, members or [cast.ann], about=cast.white, facts={"time": time}, **more)


@pytest.mark.parametrize(
    ("steps", "shown"),
    [
        ("9 9", ["9"]),
        ("9 read 9", ["9"]),
        ("9 10 11", ["11"]),
        ("9 read 10 11", ["9", "11, not 9"]),
        ("9 read 10 9", ["9"]),
        ("9 read 10 read 9", ["9", "10, not 9", "9, not 10"]),
        ("9 read withdraw", []),
        ("9 withdraw 9", ["9"]),
    ],
)
def test_newer_news_replaces_what_is_unread(cast, steps, shown):
    for step in steps.split():
        if step == "read":
            Notice.objects.update(read_at=timezone.now())
        elif step == "withdraw":
            withdraw(START, about=cast.white)
        else:
            start(cast, step)
    assert [title.partition(" at ")[2] for title in titles(cast.ann)] == shown


def test_guests_former_members_other_roles_and_other_sports_are_told_nothing(cast):
    Member.objects.filter(pk=cast.bob.pk).update(is_active=False)
    assert [each.member for each in start(cast, "9", [None, cast.bob, cast.ann.pk])] == [cast.ann]
    for_admins = replace(START, topic=HEALTH)
    assert [each.member for each in start(cast, "9", [cast.carol, cast.admin], for_admins)] == [cast.admin]
    with telling_nobody():
        assert start(cast, "10") == []
    Club.objects.update_or_create(defaults={"plays_golf": False})
    assert start(cast, "11") == []


def test_withdrawing_from_some_or_all(cast):
    start(cast, "9", [cast.ann, cast.bob, cast.carol])
    withdraw(START, about=cast.white, members=[cast.ann, None])
    withdraw(START, about=[cast.white], but_not=[cast.bob])
    assert [each.member for each in Notice.objects.all()] == [cast.bob]
    withdraw_all_about([cast.white])
    assert not Notice.objects.exists()
